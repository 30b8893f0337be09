from dataclasses import replace
from typing import Any

from bot.sdk import Context, Period, Ref, Result, SkillError, containing, e9_fields, escape
from skills.e9.shared import forms, names, rights
from skills.e9.shared.paging import fetch
from skills.e9.shared.sql import Row, identifier, query
from skills.office.shared.listing import facts, listing, numbered

_MODULE, _RECORD = "module", "module_row"  # kinds of Ref
_LISTED_FIELDS = 6
_MOST_DETAIL_ROWS = 50

_MODULES = """
SELECT m.id, m.modename AS name, m.formid, a.treefieldname, b.tablename, b.detailkeyfield
FROM modeinfo m
JOIN workflow_bill b ON b.id = m.formid
LEFT JOIN modetreefield a ON a.id = m.modetype
WHERE COALESCE(m.isdelete, 0) = 0 AND COALESCE(a.isdelete, 0) = 0
ORDER BY m.modetype, m.id
"""


def handle(ctx: Context, page: int, module: str = "", keyword: str = "", period: str = "", record: str = "") -> Result:
    modules = query(ctx, _MODULES)
    if record:
        recalled = ctx.recall(_RECORD, record)
        module_id, _, row_id = recalled.id.partition(":") if recalled else ("", "", "")
        for candidate in modules:
            if str(candidate["id"]) == module_id:
                return _Register(ctx, candidate).record(int(row_id))
        raise SkillError("请先查一下台账，再告诉我是第几条。", "not_found")
    if not module:
        raise SkillError("要查哪个模块？可以先问我“有哪些建模模块”。", "invalid_arguments")
    chosen = names.choose(ctx, module, modules, "模块", _MODULE, {"name": "模块", "treefieldname": "应用"})
    return _Register(ctx, chosen).search(keyword, period, page)


class _Register:
    """A module as one person may see it."""

    def __init__(self, ctx: Context, module: Row) -> None:
        granted, values = rights.module_rows(ctx, module)
        self._ctx = ctx
        self._module = module
        self._fields = rights.open_fields(ctx, module["formid"])
        self._main = [field for field in self._fields if not field.detail_table]
        # One table can hold the rows of several modules, each with its own grants.
        self._source = f"FROM {identifier(module['tablename'])} t WHERE t.formmodeid = :module AND t.id IN ({granted})"
        self._values: dict[str, Any] = values | {"module": module["id"]}

    def search(self, keyword: str, period: str, page: int) -> Result:
        source, values = self._source, dict(self._values)
        if keyword:
            source += f" AND ({self._containing(keyword)})"
            values["part"] = containing(keyword)
        if period:
            source += " AND t.modedatacreatedate >= :first_day AND t.modedatacreatedate <= :last_day"
            values["first_day"], values["last_day"] = period.split("/")
        found = fetch(self._ctx, _columns(self._main), source, "t.id DESC", page, **values)
        decoded = forms.decode(self._ctx, self._main, found.rows)
        brief = [field.label for field in self._main if field.control not in (e9_fields.MEMO, e9_fields.ATTACHMENT)]
        shown = [{label: row[label] for label in brief[:_LISTED_FIELDS]} for row in decoded]
        name = escape(self._module["name"])
        result = listing(
            found,
            shown,
            f"“{name}”里你能看的记录有 {{total}} 条",
            f"“{name}”里没有你能看的记录",
            filters=[keyword and f"含“{keyword}”", period and f"登记于{Period.parse(period).label}"],
            refs=map(self._ref, found.rows, decoded),
            note="发送“第1条台账记录的详情”可以看全部字段。" if shown and len(shown[0]) < len(self._fields) else "",
            cells=list(map(forms.as_texts, shown)),
        )
        return replace(result, data=result.data and result.data | {"rows": decoded})

    def record(self, row_id: int) -> Result:
        sql = f"SELECT {_columns(self._main)} {self._source} AND t.id = :row_id"
        found = query(self._ctx, sql, row_id=row_id, **self._values)
        if not found:
            raise SkillError("这条记录已经删除，或者不再对你开放。", "not_found")
        (values,) = forms.decode(self._ctx, self._main, found)
        parts, details = [facts(self._module["name"], forms.as_texts(values))], {}
        for table, title in forms.detail_titles(self._ctx, self._module["formid"], self._fields).items():
            if rows := self._detail(table, row_id):
                details[title] = rows[:_MOST_DETAIL_ROWS]
                more = f"（前 {_MOST_DETAIL_ROWS} 行，其余请在 OA 里查看）" if len(rows) > _MOST_DETAIL_ROWS else ""
                parts += [f"**{escape(title)}**{more}", numbered(list(map(forms.as_texts, details[title])))]
        data = {"total": 1, "rows": [values], "details": details}
        return Result("\n\n".join(parts), data, subject=self._ref(found[0], values))

    def _detail(self, table: str, row_id: int) -> list[Row]:
        fields = [field for field in self._fields if field.detail_table == table]
        key = identifier(self._module["detailkeyfield"] or "mainid")
        source = f"FROM {identifier(table)} t WHERE t.{key} = :row_id"
        sql = f"SELECT {_columns(fields)} {source} ORDER BY t.id LIMIT {_MOST_DETAIL_ROWS + 1}"
        return forms.decode(self._ctx, fields, query(self._ctx, sql, row_id=row_id))

    def _containing(self, keyword: str) -> str:
        """Searches text and the names of options, but no closed field, whose value a search would give away."""
        texts = [
            field for field in self._main if field.control in (e9_fields.LINE, e9_fields.MEMO) and not field.is_number
        ]
        tests = [f"t.{identifier(field.column)} LIKE :part ESCAPE '!'" for field in texts]
        single = [field for field in self._main if field.control == e9_fields.CHOICE and field.kind != 2]
        options = forms.options(self._ctx, single)
        for field in single:
            named = (int(option.value) for option in options[field.id] if keyword in option.name)
            tests += [f"t.{identifier(field.column)} = '{value}'" for value in named]
        return " OR ".join(tests) or "1 = 0"

    def _ref(self, stored: Row, decoded: Row) -> Ref:
        return Ref(_RECORD, f"{self._module['id']}:{stored['id']}", str(next(iter(decoded.values()), "")))


def _columns(fields: list[e9_fields.Field]) -> str:
    return ", ".join(["t.id", *(f"t.{identifier(field.column)}" for field in fields)])
