"""What a conversation remembers, in slots that expire together."""

from dataclasses import asdict, dataclass, field
from typing import Any

from adapters.cache import Cache
from adapters.im.base import Chat
from bot.sdk import Person, Ref, Result
from bot.store.database import digest

_PAIRS_KEPT = 6
_LONGEST_TEXT = 2000


@dataclass
class Slots:
    profile_summary: str = ""
    task_context: dict[str, Any] = field(default_factory=dict)  # the last call: its skill and arguments
    tool_result: dict[str, Any] = field(default_factory=dict)  # the rows last listed, and the thing last discussed
    history_pairs: list[dict[str, Any]] = field(default_factory=list)

    @property
    def rows(self) -> list[Ref]:
        return [Ref(**row) for row in self.tool_result.get("rows", [])]

    @property
    def subject(self) -> Ref | None:
        return Ref(**self.tool_result["subject"]) if self.tool_result.get("subject") else None

    def note_call(self, skill: str, args: dict[str, Any], result: Result | None) -> None:
        self.task_context = {"skill": skill, "args": args}
        if result and result.rows is not None:
            self.tool_result = {"rows": [asdict(row) for row in result.rows]}
        if result and result.subject:
            self.tool_result["subject"] = asdict(result.subject)

    def note_exchange(self, turn_id: int, question: str, answer: str) -> None:
        pair = {"turn": turn_id, "question": question[:_LONGEST_TEXT], "answer": answer[:_LONGEST_TEXT]}
        self.history_pairs = [*self.history_pairs, pair][-_PAIRS_KEPT:]


class Memory:
    """A conversation is one person in one chat, so nothing said in a DM is found from a group."""

    def __init__(self, cache: Cache, seconds: float) -> None:
        self._cache = cache
        self._seconds = seconds

    def load(self, chat: Chat, person: Person, turn_id: int) -> Slots:
        slots = Slots(**self._cache.get(_key(chat, person)) or {})
        slots.profile_summary = "，".join(filter(None, [person.name, person.department, person.title]))
        # A turn that runs again after a crash must not remember its own first attempt.
        slots.history_pairs = [pair for pair in slots.history_pairs if pair["turn"] != turn_id]
        return slots

    def save(self, chat: Chat, person: Person, slots: Slots) -> None:
        self._cache.set(_key(chat, person), asdict(slots), self._seconds)

    def clear(self, chat: Chat, person: Person) -> None:
        self._cache.delete(_key(chat, person))


def _key(chat: Chat, person: Person) -> str:
    return "slots:" + digest(chat.channel, f"group:{chat.id}" if chat.is_group else "dm", person.login)
