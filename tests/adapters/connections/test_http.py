"""What leaves for a company's API, and what its replies are taken to mean."""

import base64
import hashlib
import hmac
import time
from contextlib import closing
from email.utils import formatdate
from zoneinfo import ZoneInfo

import httpx2
import pytest

from adapters.connections.dictionary import Dictionary
from adapters.connections.http import LARGEST_REPLY, HttpConnection
from adapters.connections.replies import ErrorCodes, read_reply
from adapters.errors import ConfigError, DeclinedError, OutcomeUnknownError, RemoteError, UnavailableError
from adapters.http import Http
from bot.skills.results import failure
from demo.loopback import serving
from tests.standins.system import System
from tests.support.servers import free_port

TEXT = {"type": "string"}
CODES = ErrorCodes("head.code", ["0"], "head.text", ["5"], ["4"], ["44"], ["9"])


def test_each_kind_of_credential_is_sent_and_none_is_logged(office, desk, capsys):
    office.export(PASSWORD="密码 pass", TOKEN="token-12345\n")
    signed = {"signed": "{nonce}{body}", "headers": {"Authorization": "HMAC {nonce}:{signature}"}}
    kinds = {
        "basic": {"type": "basic", "username": "bot", "password_env": "PASSWORD"},
        "bearer": {"type": "bearer", "token_env": "TOKEN"},
        "key": {"type": "bearer", "token_env": "TOKEN", "header": "X-Api-Key"},
        "hmac": {"type": "hmac", "secret_env": "TOKEN"},
        "own": {"type": "hmac", "secret_env": "TOKEN", **signed},
    }
    office.configure(connections={name: {"type": "http", "url": desk.base, "auth": kinds[name]} for name in kinds})
    for name in kinds:
        office.add_yaml(name, http={"connection": name, "method": "POST", "path": "/find", "query": {"q": "{args}"}})
    assert all(office.call("employee", name, args="螺栓").success for name in kinds)
    basic, bearer, key, usual, own = desk.asked

    def signature(text):
        return hmac.new(b"token-12345", text.encode(), "sha256").hexdigest()

    assert base64.b64decode(basic.headers["Authorization"].removeprefix("Basic ")).decode() == "bot:密码 pass"
    assert (bearer.headers["Authorization"], key.headers["X-Api-Key"]) == ("Bearer token-12345", "token-12345")
    parts = ["POST", usual.target, usual.headers["X-Timestamp"], hashlib.sha256(usual.body).hexdigest()]
    assert usual.headers["X-Signature"] == signature("\n".join(parts))
    nonce, given = own.headers["Authorization"].removeprefix("HMAC ").split(":")
    assert given == signature(nonce + own.body.decode())

    desk.replies = [({"message": "token-12345 may not search"}, 403), ("", 401)]
    said = [office.call("employee", "bearer").message for _ in range(2)]
    assert "may not search" in said[0] and "不接受小办的凭据" in said[1]
    assert "token-12345" not in "".join(said) + capsys.readouterr().err


def test_an_oauth_token_is_shared_and_renewed_before_it_expires(office):
    erp = office.erp

    def tokens_after_a_read():
        assert office.call("buyer", "get_price", material="示波器").success
        return list(erp.tokens)

    (first,) = tokens_after_a_read()
    office.later(3000)
    assert tokens_after_a_read() == [first]
    office.later(300)  # of its 3,600 seconds
    assert len(tokens_after_a_read()) == 2
    erp.tokens.clear()  # revoked early
    assert len(tokens_after_a_read()) == 1
    erp.tokens.clear()
    erp.secret = "another"
    assert "client" in office.call("buyer", "get_price", material="示波器").message


