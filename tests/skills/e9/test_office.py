"""Leave, attendance, assets, meetings, documents and modules."""

from collections import Counter, defaultdict
from datetime import timedelta

from demo.e9.office.modules import PURCHASES, SALES, SUPPLIERS, VEHICLES
from tests.skills.e9.staff import LOGINS, account, by_id, column, departments_in, every_page, plain, shared_with, today


def test_leave_counts_only_my_live_balances(e9):
    rules, now = by_id(e9, "kq_leaverules"), str(today())
    for login in ("employee", "vp", "u0100"):
        me, left = account(e9, login)["id"], Counter()
        for row in e9.table("kq_balanceofleave"):
            rule = rules[row["leaverulesid"]]
            live = row["expirationdate"] >= now if row["expirationdate"] else row["belongyear"] == now[:4]
            if row["resourceid"] == me and live and rule["isenable"] and not row["isdelete"]:
                amounts = {key: float(value or 0) for key, value in row.items() if "amount" in key}
                left[plain(rule["leavename"])] += sum(-n if "used" in key else n for key, n in amounts.items())
        result = e9.call(login, "get_leave_balance")
        assert dict(zip(column(result, "假期"), column(result, "剩余"), strict=True)) == left
        assert "以OA为准" in result.message
    assert column(e9.call("employee", "get_leave_balance"), "单位") == ["天", "小时", "天"]


def test_attendance_sums_my_days_and_lists_the_unusual_ones(e9):
    start, end = today() - timedelta(days=60), today() - timedelta(days=5)
    counted = {"迟到次数": "belate", "旷工次数": "absenteeism", "漏签次数": "forgotcheck", "早退次数": "leaveeearly"}
    counted |= {"严重迟到次数": "gravebelate", "应出勤天数": "workdays", "实际出勤天数": "attendancedays"}
    everyones = [day for day in e9.table("kq_format_total") if str(start) <= day["kqdate"] <= str(end)]
    for login in ("employee", "manager", "buyer"):
        me = account(e9, login)["id"]
        days = [day for day in everyones if day["resourceid"] == me]
        result = e9.call(login, "get_attendance", period=f"{start}/{end}")
        assert (
            result.data.items() >= {label: sum(day[key] or 0 for day in days) for label, key in counted.items()}.items()
        )
        marks = ("belate", "gravebelate", "leaveeearly", "absenteeism", "forgotcheck", "leavemins")
        unusual = [day["kqdate"] for day in days if any(day[key] for key in marks)]
        assert unusual and column(result, "日期") == sorted(unusual, reverse=True)
    assert "没有你" in e9.call("employee", "get_attendance", period="2001年").message


def test_nobody_can_ask_for_another_persons_leave_attendance_or_meetings(e9):
    for skill in ("get_leave_balance", "get_attendance", "list_meetings"):
        assert e9.call("hr", skill, person="林晓").error_code == "invalid_arguments"


def test_assets_are_mine_unless_i_look_after_everyones(e9):
    real = [row for row in e9.table("cptcapital") if row["isdata"] == "2"]

    def marks(login, **args):
        return [row["编号"] for row in every_page(e9, login, "list_assets", **args)]

    def held_by(login):
        holder = account(e9, login)["id"]
        return [row["mark"] for row in real if row["resourceid"] == holder]

    assert marks("employee") == marks("employee", person="林晓") == marks("hr", person="林晓") == held_by("employee")
    assert marks("oaadmin") == held_by("oaadmin")  # and not the catalogue entries that she keeps
    assert marks("hr", person=account(e9, "leaver")["lastname"]) == held_by("leaver") != []
    inside = departments_in(e9, "研发中心")
    assert marks("oaadmin", department="研发中心") == [row["mark"] for row in real if row["departmentid"] in inside]
    idle = [row["mark"] for row in real if row["stateid"] == 1 and "电脑" in row["name"]]
    assert marks("hr", department="全公司", state="闲置", keyword="电脑") == idle
    assert marks("employee", keyword=held_by("buyer")[0]) == []
    for args in ({"person": "林晓"}, {"department": "我们部门"}, {"department": "全公司"}):
        assert e9.call("manager", "list_assets", **args).error_code == "forbidden"


