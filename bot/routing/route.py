"""What routing makes of a message."""

from dataclasses import dataclass, field
from typing import Any

from bot.skills.catalog import Skill


@dataclass(frozen=True)
class Intent:
    """A call that a message asks for. It may lack a required argument, which the skill then asks for."""

    skill: str
    args: dict[str, Any] = field(default_factory=dict)
    ignored: tuple[str, ...] = ()  # words of the message that the call does not account for
    has_free_text: bool = False  # it holds words that may have been taken for a value by mistake
    is_a_guess: bool = False  # only finding something shows that the message was meant for this skill
    is_inferred: bool = False  # by the classifier, which knows nothing of a text that the message is about


@dataclass(frozen=True)
class Choice:
    skill: str
    text: str
    args: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Route:
    intents: list[Intent] = field(default_factory=list)  # several where a message holds several questions
    candidates: list[Skill] = field(default_factory=list)  # the best eight at most, best first
    notes: list[str] = field(default_factory=list)  # for the model, from the routing rules that apply
    wants_data: bool = False  # whether the question is about something that a skill looks up
    touches_data: bool = False  # it needs no call, but figures in its answer would be taken for the company's
    corrects: bool = False  # it changes the write whose card is open
    drops: bool = False  # 算了: the open question, choices or card are given up

    # With no intent that holds, and no model:
    fallbacks: list[Intent] = field(default_factory=list)  # to try one by one
    choices: list[Choice] = field(default_factory=list)
    obstacle: str = ""  # the words that kept the first choice from being run
    barred: Skill | None = None  # the skill that was meant, which the asker may not use or which is off

    @property
    def direct(self) -> tuple[str, dict[str, Any]] | None:
        """The call that answers the whole message, if there is one."""
        whole = len(self.intents) == 1 and not self.intents[0].ignored
        return (self.intents[0].skill, self.intents[0].args) if whole else None