def test_an_argument_stays_a_value_wherever_it_is_put(office, desk):
    request = {
        "connection": "desk",
        "method": "POST",
        "path": "/tickets/{id}/notes",
        "query": {"q": "{id}", "absent": "{note}"},
        "headers": {"X-About": "{id}", "X-User": "{asker.name}"},
        "body": {"id": "{id}", "line": "关于 {id}", "count": "{count}", "by": "{asker.login}"},
    }
    office.add_yaml(
        "note", http=request, parameters={"properties": {"id": TEXT, "note": TEXT, "count": {"type": "integer"}}}
    )
    office.add_yaml("plain", http={"url": f"{desk.base}/find?fixed=1"}, parameters={"properties": {"q": TEXT}})
    for typed in [
        "../../admin",
        "a/b?x=1#y",
        "@other/",
        "%2e%2e",
        '"},{"a":"',
        "{asker.login}",
        "甲 &b=2",
        "a\r\nX-A: 1",
    ]:
        assert office.call("employee", "note", id=typed, count="3").success
        asked = desk.asked[-1]
        first, second, _, last = asked.target.partition("?")[0].split("/")[1:]
        assert (first, second, last) == ("api", "tickets", "notes")
        assert httpx2.URL(asked.target).path == f"/api/tickets/{typed}/notes" and asked.query == {"q": typed}
        assert asked.json == {"id": typed, "line": f"关于 {typed}", "count": 3, "by": "employee"}
        assert "X-A" not in asked.headers and asked.headers["X-User"].isascii()
    desk.asked.clear()
    assert {office.call("employee", "note", id=typed).error_code for typed in ("..", ".", "")} == {"invalid_arguments"}
    assert desk.asked == []

    desk.replies = [("", 302, {"Location": f"{desk.base}/elsewhere"})]
    assert not office.call("employee", "plain", q="a&b").success
    assert [asked.query for asked in desk.asked] == [{"fixed": "1", "q": "a&b"}]
    with pytest.raises(DeclinedError, match="不属于"):
        office.bot.connections.systems["desk"].get("/../private")


def test_a_slot_has_three_spellings_and_a_select_that_misses_is_logged(office, desk, capsys):
    request = {"url": desk.base + "/{id}/{{ id }}/{{ args.id }}/:all/$count", "select": "itmes"}
    office.add_yaml("find", http=request, parameters={"properties": {"id": TEXT}})
    desk.replies = [{"items": [1]}]
    assert office.call("employee", "find", id="7").success and desk.asked[0].target == "/7/7/7/:all/$count"
    assert "select found nothing" in capsys.readouterr().err


def test_a_mistake_in_the_yaml_is_named(office, desk):
    mistakes = {
        "no argument can change": {"url": "http://{args}/x"},
        "Add it under parameters": {"connection": "desk", "path": "/{id}"},
        "the effect must be write": {"connection": "desk", "path": "/x", "method": "delete"},
        "begins with /": {"connection": "desk", "path": "x"},
        "never sent": {"connection": "desk", "path": "/x", "version": {"path": "/x"}},
        "not of type http": {"connection": "sheets", "path": "/x"},
        'Write "{args}"': {"connection": "desk", "path": "/x", "query": {"q": {"args": None}}},
        **{
            f"{spelling}, which is no slot": {"connection": "desk", "path": f"/x/{spelling}"}
            for spelling in ("${args}", ":args", "<args>", "{{ args | urlencode }}", "{ args }")
        },
    }
    for number, request in enumerate(mistakes.values()):
        office.add_yaml(f"s{number:02}", http=request)
    office.add_yaml("unconnected", http={"connection": "crm", "path": "/x"})
    catalog = office.bot.gate.catalog
    for expected, problem in zip(mistakes, catalog.broken.values(), strict=True):
        assert expected in problem
    assert catalog.off["unconnected"] == "the connection crm is not configured"

    for expected, connection in {
        r"connections\.crm: the environment variable CRM_URL is not set": {"type": "http", "url_env": "CRM_URL"},
        "either url or url_env": {"type": "http"},
        "one word": {"type": "http", "url": desk.base, "dictionary": {"state": {1: "开", 2: "开"}}},
    }.items():
        office.configure(connections={"crm": connection})
        with pytest.raises(ConfigError, match=expected):
            office.bot.close()


