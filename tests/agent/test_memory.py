import pytest
import redis

from tests.standins.model import calls, says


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
