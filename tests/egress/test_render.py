import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.sdk import escape, table
from egress import Policy, render
from egress.document import text_of
from egress.parse import parse

PIECES = [
    "*",
    "**",
    "`",
    "```",
    "\n",
    "\n\n",
    "| ",
    "---",
    "- ",
    "1. ",
    "> ",
    "# ",
    "  ",
    "<",
    "@all>",
    "!",
    "[",
    "](",
    ")",
    "\\",
]
MARKDOWN = st.lists(st.sampled_from([*PIECES, "http://a.cn", "dtmd://x", "script>", "字" * 300, "😀", "a", "_"])).map(
    "".join
)


def test_a_table_becomes_a_list_for_a_phone_and_stays_a_table_on_the_web():
    markdown = "库存如下\n" + table(["#", "物料", "数量", "备注"], [[1, "螺栓|M8", 0, None], [2, "垫片", 5, "急\n用"]])
    assert render(markdown, "wecom") == ["库存如下\n\n**1. 螺栓|M8**\n数量：0\n\n**2. 垫片**\n数量：5 · 备注：急 用"]
    assert "<td>螺栓|M8</td>" in render(markdown, "web")[0]


@pytest.mark.parametrize(
    ("markdown", "wecom"),
    [
        ("步骤：\n3. 提交\n  - 附发票\n4. 等待", "步骤：\n\n3. 提交\n\u3000• 附发票\n4. 等待"),
        ("**注意：**这是*重点*", "**注意：**这是重点"),
        ("单价<5，R&D，a_b_c", "单价<5，R&D，a_b_c"),
        ("<think>想想</think>好", "好"),
        ("```sql\nSELECT *\n  FROM t", "SELECT *\n  FROM t"),
        ("[制度](https://oa.example.com/a?b=1)", "[制度](https://oa.example.com/a?b=1)"),
        ("[点我](dtmd://dingtalkclient/sendMessage?content=x) ![图](https://a.example.com/x.png)", "点我 图"),
        ("<@all> <font color='warning'>", "＜@all> ＜font color='warning'>"),
    ],
)
def test_wecom_gets_only_what_it_shows(markdown, wecom):
    assert render(markdown, "wecom", Policy(frozenset({"oa.example.com"}))) == [wecom]


def test_dingtalk_gets_line_breaks_that_it_keeps():
    assert render("甲\n乙", "dingtalk") == ["甲  \n  乙"]


def test_html_stays_text_on_the_web():
    (html,) = render("<script>alert(1)</script> [x](javascript:alert(1))\n\n- a\n  - b\n- c", "web")
    assert html == "<p>&lt;script&gt;alert(1)&lt;/script&gt; x</p><ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>"


def test_splitting_keeps_rows_characters_and_emphasis_whole():
    rows = render(table(["名称", "数量"], [[f"物料{n}", n] for n in range(300)]), "wecom")
    assert "\n\n".join(rows) == "\n\n".join(f"**物料{n}**\n数量：{n}" for n in range(300))
    assert all(part.startswith("**物料") for part in rows)
    bold = render("**" + "字😀" * 2000 + "**", "wecom")
    assert "".join(re.fullmatch(r"\*\*([^*]+)\*\*", part)[1] for part in bold) == "字😀" * 2000


@given(MARKDOWN)
def test_every_part_fits_and_nothing_active_gets_through(markdown):
    for channel, limit in (("wecom", 2048), ("dingtalk", 7000)):
        for part in render(markdown, channel):
            assert 0 < len(part.encode()) <= limit
            assert not re.search(r"<@|<script|dtmd:|!\[[^\]]*\]\(", part)


@given(MARKDOWN)
def test_escaped_text_reads_as_typed(text):
    shown = [text_of(line) for block in parse(escape(text)) for line in block.lines]
    assert "".join(shown) == " ".join(text.split())
