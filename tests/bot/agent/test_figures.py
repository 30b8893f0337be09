import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.agent.figures import Evidence, figures

RESULT = """螺栓 M8 在上海仓有 1,250 件，金额 123456.78 元，周转率 0.253，共 12 个批次，3 家供应商。
订单 PO20251101 由张五于 2026-11-03 15:30 提交，12月9日到货。预算 48 万"""


def lacking(answer, result=RESULT):
    evidence = Evidence()
    evidence.add(result)
    return evidence.lacks(answer)


@pytest.mark.parametrize(
    "answer",
    [
        "有 **1250** 件，也就是１２５０件，一千二百五十件",
        "约12.3万元，123,457 元，十二万元，123456.8",
        "周转率 25.3%，约 25%，百分之二十五点三",
        "十二个批次，三家供应商，预算48万",
        "2026年11月3日下午3点半提交，11月3号，15:30，十一月，2026年，12-09 到货，2026/11/3",
        "m8 的订单 PO20251101，单号 20251101",
        "1. 先看第2条\n2. 再看前五条，周四之前，第三季度，Q3",
        "请等一下，这是一条申请，一般十分顺利，千万别急，万一有事，双十一，张五个人提交",
    ],
)
def test_what_a_result_says_may_be_said_in_other_ways(answer):
    assert lacking(answer) == []


@pytest.mark.parametrize(
    ("answer", "figure"),
    [
        ("there are 1000 bolts", "1000"),
        ("库存 1,251 件", "1,251"),
        ("库存１０００件", "1000"),
        ("库存一千件", "一千件"),
        ("库存是两千", "两千"),
        ("库存壹仟件", "壹仟件"),
        ("有七家供应商", "七家"),
        ("只有一家供应商", "一家"),
        ("有上千件", "千件"),
        ("有三四个批次", "三四个"),
        ("金额 12.5万", "12.5万"),
        ("金额 1万", "1万"),
        ("共 1250万件", "1250万"),
        ("周转率 30%", "30%"),
        ("百分之四十", "百分之四十"),
        ("8 个批次", "8"),
        ("11 个批次", "11"),
        ("11月9日到货", "11月9日"),
        ("2025年提交", "2025年"),
        ("16:30 提交", "16:30"),
        ("订单 PO20251102", "PO20251102"),
    ],
)
def test_any_other_figure_is_caught(answer, figure):
    assert lacking(answer) == [figure]


@given(st.text("0123456789,.:-/% 年月日点半分万亿千百十一二两零第个PQk\n²٣", max_size=40))
def test_a_text_bears_itself_out(text):
    assert lacking(text, text) == []
    assert all(figure.written for figure in figures(text))
