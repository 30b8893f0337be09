"""A reply that is too long for a chat, as a summary and a workbook that holds all of it."""

from egress import mail, sheets
from egress.document import Block, Heading, ItemList, Paragraph, Span, Table, text_of
from egress.files import File

_ROWS_SHOWN = 5
_ITEMS_SHOWN = 10
_MOST_SHEETS = 20  # further tables go with the text
_AND_SO_ON = Paragraph([[Span("……")]])


def shortened(blocks: list[Block]) -> list[Block]:
    short: list[Block] = []
    for block in blocks:
        match block:
            case Table() if len(block.rows) > _ROWS_SHOWN:
                count = _note(f"（共 {len(block.rows)} 行，这里是前 {_ROWS_SHOWN} 行）")
                short += [Table(block.header, block.rows[:_ROWS_SHOWN]), count]
            case ItemList() if short and short[-1] is _AND_SO_ON:
                pass  # a long list is parsed in several parts
            case ItemList() if len(block.items) > _ITEMS_SHOWN:
                short += [ItemList(block.items[:_ITEMS_SHOWN]), _AND_SO_ON]
            case _:
                short.append(block)
    return short


def notice(attachment: File) -> Block:
    return _note(f"内容较长，完整内容见附件《{attachment.name}》。")


def workbook(blocks: list[Block]) -> File:
    """A sheet for each table, and one for the text around them."""
    tables: list[sheets.Sheet] = []
    text: list[str] = []
    for block in blocks:
        if isinstance(block, Table) and len(tables) < _MOST_SHEETS:
            header, *rows = ([text_of(cell) for cell in row] for row in [block.header, *block.rows])
            tables.append(sheets.Sheet(f"表{len(tables) + 1}", header, rows))
            text.append(f"（见工作表“{tables[-1].name}”）")
        else:
            text += filter(None, mail.plain(block).split("\n"))
    prose = [sheets.Sheet("正文", ["正文"], [[line] for line in text])] if len(text) > len(tables) else []
    return sheets.workbook(text_of(blocks[0].line) if isinstance(blocks[0], Heading) else "完整内容", tables + prose)


def _note(text: str) -> Paragraph:
    return Paragraph([[Span(text)]])
