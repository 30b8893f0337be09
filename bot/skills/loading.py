"""Finding skills on disk. A broken one is reported by its path, and the rest load."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import structlog

from adapters.connections.http import HttpConnection
from adapters.http import Http
from bot.documents import Model, read_yaml, validated
from bot.skills.catalog import Catalog, Skill
from bot.skills.hooks import check_hook
from bot.skills.http.definition import EmitSkill, HttpSkill
from bot.skills.http.run import HttpHooks, emit_hooks
from bot.skills.isolation.pool import Isolation
from bot.skills.manifest import Manifest
from bot.skills.pipeline.definition import Pipeline
from bot.skills.pipeline.run import as_handler
from bot.tasks.definition import Workflow
from bot.tasks.loading import workflow_skill

log = structlog.get_logger()

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)", re.DOTALL | re.MULTILINE)


def load_folder(catalog: Catalog, root: Path, connections: Mapping[str, Any], isolation: Isolation) -> None:
    files = (path for path in sorted(root.rglob("skill.*")) if path.suffix in (".md", ".yaml"))
    for folder in dict.fromkeys(path.parent.resolve() for path in files):
        try:
            catalog.add(_load(folder, connections, isolation))
        except (Exception, SystemExit) as error:  # importing a handler runs its author's code
            catalog.broken[folder] = str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}"
            log.error("skill not loaded", path=str(folder), error=catalog.broken[folder])


def _load(folder: Path, connections: Mapping[str, Any], isolation: Isolation) -> Skill:
    declared, notes = _declarations(folder)
    if declared.get("type") == "workflow" and (workflow := _take(declared, "type", Workflow)):
        if (folder / "handler.py").exists():
            raise ValueError("a workflow has no handler.py: make that code a skill, and call it from a step")
        return workflow_skill(workflow, validated(Manifest, declared), folder, notes)
    pipeline, http, emit = (
        _take(declared, "type", Pipeline),
        _take(declared, "http", HttpSkill),
        _take(declared, "emit", EmitSkill),
    )
    manifest = validated(Manifest, declared)
    has_handler = (folder / "handler.py").exists()
    if has_handler and (http or emit):
        raise ValueError("http and emit stand in place of handler.py, so remove one or the other")
    if http:
        return _http_skill(http, manifest, folder, notes, connections)
    if emit:
        emit.check_against(manifest)
        manifest.uses(emit.emit.connection)
        return Skill(manifest, folder, notes, **emit_hooks(emit.emit))

    hooks = isolation.hooks(folder, manifest) if has_handler else {}
    for name, hook in hooks.items():
        check_hook(hook, manifest.properties, {"ctx", "steps"} if pipeline and name == "handle" else {"ctx"})
    prepare, handle = hooks.get("prepare"), hooks.get("handle")
    if pipeline:
        pipeline.check_against(manifest, prepares=prepare is not None)
        manifest.uses(pipeline.connection)
        handle = as_handler(pipeline, manifest, prepare, handle)
    if handle is None:
        raise ValueError("handler.py has no function named handle" if has_handler else "there is no handler.py or http")
    statements = tuple(step.sql for step in pipeline.steps if "{{" not in step.sql) if pipeline else ()
    return Skill(
        manifest, folder, notes, handle, hooks.get("preview"), hooks.get("lookup"), hooks.get("dry_run"), statements
    )


def _http_skill(
    declared: HttpSkill, manifest: Manifest, folder: Path, notes: str, connections: Mapping[str, Any]
) -> Skill:
    declared.check_against(manifest)
    request = declared.http
    manifest.idempotent |= request.idempotency == "header"
    if request.connection:
        manifest.uses(request.connection)
    # A skill whose connection is missing is switched off, so the one made for it here is never used.
    connection = connections.get(request.connection) or HttpConnection(
        "对方系统", request.url, Http(manifest.name, manifest.timeout)
    )
    if not isinstance(connection, HttpConnection):
        raise ValueError(f"the connection {request.connection} is not of type http")
    hooks: dict[str, Any] = HttpHooks(declared, manifest, connection).hooks()
    return Skill(manifest, folder, notes, asks_again=bool(request.version or request.dry_run), **hooks)


def _take(declared: dict[str, Any], marker: str, model: type[Model]) -> Model | None:
    """The keys that belong to one kind of skill, if `marker` says that it is of that kind."""
    if marker not in declared:
        return None
    return validated(model, {key: declared.pop(key) for key in model.model_fields if key in declared})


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
