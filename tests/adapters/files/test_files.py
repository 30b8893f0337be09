"""Table files as offices save them, from a chat or an exchange folder."""

import io
import zipfile
from datetime import date

import openpyxl
import pytest

from adapters.connections.folder import Folder
from adapters.errors import RefusedError, UnavailableError
from adapters.files.grids import LARGEST_MB, MOST_ROWS, TableError
from adapters.files.tables import read_table

CLEAN = "编码,物料,日期,金额\n0042,螺栓,2025-01-05,1200.5\n1001,镕炉,2025-11-20,-30\n"
ROWS = [
    {"编码": "0042", "物料": "螺栓", "日期": "2025-01-05", "金额": 1200.5},
    {"编码": "1001", "物料": "镕炉", "日期": "2025-11-20", "金额": -30},
]
AS_TYPED = '一月对账单;;;\r\n制表人：张三;;;\r\n\r\n编码;物料;日期;金额\r\n="0042"; 螺栓 ;2025/1/5;1,200.50\r\n;;;\r\n'
AS_TYPED += "1001;镕炉;2025年11月20日;(30.00)\r\n合计;;;1,170.50\r\n"


def workbook(**sheets):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(saved)
    return saved.getvalue()


def unzipping_to(size):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(size))
    return saved.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        AS_TYPED,
        CLEAN.replace(",", "\t"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("1200.5", '"￥1,200.50"'),
        CLEAN.replace("\n", "\n,,,万元\n", 1),
        CLEAN.replace("\n", "\n单位,-,（年/月/日）,（元）\n", 1),
        f"```csv\r\n{CLEAN}```\n",
        "".join(f"| {line.replace(',', ' | ')} |\n" for line in CLEAN.replace("\n", "\n---,:--,---,--:\n", 1).split()),
    ],
    ids=["clean", "as typed", "tabs", "declared separator", "currency", "a unit", "units", "fenced", "markdown"],
)
def test_a_csv_reads_the_same_however_it_was_saved(text, encoding):
    found = read_table(text.encode(encoding))
    assert found.rows == ROWS and found.doubts == []


def test_units_are_kept_as_a_caption_and_a_row_that_only_lacks_figures_is_data():
    assert read_table("物料,金额\n,万元\n螺栓,3\n".encode()).captions == ["单位：金额 万元"]
    assert len(read_table("物料,金额\n垫片,（待定）\n螺栓,3\n".encode()).rows) == 2


def test_what_exporters_make_of_dates_and_figures_is_understood():
    text = "编码,物料,日期,金额\n0042,螺栓,45662,1.2005E+03\n1001,镕炉,20251120,30.00-\n"
    assert read_table(text.encode()).rows == ROWS
    assert read_table("单位,价\n㎡,￥12\n㎡,￥3\n".encode("gbk")).rows == [{"单位": "㎡", "价": n} for n in (12, 3)]


def test_a_workbook_reads_as_its_csv_would():
    rows = [
        ["对账单"],
        [],
        list(ROWS[0]),
        ["0042", "螺栓", date(2025, 1, 5), 1200.5],
        [1001, "镕炉", "2025.11.20", -30],
    ]
    content = workbook(一月=rows, 二月=[["物料", "数量"], ["垫片", "=1+1"]])
    found = read_table(content)
    assert (found.rows, found.captions, found.sheet) == (ROWS, ["对账单"], "一月")
    assert "公式" in read_table(content, "二月").doubts[0]
    with pytest.raises(TableError, match="no sheet named 三月"):
        read_table(content, "三月")


@pytest.mark.parametrize(
    ("cell", "why"), [("01/02/2024", "年月日"), ("1200,50", "小数点"), ("1.10105E+17", "科学计数法")]
)
def test_an_ambiguous_cell_is_kept_as_typed_and_named(cell, why):
    found = read_table(f"物料;内容\n螺栓;{cell}\n".encode())
    assert found.rows == [{"物料": "螺栓", "内容": cell}]
    assert "第 2 行" in found.doubts[0] and why in found.doubts[0]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "没有内容"),
        (lambda: b"<html><table></table></html>", "不是 Excel"),
        (lambda: b"PK\x03\x04 cut short", "已损坏"),
        (lambda: b'a,b\n1,"2\n3,4\n', "第 2 行的引号"),
        (lambda: "物料,金额\n螺栓,1,200.50\n垫片,3\n".encode(), "第 2 行比表头多"),
        (lambda: bytes((LARGEST_MB << 20) + 1), "超过 5 MB"),
        (lambda: b"1\n" * (MOST_ROWS + 1), "超过 50000 行"),
        (lambda: unzipping_to(31 << 20), "解压后超过"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(content, cause):
    with pytest.raises(TableError) as raised:
        read_table(content())
    assert cause in raised.value.chinese


def test_a_folder_exchanges_files_both_ways_and_reaches_nothing_else(tmp_path):
    (inside := tmp_path / "exchange").mkdir()
    (tmp_path / "outside.csv").write_text(CLEAN, "utf-8")
    (inside / "link.csv").symlink_to(tmp_path / "outside.csv")
    folder, rows = Folder(inside), [*ROWS, ROWS[0] | {"物料": "=1+1"}]
    for name in ("出库.csv", "出库.xlsx"):
        folder.write(name, rows)
        assert folder.read(name) == rows
    assert '"\'=1+1"' in (inside / "出库.csv").read_text("utf-8")
    (inside / "~$出库.xlsx").touch()
    assert sorted(folder.names()) == ["出库.csv", "出库.xlsx"]
    for name in ("../outside.csv", str(tmp_path / "outside.csv"), "link.csv", "missing.csv"):
        with pytest.raises(RefusedError):
            folder.read(name)
    with pytest.raises(RefusedError):
        folder.write("../new.csv", rows)
    with pytest.raises(UnavailableError):
        Folder(tmp_path / "not mounted").read("出库.csv")


def test_people_read_what_they_sent_and_the_folders_that_their_roles_open(office, monkeypatch):
    employee, buyer = office.person("employee"), office.person("buyer")
    assert "还没有收到文件" in employee.says("读一下这个表格").text
    employee.sends(office.wecom.file("employee", "对账单.csv", AS_TYPED.encode("gbk")))
    assert all(cell in employee.says("读一下这个表格").text for cell in ("共 2 行", "0042", "1200.5", "2025-01-05"))
    assert "还没有收到文件" in buyer.says("读一下这个表格").text

    (exchange := office.folder / "exchange").mkdir()
    (exchange / "库存.csv").write_text("物料,数量\n" + "螺栓,2\n" * 25, "gbk")
    monkeypatch.chdir(exchange)  # a path is taken from xiaoban.yaml's folder, not from this one
    office.configure(connections={"warehouse": {"type": "folder", "path": "exchange", "roles": ["buyer"]}})
    assert "库存.csv" in buyer.says("交换文件夹里有哪些文件").text
    for login in ("buyer", "oaadmin"):
        found = office.call(login, "read_table_file", name="库存", page=2).data
        assert (found["total"], len(found["rows"]), found["全表合计"]) == (25, 5, {"数量": 50})
    assert office.call("employee", "read_table_file", name="库存.csv").error_code == "not_found"

    handler = """
        def handle(args, ctx):
            rows = ctx.connection("warehouse").read("库存.csv")
            return f"{ctx.attachment().name} {ctx.day('2026/1/5'):%A} {len(rows)}"
    """
    office.add_skill("apart", handler, examples=["核对附件"])
    office.set(TRUSTED_SKILLS_PATH="")
    assert "对账单.csv Monday 25" in employee.says("核对附件").text
