"""What a conversation knows when a turn begins."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any

from bot.agent.answer import Answer
from bot.sdk import Ref, Result
from bot.skills.arguments import INVALID
from bot.skills.calls import Call
from bot.skills.results import table_rows

_PAIRS_KEPT = 12
_LONGEST_TEXT = 1000
_SKILLS_KEPT, _LISTS_KEPT = 3, 4
_CONSTRAINTS_KEPT, _LONGEST_CONSTRAINT = 5, 60
_SENTENCE = re.compile(r"[^。！？!?\n]+")
_STANDING_WISH = re.compile(r"以后|今后|往后|接下来|从现在|记住|一律|每次|始终|默认|都要|都用|都按|不要|别再|只关心")
OPEN_IN_THE_DM = "open_in_the_dm"  # in a group's `task_context`, stands for a question or a card that went to the DM
# The keys of `task_context` that wait for the next message alone, and with them those that wait for the next call.
_BRIEFLY_OPEN = ("choices", "set_aside", OPEN_IN_THE_DM)
_OPEN = (*_BRIEFLY_OPEN, "awaited", "asked_which", "card")


@dataclass
class Slots:
    began: int = 0  # the conversation's first turn
    profile_summary: str = ""
    task_context: dict[str, Any] = field(default_factory=dict)  # the last call, and what it left open
    tool_result: dict[str, Any] = field(default_factory=dict)  # the rows last listed, and the thing last discussed
    lists: list[dict[str, Any]] = field(default_factory=list)  # the last few, for a message that quotes one
    last_table: dict[str, Any] = field(default_factory=dict)  # for skills such as export_table; never in a prompt
    last_answer: dict[str, Any] = field(default_factory=dict)  # likewise, if it came later and is no table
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
        """The calls that gave the last table and any later answer. The last of them is what 结果 means."""
        return [_revived(kept) for kept in (self.last_table, self.last_answer) if kept]

    def note_answer(self, answer: Answer, turn_id: int) -> None:
        closed = _OPEN if answer.drops else _BRIEFLY_OPEN
        before = self.task_context = {key: value for key, value in self.task_context.items() if key not in closed}
        for call in answer.calls:
            self.note_call(call)
        if "awaited" in before and answer.succeeded and before["skill"] != self.task_context["skill"]:
            self.task_context["set_aside"] = before  # the next message may still answer it
        if answer.proposals and any(call.proposals for call in answer.calls[:-1]):
            self.task_context = {}  # correcting the last call would drop the other writes of its card
        if answer.proposals:
            self.task_context["card"] = turn_id
        if answer.choices:
            self.task_context["choices"] = answer.choices
        if _is_the_models_own(answer):
            self.last_answer = _kept(Call("", {}, private=answer.private, hidden=answer.hidden), Result(answer.text))

    def note_call(self, call: Call) -> None:
        result = call.result
        self.recent_skills = list(dict.fromkeys([call.skill, *self.recent_skills]))[:_SKILLS_KEPT]
        if result and result.error_code in (INVALID, "unknown_skill"):
            return
        if result and result.files and (self.last_table or table_rows(result) is None):
            if self.last_table:
                self.last_answer = {}
            return  # a file made from the last table leaves that table as the topic
        self.task_context = {"skill": call.skill, "args": call.args}
        if result is None:
            return
        if result.awaited:
            so_far = call.args if result.awaited.args is None else result.awaited.args
            self.task_context |= {"args": so_far, "awaited": asdict(result.awaited) | {"args": None}}
        if result.error_code == "ambiguous":
            self.task_context["asked_which"] = len(result.rows or self.rows)  # so a bare 第2个 is the answer
        if result.rows is not None:
            self.tool_result = {"rows": [asdict(row) for row in result.rows], "hidden": call.hidden}
            shown = {"heading": result.message.partition("\n")[0], "rows": self.tool_result["rows"]}
            self.lists = [*self.lists, shown][-_LISTS_KEPT:]
        if result.subject:
            self.tool_result["subject"] = asdict(result.subject)
        if table_rows(result) is not None:
            self.last_table, self.last_answer = _kept(call, result), {}
        elif result.success:
            self.last_answer = _kept(call, result)

    def note_exchange(self, turn_id: int, question: str, answer: str, from_data: bool = False) -> None:
        pair = {"question": question[:_LONGEST_TEXT], "answer": answer[:_LONGEST_TEXT], "from_data": from_data}
        self.history_pairs = [*self.history_pairs, {"turn": turn_id, **pair}][-_PAIRS_KEPT:]
        wishes = [
            said.strip()[:_LONGEST_CONSTRAINT] for said in _SENTENCE.findall(question) if _STANDING_WISH.search(said)
        ]
        self.constraints = [*(kept for kept in self.constraints if kept not in wishes), *wishes][-_CONSTRAINTS_KEPT:]


def _is_the_models_own(answer: Answer) -> bool:
    """Whether the answer is the model's words: no table, file, card, failure or question back."""
    if not answer.model_calls or answer.unanswered or answer.files or len(answer.succeeded) < len(answer.calls):
        return False
    if not answer.calls:
        return not re.search("[？?]", answer.text)
    return all(table_rows(call.result) is None for call in answer.calls)


def _kept(call: Call, result: Result) -> dict[str, Any]:
    shown = {"message": result.message, "data": result.data, "notice": result.notice}
    asked = {"skill": call.skill, "args": call.args, "given": call.given}
    return {**asked, **shown, "private": call.private, "hidden": call.hidden}


def _revived(kept: dict[str, Any]) -> Call:
    result = Result(kept["message"], kept["data"], notice=kept.get("notice", ""))
    given = kept.get("given", kept["args"])
    return Call(kept["skill"], kept["args"], result, private=kept["private"], hidden=kept["hidden"], given=given)
