"""The whole mail is frozen with the card, in `draft` and `files`. Neither is declared, so no caller can pass them."""

import re
from base64 import b64decode
from collections.abc import Sequence
from typing import Any

from bot.sdk import Context, File, NeedsInput, Preview, Result, SkillError, escape, without_paging
from skills.core.shared.mailboxes import address_of
from skills.core.shared.tables import is_cut_short, rows_of, title_of, whole_table

Draft = dict[str, Any]
_Attached = tuple[File, str]  # and how much of a table it holds

_MOST_RECIPIENTS = 20
_MOST_BYTES = 2 * 2**20  # of attachments
_LONGEST_BODY = 6000  # the card must show all of it
_AND = re.compile(r"(?<=\w)和(?=[a-z我])|(?<=[a-z我])和|(?<=\w\w)和(?=\w\w)")  # not the one in 李和平
# A note's first or last clause may be said to the bot. Without a word that points, 附上发票 is said to the reader.
_ENCLOSING = (
    r"(?:并且?|再|顺便)?(?:附上|附带|带上(?!这)|附件[是：:])"
    r"((?:刚才|刚刚|上面|这[个张份])[^，,。；;\s]{0,6}(?:表格?|图|结果|[清名]单|数据|excel)|结果|excel|(?:柱状|折线|饼)图)"
)
_ENCLOSES = re.compile(rf"^{_ENCLOSING}(?:[，,。；;\s]+说?|$)|[，,。；;\s]+{_ENCLOSING}。?$", re.IGNORECASE)
_THE_RESULT = re.compile("(?:结果|表格?|[清名]单|数据|这[个些]|它)$")
_CHART_KINDS = {"柱": "柱状图", "折线": "折线图", "饼": "饼图"}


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
    ctx: Context, to: str, subject: str = "", text: str = "", with_result: bool = False, attach: str = ""
) -> tuple[Draft, list[File]]:
    recipients = _recipients(ctx, to)
    if clause := _ENCLOSES.search(text):
        text, attach = _ENCLOSES.sub("", text), clause[1] or clause[2]
    paragraphs = ["\n".join(map(escape, text.splitlines()))] if text else []
    attached: list[_Attached] = []
    source = ""
    if with_result or attach or not text:
        results = ctx.results()
        if not results:
            if text or attach:
                raise SkillError("还没有可以附上的结果，请先查一下。", "no_result")
            raise NeedsInput("邮件里写什么？", "text")
        made = [(file, "") for result in results for file in result.files]
        if asked_for := _file_asked_for(ctx, attach, made):
            made += [] if asked_for in made else [asked_for]
            results = [result for result in results if rows_of(result)] or results  # what the file is made of
        shown = next((result for result in reversed(results) if not result.files), results[-1])
        title = title_of(ctx, shown, otherwise="小办的回答")
        subject, source = subject or title, f"刚才的结果（{title}）"
        message, attached = _with_every_row(ctx, shown, made)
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


def _file_asked_for(ctx: Context, words: str, made: list[_Attached]) -> _Attached | None:
    """A file is not kept beyond its turn, so an earlier one is made again, and the card says so."""
    if "图" in words:
        skill, suffix = "draw_chart", ".png"
        args = {"kind": next((kind for word, kind in _CHART_KINDS.items() if word in words), "")}
    elif re.search("excel|xlsx|导出", words, re.IGNORECASE):
        skill, suffix, args = "export_table", ".xlsx", {}
    elif not words or _THE_RESULT.search(words):
        return None
    elif made and words.endswith("文件"):
        return made[-1]
    else:
        can = "邮件只能附上刚查到的结果，或用它重新生成的 Excel 和图，比如“把Excel发邮件给陈静”。"
        raise SkillError(f"我手上没有“{escape(words)}”。{can}", "not_found")
    if at_hand := [each for each in made if each[0].name.endswith(suffix)]:
        return at_hand[-1]
    result = ctx.call(skill, **args)
    if not result.files:
        raise SkillError(result.message, "no_file")
    summary = result.message.partition("\n")[0].rstrip("。")
    return result.files[0], f"（重新生成，可能与之前的不同：{summary}）"


def _with_every_row(ctx: Context, result: Result, made: list[_Attached]) -> tuple[str, list[_Attached]]:
    """The mail's text and files. Where the message shows part of a table, a workbook holds all of it."""
    files = list(made)
    if not is_cut_short(result):
        return result.message, files
    table = whole_table(ctx, result)
    if not any(file.name.endswith(".xlsx") for file, _ in made):
        files.append((ctx.connection("sheets").workbook(table.title, table.rows), f"（{table.extent}）"))
    return f"{without_paging(result.message, '正文没有列出')}\n\n表格见附件（{table.extent}）。", files


def _recipients(ctx: Context, words: str) -> list[str]:
    names = re.findall(r"[^、,，;；\s]+", _AND.sub("、", words))
    if not 0 < len(names) <= _MOST_RECIPIENTS:
        raise SkillError(f"收件人要有 1 到 {_MOST_RECIPIENTS} 个。", "invalid_arguments")
    return list(dict.fromkeys(name if "@" in name else address_of(ctx, name, len(names) > 1) for name in names))
