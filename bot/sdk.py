"""The one module that a skill imports."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from decimal import Decimal
from typing import Any, Protocol, Self

from adapters.errors import DeclinedError, OutcomeUnknownError, RefusedError, UnavailableError
from adapters.like import containing
from adapters.markup import plain_text
from adapters.office import approvals, attendance, e9_fields, filing, leave, people
from bot.language.amounts import is_money
from bot.language.dates import Period
from bot.language.forms.choosing import likely_forms
from bot.language.forms.fields import FieldKind, Form, FormField
from bot.language.forms.fields import Role as FieldRole
from bot.language.forms.reading import Filled, fault_in, fill_form
from bot.language.forms.wishes import Wishes, wishes_in
from bot.language.numerals import whole as whole_number
from bot.language.search import most_relevant
from egress.compose import Markdown, escape, link, table, without_paging
from egress.files import File
from prompts import prompt

__all__ = [
    "MOST_WRITES",
    "Context",
    "DeclinedError",
    "FieldKind",
    "FieldRole",
    "File",
    "Filled",
    "Form",
    "FormField",
    "Markdown",
    "NeedsInput",
    "OutcomeUnknownError",
    "Period",
    "Person",
    "Preview",
    "Ref",
    "RefusedError",
    "Result",
    "SentInvoice",
    "SkillError",
    "SkillInfo",
    "UnavailableError",
    "Wishes",
    "approvals",
    "attendance",
    "containing",
    "e9_fields",
    "escape",
    "fault_in",
    "filing",
    "fill_form",
    "is_money",
    "leave",
    "likely_forms",
    "link",
    "most_relevant",
    "people",
    "plain_text",
    "prompt",
    "table",
    "whole_number",
    "wishes_in",
    "without_paging",
]

NEEDS_INPUT = "needs_input"


@dataclass(frozen=True)
class Person:
    login: str
    name: str
    department: str = ""
    title: str = ""
    roles: frozenset[str] = frozenset()
    employee_id: int | None = None  # in the staff directory; None for someone who is only listed in configuration


@dataclass(frozen=True)
class Ref:
    """Something that was shown, and that 第2条 or 刚才那个 can mean later. People never see its id."""

    kind: str
    id: str
    label: str


@dataclass(frozen=True)
class Awaited:
    """The input that a call is waiting for. The asker's next message may give it."""

    parameter: str
    options: list[str] = field(default_factory=list)  # shown numbered; a number or a press gives one
    label: str = ""  # in a parameter marked `x-sentence`, the answer is added as a line "label：answer"
    args: dict[str, Any] | None = None  # the call so far, in place of the arguments that were given


@dataclass(frozen=True)
class Result:
    """`message` is Markdown for a person: pass stored text through `escape` or `table`."""

    message: str
    data: Any = None
    success: bool = True
    error_code: str | None = None
    rows: list[Ref] | None = None  # the numbered rows in the message, in order
    subject: Ref | None = None  # the one thing that the message is about
    files: list[File] = field(default_factory=list)
    as_of: str | None = None  # when a snapshot was taken
    notice: str = ""  # the part of the message that no rewording may drop
    origin: tuple[str, dict[str, Any]] | None = None  # in `ctx.results()`, the skill and arguments that gave it
    awaited: Awaited | None = None  # with the code `needs_input`
    private: bool = False  # for the asker alone, even if the skill's audience is the group
    unsure: bool = False  # the message shows only what came nearest, and says so
    sources: list[str] = field(default_factory=list)  # in Markdown, as the message cites them

    @classmethod
    def failure(cls, code: str, message: str) -> Self:
        return cls(message, success=False, error_code=code)

    @property
    def remedy(self) -> str:
        """What could turn this failure into a success: time, other arguments, or someone's intervention."""
        if self.error_code in ("unavailable", "timeout", "busy"):
            return "retryable"
        repairable = ("invalid_arguments", "invalid_sql", "not_found", "ambiguous", "conflict", "unknown_skill")
        return "repairable" if self.error_code in (*repairable, NEEDS_INPUT) else "needs_person"

    def as_json(self) -> dict[str, Any]:
        data = {"remedy": self.remedy} if self.data is None and not self.success else self.data
        return {"success": self.success, "error_code": self.error_code, "message": self.message, "data": data}


