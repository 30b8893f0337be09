"""Mail as a push target: to a fixed list of recipients, or to the address that a chat's id gives."""

from collections.abc import Sequence

from adapters.errors import RefusedError
from adapters.im.base import Chat, ReplyRoute
from adapters.mail import Mailer
from adapters.push.base import PREFIX, PushTarget
from egress.files import File

ANY_MAILBOX = "@"  # no target in configuration can have this name
MAILBOX = PREFIX + ANY_MAILBOX


class MailingList(PushTarget):
    markup = None  # a mail has two renderings, which the mailer makes
    sends_files = True

    def __init__(self, target: str, mailer: Mailer, recipients: Sequence[str], subject: str) -> None:
        super().__init__(target)
        self._mailer = mailer
        self._recipients = recipients
        self._subject = subject

    def send_text(self, chat: Chat, text: str, route: ReplyRoute) -> None:
        self._send(chat, self._subject, text)

    def send_file(self, chat: Chat, file: File, route: ReplyRoute) -> None:
        self._send(chat, f"{self._subject} {file.name}", "见附件。", file)

    def send_letter(self, chat: Chat, text: str, files: Sequence[File]) -> None:
        self._send(chat, self._subject, text, *files)

    def _send(self, chat: Chat, subject: str, markdown: str, *files: File) -> None:
        if refused := self._mailer.send(self._recipients or [chat.id], subject, markdown, files):
            raise RefusedError(f"the mail server refused {', '.join(refused)}; the others got the mail")
