"""Lists of requests, and one request's state, comments and form."""

import re
from datetime import timedelta

from demo.e9.organisation import CAST
from tests.skills.e9.flows import holders, ids, listed_ids, newest_first
from tests.skills.e9.staff import account, by_id, column, today

ABOUT_ONE = ("get_request_status", "get_approval_log", "oa_form_analyze")


def last_days(count):
    first = str(today() - timedelta(days=count))
    return first, f"{first}/{today()}"


def is_todo(row):
    return row["isremark"] in ("1", "8") or (row["isremark"] == "0" and row["takisremark"] != -2)


def about(e9, login, skill, request):
    result = e9.call(login, skill, request=request["requestmark"] or f"#{request['requestid']}")
    assert result.success, result.message
    return result


def test_todos_are_those_of_e9s_own_list(e9, flows):
    since, period = last_days(7)
    for login in CAST:
        todos = newest_first(filter(is_todo, flows.listed(login)), "receive")
        assert todos and listed_ids(e9, login, "list_todos") == ids(todos)
    for login, args, test in (
        ("employee", {"overdue": True}, lambda row: row["isprocessed"]),
        ("employee", {"returned": True}, lambda row: row["state"] == "被退回"),
        ("employee", {"period": period}, lambda row: row["receivedate"] >= since),
        ("employee", {"workflow": "盖章"}, lambda row: "印章" in row["workflow"]),
        ("manager", {"workflow": "报销单"}, lambda row: row["workflow"] == "费用报销"),  # on the old version too
    ):
        expected = newest_first([row for row in flows.listed(login) if is_todo(row) and test(row)], "receive")
        assert expected and listed_ids(e9, login, "list_todos", **args) == ids(expected)
    flags = "、".join(column(e9.call("employee", "list_todos"), "提示"))
    assert all(flag in flags for flag in ("已超时", "草稿", "抄送", "被退回"))
    assert "征询你的意见" in column(e9.call("oaadmin", "list_todos"), "提示")
    assert e9.call("buyer", "list_todos", workflow="请假").message == "你现在没有待办（请假申请）。"


def test_done_and_copied_requests(e9, flows):
    since, period = last_days(10)
    for login in ("employee", "manager", "hr"):
        mine = flows.listed(login)
        done = [row for row in mine if not is_todo(row)]
        assert sorted(listed_ids(e9, login, "list_done")) == ids(done)
        finished = [row for row in done if row["state"] == "已归档" and row["workflow"] == "出差申请"]
        assert sorted(listed_ids(e9, login, "list_done", finished=True, workflow="出差")) == ids(finished) != []
        lately = [row for row in done if (row["operatedate"] or row["receivedate"]) >= since]
        assert sorted(listed_ids(e9, login, "list_done", period=period)) == ids(lately) != []
        copies = newest_first([row for row in mine if "8" in (row["isremark"], row["preisremark"])], "receive")
        assert listed_ids(e9, login, "list_cc") == ids(copies)
        assert listed_ids(e9, login, "list_cc", unread=True) == ids(filter(is_todo, copies))
    assert column(e9.call("employee", "list_cc"), "状态") == ["已归档"]  # and still unread
    assert e9.call("hr", "list_cc").data["total"] > 20


def test_my_requests_by_state(e9, flows):
    def mine(rows):
        return newest_first([row for row in rows if row["creater"] == row["userid"]], "create")

    started = mine(flows.listed("employee"))
    assert listed_ids(e9, "employee", "list_my_requests") == ids(started)
    for state in ("审批中", "已归档", "草稿", "被退回", "已暂停", "已撤销"):
        expected = [row for row in mine(flows.taken_part_in("employee")) if row["state"] == state]
        assert expected and listed_ids(e9, "employee", "list_my_requests", state=state) == ids(expected)
    for row, shown in zip(started, e9.call("employee", "list_my_requests").data["rows"], strict=True):
        waiting = "、".join(map(flows.name, holders(row))) if row["state"] == "审批中" else ""
        assert (shown["状态"], shown["处理人"]) == (row["state"], waiting)


def test_a_search_stays_within_the_requests_that_one_took_part_in(e9, flows):
    since, period = last_days(15)
    seen, leave = newest_first(flows.taken_part_in("manager"), "create"), flows.started_by("employee", "请假申请")
    for args, test in (
        ({"keyword": "报销 培训"}, lambda row: re.match("费用报销.*培训", row["requestname"])),
        ({"keyword": leave["requestmark"].lower()}, lambda row: row["requestid"] == leave["requestid"]),
        ({"creator": "林晓"}, lambda row: flows.name(row["creater"]) == "林晓"),
        ({"workflow": "请假", "period": period}, lambda row: "请假" in row["workflow"] and row["createdate"] >= since),
    ):
        assert listed_ids(e9, "manager", "search_requests", **args) == ids(filter(test, seen)) != []
    assert sorted(listed_ids(e9, "employee", "search_requests")) == ids(flows.taken_part_in("employee"))
    for args in ({"keyword": leave["requestmark"]}, {"keyword": "%"}, {"keyword": "' OR '1'='1"}):
        assert listed_ids(e9, "buyer", "search_requests", **args) == []
    assert e9.call("manager", "search_requests", creator="王磊").error_code == "ambiguous"


