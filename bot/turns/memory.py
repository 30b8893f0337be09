"""Keeping each conversation's slots, which expire together."""

from dataclasses import replace

from adapters.cache import Cache
from adapters.im.base import Chat
from bot.agent.slots import Slots
from bot.sdk import Person
from bot.store.database import digest

IN_THE_DM = {"in_the_dm": True}  # in a group's slots, stands for a private result

_RESULTS = ("last_table", "last_answer")  # the slots that hold one


class Memory:
    """Loads and saves slots. A conversation is one person in one chat, so a group finds nothing said in a DM."""

    def __init__(self, cache: Cache, seconds: float) -> None:
        self._cache = cache
        self._seconds = seconds

    def load(self, chat: Chat, person: Person, turn_id: int) -> Slots:
        slots = self.stored(conversation(chat, person)) or Slots(began=turn_id)
        slots.profile_summary = "，".join(filter(None, [person.name, person.department, person.title]))
        if moved := [name for name in _RESULTS if getattr(slots, name) == IN_THE_DM]:
            direct = self.stored(conversation(replace(chat, is_group=False), person)) or Slots()
            for name in moved:
                setattr(slots, name, (kept := getattr(direct, name)) and kept | {"private": True})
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
        moved = {name: IN_THE_DM for name in _RESULTS if chat.is_group and getattr(slots, name).get("private")}
        self._cache.set(f"slots:{conversation(chat, person)}", vars(slots) | moved, self._seconds)

    def save_summary(self, key: str, began: int, text: str, through: int) -> None:
        self._cache.set(f"summary:{key}:{began}", {"text": text, "through": through}, self._seconds)

    def clear(self, chat: Chat, person: Person) -> None:
        self._cache.delete(f"slots:{conversation(chat, person)}")


def conversation(chat: Chat, person: Person) -> str:
    return digest(chat.channel, f"group:{chat.id}" if chat.is_group else "dm", person.login)
