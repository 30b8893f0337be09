import pytest
import yaml

from bot.skills.calls import ASKER, Caller

UNIT = {"id": "unit", "sql": "SELECT id FROM hrmdepartment WHERE departmentname = :name", "empty": "没有这个部门。"}
STAFF = {
    "id": "staff",
    "inputs": {"unit": "unit.id"},
    "sql": "SELECT lastname FROM hrmresource WHERE departmentid = :unit ORDER BY id",
}
PARAMETERS = {"properties": {"name": {"type": "string", "title": "部门"}, "page": {"type": "integer", "default": 1}}}


@pytest.fixture
def pipeline(office):
    """Adds a pipeline as a lone skill.yaml, and returns a function that calls it."""

    def add(*steps, handler=None, **extra):
        folder = office.folder / "skills" / "chain"
        folder.mkdir()
        front = {"name": "chain", "description": "链", "effect": "read", "scope": "everyone", "parameters": PARAMETERS}
        declared = {**front, "type": "sql_pipeline", "connection": "e9", "steps": list(steps), **extra}
        (folder / "skill.yaml").write_text(yaml.safe_dump(declared))
        if handler:
            (folder / "handler.py").write_text(handler, "utf-8")
        caller = Caller(office.bot.identity.by_key("login:employee"), ASKER)
        return lambda **args: office.bot.gate.call("chain", args, caller).result

    return add


def test_yaml_alone_gives_a_paged_table_that_names_its_filters(office, pipeline):
    call = pipeline(UNIT, STAFF, show={"step": "staff", "heading": "共 {total} 人", "columns": {"lastname": "姓名"}})
    names = [
        name
        for (name,) in office.sql(
            "SELECT lastname FROM hrmresource h, hrmdepartment d WHERE d.id = departmentid"
            " AND departmentname = '生产部' ORDER BY h.id"
        )
    ]
    second = call(name="生产部", page=2)
    assert second.data == {"total": len(names), "rows": [{"姓名": name} for name in names[20:40]]}
    assert (
        second.message.startswith(f"共 {len(names)} 人（部门：生产部）")
        and f"还有 {len(names) - 40} 条" in second.message
    )
    assert call(name="生产部' OR '1'='1").message == "没有这个部门。"


def test_python_may_come_before_and_after(pipeline):
    handler = (
        "def prepare(ctx, name, page): return {'tables': 'hrmdepartment'}\n"
        "def handle(steps, **args): return [steps['prepared'], steps['skipped'], steps['each']]"
    )
    call = pipeline(
        {"id": "units", "sql": "SELECT id, canceled FROM {{ ident:tables }} WHERE id < 3 ORDER BY id"},
        {"id": "skipped", "when": "units.canceled", "sql": "SELECT 1 AS one"},
        {"id": "each", "for_each": "units", "inputs": {"id": "units.id"}, "sql": "SELECT :id * 10 AS n"},
        handler=handler,
    )
    assert call(name="x").data == [{"tables": "hrmdepartment"}, [], [[{"n": 10}], [{"n": 20}]]]


@pytest.mark.parametrize(
    ("steps", "name", "problem"),
    [
        ([UNIT | {"empty": None}, STAFF], "不存在", "步骤 staff 需要步骤 unit 的字段 id"),
        ([{"id": "any", "sql": "SELECT * FROM {{ ident:name }}"}], "hrmresource; --", "不是合法的表名"),
    ],
)
def test_a_bad_input_names_the_step_and_the_field(pipeline, steps, name, problem):
    assert problem in pipeline(*steps)(name=name).message


@pytest.mark.parametrize(
    ("steps", "problem"),
    [
        ([{"id": "a", "sql": "SELECT 1 FROM t WHERE x = '{{ name }}'"}], "step a has {{ name }}"),
        ([{"id": "a", "sql": "DELETE FROM t"}], "one SELECT"),
        ([{"id": "a", "sql": "SELECT 1; SELECT 2"}], "one SELECT"),
        ([{"id": "a", "sql": "SELECT :nobody"}], "step a uses :nobody"),
        ([STAFF, UNIT], "step staff uses step unit, which does not come before it"),
        ([UNIT, STAFF | {"inputs": {"unit": "unit.code"}}], "step staff needs the field code of step unit"),
    ],
)
def test_a_faulty_pipeline_is_refused_when_it_loads(office, pipeline, steps, problem):
    pipeline(*steps)
    assert problem in office.bot.gate.catalog.broken[office.folder / "skills" / "chain"]


def test_a_database_of_your_own_can_filter_by_the_askers_login(pipeline):
    call = pipeline({"id": "me", "sql": "SELECT loginid FROM hrmresource WHERE loginid = :asker_login"})
    assert call().data == [{"loginid": "employee"}]
