from dataclasses import replace
from html import escape as as_html

from bot.sdk import Context, Preview, RefusedError, Result, SkillError, escape
from skills.e9.shared import decisions, requests
from skills.e9.shared.sql import Row
from skills.e9.shared.whereabouts import holders_of, whereabouts

_MINE_UNDER_WAY = f"{requests.STARTED_BY_ME} AND {requests.UNDER_WAY}"


def preview(ctx: Context, request: str, reason: str) -> Preview:
    found = _withdrawable(ctx, request)
    card = decisions.card(ctx, "撤回这条申请？", found, reason)
    fields = [*card.fields, ("处理人", holders_of(ctx, found) or "无")]
    return replace(card, fields=fields, args={"request": requests.pinned(found), "reason": reason})


def handle(ctx: Context, request: str, reason: str) -> Result:
    found = _withdrawable(ctx, request)
    try:
        ctx.connection("e9_api").withdraw_request(ctx.asker.employee_id, found["requestid"], as_html(reason))
    except RefusedError as error:
        raise SkillError(f"{escape(error)}。可以请当前处理人退回：{requests.linked(ctx, found)}") from None
    return _read_back(ctx, requests.find(ctx, request))


def lookup(ctx: Context, request: str, reason: str) -> Result | None:
    found = decisions.decided(ctx, request, "r")
    return _read_back(ctx, found) if found else None


def _withdrawable(ctx: Context, words: str) -> Row:
    """Where the words fit a request of the asker's that is not under way, the refusal says what became of it."""
    try:
        return requests.find(ctx, words, among=_MINE_UNDER_WAY, none="在你发起的、还在审批的流程里")
    except SkillError as error:
        if error.result.error_code != "not_found":
            raise
        try:
            other = requests.find(ctx, words, among=requests.STARTED_BY_ME)
        except SkillError:
            raise error from None
    raise SkillError(f"{requests.linked(ctx, other)} 现在的状态是“{requests.state(other)}”，不能撤回。")


def _read_back(ctx: Context, request: Row) -> Result:
    title = requests.linked(ctx, request)
    if request["currentnodetype"] == "0":
        message = f"已撤回：{title}\n\n它回到了你手里，可以在 OA 里修改后再提交，或者删除。"
    else:
        message = f"OA 接受了撤回，但 {title} 没有回到你手里。{whereabouts(ctx, request)}"
    return Result(message, subject=requests.ref(request))
