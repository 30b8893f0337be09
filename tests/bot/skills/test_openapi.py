"""`xiaoban import-openapi`, and the skills that it writes in use."""

import json
import shutil
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

from bot.cli import main
from bot.skills.openapi.spec import Operation
from bot.skills.openapi.wording import label_of, meanings, suggests_a_change

SPRINGFOX = Path(__file__).with_name("specs") / "springfox.yaml"
ORDERS = [{"id": n, "customerName": "华星", "status": 1, "payPassword": "hidden"} for n in (1, 2, 3)]


def run(spec, *options):
    if isinstance(spec, dict):
        Path("spec.json").write_text(json.dumps(spec), "utf-8-sig")
        spec = "spec.json"
    return CliRunner().invoke(main, ["import-openapi", str(spec), "--connection", "desk", "--out", "skills", *options])


def written():
    return {path.parent.name: yaml.safe_load(path.read_text("utf-8")) for path in Path("skills").glob("*/skill.yaml")}


def test_each_operation_is_written_or_named_and_none_is_offered_without_a_scope(office, desk):
    said = run(SPRINGFOX).output
    assert {name: skill["effect"] for name, skill in written().items()} == {
        "desk_get_order_list": "read",
        "desk_get_order_by_id": "read",
        "desk_get_stats": "read",
        "desk_put_order_by_id": "write",
        "desk_get_order_delete_by_ids": "write",
        "desk_get_order_sheet": "write",
        "desk_post_order_note": "write",
    }
    for line in ["POST /file/upload: it takes a file", "GET /broken: a parameter", "needs X-Tenant", "end in /api"]:
        assert line in said
    assert "saved-t" not in said + "".join(path.read_text("utf-8") for path in Path("skills").rglob("*.yaml"))
    assert not office.bot.gate.catalog.broken
    assert office.call("oaadmin", "desk_get_order_list").error_code == "forbidden" and not desk.asked


def test_imported_skills_answer_and_write_with_no_model(office, desk):
    run(SPRINGFOX, "--scope", "everyone")
    employee = office.person("employee")
    desk.replies = [{"code": 200, "data": {"total": 3, "records": page}} for page in (ORDERS[:2], ORDERS[2:])]
    said = employee.says("查询待发货的订单列表").text
    assert "共 3 条" in said and "客户名称" in said and "待发货" in said and "hidden" not in said
    assert [asked.query for asked in desk.asked] == [{"status": "1", "pageNum": n, "pageSize": "2"} for n in "12"]

    desk.replies = [{"code": 200, "data": {"total": 1, "records": ORDERS[:1]}}]
    assert "共 1 条" in employee.says("客户名称是华星的订单").text and desk.asked[-1].query["customerName"] == "华星"

    desk.replies = [{"code": 0, "data": ORDERS[1]}, {"code": 500, "msg": "库已锁定"}]
    assert "订单状态：待发货" in employee.says("订单详情 2").text and desk.asked[-1].target == "/api/order/2"
    assert "库已锁定" in office.call("employee", "desk_get_order_list", params_since="2026-11-01 09:30").message
    assert desk.asked[-1].query["params[since]"] == "2026-11-01 09:30:00"

    employee.clicks(employee.says("添加备注 A7").card, "确认")
    assert [asked.body for asked in desk.sent("POST")] == [b"text=A7"]
    shown = CliRunner().invoke(main, "skills try --as employee desk_put_order_by_id id=2 status=已完成 version_body=4")
    assert '/api/order/2\n{"status":2,"version":4}' in shown.output


def test_openapi_3_gives_a_query_object_a_page_in_the_body_and_a_cursor():
    def answering(**properties):
        return {"200": {"content": {"*/*": {"schema": {"properties": properties}}}}}

    text, number = {"type": ["string", "null"]}, {"type": "integer"}
    rows = {"type": "array", "items": {"properties": {"name": text | {"title": "名称"}}}}
    body = {"properties": {"paging": {"properties": {"page": number, "size": number}}, "name": text}}
    query = {"name": "query", "in": "query", "schema": {"properties": {"name": text, "cursor": text}}}
    search = {"requestBody": {"content": {"application/json": {"schema": body}}}}
    search["responses"] = answering(
        success={"type": "boolean"}, result={"properties": {"content": rows, "totalElements": number}}
    )
    feed = {"parameters": [query], "responses": answering(items=rows, next_cursor=text)}
    xml = {"requestBody": {"content": {"application/xml": {}}}}
    said = run(
        {"openapi": "3.1.0", "paths": {"/s": {"post": search, "put": xml}, "/f?token=saved": {"get": feed}}}
    ).output
    assert "seems to be a search" in said and "PUT /s: its body is application/xml" in said
    assert written()["desk_post_s"]["http"] == {
        "connection": "desk",
        "method": "POST",
        "path": "/s",
        "body": {"paging": {"page": 0, "size": 100}, "name": "{name}"},
        "errors": {"field": "success", "ok": [True]},
        "select": "result.content",
        "pages": {"param": "page", "total": "result.totalElements", "first": 0},
    }
    feed = written()["desk_get_f"]
    assert feed["http"]["query"] == {"name": "{name}", "cursor": "{page}"} and feed["show"]["columns"] == {
        "name": "名称"
    }
    assert feed["http"]["pages"] == {"param": "cursor", "next": "next_cursor"}


