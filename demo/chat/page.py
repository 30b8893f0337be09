"""The page and what it polls. It sends through /im/browser, and shows the inbox and outbox rows as they are."""

from typing import Any

import sqlalchemy as sa
from flask import Blueprint, Flask, Response, abort, request

from adapters.im.base import Chat
from adapters.im.local import Browser
from bot.app import Bot
from bot.identity import TurnedAwayError
from bot.outbox import CARD_UPDATE, SENT
from bot.store.database import Row
from bot.store.tables import inbox, outbox
from demo.e9.organisation import CAST

GROUP = "team"

_LATEST = 200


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
        return {name: _transcript(bot, chat) for name, chat in chats.items()}

    app.register_blueprint(page)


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
        if row.kind != CARD_UPDATE:
            content = settled.get(row.card_id, row.content) if row.kind == "card" else row.content["text"]
            entries.append(
                {"key": f"out{row.id}", "at": row.created_at, "card" if row.kind == "card" else "html": content}
            )
    waiting = any(row.answered_at is None for row in heard)
    return {"entries": sorted(entries, key=lambda entry: entry["at"]), "waiting": waiting}
