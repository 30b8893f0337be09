"""Colleagues, the organisation, roles and HR files."""

from collections import Counter

from tests.skills.e9.staff import account, by_id, column, departments_in, employed, every_page, plain, role_levels


def head_count(e9, department):
    inside = departments_in(e9, department)
    return sum(row["departmentid"] in inside for row in employed(e9))


def test_a_colleague_is_found_by_name_number_login_or_department(e9):
    hr = account(e9, "hr")
    card = {
        "姓名": "陈静",
        "部门": "人力资源部",
        "岗位": "人事专员",
        "直接上级": by_id(e9, "hrmresource")[hr["managerid"]]["lastname"],
        "座机": hr["telephone"],
        "手机": hr["mobile"],
        "邮箱": hr["email"],
    }
    for words in ("陈静", hr["workcode"], "HR", "人力资源部的陈静", "人力资源部陈静"):
        assert e9.call("employee", "find_person", name=words).data["rows"] == [card]
    for words, names in {"我": ["林晓"], "我的领导": ["周建国"], "欧阳雪": ["欧阳雪"], "周建国": ["周建国"]}.items():
        assert column(e9.call("employee", "find_person", name=words), "姓名") == names
    assert column(e9.call("employee", "find_person", name="王磊"), "部门") == ["行政部", "华南销售部"]
    partial = [row["姓名"] for row in every_page(e9, "employee", "find_person", name="晓")]
    assert partial == [row["lastname"] for row in employed(e9) if "晓" in row["lastname"]]
    for words in (account(e9, "leaver")["lastname"], "%", "系统管理员", "财务部的陈静"):
        assert e9.call("employee", "find_person", name=words).error_code == "not_found"


def test_a_mobile_number_is_given_in_private_and_as_its_owner_allows(e9):
    def given(login, owner, in_group=False):
        result = e9.call(login, "find_person", name=owner, in_group=in_group)
        assert result.success
        return account(e9, owner)["mobile"] in str(result.as_json())

    assert given("employee", "hr") and not given("employee", "hr", in_group=True)
    assert given("manager", "vp") and not given("employee", "vp")  # hidden from lower security levels
    assert given("buyer", "buyer") and not given("vp", "buyer") and not given("buyer", "buyer", in_group=True)
    assert not given("vp", "oaadmin")  # unset


def test_namesakes_get_a_question_that_can_be_answered_either_way(e9):
    first, second = (row["workcode"] for row in employed(e9) if row["lastname"] == "王磊")
    question = e9.says("hr", "王磊的档案").text
    assert "行政部" in question and "华南销售部" in question and first not in question
    assert second in e9.says("hr", "第2个的档案").text
    file = e9.call("hr", "get_hr_profile", person=second)
    assert column(e9.follows(file, "hr", "get_hr_profile", person="他"), "工号") == [second]
    assert first in e9.call("hr", "get_hr_profile", person="行政部的王磊").message
    assert e9.call("hr", "get_hr_profile", person="欧阳").error_code == "ambiguous"


def test_a_file_is_open_to_its_owner_their_superiors_and_hr(e9):
    record = account(e9, "employee")
    for login in ("employee", "manager", "vp", "hr"):
        result = e9.call(login, "get_hr_profile", person="林晓")
        (file,) = result.data["rows"]
        expected = {"工号": record["workcode"], "入职日期": record["companystartdate"], "合同到期": record["enddate"]}
        assert file.items() >= (expected | {"状态": "正式", "直接上级": "周建国", "分部": "上海总部"}).items()
        assert "FAKE" not in str(result.as_json()) and "1900" not in result.message
    reports = sum(row["managerid"] == record["managerid"] for row in employed(e9))
    assert column(e9.call("manager", "get_hr_profile"), "直接下属人数") == [reports]
    leaver = account(e9, "leaver")["lastname"]
    assert column(e9.call("hr", "get_hr_profile", person=leaver), "状态") == ["离职"]
    for skill in ("get_hr_profile", "get_hr_custom_fields"):
        for login, person in (("employee", "周建国"), ("manager", "赵磊"), ("buyer", "林晓"), ("oaadmin", "林晓")):
            assert e9.call(login, skill, person=person).error_code == "forbidden"
        assert e9.call("vp", skill, person=leaver).error_code == "not_found"


