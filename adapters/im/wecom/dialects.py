"""The Markdown that WeCom shows."""

from dataclasses import replace

from egress.im import Dialect

APP = Dialect(limit=2048, inline_code=True)
APP_TEXT = Dialect(limit=2048, plain=True)
BOT = Dialect(limit=20480, line_break="  \n", italic=True, inline_code=True, rich=True)
WEBHOOK = replace(BOT, limit=4096)  # markdown_v2
