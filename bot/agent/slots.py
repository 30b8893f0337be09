"""What a conversation knows when a turn begins."""

import re
from dataclasses import asdict, dataclass, field
from typing import Any

from bot.sdk import Ref, Result
from bot.skills.arguments import INVALID
from bot.skills.calls import Call
from bot.skills.results import table_rows

_PAIRS_KEPT = 12
_LONGEST_TEXT = 1000
_SKILLS_KEPT = 3
_CONSTRAINTS_KEPT, _LONGEST_CONSTRAINT = 5, 60
_SENTENCE = re.compile(r"[^。！？!?\n]+")
_STANDING_WISH = re.compile(
    r"以后|今后|往后|接下来|从现在|记住|一律|每次|始终|默认|都要|都用|都按|不要|别再|只看|只要|只关心"
)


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
