"""What a skill declares about itself."""

import json
import re
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from jsonschema import Draft202012Validator, SchemaError
from pydantic import (
    AfterValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    ValidationInfo,
    model_validator,
)

from bot.config.documents import Strict
from bot.skills import templates

ADMIN = "admin"  # the role that is in every scope

SLOT = re.compile(r"<(\w+)=([^<>]+)>")  # in an example, marks the words that fill a parameter

BUILT_IN = object()  # as the context of a validation: skips the check of its schemas, which the tests make

_ONE_STRING = {"type": "object", "properties": {"args": {"type": "string", "title": "内容", "default": ""}}}


@lru_cache(maxsize=256)  # the check is slow, and many skills have the same schema
def _check_schema(text: str) -> None:
    Draft202012Validator.check_schema(json.loads(text))


def _is_a_schema(schema: dict[str, Any], info: ValidationInfo) -> dict[str, Any]:
    if info.context is BUILT_IN:
        return schema
    try:
        _check_schema(json.dumps(schema, default=str))
    except SchemaError as error:
        raise ValueError(f"not a JSON Schema at {error.json_path}: {error.message}") from None
    return schema


JsonSchema = Annotated[dict[str, Any], AfterValidator(_is_a_schema)]


class Retry(Strict):
    attempts: PositiveInt = 1
    interval: NonNegativeFloat = 1
    backoff: PositiveFloat = 2


class Rate(Strict):
    calls: PositiveInt
    seconds: PositiveFloat = 1


class Fallback(Strict):
    snapshot: str = ""  # a read skill that answers from a copy
    archive: bool = False  # whether the copy also holds what the live system no longer has
    cache_seconds: NonNegativeFloat = 24 * 3600
    never: bool = False

    @model_validator(mode="before")
    @classmethod
    def _from_a_word(cls, given: Any) -> Any:
        return {"never": True} if given in ("never", "none", False) else given


class Manifest(Strict):
    """A missing key takes the careful value: a write, for nobody, in private."""

    name: str = Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,63}$")  # what every model server accepts
    description: str = Field(min_length=1)
    title: str = ""
    version: str = Field("1", pattern=r"^[\w.-]+$", max_length=12)  # \w{1,12} would compile to megabytes
    effect: Literal["read", "write"] = "write"
    scope: Literal["everyone"] | list[str] | None = None
    audience: Literal["asker", "group"] = "asker"
    hide_from_model: bool = False  # the result goes straight to the person, and into no prompt
    topic: str = ""  # its heading in the help
    tags: list[str] = []
    mentions: list[str] = []  # words that make it a candidate, and that the direct path does not take as understood
    examples: list[str] = []
    utterances: list[str] = []  # more ways to ask, which teach the classifier and are shown to nobody
    phrasings: list[re.Pattern[str]] = []  # for a request that holds another sentence; a named group is an argument
    parameters: JsonSchema = _ONE_STRING
    output: JsonSchema | None = None
    connections: list[str] = []
    secrets: list[str] = []  # the environment variables that an isolated handler may see
    timeout: PositiveFloat = 30
    retry: Retry = Retry()
    rate: Rate | None = None
    cache: NonNegativeFloat = 0  # seconds
    fallback: Fallback = Fallback()
    lock: str | None = None  # names the business entity that a write changes
    key: str | None = None  # names the business event that a write is
    idempotent: bool = False  # the system takes a repeat under `ctx.idempotency_key` as the same write

    @model_validator(mode="after")
    def _complete(self) -> Self:
        self.parameters = {"type": "object", "properties": {}} | self.parameters
        self.title = self.title or re.split("[。，：.]", self.description)[0]
        for example in (*self.examples, *self.utterances):
            for name, _ in SLOT.findall(example):
                if name not in self.properties:
                    raise ValueError(f"the example {example!r} marks {name}, which is not under parameters")
        for phrasing in self.phrasings:
            if unknown := phrasing.groupindex.keys() - self.properties.keys():
                raise ValueError(f"a phrasing names the group {min(unknown)}, which is not under parameters")
        if unknown := templates.names([self.lock, self.key]) - {*self.properties, *templates.ABOUT_THE_CALL}:
            raise ValueError(f"lock or key uses {{{min(unknown)}}}, which is not under parameters")
        return self

    def uses(self, connection: str) -> None:
        self.connections = list(dict.fromkeys([connection, *self.connections]))

    @property
    def properties(self) -> dict[str, dict[str, Any]]:
        return dict(self.parameters["properties"])

    @property
    def roles(self) -> list[str]:
        return self.scope if isinstance(self.scope, list) else []

    @property
    def plain_examples(self) -> list[str]:
        return [SLOT.sub(r"\2", example) for example in self.examples]

    @property
    def sentence(self) -> str | None:
        """The parameter that takes the person's whole message, if there is one."""
        return next((name for name, schema in self.parameters["properties"].items() if schema.get("x-sentence")), None)

    def is_optional(self, parameter: str) -> bool:
        return parameter not in self.parameters.get("required", [])

    def label(self, parameter: str) -> str:
        """What a person calls the parameter."""
        schema = self.properties.get(parameter, {})
        return str(schema.get("title") or re.split("[。，：；,(（]", schema.get("description", ""))[0] or parameter)

    def allows(self, roles: frozenset[str]) -> bool:
        if self.scope is None:
            return False
        return self.scope == "everyone" or ADMIN in roles or not roles.isdisjoint(self.scope)
