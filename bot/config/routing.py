"""The `routing` section of xiaoban.yaml."""

from typing import Annotated

from pydantic import Field

from bot.config.documents import Strict

Words = list[Annotated[str, Field(min_length=1)]]


class Rule(Strict):
    """Chooses between skills that overlap."""

    when: Words = Field(min_length=1)  # the question has any of these
    unless: Words = []
    prefer: str  # ranked first, and wins the direct path if it accounts for the question
    over: list[str] = []  # not offered for this question
    note: str = Field("", max_length=200)  # for the model

    def applies_to(self, folded_question: str) -> bool:
        def has_any(words: list[str]) -> bool:
            return any(word.lower() in folded_question for word in words)

        return has_any(self.when) and not has_any(self.unless)


class RoutingConfig(Strict):
    always: list[str] = ["search_knowledge", "nl_query"]  # offered whatever the words: they may be about anything
    contact: str = Field("", max_length=100)  # whom to ask about what the bot cannot or may not do
    direct: bool = True
    general_help: bool = False  # the model may translate, summarise or draft
    rules: list[Rule] = []
    synonyms: list[str] = []  # as `same` in a wording.yaml
