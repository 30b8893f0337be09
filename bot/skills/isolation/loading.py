"""Importing a handler.py, in whichever process is to run it."""

import hashlib
import importlib.util
import inspect
import sys
from collections.abc import Iterable
from pathlib import Path
from types import ModuleType

from bot.skills.hooks import Hook

HOOKS = ("prepare", "handle", "preview", "lookup", "dry_run")


def import_hooks(path: Path, names: Iterable[str]) -> dict[str, Hook]:
    unique = hashlib.sha256(bytes(path)).hexdigest()[:12]
    spec = importlib.util.spec_from_file_location(f"xiaoban_skill_{unique}", path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return _hooks_of(module, names)


def built_in_hooks(folder: Path) -> dict[str, Hook]:
    """A built-in skill is an ordinary module: skills.PACK.NAME.handler."""
    return _hooks_of(importlib.import_module(f"skills.{folder.parent.name}.{folder.name}.handler"), HOOKS)


def _hooks_of(module: ModuleType, names: Iterable[str]) -> dict[str, Hook]:
    hooks = {name: getattr(module, name) for name in names if hasattr(module, name)}
    for name, hook in hooks.items():
        if inspect.iscoroutinefunction(hook) or inspect.isgeneratorfunction(hook):  # a call would run none of it
            raise TypeError(f"{name} must be a plain def that returns its result. It may use asyncio.run inside")
    return hooks
