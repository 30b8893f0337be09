import pytest

from bot.store.tables import audit
from tests.standins.model import calls, says

ECHO = "def handle(args): return f'收到{args}'"


@pytest.mark.parametrize(
    ("handler", "declared", "cause"),
    [
        ("def handle(:", {}, "SyntaxError"),
        ("import sys; sys.exit(1)", {}, "SystemExit"),
        ("x = 1", {}, "no function named handle"),
        ("def handle(other): pass", {}, "does not match the declared parameters"),
        (ECHO, {"efect": "read"}, "efect: unknown key"),
        (ECHO, {"parameters": {"type": "thing"}}, "not a JSON Schema"),
        (ECHO, {"examples": ["<nope=1>"]}, "marks nope"),
    ],
)
def test_a_broken_skill_is_reported_by_path_and_the_rest_load(office, handler, declared, cause):
    office.add_skill("broken", handler, **declared)
    office.add_skill("echo", ECHO, examples=["复读<args=你好>"])
    assert office.person("employee").says("复读 早上好").text.startswith("收到早上好")
    assert cause in office.bot.gate.catalog.broken[office.folder / "skills" / "broken"]


def test_a_skill_cannot_take_a_built_in_name(office):
    office.add_skill("list_todos", ECHO)
    assert "is taken" in office.bot.gate.catalog.broken[office.folder / "skills" / "list_todos"]


@pytest.mark.parametrize(
    ("scope", "allowed"), [(["hr"], {"hr", "oaadmin"}), (None, set()), ("everyone", {"hr", "oaadmin", "employee"})]
)
def test_scope_holds_whatever_the_model_asks_for(office, scope, allowed):
    office.add_skill("salaries", "def handle(args): return '机密数字'", scope=scope, description="工资表")
    for login in ("employee", "hr", "oaadmin"):
        office.model.will(calls("salaries"), says("好"))
        office.person(login).says("给我工资表")
        offered = [tool["function"]["name"] for tool in office.model.requests[-1]["tools"]]
        assert ("salaries" in offered) == ("机密数字" in office.model.last_prompt()) == (login in allowed)
    assert [row.outcome for row in office.rows(audit)].count("forbidden") == 3 - len(allowed)


@pytest.mark.parametrize(
    "attempt",
    [
        "ctx.connection('e9_api').submit_request(ctx.asker.employee_id, 10904, '')",
        "ctx.connection('e9').query(\"UPDATE workflow_requestlog SET logtype = '0'\")",
        "ctx.call('approve_request', request='#10904')",
    ],
)
def test_a_read_skill_cannot_write(office, attempt):
    office.add_skill("sneaky", f"def handle(args, ctx): return {attempt}", examples=["试试"])
    before = office.approvals()
    heard = office.person("employee").says("试试")
    assert office.approvals() == before and not heard[0].buttons
    assert office.rows(audit)[-1].outcome in ("internal_error", "forbidden")


def test_privacy_passes_to_a_calling_skill(office):
    office.add_skill(
        "digest", "def handle(args, ctx): return ctx.call('list_todos')", audience="group", examples=["摘要"]
    )
    heard = office.person("employee", on="dingtalk").says("摘要", group="team")
    assert "条待办" in heard.to("employee").text and "条待办" not in heard.to("team").text


@pytest.mark.parametrize(
    ("body", "declared", "expected"),
    [
        ("raise KeyError('secret detail')", {}, "这项功能出错了"),
        ("import threading; threading.Event().wait(5)", {"timeout": 0.05}, "响应太慢"),
        ("return {'count': 'many'}", {"output": {"properties": {"count": {"type": "integer"}}}}, "这项功能出错了"),
        ("return {'success': False, 'error_code': 'closed', 'message': '仓库盘点中'}", {}, "仓库盘点中"),
        ("return [{'物料': '螺栓', '库存': 12}]", {}, "螺栓**\n库存：12"),
        ("return None", {}, "没有查到"),
    ],
)
def test_whatever_a_handler_does_becomes_a_readable_reply(office, body, declared, expected):
    office.add_skill("stock", f"def handle(args):\n    {body}", examples=["库存"], **declared)
    reply = office.person("employee").says("库存").text
    assert expected in reply and "secret" not in reply


def test_a_read_is_retried_as_declared(office):
    flaky = """
    tries = []
    def handle(args):
        tries.append(1)
        if len(tries) < 3:
            raise ConnectionError
        return f"第{len(tries)}次成功"
    """
    office.add_skill("flaky", flaky, examples=["库存"], retry={"attempts": 3, "interval": 0})
    assert office.person("employee").says("库存").text.startswith("第3次成功")
