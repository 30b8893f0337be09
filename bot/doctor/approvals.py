"""The doctor's checks of a platform's own approvals, and of DingTalk's monthly allowance."""

import time
from collections.abc import Iterator

from bot.doctor.checks import Finding, attempt
from bot.office.copies import HISTORY
from bot.sdk import Person
from bot.wiring.assembled import Bot
from bot.wiring.offices.clients import dingtalk_allowance

_EVENTS = {
    "wecom": "Tick 审批状态通知事件 in the app's 接收消息 settings",
    "dingtalk": "Subscribe to 审批实例 and 审批任务 under 事件订阅",
}
_SEE = "See docs/operator/offices.md#requests-and-decisions."


def approvals(bot: Bot, person: Person | None) -> Iterator[Finding]:
    if bot.desk is None:
        return
    copies = bot.desk.keeper.copies
    yield attempt("approvals", copies.source.probe, _SEE)
    if (mirror := bot.desk.mirror) is None:
        return
    state = mirror.state()
    if state.error:
        yield Finding("warn", "approvals", f"the last catch-up failed: {state.error}")
    if state.listed_at is None:
        yield Finding("warn", "approvals", "nothing is copied yet. `xiaoban serve` does that when it starts.")
        return
    minutes, left = (time.time() - state.listed_at) // 60, copies.count(HISTORY)
    yield Finding("ok", "approvals", f"{copies.count()} copied, {left} to read; listed {minutes:.0f} minutes ago")
    if not mirror.hears_events():
        yield Finding("warn", "approvals", f"no event in the last 7 days, so lists lag. {_EVENTS[copies.platform]}.")


def dingtalk_calls(bot: Bot, person: Person | None) -> Iterator[Finding]:
    if allowance := dingtalk_allowance(bot):
        used = f"this bot has made {allowance.used():,} of the month's {allowance.monthly:,} calls"
        if allowance.has_room():
            yield Finding("ok", "dingtalk", used)
        else:
            fix = "If the company's edition allows more, set XIAOBAN_DINGTALK_MONTHLY_CALLS."
            yield Finding(
                "warn", "dingtalk", f"{used}, which is ahead of pace: only what people ask for is done. {fix}"
            )
