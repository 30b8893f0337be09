"""What a metrics skill says when it cannot place a word."""

from collections.abc import Iterable, Sequence

from bot.sdk import SkillError, escape
from bot.skills.metrics.definition import Metrics
from bot.skills.metrics.question import Value
from bot.skills.metrics.source import Source

_MOST_SUGGESTED = 5


def unknown(words: Sequence[str], source: Source, dimension: str = "") -> SkillError:
    """It reads the same whether a value does not exist or the asker may not see it."""
    quoted = "、".join(f"“{escape(each[:40])}”" for each in words)
    near = options(source.values().like(words[0], _MOST_SUGGESTED))
    where = (
        f"你能查看的{escape(dimension)}里没有{quoted}"
        if dimension
        else f"我不认识{quoted}，你能查看的数据里也没有这个名称"
    )
    way = f"相近的有：{escape('、'.join(near))}。" if near else ""
    return SkillError(f"{where}，所以没有统计。{way}\n\n{offer(source.metrics)}", "not_found")


def offer(metrics: Metrics) -> str:
    groups = "、".join([*metrics.dimensions, *(["时间"] if metrics.time else [])])
    return f"可以查{escape('、'.join(metrics.measures))}" + (f"，按{escape(groups)}筛选或分组。" if groups else "。")


def options(values: Iterable[Value]) -> list[str]:
    """Each as words that mean it alone."""
    values = list(values)
    is_mixed = len({value.dimension for value in values}) > 1
    named = (f"{value.dimension}：{value.label}" if is_mixed else value.label for value in values)
    return sorted({each.casefold(): each for each in named}.values())
