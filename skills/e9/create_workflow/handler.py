import re
from collections import defaultdict
from dataclasses import replace
from typing import Any

from bot.sdk import Context, NeedsInput, Preview, RefusedError, Result, SkillError, UnavailableError, escape
from skills.e9.create_workflow import choice
from skills.e9.shared import drafts, forms, names, requests, workflows
from skills.e9.shared.drafts import Draft
from skills.e9.shared.form_input import Entry
from skills.e9.shared.sql import Row, identifier, query

_ON_BEHALF = re.compile(r"[帮替代]([^\W\d的]{2,3}?)(?=请|报|申请|提|填|发起)")
_TABLES = """
SELECT b.tablename, COALESCE(NULLIF(b.detailkeyfield, ''), 'mainid') AS detailkey
FROM workflow_bill b WHERE b.id = :form
"""


def preview(ctx: Context, workflow: str = "", **args: Any) -> Preview:
    _refuse_for_another(ctx, args.get("text", ""))
    found = choice.meant(ctx, workflow, args.get("text", ""))
    try:
        draft = _savable(ctx, drafts.described(ctx, found, **args))
    except NeedsInput as asked:
        if asked.result.awaited and "text" not in args:  # only a line after the first overrides `fields`
            so_far = args | {"workflow": found["name"], "text": found["name"]}
            asked.result = replace(asked.result, awaited=replace(asked.result.awaited, args=so_far))
        raise
    fields = [
        ("流程", draft.workflow["name"]),
        ("标题", draft.title),
        *draft.values(),
        ("还没填", "、".join(draft.missing)),
    ]
    return Preview(
        title="存为草稿？不会提交",
        fields=[(label, value) for label, value in fields if value],
        args=draft.frozen(),
        precondition={
            "sent": _payload(draft),
            "newest": max((row["requestid"] for row in _twins(ctx, draft)), default=0),
        },
    )


def handle(ctx: Context, workflow: str, **args: Any) -> Result:
    draft = drafts.described(ctx, workflows.named(ctx, workflow), **args)
    try:
        request_id = ctx.connection("e9_api").create_draft(ctx.asker.employee_id, **ctx.precondition["sent"])
    except RefusedError as error:
        raise SkillError(draft.checklist(ctx, f"{escape(error)}。")) from None
    except UnavailableError:
        raise SkillError(draft.checklist(ctx, "OA 接口暂时连不上。"), "unavailable") from None
    return _read_back(ctx, draft, requests.find(ctx, f"#{request_id}"))


def lookup(ctx: Context, workflow: str, **args: Any) -> Result | None:
    """E9 has no idempotency key, so a lost reply is settled by creator, workflow, title and being new."""
    draft = drafts.described(ctx, workflows.named(ctx, workflow), **args)
    new = [row for row in _twins(ctx, draft) if row["requestid"] > ctx.precondition["newest"]]
    return _read_back(ctx, draft, new[0]) if new else None


def _refuse_for_another(ctx: Context, text: str) -> None:
    """帮陈静请假 must not become the asker's own leave."""
    for name in _ON_BEHALF.findall(text):
        found, certain = names.people(ctx, name)
        if certain and found and all(person["id"] != ctx.asker.employee_id for person in found):
            raise SkillError(f"我只能以你自己的名义起草。{escape(name)}的申请，请本人来找我，或者到 OA 里代办。")


def _savable(ctx: Context, draft: Draft) -> Draft:
    """Nothing is asked about a form that the person has to fill in by hand anyway."""
    if draft.by_hand_because:
        reason = f"“{escape(draft.workflow['name'])}”{draft.by_hand_because}，所以我不代填。"
        raise SkillError(draft.checklist(ctx, reason), "fill_in_by_hand")
    try:
        ctx.connection("e9_api")
    except SkillError:
        raise SkillError(draft.checklist(ctx, "管理员还没有开通代存草稿。"), "fill_in_by_hand") from None
    if draft.question:
        raise draft.question
    return draft


def _payload(draft: Draft) -> Row:
    details: dict[str, list[dict[str, str]]] = defaultdict(list)
    for line in draft.lines:
        details[line.table].append(drafts.stored(line.entries))
    main = drafts.stored(draft.main)
    return {"workflow_id": draft.workflow["id"], "title": draft.title, "main": main, "details": details}


def _twins(ctx: Context, draft: Draft) -> list[Row]:
    """The asker's newest requests with this workflow and title."""
    tests = [requests.STARTED_BY_ME, "r.workflowid = :workflow", "r.requestname = :title"]
    return requests.page(ctx, tests, requests.BY_CREATION, 1, workflow=draft.workflow["id"], title=draft.title).rows


def _read_back(ctx: Context, draft: Draft, request: Row) -> Result:
    title = requests.linked(ctx, request)
    if requests.state(request) == "草稿":
        parts = [f"草稿已保存，还没有提交：{title}", "请打开核对后再提交。"]
    else:
        parts = [f"注意：OA 没有存成草稿，而是直接提交了：{title}", "请马上打开核对，需要时撤回，并告诉管理员。"]
    if lost := _lost(ctx, draft, request):
        parts.append(f"这些内容没有存上，请补填：{escape('、'.join(lost))}。")
    if draft.missing:
        parts.append(f"还没填的必填项：{escape('、'.join(draft.missing))}。")
    return Result("\n\n".join(parts), subject=requests.ref(request))


def _lost(ctx: Context, draft: Draft, request: Row) -> list[str]:
    """The fields and detail rows that E9 does not hold as they were sent."""
    (form,) = query(ctx, _TABLES, form=request["formid"])
    main = next(iter(_rows(ctx, form["tablename"], "requestid", request["requestid"])), {"id": 0})
    lost = [entry.field.label for entry in draft.main if not _holds(main, entry)]
    saved = {
        name: iter(_rows(ctx, name, form["detailkey"], main["id"])) for name in {line.table for line in draft.lines}
    }
    for line in draft.lines:
        row = next(saved[line.table], {})
        if not all(_holds(row, entry) for entry in line.entries):
            lost.append(line.name)
    return lost


def _rows(ctx: Context, table: str, key: str, value: int) -> list[Row]:
    sql = f"SELECT * FROM {identifier(table)} t WHERE t.{identifier(key)} = :value ORDER BY t.id"
    return query(ctx, sql, value=value)


def _holds(row: Row, entry: Entry) -> bool:
    if not entry.stored:
        return True
    value = row.get(entry.field.column)
    if entry.field.is_number:
        return forms.number(value) == forms.number(entry.stored)
    return value is not None and forms.plain_text(str(value)) == forms.plain_text(entry.stored)
