"""The skills that this installation has, and which of them its databases can serve."""

import os
from contextlib import closing
from pathlib import Path

import structlog

from adapters.errors import ConfigError, UnavailableError
from adapters.sql import Database
from bot.documents import read_yaml
from bot.settings import load
from bot.skills.catalog import Catalog
from bot.skills.isolation.pool import Isolation, IsolationSettings
from bot.skills.loading import load_folder
from bot.skills.needs import Needs, read_by, unmet
from bot.tasks.loading import drop_faulty_workflows, switch_off_stranded_workflows
from bot.wiring.mcp import mcp_skills
from bot.wiring.parts import Parts

log = structlog.get_logger()

PACKS = Path(__file__).parents[2] / "skills"
E9_NEEDS = PACKS / "e9" / "needs.yaml"


def open_catalog(parts: Parts) -> Catalog:
    roots = [Path(part) for part in parts.settings.skills_path.split(os.pathsep) if part]
    for root in roots:
        if not root.is_dir():
            raise ConfigError(f"XIAOBAN_SKILLS_PATH names {root}, which is not a folder")
    isolation = parts.resources.enter_context(closing(Isolation(load(IsolationSettings), built_in=[PACKS])))
    catalog = Catalog()
    for root in [PACKS, *roots]:
        load_folder(catalog, root, parts.connections, isolation)
    mcp_skills(parts, parts.config.mcp, catalog)
    drop_faulty_workflows(catalog)
    catalog.configure(parts.config.skills, parts.connections)
    for name, connection in parts.connections.items():
        if isinstance(connection, Database):
            try:
                catalog.unable |= unmet(connection, _needs(catalog, name))
            except UnavailableError as error:  # it may be back in a minute, so nothing is switched off
                log.warning("cannot compare a database with its skills", connection=name, error=str(error))
    switch_off_stranded_workflows(catalog)
    return catalog


def e9_needs() -> dict[str, Needs]:
    """Handlers build their SQL as they run, so the pack's tests record what it reads in this file."""
    recorded = read_yaml(E9_NEEDS.read_text("utf-8"))
    return {skill: {table: set(names.split()) for table, names in tables.items()} for skill, tables in recorded.items()}


def _needs(catalog: Catalog, connection: str) -> dict[str, Needs]:
    recorded = e9_needs() if connection == "e9" else {}
    return {
        name: recorded.get(name) or read_by(skill.statements)
        for name, skill in catalog.skills.items()
        if skill.manifest.connections[:1] == [connection] and name not in catalog.unable
    }
