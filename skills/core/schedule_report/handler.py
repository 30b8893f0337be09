"""The resolved calls are frozen with the card, in `draft`, which no caller can pass since it is not a parameter."""

import re
from typing import Any

from bot.sdk import Context, Preview, Result, SkillError, escape
from skills.core.shared.mailboxes import address_of

Draft = dict[str, Any]

_FILE = re.compile(
    r"[，, ]*(?:的|并|[做画转]成|导出[成为]?|生成|附上?|带上?|[用以])*"
    r"(?:(?P<xlsx>excel|xlsx|电子表格)|图表|[柱条]?[状形]?图)"
    r"(?:文件|表格?|附件|的?形式|格式)*$",
    re.IGNORECASE,
)
_MY_MAIL = re.compile(r"(?:我的?)?(?:邮箱|邮件)里?")
_BY_MAIL = re.compile(r"[，, ]*(?:用|通过|以|发)邮件(?:的?[形方]式)?$")
_AS_USUAL = re.compile(r"(?<=.)[，, ]*(?:私聊|私信|私|单独|(?:[用以]|[做整理]+成)表格(?:的?形式)?)+$")
_PLACE_FIRST = re.compile(r"在(?P<to>.*?群)[里内]?(?:发送?|推送?)(?:一[份下次])?(?P<what>.+)")


def preview(ctx: Context, draft: Draft | None = None, **given: Any) -> Preview:
    card: Preview = ctx.connection("reports").card(ctx, draft or _draft(ctx, **given))
    return card


def handle(ctx: Context, draft: Draft | None = None, **given: Any) -> Result:
    created: Result = ctx.connection("reports").create(ctx, draft)
    return created


def _draft(ctx: Context, when: str, what: str, to: str, attach: str = "") -> Draft:
    if placed := _PLACE_FIRST.fullmatch(what):
        what, to = placed["what"], placed["to"]
    if _BY_MAIL.search(what) and to == "我":
        what, to = _BY_MAIL.sub("", what), "邮箱"
    what = _AS_USUAL.sub("", what)
    files = {"Excel": ["xlsx"], "图表": ["chart"]}.get(attach, [])
    what, to = (_without_a_file(words, files) for words in (what, to))
    mailbox = address_of(ctx, "我") if _MY_MAIL.fullmatch(to) else ""
    if mailbox and not ctx.connection("mail").accepts(mailbox):
        raise SkillError(f"邮件不能发到 {escape(mailbox)}，请联系管理员。", "forbidden")
    draft: Draft = ctx.connection("reports").draft(ctx, when, what, to, mailbox, list(dict.fromkeys(files)))
    return draft


def _without_a_file(words: str, files: list[str]) -> str:
    """库存做成图表 asks for 库存, and adds to `files`. The 图 of 组织架构图 is part of the question."""
    found = _FILE.search(words)
    if not found or not found.start() or found[0] == "图":
        return words
    files.append("xlsx" if found["xlsx"] else "chart")
    return words[: found.start()]
