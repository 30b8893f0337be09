"""The parameters of a metrics skill, and the question that a model or a workflow asks with them."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from bot.language.periods import Period
from bot.sdk import SkillError, escape
from bot.skills.arguments import fold
from bot.skills.metrics import replies
from bot.skills.metrics.calendar import AGAINST, GRAINS, ON_PREVIOUS, YEAR_ON_YEAR
from bot.skills.metrics.definition import Dimension, Measure, Metrics
from bot.skills.metrics.question import Question, Threshold, Value
from bot.skills.metrics.reading import SENTENCE
from bot.skills.metrics.source import Source

_UP, _DOWN = "从低到高", "从高到低"
_MOST_OPTIONS = 8


def schema(metrics: Metrics) -> dict[str, Any]:
    def names(title: str, declared: Mapping[str, Measure | Dimension], *more: str) -> dict[str, Any]:
        aliases = {name: each.words for name, each in declared.items() if each.words}
        return {"type": "array", "title": title, "items": {"enum": [*declared, *more], "x-aliases": aliases}}

    def values(title: str, description: str) -> dict[str, Any]:
        lists = {name: {"type": "array", "items": {"type": "string"}} for name in metrics.dimensions}
        described = {"title": title, "description": description}
        return {"type": "object", **described, "properties": lists, "additionalProperties": False}

    properties = {"measures": names("指标", metrics.measures)}
    if metrics.dimensions or metrics.time:
        properties["by"] = names("分组", metrics.dimensions, *(GRAINS if metrics.time else ()))
    if metrics.dimensions:
        properties["filters"] = values("只看", "只看这些值，名称照原话填")
        properties["exclude"] = values("不含", "排除这些值")
    if metrics.time:
        properties["period"] = {"type": "string", "format": "period", "title": "期间"}
        properties["compare"] = {"type": "array", "title": "比较", "items": {"enum": [YEAR_ON_YEAR, ON_PREVIOUS]}}
        properties["against"] = {"type": "string", "format": "period", "title": "对比期间"}
    properties |= {
        "top": {
            "type": "integer",
            "minimum": 1,
            "title": "前几名",
            "description": "按第一个指标取最后一个分组的前几名",
        },
        "order": {"type": "string", "title": "排序", "enum": [_DOWN, _UP]},
        "above": {"type": "number", "title": "超过", "description": "只列第一个指标超过它的分组"},
        "below": {"type": "number", "title": "低于", "description": "只列第一个指标低于它的分组"},
        "share": {"type": "boolean", "title": "占比"},
        "page": {"type": "integer", "minimum": 1, "title": "页码"},
        SENTENCE: {"type": "string", "title": "问题", "description": "填了 measures 就不要填", "x-sentence": True},
    }
    return {"type": "object", "properties": properties}


def named(args: Mapping[str, Any], source: Source) -> Question:
    against = Period.parse(args["against"]) if "against" in args else None
    limits = {"above": "超过", "below": "低于"}
    return Question(
        measures=list(dict.fromkeys(args.get("measures", ()))),
        groups=list(dict.fromkeys(args.get("by", ()))),
        only=_stored(args.get("filters", {}), source),
        without=_stored(args.get("exclude", {}), source),
        period=Period.parse(args["period"]) if "period" in args else None,
        comparisons=[*dict.fromkeys(args.get("compare", ())), *([AGAINST] if against else [])],
        against=against,
        ascending=args.get("order") == _UP if args.keys() & {"order", "top"} else None,
        top=args.get("top"),
        thresholds=[Threshold("", test, Decimal(str(args[name]))) for name, test in limits.items() if name in args],
        share=args.get("share", False),
    )


def _stored(given: Mapping[str, list[str]], source: Source) -> list[Value]:
    found: list[Value] = []
    for dimension, words in ((name, words) for name, listed in given.items() for words in listed):
        _, values = source.values().meant_by(fold(words), dimension) or (None, [])
        if not values:
            raise replies.unknown([words], source, dimension)
        if len(options := replies.options(values)) > 1:
            some = escape("、".join(options[:_MOST_OPTIONS]))
            raise SkillError(
                f"有 {len(options)} 个{escape(dimension)}符合“{escape(words)}”：{some}。是哪一个？", "ambiguous"
            )
        found += values
    return list(dict.fromkeys(found))
