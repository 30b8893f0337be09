import io
from datetime import datetime

import openpyxl

from egress.sheets import Sheet, workbook


def read_back(header, rows, **options):
    file = workbook("表", [Sheet("数据", header, rows, **options)])
    return openpyxl.load_workbook(io.BytesIO(file.content)).active


def test_cells_have_the_types_that_a_person_would_give_them():
    columns = {
        "数量": ([3, 2.5], [3, 2.5]),
        "金额": (["1,200.50", "-"], [1200.5, "-"]),
        "占比": (["12.5%", None], [0.125, None]),
        "日期": (["2026-11-01", "2026-11-01 09:30"], [datetime(2026, 11, 1), datetime(2026, 11, 1, 9, 30)]),  # noqa: DTZ001
        "不是日期": (["2026-13-01", ""], ["2026-13-01", None]),
        "货位": (["0042", "1001"], ["0042", "1001"]),
        "工号": (["1001", "1002"], ["1001", "1002"]),
        "联系": (["13800138000", 202611010000001234], ["13800138000", "202611010000001234"]),
        "卡号": (["6222021234567890", 110060123456789], ["6222********7890", "1100*******6789"]),
        "其他": ([True, "甲\x07\n乙"], ["是", "甲\n乙"]),
    }
    sheet = read_back(list(columns), list(zip(*(given for given, _ in columns.values()), strict=True)))
    assert {label: values for label, *values in zip(*sheet.values, strict=True)} == {
        label: expected for label, (_, expected) in columns.items()
    }
    assert [sheet[name].number_format for name in ("B2", "C2", "F2")] == ["#,##0.00", "0.0%", "@"]


def test_nothing_becomes_a_formula():
    texts = ["=1+1", "+1+1", "-1+1", "@SUM(A1)", "#N/A", '=HYPERLINK("http://other.example")']
    sheet = read_back(texts, [texts])
    assert [(cell.value, cell.data_type) for row in sheet for cell in row] == [(text, "s") for text in texts * 2]


def test_a_text_too_long_for_a_cell_goes_on_beside_the_table():
    _, row = read_back(["备注", "数量"], [["字" * 40000, 1]]).values
    assert row[0] + row[2] == "字" * 40000 and row[1] == 1


def test_a_sheet_for_another_system_is_exact():
    row = ("6222021234567890", "1001", 5)
    assert list(read_back(["卡号", "货位", "数量"], [row], exact=True).values)[1] == row
