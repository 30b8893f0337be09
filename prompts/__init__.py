"""Every prompt, as Markdown."""

from functools import cache
from pathlib import Path
from string import Template


def prompt(name: str, /, **values: object) -> str:
    """The prompt `name`.md with its `$placeholders` filled."""
    return _template(name).substitute(values)


@cache
def _template(name: str) -> Template:
    return Template(Path(__file__).with_name(f"{name}.md").read_text("utf-8").strip())
