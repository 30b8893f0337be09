import re

import pytest

from bot.sdk import table
from bot.wiring.platforms import RENDERERS
from egress import Policy, mail
from egress.parse import CUT_NOTICE, LONGEST_INPUT
from tests.support.markups import deliverable, render

POLICY = Policy(frozenset({"oa.example.com", "*.corp.example"}))


def test_a_table_is_native_where_it_can_be_and_otherwise_a_list_for_a_phone():
    markdown = "库存如下\n" + table(["#", "物料", "数量", "备注"], [[1, "螺栓|M8", 0, None], [2, "垫片", 5, "急\n用"]])
    assert render(markdown, "wecom") == ["库存如下\n\n**1. 螺栓|M8**\n数量：0\n\n**2. 垫片**\n数量：5 · 备注：急 用"]
    assert render(markdown, "mail") == ["库存如下\n\n1. 螺栓|M8\n数量：0\n\n2. 垫片\n数量：5 · 备注：急 用"]
    assert render(markdown, "wecom-bot")[0].endswith("| 1 | 螺栓｜M8 | 0 |  |\n| 2 | 垫片 | 5 | 急 用 |")
    assert "<td>螺栓|M8</td>" in render(markdown, "web")[0]
    assert "<p><b>2. 垫片</b><br>数量：5 · 备注：急 用</p>" in render(markdown, "legacy")[0]
    with_tables = Policy(legacy_tags=frozenset({"table", "tr", "td"}))
    assert render(markdown, "legacy", with_tables)[0].startswith("库存如下\n\n<table><tr><td>#</td>")


@pytest.mark.parametrize(
    ("markdown", "wecom"),
    [
        ("步骤：\n3. 提交\n  - 附发票\n4) 等待\n完毕", "步骤：\n\n3. 提交\n\u3000• 附发票\n4. 等待\n\n完毕"),
        (
            "1. 甲\n   - 乙\n      - 丙\n\n   丁\n2. 戊",
            "1. 甲\n\u3000• 乙\n\u3000\u3000• 丙\n\u3000\u3000\u3000丁\n2. 戊",
        ),
        ("1. 甲\n   说明\n\n   - 乙\n\n1. 丙", "1. 甲\n\u3000说明\n\u3000• 乙\n2. 丙"),
        ("1. 甲\n- 乙\n2. 丙", "1. 甲\n\n• 乙\n\n2. 丙"),
        ("**注意：**这是*重点*", "**注意：**这是重点"),
        ("单价<5，R&D，a_b_c，M8*20*30", "单价<5，R&D，a_b_c，M8*20*30"),
        ("#1 仓库\n## 学 C#\n上文\n---", "#1 仓库\n\n## 学 C#\n\n上文\n\n————————"),
        ("<think>想想</think>好", "好"),
        ("好<think>想到一半", "好"),
        ("想了想</think>好", "好"),
        ("`<think>` 和 `</think>` 是标签", "`＜think>` 和 `＜/think>` 是标签"),
        ("|名|\n|-|\n|<think>|\n|乙|", "**名：＜think>**\n\n**名：乙**"),
        ("2. 甲\n5. 乙\n6. 丙\n1. 丁", "2. 甲\n\n5. 乙\n6. 丙\n\n1. 丁"),
        ("```sql\nSELECT *\n  FROM t", "SELECT *\n  FROM t"),
        (
            "|名|值|\n|-|\n|甲|1|多出的|\n|乙|上<br>下|\n|丙|`a|b`|",
            "**名：甲**\n值：1|多出的\n\n**名：乙**\n值：上 下\n\n**名：丙**\n值：`a|b`",
        ),
        ("|年份|数量|备注|\n|-|-|-|\n|2026|3|", "**年份：2026**\n数量：3"),
        ("<@all> <font color='warning'>", "＜@all> ＜font color='warning'>"),
        ("[点我](dtmd://dingtalkclient/sendMessage?content=x) ![图](https://oa.example.com/x.png)", "点我 图"),
        ("[制度](https://oa.example.com/a?b=1)", "[制度](https://oa.example.com/a?b=1)"),
        ("见 http://hr.corp.example:81/a。", "见 [http://hr.corp.example:81/a](http://hr.corp.example:81/a)。"),
        ("[制度](https://other.example/a.pdf)", "制度（https：//other．example/a.pdf）"),
        (
            "www.other.example 和 other.cn/a，但 a@other.cn、Node.js/Go",
            "www．other．example 和 other．cn/a，但 a@other.cn、Node.js/Go",
        ),
    ],
)
def test_wecom_gets_only_what_it_shows(markdown, wecom):
    assert render(markdown, "wecom", POLICY) == [wecom]


def test_full_markdown_clients_get_what_they_will_read_rightly():
    assert render("甲\n**注意：**这是", "dingtalk") == ["甲  \n  **注意**：这是"]
    assert render("- 甲\n  1. 乙\n```\na < b", "wecom-bot") == ["- 甲\n    1. 乙\n\n```\na < b\n```"]


