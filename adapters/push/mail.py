"""A fixed list of mail recipients."""

from collections.abc import Sequence

from adapters.errors import RefusedError
from adapters.im.base import Chat, Route
from adapters.mail import Mailer
from adapters.push.base import PushTarget
from egress.files import File


class MailingList(PushTarget):
    markup = None  # a mail has two renderings, which the mailer makes
    sends_files = True

    def __init__(self, target: str, mailer: Mailer, recipients: Sequence[str], subject: str) -> None:
        super().__init__(target)
        self._mailer = mailer
        self._recipients = recipients
        self._subject = subject

    def send_text(self, chat: Chat, text: str, route: Route) -> None:
        self._send(self._subject, text)

    def send_file(self, chat: Chat, file: File, route: Route) -> None:
        self._send(f"{self._subject} {file.name}", "见附件。", file)

    def _send(self, subject: str, markdown: str, *files: File) -> None:
        if refused := self._mailer.send(self._recipients, subject, markdown, files):
            raise RefusedError(f"the mail server refused {', '.join(refused)}; the others got the mail")
