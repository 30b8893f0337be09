"""E9's REST API: its token handshake and the workflow calls."""

import base64
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal, TypeVar

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import padding, rsa
from pydantic import SecretStr, field_validator
from pydantic_settings import SettingsConfigDict

from adapters.access import read_only
from adapters.cache import Cache
from adapters.errors import OutcomeUnknownError, RefusedError, UnavailableError
from adapters.http import Http
from adapters.settings import BaseUrl, Variables
from adapters.tokens import TokenRejectedError, Tokens
from egress.files import File

Reply = TypeVar("Reply")
Values = Mapping[str, str | Sequence[File]]  # what is to be stored, by column

_TOKEN_LIFE_S = 1800
_FORWARD_FLAGS = {"转发": 1, "征询": 2, "转办": 3}
_REFUSALS = {
    "NO_PERMISSION": "OA 说你没有权限，或者这一步已经处理过了",
    "PARAM_ERROR": "OA 不接受这些内容",
    "FAIL": "OA 没有通过检查",
    "USER_EXCEPTION": "OA 账号异常",
}


class E9ApiSettings(Variables):
    model_config = SettingsConfigDict(env_prefix="XIAOBAN_E9_")
    together = ("api_base", "app_id", "secret", "server_key")

    api_base: BaseUrl = ""
    app_id: str = ""
    secret: SecretStr = SecretStr("")
    server_key: str = ""
    api_encoding: Literal["form", "json"] = "form"  # builds differ in which one they read
    api_attachments: Literal["list", "text"] = "list"  # and in whether the files are JSON within the JSON
    api_timeout: float = 20

    @field_validator("server_key")
    @classmethod
    def _is_a_key(cls, key: str) -> str:
        if key:
            _public_key(key)
        return key


