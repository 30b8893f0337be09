"""Messages that no example accounts for."""

import re
import tracemalloc
from datetime import datetime

import pytest

from bot.routing.direct.lexicon import lexicon
from bot.routing.learned.classifier import Classifier
from tests.bot.routing.test_direct import NOW, router, skill
from tests.standins.embeddings import EmbeddingServer


@pytest.fixture
def route(office):
    assert office.erp
    bot = office.bot
    usable = bot.gate.usable_by(bot.identity.by_key("login:oaadmin"))
    return lambda message, **last: bot.router.route(message, usable, datetime.now(bot.settings.timezone), last)


def test_a_weight_of_the_classifier_takes_few_bytes():
    line = "".join(map(chr, range(0x4E00, 0x4E00 + 500)))
    corpus, words = tuple((f"skill{number}", (line,), ()) for number in range(50)), lexicon()
    tracemalloc.start()
    classifier = Classifier(corpus, words)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held / (len(corpus) * len(classifier.pairs)) < 30


def test_typing_is_mended(route):
    for message, meant in {
        "daiban": "list_todos",
        "我的 kaoqin": "get_attendance",
        "我的报消到哪了": "get_request_status",
        "我還有幾天年假": "get_leave_balance",
        "後天有什麼會議🙏": "list_meetings",
        "待办还有啥呀呀～": "list_todos",
    }.items():
        assert route(message).direct[0] == meant, message


def test_values_are_found_in_any_order_and_with_any_measure(route):
    for message, args in {
        "采购500米屏蔽电缆": {"quantity": 500, "material": "屏蔽电缆"},
        "采购200台伺服电机送到苏州": {"quantity": 200, "material": "伺服电机", "warehouse": "苏州仓"},
        "六角螺栓补5000颗，送深圳仓": {"quantity": 5000, "material": "六角螺栓", "warehouse": "深圳仓"},
        "同意第1条，请做好交接": {"request": "第1条", "comment": "请做好交接"},
        "我领导的电话": {"name": "我的领导"},
        "我的报消到哪了": {"request": "我的报销"},
        "这条到哪了": {"request": "这条"},
        "今天有什么要批的": {},
        "今天收到的待办": {"period": "今天"},
    }.items():
        assert route(message).direct[1] == args, message


def test_a_negative_quantity_is_refused(office):
    assert office.erp
    assert "数量不能小于 1" in office.person("buyer").says("采购-5台伺服电机").text


def test_two_questions_get_two_calls(route):
    intents = route("查下待办，顺便看看明天的会").intents
    assert [(each.skill, each.args) for each in intents] == [("list_todos", {}), ("list_meetings", {"period": "明天"})]


def test_no_remark_or_question_is_taken_for_a_write(office, route):
    writes = {name for name, each in office.bot.gate.catalog.skills.items() if each.writes}
    said = "我上周已经请过假了 别同意第1条 第1条能同意吗 如果下周请假 请假要谁批 他明天请假 不想出差 报销太麻烦了"
    said += " 电脑修好了 催过了没 我撤销的流程"
    said += " 我已经报销了打车费86元 昨天晚饭花了120块 陈静退回的单子 第1个给他过了还有第3个"
    assert [message for message in said.split() if writes & {each.skill for each in route(message).intents}] == []


def test_three_examples_are_enough_beside_the_built_in_skills(office):
    examples = ["食堂今天吃什么", "本周的菜单", "明天午饭有什么菜"]
    office.add_skill("menu", "def handle():\n    return '红烧肉'", title="食堂菜单", parameters={}, examples=examples)
    employee = office.person("employee")
    assert all("红烧肉" in employee.says(each).text for each in ("食堂中午都有啥菜呀", "瞅瞅食堂的菜单"))


def test_two_plausible_skills_are_offered():
    twins = [
        skill(name, title, [f"{title}的库存", f"{title}还有多少"]) for name, title in (("a", "成品"), ("b", "原料"))
    ]
    offered = router(twins).route("库存还有多少", twins, NOW, {})
    assert offered.intents == [] and {choice.skill for choice in offered.choices} == {"a", "b"}


def test_the_systems_name_is_no_part_of_a_value(route):
    for message in ("在OA里找差旅的文件", "到OA上找差旅的文件"):
        assert route(message).direct == ("search_documents", {"keyword": "差旅"}), message


def test_every_example_reaches_its_skill(office, route):
    skills = [each for each in office.bot.gate.catalog.skills.values() if each.manifest.scope]
    lost = [
        example
        for each in skills
        for example in each.manifest.plain_examples
        if each.name not in office.bot.gate.catalog.off and (route(example).direct or [""])[0] != each.name
    ]
    assert lost == []


def test_every_hint_in_a_reply_works_when_typed_back(office):
    assert office.erp
    office.bot.start(sweep=False)
    ask, tried, failed = office.bot.terminal.ask, set(), []
    for each in office.bot.gate.usable_by(office.bot.identity.by_key("login:manager")):
        for example in each.manifest.plain_examples[:2]:
            reply = ask("manager", example)["reply"]
            for hint in set(re.findall("(?:说|发送|回复|问|或|如|、)“([^”]+)”", reply)) - tried:
                if not re.search(r"\d[A-Z]\d[A-Z]|几|…|新对话", hint):
                    tried.add(hint)
                    ask("manager", example)
                    if (heard := ask("manager", hint))["route"] not in ("direct", "question"):
                        failed.append((example, hint, heard["reply"]))
    assert failed == [] and len(tried) > 3


def test_embeddings_decide_between_two_skills_and_their_outage_leaves_the_choice(office):
    for name, title in (("canteen", "食堂"), ("gym", "健身房")):
        examples = [f"{title}开放时间", f"{title}开放到几点"]
        office.add_skill(name, f"def handle():\n    return '{name}'", title=title, parameters={}, examples=examples)
    server = office.serve(EmbeddingServer("食堂 餐厅", "健身房"))
    office.set(**server.settings(), KNOWLEDGE_DIR="")
    assert "canteen" in office.person("employee").says("餐厅开放时间").text
    server.answer = "", 503
    assert "哪一个" in office.person("hr").says("餐厅开放时间").text


def test_a_companys_own_skill_stands_in_for_a_built_in_one_that_is_off(office):
    parameters = {"properties": {"material": {"type": "string"}}}
    examples = ["<material=螺栓>的库存", "<material=螺母>还有多少库存"]
    office.add_skill("own", "def handle(material):\n    return material", parameters=parameters, examples=examples)
    assert "没有启用" not in office.person("employee").says("垫圈的库存够不够用，要不要补货").text


def test_a_skill_that_reads_sentences_gets_a_follow_up_as_one_more_line():
    question = {"type": "string", "x-sentence": True}
    skills = [
        skill("figures", "业绩", ["<question=上个月的业绩>"], question=question, page={"type": "integer"}),
        skill("goods", "产品", ["按产品"]),
    ]
    last = {"skill": "figures", "args": {"question": "上个月的业绩"}}
    routed = [router(skills).route(said, skills, NOW, last).direct[1] for said in ("按产品", "那华南呢", "下一页")]
    first = last["args"]["question"]
    assert routed == [{"question": f"{first}\n按产品"}, {"question": f"{first}\n那华南呢"}, last["args"] | {"page": 2}]