def test_a_list_is_always_the_askers_own_and_names_an_unknown_workflow(e9):
    for skill in ("list_todos", "list_done", "list_cc", "list_my_requests", "search_requests", "list_supervised"):
        assert e9.call("hr", skill, person="林晓").error_code == "invalid_arguments"
        assert e9.call("hr", skill, workflow="登月").message == "没有找到叫“登月”的流程。"
        assert e9.call("hr", skill, page=99).data in (None, {"total": 0, "rows": []})


def test_supervised_requests_are_those_still_running(e9, flows):
    for login in ("vp", "oaadmin", "employee"):
        me = account(e9, login)["id"]
        named = {row["requestid"] for row in e9.table("workflow_superviseoperator") if row["userid"] == me}
        expected = [
            row
            for row in reversed(newest_first(flows.requests, "create"))
            if row["state"] != "已归档"
            and (
                row["requestid"] in named or any((log["logtype"], log["operator"]) == ("s", me) for log in row["logs"])
            )
        ]
        assert listed_ids(e9, login, "list_supervised") == ids(expected)
        assert column(e9.call(login, "list_supervised"), "处理人") == [flows.name(*holders(row)) for row in expected]
    assert [e9.call("vp", "list_supervised", workflow=name).data["total"] for name in ("采购", "盖章")] == [2, 1]


def test_a_status_says_where_a_request_is_and_who_holds_it(e9, flows):
    expenses = flows.started_by("employee", "费用报销")
    status = e9.call("employee", "get_request_status", request="我的报销").data
    assert (status["编号"], status["当前节点"]) == (expenses["requestmark"], "财务审核")
    assert status["处理人"] == "、".join(map(flows.name, holders(expenses))) and status["已等待"] in ("4 天", "5 天")
    for words, state in {
        "我的盖章": "草稿，还没有提交",
        "我的权限申请": "已退回发起人",
        "我的采购": "已暂停",
        "我的用车": "已撤销",
        "我的出差": "已归档",
    }.items():
        assert e9.call("employee", "get_request_status", request=words).data["状态"] == state

    forced = flows.first("采购申请", lambda row: row["status"] == "强制归档")
    assert "没有走完审批" in about(e9, "manager", "get_request_status", forced).data["状态"]
    asking = flows.first("系统权限申请", lambda row: row["logs"][-1]["logtype"] == "a")
    assert about(e9, "manager", "get_request_status", asking).data["处理人"] == "周建国、吴敏（被征询）"
    delegated = flows.first("XZ-03印章使用申请", lambda row: row["visits"][-1]["agenttype"] == "2")
    agent, principal = (delegated["visits"][-1][key] for key in ("userid", "agentorbyagentid"))
    held = about(e9, flows.login(principal), "get_request_status", delegated).data["处理人"]
    assert held == f"{flows.name(agent)}（代{flows.name(principal)}）"


def test_among_several_the_one_under_way_is_meant_or_else_a_question_follows(e9, flows):
    finished, *_, running = (row for row in flows.taken_part_in("employee") if row["workflow"] == "工作联系单")
    question = e9.call("employee", "get_request_status", request="工作联系单")
    assert question.error_code == "ambiguous" and finished["requestmark"] in question.message
    first = e9.follows(question, "employee", "get_request_status", request="第一条")
    assert first.data["编号"] == running["requestmark"]
    assert e9.follows(first, "employee", "oa_form_analyze", request="刚才那个").subject == first.subject
    assert e9.follows(question, "buyer", "get_request_status", request="第一条").error_code == "not_found"

    reviews = [row for row in flows.taken_part_in("employee") if row["workflow"] == "技术方案评审"]
    copied = next(row for row in reviews if row["state"] == "已归档")
    (its_twin,) = [row for row in reviews if row["creater"] == copied["creater"] and row is not copied]
    status = e9.call("employee", "get_request_status", request=f"{flows.name(copied['creater'])}的评审")
    assert status.data["编号"] == its_twin["requestmark"] and "另有 1 条" in status.message


