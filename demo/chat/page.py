"""The page and what it polls. It sends through /im/browser, and shows the inbox and outbox rows as they are."""

import io
from datetime import datetime
from functools import lru_cache
from typing import Any

import sqlalchemy as sa
from flask import Blueprint, Flask, Response, abort, request, send_file

import egress
from adapters.im.base import Chat
from adapters.im.local import Browser
from bot.chat import progress
from bot.chat.outbox import lane_of
from bot.people.identity import TurnedAwayError
from bot.store.database import Row
from bot.store.tables import CARD, CARD_UPDATE, FILE, SENT, TEXT, OutboxMessage, inbox, inbox_files, outbox
from bot.wiring.assembled import Bot
from demo.chat import invoices, mailbox
from demo.chat.preview import previews
from demo.e9.organisation import CAST

GROUP = "team"
SUGGESTIONS = {
    "employee": [
        "我要请假",
        "下周二请一天年假",
        "出差住酒店一晚能报多少",
        "我的待办",
        "我的报销到哪了",
        "导出成Excel",
        "帮助",
    ],
    "manager": ["有什么要我批的", "同意第1、2条", "这周我们组谁请假", "每个工作日9点把我的待办发给我", "帮助"],
    "hr": ["各部门人数", "画个图", "导出成Excel", "我的待办", "帮助"],
    "buyer": ["采购200台伺服电机", "运行库存风险检查", "上海仓的库存", "我的任务", "帮助"],
    "vp": ["我的待办", "伺服电机的采购价", "各部门人数", "开启待办提醒", "帮助"],
    "oaadmin": ["审批瓶颈在哪里", "流程数量统计", "给工单分类：VPN连不上", "我的待办", "帮助"],
}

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
        return {name: _transcript(bot, chat) for name, chat in chats.items()} | {"mail": mail, "told": _told(bot)}

    @page.get("/chat/invoices")
    def sample_invoices() -> dict[str, str]:
        person = _describe(bot, request.args["login"]) if request.args["login"] in CAST else None
        made = invoices.of_a_trip((person or abort(404))["name"], datetime.now(bot.settings.timezone).date())
        return {name: content.decode() for name, content in made.items()}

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


def _said(bot: Bot, row_id: int, kind: str) -> OutboxMessage:
    ours = (outbox.c.id == row_id, outbox.c.kind == kind, outbox.c.channel == Browser.name)
    return bot.store.find(OutboxMessage, *ours) or abort(404)


def _describe(bot: Bot, login: str) -> dict[str, Any] | None:
    try:
        person = bot.identity.by_key(bot.identity.user_key(Browser.name, login))
    except TurnedAwayError:
        return None
    described = {"login": login, "name": person.name, "department": person.department, "title": person.title}
    return described | {"suggestions": SUGGESTIONS[login]}


def _told(bot: Bot) -> dict[str, int]:
    """How many messages each login has had in their DM."""
    logins = {lane_of(Chat(Browser.name, login)): login for login in CAST}
    theirs = (outbox.c.lane.in_(logins), outbox.c.sent_at.is_not(None), outbox.c.kind != CARD_UPDATE)
    counts = bot.store.rows(
        sa.select(outbox.c.lane, sa.func.count().label("told")).where(*theirs).group_by(outbox.c.lane)
    )
    return dict.fromkeys(CAST, 0) | {logins[row.lane]: row.told for row in counts}


def _transcript(bot: Bot, chat: Chat) -> dict[str, Any]:
    def latest(table: sa.Table, *conditions: sa.ColumnElement[bool]) -> list[Row]:
        here = (table.c.channel == chat.channel, table.c.chat_id == chat.id, table.c.is_group == chat.is_group)
        return list(bot.store.rows(table.select().where(*here, *conditions).order_by(table.c.id.desc()).limit(_LATEST)))

    # A press is no message, and a quick reply that did not count holds our refusal in place of its words.
    heard = latest(inbox, inbox.c.card_id == "", inbox.c.kind != "unsupported")
    said, files = latest(outbox, outbox.c.state == SENT), _file_names(bot, heard)
    settled = {row.card_id: row.content for row in said if row.kind == CARD_UPDATE}
    entries = [
        {"key": f"in{row.id}", "at": row.received_at, "login": row.user_id, "text": row.text, "sent": files[row.id]}
        for row in heard
    ]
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


def _file_names(bot: Bot, heard: list[Row]) -> dict[int, list[str]]:
    """What each message brought. The name of a file that was refused, or has been forgotten, is not kept."""
    names: dict[int, list[str]] = {row.id: [] for row in heard}
    kept = sa.select(inbox_files.c.inbox_id, inbox_files.c.name).order_by(inbox_files.c.place)
    for file in bot.store.rows(kept.where(inbox_files.c.inbox_id.in_(names), inbox_files.c.piece == 0)):
        names[file.inbox_id].append(file.name)
    return {row.id: names[row.id] or (["文件"] if row.kind == "file" else []) for row in heard}


@lru_cache(maxsize=2 * _LATEST)  # the page asks twice a second
def _html(markdown: str, policy: egress.Policy) -> str:
    return "".join(egress.render(markdown, egress.RENDERERS["web"], policy))
