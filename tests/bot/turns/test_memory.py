import pytest
import redis

from tests.standins.model import ModelServer, calls, says


@pytest.fixture
def remembers(office):
    office.model.will(says("好"))

    def check(person, **where):
        person.says("接着说", **where)
        return "蓝鲸计划" in office.model.last_prompt()

    return check


def test_a_conversation_is_remembered_until_it_starts_over(any_office, remembers):
    employee = any_office.person("employee")
    employee.says("聊聊蓝鲸计划")
    assert remembers(employee) and "林晓，软件研发部" in any_office.model.last_prompt()
    assert not remembers(any_office.person("manager"))
    employee.says("新对话")
    assert not remembers(employee)


def test_memory_expires(office, remembers):
    employee = office.person("employee")
    employee.says("聊聊蓝鲸计划")
    office.later(1801)
    assert not remembers(employee)


def test_a_dm_never_enters_a_groups_context(office, remembers):
    employee = office.person("employee", on="dingtalk")
    employee.says("聊聊蓝鲸计划")
    assert not remembers(employee, group="team")
    assert not remembers(employee, group="employee")
    assert remembers(employee)


def test_words_made_from_a_private_result_stay_out_of_the_group_and_its_memory(office, remembers):
    employee = office.person("employee", on="dingtalk")
    office.model.will(calls("list_todos"), says("最急的是蓝鲸计划"), says("好"))
    heard = employee.says("我手头哪件事最急", group="team")
    assert "蓝鲸计划" in heard.to("employee").text and "蓝鲸计划" not in heard.to("team").text
    assert not remembers(employee, group="team")


def test_losing_redis_costs_context_and_no_message(office, remembers, redis_url):
    office.set(REDIS_URL=redis_url)
    employee = office.person("employee")
    employee.says("聊聊蓝鲸计划")
    redis.Redis.from_url(redis_url).flushall()
    assert not remembers(employee)
    office.set(REDIS_URL="redis://127.0.0.1:1/0")
    assert "条待办" in employee.says("我的待办").text


def test_a_follow_up_is_given_the_last_call_and_rows_only_when_it_points_at_them(office):
    office.model.will(says("你要查什么？"))
    employee = office.person("employee")
    employee.says("我的待办")
    employee.says("讲个笑话")
    assert "last_call" in office.model.last_prompt() and '"rows' not in office.model.last_prompt()
    employee.says("第二个为什么这么慢")
    assert '"rows' in office.model.last_prompt()


def test_older_history_is_summarised_by_the_small_model_and_a_wish_survives_a_poor_summary(office, remembers):
    small = office.serve(ModelServer())
    office.set(**small.settings("LLM_SMALL"))
    small.will(({"error": {"message": "overloaded"}}, 503), says("聊过蓝鲸计划"))
    employee = office.person("employee")
    employee.says("以后都用敬语。先聊聊开场白")
    for word in "甲乙丙丁戊己":
        assert employee.says(f"闲聊{word}").text.startswith("好")
    assert len(small.requests) == 2 and "开场白" in small.last_prompt()
    assert remembers(employee)
    assert "以后都用敬语" in office.model.last_prompt() and "开场白" not in office.model.last_prompt()
    employee.says("新对话")
    employee.says("闲聊")
    assert not remembers(employee) and not remembers(employee)


def test_skills_get_the_last_table_with_its_privacy_and_a_file_does_not_replace_it(office):
    copy = """
    from bot.sdk import File, Result
    def handle(args, ctx):
        file = File("a.txt", b"copied", "text/plain")
        return Result(f"抄了{ctx.results()[-1].data['total']}行", [{"文件": 1}], files=[file])
    """
    office.add_skill("copy", copy, audience="group", examples=["誊写"])
    employee = office.person("employee", on="dingtalk")
    total = employee.says("我的待办", group="team").text.split("**")[1]
    for _ in range(2):
        heard = employee.says("誊写", group="team")
        assert f"抄了{total}行" in heard.to("employee").text and "抄了" not in heard.to("team").text
    assert f"抄了{total}行" in employee.says("誊写").text