class SkillError(Exception):
    """The skill declines, having changed nothing. `message` is Markdown for the person."""

    def __init__(self, message: str, code: str = "refused", rows: list[Ref] | None = None) -> None:
        super().__init__(message)
        self.result = Result(message, success=False, error_code=code, rows=rows)


class NeedsInput(SkillError):
    """The skill asks one question, and is called again with the answer in `parameter`. `question` is Markdown."""

    def __init__(
        self,
        question: str,
        parameter: str,
        options: Sequence[str] = (),
        label: str = "",
        args: dict[str, Any] | None = None,
    ) -> None:
        super().__init__(question, NEEDS_INPUT)
        self.result = replace(self.result, awaited=Awaited(parameter, list(options), label, args))


@dataclass(frozen=True)
class Preview:
    """What a write's card shows, in plain text, and what pressing it will run."""

    title: str
    fields: list[tuple[str, str]]
    args: dict[str, Any] | None = None  # frozen in place of those given, with words such as 第2条 resolved
    precondition: Any = None  # JSON; the write is refused if a fresh preview gives another
    key: str | None = None  # names the business event: no two actions with one key both run
    link: str = ""  # the address of the record's own page
    claims: dict[str, str] = field(
        default_factory=dict
    )  # further keys, each with the name of the thing that it uses up


MOST_WRITES = 20  # on a card that a message asks for


@dataclass(frozen=True)
class SentInvoice:
    """An invoice as it was read, and never verified. What could not be read is empty or None."""

    number: str
    kind: str
    issued: date | None
    spent_on: date | None  # a ticket's day of travel, or else `issued`
    seller: str
    buyer: str
    amount: Decimal | None  # before tax
    tax: Decimal | None
    total: Decimal | None
    items: list[str]
    files: list[File]  # that it came in
    claim: str  # the key for `Preview.claims`
    obstacles: list[str]  # why it cannot be claimed, in plain text
    notes: list[str]  # what its sender should check
    is_dealt_with: bool  # they have claimed it since they sent it


@dataclass(frozen=True)
class SkillInfo:
    name: str
    title: str
    examples: list[str]
    writes: bool
    topic: str


class Context(Protocol):
    """Given to a handler that has a parameter named `ctx`."""

    asker: Person
    in_group: bool
    now: datetime
    precondition: Any  # in a write or its lookup, the one that was frozen with the card
    idempotency_key: str | None  # in a write or its lookup, the same for every attempt

    def connection(self, name: str) -> Any:
        """A company system. Except in a confirmed write, it offers only its read-only operations."""

    def call(self, skill: str, /, **args: Any) -> Result:
        """Another read skill, under the asker's rights."""

    def recall(self, kind: str, phrase: str) -> Ref | None:
        """What 第2条 or 刚才那个 points at. None if `phrase` is no such expression."""

    def day(self, phrase: str) -> date:
        """The day that 下周三 or 2026/1/5 means. Raises SkillError if it is no single day."""

    def period(self, phrase: str) -> Period:
        """The days that 上周 or 11月 means. Raises SkillError if it names none."""

    def attachment(self) -> File | None:
        """The newest file that the asker sent. In a group, only one that they sent there."""

    def invoices(self) -> list[SentInvoice]:
        """The invoices in the files that the asker has just sent, each once."""

    def results(self) -> list[Result]:
        """The last table and the results since, the latest last. Their privacy is inherited."""

    def options(self, pack: str) -> dict[str, Any]:
        """The pack's section under `packs` in xiaoban.yaml."""

    def skills(self) -> list[SkillInfo]:
        """The skills that the asker may use."""
