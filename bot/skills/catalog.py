"""Finding skills on disk. A broken one is reported by its path, and the rest load."""

import importlib.util
import re
import sys
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from types import ModuleType
from typing import Any

import structlog

from bot.documents import read_yaml, validated
from bot.skills.hooks import Hook, check_hook
from bot.skills.manifest import Manifest
from bot.skills.pipeline.definition import Pipeline
from bot.skills.pipeline.run import as_handler
from bot.store.database import digest

log = structlog.get_logger()

_HOOKS = ("prepare", "handle", "preview", "lookup")
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class Skill:
    manifest: Manifest
    folder: Path
    notes: str  # for the model
    handle: Hook
    preview: Hook | None = None
    lookup: Hook | None = None
    statements: tuple[str, ...] = ()  # a pipeline's, where they name their tables

    @property
    def name(self) -> str:
        return self.manifest.name

    @property
    def writes(self) -> bool:
        return self.manifest.effect == "write"


@dataclass
class Catalog:
    skills: dict[str, Skill] = field(default_factory=dict)
    off: dict[str, str] = field(default_factory=dict)  # a loaded skill's name, and why it cannot run
    broken: dict[Path, str] = field(default_factory=dict)


def discover(roots: Iterable[Path], connections: Collection[str]) -> Catalog:
    catalog = Catalog()
    for folder in _folders(roots):
        try:
            skill = _load(folder)
            if twin := catalog.skills.get(skill.name):
                raise ValueError(f"the name {skill.name} is taken by {twin.folder}")
        except (Exception, SystemExit) as error:  # importing a handler runs its author's code
            catalog.broken[folder] = str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"
            log.error("skill not loaded", path=str(folder), error=catalog.broken[folder])
            continue
        catalog.skills[skill.name] = skill
        if missing := [name for name in skill.manifest.connections if name not in connections]:
            catalog.off[skill.name] = f"the connection {', '.join(missing)} is not configured"
    return catalog


def _folders(roots: Iterable[Path]) -> list[Path]:
    files = (path for root in roots for path in sorted(root.rglob("skill.*")) if path.suffix in (".md", ".yaml"))
    return list(dict.fromkeys(path.parent.resolve() for path in files))


def _load(folder: Path) -> Skill:
    declared, notes = _declarations(folder)
    pipeline = _take_pipeline(declared)
    manifest = validated(Manifest, declared)
    module = _import(folder / "handler.py") if (folder / "handler.py").exists() else None
    hooks = {name: getattr(module, name) for name in _HOOKS if hasattr(module, name)}
    for name, hook in hooks.items():
        check_hook(hook, manifest.properties, {"ctx", "steps"} if pipeline and name == "handle" else {"ctx"})
    prepare = hooks.pop("prepare", None)
    if pipeline:
        pipeline.check_against(manifest, prepares=prepare is not None)
        manifest.connections = list(dict.fromkeys([pipeline.connection, *manifest.connections]))
        hooks["handle"] = as_handler(pipeline, manifest, prepare, hooks.get("handle"))
    elif "handle" not in hooks:
        raise ValueError("handler.py has no function named handle" if module else "there is no handler.py")
    statements = tuple(step.sql for step in pipeline.steps if "{{" not in step.sql) if pipeline else ()
    return Skill(manifest, folder, notes, statements=statements, **hooks)


def _take_pipeline(declared: dict[str, Any]) -> Pipeline | None:
    if "type" not in declared:
        return None
    return validated(Pipeline, {key: declared.pop(key) for key in Pipeline.model_fields if key in declared})


def _declarations(folder: Path) -> tuple[dict[str, Any], str]:
    declared: dict[str, Any] = {}
    notes = ""
    if (folder / "skill.md").exists():
        parts = _FRONT_MATTER.match((folder / "skill.md").read_text("utf-8-sig"))
        if not parts:
            raise ValueError("skill.md must begin with front matter between two lines of ---")
        declared, notes = read_yaml("\n" + parts[1]), parts[2].strip()  # the newline keeps line numbers true
    if (folder / "skill.yaml").exists():
        declared |= read_yaml((folder / "skill.yaml").read_text("utf-8-sig"))
    return declared, notes


def _import(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"xiaoban_skill_{digest(str(path))[:12]}", path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
