"""What a workflow call answers."""

from typing import Any

from demo.e9.rows import Row

Reply = dict[str, Any]


class FailureError(Exception):
    """Undoes the call's changes, and becomes its reply."""

    def __init__(self, code: str, errors: Row | None = None, **details: Any) -> None:
        self.reply = answer(code, errors, **details)


def answer(code: str = "SUCCESS", errors: Row | None = None, **details: Any) -> Reply:
    return {"code": code, "errMsg": errors or {}, "reqFailMsg": {"keyParameters": {}, "msgInfo": {}, **details}}