def test_html_stays_text_on_the_web():
    (html,) = render("<script>alert(1)</script> [x](javascript:alert(1))\n\n- a\n  - b\n- c", "web")
    assert html == "<p>&lt;script&gt;alert(1)&lt;/script&gt; x</p><ul><li>a<ul><li>b</li></ul></li><li>c</li></ul>"


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("号码110101199003077758。", "号码1101**********7758。"),
        ("11010119900307123X", "1101**********123X"),
        ("6222 0212 3456 7890 123", "6222 **** **** **** 123"),
        ("6222**02123456**7890", "6222********7890"),
        ("4111111111111111", "4111********1111"),
        ("对公账号：110060123456789", "对公账号：1100*******6789"),
        (
            "|银行账号|订单号|\n|-|-|\n|110060123456789|6222021234567890|",
            "银行账号：1100*******6789\n订单号：6222021234567890",
        ),
        *((same, same) for same in ("202611010000001234", "PO6222021234567890", "订单号 6222021234567890")),
        *((same, same) for same in ("4111111111111112", "13800138000", "0.6222021234567890", "登录账号 13800138000")),
    ],
)
def test_personal_numbers_are_masked_and_order_numbers_are_not(typed, shown):
    assert render(typed, "mail") == [shown]


def test_no_channel_shows_an_id_card_number():
    markdown = "# {0}\n> {0}\n\n- `{0}`\n\n[{0}](https://other.example/{0})\n```\n{0}".format("110101199003077758")
    for markup in [*RENDERERS, None]:
        assert "19900307" not in "".join(deliverable(markdown, markup)[0])


def test_splitting_keeps_rows_characters_links_and_emphasis_whole():
    markdown = table(["名称", "数量"], [[f"物料{n}", n] for n in range(600)])
    rows = render(markdown, "wecom")
    assert "\n\n".join(rows) == "\n\n".join(f"**名称：物料{n}**\n数量：{n}" for n in range(600))
    assert all(part.startswith("**名称：物料") for part in rows)
    tables = [part.split("\n") for part in render(markdown, "wecom-webhook")]
    assert [lines[:2] for lines in tables] == [["| 名称 | 数量 |", "| --- | --- |"]] * 3
    assert [line for lines in tables for line in lines[2:]] == markdown.split("\n")[2:]

    family = "字👨\u200d👩\u200d👧"
    bold = [re.fullmatch(r"\*\*([^*]+)\*\*", part)[1] for part in render(f"**{family * 500}**", "wecom")]
    assert "".join(bold) == family * 500 and not any("\u200d" in (part[0], part[-1]) for part in bold)
    units = ["**重点**", "和", "[制度](https://oa.example.com/a_b)", "。"]
    line = render("".join(units) * 500, "wecom", POLICY)
    assert "".join(line) == "".join(units) * 500
    assert all(re.fullmatch(f"({'|'.join(map(re.escape, units))})+", part) for part in line)
    assert all(re.fullmatch("```\n[x\n]+\n```", part) for part in render("```\n" + "x\n" * 5000, "wecom-webhook"))


def test_a_long_list_keeps_its_numbers_and_depths():
    parts = render("".join(f"{n}. 甲\n   - 乙\n" for n in range(1, 501)), "wecom")
    assert re.findall(r"(\d+)\. 甲\n\u3000• 乙", "\n".join(parts)) == [*map(str, range(1, 501))]


def test_a_flood_is_summarised_only_where_files_can_be_sent():
    markdown = "## 库存\n" + table(["名称", "数量"], [[f"物料{n}", n] for n in range(600)]) + "\n\n合计 9 万"
    assert deliverable(markdown, "wecom") == (render(markdown, "wecom"), [])
    (summary,), (file,) = deliverable(markdown, "wecom", files_allowed=True)
    assert summary.endswith(
        "数量：4\n\n（共 600 行，这里是前 5 行）\n\n合计 9 万\n\n内容较长，完整内容见附件《库存.xlsx》。"
    )
    assert file.name == "库存.xlsx"


def test_a_reply_past_the_limit_is_cut_with_a_notice():
    assert render("字" * LONGEST_INPUT, "mail") == ["字" * LONGEST_INPUT]
    (cut,) = render("字" * (LONGEST_INPUT - 14) + "110101199003077758", "mail")
    assert cut == "字" * (LONGEST_INPUT - 14) + "\n\n" + CUT_NOTICE


def test_nesting_without_end_is_still_shown():
    for opening in ("- ", "> ", "> - ", "1. ", "[", "*", "9"):
        assert "底" in render(opening * 5000 + ". 底", "web")[0]


def test_a_subject_is_one_line():
    subject = mail.letter("日报\r\nBcc: a@other.example =?utf-8?q?=0A?=", "", POLICY).subject
    assert subject == "日报 Bcc: a@other.example =？utf-8?q?=0A?="