def test_assets_are_summed_by_type_state_and_department(e9):
    real = [row for row in e9.table("cptcapital") if row["isdata"] == "2"]
    for by, key, table, name, department in (
        ("类型", "capitaltypeid", "cptcapitaltype", "name", "全公司"),
        ("状态", "stateid", "cptcapitalstate", "name", "全公司"),
        ("部门", "departmentid", "hrmdepartment", "departmentmark", "全公司"),
        ("部门", "departmentid", "hrmdepartment", "departmentmark", "营销中心"),
    ):
        groups, inside, expected = by_id(e9, table), departments_in(e9, department), defaultdict(Counter)
        for row in real:
            if not inside or row["departmentid"] in inside:
                figures = {"数量": row["capitalnum"], "原值（元）": row["capitalnum"] * row["startprice"]}
                expected[groups[row[key]][name] if row[key] else "未分配"].update(figures)
        data = e9.call("hr", "summarize_assets", by=by, department=department).data
        assert {row.pop(by): row for row in data["rows"]} == expected
        assert data["合计"] == sum(expected.values(), Counter())
    assert e9.call("vp", "summarize_assets").error_code == "forbidden"


def test_my_meetings_are_those_that_will_be_held_and_that_i_am_in(e9):
    start, end = str(today() - timedelta(days=3)), str(today() + timedelta(days=10))
    meetings = sorted(e9.table("meeting"), key=lambda row: (row["begindate"], row["begintime"]))
    held = [row for row in meetings if row["meetingstatus"] in (2, 5) and not row["repeattype"]]
    for login in LOGINS:
        me = account(e9, login)["id"]
        mine = [row for row in held if row["caller"] == me or str(me) in row["hrmmembers"].split(",")]
        listed = every_page(e9, login, "list_meetings", period=f"{start}/{end}")
        assert [row["会议"] for row in listed] == [
            row["name"] for row in mine if row["enddate"] >= start and row["begindate"] <= end
        ]
    places = {row["会议"]: row["地点"] for row in every_page(e9, "employee", "list_meetings")}
    assert places["两地视频会"] == "黄浦厅、太湖厅" and places["客户现场验收"] == "客户园区3号楼"


def test_rooms_show_when_they_are_taken_but_not_for_what(e9):
    rooms = {str(row["id"]): row["name"] for row in e9.table("meetingroom") if row["status"] == "1"}
    booked = [row for row in e9.table("meeting") if row["meetingstatus"] in (1, 2) and not row["repeattype"]]
    days = {row["name"]: row["begindate"] for row in booked}
    for name, hour in (
        ("月度经营分析会", 13),
        ("月度经营分析会", 14),
        ("新品发布彩排", 10),
        ("新品发布彩排", 16),
        ("两地视频会", 17),
        ("年度战略研讨", 20),
    ):
        start, end = (f"{days[name]} {at}:00" for at in (hour, hour + 1))
        clashing = [
            row
            for row in booked
            if f"{row['begindate']} {row['begintime']}" < end and f"{row['enddate']} {row['endtime']}" > start
        ]
        taken = {room for row in clashing for room in row["address"].split(",")}
        free = e9.call("buyer", "list_meetings", rooms=True, at=start)
        assert column(free, "会议室") == [room for key, room in rooms.items() if key not in taken]
    plan = e9.call("buyer", "list_meetings", rooms=True, period=days["新品发布彩排"])
    assert column(plan, "已占用")[0] == "14:00–15:30、16:00–17:00"
    assert not any(name in str(plan.as_json()) for name in days)


def test_documents_follow_their_shares(e9):
    readable = [row for row in e9.table("docdetail") if row["docstatus"] in "125" and not row["ishistory"]]
    readable.sort(key=lambda row: (row["doccreatedate"], row["id"]), reverse=True)

    def titles(login, **args):
        return [row["标题"] for row in every_page(e9, login, "search_documents", **args)]

    for login in LOGINS:
        shared = shared_with(e9, account(e9, login), "shareinnerdoc")
        assert titles(login) == [row["docsubject"] for row in readable if row["id"] in shared]
    assert titles("employee", keyword="薪酬") == [] and titles("manager", keyword="薪酬") == ["年度薪酬调整方案"]
    assert titles("manager", keyword="合同审查") == [] and titles("buyer", keyword="合同审查") == ["合同审查要点"]
    assert titles("employee", keyword="报销 制度") == ["费用报销管理制度"]
    assert titles("employee", keyword="《vpn》") == ["VPN使用指南"] and titles("employee", keyword="%") == []
    assert titles("employee", author="周建国") == ["软件编码规范"] and titles("buyer", author="周建国") == []
    handbook = next(row for row in readable if row["docsubject"] == "员工手册")
    assert titles("employee", period=handbook["doccreatedate"]) == ["员工手册"]