def test_custom_fields_are_decoded_and_the_personal_tab_is_not_for_managers(e9):
    employee = account(e9, "employee")["id"]
    stored = {row["scopeid"]: row for row in e9.table("cus_fielddata") if row["id"] == employee}
    at_work = {
        "姓名": "林晓",
        "工位号": stored[-1]["field0"],
        "用工形式": {"0": "全日制", "1": "劳务派遣", "3": "实习"}[stored[-1]["field2"]],
        "入职导师": "周建国",
        "已签保密协议": "是",
    }
    personal = {"紧急联系人": stored[1]["field3"], "工服尺码": ["S", "M", "L", "XL"][int(stored[1]["field4"])]}
    for login, expected in (("employee", at_work | personal), ("hr", at_work | personal), ("manager", at_work)):
        (shown,) = e9.call(login, "get_hr_custom_fields", person="林晓").data["rows"]
        shown.pop("岗位工资", None)  # the demo's configuration may close it
        assert shown == expected
    assert column(e9.call("vp", "get_hr_custom_fields"), "工位号") == ["W-002"]  # and not a document's field
    assert "还没有填写" in e9.call("u0009", "get_hr_custom_fields").message


def test_a_department_includes_those_below_it_and_says_so(e9):
    staff, inside = employed(e9), departments_in(e9, "研发中心")
    listed = every_page(e9, "employee", "list_department_members", department="研发部门")
    assert Counter(row["姓名"] for row in listed) == Counter(
        plain(row["lastname"]) for row in staff if row["departmentid"] in inside
    )
    for words, label, count in (
        ("研发", "研发中心及其下级部门有", len(listed)),
        ("我们部门", "软件研发部有", head_count(e9, "软件研发部")),
        ("仓储物流部", "仓储物流部有", head_count(e9, "仓储物流部")),
        ("苏州分部", "苏州工厂及其下级部门有", sum(row["subcompanyid1"] == 2 for row in staff)),
        ("我们分部", "上海总部及其下级部门有", sum(row["subcompanyid1"] == 1 for row in staff)),
        ("全公司", "全公司有", len(staff)),
    ):
        for skill in ("list_department_members", "count_headcount"):
            assert e9.call("employee", skill, department=words).message.startswith(f"{label} **{count}**")
    assert column(e9.call("hr", "list_department_members", department="软件研发部", job="经理"), "姓名") == ["周建国"]
    assert column(e9.call("hr", "list_department_members", job="系统管理员岗位"), "姓名") == ["吴敏"]
    assert e9.call("hr", "list_department_members", job="宇航员").error_code == "not_found"
    assert "没有第 9 页" in e9.call("hr", "list_department_members", page=9).message
    for skill in ("list_department_members", "count_headcount", "get_org_tree"):
        assert e9.call("hr", skill, department="海外事业部").error_code == "not_found"  # it is closed
        assert e9.call("hr", skill, department="销售部").error_code == "ambiguous"
    assert "华南销售部" in e9.says("buyer", "销售部有多少人").text
    assert e9.says("buyer", "第2个有多少人").text.startswith("华南销售部有")


def test_head_counts_and_the_tree_add_up(e9):
    staff, departments = employed(e9), e9.table("hrmdepartment")
    sizes = {row["departmentmark"]: head_count(e9, row["departmentmark"]) for row in departments if not row["canceled"]}
    titles, branches = by_id(e9, "hrmjobtitles"), by_id(e9, "hrmsubcompany")
    by_branch = Counter(branches[row["subcompanyid1"]]["subcompanyname"] for row in staff)

    def counted(by, **args):
        return {row[by]: row["人数"] for row in every_page(e9, "employee", "count_headcount", by=by, **args)}

    tops = [row["departmentmark"] for row in departments if not row["supdepid"] and not row["canceled"]]
    assert counted("部门") == {name: sizes[name] for name in tops}
    assert counted("分部") == by_branch
    assert counted("岗位") == Counter(titles[row["jobtitle"]]["jobtitlename"] for row in staff)
    parts = {name: sizes[name] for name in ("软件研发部", "硬件研发部", "测试部")}
    assert counted("部门", department="研发中心") == parts | {
        "研发中心（本级）": sizes["研发中心"] - sum(parts.values())
    }

    tree = e9.call("employee", "get_org_tree")
    assert {row["名称"]: row["人数"] for row in tree.data["rows"]} == sizes | by_branch
    assert f"\n    - 测试部（{sizes['测试部']} 人）" in tree.message
    assert column(e9.call("employee", "get_org_tree", department="研发中心"), "名称") == ["研发中心", *parts]


