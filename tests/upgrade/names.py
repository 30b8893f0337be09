"""The names that users rely on. At a release, add them to public_names.txt:

python -m tests.upgrade.names | sort -u - tests/upgrade/public_names.txt -o tests/upgrade/public_names.txt
"""

import importlib
import inspect
import pkgutil
import re
from pathlib import Path
from typing import get_args

import click
import yaml
from pydantic import BaseModel

import adapters
import bot
from adapters.settings import Variables
from bot import sdk
from bot.cli import main

SKILLS = Path(bot.__file__).parents[1] / "skills"


def public_names():
    modules = [
        importlib.import_module(found.name)
        for package in (adapters, bot)
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
        if not found.name.endswith("__main__")
    ]
    models = {name: value for module in modules for name, value in vars(module).items()}
    yield from _sdk()
    yield from _command("xiaoban", main)
    yield from (f"setting {group.variable(field)}" for group in _subclasses(Variables) for field in group.model_fields)
    yield from _keys("xiaoban.yaml ", models["load_config"].__annotations__["return"])
    for kind in ("Manifest", "Pipeline", "HttpSkill", "EmitSkill", "Workflow"):
        yield from _keys("skill.yaml ", models[kind])
    yield from _skills()


def _sdk():
    for name in sdk.__all__:
        yield from _signature(f"sdk {name}", value := getattr(sdk, name))
        for member in [*vars(value), *value.__annotations__] if isinstance(value, type) else ():
            if not member.startswith("_"):
                yield from _signature(f"sdk {name}.{member}", vars(value).get(member))


def _signature(name, value):
    yield name
    function = vars(value).get("__init__") if isinstance(value, type) else getattr(value, "__func__", value)
    for place, parameter in enumerate(inspect.signature(function).parameters if inspect.isfunction(function) else ()):
        if parameter not in ("self", "cls", "args", "kwargs"):
            yield f"{name}({place}:{parameter})"


def _command(path, command):
    yield path
    for option in (each for each in command.params if isinstance(each, click.Option)):
        for flag in option.opts:
            yield f"{path} {flag}"
            yield from (f"{path} {flag}={choice}" for choice in getattr(option.type, "choices", ()))
    if isinstance(command, click.Group):
        context = click.Context(command)
        for name in command.list_commands(context):
            yield from _command(f"{path} {name}", command.get_command(context, name))


def _subclasses(base):
    return [each for child in base.__subclasses__() for each in (child, *_subclasses(child))]


def _keys(prefix, kind):
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        for name, field in kind.model_fields.items():
            yield prefix + (field.alias or name)
            yield from _keys(f"{prefix}{field.alias or name}.", field.annotation)
    for inner in get_args(kind):
        yield from _keys(prefix, inner)


def _skills():
    for folder in {path.parent for path in SKILLS.rglob("skill.*")}:
        texts = [path.read_text("utf-8") for path in sorted(folder.glob("skill.*"))]
        parts = [yaml.safe_load(re.split(r"(?m)^---$", text)[text.startswith("---")]) for text in texts]
        declared = {key: value for part in parts for key, value in part.items()}
        yield f"skill {declared['name']}"
        yield from (
            f"skill {declared['name']}({name})" for name in declared.get("parameters", {}).get("properties", ())
        )


if __name__ == "__main__":
    print(*sorted(set(public_names())), sep="\n")
