"""`{{ stock.output.data | length }}`: attributes, comparisons and a few named functions, and nothing more.

Jinja only parses here. Its tree is checked against what `_evaluate` knows, and no template is ever compiled.
"""

import json
import operator
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from inspect import signature
from typing import Any

from jinja2 import Environment, TemplateSyntaxError, nodes

from bot.sdk import Markdown, escape
from bot.skills.results import describe, plain

Path = tuple[str | int, ...]

_PARSER = Environment("\0%", "%\0", comment_start_string="\0#", comment_end_string="#\0")
_COMPARISONS: dict[str, Callable[[Any, Any], Any]] = {
    "eq": operator.eq,
    "ne": operator.ne,
    "gt": operator.gt,
    "gteq": operator.ge,
    "lt": operator.lt,
    "lteq": operator.le,
    "in": lambda item, within: item in within,
    "notin": lambda item, within: item not in within,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "json_parse": lambda text: json.loads(text),
    "trim": lambda text: type(text)(text.strip()),
    "split": lambda text, separator=None: text.split(separator),
    "join": lambda items, separator="、": separator.join(map(plain, items)),
    "length": lambda items: len(items),
    "default": lambda value, otherwise: otherwise if value is None else value,
}
_PLAIN_NODES = (nodes.Name, nodes.Const, nodes.Getattr, nodes.Getitem, nodes.Compare, nodes.Operand)
_LOGIC_NODES = (nodes.And, nodes.Or, nodes.Not)


class BadReferenceError(Exception):
    """A reference met a value that does not fit it. The message is Chinese, for whoever reviews the task."""


class Unknown(str):
    """In a dry run, what only the real run would know. Every part of it is unknown too."""


def paths(template: Any) -> Iterator[Path]:
    """What a string or a structure of them refers to. Raises ValueError if it holds anything else."""
    if isinstance(template, dict | list):
        for item in template.values() if isinstance(template, dict) else template:
            yield from paths(item)
    elif isinstance(template, str):
        for part in _parsed(template):
            yield from _paths_in(part) if isinstance(part, nodes.Node) else ()


def is_one_reference(template: str) -> bool:
    return [isinstance(part, nodes.Node) for part in _parsed(template.strip())] == [True]


def text(template: str, values: Mapping[str, Any], shown: Callable[[Any], str] = plain) -> str:
    """A value is put in once, and never read as a template itself."""
    return "".join(part if isinstance(part, str) else shown(_evaluate(part, values)) for part in _parsed(template))


def filled(template: Any, values: Mapping[str, Any]) -> Any:
    """A string that is one reference keeps its value's type."""
    match template:
        case dict():
            return {key: filled(item, values) for key, item in template.items()}
        case list():
            return [filled(item, values) for item in template]
        case str() if is_one_reference(template):
            return _evaluate(_parsed(template.strip())[0], values)
        case str():
            return text(template, values)
    return template


def in_words(template: str, name: Callable[[Path], str]) -> str:
    """For a person to read, with what `name` calls each reference."""
    parts = _parsed(template)
    return "".join(part if isinstance(part, str) else "".join(map(name, _paths_in(part))) for part in parts)


@lru_cache(maxsize=4096)
def _parsed(template: str) -> tuple[Any, ...]:
    """The literal text and the expressions, in order."""
    if "{{" not in template:
        return (template,)
    try:
        body = _PARSER.parse(template).body
    except (TemplateSyntaxError, RecursionError) as error:
        raise ValueError(f"not a valid reference: {error}") from None
    if len(body) != 1 or not isinstance(body[0], nodes.Output):
        raise ValueError("not a valid reference")
    return tuple(part.data if isinstance(part, nodes.TemplateData) else part for part in body[0].nodes)


def _call(node: nodes.Filter | nodes.Call) -> tuple[str, list[Any]]:
    """`text | split(",")` and `split(text, ",")` are the same."""
    if isinstance(node, nodes.Filter):
        return node.name, [node.node, *node.args]
    return node.node.name if isinstance(node.node, nodes.Name) else "", list(node.args)


def _path(node: nodes.Node) -> Path | None:
    match node:
        case nodes.Name():
            return (node.name,)
        case nodes.Getattr() if inner := _path(node.node):
            return (*inner, node.attr)
        case nodes.Getitem(arg=nodes.Const() as key) if inner := _path(node.node):
            return (*inner, key.value)
    return None


def _paths_in(node: nodes.Node) -> Iterator[Path]:
    if path := _path(node):
        if special := next((key for key in path if str(key).startswith("__")), None):
            raise ValueError(f"{special} is not a field")
        yield path
        return
    children = list(node.iter_child_nodes())
    if isinstance(node, nodes.Filter | nodes.Call):
        name, children = _call(node)
        if name not in _FUNCTIONS or node.kwargs or node.dyn_args or node.dyn_kwargs:
            raise ValueError(f"{name or 'that'} is not one of the functions {', '.join(_FUNCTIONS)}")
        try:
            signature(_FUNCTIONS[name]).bind(*children)
        except TypeError as error:
            raise ValueError(f"{name}: {error}") from None
    elif not isinstance(node, _PLAIN_NODES + _LOGIC_NODES):
        raise ValueError("a reference may hold only attributes, comparisons and named functions")
    for child in children:
        yield from _paths_in(child)


def _evaluate(node: Any, values: Mapping[str, Any]) -> Any:
    match node:
        case nodes.Const():
            return node.value
        case nodes.Name():
            return values[node.name]
        case nodes.Getattr():
            return _part(_evaluate(node.node, values), node.attr, node.node)
        case nodes.Getitem():
            return _part(_evaluate(node.node, values), _evaluate(node.arg, values), node.node)
        case nodes.Not():
            return not _evaluate(node.node, values)
        case nodes.And():
            return _evaluate(node.left, values) and _evaluate(node.right, values)
        case nodes.Or():
            return _evaluate(node.left, values) or _evaluate(node.right, values)
        case nodes.Compare():
            sides = [_evaluate(side, values) for side in (node.expr, *(operand.expr for operand in node.ops))]
            tests = zip(node.ops, sides, sides[1:], strict=False)
            return all(_applied("比较", _COMPARISONS[operand.op], [left, right]) for operand, left, right in tests)
    name, (first, *rest) = _call(node)
    try:
        value = _evaluate(first, values)
    except BadReferenceError:
        if name != "default":
            raise
        value = None
    return _applied(name, _FUNCTIONS[name], [value, *(_evaluate(argument, values) for argument in rest)])


def _part(whole: Any, key: Any, node: nodes.Node) -> Any:
    if isinstance(whole, Unknown):
        return whole
    if isinstance(whole, dict) and isinstance(key, str) and key in whole:
        return whole[key]
    if isinstance(whole, list) and type(key) is int and 0 <= key < len(whole):
        return whole[key]
    place = ".".join(map(str, _path(node) or ["上一步的结果"]))
    raise BadReferenceError(f"{place} 里没有 {key}")


def _applied(name: str, function: Callable[..., Any], arguments: list[Any]) -> Any:
    if unknown := next((argument for argument in arguments if isinstance(argument, Unknown)), None):
        return unknown
    try:
        return function(*arguments)
    except (TypeError, ValueError, AttributeError, RecursionError):
        raise BadReferenceError(f"{name} 不能用在这个值上（{type(arguments[0]).__name__}）") from None


def as_markdown(value: Any) -> str:
    """A result's message is Markdown already. Anything else is text, and rows become a table."""
    if isinstance(value, Markdown):
        return value
    return "\n".join(map(escape, value.splitlines())) if isinstance(value, str) else describe(value)
