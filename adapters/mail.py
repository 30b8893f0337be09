"""Sending mail by SMTP."""

import re
import smtplib
import ssl
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import formatdate, make_msgid
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, SecretStr, model_validator
from pydantic_settings import SettingsConfigDict

from adapters.access import read_only
from adapters.errors import OutcomeUnknownError, RefusedError, RemoteError, UnavailableError
from adapters.settings import Variables
from egress import mail
from egress.files import File
from egress.policy import Policy, is_listed

# No % or !, with which a local part could ask a relay to pass the mail on to another domain.
ADDRESS = re.compile(r"(?=.{,254}\Z)[\w+'-]+(?:\.[\w+'-]+)*@[a-z0-9-]+(?:\.[a-z0-9-]+)+", re.ASCII | re.IGNORECASE)

_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_TLS_PORTS = (465, 994)  # they never greet in plain text
_TIMEOUT_S = 20
_SEVEN_BIT = SMTP.clone(cte_type="7bit")  # not every server takes 8-bit bodies


def _address(value: str) -> str:
    if value and not ADDRESS.fullmatch(value):
        raise ValueError("must be a bare address such as xiaoban@example.com")
    return value


MailAddress = Annotated[str, AfterValidator(_address)]


class SmtpSettings(Variables):
    model_config = SettingsConfigDict(env_prefix="XIAOBAN_SMTP_")
    together = ("host", "sender")

    host: str = ""
    sender: MailAddress = ""
    port: int | None = Field(None, ge=1, le=65535)
    security: Literal["starttls", "tls", "none"] = "starttls"
    user: str = ""
    password: SecretStr = SecretStr("")

    @model_validator(mode="after")
    def _security_follows_the_port(self) -> Self:
        if self.port in _TLS_PORTS and "security" not in self.model_fields_set:
            self.security = "tls"
        return self

    @model_validator(mode="after")
    def _has_a_usable_login(self) -> Self:
        user, password = self.variable("user"), self.variable("password")
        if bool(self.user) != bool(self.password):
            raise ValueError(f"{user} and {password} go together")
        if not (self.user + self.password.get_secret_value()).isascii():
            raise ValueError(f"{user} and {password} must be ASCII")
        return self


class Mailer:
    def __init__(self, settings: SmtpSettings, policy: Policy) -> None:
        self._settings = settings
        self._policy = policy

    def send(self, recipients: Sequence[str], subject: str, markdown: str, files: Sequence[File] = ()) -> list[str]:
        """Returns the recipients whom the server refused, if it took the mail for the others."""
        message = self._message(recipients, subject, markdown, files)
        with self._session() as smtp:
            try:
                return list(smtp.send_message(message, self._settings.sender, recipients))
            except smtplib.SMTPRecipientsRefused as error:
                raise _failure(*min(error.recipients.values())) from None
            except smtplib.SMTPResponseException as error:
                raise _failure(error.smtp_code, error.smtp_error) from None
            except OSError as error:
                raise OutcomeUnknownError(f"the mail server did not answer ({type(error).__name__})") from None

    def probe(self) -> str:
        with self._session():
            return "accepts the login" if self._settings.user else "answers"

    def letter(self, subject: str, markdown: str) -> mail.Letter:
        return mail.letter(subject, markdown, self._policy)

    def _message(self, recipients: Sequence[str], subject: str, markdown: str, files: Sequence[File]) -> EmailMessage:
        letter, sender = self.letter(subject, markdown), Address("小办", addr_spec=self._settings.sender)
        message = EmailMessage(_SEVEN_BIT)
        message["From"], message["To"], message["Subject"] = sender, ", ".join(recipients), letter.subject
        message["Date"], message["Message-ID"] = formatdate(localtime=True), make_msgid(domain=sender.domain)
        message["Auto-Submitted"] = "auto-generated"  # so that no out-of-office reply comes back
        message.set_content(letter.plain)
        message.add_alternative(letter.html, subtype="html")
        for file in files:
            kind, _, subtype = file.media_type.partition("/")
            message.add_attachment(file.content, kind, subtype, filename=file.name)
        return message

    @contextmanager
    def _session(self) -> Iterator[smtplib.SMTP]:
        with closing(self._connect()) as smtp:
            yield smtp
            with suppress(OSError):  # the mail has been taken
                smtp.quit()

    def _connect(self) -> smtplib.SMTP:
        settings = self._settings
        port = settings.port or _PORTS[settings.security]
        try:
            with ExitStack() as on_failure:
                smtp = (
                    smtplib.SMTP_SSL(settings.host, port, timeout=_TIMEOUT_S, context=ssl.create_default_context())
                    if settings.security == "tls"
                    else smtplib.SMTP(settings.host, port, timeout=_TIMEOUT_S)
                )
                on_failure.callback(smtp.close)
                if settings.security == "starttls":
                    smtp.starttls(context=ssl.create_default_context())
                if settings.user:
                    smtp.login(settings.user, settings.password.get_secret_value())
                smtp.ehlo_or_helo_if_needed()
                on_failure.pop_all()
                return smtp
        except smtplib.SMTPResponseException as error:
            hint = f"; check {settings.variable('user')} and {settings.variable('password')}"
            raise _failure(error.smtp_code, error.smtp_error, hint if error.smtp_code == 535 else "") from None
        except (smtplib.SMTPNotSupportedError, ssl.SSLError) as error:
            raise RefusedError(f"the mail server does not fit {settings.variable('security')}: {error}") from None
        except OSError as error:
            raise UnavailableError(f"the mail server cannot be reached ({type(error).__name__})") from None


class CompanyMail:
    """The connection `mail`: what skills send goes only to the listed domains."""

    def __init__(self, mailer: Mailer, domains: Collection[str]) -> None:
        self._mailer = mailer
        self._domains = sorted(domains)

    def probe(self) -> str:
        return self._mailer.probe()

    @read_only
    def domains(self) -> list[str]:
        return self._domains

    @read_only
    def accepts(self, address: str) -> bool:
        return bool(ADDRESS.fullmatch(address)) and is_listed(address.partition("@")[2].lower(), self._domains)

    @read_only
    def letter(self, subject: str, markdown: str) -> mail.Letter:
        """What the recipients would read."""
        return self._mailer.letter(subject, markdown)

    def send(self, recipients: Sequence[str], subject: str, markdown: str, files: Sequence[File] = ()) -> list[str]:
        if not recipients or not all(map(self.accepts, recipients)):
            raise RefusedError("a recipient is not under output.mail_domains")
        return self._mailer.send(recipients, subject, markdown, files)


def _failure(code: int, said: bytes | str, hint: str = "") -> RemoteError:
    text = said.decode(errors="replace") if isinstance(said, bytes) else said
    problem = f"the mail server answered {code} {text[:200]}{hint}"
    return UnavailableError(problem) if 400 <= code < 500 else RefusedError(problem)
