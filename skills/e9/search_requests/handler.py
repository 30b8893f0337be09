from bot.sdk import Context, Result
from skills.e9.shared import names, requests, word_tests
from skills.e9.shared.request_lists import RequestList, progress


def handle(
    ctx: Context,
    page: int,
    keyword: str | None = None,
    creator: str | None = None,
    workflow: str | None = None,
    period: str | None = None,
) -> Result:
    search = RequestList(ctx)
    if keyword:
        test, params = word_tests.keywords(ctx, keyword)
        search.only(f"含“{keyword}”", test, **params)
    if creator:
        person = names.person(ctx, creator, leavers=True)
        search.only(f"{person['lastname']}发起", "r.creater = :creator AND r.creatertype = 0", creator=person["id"])
    search.of_workflow(workflow)
    search.during(period, "r.createdate", "发起")
    found = search.page(requests.BY_CREATION, page)
    details = (
        {"编号": row["requestmark"] or "", "发起人": row["creator"] or "", **more}
        for row, more in zip(found.rows, progress(ctx, found), strict=True)
    )
    return search.result(found, details, "在你参与过的流程里找到 {total} 条", "在你参与过的流程里没有找到")
