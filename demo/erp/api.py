"""The demo ERP's HTTP API. It answers 200 with a `code`, as many do, and its faults can be switched on."""

import json
import random
import secrets
import socket
import threading
import time
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa
from flask import Flask, Response, request
from flask.typing import ResponseReturnValue

from demo.erp.data import DRAFT, RECEIVED, SHIPPED, WAREHOUSES, day_text, upgrade, utc_text

CLIENT_ID = "xiaoban"
FAULTS = ("down", "error", "page", "busy", "throttled", "timeout", "drop")

_PAGE = 15
_TOKEN_LIFE_S = 3600
_ORDER_FILTERS = {
    "status": "status = :status",
    "warehouse": "warehouse = :warehouse",
    "reference": "reference = :reference",
    "period": "ordered_on BETWEEN SUBSTR(:period, 1, 10) AND SUBSTR(:period, 12)",  # 2026-11-01/2026-11-30
    "open": f"status < {RECEIVED}",
    "unshipped": f"status < {SHIPPED}",
    "referenced": "reference IS NOT NULL",
    "mine": "buyer = :user",
}

Reply = dict[str, Any]


class Erp:
    """`faults` are drawn on a share `rate` of the calls. `timeout` and `drop` strike after the work is done."""

    def __init__(self, database: sa.Engine) -> None:
        upgrade(database)
        self.secret = secrets.token_hex(16)
        self.tokens: dict[str, float] = {}
        self.faults: list[str] = []
        self.rate, self.stall_seconds = 1.0, 15.0
        self.honours_keys = True
        self.rng = random.Random(0)
        self._database = database
        self._lock = threading.Lock()
        self.app = app = Flask(__name__)
        app.post("/oauth/token")(self._token)
        app.put("/faults")(self._switch_faults)
        self._route("GET", "/stock", _stock)
        self._route("GET", "/prices", _prices)
        self._route("GET", "/orders", _orders)
        self._route("GET", "/orders/<order_no>", _order)
        self._route("POST", "/orders", self._create_order_once)
        self._route("GET", "/tickets", _tickets)
        self._route("POST", "/tickets", _create_ticket)

    def settings(self, base_url: str) -> dict[str, str]:
        """The variables that the demo's xiaoban.yaml names."""
        return {"DEMO_ERP_URL": base_url, "DEMO_ERP_SECRET": self.secret, "DEMO_ERP_ARCHIVE": str(self._database.url)}

    def _token(self) -> ResponseReturnValue:
        given = request.authorization
        if not given or (given.username, given.password) != (CLIENT_ID, self.secret):
            return {"error": "invalid_client"}, 401
        token = secrets.token_hex(16)
        self.tokens[token] = time.time() + _TOKEN_LIFE_S
        return {"access_token": token, "token_type": "Bearer", "expires_in": _TOKEN_LIFE_S}

    def _switch_faults(self) -> ResponseReturnValue:
        wanted = request.get_json()
        if not set(wanted.get("faults", [])) <= set(FAULTS):
            return {"message": f"the faults are {', '.join(FAULTS)}"}, 400
        self.faults, self.rate = wanted.get("faults", []), float(wanted.get("rate", 1))
        return {"faults": self.faults, "rate": self.rate}

    def _route(self, method: str, path: str, work: Callable[..., Reply]) -> None:
        def view(**parts: str) -> ResponseReturnValue:
            if self.tokens.get(request.headers.get("Authorization", "").removeprefix("Bearer "), 0) < time.time():
                return {"message": "invalid token"}, 401
            with self._lock:
                fault = self.rng.choice(self.faults) if self.faults and self.rng.random() < self.rate else ""
                if fault in _REFUSALS:
                    return _REFUSALS[fault]
                with self._database.begin() as db:
                    reply = work(db, **parts)
            if fault == "timeout":
                time.sleep(self.stall_seconds)
            if fault == "drop":
                request.environ["werkzeug.socket"].shutdown(socket.SHUT_RDWR)
            return reply

        self.app.add_url_rule(path, f"{method} {path}", view, methods=[method])

    def _create_order_once(self, db: sa.Connection) -> Reply:
        key = request.headers.get("X-Idempotency-Key") if self.honours_keys else None
        for earlier in _rows(db, "SELECT reply FROM idempotency WHERE key = ?", key):
            return dict(json.loads(earlier["reply"]))
        reply = _create_order(db)
        if key and not request.args.get("dry_run"):
            db.exec_driver_sql("INSERT INTO idempotency VALUES (?, ?)", (key, json.dumps(reply)))
        return reply


