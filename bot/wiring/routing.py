"""The router, with the packs' wording and the site's names, and the judge of `xiaoban eval`."""

from contextlib import closing
from functools import partial

import structlog
from pydantic_settings import SettingsConfigDict

from adapters.e9.vocabulary import site_names
from adapters.errors import ConfigError
from adapters.model import Model, ModelSettings
from bot.agent.direct.lexicon import Wording
from bot.agent.direct.names import SiteNames, Source
from bot.agent.routing import Router
from bot.documents import validated
from bot.roster import load_roster
from bot.settings import load
from bot.skills.catalog import Catalog
from bot.wiring.channels import PLATFORMS
from bot.wiring.parts import Parts

log = structlog.get_logger()


class JudgeSettings(ModelSettings):
    model_config = SettingsConfigDict(env_prefix="XIAOBAN_LLM_JUDGE_")


def open_judge(parts: Parts) -> Model | None:
    if not (settings := load(JudgeSettings)).enabled:
        return None
    return parts.resources.enter_context(closing(Model(settings)))


def open_router(parts: Parts, catalog: Catalog) -> Router:
    config = parts.config.routing
    for rule in config.rules:
        if unknown := {rule.prefer, *rule.over} - set(catalog.skills):
            log.warning("a routing rule names a skill that is not loaded", skill=min(unknown))
    try:
        synonyms = validated(Wording, {"same": config.synonyms})
    except ValueError as error:
        raise ConfigError(f"routing.synonyms: {str(error).removeprefix('same: ')}") from None
    return Router(catalog.skills.values(), config, [*pack_wordings(catalog), synonyms], _names(parts))


def pack_wordings(catalog: Catalog) -> list[Wording]:
    """Each wording.yaml beside the skills or inside one. A broken one is reported by its path, like a broken skill."""
    folders = (folder for skill in catalog.skills.values() for folder in (skill.folder.parent, skill.folder))
    wordings = []
    for path in (folder / "wording.yaml" for folder in dict.fromkeys(folders)):
        try:
            wordings += [Wording.read(path)] if path.is_file() else []
        except (OSError, ValueError) as error:
            catalog.broken[path] = str(error)
            log.error("wording not loaded", path=str(path), error=str(error))
    return wordings


def _names(parts: Parts) -> SiteNames:
    roster = load_roster(parts.config.identity, PLATFORMS)
    listed = {"person": [entry.name for entry in roster], "department": [entry.department for entry in roster]}
    sources: list[Source] = [lambda: listed]
    if e9 := parts.connections.get("e9"):
        sources.append(partial(site_names, e9))
    aliases = parts.config.packs.get("e9", {}).get("aliases") or {}
    return SiteNames(sources, {str(word): str(name) for word, name in aliases.items()})
