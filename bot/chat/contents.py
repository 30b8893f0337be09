"""What a file that someone sent holds: a table, a document's text, invoices, or what a picture or recording says."""

import mimetypes
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import structlog

from adapters.errors import RemoteError
from adapters.files import documents, invoices
from adapters.files.grids import TableError
from adapters.files.invoices import Invoice
from adapters.files.photos import picture_format
from adapters.files.problems import UnreadableError
from adapters.files.tables import read_table
from adapters.speech import Transcriber, is_recording
from adapters.vision import Vision
from egress.compose import escape
from egress.files import File

log = structlog.get_logger()

LONGEST_TEXT = 4000

_TABLES = (".csv", ".tsv", ".xlsx", ".xls")
_TABLE_READER, _INVOICE_READER = "read_table_file", "read_invoice"
_ROWS_OUTLINED, _GAPS_NAMED, _LONGEST_ECHO = 5, 2, 200
_MAY_HOLD_AN_INVOICE = re.compile(r"发\s*票|客\s*票|价税")
_ASK = "想问它什么？"


class UselessError(Exception):
    """Nothing can be made of a file. The message is Markdown for its sender."""


@dataclass(frozen=True)
class Contents:
    receipt: str  # Markdown, for a sender who has asked nothing yet
    text: str  # goes with their next question, as data
    next_step: str = _ASK
    invoices: Sequence[Invoice] = ()


def of_text(text: str, name: str, gaps: str = "") -> Contents:
    cut = f"它比较长，我只读了前 {LONGEST_TEXT} 字。" if len(text) >= LONGEST_TEXT else ""
    # The model too must know that it has only a part.
    return Contents(f"收到{name}。{cut}{gaps}", f"{text[:LONGEST_TEXT]}\n{cut}{gaps}".strip())


def named(file: File, stem: str) -> File:
    """A picture comes from a chat with no name, or one that says nothing. An office system needs its extension."""
    if not (form := picture_format(file.content)):
        return file
    media_type = f"image/{form}"
    return File(f"{stem}{mimetypes.guess_extension(media_type) or f'.{form}'}", file.content, media_type)


class FileReader:
    def __init__(self, vision: Vision | None, speech: Transcriber | None) -> None:
        self._vision = vision
        self._speech = speech

    def read(self, file: File, is_voice: bool = False) -> Contents:
        """Raises UselessError."""
        name, suffix = f"《{escape(file.name)}》", Path(file.name).suffix.lower()
        try:
            if picture_format(file.content):
                return self._picture(file)
            if is_voice or is_recording(file.name):
                heard = self.hear(file)
                return replace(of_text(heard, "录音"), receipt=f"收到录音，我听到：{_echo(heard)}\n\n")
            if suffix in _TABLES:
                return Contents(f"收到{name}。", _outline(file), "可以对我说“读一下这个表格”。")
            if suffix in invoices.SUFFIXES - documents.SUFFIXES or not suffix:
                return _of_invoices(file, invoices.read_invoices(file.name, file.content))
            return _document(file, name, suffix in invoices.SUFFIXES)
        except UnreadableError as error:
            log.warning("a file cannot be read", reason=error.problem.reason)
            what = "发票" if suffix in invoices.SUFFIXES - documents.SUFFIXES else "文字"
            raise UselessError(f"我没能从{name}里读出{what}：{escape(error.problem.chinese)}。") from None

    def hear(self, recording: File) -> str:
        """Raises UselessError."""
        if self._speech is None:
            raise UselessError("我还听不了语音，请发文字给我，也可以用输入法的语音转文字。")
        try:
            said = self._speech.transcribe(recording)
        except RemoteError as error:
            log.warning("a recording was not transcribed", error=str(error))
            raise UselessError("语音识别暂时用不了，请发文字给我。") from None
        if not re.search(r"\w", said):
            raise UselessError("这段语音我没听清，请再说一遍，或者发文字给我。")
        return said

    def _picture(self, file: File) -> Contents:
        """One that says nothing to us is kept all the same, since a request may need it attached."""
        try:
            found = invoices.read_invoices(file.name, file.content).invoices
        except UnreadableError as error:
            if error.problem.reason != invoices.NO_CODE:
                raise
            found = []
        text, why_not = "", "图片我只认得发票上的二维码，这张里没有。是发票的话请发原文件，别的内容请发文字给我。"
        if self._vision and (not found or any(each.missing for each in found)):
            try:
                sight = self._vision.look(file.content)
                text, found = sight.text, invoices.reconciled(found, sight.invoices)
            except RemoteError as error:
                log.warning("the vision model did not read a picture", error=str(error))
            why_not = "看图的服务暂时用不了，请稍后再发一次，或者发文字给我。"
        if found:
            return _of_invoices(file, invoices.Reading(found, []))
        if text:
            return replace(of_text(text, "图片"), receipt=f"收到图片，我看到：{_echo(text)}\n\n")
        return Contents(f"收到图片。{why_not}", "（一张图片，没有读出内容）", next_step="")


