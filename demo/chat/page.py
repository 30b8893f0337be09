"""The page and what it polls. It sends through /im/browser, and shows the inbox and outbox rows as they are."""

import io
from functools import lru_cache
from typing import Any

import sqlalchemy as sa
from flask import Blueprint, Flask, Response, abort, request, send_file

import egress
from adapters.im.base import Chat
from adapters.im.local import Browser
from bot import progress
from bot.app import Bot
from bot.identity import TurnedAwayError
from bot.outbox import CARD, CARD_UPDATE, FILE, SENT, TEXT
from bot.store.database import Row
from bot.store.tables import inbox, outbox
from demo.chat import mailbox
from demo.chat.preview import previews
from demo.e9.organisation import CAST

GROUP = "team"

_LATEST = 200
_PICTURES = ("image/png", "image/jpeg")


def add_to(app: Flask, bot: Bot) -> None:
    page = Blueprint("chat", __name__, static_folder="static", static_url_path="/chat/static")

    @app.before_request
    def refuse_other_hosts() -> None:
        """A tunnel may bring a platform's callbacks in, but it must not expose a page where anyone is anyone."""
        is_ours = request.blueprint == page.name or request.path == f"/im/{Browser.name}"
        is_local = request.host.partition(":")[0] in ("127.0.0.1", "localhost")
        if is_ours and (not is_local or "X-Forwarded-For" in request.headers):
            abort(403)

    @page.get("/")
    def index() -> Response:
        response = page.send_static_file("index.html")
        response.headers["Content-Security-Policy"] = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"
        return response

    @page.get("/chat/people")
    def people() -> list[dict[str, Any]]:
        return [person for login in CAST if (person := _describe(bot, login))]

    @page.get("/chat/messages")
    def messages() -> dict[str, Any]:
        chats = {"dm": Chat(Browser.name, request.args["login"]), "group": Chat(Browser.name, GROUP, is_group=True)}
        mail = {"entries": mailbox.received(bot.settings.data_dir), "waiting": ""}
        return {name: _transcript(bot, chat) for name, chat in chats.items()} | {"mail": mail}

    @page.get("/chat/files/<int(max=999999999):row_id>")
    def file(row_id: int) -> Response:
        sent = bot.outbox.file(_said(bot, row_id, FILE))
        is_picture = sent.media_type in _PICTURES  # anything else could run as a page of ours
        response = send_file(io.BytesIO(sent.content), sent.media_type, not is_picture, download_name=sent.name)
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    @page.get("/chat/previews/<int(max=999999999):row_id>")
    def preview(row_id: int) -> list[dict[str, Any]]:
        return previews(_said(bot, row_id, TEXT).content["text"], bot.config.output.policy())

    app.register_blueprint(page)


def _said(bot: Bot, row_id: int, kind: str) -> Row:
    ours = outbox.select().where(outbox.c.id == row_id, outbox.c.kind == kind, outbox.c.channel == Browser.name)
    return bot.store.first(ours) or abort(404)


def _describe(bot: Bot, login: str) -> dict[str, Any] | None:
    try:
        person = bot.identity.by_key(bot.identity.user_key(Browser.name, login))
    except TurnedAwayError:
        return None
    return {"login": login, "name": person.name, "department": person.department, "title": person.title}


def _transcript(bot: Bot, chat: Chat) -> dict[str, Any]:
    def latest(table: sa.Table, *conditions: sa.ColumnElement[bool]) -> list[Row]:
        here = (table.c.channel == chat.channel, table.c.chat_id == chat.id, table.c.is_group == chat.is_group)
        return list(bot.store.rows(table.select().where(*here, *conditions).order_by(table.c.id.desc()).limit(_LATEST)))

    heard, said = latest(inbox, inbox.c.card_id == ""), latest(outbox, outbox.c.state == SENT)
    settled = {row.card_id: row.content for row in said if row.kind == CARD_UPDATE}
    entries = [{"key": f"in{row.id}", "at": row.received_at, "login": row.user_id, "text": row.text} for row in heard]
    for row in reversed(said):
        entry = {"key": f"out{row.id}", "at": row.created_at, "id": row.id}
        if row.kind == CARD:
            entries.append(entry | {"card": settled.get(row.card_id, row.content)})
        elif row.kind == FILE:
            entries.append(entry | {"file": row.content, "picture": row.content["media_type"] in _PICTURES})
        elif row.kind == TEXT:
            entries.append(entry | {"html": _html(row.content["text"], bot.config.output.policy())})
    waiting = [progress.read(bot.cache, row.event_key) or "小办正在处理…" for row in heard if row.answered_at is None]
    return {"entries": sorted(entries, key=lambda entry: entry["at"]), "waiting": waiting[-1] if waiting else ""}


@lru_cache(maxsize=2 * _LATEST)  # the page asks twice a second
def _html(markdown: str, policy: egress.Policy) -> str:
    return "".join(egress.render(markdown, "web", policy))
