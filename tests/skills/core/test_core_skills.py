from pathlib import Path
from types import SimpleNamespace

import docx
import pypdf
import pytest
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

import demo
from bot.knowledge.index import DocumentIndex
from bot.sdk import Result, SkillError
from skills.core.calculate.handler import handle as calculate

ROWS = [
    {"金额（元）": 0.1, "状态": "在用"},
    {"金额（元）": "1,200.2", "状态": "在用、借出"},
    {"金额（元）": None, "状态": "报废"},
]


def calculated(expression, total=3):
    return calculate(SimpleNamespace(results=lambda: [Result("", {"total": total, "rows": ROWS})]), expression).message


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("0.1+0.2", "0.3"),
        ("（１２０－９０）÷９０", "0.3333（33.33%）"),
        ("1.5万乘以20%", "3,000"),
        ("1,200×3", "3,600"),
        ("avg(100,200,600)", "300"),
        ("5-5", "0"),
        ('sum("金额（元）")', "1,200.3"),
        ('count("状态","在用")', "2"),
        ("count(状态)", "3"),
    ],
)
def test_calculate(expression, value):
    assert calculated(expression).endswith(f"= **{value}**")


@pytest.mark.parametrize(
    ("expression", "reason"),
    [
        ("1/0", "除数是 0"),
        ("9**9**9", "看不懂"),
        ("open('x')", "看不懂"),
        ("(" * 240 + "1" + ")" * 240, "看不懂"),
        ("1e999*2", "太大"),
        ("sum(数量)", "只有：金额（元）、状态"),
        ("sum(状态)", "不是数字"),
    ],
)
def test_calculate_says_why_it_cannot(expression, reason):
    with pytest.raises(SkillError, match=reason):
        calculated(expression)


def test_calculate_does_not_add_up_part_of_a_table():
    with pytest.raises(SkillError, match="共 45 行"):
        calculated('sum("金额（元）")', total=45)


def write_pdf(path, *pages):
    writer = pypdf.PdfWriter()
    names = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in names.items()})
    for text in pages:
        page, stream = writer.add_blank_page(300, 300), DecodedStreamObject()
        page[NameObject("/Resources")] = DictionaryObject(
            {NameObject("/Font"): DictionaryObject({NameObject("/F"): font})}
        )
        stream.set_data(f"BT /F 12 Tf 20 200 Td ({text}) Tj ET".encode())
        page.replace_contents(stream)
    writer.write(path)


def test_each_kind_of_file_is_searched_and_cited(tmp_path):
    (tmp_path / "行政").mkdir()
    (tmp_path / "行政/班车.txt").write_bytes(
        "班车每天早上八点从地铁站发车。\r\n\r\n食堂中午十一点半开饭。".encode("gbk")
    )
    (tmp_path / "坏的.docx").write_text("班车")
    write_pdf(tmp_path / "guide.pdf", "Contents", "The printer is on the third floor")
    word = docx.Document()
    word.add_heading("停车")
    word.add_table(1, 2).rows[0].cells[0].text = "车位每月两百元"
    word.save(tmp_path / "园区.docx")
    knowledge = DocumentIndex(tmp_path)

    def found(query):
        return [(passage.source, passage.text) for passage in knowledge.search(query, 1)]

    assert found("食堂几点开饭") == [("《行政/班车》", "食堂中午十一点半开饭。")]
    assert found("printer") == [("《guide》第 2 页", "The printer is on the third floor")]
    assert found("车位")[0][0] == "《园区》停车" and found("健身房") == []
    (tmp_path / "福利.md").write_text("# 福利\n## 健身\n健身房在负一层。\n" + "另见附则。" * 500, "utf-8")
    ((source, text),) = found("健身房")
    assert source == "《福利》健身" and text.startswith("健身房在负一层。") and len(text) <= 400


def test_the_demos_documents_answer_each_example(office):
    office.set(KNOWLEDGE_DIR=Path(demo.__file__).with_name("knowledge"))
    employee = office.person("employee")
    replies = [
        employee.says(each).text for each in office.bot.gate.catalog.skills["search_knowledge"].manifest.plain_examples
    ]
    assert "《差旅与报销制度》住宿标准" in replies[0] and "500 元" in replies[0]
    assert [reply for reply in replies if "《" not in reply] == []
    assert "没有找到" in employee.says("知识库里搜一下量子力学").text
    assert "4,050" in employee.says("算一下 1200*3+450").text


def test_help_is_brief_and_a_topic_lists_only_what_the_asker_may_use(office):
    office.add_skill("zoo", "def handle(args): pass", title="动物园门票")
    overview = office.person("oaadmin").says("帮助").text
    assert len(overview) < 500 and "我的待办" in overview and "动物园门票" in overview and "帮助 " in overview
    assert "字段联动" in office.person("oaadmin").says("帮助 管理").text
    assert "管理" not in office.person("employee").says("帮助 管理").text