_REFUSALS: dict[str, ResponseReturnValue] = {
    "down": ("<html><h1>503 Service Unavailable</h1></html>", 503),
    "error": ({"message": "internal error"}, 500),
    "page": Response("<html><h1>系统维护中</h1></html>", mimetype="text/html"),
    "busy": {"code": 5030, "msg": "系统繁忙"},
    "throttled": ({"message": "too many requests"}, 429, {"Retry-After": "1"}),
}


def _rows(db: sa.Connection, sql: str, *values: Any) -> list[Reply]:
    return [dict(row) for row in db.exec_driver_sql(sql, values).mappings()]


def _ok(data: Any) -> Reply:
    return {"code": 0, "msg": "ok", "data": data}


def _listed(items: list[Reply]) -> Reply:
    page = request.args.get("page", 1, type=int)
    return _ok({"total": len(items), "items": items[(page - 1) * _PAGE : page * _PAGE]})


def _materials(db: sa.Connection, words: str) -> list[Reply]:
    found = _rows(db, "SELECT * FROM materials WHERE code = UPPER(?1) OR INSTR(name, ?1) ORDER BY code", words)
    return [material for material in found if material["name"] == words] or found


def _stock(db: sa.Connection) -> Reply:
    codes = {material["code"] for material in _materials(db, request.args.get("material", ""))}
    every = _rows(db, "SELECT stock.*, name, unit FROM stock JOIN materials USING (code) ORDER BY code, warehouse")
    here = [row for row in every if row["code"] in codes and request.args.get("warehouse") in (None, row["warehouse"])]
    return _listed([row for row in here if request.args.get("low") != "true" or row["quantity"] < row["safety"]])


def _prices(db: sa.Connection) -> Reply:
    return _listed(_materials(db, request.args.get("material", "")))


def _orders(db: sa.Connection) -> Reply:
    tests = [test for name, test in _ORDER_FILTERS.items() if request.args.get(name, "false") != "false"]
    sql = f"SELECT * FROM orders WHERE {' AND '.join(tests) or 1} ORDER BY id DESC"
    found = db.exec_driver_sql(sql, {"user": None} | request.args.to_dict()).mappings().all()
    codes = {material["code"] for material in _materials(db, request.args.get("material", ""))}
    return _listed([dict(order) for order in found if order["code"] in codes])


def _order(db: sa.Connection, order_no: str) -> Reply:
    found = _rows(db, "SELECT * FROM orders WHERE order_no = UPPER(?)", order_no)
    return _ok(found[0]) if found else {"code": 4040, "msg": f"订单 {order_no} 不存在"}


def _create_order(db: sa.Connection) -> Reply:
    given = request.get_json()
    found, quantity = _materials(db, str(given.get("material"))), given.get("quantity")
    if len(found) != 1:
        names = "、".join(material["name"] for material in found)
        return {"code": 4000, "msg": f"有多种物料符合：{names}" if found else f"没有物料“{given.get('material')}”"}
    if type(quantity) is not int or quantity < 1 or given.get("warehouse") not in WAREHOUSES:
        return {"code": 4000, "msg": "数量或仓库不对"}
    amount = round(quantity * found[0]["price"], 2)
    order = {
        "code": found[0]["code"],
        "name": found[0]["name"],
        "quantity": quantity,
        "amount": amount,
        "status": DRAFT,
    }
    order |= {name: given.get(name) for name in ("warehouse", "buyer", "reference")}
    if not request.args.get("dry_run"):
        now = datetime.now(UTC)
        order = _insert(
            db, "orders", order | {"updated_at": utc_text(now), "ordered_on": day_text(now)}, "order_no", "PO"
        )
    return _ok(order | {"supplier": found[0]["supplier"]})


def _tickets(db: sa.Connection) -> Reply:
    return _listed(_rows(db, "SELECT * FROM tickets WHERE reference = ?", request.args.get("reference")))


def _create_ticket(db: sa.Connection) -> Reply:
    ticket = {name: request.get_json().get(name) for name in ("title", "priority", "reporter", "reference")}
    if not ticket["title"] or ticket["priority"] not in (1, 2):
        return {"code": 4000, "msg": "标题或优先级不对"}
    return _ok(_insert(db, "tickets", ticket, "ticket_no", "T"))


def _insert(db: sa.Connection, table: str, row: Reply, number_column: str, prefix: str) -> Reply:
    (last,) = _rows(db, f"SELECT COALESCE(MAX(id), 0) AS id FROM {table}")
    row = row | {"id": last["id"] + 1, number_column: f"{prefix}{100001 + last['id']}"}
    db.exec_driver_sql(
        f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", tuple(row.values())
    )
    return row
