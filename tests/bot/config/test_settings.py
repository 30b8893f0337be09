import sys

import pytest

from adapters.errors import ConfigError


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("WECOM_SECRET", ""),
        ("WECOM_AES_KEY", "too-short-secret"),
        ("WECOM_AGENT_ID", "my-app"),
        ("WECOM_API_BASE", "qyapi.example.com"),
        ("DINGTALK_CLIENT_SECRET", ""),
        ("LLM_MODEL", "some-model"),
        ("LLM_EXTRA_BODY", "{thinking"),
        ("E9_DATABASE_URL", ""),
        ("E9_DATABASE_URL", "sqlite:///missing.db"),
        ("E9_SERVER_KEY", "not-a-key"),
        ("DATABASE_URL", "user:hunter2@host"),
        ("DATABASE_URL", "mysql://user:hunter2@127.0.0.1:1/db"),
        ("REDIS_URL", "localhost"),
        ("TIMEZONE", "Beijing"),
        ("SKILLS_PATH", "nowhere"),
    ],
)
def test_a_bad_setting_stops_start_up_with_its_name(office, name, value):
    office.set(**{name: value})
    with pytest.raises(ConfigError, match=f"XIAOBAN_{name}") as stopped:
        office.work()
    assert "hunter2" not in str(stopped.value) and "too-short-secret" not in str(stopped.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("identity:\n  pilots: []", "identity: pilots: unknown key"), ("roles: [\n", "line 2"), ("- a", "top level")],
)
def test_a_bad_configuration_file_names_the_place(office, content, cause):
    (office.folder / "xiaoban.yaml").write_text(content)
    with pytest.raises(ConfigError, match=f"xiaoban.yaml: .*{cause}"):
        office.work()


@pytest.mark.parametrize("scheme", ["postgresql", "postgres", "mssql+pyodbc"])
def test_our_own_database_names_the_engines_that_it_runs_on(office, scheme):
    office.set(DATABASE_URL=f"{scheme}://user:hunter2@127.0.0.1:1/db")
    with pytest.raises(ConfigError, match=r"XIAOBAN_DATABASE_URL .* only in MySQL, MariaDB or SQLite"):
        office.work()


@pytest.mark.parametrize(("scheme", "cause"), [("postgres", "needs the driver psycopg"), ("dm", "no known engine")])
def test_a_connection_says_what_its_url_lacks(office, monkeypatch, scheme, cause):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    office.export(STOCK_URL=f"{scheme}://user:hunter2@127.0.0.1:1/db")
    office.configure(connections={"stock": {"type": "sql", "url_env": "STOCK_URL"}})
    with pytest.raises(ConfigError, match=f"STOCK_URL .*{cause}"):
        office.work()
