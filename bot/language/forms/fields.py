"""A form as the reader needs it, and what each field is for, judged by its type and its label."""

import re
import unicodedata
from collections.abc import Container, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from typing import Literal

# "other" is what words cannot fill, such as an attachment.
FieldKind = Literal[
    "text", "memo", "number", "date", "time", "datetime", "choice", "tick", "person", "department", "other"
]


class Role(Enum):
    START = auto()
    END = auto()
    DAY = auto()  # a date that neither starts nor ends anything
    DAYS = auto()
    HOURS = auto()
    PRICE = auto()
    AMOUNT = auto()
    COUNT = auto()
    REASON = auto()
    ORIGIN = auto()
    DESTINATION = auto()
    SUBJECT = auto()
    OTHER = auto()


FIGURES = (Role.AMOUNT, Role.PRICE, Role.COUNT)
WHEN = ("date", "time", "datetime")
_ROLES: list[tuple[Role, tuple[str, ...], str]] = [
    (Role.END, WHEN, "结束|截止|终止|返[回程]|回[程来]|归还|[止至]$"),
    (Role.START, WHEN, "开始|起始|出发|启程|借[用出]|[起从自]$"),
    (Role.DAY, WHEN, "日期|时间|哪天|日$"),
    (Role.HOURS, ("number",), "小时|时数|工时"),
    (Role.DAYS, ("number",), "天数|时长|几天|天\\)?$"),
    (Role.PRICE, ("number",), "单价"),
    (Role.AMOUNT, ("number",), "金额|费用?$|总[价额]|合计|预算|元\\)?$"),
    (Role.COUNT, ("number",), "数"),
    (Role.REASON, ("text", "memo"), "事由|原因|理由|用途|目的$"),
    (Role.ORIGIN, ("text",), "出发地|出发城市|起点|始发"),
    (Role.DESTINATION, ("text",), "目的地|到达|地点|城市|去向|去哪|终点|地址"),
    (Role.SUBJECT, ("text",), "名称|事项|主题|标题|物品|品名|内容"),
    (Role.REASON, ("text", "memo"), "说明|备注|描述|摘要|内容"),
]
_PAPERWORK = re.compile(r"^[a-z\d\W_]+(?=\w\w)|\(.*\)$|(?<=..)(?:使用)?(?:申请|审批|登记)?(?:单子|单据|流程|单|表)?$")


@dataclass(frozen=True)
class FormField:
    label: str
    kind: FieldKind = "text"
    options: tuple[str, ...] = ()
    required: bool = False
    multiple: bool = False
    automatic: bool = False  # the caller fills it in, as the applicant: it is read only by its label, and never asked

    @cached_property
    def role(self) -> Role:
        if self.automatic:
            return Role.OTHER
        if self.kind == "choice" and {"上午", "下午"} <= set(self.options):
            return Role.END if Role.END in roles_named(self.label) else Role.START
        found = (role for role, kinds, words in _ROLES if self.kind in kinds and re.search(words, fold(self.label)))
        return next(found, Role.DAY if self.kind in WHEN else Role.OTHER)


@dataclass(frozen=True)
class Form:
    name: str
    fields: Sequence[FormField]
    columns: Sequence[FormField] = ()  # of its detail table
    aliases: Sequence[str] = ()

    @cached_property
    def names(self) -> list[str]:
        """What people call it, longest first: 请假申请 and 请假."""
        whole = [fold(name) for name in (self.name, *self.aliases)]
        stems = [_PAPERWORK.sub("", _PAPERWORK.sub("", name)) for name in whole]
        return sorted({name for name in (*whole, *stems) if name}, key=lambda name: (-len(name), name))

    @property
    def is_leave(self) -> bool:
        return self.is_about("假|调休")

    def having(self, *roles: Role) -> list[FormField]:
        return [field for field in self.fields if field.role in roles]

    def first(self, role: Role) -> FormField | None:
        """A required field comes before an optional one."""
        return min(self.having(role), key=lambda field: not field.required, default=None)

    def missing(self, filled: Container[FormField]) -> list[FormField]:
        return [field for field in self.fields if field.required and not field.automatic and field not in filled]

    def is_about(self, pattern: str) -> bool:
        return any(re.search(pattern, name) for name in self.names)

    def field_called(self, label: str) -> FormField | None:
        """By its label, a part of its label, or another word for it: 出发日期 for 开始日期."""
        label = fold(label)
        for fits in (label.__eq__, lambda own: label in own):
            if len(found := [field for field in self.fields if fits(fold(field.label))]) == 1:
                return found[0]
        roles = roles_named(label)
        roles += [Role.START] if Role.DAY in roles else []
        return next(filter(None, map(self.first, roles)), None)


def roles_named(label: str) -> list[Role]:
    """What a label may stand for when its type is not known. 出发地 is no date, so the later sense comes first."""
    found = [role for role, _, words in _ROLES if re.search(words, label)]
    return sorted(found, key=lambda role: role not in (Role.ORIGIN, Role.DESTINATION))


def fold(text: str) -> str:
    """Half-width and lower case, with every character left in its place."""
    return "".join(plain if len(plain := unicodedata.normalize("NFKC", char).lower()) == 1 else char for char in text)
