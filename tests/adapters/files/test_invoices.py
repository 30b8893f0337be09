"""Invoices in each form that people forward."""

import io
import re
import zipfile
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from adapters.files import ocr, photos
from adapters.files.invoices import Kind, Source, UnreadableError, read_invoices, values
from adapters.files.invoices.qr import from_qr
from adapters.files.invoices.reading import read_here
from adapters.files.printed import Phrase
from demo.invoices import Sample, ofd, pdf, picture, xml, zipped
from demo.invoices.faces import face

HOTEL = Sample()
MEAL = Sample(
    "special", "26000000000000000002", seller="Example Foods Ltd", amount=Decimal("10.10"), tax=Decimal("0.60")
)
OLDER = Sample("older")
RED = Sample(number="26000000000000000003", amount=Decimal("-100.00"), tax=Decimal("-6.00"), reverses=HOTEL.number)
PRIVATE = Sample(buyer="张三", buyer_tax_id="", tax=Decimal("0.00"))
RAILWAY, AIR = Sample("railway"), Sample("air")
HAS_OCR = ocr.is_installed()
FORMS = {
    "xml": xml,
    "ofd": ofd,
    "ofd with no tags": lambda sample: ofd(sample, with_tags=False),
    "pdf": pdf,
}


@pytest.fixture(autouse=True)
def without_ocr(monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)


def one(content):
    (invoice,) = read_here("发票", content).invoices
    return invoice


def said(each):
    return (each.issued, each.seller, each.buyer, each.buyer_tax_id, each.amount, each.tax, each.total)


def changed(archive, change):
    opened = zipfile.ZipFile(io.BytesIO(archive))
    return zipped({name: change(name, opened.read(name)) for name in opened.namelist()})


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("sample", [HOTEL, MEAL, OLDER, RED, PRIVATE, RAILWAY, AIR], ids=lambda sample: sample.kind)
def test_every_form_of_an_invoice_reads_the_same(sample, form):
    invoice = one(FORMS[form](sample))
    assert said(invoice) == said(sample) and (invoice.number, invoice.code) == (sample.printed_number, sample.code)
    assert (invoice.missing, invoice.doubts) == ([], [])
    assert (invoice.is_red, invoice.reverses) == (sample is RED, sample.reverses)
    assert invoice.kind == {"special": Kind.SPECIAL, "railway": Kind.RAILWAY, "air": Kind.AIR}.get(
        sample.kind, Kind.ORDINARY
    )
    if sample in (RAILWAY, AIR):
        assert invoice.traveller == "张三"
    elif sample is not OLDER:
        assert (invoice.items, invoice.seller_tax_id) == ((sample.item,), sample.seller_tax_id)


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("UTF-8", "GBK").encode("gbk"),
        lambda text: text.replace("UTF-8", "UTF-16").encode("utf-16"),
        lambda text: ("\r\n" + re.sub("(?<!\\?)>", ">\r\n  ", text)).encode(),
        lambda text: text.replace("<EInvoice>", '<EInvoice xmlns="urn:x">').replace(">1060.00<", ">1,060<").encode(),
        lambda text: re.sub("<InvoiceNumber>[0-9]*", "<InvoiceNumber>", text).encode(),
    ],
)
def test_xml_reads_the_same_however_it_was_saved(saved):
    assert one(saved(xml(HOTEL).decode())) == one(xml(HOTEL))


def test_what_is_not_there_is_named_and_never_worked_out():
    invoice = one(re.sub(rb"<(TotalTax-includedAmount|BuyerName)>[^<]*", rb"<\1>", xml(HOTEL)))
    assert (invoice.total, invoice.missing) == (None, ["购买方", "价税合计"])
    ticket = one(pdf(RAILWAY, with_xml=False))
    assert (ticket.total, ticket.travel_day, ticket.traveller) == (RAILWAY.total, RAILWAY.issued, "张三")
    assert ticket.missing == ["销售方", "金额", "税额"]


def test_an_ofd_needs_only_its_tags_and_gets_past_a_broken_part():
    unlabelled = changed(ofd(HOTEL), lambda name, part: b"<broken" if "Tpl_0" in name else b"\xef\xbb\xbf" + part)
    assert said(one(unlabelled)) == said(HOTEL)


def test_figures_that_disagree_are_doubted():
    assert one(xml(replace(HOTEL, stated_total=Decimal("1600.00")))).doubts == [
        "各项相加是 1,060.00 元，价税合计却是 1,600.00 元"
    ]
    assert one(xml(HOTEL).replace("陆拾".encode(), "柒拾".encode())).doubts == [
        "大写是 1,070.00 元，小写却是 1,060.00 元"
    ]
    edited = changed(ofd(OLDER), lambda name, part: part.replace(b"1060", b"9060") if "Page_0" in name else part)
    assert (one(edited).total, one(edited).doubts) == (OLDER.total, ["价税合计在文件的不同地方不一致"])


@pytest.mark.parametrize("per_page", [1, 2])
def test_a_pdf_may_hold_several(per_page):
    assert list(map(said, read_here("a.pdf", pdf(HOTEL, MEAL, per_page=per_page, with_qr=per_page == 1)).invoices)) == [
        said(HOTEL),
        said(MEAL),
    ]


@pytest.mark.parametrize("options", [{}, {"width": 750, "form": "JPEG"}, {"turned": 97, "form": "JPEG"}])
def test_a_picture_gives_what_its_code_holds(options):
    invoice = one(picture(HOTEL, **options))
    assert (invoice.key, invoice.issued, invoice.total) == (HOTEL.number, HOTEL.issued, HOTEL.total)
    assert invoice.missing == ["销售方", "购买方", "金额", "税额"]