def test_modules_are_listed_without_the_deleted(e9):
    live = [plain(row["modename"]) for row in e9.table("modeinfo") if not row["isdelete"]]
    assert column(e9.call("employee", "list_modules"), "模块") == live
    assert column(e9.call("employee", "list_modules", keyword="合同"), "模块") == ["采购合同台账", "销售合同台账"]
    assert column(e9.call("employee", "list_modules", keyword="旧车辆"), "模块") == []


def test_module_rows_follow_their_grants(e9):
    for module, name, table, key, label in (
        (PURCHASES, "采购合同", "uf_httz", "htbh", "合同编号"),
        (SALES, "销售合同", "uf_httz", "htbh", "合同编号"),
        (SUPPLIERS, "供应商名录", "uf_gysml", "mc", "供应商"),
        (VEHICLES, "车辆", "uf_cltz", "cph", "车牌号"),
    ):
        rows, sizes = e9.table(table)[::-1], set()
        for login in LOGINS:
            shared = shared_with(e9, account(e9, login), f"modedatashare_{module}")
            listed = every_page(e9, login, "query_module_data", module=name)
            assert [row[label] for row in listed] == [row[key] for row in rows if row["id"] in shared]
            sizes.add(len(listed))
        assert len(sizes) > 1
    for module, code in (
        ("证照", "forbidden"),
        ("旧车辆登记", "not_found"),
        ("合同", "ambiguous"),
        ("", "invalid_arguments"),
    ):
        assert e9.call("oaadmin", "query_module_data", module=module).error_code == code


def test_module_rows_are_searched_decoded_and_opened(e9):
    purchases = [row for row in e9.table("uf_httz")[::-1] if row["formmodeid"] == PURCHASES]
    since = str(today() - timedelta(days=40))
    for args, expected in (
        ({"keyword": "恒远"}, [row for row in purchases if "恒远" in row["dfdw"]]),
        ({"keyword": "履行中"}, [row for row in purchases if row["htzt"] == 0]),
        ({"period": f"{since}/{today()}"}, [row for row in purchases if row["modedatacreatedate"] >= since]),
    ):
        listed = every_page(e9, "buyer", "query_module_data", module="采购合同", **args)
        assert expected and [(row["合同编号"], row["合同金额"], row["经办人"]) for row in listed] == [
            (row["htbh"], float(row["htje"].replace(",", "")), "赵磊") for row in expected
        ]
    e9.says("vp", "采购合同台账里有哪些记录")
    record = e9.says("vp", "第2条台账记录的详情").text
    payments = [row for row in e9.table("uf_httz_dt1") if row["mainid"] == purchases[1]["id"]]
    assert purchases[1]["htbh"] in record and "备注：含税，验收合格后付尾款。" in record
    assert len(payments) == 2 and all(f"{int(row['je']):,} · 计划日期：{row['jhrq']}" in record for row in payments)


def test_what_is_withdrawn_or_unverified_is_refused(e9_writable):
    e9 = e9_writable
    assert "合同编号" in e9.says("employee", "采购合同台账里有哪些记录").text
    e9.sql(f"UPDATE modedatashare_{PURCHASES} SET sharelevel = 0 WHERE type IN (1, 3, 6)")
    assert "不再对你开放" in e9.says("employee", "第1条台账记录的详情").text
    assert e9.call("buyer", "query_module_data", module="采购合同").data["total"] > 0  # through his role
    e9.sql(f"UPDATE modedatashare_{PURCHASES} SET sharesetid = 5")
    assert e9.call("buyer", "query_module_data", module="采购合同").data["total"] == 0
    e9.sql("UPDATE workflow_bill SET tablename = 'uf_cltz t, hrmresource' WHERE tablename = 'uf_cltz'")
    assert e9.call("buyer", "query_module_data", module="车辆").error_code == "not_configured"
    e9.sql("UPDATE kq_leaverules SET isdelete = 1")
    assert e9.call("buyer", "get_leave_balance").error_code == "not_found"