def test_roles_reach_people_through_departments_branches_and_job_titles(e9):
    staff = {row["id"]: plain(row["lastname"]) for row in employed(e9)}
    held, roles = role_levels(e9, employed(e9)), by_id(e9, "hrmroles")
    members = {
        role["rolesmark"]: [staff[person] for person in sorted({person for person, its, _ in held if its == role_id})]
        for role_id, role in roles.items()
    }
    listed = every_page(e9, "oaadmin", "list_roles")
    assert {row["角色"]: row["在职成员"] for row in listed} == {name: len(names) for name, names in members.items()}
    for name, names in members.items():
        assert names and [row["姓名"] for row in every_page(e9, "hr", "list_roles", role=f"{name}角色")] == names
    assert e9.call("hr", "list_roles", person="周建国").data["rows"] == [
        {"角色": "部门负责人", "级别": "总部", "授予方式": "岗位"},
        {"角色": "合同管理员", "级别": "部门", "授予方式": "直接指定"},
    ]
    assert column(e9.call("hr", "list_roles", person="周建国", role="合同"), "角色") == ["合同管理员"]
    assert column(e9.call("hr", "list_roles", person="林晓"), "角色") == []
    assert e9.call("hr", "list_roles", role="管理员").error_code == "ambiguous"
    assert e9.call("manager", "list_roles").error_code == "forbidden"


def test_a_site_with_aliases_closed_fields_and_untidy_data(e9_writable):
    e9 = e9_writable
    e9.sql(
        "UPDATE hrmdepartment SET departmentname = '行政部', departmentmark = '行政部' WHERE departmentmark = '质量部'"
    )
    e9.sql("UPDATE hrmdepartment SET supdepid = 10 WHERE departmentmark = '研发中心'")  # under its own child
    e9.sql("UPDATE hrmresource SET mobile = 'desensitization__abc' WHERE loginid = 'hr'")
    e9.sql("INSERT INTO htmllabelinfo (indexid, languageid, labelname) VALUES (-9001, 7, '座位')")
    e9.sql("UPDATE cus_formfield SET hrm_fieldlable = '-9001' WHERE fieldlable = '工位号'")
    options = {
        "aliases": {"管钱的": "财务部"},
        "closed_fields": ["岗位工资", "合同到期", "座机", "合同金额", "对方单位"],
    }
    e9.configure(packs={"e9": options})

    assert e9.call("hr", "count_headcount", department="管钱的").message.startswith("财务部有")
    question = e9.call("hr", "count_headcount", department="行政部")
    assert question.error_code == "ambiguous" and "苏州工厂" in question.message
    assert set(column(e9.call("hr", "list_department_members", department="苏州工厂的行政部"), "岗位")) == {
        "部门经理",
        "质量工程师",
    }
    assert {"上海总部行政部", "苏州工厂行政部"} <= set(column(e9.call("hr", "count_headcount"), "部门"))
    assert column(e9.call("hr", "get_org_tree", department="研发中心"), "人数")[0] == head_count(e9, "研发中心")
    assert column(e9.call("employee", "find_person", name="陈静"), "手机") == [""]
    assert column(e9.call("vp", "get_hr_custom_fields"), "座位") == ["W-002"]

    for skill, args in (
        ("get_hr_profile", {}),
        ("get_hr_custom_fields", {}),
        ("find_person", {"name": "我"}),
        ("list_department_members", {}),
        ("query_module_data", {"module": "采购合同"}),
    ):
        result = e9.call("buyer", skill, **args)
        assert result.data["rows"] and not any(label in str(result.as_json()) for label in options["closed_fields"])
    assert e9.call("buyer", "query_module_data", module="采购合同", keyword="恒远").data["total"] == 0
