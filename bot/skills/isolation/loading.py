"""Importing a handler.py, in whichever process is to run it."""

import hashlib
import importlib.util
import sys
from collections.abc import Iterable
from pathlib import Path

from bot.skills.hooks import Hook

HOOKS = ("prepare", "handle", "preview", "lookup", "dry_run")


def import_hooks(path: Path, names: Iterable[str]) -> dict[str, Hook]:
    unique = hashlib.sha256(bytes(path)).hexdigest()[:12]
    spec = importlib.util.spec_from_file_location(f"xiaoban_skill_{unique}", path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return {name: getattr(module, name) for name in names if hasattr(module, name)}