def test_pages_are_followed_up_to_a_limit(office, desk):
    page = {"properties": {"page": {"type": "integer", "default": 1}}}
    for name, pages in {
        "counted": {"total": "total"},
        "open": {},
        "cursor": {"param": "after", "next": "next"},
    }.items():
        request = {"connection": "desk", "path": "/rows", "select": "items", "pages": {"limit": 4, **pages}}
        office.add_yaml(name, http=request, parameters=page)

    def fetched(skill, rows, **args):
        def answer(asked):
            start = int(asked.query.get("after", 0)) or (int(asked.query.get("page", 1)) - 1) * 10
            items = [{"n": n} for n in range(start, min(start + 10, rows))]
            return {"items": items, "total": rows, "next": start + 10 if start + 10 < rows else None}

        desk.asked, desk.answer = [], answer
        result = office.call("employee", skill, **args)
        return [row["n"] for row in result.data["rows"]], len(desk.asked), result

    assert [fetched(skill, 25)[:2] for skill in ("counted", "open", "cursor")] == [([*range(25)], n) for n in (3, 4, 3)]
    assert "还有 5 条" in fetched("counted", 25)[2].message and fetched("counted", 25, page=2)[0] == [*range(20, 25)]
    rows, requests, result = fetched("counted", 99)
    assert (len(rows), requests, result.notice) == (40, 4, "只取了前 40 条，系统里共有 99 条。")
    assert result.notice in result.message
    assert fetched("cursor", 0)[2].message == "没有查到记录。"
    desk.answer = lambda asked: {"items": [{"n": 1}]}  # a system that ignores the page
    assert office.call("employee", "open").data["total"] == 1


def test_the_erp_pack_speaks_in_words_and_local_times(office):
    with office.erp.database.begin() as db:
        db.exec_driver_sql("UPDATE orders SET status = 20, updated_at = '2026-01-04 17:30:00' WHERE id = 22")
    order = office.person("employee").says("订单PO100022到哪了").text
    assert "已支付" in order and "2026-01-05 01:30" in order
    stock = office.call("employee", "query_stock", warehouse="苏州")
    assert stock.data["total"] == 12 and {row["仓库"] for row in stock.data["rows"]} == {"苏州仓"}
    assert office.call("employee", "query_stock").data["total"] == 36  # three of the ERP's pages
    assert office.call("employee", "get_price", material="示波器").error_code == "forbidden"
    assert "12,800" in office.person("buyer").says("示波器多少钱").text
    purged = office.call("employee", "get_order_status", order_no="po100001")
    assert "已入库" in purged.message and "来自归档" in purged.notice
    assert office.call("employee", "get_order_status", order_no="PO999999").error_code == "not_found"
    with pytest.raises(ValueError, match="only a SELECT"):
        office.bot.connections.systems["erp_archive"].query("DELETE FROM orders")


@pytest.mark.parametrize(
    ("time_format", "theirs"),
    [
        ("iso", "2026-01-04T12:30:00-05:00"),
        ("epoch", 1767547800),
        ("epoch_ms", 1767547800000),
        ("%Y%m%d%H%M", "202601041230"),
    ],
)
def test_a_dictionary_translates_both_ways(time_format, theirs):
    zones = ZoneInfo("America/New_York"), ZoneInfo("Asia/Shanghai")
    dictionary = Dictionary({"state": {20: "已支付"}}, ["at"], time_format, *zones)
    sent = {"rows": [{"state": 20, "at": theirs, "count": 20}, {"state": [20, 99], "at": None}]}
    ours = {
        "rows": [
            {"state": "已支付", "at": "2026-01-05T01:30:00+08:00", "count": 20},
            {"state": ["已支付", 99], "at": None},
        ]
    }
    assert dictionary.incoming(sent) == ours and dictionary.outgoing(ours) == sent
    assert dictionary.outgoing({"at": "2026-01-05T01:30"}) == {"at": theirs}
    assert dictionary.incoming({"state": "20", "at": "待定"}) == {"state": "已支付", "at": "待定"}
    with pytest.raises(DeclinedError, match="日期和时间"):
        dictionary.outgoing({"at": "待定"})


def reply(status, body, headers=None):
    content = {"json": body} if isinstance(body, dict | list) else {"text": body}
    return httpx2.Response(status, headers=headers, request=httpx2.Request("POST", "http://127.0.0.1/"), **content)