def register(base: str, app_id: str) -> tuple[str, str]:
    """The secret and the server's key for `app_id`. Registering again may replace them for all its users."""
    own_key = rsa.generate_private_key(public_exponent=65537, key_size=2048).public_key()
    der = own_key.public_bytes(serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
    headers = {"appid": app_id, "cpk": base64.b64encode(der).decode()}
    reply = Http("E9").json("POST", f"{base.rstrip('/')}/api/ec/dev/auth/regist", headers=headers)
    if not reply.get("status"):
        raise RefusedError(f"E9 refused: {reply.get('errmsg') or reply.get('msg')}. Is the app id in ecology_biz_ec?")
    return reply["secrit"], reply["spk"]


class E9Api:
    """Every call acts as the employee whose id it is given."""

    def __init__(self, settings: E9ApiSettings, cache: Cache) -> None:
        self._settings = settings
        self._server_key = _public_key(settings.server_key)
        self._http = Http("E9", settings.api_timeout)
        credentials = (settings.api_base, settings.app_id, settings.secret.get_secret_value())
        self._tokens = Tokens(cache, credentials, self._fetch_token)

    def submit_request(self, person: int, request_id: int, remark: str) -> None:
        options = {"src": "submit", "judgeFormMustInput": "1"}
        self._write(person, "submitRequest", {"requestId": request_id, "remark": remark, "otherParams": options})

    def reject_request(self, person: int, request_id: int, remark: str) -> None:
        self._write(person, "rejectRequest", {"requestId": request_id, "remark": remark})

    def withdraw_request(self, person: int, request_id: int, remark: str) -> None:
        self._write(person, "withdrawRequest", {"requestId": request_id, "remark": remark, "isremind": 1})

    def forward_request(self, person: int, request_id: int, way: str, to: Sequence[int], remark: str) -> None:
        """`way` is 转发, 征询 or 转办."""
        whom = {"forwardFlag": _FORWARD_FLAGS[way], "forwardResourceIds": ",".join(map(str, to))}
        self._write(person, "forwardRequest", {"requestId": request_id, "remark": remark, **whom})

    def create_draft(
        self, person: int, workflow_id: int, title: str, main: Values, details: Mapping[str, Sequence[Values]]
    ) -> int:
        return self.create_request(person, workflow_id, title, main, details, submits=False)

    def create_request(
        self,
        person: int,
        workflow_id: int,
        title: str,
        main: Values,
        details: Mapping[str, Sequence[Values]],
        *,
        submits: bool,
    ) -> int:
        """The new request's id. E9 cannot tell a repeated call from a new one, and may not check required fields."""
        fields: dict[str, Any] = {"workflowId": workflow_id, "requestName": title, "mainData": self._pairs(main)}
        fields["otherParams"] = {"isnextflow": "1" if submits else "0", "delReqFlowFaild": "1", "isVerifyPer": "1"}
        if details:
            fields["detailData"] = [
                {
                    "tableDBName": table,
                    "workflowRequestTableRecords": [
                        {"recordOrder": 0, "workflowRequestTableFields": self._pairs(row)} for row in rows
                    ],
                }
                for table, rows in details.items()
            ]
        data = self._write(person, "doCreateRequest", fields).get("data")
        if not isinstance(data, dict) or not str(data.get("requestid")).isdecimal():
            raise OutcomeUnknownError("E9 reported success, but named no request")
        return int(data["requestid"])

    @read_only
    def todo_count(self, person: int) -> int:
        """E9's own count, which may include secondary accounts and other systems' items."""

        def count(url: str, **options: Any) -> int:
            reply = self._http.request("POST", url, **options)
            if reply.is_success and reply.text.strip().isdecimal():
                return int(reply.text)
            with suppress(ValueError):
                if isinstance(failure := reply.json(), dict):
                    _authenticated(failure)
            raise UnavailableError(f"E9 answered HTTP {reply.status_code} without a count")

        return self._call(person, "getToDoWorkflowRequestCount", {"conditions": {}}, count)

    def probe(self) -> str:
        return self._tokens.probe()

    def close(self) -> None:
        self._http.close()

    def _write(self, person: int, endpoint: str, fields: dict[str, Any]) -> dict[str, Any]:
        def post(url: str, **options: Any) -> dict[str, Any]:
            return _authenticated(self._http.json("POST", url, **options))

        reply = self._call(person, endpoint, fields, post)
        code = reply["code"].get("name") if isinstance(reply.get("code"), dict) else reply.get("code")
        if code == "SUCCESS":
            return reply
        if code in _REFUSALS:
            raise RefusedError("：".join(filter(None, [_REFUSALS[code], _explanation(reply)])))
        raise OutcomeUnknownError(f"E9 answered {code}")  # an inner error may come after part of the work

    def _call(self, person: int, endpoint: str, fields: dict[str, Any], post: Callable[..., Reply]) -> Reply:
        url = f"{self._settings.api_base}/api/workflow/paService/{endpoint}"
        headers = {"appid": self._settings.app_id, "userid": self._encrypt(str(person))}
        return self._tokens.use(lambda token: post(url, headers=headers | {"token": token}, **self._encoded(fields)))

    def _encoded(self, fields: dict[str, Any]) -> dict[str, Any]:
        if self._settings.api_encoding == "json":
            return {"json": fields}
        nested = {name: json.dumps(value) for name, value in fields.items() if isinstance(value, dict | list)}
        return {"data": fields | nested}

    def _pairs(self, values: Values) -> list[dict[str, Any]]:
        return [
            {"fieldName": column, "fieldValue": value if isinstance(value, str) else self._uploads(value)}
            for column, value in values.items()
        ]

    def _uploads(self, files: Sequence[File]) -> list[dict[str, str]] | str:
        listed = [
            {"filePath": f"base64:{base64.b64encode(file.content).decode()}", "fileName": file.name} for file in files
        ]
        return json.dumps(listed) if self._settings.api_attachments == "text" else listed

    def _fetch_token(self) -> tuple[str, float]:
        secret = self._encrypt(self._settings.secret.get_secret_value())
        headers = {"appid": self._settings.app_id, "secret": secret, "time": str(_TOKEN_LIFE_S)}
        reply = self._http.json("POST", f"{self._settings.api_base}/api/ec/dev/auth/applytoken", headers=headers)
        return _authenticated(reply)["token"], _TOKEN_LIFE_S

    def _encrypt(self, text: str) -> str:
        return base64.b64encode(self._server_key.encrypt(text.encode(), padding.PKCS1v15())).decode()


def _public_key(encoded: str) -> rsa.RSAPublicKey:
    try:
        key = serialization.load_der_public_key(base64.b64decode(encoded))
    except ValueError:
        key = None
    if not isinstance(key, rsa.RSAPublicKey):
        raise ValueError("must be the key that `xiaoban e9-register` printed")
    return key


def _authenticated(reply: dict[str, Any]) -> dict[str, Any]:
    said = str(reply.get("msg", ""))
    if said.startswith("token"):  # the rest of this message is the token itself
        raise TokenRejectedError("E9 rejected the token")
    if reply.get("status") is False or reply.get("errorCode"):
        raise RefusedError(f"OA 接口认证没有通过：{said}")
    return reply


def _explanation(reply: dict[str, Any]) -> str:
    sources = (reply.get("errMsg"), (reply.get("reqFailMsg") or {}).get("msgInfo"))
    texts = [text for source in sources if isinstance(source, dict) for text in source.values()]
    return "；".join(text for text in texts if isinstance(text, str) and text)
