"""What holds for any Markdown. A chat client is played by markdown-it, which shares nothing with our parser."""

import io
import json
import re
import unicodedata
from html.parser import HTMLParser
from urllib.parse import urlsplit

import openpyxl
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.sdk import escape, link, table
from bot.wiring.platforms import RENDERERS
from egress import Policy, legacy, mail
from egress.document import text_of
from egress.parse import parse
from tests.support.markups import deliverable, render

OA = "oa.example.com"
POLICY = Policy(frozenset({OA}), frozenset(legacy.TAGS), legacy_limit=600)
LIMITS = {"wecom": 2048, "wecom-bot": 20480, "wecom-webhook": 4096, "dingtalk": 7000, "feishu": 26000}
CLIENT = MarkdownIt("commonmark").enable("table")
CLIENT.validateLink = lambda url: True
APP_CLIENT = MarkdownIt("commonmark").disable("emphasis")  # a WeCom app message has no italics

SYNTAX = ["*", "**", "_", "`", "```", "~~~", "|", "\\", "!", "[", "]", "](", "(", ")", ":", "<", ">", "&", '"', "="]
BLOCKS = [
    "\n",
    "\n\n",
    "\r",
    "---",
    "\n- ",
    "\n  - ",
    "\n1. ",
    "\n> ",
    "\n# ",
    "\n```\n",
    "\n|a|b|\n|-|-|\n|",
    " ",
    "\t",
]
ACTIVE = [
    *("<@all>", "@all>", "<font color=red>", "font>", "<script>", "<a href=x>", "<br>", "&lt;", "<think>", "</think>"),
    *("http://evil.example/x", "http:", "//evil.example", "dtmd://x", "dtmd", "javascript:x", "[x]: ", "![", "[x]("),
    *(f"https://{OA}/a", f"[制度](https://{OA}/a)", f"https://{OA}@evil.example", f"https://{OA}.evil.example"),
]
WORDS = ["字" * 700, "😀", "𠮷", "a", "1", "。", "\x02", "\x00", "\u202e", "\u200b", "\ud800"]
MARKDOWN = st.lists(st.sampled_from(SYNTAX + BLOCKS + ACTIVE + WORDS), min_size=4, max_size=40).map("".join)
CELL = st.lists(
    st.sampled_from([*SYNTAX, "\n", " ", "<@all>", "<br>", "字" * 200, "a", "1", "#", "-"]), max_size=6
).map("".join)


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text, self.unclosed = set(), [], "", []
        self.feed(html)
        self.close()

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes += attrs
        self.unclosed += [] if tag in ("br", "hr") else [tag]

    def handle_startendtag(self, tag, attrs):
        self.handle_starttag(tag, attrs)

    def handle_endtag(self, tag):
        assert self.unclosed.pop() == tag

    def handle_data(self, data):
        self.text += data


def outside_links(text):
    return re.sub(rf"https://{OA}/[\w:/.]*", "", text)


def squeezed(text):
    """Without the differences that a channel may make: spacing, and full-width twins."""
    return "".join(unicodedata.normalize("NFKC", text).split())


@settings(max_examples=300)
@example("a*<*@all> [x**a]**(//evil.example) <1@all>")
@given(MARKDOWN)
def test_every_chat_message_fits_and_holds_nothing_active(markdown):
    for markup, limit in LIMITS.items():
        for part in render(markdown, markup, POLICY):
            assert part.strip() and len(part.encode()) <= limit
            assert markup != "dingtalk" or len(json.dumps(part, ensure_ascii=False).encode()) < 14500
            assert not re.search(r"<[@A-Za-z/]|dtmd:|javascript:|://evil", outside_links(part))
            for block in CLIENT.parse(part):
                for token in [block, *(block.children or [])]:
                    assert token.type not in ("html_block", "html_inline", "image")
                    assert token.type != "link_open" or urlsplit(token.attrs["href"]).netloc == OA


@settings(max_examples=200)
@given(MARKDOWN)
def test_html_holds_only_harmless_tags_and_allowed_links(markdown):
    harmless = re.compile("html|body|p|br|hr|h[1-6]|strong|em|code|pre|a|[uo]l|li|blockquote|table|thead|tbody|t[rhd]")
    letter = mail.letter(markdown, markdown, POLICY)
    assert len(letter.subject.splitlines()) <= 1 and "://evil" not in outside_links(letter.plain + letter.html)
    for page in map(Page, [*render(markdown, "web", POLICY), letter.html]):
        assert all(map(harmless.fullmatch, page.tags))
        for name, value in page.attributes:
            assert urlsplit(value).netloc == OA if name == "href" else name in ("rel", "start", "style", "lang")


@given(MARKDOWN, st.frozensets(st.sampled_from(legacy.TAGS)) | st.just(POLICY.legacy_tags), st.integers(200, 4000))
def test_a_legacy_post_fits_in_gbk_with_only_the_listed_tags_all_closed(markdown, tags, limit):
    for part in render(markdown, "legacy", Policy(POLICY.link_hosts, tags, limit)):
        page = Page(part)
        assert len(part.encode("gbk")) <= limit
        assert page.tags <= tags and not page.attributes and not page.unclosed


@settings(max_examples=60)
@given(
    st.integers(1, 4).flatmap(
        lambda width: st.lists(st.lists(CELL, min_size=width, max_size=width), min_size=1, max_size=12)
    )
)
def test_no_cell_is_lost_and_each_reads_as_typed(texts):
    header, *rows = ([f"甲{y}行{x}列{text}乙" for x, text in enumerate(row)] for y, row in enumerate(texts))
    markdown = table([escape(cell) for cell in header], rows)
    cells = [squeezed(cell) for row in (header, *rows) for cell in row]
    for markup in RENDERERS:
        parts = render(markdown, markup, POLICY)
        if markup != "mail":
            client = APP_CLIENT if markup == "wecom" else CLIENT
            parts = [Page(client.render(part) if markup in LIMITS else part).text for part in parts]
        shown = squeezed("".join(parts))
        assert [cell for cell in cells if cell not in shown] == [], markup


@settings(max_examples=10)
@given(CELL, MARKDOWN)
def test_a_flood_becomes_few_messages_and_a_workbook_with_every_cell(text, after):
    rows = [[f"物料{n}", f"甲{text}乙" * 2] for n in range(150)]
    markdown = f"{table(['名称', '一段比较长的备注说明'], rows)}\n\n{after.replace('think', '')}"
    parts, (file,) = deliverable(markdown, "wecom", POLICY, files_allowed=True)
    assert len(parts) <= 3 and file.name in parts[-1]
    kept = list(openpyxl.load_workbook(io.BytesIO(file.content)).worksheets[0].values)[1:]
    assert kept == [(name, " ".join(note.split())) for name, note in rows]


@given(MARKDOWN.filter(lambda text: not re.search("[\x00\x02\u202e\u200b\ud800]", text)))
def test_escaped_text_reads_as_typed_also_as_a_label(text):
    typed = " ".join(text.split())
    assert "".join(text_of(line) for block in parse(escape(text)) for line in block.lines) == typed
    (cell,) = parse(table(["列"], [[link(f"甲{text}", f"https://{OA}/a b|(c)")]]))[0].rows[0]
    assert [(span.text, span.href) for span in cell if span.text] == [
        (" ".join(f"甲{text}".split()), f"https://{OA}/a%20b%7C%28c%29")
    ]
