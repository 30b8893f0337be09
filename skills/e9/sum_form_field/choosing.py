"""Which form, which of its numbers and which type a question means, among the fields that the asker may see."""

from dataclasses import dataclass

from bot.sdk import Context, NeedsInput, SkillError, e9_fields, escape
from skills.e9.shared import field_rights, forms, names, workflows
from skills.e9.shared.sql import Row, query

_SEVERAL_TICKS = 2  # workflow_billfield.type of a choice that holds many, and so divides no sum

_NODES = "SELECT DISTINCT r.workflowid, o.nodeid"
_FORMS = "SELECT w.id, w.formid FROM workflow_base w WHERE w.isbill = '1'"


@dataclass(frozen=True)
class Sheet:
    """A form, as the asker sees it in the requests that they took part in."""

    id: int
    workflow_ids: list[int]
    at_nodes: dict[int, set[e9_fields.Field]]
    numbers: list[e9_fields.Field]
    types: dict[e9_fields.Field, list[e9_fields.Option]]

    def nodes_showing(self, *fields: e9_fields.Field | None) -> set[int]:
        return {node for node, shown in self.at_nodes.items() if shown.issuperset(filter(None, fields))}


@dataclass(frozen=True)
class Figure:
    """The field to sum, and the choice that divides it or narrows it to some `options`."""

    sheet: Sheet
    number: e9_fields.Field
    choice: e9_fields.Field | None
    options: list[e9_fields.Option]


class Sheets:
    def __init__(self, ctx: Context) -> None:
        self._ctx = ctx
        self._closed = workflows.closed_ids(ctx)
        self._nodes = query(ctx, _NODES + ctx.connection("e9_requests").visible_sql(), closed=self._closed)
        self._forms = {row["id"]: row["formid"] for row in query(ctx, _FORMS)}

    def of(self, family: Row) -> list[Sheet]:
        """The current version's first. Versions mostly share one form."""
        by_form: dict[int, list[int]] = {}
        for version in sorted(self._forms.keys() & family["ids"], key=lambda version: version != family["id"]):
            by_form.setdefault(self._forms[version], []).append(version)
        return [self._sheet(form, versions) for form, versions in by_form.items()]

    def family_with(self, words: list[str]) -> Row:
        """The workflow that has such a number or type: 差旅费 is in 费用报销."""
        ctx = self._ctx
        used = {row["workflowid"] for row in self._nodes}
        open_ones = [family for family in workflows.families(ctx) if family["id"] not in self._closed]
        own = [family for family in open_ones if used.intersection(family["ids"])]
        for among in (own, [family for family in open_ones if family not in own and family["isvalid"] == "1"]):
            found = [family for family in among if any(_has(ctx, sheet, words) for sheet in self.of(family))]
            if len(found) == 1 and words:
                return found[0]
            if found:
                raise NeedsInput("要合计哪种流程？", "workflow", [family["name"] for family in found])
        raise SkillError(f"在你能看到的表单里，没有可以合计的{_quoted(words) or '数字'}。", "not_found")

    def _sheet(self, form: int, versions: list[int]) -> Sheet:
        ctx = self._ctx
        places = [(row["workflowid"], row["nodeid"]) for row in self._nodes if row["workflowid"] in versions]
        places = places or [(versions[0], field_rights.start_node(ctx, versions[0]))]
        views = {node: field_rights.at_node(ctx, version, form, node) for version, node in sorted(places)}
        seen = list(dict.fromkeys(field for fields in views.values() for field in fields))
        choices = [field for field in seen if field.control == e9_fields.CHOICE and field.kind != _SEVERAL_TICKS]
        options = forms.options(ctx, choices)
        numbers, types = [field for field in seen if field.is_number], {field: options[field.id] for field in choices}
        return Sheet(form, versions, {node: set(fields) for node, fields in views.items()}, numbers, types)


def figure(ctx: Context, sheet: Sheet, name: str, field: str | None, category: str | None, by_type: bool) -> Figure:
    """People do not tell a number from a type, so `field` may name either."""
    numbers = _numbers(ctx, sheet, field) if field else sheet.numbers
    if field and not numbers and not category and _options(ctx, sheet, field):
        numbers, category = sheet.numbers, field
    if not numbers:
        known = "、".join(each.label for each in sheet.numbers)
        problem = f"“{escape(name)}”里没有你能看到的数字字段{_quoted([field] if field else [])}。"
        raise SkillError(problem + (f"可以合计：{escape(known)}。" if known else ""), "not_found")
    types = _options(ctx, sheet, category) if category else {each: [] for each in sheet.types}
    if not category and not by_type:
        return Figure(sheet, _one(ctx, sheet, numbers), None, [])
    for choice, options in types.items():
        # A type in a detail table divides that table's lines, and not the form's total.
        if fitting := [each for each in numbers if choice.detail_table in ("", each.detail_table)]:
            return Figure(sheet, _one(ctx, sheet, fitting), choice, options)
    if types and field:
        raise SkillError(f"类型是按明细行填的，不能用来分“{escape(field)}”。请不指定字段再问一次。", "not_found")
    raise SkillError(f"“{escape(name)}”里没有你能看到的类型{_quoted([category] if category else [])}。", "not_found")


def _one(ctx: Context, sheet: Sheet, numbers: list[e9_fields.Field]) -> e9_fields.Field:
    """A number in the main table comes before those in details, of which it is usually the total."""
    first, *others = [each for each in numbers if not each.detail_table] or numbers
    if others:
        labels = _labels(ctx, sheet)
        raise NeedsInput("要合计哪一项？", "field", [labels[each] for each in numbers])
    return first


def _labels(ctx: Context, sheet: Sheet) -> dict[e9_fields.Field, str]:
    """Two details may each have a 金额."""
    plain = [each.label for each in sheet.numbers]
    twins = [each for each in sheet.numbers if each.detail_table and plain.count(each.label) > 1]
    titles = forms.detail_titles(ctx, sheet.id, twins) if twins else {}
    return {
        each: f"{titles[each.detail_table]}的{each.label}" if each in twins else each.label for each in sheet.numbers
    }


def _numbers(ctx: Context, sheet: Sheet, words: str) -> list[e9_fields.Field]:
    rows = [{"name": label, "field": each} for each, label in _labels(ctx, sheet).items()]
    return [row["field"] for row in names.matching(ctx, words, rows)]


def _options(ctx: Context, sheet: Sheet, words: str) -> dict[e9_fields.Field, list[e9_fields.Option]]:
    rows = [
        {"name": each.name, "field": field, "option": each} for field, listed in sheet.types.items() for each in listed
    ]
    found: dict[e9_fields.Field, list[e9_fields.Option]] = {}
    for row in names.matching(ctx, words, rows) or names.matching(ctx, words.removesuffix("用"), rows):  # 差旅费用
        found.setdefault(row["field"], []).append(row["option"])
    return found


def _has(ctx: Context, sheet: Sheet, words: list[str]) -> bool:
    return bool(sheet.numbers) and all(_numbers(ctx, sheet, each) or _options(ctx, sheet, each) for each in words)


def _quoted(words: list[str]) -> str:
    return "".join(f"“{escape(each)}”" for each in words)
