"""How workflows are set up, and figures over all their requests."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta
from statistics import mean

import pytest

from tests.skills.e9.flows import holders
from tests.skills.e9.staff import by_id, column, departments_in, every_page, plain, today


def test_workflows_are_listed_once_each_and_can_be_pointed_at(e9):
    listed = e9.call("employee", "list_workflows", in_group=True)
    in_use = [plain(row["workflowname"]) for row in e9.table("workflow_base") if row["isvalid"] == "1"]
    assert column(listed, "流程") == in_use
    assert listed.data["rows"][3] == {"流程": "费用报销", "分类": "财务", "版本": "第 2 版，共 2 个版本"}
    assert e9.follows(listed, "employee", "describe_workflow", workflow="第2个").subject.label == in_use[1]
    for args, expected in (
        ({"keyword": "人事"}, ["请假申请", "出差申请", "外出登记"]),
        ({"keyword": "盖章"}, ["XZ-03印章使用申请"]),
        ({"keyword": "报销单"}, ["费用报销"]),
        ({"disabled": True}, ["加班申请"]),
        ({"keyword": "%"}, []),
    ):
        assert column(e9.call("employee", "list_workflows", **args), "流程") == expected


def test_a_workflow_is_described_by_its_current_version(e9, flows):
    def described(name):
        return e9.call("employee", "describe_workflow", workflow=name)

    accountants = "、".join(map(flows.name, holders(flows.started_by("employee", "费用报销"))))
    ways_on = "批准 → 副总审批（条件：报销金额 > 5000）；批准 → 归档（条件：报销金额 <= 5000）；退回 → 申请人"
    assert [list(row.values()) for row in described("报销").data["rows"]] == [
        ["申请人", "创建", "所有人", "提交 → 部门经理审批"],
        ["部门经理审批", "审批", "创建人的经理", "批准 → 财务审核；退回 → 申请人"],
        ["财务审核", "审批", accountants, ways_on],
        ["副总审批", "审批", "孙海峰", "批准 → 归档；退回 → 申请人"],
        ["归档", "归档", "创建人本人", ""],
    ]
    assert column(described("合同评审"), "操作者")[1].endswith("（会签）")
    assert column(described("工作联系单"), "操作者")[1] == "表单里的“协办人”"
    assert column(described("领料"), "操作者")[0] == "生产部的人员"
    assert "workflowid=" in described("用车").message
    assert "已停用" in described("加班").message and "workflowid=" not in described("加班").message
    assert [described(name).error_code for name in ("评审", "登月")] == ["ambiguous", "not_found"]


def test_a_forms_fields_are_those_of_the_start_node(e9):
    assert [list(row.values()) for row in e9.call("employee", "oa_form_analyze", workflow="请假").data["rows"]] == [
        ["申请人", "主表", "人员", "是", ""],
        ["申请部门", "主表", "部门", "", ""],
        ["申请日期", "主表", "日期", "", ""],
        ["请假类型", "主表", "选择", "是", "年假、病假、事假、调休"],
        ["开始日期", "主表", "日期", "是", ""],
        ["结束日期", "主表", "日期", "是", ""],
        ["请假天数", "主表", "数字", "", ""],
        ["请假事由", "主表", "多行文本", "", ""],
    ]
    last = e9.call("employee", "oa_form_analyze", workflow="出差").data["rows"][-1]
    assert list(last.values()) == ["交通工具", "行程", "选择", "", "高铁、飞机、汽车"]


def test_linkages_and_formulas_are_told_in_labels(e9):
    assert [list(row.values()) for row in every_page(e9, "oaadmin", "list_field_linkages", workflow="采购申请")] == [
        ["字段联动", "带出申请部门：“申请人”改变时，按“申请人”查询，带出“申请部门”", ""],
        ["显示属性联动", "“采购方式”选“单一来源”时，改变“用途”的显示或必填", "申请人"],
        ["日期计算", "“申请日期” = doFieldDate([$currentdate$])", "申请人"],
        ["行规则", "“金额”=“数量”*“单价”", ""],
        ["合计到主表", "“总金额”=“金额”的合计", ""],
    ]
    assert "没有字段联动" in e9.call("oaadmin", "list_field_linkages", workflow="请假").message
    assert e9.call("oaadmin", "list_field_linkages", workflow="用车").error_code == "legacy_form"


def test_requests_are_counted_over_all_versions_and_lower_departments(e9, flows):
    departments, inside = by_id(e9, "hrmdepartment"), departments_in(e9, "研发中心")

    def department(request):
        return flows.people.get(request["creater"], {}).get("departmentid")

    def counted(by, **args):
        return {row[by]: row["数量"] for row in every_page(e9, "hr", "count_requests", by=by, **args)}

    for by, group in {
        "流程": lambda row: row["workflow"],
        "状态": lambda row: row["state"],
        "月份": lambda row: row["createdate"][:7],
        "部门": lambda row: departments[department(row)]["departmentmark"] if department(row) else "其他",
    }.items():
        assert counted(by) == Counter(map(group, flows.requests))
    first, last = (str(today() - timedelta(days=days)) for days in (40, 10))
    chosen = [row for row in flows.requests if department(row) in inside and first <= row["createdate"] <= last]
    filters = {"department": "研发中心", "period": f"{first}/{last}"}
    assert counted("状态", workflow="报销", **filters) == Counter(
        row["state"] for row in chosen if row["workflow"] == "费用报销"
    )
    running = e9.call("hr", "count_requests", state="在途", **filters)
    assert running.data["合计"] == sum(row["state"] == "审批中" for row in chosen) and "及其下级部门" in running.message


def test_bottlenecks_are_timed_by_node_and_workflow_and_counted_by_person(e9, flows):
    since, by_node, by_workflow, backlog = str(today() - timedelta(days=29)), defaultdict(list), defaultdict(list), []

    def hours(row, start, end, later=None):
        began = datetime.fromisoformat(f"{row[f'{start}date']} {row[f'{start}time']}")
        ended = datetime.fromisoformat(f"{(later or row)[f'{end}date']} {(later or row)[f'{end}time']}")
        return (ended - began).total_seconds() / 3600

    for request in flows.requests:
        visits = [visit for visit in request["visits"] if visit["agenttype"] != "1"]
        for log in (log for log in request["logs"] if log["logtype"] in "03"):
            visit = next(
                each for each in visits if (each["userid"], each["nodeid"]) == (log["operator"], log["nodeid"])
            )
            visits.remove(visit)
            if log["operatedate"] >= since:
                by_node[request["workflow"], flows.nodes[log["nodeid"]]].append(hours(visit, "receive", "operate", log))
        if request["state"] == "已归档" and request["lastoperatedate"] >= since:
            by_workflow[request["workflow"],].append(hours(request, "create", "lastoperate"))
        if request["state"] == "审批中" and request["isvalid"] != "0" and request["logs"][-1]["logtype"] != "a":
            backlog += holders(request)

    for by, keys, expected in (("节点", ("流程", "节点"), by_node), ("流程", ("流程",), by_workflow)):
        rows = every_page(e9, "oaadmin", "find_bottlenecks", by=by)
        assert {tuple(map(row.get, keys)): (row["次数"], row["平均（小时）"], row["最长（小时）"]) for row in rows} == {
            key: pytest.approx((len(taken), mean(taken), max(taken)), abs=0.051) for key, taken in expected.items()
        }
        assert rows[0]["流程"] in ("采购申请", "费用报销")  # their slow steps take a night
    assert Counter(
        (row["姓名"], row["积压"]) for row in every_page(e9, "hr", "find_bottlenecks", by="人员")
    ) == Counter((flows.name(person), count) for person, count in Counter(backlog).items())
    assert set(column(e9.call("hr", "find_bottlenecks", workflow="请假"), "节点")) == {"部门经理审批", "人事备案"}


def test_figures_over_everyones_requests_are_for_their_roles(e9):
    for login, skill in (("vp", "count_requests"), ("vp", "find_bottlenecks"), ("hr", "list_field_linkages")):
        assert e9.call(login, skill, workflow="请假").error_code == "forbidden"
