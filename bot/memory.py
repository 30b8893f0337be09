"""What a conversation remembers, in slots that expire together."""

import re
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from adapters.cache import Cache
from adapters.im.base import Chat
from bot.sdk import Person, Ref, Result
from bot.skills.arguments import INVALID
from bot.skills.gate import Call
from bot.store.database import digest

_PAIRS_KEPT = 12
_LONGEST_TEXT = 1000
_SKILLS_KEPT = 3
_CONSTRAINTS_KEPT, _LONGEST_CONSTRAINT = 5, 60
_SENTENCE = re.compile(r"[^。！？!?\n]+")
_STANDING_WISH = re.compile(
    r"以后|今后|往后|接下来|从现在|记住|一律|每次|始终|默认|都要|都用|都按|不要|别再|只看|只要|只关心"
)
IN_THE_DM = {"in_the_dm": True}  # in a group's slots, stands for a private table


def table_rows(result: Result | None) -> list[dict[str, Any]] | None:
    """The rows of a tabular result, which may be none at all. None for any other result."""
    if result is None or not result.success:
        return None
    rows = result.data.get("rows") if isinstance(result.data, dict) else result.data
    return rows if isinstance(rows, list) and all(isinstance(row, dict) for row in rows) else None


@dataclass
class Slots:
    began: int = 0  # the conversation's first turn
    profile_summary: str = ""
    task_context: dict[str, Any] = field(default_factory=dict)  # the last call: its skill and arguments
    tool_result: dict[str, Any] = field(default_factory=dict)  # the rows last listed, and the thing last discussed
    last_table: dict[str, Any] = field(default_factory=dict)  # for skills such as export_table; never in a prompt
    recent_skills: list[str] = field(default_factory=list)  # the latest first
    constraints: list[str] = field(default_factory=list)  # word for word, so that no summary can lose them
    summary: str = ""
    summarised: int = 0  # the last turn that the summary covers
    history_pairs: list[dict[str, Any]] = field(default_factory=list)

    @property
    def rows(self) -> list[Ref]:
        return [Ref(**row) for row in self.tool_result.get("rows", [])]

    @property
    def subject(self) -> Ref | None:
        return Ref(**self.tool_result["subject"]) if self.tool_result.get("subject") else None

    @property
    def earlier(self) -> list[Call]:
        """The call that gave the last table, if there is one."""
        if not (kept := self.last_table):
            return []
        result = Result(kept["message"], kept["data"])
        return [Call(kept["skill"], kept["args"], result, private=kept["private"], hidden=kept["hidden"])]

    def note_call(self, call: Call) -> None:
        result = call.result
        self.recent_skills = list(dict.fromkeys([call.skill, *self.recent_skills]))[:_SKILLS_KEPT]
        if result and result.error_code in (INVALID, "unknown_skill"):
            return
        if result and result.files and (self.last_table or table_rows(result) is None):
            return  # a file made from the last result leaves that result as the topic
        self.task_context = {"skill": call.skill, "args": call.args}
        if result is None:
            return
        if result.error_code == "ambiguous":
            self.task_context["asked_which"] = True  # so a bare 第2个 is the answer
        if result.rows is not None:
            self.tool_result = {"rows": [asdict(row) for row in result.rows], "hidden": call.hidden}
        if result.subject:
            self.tool_result["subject"] = asdict(result.subject)
        if table_rows(result) is not None:
            audience = {"private": call.private, "hidden": call.hidden}
            self.last_table = {**self.task_context, "message": result.message, "data": result.data, **audience}

    def note_exchange(self, turn_id: int, question: str, answer: str, from_data: bool = False) -> None:
        pair = {"question": question[:_LONGEST_TEXT], "answer": answer[:_LONGEST_TEXT], "from_data": from_data}
        self.history_pairs = [*self.history_pairs, {"turn": turn_id, **pair}][-_PAIRS_KEPT:]
        wishes = [
            said.strip()[:_LONGEST_CONSTRAINT] for said in _SENTENCE.findall(question) if _STANDING_WISH.search(said)
        ]
        self.constraints = [*(kept for kept in self.constraints if kept not in wishes), *wishes][-_CONSTRAINTS_KEPT:]


class Memory:
    """A conversation is one person in one chat, so nothing said in a DM is found from a group."""

    def __init__(self, cache: Cache, seconds: float) -> None:
        self._cache = cache
        self._seconds = seconds

    def load(self, chat: Chat, person: Person, turn_id: int) -> Slots:
        slots = self.stored(conversation(chat, person)) or Slots(began=turn_id)
        slots.profile_summary = "，".join(filter(None, [person.name, person.department, person.title]))
        # A turn that runs again after a crash must not remember its own first attempt.
        slots.history_pairs = [pair for pair in slots.history_pairs if pair["turn"] != turn_id]
        if slots.last_table == IN_THE_DM:
            direct = self.stored(conversation(replace(chat, is_group=False), person))
            slots.last_table = {**direct.last_table, "private": True} if direct and direct.last_table else {}
        return slots

    def stored(self, key: str) -> Slots | None:
        if not (kept := self._cache.get(f"slots:{key}")):
            return None
        slots = Slots(**kept)
        # A summary has a key of its own, since its job runs beside the turns that rewrite the slots.
        fresh = self._cache.get(f"summary:{key}:{slots.began}") if len(slots.history_pairs) > 1 else None
        if fresh and fresh["through"] > slots.summarised:
            slots.summary, slots.summarised = fresh["text"], fresh["through"]
            slots.history_pairs = [pair for pair in slots.history_pairs if pair["turn"] > slots.summarised]
        return slots

    def save(self, chat: Chat, person: Person, slots: Slots) -> None:
        if chat.is_group and slots.last_table.get("private"):
            slots = replace(slots, last_table=IN_THE_DM)
        self._cache.set(f"slots:{conversation(chat, person)}", vars(slots), self._seconds)

    def save_summary(self, key: str, began: int, text: str, through: int) -> None:
        self._cache.set(f"summary:{key}:{began}", {"text": text, "through": through}, self._seconds)

    def clear(self, chat: Chat, person: Person) -> None:
        self._cache.delete(f"slots:{conversation(chat, person)}")


def conversation(chat: Chat, person: Person) -> str:
    return digest(chat.channel, f"group:{chat.id}" if chat.is_group else "dm", person.login)
