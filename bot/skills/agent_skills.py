"""Agent Skills: a published folder with a SKILL.md, as instructions for the model. Nothing in it is ever run."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

from bot.config.documents import read_yaml, validated
from bot.sdk import Result, SkillError
from bot.skills.catalog import Skill
from bot.skills.manifest import Manifest
from bot.store.database import digest

FILE = "SKILL.md"
LARGEST_TEXT = 64 * 1024  # bytes

_MOST_REFERENCES = 100
_LONGEST_DESCRIPTION = 1024
_TEXT = (".md", ".txt", ".csv", ".json", ".yaml", ".yml", ".xml")
_CODE = (".py", ".sh", ".js", ".mjs", ".ts", ".ps1", ".bat", ".rb")
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]{0,63}")
_PLAIN_VALUE = re.compile(r"^(name|description):[ \t]+([^\s'\"|>].*(?:\n[ \t]+\S.*)*)", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class AgentSkill(Skill):
    has_scripts: bool = False
    instructs: ClassVar[bool] = True

    @property
    def remarks(self) -> list[str]:
        """What the operator should know of it."""
        unscoped = [f"offered to nobody until xiaoban.yaml has skills.{self.name}.scope"] * (not self.manifest.scope)
        return ["instructions for the model", *unscoped, *["its scripts are never run"] * self.has_scripts]


def agent_skill(folder: Path, front_matter: str, body: str) -> AgentSkill:
    """Of the front matter only the name and description count, so a folder cannot give itself a scope or a tool."""
    declared = _leniently(front_matter)
    if not (description := str(declared.get("description") or "").strip()):
        raise ValueError(f"{FILE} needs a description, which the model chooses by")
    title = str(declared.get("name") or folder.name)
    name = next(filter(_NAME.fullmatch, [title, folder.name]), f"skill-{digest(title)[:8]}")
    files = [path.relative_to(folder) for path in sorted(folder.rglob("*")) if path.is_file()]
    references = [path.as_posix() for path in files if _is_a_reference(folder, path)][:_MOST_REFERENCES]
    asking = {"type": "string", "description": "A file that the instructions refer to. Omit it to get them."}
    manifest = {
        "name": name,
        "title": title,
        "description": description[:_LONGEST_DESCRIPTION],
        "effect": "read",
        "parameters": {"properties": {"file": asking} if references else {}},
    }
    has_scripts = any(path.parts[0] == "scripts" or path.suffix in _CODE for path in files)
    read = partial(_read, folder, body, references)
    return AgentSkill(validated(Manifest, manifest), folder, "", read, has_scripts=has_scripts)


def _leniently(front_matter: str) -> dict[str, Any]:
    """Published descriptions often hold a bare colon, which other hosts accept and YAML does not."""
    try:
        return read_yaml(front_matter)
    except ValueError:
        return {key: " ".join(value.split()) for key, value in _PLAIN_VALUE.findall(front_matter)}


def _is_a_reference(folder: Path, path: Path) -> bool:
    real = (folder / path).resolve()
    if not real.is_relative_to(folder) or not real.is_file() or real.stat().st_size > LARGEST_TEXT:
        return False
    parts = real.relative_to(folder).parts
    is_hidden = any(part.startswith(".") for part in parts)
    return real.suffix.lower() in _TEXT and parts[0] not in (FILE, "scripts") and not is_hidden


def _read(folder: Path, body: str, references: list[str], file: str = "") -> Result:
    wanted = Path(file)
    if wanted.as_posix() in (".", FILE):
        return Result("\n\n".join([body, *([f"Files: {', '.join(references)}"] if references else [])]))
    if wanted.as_posix() not in references or not _is_a_reference(folder, wanted):  # it may have become a link
        raise SkillError("这份说明里没有这个可读的文件。", "not_found")
    return Result((folder / wanted).read_text("utf-8-sig", errors="replace"))