def test_a_request_is_closed_to_those_who_took_no_part(e9, flows):
    me = account(e9, "employee")["id"]
    (deleted,) = [row for row in e9.table("workflow_requestbase") if row["deleted"]]
    (customers,) = [row for row in e9.table("workflow_currentoperator") if row["usertype"] and row["userid"] == me]
    leave = flows.started_by("employee", "请假申请")
    for login, words in (
        ("oaadmin", leave["requestmark"]),
        ("hr", f"#{leave['requestid']}"),  # it has not reached her yet
        ("employee", deleted["requestmark"]),
        ("employee", f"#{customers['requestid']}"),
    ):
        assert {e9.call(login, skill, request=words).error_code for skill in ABOUT_ONE} == {"not_found"}


def test_the_log_has_sent_comments_as_plain_text(e9, flows):
    twice = flows.first("外出登记", lambda row: any(log["logtype"] == "1" for log in row["logs"]))
    log, creator = about(e9, "manager", "get_approval_log", twice), flows.name(twice["creater"])
    assert [(row["处理人"], row["节点"], row["操作"]) for row in log.data["rows"]] == [
        (creator, "申请人", "提交"),
        ("周建国", "部门经理审批", "退回"),
        (creator, "申请人", "提交"),
        ("周建国", "部门经理审批", "批准"),
    ]
    assert column(log, "意见")[1] == "请补充同行人 再提交" and "先存一下" not in log.message
    assert column(log, "时间")[-1] == "{operatedate} {operatetime}".format(**twice["logs"][-1])[:16]
    forced = flows.first("采购申请", lambda row: row["status"] == "强制归档")
    last = about(e9, "manager", "get_approval_log", forced).data["rows"][-1]
    assert (last["处理人"], last["操作"], last["意见"]) == ("系统管理员", "强制归档", "供应商停产，流程终止")
    assert "还没有签字意见" in e9.call("employee", "get_approval_log", request="我的盖章").message

    signed = flows.first("合同评审", lambda row: len(row["logs"]) == 3)
    _, own, others = column(about(e9, flows.login(signed["logs"][1]["operator"]), "get_approval_log", signed), "意见")
    assert (own, others) == (re.sub("<.*?>", "", signed["logs"][1]["remark"]), "（请在 OA 里查看）")


def test_a_form_is_shown_in_display_values(e9, flows):
    def stored(table, request):
        (main,) = [row for row in e9.table(table) if row["requestid"] == request["requestid"]]
        return main

    def lines(table, main):
        return [row for row in e9.table(table) if row["mainid"] == main["id"]]

    trip = flows.started_by("employee", "出差申请")
    main, form = stored("formtable_main_12", trip), about(e9, "employee", "oa_form_analyze", trip).data
    assert form["内容"] == {
        "申请人": "林晓",
        "申请部门": "软件研发部",
        "申请日期": trip["createdate"],
        "目的地": main["mdd"],
        "开始日期": main["ksrq"],
        "结束日期": main["jsrq"],
        "同行人": "、".join(flows.name(int(person)) for person in main["txr"].split(",")),
        "预借差旅费": "否是"[int(main["sfjk"])],
        "事由": main["sy"],
    }
    assert [list(row.values()) for row in form["明细"]["行程"]] == [
        [row["rq"], row["cfd"], row["ddd"], ["高铁", "飞机"][row["jtgj"]]]
        for row in lines("formtable_main_12_dt1", main)
    ]

    expenses = flows.started_by("employee", "费用报销")
    main, result = stored("formtable_main_13", expenses), about(e9, "employee", "oa_form_analyze", expenses)
    amounts = [row["je"] for row in lines("formtable_main_13_dt1", main)]
    assert [row["金额"] for row in result.data["明细"]["费用明细"]] == amounts
    assert result.data["内容"]["报销金额"] == sum(amounts) and main["bxje"].removesuffix(".00") in result.message
    assert result.data["内容"]["报销事由"].endswith(" 发票&清单见附件") and "2 个附件" in result.message
    assert list(e9.call("employee", "oa_form_analyze", request="我的采购").data["明细"]) == ["采购明细", "询价记录"]
    assert e9.call("employee", "oa_form_analyze", request="我的权限申请").data["内容"]["申请系统"] == "、".join(
        ["ERP", "VPN", "代码仓库"][int(value)]
        for value in stored("formtable_main_16", flows.started_by("employee", "系统权限申请"))["xt"].split(",")
    )

    review = next(row for row in flows.taken_part_in("employee") if row["workflow"] == "技术方案评审")
    project = by_id(e9, "uf_xmda")[int(stored("formtable_main_17", review)["ssxm"])]["xmmc"]
    assert about(e9, "employee", "oa_form_analyze", review).data["内容"]["所属项目"] == project
    leaves = {row["qjlx"]: row["requestid"] for row in e9.table("formtable_main_11")}
    for value, name in {0: "年假", 2: "病假", 5: "调休", 3: "探亲假"}.items():
        leave = flows.first("请假申请", lambda row, value=value: row["requestid"] == leaves[value])
        assert about(e9, flows.login(leave["creater"]), "oa_form_analyze", leave).data["内容"]["请假类型"] == name
    assert e9.call("employee", "oa_form_analyze", request="我的用车").error_code == "legacy_form"
    assert e9.call("employee", "oa_form_analyze").error_code == "invalid_arguments"


