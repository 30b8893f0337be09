"""Where output goes besides the chat that asked: push targets, and the connections `sheets`, `charts` and `mail`."""

from adapters.charts import Charts, ChartSettings
from adapters.mail import CompanyMail, Mailer, SmtpSettings
from adapters.push.base import PushTarget
from adapters.push.dingtalk import DingTalkWebhook
from adapters.push.legacy import LegacyWeb
from adapters.push.mail import ANY_MAILBOX, MailingList
from adapters.push.wecom import WeComWebhook
from adapters.spreadsheets import Spreadsheets
from bot.config.output import DingTalkTarget, LegacyTarget, MailTarget, Target, WeComTarget
from bot.settings import load
from bot.wiring.links import allow_own_pages
from bot.wiring.parts import Parts
from bot.wiring.secrets import secret, section
from egress.policy import host_of


def add_outputs(parts: Parts) -> None:
    allow_own_pages(parts.config)
    output, smtp = parts.config.output, load(SmtpSettings)
    parts.add_connection("sheets", Spreadsheets())
    parts.add_connection("charts", Charts(load(ChartSettings).chart_font))
    mailer = Mailer(smtp, output.policy()) if smtp.enabled else None
    if mailer:
        own_domain = smtp.sender.partition("@")[2].lower()
        parts.add_connection("mail", CompanyMail(mailer, output.mail_domains or [own_domain]))
        parts.add_channel(MailingList(ANY_MAILBOX, mailer, [], ""))
    for name, target in output.targets.items():
        with section(f"output.targets.{name}"):
            parts.add_channel(_channel(name, target, mailer))


def _channel(name: str, target: Target, mailer: Mailer | None) -> PushTarget:
    match target:
        case WeComTarget():
            return WeComWebhook(name, _address(target.url_env))
        case DingTalkTarget():
            signing_key = secret(target.secret_env) if target.secret_env else ""
            return DingTalkWebhook(name, _address(target.url_env), signing_key, target.keyword)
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
