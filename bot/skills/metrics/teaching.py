"""The examples and utterances of a metrics skill, made from its names, so that routing finds it with no model."""

from collections.abc import Iterator, Sequence
from itertools import cycle

from bot.skills.metrics.definition import Metrics
from bot.skills.metrics.words import variants

_PERIODS = ("上个月", "今年", "本月", "昨天", "去年", "本季度", "上周", "最近30天", "11月", "今天", "上半年", "这个月")
_EXAMPLES = ("{p}{m}", "{p}各{d}{m}", "今年每月的{m}{t}", "{m}前十的{d}", "本季度{m}同比{t}")
_UTTERANCES = """
{p}的{m}是多少
{p}{m}怎么样
帮我查一下{p}的{m}
{m}有多少
看看{p}各{d}的{m}
按{d}统计{p}的{m}
每个{d}的{m}分别是多少
{p}哪个{d}{m}最高
{m}最低的{d}是哪个
{p}{m}排名前五的{d}
{d}{m}排行榜
各{d}{m}占比
{m}超过100万的{d}有哪些
{p}{m}最多的三个{d}
{p}每天的{m}{t}
{m}按月的趋势{t}
{m}环比{t}
{p}{m}比去年同期怎么样{t}
各{d}的{m}和上个月比{t}
{p}一共{m}
{m}排第几
{p}{m}和去年比
"""
_WITH_NO_MEASURE = ("本季度比去年同期怎么样", "今年和去年同期相比怎么样")
_LINES_FOR_A_WORD = 3


def examples(metrics: Metrics) -> list[str]:
    """A few for the help, and then each name alone."""
    first = list(metrics.measures)[:1]
    sentences = _filled(_EXAMPLES, len(_EXAMPLES), first, list(metrics.dimensions), metrics)
    return list(dict.fromkeys([*sentences, *metrics.measures]))


def utterances(metrics: Metrics, topics: Sequence[str]) -> list[str]:
    """Stored values are in none of them, since who may see one differs."""
    measures = [word for name, each in metrics.measures.items() for word in (name, *each.words)]
    dimensions = [word for name, each in metrics.dimensions.items() for word in (name, *each.words)]
    frames = _UTTERANCES.split()
    count = max(2 * len(frames), _LINES_FOR_A_WORD * len(measures))
    said = [*_filled(frames, count, [*measures, *topics], dimensions, metrics), *measures]
    money = [word for name, each in metrics.measures.items() if each.unit == "元" for word in (name, *each.words)]
    said += _filled(["{p}一共{m}多少钱"], len(money), money, dimensions, metrics)
    said += [word for name in metrics.measures for word in variants(name, False)[:3]]
    return list(dict.fromkeys([*said, *(_WITH_NO_MEASURE if metrics.time else ())]))


def _filled(
    frames: Sequence[str], count: int, measures: Sequence[str], dimensions: Sequence[str], metrics: Metrics
) -> Iterator[str]:
    """In a frame, {p} is a period, {m} a measure and {d} a dimension, and {t} marks one that needs a time."""
    usable = [each for each in frames if (dimensions or "{d}" not in each) and (metrics.time or "{t}" not in each)]
    periods, groups = cycle(_PERIODS if metrics.time else [""]), cycle(dimensions)
    for at, frame in zip(range(count), cycle(usable), strict=False):
        measure = measures[(at + at // len(measures)) % len(measures)]  # so that a frame meets another each round
        group, period = next(groups) if "{d}" in frame else "", next(periods) if "{p}" in frame else ""
        yield frame.format(p=period, m=measure, d=group, t="").removeprefix("的")
