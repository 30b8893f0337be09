"""A stand-in for E9's REST API: the token handshake, workflow calls that change the demo database, and its faults."""

import base64
import json
import threading
import time
import uuid
from functools import cache
from typing import Literal

import sqlalchemy as sa
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from flask import Flask, Response, abort, jsonify, request

from demo.e9.replies import FailureError, Reply, answer
from demo.e9.rows import Row

APP_ID = "xiaoban-demo"

# `error` answers HTTP 500 having done nothing. The others come after the work: a 500, an inner error, or silence.
Fault = Literal["error", "late_error", "inner_error", "silence"]

_CODES = ["SUCCESS", "PARAM_ERROR", "NO_PERMISSION", "SYSTEM_INNER_ERROR", "USER_EXCEPTION", "FAIL"]
_NESTED = ("mainData", "detailData", "otherParams", "conditions")
_LOGIN_COOKIE = "ecology_JSessionid"
_SILENCE_S = 2
_LARGEST_BODY = 32 * 2**20
_PAGE = "<!doctype html><meta charset=utf-8><title>演示 OA</title><p>正式部署时，这个链接会打开 OA 里的页面。"


class E9StandIn:
    def __init__(self, database: sa.Engine) -> None:
        self.secret = str(uuid.uuid4())
        self.tokens: dict[str, float] = {}  # each with its expiry
        self.reads: Literal["form", "json", "both"] = "both"  # builds differ
        self.code_as_object = False  # and so they do in this
        self.faults: list[Fault] = []  # one for each of the next workflow calls
        self.calls: list[str] = []
        self._logins: dict[str, int] = {}
        self._database = database
        self._lock = threading.Lock()
        self._key = _server_key()
        der = self._key.public_key().public_bytes(
            serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
        )
        self.server_key = base64.b64encode(der).decode()
        self.app = Flask(__name__)
        self.app.config.update(MAX_CONTENT_LENGTH=_LARGEST_BODY, MAX_FORM_MEMORY_SIZE=_LARGEST_BODY)
        self.app.post("/api/ec/dev/auth/regist")(self.register)
        self.app.post("/api/ec/dev/auth/applytoken")(self.apply_token)
        self.app.post("/api/workflow/paService/<name>")(self.workflow)
        self.app.get("/workflow/request/<name>.jsp")(lambda name: _PAGE)

    def settings(self, base_url: str) -> dict[str, str]:
        """The variables that point the bot here."""
        values = {"API_BASE": base_url, "APP_ID": APP_ID, "SECRET": self.secret, "SERVER_KEY": self.server_key}
        return {f"XIAOBAN_E9_{name}": value for name, value in values.items()}

    def register(self) -> Reply:
        if request.headers.get("appid") != APP_ID or not request.headers.get("cpk"):
            return {"status": False, "code": 0, "errcode": "1", "msg": "ok", "errmsg": "注册失败没有在找到正确的APPID"}
        return {"status": True, "code": 0, "spk": self.server_key, "secrit": self.secret}

    def apply_token(self) -> Reply:
        if not (secret := self._decrypted("secret")):
            return _denied("secret解密失败！")
        if request.headers.get("appid") != APP_ID or secret != self.secret:
            return _denied("认证信息错误！")
        token = str(uuid.uuid4())
        self.tokens[token] = time.time() + int(request.headers.get("time", 1800))
        return {"status": True, "code": 0, "msg": "获取成功!", "msgShowType": "none", "token": token}

    def workflow(self, name: str) -> Response | Reply:
        token, said = request.headers.get("token", ""), self._decrypted("userid")
        if not token or "userid" not in request.headers:
            return {"status": False, "errorCode": "002", "msg": "登录信息超时"}
        if self.tokens.get(token, 0) < time.time():
            return _denied(f"token不存在或者超时：{token}")
        if not said.isdecimal():
            return _denied("解密失败！")
        person = self._logins.get(request.cookies.get(_LOGIN_COOKIE, ""), int(said))  # a cookie overrides the header
        self.calls.append(name)
        fault = self.faults.pop(0) if self.faults else None
        reply = None if fault == "error" else self._run(name, person)
        if fault == "silence":
            time.sleep(_SILENCE_S)
        if fault in ("error", "late_error"):
            abort(500)
        response = jsonify(self._coded(answer("SYSTEM_INNER_ERROR") if fault == "inner_error" else reply))
        self._logins[login := f"login{person}"] = person
        response.set_cookie(_LOGIN_COOKIE, login)
        return response

    def _run(self, name: str, person: int) -> Reply | int:
        from demo.e9.paservice import PaService  # it brings all of E9's tables, and most starts make no call

        try:
            with self._lock, self._database.begin() as db:
                service = PaService(db, person)
                if not service.site.is_employed(person):
                    return _denied("该账号存在异常，请联系管理员")
                return (service.endpoint(name) or abort(404))(self._fields())
        except FailureError as failure:
            return failure.reply

    def _fields(self) -> Row:
        """A body that cannot be read is no error of its own: it is taken as empty."""
        if request.is_json:
            body = request.get_json(silent=True)
            return body if isinstance(body, dict) and self.reads != "form" else {}
        fields: Row = request.form.to_dict()
        if self.reads == "json":  # nested values are lost, the wish for a draft among them
            return {name: value for name, value in fields.items() if name not in _NESTED} | {"mainData": [{}]}
        try:
            return fields | {name: json.loads(fields[name]) for name in _NESTED if name in fields}
        except ValueError:
            return {}

    def _coded(self, reply: Reply | int | None) -> object:
        if self.code_as_object and isinstance(reply, dict) and reply["code"] in _CODES:
            return reply | {"code": {"name": reply["code"], "statusCode": _CODES.index(reply["code"]) + 1}}
        return reply

    def _decrypted(self, header: str) -> str:
        try:
            return self._key.decrypt(base64.b64decode(request.headers.get(header, "")), padding.PKCS1v15()).decode()
        except ValueError:
            return ""


@cache
def _server_key() -> rsa.RSAPrivateKey:
    return rsa.generate_private_key(public_exponent=65537, key_size=1024)  # 2048 bits take ten times as long to find


def _denied(message: str) -> Reply:
    return {"status": False, "code": -1, "msg": message, "msgShowType": "none"}
