"""/healthz and /metrics."""

import hmac
import ipaddress
import time
from collections.abc import Iterator

import sqlalchemy as sa
from flask import Flask, Response, request

from adapters import metrics
from adapters.metrics import Gauge
from bot.config.settings import MonitoringSettings, load
from bot.server.health import Health
from bot.store.tables import UNDELIVERED, ActionState, actions, jobs, outbox
from bot.wiring.assembled import Bot
from bot.wiring.offices.clients import dingtalk_allowance

_SET_BY_PROXIES = ("forwarded", "x-forwarded-", "x-real-ip", "via")
_REFUSAL = "Set XIAOBAN_METRICS_TOKEN, and send it as `Authorization: Bearer TOKEN`.\n"


def add_to(app: Flask, bot: Bot) -> None:
    token = load(MonitoringSettings).metrics_token.get_secret_value()
    health = Health(bot)

    @app.get("/healthz")
    def healthz() -> tuple[dict[str, object], int]:
        """Only our own database decides, unless `strict`: a balancer that dropped us would lose the callbacks."""
        if not health.can_store():
            return {"status": "down", "down": ["store"]}, 503
        parts = health.databases() | {"redis": bot.cache.answers()}
        if down := [name for name, answers in parts.items() if not answers]:
            return {"status": "degraded", "down": down}, 503 if "strict" in request.args else 200
        return {"status": "ok"}, 200

    @app.get("/metrics")
    def prometheus() -> Response:
        if token:
            allowed = hmac.compare_digest(request.headers.get("Authorization", "").encode(), f"Bearer {token}".encode())
        else:
            allowed = not bot.settings.public_url and _is_from_this_machine()
        if not allowed:
            return Response(_REFUSAL, 403, mimetype="text/plain")
        return Response(metrics.exposition(bot.cache, _gauges(bot, health)), content_type=metrics.CONTENT_TYPE)


def _is_from_this_machine() -> bool:
    """A proxy on this machine makes everyone look local, so any sign of one counts against the request."""
    proxied = any(name.lower().startswith(_SET_BY_PROXIES) for name, _ in request.headers)
    proxied |= request.environ.get("SERVER_PROTOCOL") == "HTTP/1.0"  # how nginx speaks unless told otherwise
    host = request.host.rpartition(":")[0] if request.host.rpartition(":")[2].isdecimal() else request.host
    return not proxied and _is_loopback(request.remote_addr or "") and _is_loopback(host.strip("[]"))


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.removeprefix("::ffff:")).is_loopback
    except ValueError:
        return host == "localhost"


def _gauges(bot: Bot, health: Health) -> Iterator[Gauge]:
    def count(condition: sa.ColumnElement[bool]) -> dict[metrics.Labels, float]:
        return {(): bot.store.rows(sa.select(sa.func.count()).where(condition))[0][0]}

    due = sa.select(jobs.c.kind, sa.func.count().label("waiting")).where(jobs.c.due_at <= time.time())
    depth: dict[metrics.Labels, float] = {(kind,): 0 for kind in bot.runner.kinds}
    depth |= {(row.kind,): row.waiting for row in bot.store.rows(due.group_by(jobs.c.kind))}
    yield Gauge("queue_depth", "Jobs that are due and not running.", ("kind",), depth)
    yield Gauge(
        "queue_wait_seconds", "How long the oldest job that could run has waited.", (), {(): bot.queue.longest_wait()}
    )
    yield Gauge("undelivered_messages", "Messages that were given up.", (), count(outbox.c.state == UNDELIVERED))
    yield Gauge(
        "unknown_writes", "Writes whose outcome nobody knows yet.", (), count(actions.c.state == ActionState.UNKNOWN)
    )
    if allowance := dingtalk_allowance(bot):
        calls: dict[metrics.Labels, float] = {("used",): allowance.used(), ("allowed",): allowance.monthly}
        yield Gauge("dingtalk_calls", "This month's calls that count towards DingTalk's allowance.", ("of",), calls)
    yield Gauge("redis_up", "Whether Redis answers.", (), {(): bot.cache.answers()})
    databases: dict[metrics.Labels, float] = {(name,): answers for name, answers in health.databases().items()}
    yield Gauge("database_up", "Whether a company database answers.", ("name",), databases)
