"""PDF files, whose structure must be told from how they look."""

import io

import pytest
from PIL import Image
from reportlab import platypus
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from adapters.files import ocr
from adapters.files.documents import UnreadableError, pdf, read_content
from adapters.files.documents.formats import Format
from adapters.files.documents.reading import read_as
from adapters.files.printed import ordinary

FONT = "STSong-Light"
pdfmetrics.registerFont(UnicodeCIDFont(FONT))
CLAUSE = "员工因公出差应当事先提交申请，经直属上级批准后方可预订行程，紧急情况下可以先口头请示，返回后补办。" * 3


def words(text, size=11):
    return platypus.Paragraph(
        text, ParagraphStyle("", fontName=FONT, fontSize=size, leading=size * 1.6, wordWrap="CJK")
    )


def furnish(canvas, _):
    canvas.setFont(FONT, 9)
    canvas.drawString(70, 800, "示例公司 内部资料")
    canvas.drawString(280, 30, f"第 {canvas.getPageNumber()} 页 共 3 页")
    canvas.saveState()
    canvas.rotate(40)
    canvas.drawString(400, 200, "严禁外传")
    canvas.restoreState()


def handbook():
    font = ("FONT", (0, 0), (-1, -1), FONT)
    rows = [["类别", "城市", "标准"], ["一类", "北京", "500"], ["", "上海", "520"]]
    rows += [["二类", f"城市{number}", "380"] for number in range(36)]
    ruled = [font, ("GRID", (0, 0), (-1, -1), 0.5, "black"), ("SPAN", (0, 1), (0, 2))]
    story = [words("员工手册", 22), words("差旅", 16), words("第一条 每晚<strike>3</strike>4<u>80</u>元。")]
    story += [platypus.Spacer(1, 570), words(f"第二条 {CLAUSE}"), words("住宿", 16)]
    story += [platypus.Table(rows, 100, style=ruled, repeatRows=1), words("假期", 16)]
    story += [platypus.Table([["假别", "天数"], ["婚假", "10天"], ["丧假", "3天"]], 100, style=[font])]
    platypus.SimpleDocTemplate(saved := io.BytesIO()).build(story, onFirstPage=furnish, onLaterPages=furnish)
    return saved.getvalue()


def pages(*texts, **options):
    """None is a scanned page."""
    canvas = Canvas(saved := io.BytesIO(), **options)
    for text in texts:
        if text is None:
            canvas.drawImage(ImageReader(Image.new("L", (8, 8), 200)), 0, 0, 595, 842)
        else:
            canvas.drawString(70, 600, text)
        canvas.showPage()
    canvas.save()
    return saved.getvalue()


def test_a_pdf_gives_whole_clauses_and_rows_and_none_of_its_furniture():
    document = read_content("a.pdf", handbook())
    found = [(passage.place, passage.text) for passage in document.passages]
    assert found[:4] == [
        ("差旅 > 第一条（第 1 页）", "第一条 每晚480元。"),
        ("差旅 > 第二条（第 1 页）", f"第二条 {CLAUSE}"),
        ("住宿（第 2 页）", "类别：一类；城市：北京；标准：500"),
        ("住宿（第 2 页）", "类别：一类；城市：上海；标准：520"),
    ]
    assert found[39:] == [
        ("住宿（第 3 页）", "类别：二类；城市：城市35；标准：380"),
        ("假期（第 3 页）", "假别：婚假；天数：10天"),
        ("假期（第 3 页）", "假别：丧假；天数：3天"),
    ]
    assert (document.title, document.gaps) == ("员工手册", [])


def test_scanned_pages_are_named(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    document = read_as(Format.PDF, pages("Hello.", None, None, "", None))
    assert document.text == "第 1 页\nHello." and "第 2-3, 5 页是扫描件" in document.gaps[0].chinese
    with pytest.raises(UnreadableError, match=r"\[ocr\]"):
        read_as(Format.PDF, pages(None))


def test_a_pdf_that_cannot_be_read_says_why(monkeypatch):
    with pytest.raises(UnreadableError, match="password"):
        read_content("a.pdf", pages("Hello.", encrypt="secret"))
    with pytest.raises(UnreadableError, match="damaged"):
        read_as(Format.PDF, pages("Hello.")[:300])
    monkeypatch.setattr(pdf, "MOST_PAGES", 1)
    with pytest.raises(UnreadableError, match="more than 1 pages"):
        read_as(Format.PDF, pages("a", "b"))


def test_radicals_that_stand_in_for_characters_are_replaced():
    assert ordinary("部⻔的⼈员，⻋票①ﬁle") == "部门的人员，车票①file"
