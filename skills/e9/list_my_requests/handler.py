from bot.sdk import Context, Result
from skills.e9.shared import requests
from skills.e9.shared.request_lists import RequestList, progress


def handle(
    ctx: Context, page: int, workflow: str | None = None, period: str | None = None, state: str | None = None
) -> Result:
    # E9's lists leave cancelled requests out, so they appear only when asked for.
    mine = RequestList(ctx, requests.STARTED_BY_ME, *([] if state == "已撤销" else [requests.LISTED]))
    mine.of_workflow(workflow)
    mine.during(period, "r.createdate", "发起")
    mine.in_state(state)
    found = mine.page(requests.BY_CREATION, page)
    return mine.result(found, progress(ctx, found), "你发起了 {total} 条流程", "没有你发起的流程")
