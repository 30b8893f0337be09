import re
from collections import Counter
from collections.abc import Iterable
from decimal import Decimal

from bot.sdk import Context, Result, SkillError, escape
from skills.core.shared.tables import Rows, last_table

Point = tuple[str, list[float | None]]  # a label, and its value in each series

_KINDS = {"柱状图": "bar", "折线图": "line", "饼图": "pie"}
_MOST_POINTS = {"柱状图": 25, "折线图": 400, "饼图": 8}
_MOST_SERIES = 4
_ROW_NUMBERS = ("#", "序号", "排名")
_TOTALS = ("合计", "总计")
_YEAR_FIRST = re.compile(r"(19|20)\d\d[-/年]\d\d?(?!\d)")
_TIME = re.compile(_YEAR_FIRST.pattern + r"|\d{1,2}月|\d\d-\d\d")
_LACKING = {
    "matplotlib": "这台服务器还不能画图：请管理员在小办的 Python 环境里安装图表组件（`pip install matplotlib`）。",
    "font": "这台服务器没有中文字体：请管理员安装一种（如 `fonts-noto-cjk`），或设置 `XIAOBAN_CHART_FONT`。",
}


def handle(ctx: Context, kind: str = "", by: str = "", values: str = "", title: str = "") -> Result:
    table = last_table(ctx, "画图")
    charts = ctx.connection("charts")
    if lacking := charts.lacks():
        raise SkillError(_LACKING[lacking] + "可以先说“导出”，拿到 Excel。", "not_configured")
    rows = [row for row in table.rows if not any(value in _TOTALS for value in row.values())] or table.rows
    columns = [column for column in dict.fromkeys(key for row in rows for key in row) if column not in _ROW_NUMBERS]
    read = ctx.connection("sheets").figures
    numeric = {column: found for column in columns if (found := read(column, [row.get(column) for row in rows]))}

    category = _column(by, columns, "列") if by else _category(rows, columns, set(numeric))
    numeric.pop(category, None)
    names = [_column(words, list(numeric), "数值列") for words in re.findall("[^、,，]+", values)] or list(numeric)[:1]
    if len(names) > (1 if kind == "饼图" else _MOST_SERIES):
        raise SkillError(f"饼图只能画一列，其他图最多 {_MOST_SERIES} 列。", "invalid_arguments")
    labels = [_label(row, category) for row in rows]
    points: list[Point] = [(label, [numeric[name][at] for name in names]) for at, label in enumerate(labels)]
    if not names:
        names, points = ["条数"], [(label, [count]) for label, count in Counter(labels).most_common()]
    elif by and len(set(labels)) < len(labels):
        names, points = [f"{name}合计" for name in names], _summed(points)

    over_time = all(_TIME.match(label) for label in labels)
    kind = kind or ("折线图" if over_time and len(points) > 2 else "柱状图")
    if all(_YEAR_FIRST.match(label) for label in labels):
        points.sort(key=lambda point: [int(part) for part in re.findall(r"\d{1,4}", point[0])])
    points, note = _fitted(points, kind)
    series = {name: [figures[at] for _, figures in points] for at, name in enumerate(names)}
    file = charts.draw(_KINDS[kind], title or table.title, [label for label, _ in points], series)
    shown = f"按{escape(category)}画了{escape('、'.join(names))}的{kind}（{table.extent}数据{note}）。"
    return Result(shown, {"图": file.name, "分类": category, "数值": names}, files=[file])


def _column(words: str, columns: list[str], what: str) -> str:
    words = words.strip()
    found = [words] if words in columns else [column for column in columns if words in column]
    if len(found) != 1:
        known = f"可以选：{escape('、'.join(columns))}。" if columns else f"这张表没有{what}。"
        raise SkillError(f"不知道“{escape(words)}”是哪一列。{known}", "invalid_arguments")
    return found[0]


def _category(rows: Rows, columns: list[str], numeric: set[str]) -> str:
    """The first column of text or, where rows can only be counted, the one that groups them best."""
    if not columns:
        raise SkillError("这张表没有可以画的列。", "no_table")
    texts = [column for column in columns if column not in numeric] or columns
    kinds = {column: len({_label(row, column) for row in rows}) for column in texts}
    varied = [column for column in texts if kinds[column] > 1] or texts
    return varied[0] if numeric else min(varied, key=kinds.__getitem__)


def _label(row: dict[str, object], column: str) -> str:
    return "（空）" if row.get(column) in (None, "") else str(row[column])


def _summed(points: list[Point]) -> list[Point]:
    groups: dict[str, list[list[float | None]]] = {}
    for label, figures in points:
        groups.setdefault(label, []).append(figures)
    return [(label, [_sum(column) for column in zip(*group, strict=True)]) for label, group in groups.items()]


def _sum(figures: Iterable[float | None]) -> float:
    return float(sum(Decimal(str(figure or 0)) for figure in figures))


def _fitted(points: list[Point], kind: str) -> tuple[list[Point], str]:
    """As many points as a phone can show, and what to say of the rest."""
    most = _MOST_POINTS[kind]
    largest = sorted(points, key=lambda point: -abs(point[1][0] or 0))
    if kind == "饼图":
        shares = [figures[0] or 0 for _, figures in largest]
        if min(shares) < 0 or not any(shares):
            raise SkillError("数据里有负数或者全是零，画不了饼图，可以改画柱状图。")
        if len(points) <= most:
            return largest, ""
        return [*largest[: most - 1], ("其他", [_sum(shares[most - 1 :])])], "，较小的并入“其他”"
    if len(points) <= most:
        return points, ""
    if kind == "折线图":
        return points[-most:], f"，只画了最后 {most} 个点"
    return largest[:most], f"，只画了最大的 {most} 项"
