"""Which workflow to draft, when the person may not have named one: 年假 is an option of the leave form."""

from collections import defaultdict

from bot.sdk import Context, Form, FormField, NeedsInput, SkillError, escape, likely_forms
from skills.e9.shared import field_rights, forms, workflows
from skills.e9.shared.sql import Row, query

_MOST_OFFERED = 8
_OUTLINES = """
SELECT f.billid, f.id, l.labelname, s.selectname
FROM workflow_billfield f
JOIN htmllabelinfo l ON l.indexid = f.fieldlabel AND l.languageid = 7
LEFT JOIN workflow_selectitem s ON s.fieldid = f.id AND s.isbill = 1
WHERE f.billid IN (SELECT w.formid FROM workflow_base w WHERE w.isvalid = '1' AND w.isbill = '1')
"""


def meant(ctx: Context, named: str, text: str) -> Row:
    """The workflow that is `named`, or else the one that `text` asks for. Raises NeedsInput if several may be."""
    if named:
        try:
            return workflows.named(ctx, named)
        except SkillError as error:
            if not text or error.result.error_code not in ("not_found", "ambiguous"):
                raise
    everything = workflows.families(ctx)
    outlines = _outlines(ctx)
    described = [
        Form(
            each["name"],
            [] if field_rights.is_legacy(each) else outlines[each["formid"]],
            (),
            workflows.aliases_of(ctx, each),
        )
        for each in everything
    ]
    first_line = text.partition("\n")[0]
    likely = {form.name for form in likely_forms(f"{named}，{first_line}", described) or likely_forms(text, described)}
    closed = workflows.closed_ids(ctx)
    in_use = [each["name"] for each in everything if each["isvalid"] == "1" and each["id"] not in closed]
    offered = [name for name in in_use if name in likely]
    if len(offered) == 1 or (len(likely) == 1 and not offered):
        return workflows.named(ctx, (offered or [*likely])[0])  # which says so if it is closed
    unknown = f"没有找到叫“{escape(named)}”的流程。" if named and not offered else ""
    more = "不在下面的话，直接说名字。" if not offered and len(in_use) > _MOST_OFFERED else ""
    raise NeedsInput(f"{unknown}要发起哪个流程？{more}", "workflow", (offered or in_use)[:_MOST_OFFERED])


def _outlines(ctx: Context) -> dict[int, list[FormField]]:
    """The labels and options of every form in use, in one query."""
    options: dict[tuple[int, int, str], list[str]] = defaultdict(list)
    for row in query(ctx, _OUTLINES):
        options[row["billid"], row["id"], forms.plain_text(row["labelname"])] += filter(None, [row["selectname"]])
    found: dict[int, list[FormField]] = defaultdict(list)
    for (form, _, label), names in options.items():
        found[form].append(FormField(label, options=tuple(names)))
    return found
