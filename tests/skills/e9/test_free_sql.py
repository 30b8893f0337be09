from collections import Counter

import pytest
import yaml

from bot.wiring.catalog import PACKS
from skills.e9.free_sql.guard import BadSqlError, guarded
from skills.e9.free_sql.tables import OpenTable
from tests.standins.model import says

REFUSED = [
    "SELECT password FROM hrmresource",
    "SELECT h.`MOBILE` AS lastname FROM hrmresource h",
    "SELECT 1 AS mobile FROM hrmresource WHERE mobile LIKE '1%'",
    "SELECT lastname FROM hrmresource WHERE certificatenum LIKE '3%'",
    "SELECT lastname FROM hrmresource ORDER BY birthday",
    "SELECT x.mobile FROM (SELECT * FROM hrmresource) x",
    "WITH x AS (SELECT * FROM hrmresource) SELECT mobile FROM x",
    "WITH hrmresource AS (SELECT mobile AS lastname FROM hrmresource) SELECT lastname FROM hrmresource",
    "SELECT (WITH hrmresourcemanager AS (SELECT 1 AS id) SELECT 1), m.* FROM hrmresourcemanager m",
    "SELECT lastname FROM hrmresource UNION SELECT password FROM hrmresource",
    "SELECT a.id FROM hrmresource a JOIN hrmresource b USING (mobile)",
    "SELECT id FROM hrmroles WHERE id IN hrmresourcemanager",
    "SELECT * FROM ecology_biz_ec",
    "SELECT * FROM cus_fielddata",
    "SELECT * FROM formtable_main_1",
    "SELECT * FROM sqlite_master",
    "SELECT * FROM information_schema.tables",
    "SELECT * FROM main.hrmresource",
    "SELECT * FROM pragma_table_info('hrmresource')",
    "SELECT SLEEP(1)",
    "SELECT LOAD_FILE('x')",
    "SELECT @@version",
    "SELECT id FROM hrmroles FOR UPDATE",
    "SELECT id INTO copy FROM hrmroles",
    "SELECT 1; DELETE FROM hrmroles",
    "UPDATE hrmresource SET status = 5",
    "WITH RECURSIVE n AS (SELECT 1 AS i UNION ALL SELECT i + 1 FROM n) SELECT * FROM n",
    "SELECT " + "(" * 2000 + "1" + ")" * 2000,
    "SELECT 1 " + "+ 1" * 5000,
    "SELECT id FROM hrmroles LIMIT 1 + 1",
    "随便查查",
    "",
]


def run(e9, sql):
    return e9.call("oaadmin", "db_query", args=sql)


def test_an_open_query_gives_the_stored_answer(e9):
    by_branch = Counter(row["subcompanyid1"] for row in e9.table("hrmresource") if row["status"] == 1)
    result = run(
        e9,
        "WITH staff AS (SELECT * FROM hrmresource WHERE status = 1 AND lastname LIKE '%')"
        " SELECT subcompanyid1 AS 分部, COUNT(*) AS 人数 FROM staff"
        " GROUP BY subcompanyid1 HAVING 人数 > 0 ORDER BY 1; -- 注释",
    )
    assert result.data["rows"] == [{"分部": branch, "人数": count} for branch, count in sorted(by_branch.items())]


def test_an_administrators_everyday_sql_runs(e9, engine):
    dates = {
        "sqlite": "date('2026-03-31', '-30 day'), strftime('%m', '2026-03-31', '+1 day'), time('2026-03-31 10:30')",
        "mariadb": "SUBDATE('2026-03-31', 30), CONCAT_WS('', 0, FIND_IN_SET('d', 'a,b,c,d')), TIME('2026-03-31 10:30')",
    }
    assert list(run(e9, f"SELECT {dates[engine]}").data["rows"][0].values()) == ["2026-03-01", "04", "10:30:00"]
    for table, entry in yaml.safe_load((PACKS / "e9/free_sql/tables.yaml").read_text("utf-8")).items():
        result = run(e9, f"SELECT {', '.join(entry['columns'].split())} FROM {table} LIMIT 1")
        assert result.success, result.message


def test_what_is_closed_cannot_be_reached(e9):
    assert [sql for sql in REFUSED if run(e9, sql).error_code != "invalid_sql"] == []


def test_a_star_and_a_comment_show_only_open_columns(e9):
    for sql in ("SELECT * FROM hrmresource", "SELECT h.* /*!, password */ FROM hrmresource h"):
        columns = set(run(e9, sql).data["rows"][0])
        assert "lastname" in columns and columns.isdisjoint({"password", "mobile", "certificatenum", "birthday"})


