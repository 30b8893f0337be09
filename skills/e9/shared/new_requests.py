"""A new request from a person's words: the hooks of `submit_request` and `create_workflow`."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from bot.sdk import Context, FieldRole, File, NeedsInput, Preview, Result, SkillError, escape, wishes_in
from skills.e9.shared import drafts, filing, form_choice, invoice_claims, invoice_words, names, workflows
from skills.e9.shared.drafts import Draft

_ON_BEHALF = re.compile(r"[帮替代]([^\W\d的]{2,3}?)(?=请|报|申请|提|填|发起)")
_LENGTHS = (FieldRole.DAYS, FieldRole.HOURS)


def preview(
    ctx: Context,
    submits: bool,
    workflow: str = "",
    attach: bool = False,
    files: Sequence[File] = (),
    claims: Mapping[str, str] | None = None,
    **args: Any,
) -> Preview:
    """`files` and `claims` are no declared parameters, so they come only from what a card froze."""
    wishes = wishes_in(text := args.get("text", ""))
    _refuse_for_another(ctx, text)
    invoice_claims.check_still_free(ctx, claims or {})
    if not workflow and invoice_words.asks_to_claim(text):
        workflow = invoice_claims.EXPENSES
    found = form_choice.meant(ctx, workflow, text)
    submits = submits and not wishes.draft
    if text:
        args["text"] = wishes.text or found["name"]
    wanted = attach if wishes.attach is None else wishes.attach
    try:
        may_claim = claims is None and wishes.attach is not False and invoice_claims.is_for(ctx, found)
        claim = invoice_claims.from_sent(ctx, found, wanted, args) if may_claim else None
        draft = claim.draft if claim else drafts.described(ctx, found, **args)
        if submits and not text and not claim and _has_gaps(draft):
            args = {name: value for name, value in draft.frozen().items() if name != "workflow"}
            draft = drafts.described(ctx, found, **args, text=found["name"])
        if wishes.draft and "\n" in text and wishes_in(text.rpartition("\n")[2]).draft:
            draft = replace(draft, question=None)  # 先存着 ends the questions
        draft = draft.with_files(files or (_sent_file(ctx, draft) if wanted and not claim else []))
        card = filing.card(ctx, draft, submits)
    except NeedsInput as asked:
        if asked.result.awaited and not text:  # only a line after the first overrides `fields`
            so_far = args | {"workflow": found["name"], "text": found["name"]} | ({"attach": True} if attach else {})
            asked.result = replace(asked.result, awaited=replace(asked.result.awaited, args=so_far))
        raise
    # Even with none, so that the check before the write looks at no invoice that has come since.
    keys = dict(claim.keys if claim else claims or {})
    kept: dict[str, Any] = {"claims": keys} if invoice_claims.is_for(ctx, found) else {}
    kept |= {"files": draft.files} if draft.files else {}
    fields = [*card.fields, *(claim.remarks if claim else ())]
    card = replace(card, args=draft.frozen() | kept, claims=keys, fields=fields)
    if draft.file_field and not draft.files and wishes.attach is None and (file := ctx.attachment()):
        return replace(
            card, fields=[*card.fields, (draft.file_field.label, f"没有。要带《{file.name}》就说“加上附件”")]
        )
    return card


def handle(ctx: Context, **args: Any) -> Result:
    return filing.send(ctx, _as_frozen(ctx, **args))


def lookup(ctx: Context, **args: Any) -> Result | None:
    return filing.look_up(ctx, _as_frozen(ctx, **args))


def _as_frozen(ctx: Context, workflow: str, files: Sequence[File] = (), claims: object = None, **args: Any) -> Draft:
    return drafts.described(ctx, workflows.named(ctx, workflow), **args).with_files(files)


def _has_gaps(draft: Draft) -> bool:
    """Whether values that came as `fields` leave something to ask for, or a length to work out."""
    lacks_length = draft.form.is_leave and draft.form.having(*_LENGTHS) and not any(map(draft.entry, _LENGTHS))
    return bool(draft.missing or lacks_length)


def _sent_file(ctx: Context, draft: Draft) -> list[File]:
    if draft.by_hand_because:
        return []
    if not draft.file_field:
        raise NeedsInput(f"“{escape(draft.workflow['name'])}”的表单没有附件栏。不带附件可以吗？", "text", ["不要附件"])
    if not (file := ctx.attachment()):
        raise NeedsInput("还没有收到文件。请先发给我，再说“加上附件”。", "text", ["加上附件", "不要附件"])
    return [file]


def _refuse_for_another(ctx: Context, text: str) -> None:
    """帮陈静请假 must not become the asker's own leave."""
    for name in _ON_BEHALF.findall(text):
        found, certain = names.people(ctx, name)
        if certain and found and all(person["id"] != ctx.asker.employee_id for person in found):
            raise SkillError(f"我只能以你自己的名义申请。{escape(name)}的申请，请本人来找我，或者到 OA 里代办。")
