"""The `mcp` section of xiaoban.yaml."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveFloat, model_validator

from bot.config.documents import Strict
from bot.config.spelling import Names


class Access(Strict):
    """Set for a server, these hold for each of its tools that does not set its own."""

    scope: Literal["everyone"] | Names | None = None
    audience: Literal["asker", "group"] = "asker"
    hide_from_model: bool = False
    timeout: PositiveFloat = 30
    errors_change_nothing: bool = False  # so a write that reports an error has failed, and is not unknown


class McpTool(Access):
    name: str = ""
    title: str = ""
    description: str = ""
    examples: list[str] = []
    tags: list[str] = []
    parameters: dict[str, dict[str, Any]] = {}  # keywords laid over each parameter's own schema


class McpServerConfig(Access):
    command: list[str] = []
    folder: Path = Path()
    env: dict[str, str] = {}
    secrets: list[str] = []
    url: str = Field("", pattern=r"^$|^https?://")
    token_env: str = ""
    headers_env: dict[str, str] = {}
    start_seconds: PositiveFloat = 15
    read: list[str] = []
    tools: dict[str, McpTool] = {}

    @model_validator(mode="after")
    def _one_transport(self) -> Self:
        if bool(self.command) == bool(self.url):
            raise ValueError("give either command or url")
        foreign = {"token_env", "headers_env"} if self.command else {"folder", "env", "secrets"}
        if misplaced := foreign & self.model_fields_set:
            raise ValueError(f"{min(misplaced)} goes with {'url' if self.command else 'command'}")
        return self

    def tool(self, name: str) -> McpTool:
        own = self.tools.get(name, McpTool())
        return own.model_copy(
            update={key: getattr(self, key) for key in Access.model_fields.keys() - own.model_fields_set}
        )


McpConfig = dict[Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]{0,31}$")], McpServerConfig]
