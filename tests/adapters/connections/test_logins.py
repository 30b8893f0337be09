"""Logins, forms and pages of the kinds that the recipes do not use."""

import base64
import hmac
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import parse_qs

import pytest

from adapters.cache import Cache
from adapters.errors import ConfigError
from adapters.tokens import Tokens


def connect(office, desk, **auth):
    office.export(SECRET="the-{secret}")
    auth = {"type": "login", "secret_env": "SECRET", **auth}
    office.configure(connections={"desk": {"type": "http", "url": desk.base, "auth": auth}})
    office.add_yaml("find", http={"connection": "desk", "path": "/find"})


def test_a_form_login_gives_a_cookie_and_a_redirect_means_that_it_has_expired(office, desk):
    connect(office, desk, url="/in", form={"pass": "{secret}"}, cookie="SID", expired_status=[302])

    def logged_in(session):
        cookies = [
            "SID=anonymous",
            f"SID={session}; Path=/; HttpOnly",
            "lang=zh; Expires=Wed, 21 Oct 2099 07:28:00 GMT",
        ]
        return "", 302, [("Set-Cookie", cookie) for cookie in cookies]

    desk.replies = [logged_in("one"), ("", 302, {"Location": "/in"}), logged_in("two"), {"id": 5}]
    assert office.call("employee", "find").data == {"id": 5}
    assert parse_qs(desk.asked[0].body.decode()) == {"pass": ["the-{secret}"]}
    assert [asked.headers["Cookie"] for asked in desk.sent("GET")] == ["SID=one", "SID=two"]


def test_a_signed_token_request_gives_a_token_for_the_query_that_lives_as_long_as_it_says(office, desk):
    query = {"appKey": "key", "timestamp": "{timestamp_ms}", "signature": "{signature}"}
    signing = {"signed": "appKeykeytimestamp{timestamp_ms}", "encoding": "base64"}
    reading = {"ok": {"code": "00000"}, "token": "data.access_token", "life": "data.expire"}
    connect(
        office, desk, url="/token", method="GET", query=query, send={"query": {"t": "{token}"}}, **signing, **reading
    )
    desk.answer = lambda asked: {"code": "00000", "data": {"access_token": f"a+{len(desk.asked)}", "expire": 7200}}
    for seconds in (0, 6000, 1000):
        office.later(seconds)
        assert office.call("employee", "find").success
    assert [asked.query.get("t") for asked in desk.asked] == [None, "a+1", "a+1", None, "a+4"]
    given = desk.asked[0].query
    digest = hmac.digest(b"the-{secret}", f"appKeykeytimestamp{given['timestamp']}".encode(), "sha256")
    assert base64.b64decode(given["signature"]) == digest and len(given["timestamp"]) == 13


def test_a_login_that_could_not_work_stops_start_up(office, desk):
    for auth, cause in [({}, "either token"), ({"token": "t", "body": {"p": "{password}"}}, "'password' is none of")]:
        connect(office, desk, url="/in", **auth)
        with pytest.raises(ConfigError, match=cause):
            office.call("employee", "find")


def test_processes_that_share_a_cache_fetch_one_token():
    cache, fetched = Cache(None), []

    def fetch():
        fetched.append(1)
        time.sleep(0.1)
        return "token", 60

    with ThreadPoolExecutor(4) as pool:
        used = list(pool.map(lambda _: Tokens(cache, ("same",), fetch).use(str), range(4)))
    assert used == ["token"] * 4 and fetched == [1]


def test_a_form_is_paged_by_offset_until_the_reply_says_that_there_is_no_more(office, desk):
    form = {"name": "{args}", "start": 0, "where": {"open": True}}
    pages = {"param": "start", "by": "offset", "more": "more"}
    office.add_yaml(
        "find",
        http={"connection": "desk", "method": "POST", "path": "/f", "form": form, "select": "rows", "pages": pages},
    )
    desk.replies = [{"rows": [1, 2], "more": True}, {"rows": [3], "more": False}]
    assert office.call("employee", "find", args="a&b=螺栓").data["total"] == 3
    expected = [{"name": ["a&b=螺栓"], "start": [start], "where": ['{"open": true}']} for start in "02"]
    assert [parse_qs(asked.body.decode()) for asked in desk.asked] == expected and not desk.asked[1].query


def test_a_filter_that_would_let_a_value_out_or_is_never_sent_does_not_load(office, desk):
    request = {"connection": "desk", "path": "/find"}
    office.add_yaml("quoted", http=request | {"query": {"where": "{filter}"}, "filter": ["name LIKE '%{args}%'"]})
    office.add_yaml("unsent", http=request | {"filter": ["name = {args}"]})
    office.add_yaml("mixed", http=request | {"filter": ["name = {args} AND owner = {asker.login}"]})
    mixed, quoted, unsent = office.bot.gate.catalog.broken.values()
    assert "rule on the asker" in mixed and "inside quotes" in quoted and "never sent" in unsent
