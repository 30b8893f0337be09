"""xiaoban.yaml: who the people are and what they may do."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveInt, PrivateAttr, model_validator

from adapters.errors import ConfigError
from bot.config.approvals import ApprovalsConfig
from bot.config.chats import ChatsConfig
from bot.config.company import CompanyConfig
from bot.config.connections import ConnectionConfig
from bot.config.documents import Source, Strict, read_yaml
from bot.config.knowledge import KnowledgeConfig
from bot.config.mcp import McpConfig
from bot.config.output import OutputConfig
from bot.config.routing import RoutingConfig
from bot.config.skills import SkillConfig
from bot.config.spelling import Names
from bot.config.tasks import TasksConfig

DEFAULT_PATH = Path("xiaoban.yaml")
_SUCCESSORS = {"create_workflow": "submit_request"}  # an older skill, and a later one that also does its job

Column = Annotated[str, Field(pattern=r"^(\w+\.)?[A-Za-z_]\w*$")]
OfficeName = Literal["e9", "wecom", "dingtalk", "feishu"]


class Listed(Strict):
    """A person in the list or the CSV file. Without a `name`, the entry only maps ids to a login in the directory."""

    login: str = Field(min_length=1)
    name: str = ""
    department: str = ""
    title: str = ""
    manager: str = ""  # a login
    roles: Names = []
    active: bool = True
    ids: dict[str, str] = {}


class IdentityConfig(Strict):
    directory: OfficeName | None = None
    sync_minutes: float | None = Field(None, ge=1)  # of an address book; each platform has its own default
    sync_calls_per_second: PositiveInt | None = None
    e9_columns: dict[str, Column] = {}
    csv: Path | None = None
    people: list[Listed] = []
    pilot_departments: Names = []


class Role(Strict):
    people: Names = []
    departments: Names = []
    e9_roles: Names = []
    tags: Names = []  # in a platform's address book
    managers: bool = False


class Config(Strict):
    company: CompanyConfig = CompanyConfig()
    office: OfficeName | None = None
    identity: IdentityConfig = IdentityConfig()
    roles: dict[str, Role] = {}
    approvals: ApprovalsConfig = ApprovalsConfig()
    tasks: TasksConfig = TasksConfig()
    routing: RoutingConfig = RoutingConfig()
    knowledge: KnowledgeConfig = KnowledgeConfig()
    chats: ChatsConfig = ChatsConfig()
    output: OutputConfig = OutputConfig()
    connections: dict[str, ConnectionConfig] = {}
    mcp: McpConfig = {}
    skills: dict[str, SkillConfig] = {}
    packs: dict[str, dict[str, Any]] = {}  # each pack's own options, which its skills read through `ctx.options`
    _source: Source = PrivateAttr(Source(str(DEFAULT_PATH)))

    @model_validator(mode="after")
    def _limits_carry_over(self) -> Self:
        """A limit that was set before the later skill existed must go on holding people back."""
        rules = self.approvals.rules
        for older, later in _SUCCESSORS.items():
            if limit := self.skills.get(older):
                self.skills.setdefault(later, SkillConfig(enabled=limit.enabled, scope=limit.scope))
            if all(later not in rule.skill for rule in rules):
                for rule in (rule for rule in rules if older in rule.skill):
                    rule.skill.append(later)
        return self

    @property
    def source(self) -> Source:
        return self._source


def load_config(path: Path | None) -> Config:
    """The file at `path`, or else xiaoban.yaml in the working directory, which need not exist."""
    if path is None and not DEFAULT_PATH.exists():
        return Config()
    path = path or DEFAULT_PATH
    try:
        source = Source(str(path), path.read_text("utf-8-sig"))
        content = read_yaml(source.text)
    except (OSError, ValueError) as error:
        raise ConfigError(f"{path}: {error}") from None
    config = source.validated(Config, content)
    config._source = source
    if config.identity.csv:
        config.identity.csv = path.parent / config.identity.csv
    return config
