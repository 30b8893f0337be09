import pytest

from adapters.errors import ConfigError

WHO_AM_I = "def handle(args, ctx): return ' '.join([ctx.asker.name, *sorted(ctx.asker.roles)])"
CLEAN = "login,name,department,roles,wecom,dingtalk\nzhang,张三,财务部,finance hr,ZhangSan,0042\nli,李四,销售部,,,\n"


@pytest.fixture
def who(office):
    office.add_skill("who_am_i", WHO_AM_I, examples=["身份"])
    return lambda user, on="wecom": office.person(user, on).says("身份").text.partition("\n")[0]


def test_wecom_ids_ignore_case_and_dingtalk_ids_do_not(who):
    assert who("EmPloyee") == who("employee", "dingtalk") == "林晓"
    assert "没有找到你" in who("EmPloyee", "dingtalk")


def test_roles_come_from_people_departments_and_e9_roles(office, who):
    office.configure(roles=office.config["roles"] | {"rd": {"departments": ["研发中心"]}})
    assert [who(login) for login in ("employee", "hr", "vp", "oaadmin")] == [
        "林晓 rd",
        "陈静 hr",
        "孙海峰 vp",
        "吴敏 admin",
    ]
    office.sql("UPDATE hrmrolemembers SET seclevelfrom = 50")
    assert who("hr") == "陈静"


def test_strangers_leavers_and_shared_ids_are_told_why(office, who):
    assert "没有找到你" in who("nobody")
    assert "离职" in who("leaver")
    office.sql("UPDATE hrmresource SET loginid = 'employee' WHERE loginid = 'leaver'")
    assert who("employee") == "林晓"
    office.sql("UPDATE hrmresource SET loginid = 'Employee' WHERE loginid = 'buyer'")
    assert "不止一位" in who("employee")


def test_the_id_columns_are_configurable(office, who):
    ((person, workcode),) = office.sql("SELECT id, workcode FROM hrmresource WHERE loginid = 'hr'")
    office.sql(
        "INSERT INTO cus_fielddata (scope, scopeid, id, field1) VALUES ('HrmCustomFieldByInfoType', -1, :id, 'CJ')",
        id=person,
    )
    office.configure(identity={"e9_columns": {"dingtalk": "workcode", "wecom": "cus_fielddata.field1"}})
    assert who(workcode, "dingtalk") == who("cj") == "陈静 hr"
    assert "没有找到你" in who("hr")
    directory = office.bot.connections.services["e9_directory"]
    (employee,) = directory.find("login", "hr")
    assert [directory.user_id(platform, employee) for platform in ("dingtalk", "wecom")] == [workcode, "CJ"]
    ids = directory.all_ids("wecom")
    assert [pair for pair in ids if pair[1]] == [("陈静", "CJ")] and len(ids) == len(directory.all_ids("login")) > 300


def test_a_pilot_covers_its_departments_and_those_below(office, who):
    office.configure(identity={"pilot_departments": ["研发中心"]})
    assert who("employee") == "林晓"
    assert "试点" in who("buyer")


def test_a_mapping_leads_to_the_e9_record(office, who):
    mapped = {"employee": "lin", "leaver": "gone", "typo": "lost"}
    office.configure(identity={"people": [{"login": login, "ids": {"wecom": user}} for login, user in mapped.items()]})
    assert who("Lin") == "林晓"
    assert "离职" in who("gone")
    assert "没有找到你" in who("lost") and "没有找到你" in who("employee")


def test_a_company_without_e9_lists_its_people(office, who):
    office.without_e9()
    (office.folder / "xiaoban.yaml").write_text(
        "identity:\n  people:\n    - {login: zhang, name: 张三, roles: [admin], ids: {dingtalk: 0042}}\n"
        "    - {login: li, name: 李四, active: false}\n",
        "utf-8",
    )
    assert who("zhang") == who("0042", "dingtalk") == "张三 admin"
    assert "离职" in who("li")
    assert "待办" not in office.person("zhang").says("帮助").text


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("gbk"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode(),
        ("员工名单,,\n\n" + CLEAN.replace("\n", "\n,,,\n")).encode(),
        CLEAN.replace("login,name", " Login , NAME").encode(),
        CLEAN.replace("login,name,department,roles,wecom,dingtalk", "登录名,姓名,部门,角色,企业微信,钉钉").encode(
            "gbk"
        ),
    ],
    ids=["clean", "bom", "gbk", "utf-16 tabs", "semicolons", "title and gaps", "case", "chinese headings"],
)
def test_a_csv_file_reads_the_same_however_it_was_saved(office, who, content):
    office.without_e9()
    (office.folder / "people.csv").write_bytes(content)
    office.configure(identity={"csv": "people.csv"})
    assert who("zhangsan") == who("0042", "dingtalk") == "张三 finance hr"
    assert who("li") == "李四"


@pytest.mark.parametrize(
    ("content", "cause"), [("a,b\n1,2\n", "heading login"), ("login,name\nli,李四\n,张三\n", "line 3: login")]
)
def test_a_bad_csv_file_names_the_cause(office, content, cause):
    (office.folder / "people.csv").write_text(content, "utf-8")
    office.configure(identity={"csv": "people.csv"})
    with pytest.raises(ConfigError, match=cause):
        office.work()


def test_a_change_to_the_csv_file_needs_no_restart_and_a_broken_one_drops_nobody(office, who):
    office.without_e9()
    staff = office.folder / "people.csv"
    staff.write_text(CLEAN, "utf-8")
    office.configure(identity={"csv": "people.csv"})
    assert who("li") == "李四"
    staff.write_text(CLEAN.replace("li,李四", "wang,王五").replace("finance hr", "hr"), "utf-8")
    assert "没有找到你" in who("li") and (who("wang"), who("zhangsan")) == ("王五", "张三 hr")
    for damage in (lambda: staff.write_text(""), staff.unlink):
        damage()
        assert who("wang") == "王五" and "没有找到你" in who("li")
    staff.write_text(CLEAN, "utf-8")
    assert who("li") == "李四"


def test_an_unreadable_directory_gets_a_reply_not_a_guess(office, who):
    office.sql("DROP TABLE hrmresource")
    assert "暂时查不到" in who("employee")