def test_a_field_that_e9_hides_at_ones_node_stays_hidden(e9, flows):
    expenses = flows.started_by("employee", "费用报销")
    for login, seen in (
        ("employee", {"收款账号"}),
        ("manager", set()),
        (flows.login(holders(expenses)[0]), {"收款账号", "凭证号"}),
    ):
        result = about(e9, login, "oa_form_analyze", expenses)
        assert {"收款账号", "凭证号"} & set(result.data["内容"]) == seen
        assert ("6200" in str(result.as_json())) == bool(seen)


def test_configuration_closes_workflows_and_fields_and_sets_links(e9_writable):
    e9 = e9_writable
    options = {
        "aliases": {"报账": "费用报销"},
        "closed_workflows": ["报账", "采购申请"],
        "closed_fields": ["请假事由", "出差申请/同行人"],
        "approve_workflows": "all",
        "web_url": "https://oa.example.com",
        "link_pages": "mobile",
        "link_template": "https://sso.example.com/go?to={encoded_url}",
        "sql": {"open": {"formtable_main_13": {"columns": ["id"]}, "formtable_main_13_dt1": {"columns": ["id"]}}},
    }
    options["sql"]["open"] |= {"formtable_main_12_dt1": {"columns": ["id"]}}
    e9.configure(packs={"e9": options})
    flows, closed = e9.flows, ("费用报销", "采购申请")
    for login, skill, args in (
        ("manager", "list_todos", {}),
        ("employee", "list_done", {}),
        ("employee", "list_my_requests", {}),
        ("employee", "search_requests", {}),
        ("vp", "list_supervised", {}),
        ("employee", "list_workflows", {}),
        ("oaadmin", "count_requests", {}),
        ("oaadmin", "find_bottlenecks", {}),
        ("oaadmin", "find_bottlenecks", {"by": "流程"}),
    ):
        result = e9.call(login, skill, **args)
        assert result.data["rows"] and not any(name in str(result.as_json()) for name in closed), skill
    number = flows.started_by("employee", "费用报销")["requestmark"]
    for skill in (*ABOUT_ONE, "remind_approver", "approve_request"):
        assert e9.call("employee", skill, request=number).error_code == "not_found"
    for skill in ("list_todos", "describe_workflow", "oa_form_analyze", "list_field_linkages", "create_workflow"):
        assert e9.call("oaadmin", skill, workflow="报销").error_code == "forbidden"

    def counted(source):
        return column(e9.call("oaadmin", "db_query", args=f"SELECT COUNT(*) AS n FROM {source}"), "n")[0]

    hidden = {row["id"] for row in e9.table("workflow_base") if row["workflowname"] in closed}
    for table in ("workflow_requestbase", "workflow_currentoperator", "workflow_requestlog", "workflow_flownode"):
        expected = sum(row["workflowid"] not in hidden for row in e9.table(table))
        assert counted(f"(SELECT * FROM {table} WHERE 1 = 0 OR 1 = 1) x") == expected
    assert counted("workflow_base WHERE workflowname = '费用报销'") == 0
    assert counted("formtable_main_13") == counted("formtable_main_13_dt1 d") == 0
    assert counted("formtable_main_12_dt1") == len(e9.table("formtable_main_12_dt1"))

    related = [flows.started_by("employee", name) for name in ("费用报销", "请假申请")]
    e9.sql("UPDATE workflow_billfield SET fieldhtmltype = '3', type = 16 WHERE fieldname = 'mdd'")  # now a request
    for request, shown in zip(related, ("（请在 OA 里查看）", related[1]["requestname"]), strict=True):
        e9.sql("UPDATE formtable_main_12 SET mdd = :id", id=request["requestid"])
        assert e9.call("employee", "oa_form_analyze", request="我的出差").data["内容"]["目的地"] == shown

    assert "请假事由" not in str(e9.call("manager", "approve_request", request="林晓的请假").fields)
    assert "同行人" not in e9.call("employee", "oa_form_analyze", request="我的出差").message
    assert "同行人" in e9.call("employee", "oa_form_analyze", workflow="外出登记").message  # on the same form
    page = "https%3A%2F%2Foa.example.com%2Fspa%2Fworkflow%2Fstatic4mobileform%2Findex.html%23%2Freq%3Frequestid%3D"
    leave = flows.started_by("employee", "请假申请")["requestid"]
    assert f"(https://sso.example.com/go?to={page}{leave})" in e9.says("employee", "我的请假到哪了").text