def _document(file: File, name: str, may_be_an_invoice: bool) -> Contents:
    """Looking for invoices draws every page, so it is done only where the text suggests one, or there is none."""
    try:
        document = documents.read_content(file.name, file.content, enough=LONGEST_TEXT)
    except UnreadableError:
        if may_be_an_invoice and (reading := _any_invoices(file)):
            return _of_invoices(file, reading)
        raise
    contents = of_text(document.text, name, _sentences(gap.chinese for gap in document.gaps))
    if may_be_an_invoice and _MAY_HOLD_AN_INVOICE.search(document.text) and (reading := _any_invoices(file)):
        with_invoices = _of_invoices(file, reading)
        return replace(with_invoices, text=f"{with_invoices.text}\n{contents.text}")
    return contents


def _any_invoices(file: File) -> invoices.Reading | None:
    try:
        return invoices.read_invoices(file.name, file.content)
    except UnreadableError:
        return None


def _of_invoices(file: File, reading: invoices.Reading) -> Contents:
    first, count = reading.invoices[0], len(reading.invoices)
    about = [first.seller or first.kind or "", "" if first.total is None else f"{first.total:,} 元"]
    read = f"：{escape('，'.join(filter(None, about)))}" if count == 1 and any(about) else ""
    gaps = _sentences(gap.chinese for gap in reading.gaps)
    return Contents(
        f"收到《{escape(file.name)}》，读到 {count} 张发票{read}。{gaps}",
        f"《{file.name}》里有 {count} 张发票，用 {_INVOICE_READER} 读取。发起报销时会自动带上。",
        "都发完后说“报销”，我来填单；说“看看发票”可以先核对。",
        reading.invoices,
    )


def _sentences(gaps: Iterable[str]) -> str:
    listed = list(gaps)
    more = f"另有 {len(listed) - _GAPS_NAMED} 处没有读到。" if len(listed) > _GAPS_NAMED else ""
    return "".join(f"{escape(gap)}。" for gap in listed[:_GAPS_NAMED]) + more


def _echo(text: str) -> str:
    line = " ".join(text.split())
    return escape(line if len(line) <= _LONGEST_ECHO else f"{line[:_LONGEST_ECHO]}…")


def _outline(file: File) -> str:
    """Enough of a table for the model to know what it is about. Its figures are for the skill to give."""
    about = f"表格文件《{file.name}》，用 {_TABLE_READER} 读取全部内容。"
    try:
        table = read_table(file.content)
    except TableError:
        return about  # the skill will say what is wrong with it
    sheets = f"工作表：{'、'.join(table.sheets)}。" if len(table.sheets) > 1 else ""
    sample: list[Sequence[object]] = [list(row.values()) for row in table.rows[:_ROWS_OUTLINED]]
    rows = (" | ".join("" if cell is None else str(cell) for cell in row) for row in [table.columns, *sample])
    return "\n".join([f"{about}{sheets}共 {len(table.rows)} 行，下面是表头和前 {len(sample)} 行：", *rows])
