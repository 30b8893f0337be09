"""What a company system's HTTP reply means: data, or an error of the right class."""

import json
import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import httpx2

from adapters.errors import DeclinedError, OutcomeUnknownError, RemoteError, UnavailableError
from adapters.http import retry_after

_MESSAGE_FIELDS = ("message", "msg", "errmsg", "error_description", "detail", "error", "error.message")
_USUAL_OK = re.compile(r"0+|20[0-4]|20000|ok|success(?:ful)?|(?:操作|请求|处理|提交|保存|查询)?成功", re.IGNORECASE)
_VERDICT_FIELDS = ("success", "ok", "code", "errcode", "error_code", "error")
_WRAPPERS = ("data", "items", "list", "rows", "records", "result", "results", "content", "value")
_CODE_OF_STATUS = {
    400: "invalid_arguments",
    404: "not_found",
    409: "conflict",
    410: "not_found",
    412: "conflict",
    422: "invalid_arguments",
}
_WORDING = {
    "invalid_arguments": "不接受这些内容",
    "not_found": "里没有找到",
    "conflict": "里的这条记录刚被改过",
    "refused": "拒绝了请求，需要管理员处理",
}


@dataclass(frozen=True)
class ErrorCodes:
    """Where a system that always answers 200 puts its verdict, and what its codes mean."""

    field: str = ""
    ok: Collection[str] = ("0",)
    message: str = ""
    retryable: Collection[str] = ()
    repairable: Collection[str] = ()
    not_found: Collection[str] = ()
    conflict: Collection[str] = ()
    optional: bool = False  # a success may come with no verdict


def pick(value: Any, path: str) -> Any:
    """What lies at a path such as data.items.0, or None."""
    for key in filter(None, path.split(".")):
        if isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        else:
            value = value.get(key) if isinstance(value, dict) else None
    return value


def as_code(value: Any) -> str:
    """A verdict as configuration spells it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def envelope(body: Any) -> Any:
    """The object that may hold a verdict. A system that answers in rows puts it in the only cell: [[{…}]]."""
    match body:
        case [[dict() as cell]]:
            return cell
    return body


def message_in(body: Any, path: str = "") -> str:
    """What a reply says in words, at `path` or else in a usual place."""
    found = [body, *(pick(body, place) for place in ([path] if path else [*_MESSAGE_FIELDS, "Message"]))]
    return next((text[:200] for text in found if isinstance(text, str) and text), "")


def holds_nothing(found: Any) -> bool:
    """Whether it is empty, or only the wrapping of an empty search, such as {"total": 0, "items": []}."""
    if isinstance(found, dict) and found and "id" not in found:
        return any(key in found and holds_nothing(found[key]) for key in _WRAPPERS)
    return not found


def without_verdict(body: dict[str, Any]) -> dict[str, Any]:
    """What a successful reply says beyond its success."""
    return {
        key: value
        for key, value in body.items()
        if key not in _VERDICT_FIELDS + _MESSAGE_FIELDS or not (value is True or _means_ok(value))
    }


def read_reply(system: str, response: httpx2.Response, codes: ErrorCodes) -> Any:
    text, media_type = response.text.strip(), response.headers.get("content-type", "")
    is_page = bool(text) and ("html" in media_type or text.startswith("<"))
    try:
        body = json.loads(text.removeprefix("\ufeff"))
        is_page = False
    except (ValueError, RecursionError):
        if not is_page and response.is_success and "json" in media_type and text:
            raise OutcomeUnknownError(f"{system} answered broken JSON") from None
        body = None if is_page else text or None
    status, wait = response.status_code, retry_after(response)
    if status == httpx2.codes.TOO_MANY_REQUESTS:
        raise UnavailableError(f"{system} answered HTTP 429", wait)
    # A page in place of data is a gateway or a login form, and says nothing of what the system behind it did.
    if response.is_server_error or status == httpx2.codes.REQUEST_TIMEOUT or (is_page and response.is_success):
        raise OutcomeUnknownError(f"{system} answered HTTP {status}" + (" with a web page" if is_page else ""), wait)
    if status in (httpx2.codes.FOUND, httpx2.codes.SEE_OTHER) and response.request.method != "GET":
        raise OutcomeUnknownError(f"{system} answered HTTP {status}, which may follow a success")
    if not response.is_success:
        code = "refused" if is_page else _CODE_OF_STATUS.get(status, "refused")
        raise _declined(system, code, message_in(body, codes.message) or f"HTTP {status}")
    judged = envelope(body) if codes.field else body
    if codes.optional and pick(judged, codes.field) is None and not isinstance(body, str):
        return body
    if codes.field and body is not None and not isinstance(judged, dict):
        raise OutcomeUnknownError(f"{system} answered without {codes.field}")
    if isinstance(judged, dict) and (error := _carried_error(system, judged, codes, wait)):
        raise error
    return body


def _carried_error(system: str, body: dict[str, Any], codes: ErrorCodes, wait: float) -> RemoteError | None:
    said = message_in(body, codes.message)
    if not codes.field:
        # A `code` may be a material's, so it is a verdict only beside a message, and never in a record.
        is_verdict = said and not _means_ok(said) and "id" not in body
        verdict = body.get("errcode", body.get("code") if is_verdict else None)
        failed = body.get("success") is False or body.get("ok") is False or bool(body.get("error"))
        failed |= verdict is not None and body.get("success") is not True and not _means_ok(verdict)
        return _declined(system, "refused", said or str(verdict or "")) if failed else None
    verdict = pick(body, codes.field)
    if verdict is None:
        return OutcomeUnknownError(f"{system} answered without {codes.field}")
    verdict = as_code(verdict)
    if verdict in codes.ok:
        return None
    if verdict in codes.retryable:
        return UnavailableError(f"{system} answered code {verdict}", wait)
    kinds = {"invalid_arguments": codes.repairable, "not_found": codes.not_found, "conflict": codes.conflict}
    return _declined(system, next((kind for kind in kinds if verdict in kinds[kind]), "refused"), said or verdict)


def _means_ok(value: Any) -> bool:
    return bool(_USUAL_OK.fullmatch(str(value).rstrip("。！.!")))


def _declined(system: str, code: str, said: str) -> DeclinedError:
    return DeclinedError(f"{system}{_WORDING[code]}" + (f"：{said}" if said else "。"), code)
