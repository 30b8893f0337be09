"""The whole mail is frozen with the card, in `draft` and `files`. Neither is declared, so no caller can pass them."""

import re
from base64 import b64decode
from collections.abc import Sequence
from typing import Any

from bot.sdk import Context, File, NeedsInput, Preview, Result, SkillError, escape, without_paging
from skills.core.shared.mailboxes import address_of
from skills.core.shared.tables import is_cut_short, title_of, whole_table

Draft = dict[str, Any]
_Attached = tuple[File, str]  # and how much of a table it holds

_MOST_RECIPIENTS = 20
_MOST_BYTES = 2 * 2**20  # of attachments
_LONGEST_BODY = 6000  # the card must show all of it
_AND = re.compile(r"(?<=\w)和(?=[a-z我])|(?<=[a-z我])和|(?<=\w\w)和(?=\w\w)")  # not the one in 李和平


def preview(ctx: Context, draft: Draft | None = None, files: Sequence[File] = (), **given: Any) -> Preview:
    if not draft:
        draft, files = _draft(ctx, **given)
    mail = ctx.connection("mail")
    for address in draft["to"]:
        if not mail.accepts(address):
            allowed = escape("、".join(mail.domains()))
            raise SkillError(f"不能发给 {escape(address)}：邮件只能发到 {allowed} 的有效地址。", "forbidden")
    letter = mail.letter(draft["subject"], draft["body"])
    fields = [("收件人", "、".join(draft["to"])), ("主题", letter.subject)]
    fields += [("内容", draft["source"])] if draft.get("source") else []
    fields += [("正文", letter.plain)]
    fields += [("附件", file["name"] + file["extent"]) for file in draft["files"]]
    return Preview("发送这封邮件？", fields, {"draft": draft, "files": files})


def handle(ctx: Context, draft: Draft | None = None, files: Sequence[File] = (), **given: Any) -> str:
    assert draft is not None
    # A card that the first release stored has its files inside the draft.
    files = files or [File(file["name"], b64decode(file["content"]), file["media_type"]) for file in draft["files"]]
    refused = ctx.connection("mail").send(draft["to"], draft["subject"], draft["body"], files)
    sent = f"邮件已发给 {escape('、'.join(address for address in draft['to'] if address not in refused))}。"
    return sent + (f"邮件服务器拒收了 {escape('、'.join(refused))}。" if refused else "")


def _draft(
    ctx: Context, to: str, subject: str = "", text: str = "", with_result: bool = False
) -> tuple[Draft, list[File]]:
    recipients = _recipients(ctx, to)
    paragraphs = ["\n".join(map(escape, text.splitlines()))] if text else []
    attached: list[_Attached] = []
    source = ""
    if with_result or not text:
        results = ctx.results()
        if not results:
            if text:
                raise SkillError("还没有可以附上的结果，请先查一下。", "no_result")
            raise NeedsInput("邮件里写什么？", "text")
        shown = next((result for result in reversed(results) if not result.files), results[-1])
        title = title_of(ctx, shown, otherwise="小办的回答")
        subject, source = subject or title, f"刚才的结果（{title}）"
        message, attached = _with_every_row(ctx, shown, [file for result in results for file in result.files])
        paragraphs.append(message)
    body = "\n\n".join(paragraphs)
    files = [file for file, _ in attached]
    if len(body) > _LONGEST_BODY or sum(len(file.content) for file in files) > _MOST_BYTES:
        raise SkillError(f"内容太多了：正文最多 {_LONGEST_BODY} 字，附件最多 2 MB。请缩小查询范围。", "too_large")
    signature = f"（{escape(ctx.asker.name)} 通过小办发送）"
    subject = subject or f"来自{ctx.asker.name}的消息"
    listed = [{"name": file.name, "extent": extent} for file, extent in attached]
    draft = {"to": recipients, "subject": subject, "body": f"{body}\n\n{signature}", "files": listed, "source": source}
    return draft, files


def _with_every_row(ctx: Context, result: Result, made: list[File]) -> tuple[str, list[_Attached]]:
    """The mail's text and files. Where the message shows part of a table, a workbook holds all of it."""
    files = [(file, "") for file in made]
    if not is_cut_short(result):
        return result.message, files
    table = whole_table(ctx, result)
    if not any(file.name.endswith(".xlsx") for file in made):
        files.append((ctx.connection("sheets").workbook(table.title, table.rows), f"（{table.extent}）"))
    return f"{without_paging(result.message, '正文没有列出')}\n\n表格见附件（{table.extent}）。", files


def _recipients(ctx: Context, words: str) -> list[str]:
    names = re.findall(r"[^、,，;；\s]+", _AND.sub("、", words))
    if not 0 < len(names) <= _MOST_RECIPIENTS:
        raise SkillError(f"收件人要有 1 到 {_MOST_RECIPIENTS} 个。", "invalid_arguments")
    return list(dict.fromkeys(name if "@" in name else address_of(ctx, name, len(names) > 1) for name in names))
