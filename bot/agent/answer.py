"""What a turn produced."""

from dataclasses import dataclass, field
from typing import Any

from bot.sdk import File
from bot.skills.gate import Call, Proposal


@dataclass
class Answer:
    text: str = ""
    calls: list[Call] = field(default_factory=list)
    candidates: list[str] = field(default_factory=list)
    model_calls: int = 0
    memorable: bool = True
    hidden: bool = False  # it shows a result that no prompt may hold

    @property
    def proposal(self) -> Proposal | None:
        return self.calls[-1].proposal if self.calls else None

    @property
    def private(self) -> bool:
        """Privacy is inherited: words written with a private result in sight are private."""
        return any(call.private for call in self.calls)

    @property
    def files(self) -> list[File]:
        return [file for call in self.calls if call.result for file in call.result.files]

    @property
    def remembered(self) -> str:
        """What stands for it in the conversation's history."""
        if self.proposal:
            return f"（已发出确认卡片：{self.proposal.preview.title}）"
        return "（结果已直接发给提问人）" if self.hidden else self.text

    def summary(self) -> dict[str, Any]:
        calls = [call.as_json() for call in self.calls]
        return {"candidates": self.candidates, "model_calls": self.model_calls, "calls": calls}