@pytest.mark.parametrize(
    ("status", "body", "codes", "kind", "remedy", "said"),
    [
        (200, "<html>请登录</html>", None, OutcomeUnknownError, "retryable", "连不上"),
        (502, "<html>Bad Gateway</html>", None, OutcomeUnknownError, "retryable", "连不上"),
        (500, {"message": "NullPointerException"}, None, OutcomeUnknownError, "retryable", "连不上"),
        (303, "", None, OutcomeUnknownError, "retryable", "连不上"),
        (429, "", None, UnavailableError, "retryable", "连不上"),
        (404, "<html>nginx</html>", None, DeclinedError, "needs_person", "HTTP 404"),
        (404, "", None, DeclinedError, "repairable", "没有找到"),
        (404, {"detail": "无此单"}, None, DeclinedError, "repairable", "没有找到：无此单"),
        (422, {"error": {"message": "数量太大"}}, None, DeclinedError, "repairable", "数量太大"),
        (412, "", None, DeclinedError, "repairable", "刚被改过"),
        (403, {"msg": "<@all>"}, None, DeclinedError, "needs_person", "管理员"),
        (200, {"success": False, "message": "余额不足"}, None, DeclinedError, "needs_person", "余额不足"),
        (200, {"errcode": 7}, None, DeclinedError, "needs_person", "7"),
        (200, {"code": 500, "msg": "出错"}, None, DeclinedError, "needs_person", "出错"),
        (200, {"code": 1, "msg": "保存不成功"}, None, DeclinedError, "needs_person", "不成功"),
        (200, {"code": 1, "msg": "部分成功"}, None, DeclinedError, "needs_person", "部分"),
        (200, {"head": {"code": 5}}, CODES, UnavailableError, "retryable", "连不上"),
        (200, {"head": {"code": 4, "text": "缺仓库"}}, CODES, DeclinedError, "repairable", "缺仓库"),
        (200, {"head": {"code": "44"}}, CODES, DeclinedError, "repairable", "没有找到"),
        (200, {"head": {"code": 1, "text": "账期已关"}}, CODES, DeclinedError, "needs_person", "账期已关"),
        (200, {"data": 1}, CODES, OutcomeUnknownError, "retryable", "连不上"),
        (200, "Service Unavailable", CODES, OutcomeUnknownError, "retryable", "连不上"),
    ],
)
def test_an_error_is_classed_however_it_is_dressed(status, body, codes, kind, remedy, said):
    with pytest.raises(RemoteError) as raised:
        read_reply("ERP", reply(status, body), codes or ErrorCodes())
    result = failure("skill", raised.value).as_json()
    assert type(raised.value) is kind and result["data"] == {"remedy": remedy}
    assert said in result["message"] and "html" not in result["message"]


@pytest.mark.parametrize(
    "body",
    [
        *({"code": "M001", "name": "螺栓"}, {"id": 42, "code": "T-42", "detail": "卡纸"}, {"error": None}, [1], "好"),
        *({"code": 200, "msg": "好"}, {"code": "0000", "msg": "已受理"}, {"code": 1, "msg": "操作成功！"}),
    ],
)
def test_data_is_not_mistaken_for_an_error(body):
    assert read_reply("ERP", reply(200, body), ErrorCodes()) == body


def test_retry_after_is_seconds_or_a_date():
    for header, seconds in {"7": 7, formatdate(time.time() + 600, usegmt=True): 600, "soon": 0}.items():
        with pytest.raises(UnavailableError) as raised:
            read_reply("ERP", reply(429, "", {"Retry-After": header}), ErrorCodes())
        assert raised.value.retry_after == pytest.approx(seconds, rel=0.1)


def test_a_call_that_never_left_is_told_from_one_that_may_have():
    system = System()
    with serving(system.app) as base, closing(Http("ERP")) as http:
        with pytest.raises(UnavailableError):
            HttpConnection("ERP", f"http://127.0.0.1:{free_port()}", http).get("/x")
        in_gbk = '{"name": "螺栓"}'.encode("gbk"), {"Content-Type": "application/json; charset=gbk"}
        system.replies = [in_gbk, "x" * (LARGEST_REPLY + 1), ('{"cut', {"Content-Type": "application/json"})]
        connection = HttpConnection("ERP", base, http)
        assert connection.get("/x") == {"name": "螺栓"}
        for cause in ("is over", "broken JSON"):
            with pytest.raises(OutcomeUnknownError, match=cause):
                connection.get("/x")
