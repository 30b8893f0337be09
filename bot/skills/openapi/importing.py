"""Writing a folder of skills from a spec, the first time and every time after."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from bot.config.documents import read_yaml
from bot.skills.http.definition import HttpSkill
from bot.skills.loading import SkillFolder
from bot.skills.openapi.drafting import draft, name_for
from bot.skills.openapi.merging import as_yaml, merge
from bot.skills.openapi.spec import InexpressibleError, Operation, Spec

_RECORD_HEADING = (
    "# What import-openapi last drafted. It tells your edits from the API's changes, so leave it as it is.\n"
)


@dataclass(frozen=True)
class Outcome:
    state: str  # added, changed, unchanged, kept, skipped or gone
    subject: str
    notes: list[str] = field(default_factory=list)


def chosen(spec: Spec, tags: Sequence[str], paths: Sequence[str]) -> list[Operation]:
    """Those with one of the tags, under one of the paths. Raises ValueError if there are none."""

    def lies_under(path: str, pattern: str) -> bool:
        return fnmatchcase(path, pattern) or f"{path}/".startswith(f"/{pattern.strip('/')}/")

    everything = spec.operations()
    found = [
        operation
        for operation in everything
        if not tags or set(tags) & set(operation.tags)
        if not paths or any(lies_under(operation.path, pattern) for pattern in paths)
    ]
    if not found:
        known = ", ".join(dict.fromkeys(tag for operation in everything for tag in operation.tags)) or "none"
        raise ValueError(f"no operation matches. It has {len(everything)}, and its tags are: {known}")
    return found


class Importer:
    def __init__(self, spec: Spec, connection: str, out: Path, scope: Sequence[str]) -> None:
        self._spec, self._connection, self._out = spec, connection, out
        self._scope = "everyone" if "everyone" in scope else list(scope)
        self._record = out / f"imported-{connection}.yaml"
        self._drafts: dict[str, Any] = read_yaml(self._record.read_text("utf-8")) if self._record.exists() else {}
        self._names = {each["name"] for each in self._drafts.values()}

    def run(self, operations: Sequence[Operation]) -> list[Outcome]:
        self._out.mkdir(parents=True, exist_ok=True)
        try:
            return [*map(self._import, operations), *self._gone()]
        finally:
            self._record.write_text(_RECORD_HEADING + as_yaml(self._drafts), "utf-8")

    def _import(self, operation: Operation) -> Outcome:
        before = self._drafts.get(operation.key)
        name = before["name"] if before else name_for(self._connection, operation, self._names)
        try:
            drafted = draft(self._spec, operation, name, self._connection)
        except InexpressibleError as reason:
            return Outcome("skipped", f"{operation.key}: {reason}")
        except (TypeError, ValueError, RecursionError) as error:
            return Outcome("skipped", f"{operation.key}: its description is malformed ({error})")
        now = _with_scope(drafted.declared, self._scope or (before or {}).get("scope"))
        file = self._out / name / "skill.yaml"
        if before:
            return self._update(operation, file, before, now)
        if file.parent.exists():
            return Outcome("skipped", f"{operation.key}: {file.parent} exists, and is not from this import")
        file.parent.mkdir()
        file.write_text(as_yaml(now), "utf-8")
        self._drafts[operation.key] = now
        self._names.add(name)
        return Outcome("added", f"{name} ({now['effect']}) {now['title']}", drafted.notes)

    def _update(self, operation: Operation, file: Path, before: dict[str, Any], now: dict[str, Any]) -> Outcome:
        name = now["name"]
        if not file.exists():
            return Outcome("kept", f"{name}: you removed it, so it is not written again")
        if now == before:
            return Outcome("unchanged", name)
        try:
            merged = merge(file.read_text("utf-8-sig"), before, now)
            skill, manifest = SkillFolder(file.parent, _whole(merged.text, now), "", built_in=False).split(HttpSkill)
            skill.check_against(manifest)
        except ValueError as error:
            changes = ", ".join(merge(as_yaml(before), before, now).applied)
            return Outcome("kept", f"{name}: the API changed {changes}", [f"that does not fit your edits: {error}"])
        file.write_text(merged.text, "utf-8")
        self._drafts[operation.key] = now
        notes = [f"the API changed {path} too, and your version stays" for path in merged.withheld]
        if merged.applied:
            return Outcome("changed", f"{name}: {', '.join(merged.applied)}", notes)
        return Outcome("kept" if notes else "unchanged", name, notes)

    def _gone(self) -> Iterator[Outcome]:
        present = {operation.key for operation in self._spec.operations()}
        for key, drafted in self._drafts.items():
            if key not in present and (self._out / drafted["name"]).exists():
                yield Outcome("gone", f"{drafted['name']}: this file has no {key}. Its folder stays")


def _whole(text: str, now: dict[str, Any]) -> dict[str, Any]:
    """The keys that every skill needs may have moved to a skill.md."""
    return {"name": now["name"], "description": now["description"]} | read_yaml(text)


def _with_scope(declared: dict[str, Any], scope: Any) -> dict[str, Any]:
    """The scope goes under the effect, where a reader looks for it."""
    items = list(declared.items())
    place = list(declared).index("effect") + 1
    return dict([*items[:place], *([("scope", scope)] if scope else []), *items[place:]])
