"""Rows and tables that appear in E9's database while the bot runs, holding no more than they must."""

import sqlalchemy as sa

from tests.skills.e9.staff import account, column, today
from tests.skills.e9.test_writes import confirms


def add(db, table, **values):
    db.execute(sa.table(table, *map(sa.column, values)).insert().values(values))


def add_workflow(db):
    """工牌补办, with one field, labels in one table only, and no rules for its operators."""
    add(db, "workflow_bill", id=-900, tablename="formtable_main_900", formdes="")
    add(db, "htmllabelinfo", indexid=-90000, labelname="原因", languageid=7)
    field = {"fieldname": "yy", "fieldlabel": -90000, "fieldhtmltype": "1", "type": 1, "viewtype": 0, "qfws": "0"}
    add(db, "workflow_billfield", id=90000, billid=-900, **field)
    add(db, "workflow_base", id=900, workflowname="工牌补办", formid=-900, isbill="1", isvalid="1", subcompanyid=1)
    for node, name, kind in ((9000, "申请", "0"), (9001, "审批", "1"), (9002, "归档", "3")):
        add(db, "workflow_nodebase", id=node, nodename=name, nodeattribute="0")
        add(db, "workflow_flownode", workflowid=900, nodeid=node, nodetype=kind)
    add(db, "workflow_nodegroup", nodeid=9001, groupname="还没设置", canview=1)
    add(db, "workflow_nodeform", nodeid=9000, fieldid=90000, isview="1", isedit="1", ismandatory="1")
    add(db, "workflow_nodelink", workflowid=900, nodeid=9001, destnodeid=9002, linkname="批准", nodepasshour=0)


def add_todo(db, request_id, holder, day, isremark="0"):
    title, place = f"补办{request_id}号", {"requestid": request_id, "workflowid": 900}
    request = {"requestname": title, "requestnamenew": title, "creater": 1, "creatertype": 0, "createdate": day}
    add(db, "workflow_requestbase", **place, **request, currentnodeid=9001, currentnodetype="1", mainrequestid=0)
    visit = {"userid": holder, "usertype": 0, "isremark": isremark, "islasttimes": 1, "receivedate": day}
    add(db, "workflow_currentoperator", **place, **visit, nodeid=9001, groupdetailid=0, showorder=1)


def test_a_new_workflow_can_be_drafted_and_its_overdue_request_approved(office):
    office.sql("CREATE TABLE formtable_main_900 (id INTEGER PRIMARY KEY, requestid INTEGER, yy VARCHAR(50))")
    holder = account(office, "manager")["id"]
    with office.e9.begin() as db:
        add_workflow(db)
        add_todo(db, 90001, holder, str(today()), isremark="5")
    manager = office.person("manager")
    card = manager.says("批准补办90001号")
    assert "没有表单数据" in card.text and "已同意" in manager.clicks(card.card, "确认").text
    assert office.call("manager", "get_request_status", request="#90001").data["状态"] == "已归档"
    assert "草稿已保存" in confirms(office, "employee", "发起工牌补办，原因：丢了").text
    assert office.sql("SELECT yy FROM formtable_main_900") == [("丢了",)]


def test_a_request_whose_workflow_is_gone_is_found_but_not_listed(office):
    holder = account(office, "manager")["id"]
    with office.e9.begin() as db:
        add_todo(db, 90001, holder, str(today()))
    assert "补办90001号" not in office.call("manager", "list_todos").message
    for skill in ("get_request_status", "get_approval_log", "oa_form_analyze"):
        assert "补办90001号" in office.call("manager", skill, request="补办").message


def test_pages_follow_the_dates_whatever_the_ids(e9_writable):
    e9, me = e9_writable, account(e9_writable, "buyer")["id"]
    days = {90000 + n: f"2020-{n * 7 % 12 + 1:02}-{n % 28 + 1:02}" for n in range(45)} | {90045: None}
    with e9.e9.begin() as db:
        add_workflow(db)
        for request_id, day in days.items():
            add_todo(db, request_id, me, day)
    expected = sorted(days, key=lambda request_id: days[request_id] or "", reverse=True)
    for skill in ("list_todos", "search_requests"):
        results = [e9.call("buyer", skill, workflow="工牌补办", page=page) for page in (1, 2, 3)]
        assert [int(ref.id) for result in results for ref in result.rows] == expected
        assert {result.data["total"] for result in results} == {46}


def test_a_grant_table_a_list_of_attendees_and_a_plainer_attendance_table(e9_writable):
    e9, me, day = e9_writable, account(e9_writable, "employee")["id"], str(today())
    for name in ("gravebelate", "leaveeearly"):
        e9.sql(f"ALTER TABLE kq_format_total DROP COLUMN {name}")
    e9.sql("DELETE FROM kq_format_total")
    with e9.e9.begin() as db:
        add(db, "kq_format_total", resourceid=me, kqdate=day, workdays=1, belate=1, belatemins=7)
    attendance = e9.call("employee", "get_attendance", period=f"{day}/{day}")
    assert column(attendance, "情况") == ["迟到 7 分钟"] and "早退次数" not in attendance.data

    assert e9.call("employee", "query_module_data", module="证照台账").error_code == "forbidden"
    e9.sql("CREATE TABLE modedatashare_105 AS SELECT * FROM modedatashare_101 WHERE 1 = 0")
    try:
        with e9.e9.begin() as db:
            add(db, "modedatashare_105", id=1, sourceid=1, type=1, content=me, sharelevel=1, srcfrom=80, opuser=me)
        assert column(e9.call("employee", "query_module_data", module="证照台账"), "证照名称") == ["营业执照"]
    finally:
        e9.sql("DROP TABLE modedatashare_105")

    lists = [f"{me}", f"{me},2", f"2,{me},3", f"2,{me}", f"1{me},{me}1"]
    when = {"begindate": "2020-01-01", "enddate": "2020-01-01"}
    with e9.e9.begin() as db:
        for members in lists:
            add(db, "meeting", name=members, hrmmembers=members, meetingstatus=2, requestid=0, **when)
    assert column(e9.call("employee", "list_meetings", period="2020-01-01/2020-01-01"), "会议") == lists[:4]