def test_a_second_import_keeps_edits_and_lists_what_changed():
    spec = yaml.safe_load(SPRINGFOX.read_text("utf-8"))
    run(spec, "--scope", "buyer")
    file = Path("skills/desk_get_order_list/skill.yaml")
    edited = "# ours\n" + file.read_text("utf-8").replace("title: 查询订单列表", "title: 订单")
    file.write_text(edited := edited.replace("  columns:", "  columns:  # agreed with sales"), "utf-8")
    shutil.rmtree("skills/desk_get_order_sheet")
    assert "6 unchanged" in run(spec).output and file.read_text("utf-8") == edited

    listing = spec["paths"]["/order/list"]["get"]
    listing["summary"] = "分页查询订单"
    listing["parameters"].append({"name": "city", "in": "query", "type": "string"})
    spec["definitions"]["订单"]["properties"]["city"] = {"type": "string", "description": "城市"}
    del spec["paths"]["/stats"]
    said, skill = run(spec).output, written()["desk_get_order_list"]
    assert (skill["title"], skill["scope"], skill["http"]["query"]["city"]) == ("订单", ["buyer"], "{city}")
    assert file.read_text("utf-8").count("#") == 2 and written()["desk_get_order_by_id"]["show"]["columns"]["city"]
    for line in ["parameters.properties.city", "changed title too", "show.columns.city too", "has no GET /stats"]:
        assert line in said
    assert "desk_get_order_sheet" not in written() and "desk_get_stats" in written()


def test_operations_are_chosen_by_tag_or_path_and_each_gets_a_name_of_its_own():
    assert "1 added" in run(SPRINGFOX, "--tag", "订单管理", "--path", "/order/list").output
    assert "its tags are: 订单管理" in run(SPRINGFOX, "--path", "/ord").output
    paths = ["/a-b", "/a/b", "/订单", "/客户", "/../" + "long/" * 30]
    assert "5 added" in run({"paths": {path: {"get": {}} for path in paths}}).output and len(written()) == 6


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<html>", "web page"),
        (b'{"a": ', "not valid"),
        (b"a: 1", "no paths"),
        (b"\xb6\xa9", "UTF-8"),
        (b'{"a":' * 99999, "deeply"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_spec_is_refused_with_the_cause(content, cause):
    Path("spec").write_bytes(content)
    refused = run("spec")
    assert refused.exit_code == 1 and cause in refused.output and not Path("skills").exists()


@pytest.mark.parametrize(
    ("description", "label", "words"),
    [
        ("帐号状态（0正常 1停用）", "帐号状态", {"0": "正常", "1": "停用"}),
        ("状态0禁用1启用", "状态", {"0": "禁用", "1": "启用"}),
        ("状态: 1-待支付, -1-已取消", "状态", {"1": "待支付", "-1": "已取消"}),
        ("类型（M目录 C菜单）", "类型", {"M": "目录", "C": "菜单"}),
        ("等级<br>VIP(贵宾)、NORMAL：普通", "等级", {"VIP": "贵宾", "NORMAL": "普通"}),
        ("名称，长度1到20个字符", "名称", {}),
        ("金额，保留2位小数，最大100万", "金额", {}),
    ],
)
def test_codes_are_read_from_a_description(description, label, words):
    schema = {"type": "string", "description": description}
    assert (label_of(schema), meanings(schema)) == (label, words)


def test_a_get_that_may_change_something_is_told_from_one_that_only_names_a_change():
    def changes(path, summary=""):
        return suggests_a_change(Operation("GET", path, {"summary": summary}, []))

    assert all(changes(path) for path in ["/user/resetPwd", "/user/deleteall", "/job/run/{id}", "/a/EXPORT"])
    assert all(changes(path) for path in ["/order/drop", "/order/batchdelete", "/order/destroy"])
    assert changes("/a", "删订单") and changes("/a", "订单支付") and not changes("/a", "查询支付记录")
    assert all(
        changes("/a", summary) for summary in ["刷新缓存", "订单导出", "查询并标记已读", "Remove a pet", "删除记录"]
    )
    assert not any(changes(path) for path in ["/address", "/settings", "/delivery", "/stock/{startDate}"])
    assert not any(changes("/a", summary) for summary in ["查询审批记录", "退款单列表", "获取发布状态"])


def test_a_token_in_a_path_or_a_sample_request_is_not_copied():
    sample = "curl -H 'Authorization: Bearer saved-1' /stat?token=saved-2，Basic information"
    said = run({"paths": {"/stat?key=saved-3&sessionId=saved-4&type=1": {"get": {"description": sample}}}}).output
    assert "saved-" not in said + "".join(path.read_text("utf-8") for path in Path("skills").rglob("*.yaml"))
    (skill,) = written().values()
    assert skill["http"]["query"] == {"type": "1"} and "Basic information" in skill["description"]
    assert "sessionId in its path" in said
