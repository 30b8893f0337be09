"""Making a skill of each kind that needs no more than this package: a handler, a pipeline, a request, an event."""

from adapters.connections.http import HttpConnection
from adapters.http import Http
from bot.skills.catalog import Skill
from bot.skills.connections import Connections
from bot.skills.hooks import Hook, check_hook
from bot.skills.http.definition import EmitSkill, HttpSkill
from bot.skills.http.run import HttpHooks, emit_hooks
from bot.skills.http.slots import IdIn
from bot.skills.isolation.loading import built_in_hooks
from bot.skills.isolation.pool import Isolation
from bot.skills.loading import SkillFolder
from bot.skills.manifest import Manifest
from bot.skills.pipeline.definition import Pipeline
from bot.skills.pipeline.run import as_handler


def handler_skill(isolation: Isolation, folder: SkillFolder) -> Skill:
    manifest = folder.manifest()
    if not folder.has_handler:
        raise ValueError("there is no handler.py or http")
    hooks = _hooks(isolation, folder, manifest)
    if "handle" not in hooks:
        raise ValueError("handler.py has no function named handle")
    hooks.pop("prepare", None)
    return folder.skill(manifest, **hooks)


def pipeline_skill(isolation: Isolation, folder: SkillFolder) -> Skill:
    pipeline, manifest = folder.split(Pipeline)
    hooks = _hooks(isolation, folder, manifest, "steps") if folder.has_handler else {}
    prepare = hooks.pop("prepare", None)
    pipeline.check_against(manifest, prepares=prepare is not None)
    manifest.uses(pipeline.connection)
    hooks["handle"] = as_handler(pipeline, manifest, prepare, hooks.get("handle"))
    return folder.skill(
        manifest, statements=tuple(step.sql for step in pipeline.steps if "{{" not in step.sql), **hooks
    )


def http_skill(connections: Connections, id_in: IdIn, folder: SkillFolder) -> Skill:
    declared, manifest = folder.split(HttpSkill)
    _refuse_handler(folder)
    declared.check_against(manifest)
    request = declared.http
    manifest.idempotent |= request.idempotency == "header"
    if request.connection:
        manifest.uses(request.connection)
    # A skill whose connection is missing is switched off, so the one made for it here is never used.
    connection = connections.seen_by(folder.built_in).get(request.connection) or HttpConnection(
        "对方系统", request.url, Http(manifest.name, manifest.timeout)
    )
    if not isinstance(connection, HttpConnection):
        raise ValueError(f"the connection {request.connection} is not of type http")
    hooks = HttpHooks(declared, manifest, connection, id_in).hooks()
    return folder.skill(manifest, asks_again=bool(request.version or request.dry_run), **hooks)


def emit_skill(folder: SkillFolder) -> Skill:
    declared, manifest = folder.split(EmitSkill)
    _refuse_handler(folder)
    declared.check_against(manifest)
    manifest.uses(declared.emit.connection)
    return folder.skill(manifest, **emit_hooks(declared.emit))


def _hooks(isolation: Isolation, folder: SkillFolder, manifest: Manifest, *offered_to_handle: str) -> dict[str, Hook]:
    hooks = built_in_hooks(folder.path) if folder.built_in else isolation.hooks(folder.path, manifest, code=folder.code)
    for name, hook in hooks.items():
        check_hook(hook, manifest.properties, {"ctx", *(offered_to_handle if name == "handle" else ())})
    return hooks


def _refuse_handler(folder: SkillFolder) -> None:
    if folder.has_handler:
        raise ValueError("http and emit stand in place of handler.py, so remove one or the other")
