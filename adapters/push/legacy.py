"""An old web system that takes its HTML as one field of a form."""

from collections.abc import Mapping
from urllib.parse import urlencode

from httpx2 import codes

from adapters.errors import OutcomeUnknownError, RefusedError, UnavailableError
from adapters.im.base import Chat, ReplyRoute
from adapters.push.base import HttpTarget
from egress import legacy


class LegacyWeb(HttpTarget):
    markup = staticmethod(legacy.render)

    def __init__(
        self, target: str, url: str, field: str, other_fields: Mapping[str, str], encoding: str, success_text: str
    ) -> None:
        super().__init__(target, url)
        self._field = field
        self._other_fields = other_fields
        self._encoding = encoding
        self._success_text = success_text

    def send_text(self, chat: Chat, text: str, route: ReplyRoute) -> None:
        form = urlencode({**self._other_fields, self._field: text}, encoding=self._encoding)
        headers = {"Content-Type": f"application/x-www-form-urlencoded; charset={self._encoding}"}
        response = self._http.request("POST", self._url, content=form, headers=headers)
        status = response.status_code
        problem = f"{self.name} answered HTTP {status}"
        if status in (codes.TOO_MANY_REQUESTS, codes.SERVICE_UNAVAILABLE):
            raise UnavailableError(problem)
        if response.is_server_error:
            raise OutcomeUnknownError(problem)
        if not response.is_success and status != codes.SEE_OTHER:  # any other redirect may lead to a login page
            raise RefusedError(problem)
        response.encoding = response.charset_encoding or self._encoding
        if self._success_text not in response.text:
            raise RefusedError(f"{problem} without its success_text")
