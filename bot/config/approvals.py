"""The `approvals` section of xiaoban.yaml."""

import re
from datetime import datetime, time, timedelta
from typing import Any, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, field_validator, model_validator

from bot.config.documents import Strict

_CLOCK = r"([01]?\d|2[0-3]):([0-5]\d)"


class Who(Strict):
    """`manager`, `{person: LOGIN}` or `{role: NAME}`. Of a role, any one member answers."""

    manager: bool = False
    person: str = ""
    role: str = ""

    @model_validator(mode="before")
    @classmethod
    def _from_a_word(cls, given: Any) -> Any:
        if isinstance(given, str) and given != "manager":
            raise ValueError(f"write manager, {{person: {given}}} or {{role: {given}}}")
        return {"manager": True} if given == "manager" else given

    @model_validator(mode="after")
    def _names_one(self) -> Self:
        if sum(map(bool, (self.manager, self.person, self.role))) != 1:
            raise ValueError("write manager, {person: LOGIN} or {role: NAME}")
        return self

    @property
    def label(self) -> str:
        return "直属上级" if self.manager else self.person or f"{self.role} 角色"


class Threshold(Strict):
    field: str  # a parameter, or a label on the card
    above: NonNegativeFloat


class Rule(Strict):
    """It applies if all of its conditions hold."""

    skill: list[str] = []  # none means every write
    amount: Threshold | None = None
    people: Threshold | None = None
    window_hours: PositiveFloat | None = None  # figures add up over the requester's writes of the same skill
    approvers: list[Who] = Field(min_length=1)  # levels, asked in this order

    @field_validator("skill", "approvers", mode="before")
    @classmethod
    def _one_or_several(cls, given: Any) -> Any:
        return given if isinstance(given, list) else [given]

    @model_validator(mode="after")
    def _has_something_to_add_up(self) -> Self:
        if self.window_hours and not (self.amount or self.people):
            raise ValueError("window_hours adds figures up, so the rule needs amount or people")
        return self


class QuietHours(Strict):
    """Written 21:00-08:00."""

    start: time
    end: time

    @model_validator(mode="before")
    @classmethod
    def _from_a_range(cls, given: Any) -> Any:
        if not (found := re.fullmatch(rf"{_CLOCK} *[-~] *{_CLOCK}", str(given))):
            raise ValueError("write it like 21:00-08:00")
        hour, minute, end_hour, end_minute = map(int, found.groups())
        return {"start": time(hour, minute), "end": time(end_hour, end_minute)}

    def seconds_left(self, now: datetime) -> float:
        """Zero outside the quiet hours."""
        day = timedelta(days=1)
        start, end = (datetime.combine(now, clock, now.tzinfo) for clock in (self.start, self.end))
        return ((end - now) % day).total_seconds() if (now - start) % day < (end - start) % day else 0


class ApprovalsConfig(Strict):
    rules: list[Rule] = []
    remind_hours: PositiveFloat = 4
    expire_hours: PositiveFloat = 48
    quiet_hours: QuietHours = QuietHours.model_validate("21:00-08:00")  # no reminder and no pushed to-do
