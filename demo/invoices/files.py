"""A sample invoice as a PDF, an OFD or a picture."""

import io
import zipfile
from collections.abc import Mapping
from contextlib import closing
from xml.sax.saxutils import escape

import pypdfium2  # type: ignore[import-untyped]
import zxingcpp
from PIL import Image
from reportlab.lib.utils import ImageReader  # type: ignore[import-untyped]
from reportlab.pdfbase import cidfonts, pdfmetrics  # type: ignore[import-untyped]
from reportlab.pdfgen.canvas import Canvas  # type: ignore[import-untyped]

from demo.invoices.faces import HEIGHT, WIDTH, Run, face
from demo.invoices.sample import Sample
from demo.invoices.xmls import xml

_FONT = "STSong-Light"  # not embedded: a viewer uses a Chinese font of its own
_MM = 25.4 / 72


def pdf(*samples: Sample, per_page: int = 1, with_qr: bool = True, with_xml: bool = True) -> bytes:
    """A railway ticket has its XML embedded, unless `with_xml` is off, as after printing to a PDF."""
    pdfmetrics.registerFont(cidfonts.UnicodeCIDFont(_FONT))
    canvas = Canvas(drawn := io.BytesIO(), pagesize=(WIDTH, HEIGHT * per_page), invariant=True)
    for at, sample in enumerate(samples):
        top = HEIGHT * (per_page - at % per_page)
        labels, values = face(sample)
        for run in [*labels, *values]:
            canvas.setFont(_FONT, run.size)
            canvas.drawString(run.x, top - run.y, run.text)
        if with_qr:
            code = zxingcpp.create_barcode(sample.qr, zxingcpp.BarcodeFormat.QRCode).to_image(scale=6)
            canvas.drawImage(ImageReader(Image.fromarray(code)), 15, top - 85, 72, 72)
        if (at + 1) % per_page == 0:
            canvas.showPage()
    canvas.save()
    with closing(pypdfium2.PdfDocument(drawn.getvalue())) as document:
        for sample in samples:
            if sample.kind == "railway" and with_xml:
                document.new_attachment(f"rai_issuer_{sample.number}.xml").set_data(xml(sample))
        document.save(saved := io.BytesIO())
    return saved.getvalue()


def picture(*samples: Sample, width: int = 1200, turned: float = 0, form: str = "PNG", with_qr: bool = True) -> bytes:
    """A screenshot or, turned by some degrees and as a JPEG, a photo. Its words need a Chinese font on the system."""
    with closing(pypdfium2.PdfDocument(pdf(*samples, per_page=len(samples), with_qr=with_qr))) as document:
        page = document[0].render(scale=width / WIDTH).to_pil().convert("RGB")
    page.rotate(turned, Image.Resampling.BICUBIC, expand=True, fillcolor="grey").save(saved := io.BytesIO(), form)
    return saved.getvalue()


def ofd(sample: Sample, with_tags: bool = True) -> bytes:
    """Tickets and older invoices have their XML attached. A 数电 invoice has only tags that point into its page."""
    labels, values = face(sample)
    is_attached = sample.kind in ("older", "railway", "air")
    metadata = {"发票号码": sample.printed_number, "开票日期": f"{sample.issued:%Y年%m月%d日}"}
    data = "".join(f'<ofd:CustomData Name="{name}">{text}</ofd:CustomData>' for name, text in metadata.items())
    lists = "<ofd:Attachments>Attachs/Attachments.xml</ofd:Attachments>" if is_attached else ""
    lists += "<ofd:CustomTags>Tags/CustomTags.xml</ofd:CustomTags>" if with_tags else ""
    parts = {
        "OFD.xml": _part(
            "OFD",
            f"<ofd:DocBody><ofd:DocInfo><ofd:CustomDatas>{data}</ofd:CustomDatas></ofd:DocInfo>"
            "<ofd:DocRoot>Doc_0/Document.xml</ofd:DocRoot></ofd:DocBody>",
        ),
        "Doc_0/Document.xml": _part(
            "Document",
            '<ofd:CommonData><ofd:TemplatePage ID="2" BaseLoc="Tpls/Tpl_0/Content.xml"/></ofd:CommonData>'
            f'<ofd:Pages><ofd:Page ID="1" BaseLoc="Pages/Page_0/Content.xml"/></ofd:Pages>{lists}',
        ),
        "Doc_0/Tpls/Tpl_0/Content.xml": _part("Page", _content(labels, first_id=500)),
        "Doc_0/Pages/Page_0/Content.xml": _part(
            "Page", '<ofd:Template TemplateID="2"/>' + _content(values, first_id=10)
        ),
    }
    if with_tags:
        pointers: dict[str, str] = {}
        for number, run in enumerate(values, start=10):
            pointers[run.tag] = pointers.get(run.tag, "") + f'<ofd:ObjectRef PageRef="1">{number}</ofd:ObjectRef>'
        tags = "".join(f"<ofd:{tag}>{inside}</ofd:{tag}>" for tag, inside in pointers.items() if tag)
        parts["Doc_0/Tags/CustomTag.xml"] = _part("root", tags)
        parts["Doc_0/Tags/CustomTags.xml"] = _listing("CustomTag", "CustomTag.xml")
    if is_attached:
        parts["Doc_0/Attachs/original_invoice.xml"] = xml(sample)
        parts["Doc_0/Attachs/Attachments.xml"] = _listing("Attachment", "/Doc_0/Attachs/original_invoice.xml")
    return zipped(parts)


def _part(root: str, inside: str) -> bytes:
    return f'<ofd:{root} xmlns:ofd="http://www.ofdspec.org/2016">{inside}</ofd:{root}>'.encode()


def _listing(entry: str, file: str) -> bytes:
    return _part(f"{entry}s", f"<ofd:{entry}><ofd:FileLoc>{file}</ofd:FileLoc></ofd:{entry}>")


def _content(runs: list[Run], first_id: int) -> str:
    objects = "".join(
        f'<ofd:TextObject ID="{number}" Size="{run.size * _MM:.2f}" '
        f'Boundary="{run.x * _MM:.2f} {(run.y - run.size) * _MM:.2f} {len(run.text) * run.size * _MM:.2f} 8">'
        f'<ofd:TextCode X="0" Y="{run.size * _MM:.2f}">{escape(run.text)}</ofd:TextCode></ofd:TextObject>'
        for number, run in enumerate(runs, start=first_id)
    )
    return f"<ofd:Content><ofd:Layer>{objects}</ofd:Layer></ofd:Content>"


def zipped(files: Mapping[str, bytes]) -> bytes:
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return saved.getvalue()
