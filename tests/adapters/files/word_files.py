"""Word files, with the XML that Word writes for what python-docx cannot make."""

import io
import zipfile

W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
R = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
NAMESPACES = (
    f'xmlns:w="{W}" xmlns:r="{R}" xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" '
    'xmlns:wps="http://schemas.microsoft.com/office/word/2010/wordprocessingShape" '
    'xmlns:wp="http://schemas.openxmlformats.org/drawingml/2006/wordprocessingDrawing" '
    'xmlns:a="http://schemas.openxmlformats.org/drawingml/2006/main" xmlns:v="urn:schemas-microsoft-com:vml"'
)
TRACKED = 'w:id="1" w:author="HR" w:date="2026-01-05T00:00:00Z"'
# Chinese Word numbers its styles' ids, and keeps their English names.
STYLES = (
    '<w:style w:type="paragraph" w:default="1" w:styleId="a"><w:name w:val="Normal"/></w:style>'
    '<w:style w:type="paragraph" w:styleId="a3"><w:name w:val="Title"/></w:style>'
    '<w:style w:type="paragraph" w:styleId="1"><w:name w:val="heading 1"/>'
    '<w:pPr><w:numPr><w:numId w:val="1"/></w:numPr><w:outlineLvl w:val="0"/></w:pPr></w:style>'
    '<w:style w:type="paragraph" w:styleId="a5"><w:name w:val="章名"/><w:basedOn w:val="1"/></w:style>'
    '<w:style w:type="paragraph" w:styleId="TOC1"><w:name w:val="toc 1"/></w:style>'
)


def level(number, form, text, more=""):
    return (
        f'<w:lvl w:ilvl="{number}"><w:start w:val="1"/><w:numFmt w:val="{form}"/>{more}'
        f'<w:lvlText w:val="{text}"/></w:lvl>'
    )


NUMBERING = (
    '<w:abstractNum w:abstractNumId="0">'
    + level(0, "chineseCountingThousand", "第%1章", '<w:pStyle w:val="1"/>')
    + level(1, "japaneseCounting", "第%2条", '<w:lvlRestart w:val="0"/>')
    + level(2, "chineseCounting", "（%3）")
    + '</w:abstractNum><w:abstractNum w:abstractNumId="1">'
    + level(0, "decimal", "%1.")
    + level(1, "decimal", "%1.%2")
    + '</w:abstractNum><w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
    '<w:num w:numId="2"><w:abstractNumId w:val="1"/></w:num><w:num w:numId="3"><w:abstractNumId w:val="1"/>'
    '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
)


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def inserted(text):
    return f"<w:ins {TRACKED}>{run(text)}</w:ins>"


def deleted(text):
    return f"<w:del {TRACKED}><w:r><w:delText>{text}</w:delText></w:r></w:del>"


def paragraph(*parts, style="", number=None, properties=""):
    """`number` is a list's id and a level of it."""
    named = f'<w:pStyle w:val="{style}"/>' if style else ""
    listed = '<w:numPr><w:ilvl w:val="{1}"/><w:numId w:val="{0}"/></w:numPr>'.format(*number) if number else ""
    runs = "".join(part if part.startswith("<") else run(part) for part in parts)
    return f"<w:p><w:pPr>{named}{listed}{properties}</w:pPr>{runs}</w:p>"


def text_box(text):
    """Word saves it twice, the second time for older readers."""
    content = f"<w:txbxContent>{paragraph(text)}</w:txbxContent>"
    return (
        '<w:r><mc:AlternateContent><mc:Choice Requires="wps"><w:drawing><wp:inline>'
        '<wp:extent cx="2000000" cy="400000"/><wp:docPr id="1" name="文本框 1"/><a:graphic>'
        '<a:graphicData uri="http://schemas.microsoft.com/office/word/2010/wordprocessingShape"><wps:wsp>'
        f"<wps:txbx>{content}</wps:txbx></wps:wsp></a:graphicData></a:graphic></wp:inline></w:drawing></mc:Choice>"
        f"<mc:Fallback><w:pict><v:shape><v:textbox>{content}</v:textbox></v:shape></w:pict></mc:Fallback>"
        "</mc:AlternateContent></w:r>"
    )


def cell(content="", across=1, down=""):
    merge = {"": "", "begins": '<w:vMerge w:val="restart"/>', "continues": "<w:vMerge/>"}[down]
    inside = content if content.startswith("<") else paragraph(content)
    return f'<w:tc><w:tcPr><w:gridSpan w:val="{across}"/>{merge}</w:tcPr>{inside}</w:tc>'


def table(*rows):
    cells = ("".join(each if each.startswith("<") else cell(each) for each in row) for row in rows)
    grid = '<w:gridCol w:w="2400"/>' * 3
    return f"<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def docx(*body, **replaced):
    """A part given as None is left out, though the package still refers to it."""
    parts = {"styles": STYLES, "numbering": NUMBERING, "footnotes": ""} | replaced
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    types = "".join(f'<Override PartName="/word/{name}.xml" ContentType="{kind}.{name}+xml"/>' for name in parts)
    links = "".join(f'<Relationship Id="{name}" Type="{R}/{name}" Target="{name}.xml"/>' for name in parts)
    links += f'<Relationship Id="oa" Type="{R}/hyperlink" Target="https://oa.example/leave" TargetMode="External"/>'
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(
            "[Content_Types].xml",
            f'<Types xmlns="{PACKAGE}/content-types"><Default Extension="rels" '
            'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
            f'<Override PartName="/word/document.xml" ContentType="{kind}.document.main+xml"/>{types}</Types>',
        )
        main = f'<Relationship Id="main" Type="{R}/officeDocument" Target="word/document.xml"/>'
        for name, inside in (("_rels/.rels", main), ("word/_rels/document.xml.rels", links)):
            archive.writestr(name, f'<Relationships xmlns="{PACKAGE}/relationships">{inside}</Relationships>')
        for name, inside in ({"document": f"<w:body>{''.join(body)}</w:body>"} | parts).items():
            if inside is not None:
                archive.writestr(f"word/{name}.xml", f"<w:{name} {NAMESPACES}>{inside}</w:{name}>")
    return saved.getvalue()


HANDBOOK = (
    paragraph("差旅管理办法", style="a3"),
    paragraph("总则", style="1"),
    paragraph("本办法适用于全体员工。", number=(1, 1)),
    paragraph("住宿", style="a5"),
    paragraph("省会城市每晚", deleted("3"), inserted("4"), "80元。", number=(1, 1)),
    paragraph("报销时须提交下列材料：", number=(1, 1)),
    paragraph("发票；", number=(1, 2)),
    paragraph("行程单。", number=(1, 2)),
    paragraph(text_box("紧急情况请拨打分机8001。")),
    table(
        [cell("城市", down="begins"), cell("每晚标准", across=2)],
        [cell(down="continues"), "员工", "经理"],
        ["北京", "500元", cell("650元", down="begins")],
        ["上海", "520元", cell(down="continues")],
        ["香港", cell(table(["季节", "上限"], ["旺季", "900元"]) + paragraph(), across=2)],
    ),
)
