"""Where output goes besides the chat that asked: push targets, and the connections `sheets`, `charts` and `mail`."""

from collections.abc import Iterator
from typing import Any

from adapters.files.charts import Charts, ChartSettings
from adapters.files.spreadsheets import Spreadsheets
from adapters.mail import CompanyMail, Mailer, SmtpSettings
from adapters.push.base import PushTarget
from adapters.push.legacy import LegacyWeb
from adapters.push.mail import ANY_MAILBOX, MailingList
from bot.config.output import LegacyTarget, MailTarget, Target, WebhookTarget
from bot.config.settings import load
from bot.wiring.foundation import Foundation
from bot.wiring.platforms import PLATFORMS
from bot.wiring.secrets import secret, section
from egress.policy import host_of


def open_mailer(base: Foundation) -> Mailer | None:
    return Mailer(smtp, base.config.output.policy()) if (smtp := load(SmtpSettings)).enabled else None


def output_services(base: Foundation, mailer: Mailer | None) -> dict[str, Any]:
    domains = base.config.output.mail_domains or [load(SmtpSettings).sender.partition("@")[2].lower()]
    mail = mailer and CompanyMail(mailer, domains)
    return {"sheets": Spreadsheets(), "charts": Charts(load(ChartSettings).chart_font), "mail": mail}


def push_targets(base: Foundation, mailer: Mailer | None) -> Iterator[PushTarget]:
    if mailer:
        yield MailingList(ANY_MAILBOX, mailer, [], "")
    for name, target in base.config.output.targets.items():
        with section(f"output.targets.{name}"):
            yield _channel(name, target, mailer)


def _channel(name: str, target: Target, mailer: Mailer | None) -> PushTarget:
    match target:
        case WebhookTarget():
            if (platform := PLATFORMS.get(target.type.removesuffix("-webhook"))) is None:
                raise ValueError(f"type: {target.type} names none of the platforms {', '.join(PLATFORMS)}")
            signing_key = secret(target.secret_env) if target.secret_env else ""
            return platform.open_webhook(name, _address(target.url_env), signing_key, target.keyword)
        case MailTarget():
            if mailer is None:
                raise ValueError(f"set {SmtpSettings.variable('host')} and {SmtpSettings.variable('sender')}")
            return MailingList(name, mailer, target.to, target.subject)
        case LegacyTarget():
            fields = target.fields | {field: secret(variable) for field, variable in target.fields_env.items()}
            names_and_values = "".join([target.field, *fields, *fields.values()])
            if names_and_values.encode(target.encoding, "ignore").decode(target.encoding) != names_and_values:
                raise ValueError(f"a field has a character that {target.encoding} lacks")
            url = _address(target.url_env, target.url)
            return LegacyWeb(name, url, target.field, fields, target.encoding, target.success_text)


def _address(variable: str | None, given: str = "") -> str:
    url = secret(variable) if variable else given
    if not host_of(url):
        raise ValueError(f"{variable or 'url'} must be a whole address that starts with http:// or https://")
    return url
