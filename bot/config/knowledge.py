"""The `knowledge` section of xiaoban.yaml."""

import re
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, model_validator

from adapters.settings import BaseUrl
from bot.config.documents import Strict


def _words(group: object) -> object:
    return re.findall(r"[^\s,，、]+", group) if isinstance(group, str) else group


Synonyms = Annotated[list[Annotated[str, Field(min_length=1)]], BeforeValidator(_words), Field(min_length=2)]


class Readers(Strict):
    """Who may read a folder: anyone with one of the roles, or in or below one of the departments."""

    roles: list[str] = []
    departments: list[str] = []

    @model_validator(mode="after")
    def _names_someone(self) -> Self:
        if not self.roles and not self.departments:
            raise ValueError("name the roles or departments that may read it")
        return self


class KnowledgeConfig(Strict):
    contact: str = ""  # whom to ask when the documents do not say
    url: BaseUrl = ""  # where the folder is published, if it is
    synonyms: list[Synonyms] = []
    folders: dict[str, Readers] = {}  # the limited ones, by their path inside the knowledge folder
