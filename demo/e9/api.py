"""A stand-in for E9's REST API: the token handshake, and workflow calls that change the demo database."""

import base64
import threading
import time
import uuid
from functools import cache
from typing import Any

import sqlalchemy as sa
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from flask import Flask, request

from demo.e9 import engine

APP_ID = "xiaoban-demo"

Reply = dict[str, Any]


class E9StandIn:
    def __init__(self, database: sa.Engine) -> None:
        self.secret = str(uuid.uuid4())
        self.tokens: dict[str, float] = {}  # each with its expiry
        self._database = database
        self._lock = threading.Lock()
        self._key = _server_key()
        der = self._key.public_key().public_bytes(
            serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo
        )
        self.server_key = base64.b64encode(der).decode()
        self.app = Flask(__name__)
        self.app.post("/api/ec/dev/auth/regist")(self.register)
        self.app.post("/api/ec/dev/auth/applytoken")(self.apply_token)
        self.app.post("/api/workflow/paService/submitRequest")(self.submit)

    def settings(self, base_url: str) -> dict[str, str]:
        """The variables that point the bot here."""
        values = {"API_BASE": base_url, "APP_ID": APP_ID, "SECRET": self.secret, "SERVER_KEY": self.server_key}
        return {f"XIAOBAN_E9_{name}": value for name, value in values.items()}

    def register(self) -> Reply:
        if request.headers.get("appid") != APP_ID or not request.headers.get("cpk"):
            return {"status": False, "code": 0, "errcode": "1", "msg": "ok", "errmsg": "注册失败没有在找到正确的APPID"}
        return {"status": True, "code": 0, "spk": self.server_key, "secrit": self.secret}

    def apply_token(self) -> Reply:
        if request.headers.get("appid") != APP_ID or self._decrypted("secret") != self.secret:
            return _denied("认证信息错误！")
        token = str(uuid.uuid4())
        self.tokens[token] = time.time() + int(request.headers.get("time", 1800))
        return {"status": True, "code": 0, "msg": "获取成功!", "msgShowType": "none", "token": token}

    def submit(self) -> Reply:
        token, person = request.headers.get("token", ""), self._decrypted("userid")
        if self.tokens.get(token, 0) < time.time():
            return _denied(f"token不存在或者超时：{token}")
        if not person.isdecimal():
            return _denied("解密失败！")
        fields = request.get_json(silent=True) or request.form
        if not str(fields.get("requestId")).isdecimal():
            return {"code": "PARAM_ERROR", "errMsg": {}, "reqFailMsg": {}}
        with self._lock, self._database.begin() as db:
            if engine.submit(db, int(fields["requestId"]), int(person), fields.get("remark", "")):
                return {"code": "SUCCESS", "errMsg": {}, "reqFailMsg": {"keyParameters": {}, "msgInfo": {}}}
        return {
            "code": "NO_PERMISSION",
            "errMsg": {"isremark": 2},
            "reqFailMsg": {"msgType": "NO_REQUEST_SUBMIT_PERMISSION"},
        }

    def _decrypted(self, header: str) -> str:
        try:
            return self._key.decrypt(base64.b64decode(request.headers.get(header, "")), padding.PKCS1v15()).decode()
        except ValueError:
            return ""


@cache
def _server_key() -> rsa.RSAPrivateKey:
    return rsa.generate_private_key(public_exponent=65537, key_size=2048)


def _denied(message: str) -> Reply:
    return {"status": False, "code": -1, "msg": message, "msgShowType": "none"}