def test_rows_are_limited_and_twin_columns_kept(e9):
    result = run(e9, "SELECT a.id, b.id FROM hrmresource a, hrmresource b LIMIT 100000")
    assert "超过 200 行" in result.message and len(result.data["rows"]) == 200 and len(result.data["rows"][0]) == 2


def test_only_an_administrator_may_use_them(e9):
    assert {e9.call("hr", skill, args="SELECT 1").error_code for skill in ("db_query", "db_schema", "nl_query")} == {
        "forbidden"
    }


def test_configuration_opens_closes_and_limits(e9_writable):
    options = {
        "open": {"cus_fielddata": {"columns": ["id"]}},
        "close": ["hrmroles", "hrmresource.email"],
        "seconds": 0.05,
    }
    e9_writable.configure(packs={"e9": {"sql": options}})
    outcomes = [
        run(e9_writable, f"SELECT {what}").success
        for what in ("id FROM cus_fielddata", "id FROM hrmroles", "email FROM hrmresource")
    ]
    assert outcomes == [True, False, False]
    endless = "SELECT COUNT(*) FROM hrmresource a, hrmresource b, hrmresource c, hrmresource d WHERE a.id > d.id"
    assert "interrupted" in run(e9_writable, endless).message


def test_the_catalogue_shows_open_tables_only(e9):
    assert "isremark" in e9.call("oaadmin", "db_schema", args="待办").message
    described = e9.call("oaadmin", "db_schema", args="HRMRESOURCE").message
    assert "workcode" in described and "password" not in described
    assert e9.call("oaadmin", "db_schema", args="ecology_biz_ec").error_code == "not_found"


def test_a_question_becomes_sql_that_is_repaired_once_and_shown(e9_writable):
    office, good = e9_writable, "SELECT COUNT(*) AS 数量 FROM hrmsubcompany"
    office.configure(
        packs={"e9": {"sql": {"notes": ["分部也叫厂区", "假期按小时计"], "examples": {"分部名单": "SELECT 42"}}}}
    )
    office.model.will(
        says("SELECT COUNT(*) FROM hrmsubcompany a, hrmsubcompany b WHERE id > 0"), says(f"```sql\n{good}\n```")
    )
    result = office.call("oaadmin", "nl_query", args="有几个分部")
    assert result.data["rows"] == [{"数量": len(office.table("hrmsubcompany"))}] and good in result.message
    asked = office.model.last_prompt()
    assert all(part in asked for part in ("hrmsubcompany(id", "分部也叫厂区", "SELECT 42", "ambiguous"))
    assert "假期按小时计" not in asked and "cptcapital(" not in asked

    office.model.will(says("SELECT password FROM hrmresource"))
    assert "没有开放" in office.call("oaadmin", "nl_query", args="大家的密码").message
    assert len(office.model.requests) == 4


@pytest.mark.parametrize(
    ("dialect", "sql", "expected"),
    [
        (
            "tsql",
            "SELECT TOP 5000 h.id FROM hrmresource h",
            "SELECT TOP 201 h.id FROM (SELECT id AS id FROM hrmresource) AS h",
        ),
        (
            "oracle",
            "SELECT NVL(id, ROWNUM) FROM hrmresource",
            "SELECT NVL(id, ROWNUM) FROM (SELECT id FROM hrmresource) hrmresource FETCH FIRST 201 ROWS ONLY",
        ),
    ],
)
def test_the_guard_speaks_the_other_engines(dialect, sql, expected):
    tables = {"hrmresource": OpenTable("hrmresource", "", ["id"])}
    assert guarded(sql, dialect, tables, 201) == expected
    for sql in (
        "SELECT * FROM OPENROWSET('a', 'b', 'c')",
        "SELECT utl_http.request('x') FROM hrmresource",
        "SELECT id FROM hrmresource@other",
    ):
        with pytest.raises(BadSqlError):
            guarded(sql, dialect, tables, 201)


def test_the_core_tables_are_in_the_prompt_whatever_the_questions_words(e9_writable):
    e9_writable.model.will(says("CANNOT: 不知道"))
    e9_writable.call("oaadmin", "nl_query", args="谁批东西最磨蹭")
    core = ("hrmresource", "workflow_base", "workflow_requestbase", "workflow_currentoperator", "workflow_requestlog")
    assert all(f"- {table}(" in e9_writable.model.last_prompt() for table in core)