def test_a_codes_figure_is_the_total_only_for_the_kinds_that_say_so():
    assert replace(HOTEL, amount=Decimal(100), tax=Decimal(6)).qr == "01,32,,26000000000000000001,106.00,20260105,,5788"
    older, unknown = from_qr(f"{OLDER.qr},"), from_qr(HOTEL.qr.replace(",32,", ",99,"))
    assert (older.key, older.amount, older.total) == ("000000000001-00000001", OLDER.amount, None)
    assert (unknown.amount, unknown.total, from_qr("https://example.com/a,b,c,d,e,f")) == (None, None, None)


@pytest.mark.parametrize(
    ("misread", "with_qr", "figures"),
    [
        ({}, False, (HOTEL.amount, HOTEL.total)),
        ({"1000.00": "7000.00"}, False, (None, HOTEL.total)),
        ({"1060.00": "1080.00"}, False, (None, None)),
        ({"1060.00": "1080.00", HOTEL.number: "26000000000000000007"}, True, (HOTEL.amount, HOTEL.total)),
    ],
)
def test_a_recognised_figure_is_kept_only_if_another_bears_it_out(misread, with_qr, figures, monkeypatch):
    runs = [run for runs in face(HOTEL) for run in runs]
    seen = [Phrase(misread.get(text, text), x, y - size, x + size * len(text), y) for x, y, text, _, size in runs]
    monkeypatch.setattr(ocr, "is_installed", lambda: True)
    monkeypatch.setattr(ocr, "recognise", lambda _: seen)
    invoice = one(picture(HOTEL, with_qr=with_qr))
    assert (invoice.number, invoice.buyer, invoice.amount, invoice.total) == (HOTEL.number, HOTEL.buyer, *figures)
    assert invoice.doubts[0].startswith("销售方、购买方是从图片" if with_qr else "内容是从图片")


@pytest.mark.skipif(not HAS_OCR, reason="needs the ocr extra")
def test_ocr_reads_what_the_code_lacks():
    (invoice,) = read_invoices("a.jpg", picture(HOTEL, turned=92, form="JPEG")).invoices
    assert (invoice.buyer, invoice.tax, invoice.total) == (HOTEL.buyer, HOTEL.tax, HOTEL.total)


def test_a_zip_gives_each_invoice_once_and_names_what_it_could_not_read():
    files = {"XXXX.pdf": pdf(HOTEL), "a.xml": xml(HOTEL), "b.zip": zipped({"b.ofd": ofd(MEAL)})}
    files |= {"坏.pdf": b"%PDF-1.7 cut", "__MACOSX/._a.xml": b"x", "说明.txt": b"hello"}
    reading = read_invoices("发票.zip", zipped(files).replace(b"XXXX", "住宿".encode("gbk")))
    assert [(each.total, each.source, each.files) for each in reading.invoices] == [
        (HOTEL.total, Source.XML, ("发票.zip/a.xml", "发票.zip/住宿.pdf")),
        (MEAL.total, Source.OFD, ("发票.zip/b.zip/b.ofd",)),
    ]
    assert [gap.chinese[:11] for gap in reading.gaps] == ["坏.pdf：文件已损坏", "说明.txt：这种文件"]


def blank(width, height):
    Image.new("1", (width, height), 1).save(saved := io.BytesIO(), "PNG")
    return saved.getvalue()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "已损坏"),
        (lambda: xml(HOTEL)[:300], "已损坏"),
        (lambda: ofd(HOTEL)[:900], "已损坏"),
        (lambda: blank(500, 500)[:60], "已损坏"),
        (lambda: b'<!DOCTYPE a [<!ENTITY b "c">]><EInvoice>&b;</EInvoice>', "已损坏"),
        (lambda: b"<order><id>1</id></order>", "没有读到发票"),
        (lambda: blank(50, 50), "二维码"),
        (lambda: blank(1001, 1000), "超过 100 万像素"),
        (lambda: zipped({"a.xml": xml(HOTEL), "b.pdf": bytes(31 << 20)}), "解压后超过 30 MB"),
        (lambda: zipped({f"{at}.xml": b"" for at in range(151)}), "超过 150 个文件"),
        (lambda: zipped({"a": zipped({"b": zipped({"c": zipped({"d": xml(HOTEL)})})})}), "3 层以上"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(content, cause, monkeypatch):
    monkeypatch.setattr(photos, "MOST_MEGAPIXELS", 1)
    with pytest.raises(UnreadableError) as raised:
        read_here("发票.pdf", content())
    assert cause in raised.value.problem.chinese


def test_values_are_read_as_invoices_print_them():
    assert [str(values.money(text)) for text in ("´ 1,200.5", "￥-3", "-¥.50", "106.0000", "1.234", "1,20", "NaN")] == [
        *("1200.50", "-3.00", "-0.50", "106.00"),
        *["None"] * 3,
    ]
    assert {values.in_words(text) for text in ("壹拾圆零柒角整", "拾元柒角", "ⓧ壹拾元柒角正")} == {Decimal("10.70")}
    days = ("2026 年 01 月 05 日", "2026-1-5 09:30:00", "20260105", "2026-01-05T09:30")
    assert set(map(values.day, days)) == {date(2026, 1, 5)} and values.day("2026-02-30") is None


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.integers(-(10**11) + 1, 10**11 - 1))
def test_any_total_in_words_reads_back(cents):
    total = Decimal(cents) / 100
    assert values.in_words(Sample(stated_total=total).total_in_words) == total
