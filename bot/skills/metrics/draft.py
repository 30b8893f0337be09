"""A first skill.yaml for a table, guessed from its columns, comments and foreign keys. It reads none of the rows."""

import re
from collections.abc import Iterator
from datetime import date, datetime
from decimal import Decimal
from typing import Any

import yaml

from adapters.sql import Column, Database, Outline
from bot.skills.arguments import fold
from bot.skills.metrics.calendar import GRAINS

# For tables and columns that have no comment, as none has in SQLite.
_USUAL_NAMES = {
    "amount": "金额",
    "brand": "品牌",
    "category": "品类",
    "channel": "渠道",
    "city": "城市",
    "cost": "成本",
    "customer": "客户",
    "department": "部门",
    "industry": "行业",
    "order": "订单",
    "owner": "负责人",
    "price": "单价",
    "product": "产品",
    "profit": "利润",
    "province": "省份",
    "qty": "数量",
    "quantity": "数量",
    "region": "区域",
    "sale": "销售",
    "status": "状态",
    "store": "门店",
    "supplier": "供应商",
    "type": "类型",
    "warehouse": "仓库",
}
_A_TIME = re.compile("(?:^|_)(?:date|time|at|on|day)$|日期$|时间$")
_A_LATER_TIME = re.compile("updat|modif|delet|更新|修改|删除")
_A_KEY = re.compile("(?:^|_)(?:id|no|sn|version|sort|by)$|编号|单号")
_A_CODE = re.compile("status|state|type|flag|level|code|year|month|^is_|deleted|cancel|状态|类型|是否|标[志记]")
_A_RATE = re.compile("price|rate|ratio|percent|discount|单价|率|折扣")
_A_NAME = re.compile("(?:^|_)(?:name|title)$|名称$|姓名$")
_NO_DIMENSION = re.compile(
    "pass|secret|token|salt|phone|mobile|mail|addr|card|bank|remark|note|memo|desc|url|密码|电话|手机|邮箱|地址|证|账号|备注"
)
_ROWS = """\
# With no rows, everyone in scope sees every row. The first entry that fits the asker applies:
# rows:
#   - {roles: [admin]}
#   - {where: "owner = :asker_login"}
"""


def draft(name: str, connection: str, database: Database, table: str) -> str:
    """Raises ValueError if there is no such table."""
    outline = database.outline(table)
    if outline is None:
        raise ValueError(f"the connection {connection} has no table {table}")
    subject, names = _label(table.rpartition(".")[2], outline.comment), _Names()
    times = sorted(filter(_is_a_time, outline.columns), key=lambda column: _says(_A_LATER_TIME, column))
    measures = {names.new(label, column.name): {kind: column.sql} for label, kind, column in _measures(outline)}
    measures[names.new(f"{subject}数", "记录数")] = {"count": "*"}
    dimensions = {
        names.new(_label(column.name, column.comment), column.name): {"column": column.sql}
        for column in outline.columns
        if _is_a_dimension(column)
    }
    joins = {}
    for key, other, target in _referred(outline, database):
        alias = re.sub(r"\W|^\d+|_?id$", "", key.name.lower())
        alias = alias if key.sql == key.name and alias in _USUAL_NAMES.keys() - {"order", table} else f"{alias}_row"
        joins[alias] = {"table": other.sql, "from": key.sql, "to": target.sql}
        whose = _label(key.name, key.comment)
        for column in other.columns:
            if (is_its_name := _says(_A_NAME, column)) or (column.holds is str and _is_a_dimension(column)):
                label = whose if is_its_name else _label(column.name, column.comment)
                dimensions[names.new(label, f"{whose}{column.name}")] = {"column": f"{alias}.{column.sql}"}
    about = f"{subject}的统计：{'、'.join(measures)}。"
    head = {"name": name, "type": "metrics", "title": f"{subject}统计", "description": about}
    source = {"connection": connection, "table": outline.sql} | ({"time": times[0].sql} if times else {})
    sections = {"joins": joins, "measures": measures, "dimensions": dimensions}
    body = _yaml({key: entries for key, entries in sections.items() if entries}, flow=None)
    return f"{_yaml(head)}scope: [admin]  # or everyone, or other roles\n{_yaml(source)}{body}{_ROWS}"


class _Names:
    """No word may mean two things."""

    def __init__(self) -> None:
        self._taken = set(GRAINS)

    def new(self, wanted: str, otherwise: str) -> str:
        name = otherwise if fold(wanted) in self._taken else wanted
        while fold(name) in self._taken:
            name += "2"
        self._taken.add(fold(name))
        return name


def _measures(outline: Outline) -> Iterator[tuple[str, str, Column]]:
    for column in outline.columns:
        if column.holds in (int, float, Decimal) and not (_is_a_key(column) or _is_a_time(column)):
            label = _label(column.name, column.comment)
            if not _says(_A_CODE, column):
                yield (f"平均{label}", "avg", column) if _says(_A_RATE, column) else (label, "sum", column)


def _referred(outline: Outline, database: Database) -> Iterator[tuple[Column, Outline, Column]]:
    """Each foreign key that leads to one row, with that table and its column."""
    for key in outline.columns:
        if key.refers_to and (other := database.outline(key.refers_to[0])):
            yield from ((key, other, to) for to in other.columns if to.name == key.refers_to[1] and to.is_unique)


def _is_a_time(column: Column) -> bool:
    return column.holds in (date, datetime) or (column.holds is str and _says(_A_TIME, column))


def _is_a_key(column: Column) -> bool:
    return column.is_unique or bool(column.refers_to) or _says(_A_KEY, column)


def _is_a_dimension(column: Column) -> bool:
    is_a_word = column.holds is str or (column.holds in (int, bool) and _says(_A_CODE, column))
    return is_a_word and not (_is_a_key(column) or _is_a_time(column) or _says(_NO_DIMENSION, column))


def _says(pattern: re.Pattern[str], column: Column) -> bool:
    return any(pattern.search(text) for text in (column.name.lower(), _first_words(column.comment)))


def _label(name: str, comment: str) -> str:
    """A comment such as 客户ID or 状态（0正常 1停用） begins with the name."""
    said = re.sub("(?<=..)(?:信息表|表|id|ID|Id|编号)$", "", _first_words(comment))
    return said or _USUAL_NAMES.get(re.sub("_?id$|s$", "", name.lower())) or _USUAL_NAMES.get(name.lower(), name)


def _first_words(comment: str) -> str:
    return re.split(r"[\W\d]", comment.strip())[0]


def _yaml(content: dict[str, Any], flow: bool | None = False) -> str:
    return yaml.safe_dump(content, allow_unicode=True, sort_keys=False, default_flow_style=flow, width=200)
