"""Finding skills on disk. A broken one is reported by its path, and the rest load."""

import re
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from bot.config.documents import Model, read_yaml, validated
from bot.skills import agent_skills
from bot.skills.catalog import Catalog, Skill
from bot.skills.manifest import BUILT_IN, Manifest
from bot.store.database import digest

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)", re.DOTALL | re.MULTILINE)
_ONLY_ABOUT_IT = {"description", "title", "topic", "tags", "mentions", "examples", "utterances", "phrasings", "scope"}


@dataclass(frozen=True)
class SkillFolder:
    """One skill as its files declare it."""

    path: Path
    declared: dict[str, Any]
    notes: str
    built_in: bool
    code: bytes | None = None  # its handler.py

    @cached_property
    def edition(self) -> str:
        does = {key: value for key, value in self.declared.items() if key not in _ONLY_ABOUT_IT}
        return "" if self.built_in else digest(repr(does), repr(self.code))

    @property
    def has_handler(self) -> bool:
        return self.code is not None

    def split(self, model: type[Model]) -> tuple[Model, Manifest]:
        """The keys that belong to one kind of skill, and the others, which every skill has."""
        own = {key: value for key, value in self.declared.items() if key in model.model_fields}
        return validated(model, own), self.manifest(without=own)

    def manifest(self, without: Container[str] = ()) -> Manifest:
        common = {key: value for key, value in self.declared.items() if key not in without}
        return validated(Manifest, common, context=BUILT_IN if self.built_in else None)

    def skill(self, manifest: Manifest, **parts: Any) -> Skill:
        return Skill(manifest, self.path, self.notes, built_in=self.built_in, edition=self.edition, **parts)


SkillKinds = Mapping[str, Callable[[SkillFolder], Skill]]
"""Each kind of skill, and what makes one from its folder or raises ValueError."""


def load_folder(catalog: Catalog, root: Path, kinds: SkillKinds, built_in: bool) -> None:
    for path, is_ours in _skill_folders(root).items():
        try:
            if is_ours:
                code = handler.read_bytes() if (handler := path / "handler.py").exists() else None
                folder = SkillFolder(path, *_declarations(path), built_in, code)
                catalog.add(kinds[_kind_of(folder.declared, kinds)](folder))
            else:
                catalog.add(_published(path))
        except (Exception, SystemExit) as error:  # importing a handler runs its author's code
            catalog.report(path, str(error) if type(error) is ValueError else f"{type(error).__name__}: {error}")


def declaring_texts(folder: Path) -> dict[Path, str]:
    """The YAML in each of its files, at the lines that it has there."""
    texts = {file: _front_matter_and_body(file)[0] for file in folder.glob("[sS][kK][iI][lL][lL].md")}
    return {file: file.read_text("utf-8-sig") for file in folder.glob("skill.yaml")} | texts


def _skill_folders(root: Path) -> dict[Path, bool]:
    """Each folder, and whether it is in our format. Listed names decide, since a file system may ignore case."""
    files = sorted(root.rglob("[sS][kK][iI][lL][lL].*"))
    ours = dict.fromkeys(path.parent for path in files if path.name in ("skill.md", "skill.yaml"))
    published = dict.fromkeys(
        path.parent for path in files if path.name == agent_skills.FILE and path.parent not in ours
    )
    closed = published.keys() - {root}  # what lies below is a publisher's, and must not be run as a handler
    return {folder.resolve(): folder in ours for folder in [*ours, *published] if closed.isdisjoint(folder.parents)}


def _published(folder: Path) -> Skill:
    file = folder / agent_skills.FILE
    if file.stat().st_size > agent_skills.LARGEST_TEXT:
        raise ValueError(f"{file.name} is over {agent_skills.LARGEST_TEXT // 1024} KB. Move parts of it to references/")
    return agent_skills.agent_skill(folder, *_front_matter_and_body(file))


def _front_matter_and_body(file: Path) -> tuple[str, str]:
    parts = _FRONT_MATTER.match(file.read_text("utf-8-sig"))
    if not parts:
        raise ValueError(f"{file.name} must begin with front matter between two lines of ---")
    return "\n" + parts[1], parts[2].strip()  # the newline keeps line numbers true


def _kind_of(declared: dict[str, Any], kinds: SkillKinds) -> str:
    """Its `type`, or a key that is a kind's name, such as `http`. With neither, it is a handler."""
    kind = str(declared.get("type") or next((key for key in declared if key in kinds), "handler"))
    if kind not in kinds:
        raise ValueError(f"type: {kind} is none of {', '.join(kinds)}")
    return kind


def _declarations(folder: Path) -> tuple[dict[str, Any], str]:
    declared: dict[str, Any] = {}
    notes = ""
    if (folder / "skill.md").exists():
        front_matter, notes = _front_matter_and_body(folder / "skill.md")
        declared = read_yaml(front_matter)
    if (folder / "skill.yaml").exists():
        declared |= read_yaml((folder / "skill.yaml").read_text("utf-8-sig"))
    if (folder / "utterances.txt").exists():
        lines = (folder / "utterances.txt").read_text("utf-8-sig").splitlines()
        declared["utterances"] = [line.strip() for line in lines if line.strip()]
    return declared, notes
