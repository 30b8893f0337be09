"""Totals of a form's figure, over what the asker may see."""

from collections import Counter
from decimal import Decimal

from skills.e9.sum_form_field import amounts
from tests.skills.e9.staff import account, column

CLAIMS = """
SELECT m.id, m.bxje, r.creater, r.createdate, o.nodeid FROM formtable_main_13 m
JOIN workflow_requestbase r ON r.requestid = m.requestid
JOIN workflow_currentoperator o ON o.requestid = r.requestid AND o.islasttimes = 1 AND o.usertype = 0
WHERE o.userid = :me AND r.currentnodetype <> '0' ORDER BY m.id
"""


def claims(e9, login):
    return e9.sql(CLAIMS, me=account(e9, login)["id"])


def total_of(rows):
    return sum(Decimal(row.bxje.replace(",", "")) for row in rows)


def ask(e9, login, **args):
    return e9.call(login, "sum_form_field", **{"workflow": "报销"} | args)


def test_a_sum_covers_only_the_requests_that_the_asker_took_part_in(e9):
    for login in ("employee", "manager", "vp"):
        own = claims(e9, login)
        assert own and ask(e9, login).data.items() >= {"合计": total_of(own), "条数": len(own)}.items()
    hers = total_of(claims(e9, "employee"))
    assert ask(e9, "manager", person="林晓").data["合计"] == ask(e9, "employee", person="我").data["合计"] == hers
    for login in ("hr", "oaadmin", "buyer"):
        stranger = ask(e9, login, person="林晓")
        assert stranger.data["条数"] == 0 and "只算你发起或经手过的" in stranger.message
    assert ask(e9, "manager", department="财务部").data["条数"] == ask(e9, "vp", period="2001年").data["条数"] == 0


def test_groups_add_up_and_a_type_finds_its_form_and_its_lines(e9):
    own, months = claims(e9, "vp"), Counter()
    for row in own:
        months[row.createdate[:7]] += total_of([row])
    assert column(ask(e9, "vp", by="月份"), "报销金额") == [months[month] for month in sorted(months)]
    assert sum(column(ask(e9, "vp", by="部门"), "报销金额")) == total_of(own)
    assert ask(e9, "vp", by="人员").data["total"] == len({row.creater for row in own})
    by_type = ask(e9, "vp", by="类型")
    assert sum(column(by_type, "金额")) == total_of(own)
    ids = {row.id for row in own}
    travel = sum(row["je"] for row in e9.table("formtable_main_13_dt1") if row["mainid"] in ids and row["fylx"] == 0)
    assert travel and e9.call("vp", "sum_form_field", field="差旅费").data["合计"] == travel


def test_any_form_is_summed_by_its_own_numbers_and_what_is_unclear_is_asked(e9):
    assert "请假天数合计" in ask(e9, "hr", workflow="请假", category="年假").message
    assert "数量合计" in ask(e9, "buyer", workflow="采购申请", field="数量").message
    assert "可以合计：报销金额、金额" in ask(e9, "vp", field="税额").message
    assert ask(e9, "manager", workflow="用车").error_code == "legacy_form"
    assert ask(e9, "manager", workflow="工作联系单").error_code == "not_found"
    assert e9.call("vp", "sum_form_field").awaited.options == ["费用报销", "采购申请"]


def test_sums_are_exact_and_name_what_they_leave_out(e9_writable, monkeypatch):
    e9 = e9_writable
    own = claims(e9, "vp")
    e9.sql("UPDATE formtable_main_13 SET bxje = '0.1'")
    for row, stored in zip(own, ["9,007,199,254,740,993.01", "约三百", "-０.２"], strict=False):
        e9.sql("UPDATE formtable_main_13 SET bxje = :stored WHERE id = :id", stored=stored, id=row.id)
    expected = Decimal("9007199254740992.81") + Decimal("0.1") * (len(own) - 3)
    result = ask(e9, "vp")
    assert result.data["合计"] == str(expected) and f"{expected:,}" in result.message
    assert "另有 1 条的报销金额不是数字" in result.notice
    monkeypatch.setattr(amounts, "MOST_ROWS", 2)
    assert "请缩短时间" in ask(e9, "vp").message


def test_a_field_that_is_hidden_at_the_node_or_closed_is_not_summed(e9_writable):
    e9 = e9_writable
    own = claims(e9, "manager")
    hide = """UPDATE workflow_nodeform SET isview = '0'
        WHERE nodeid = :node AND fieldid IN (SELECT id FROM workflow_billfield WHERE fieldname = :name)"""
    e9.sql(hide, node=own[0].nodeid, name="bxje"), e9.sql(hide, node=own[0].nodeid, name="fylx")
    left = [row for row in own if row.nodeid != own[0].nodeid]
    for result in (ask(e9, "manager"), ask(e9, "manager", by="类型")):
        assert result.data["合计"] == total_of(left) and f"另有 {len(own) - len(left)} 条" in result.notice
    e9.configure(packs={"e9": {"closed_fields": ["费用报销/报销金额", "金额"], "closed_workflows": ["采购申请"]}})
    for args in ({}, {"field": "报销金额"}, {"field": "差旅费"}):
        assert ask(e9, "vp", **args).error_code == "not_found"
    assert ask(e9, "vp", workflow="采购申请").error_code == "forbidden"
    assert e9.call("vp", "sum_form_field", field="单价").error_code == "not_found"
