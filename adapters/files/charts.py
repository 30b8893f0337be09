"""Bar, line and pie charts as PNG, by matplotlib, which is optional and loaded on first use."""

import io
import math
import threading
import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from pydantic import FilePath

from adapters.access import read_only
from adapters.errors import RefusedError
from adapters.settings import Variables
from egress.files import File, file_name
from egress.masking import masked
from egress.tidy import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Series = Mapping[str, Sequence[float | None]]

_FONTS = ("Noto Sans CJK SC", "Source Han Sans SC", "Microsoft YaHei", "PingFang SC", "Hiragino Sans GB", "SimHei")
_COLOURS = ["#2563eb", "#f59e0b", "#10b981", "#ec4899", "#8b5cf6", "#06b6d4", "#84cc16", "#94a3b8"]
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,  # or a label with two $ would be read as a formula
    "axes.unicode_minus": False,  # many Chinese fonts lack that glyph
    "font.size": 12,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#cbd2dc",
    "axes.axisbelow": True,
    "grid.color": "#e9edf3",
    "legend.frameon": False,
}
_LONGEST_LABEL, _LONGEST_TITLE = 14, 30
_MOST_TICKS = 12
_drawing = threading.Lock()  # matplotlib's settings are global


class ChartSettings(Variables):
    chart_font: FilePath | None = None


class Charts:
    """The connection `charts`."""

    def __init__(self, font: Path | None) -> None:
        self._font = font
        self._family = ""

    @read_only
    def lacks(self) -> Literal["matplotlib", "font"] | None:
        if find_spec("matplotlib") is None:
            return "matplotlib"
        with _drawing:
            self._family = self._family or _chinese_family(self._font)
        return None if self._family else "font"

    @read_only
    def draw(self, kind: Literal["bar", "line", "pie"], title: str, labels: Sequence[str], series: Series) -> File:
        """Each series has a value for each label. A pie shows the first."""
        if missing := self.lacks():
            raise RefusedError(f"no chart can be drawn: {missing} is missing")
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        shown = [_short(label, _LONGEST_LABEL) for label in labels]
        sideways = kind == "bar" and len(shown) * max(map(len, shown)) > 36
        height = max(4.5, 1.2 + len(shown) * (0.16 + 0.18 * len(series))) if sideways else 4.8
        picture = io.BytesIO()
        with _drawing, rc_context(_STYLE | {"font.family": [self._family, "DejaVu Sans"]}), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph")  # an emoji in a label
            figure = Figure(figsize=(8, height), dpi=130, layout="constrained")
            figure.suptitle(_short(title, _LONGEST_TITLE), size=16)
            axes = figure.add_subplot()
            axes.set_prop_cycle(color=_COLOURS)
            if kind == "pie":
                _pie(axes, shown, series)
            else:
                marks = _lines(axes, shown, series) if kind == "line" else _bars(axes, shown, series, sideways)
                names = [_short(name, _LONGEST_LABEL) for name in series]
                figure.legend(marks, names, loc="outside lower center", ncols=len(names))
            figure.savefig(picture, format="png")
        return File(file_name(title, "png"), picture.getvalue(), "image/png")


def _chinese_family(given: Path | None) -> str:
    """Also looks on disk, since matplotlib's list misses fonts installed after it was first made."""
    from matplotlib import font_manager

    known = {font.name for font in font_manager.fontManager.ttflist}
    if given is None and (favourite := next((name for name in _FONTS if name in known), None)):
        return favourite
    for path in [str(given)] if given else sorted(font_manager.findSystemFonts()):
        with suppress(OSError, RuntimeError):  # not a font that FreeType can read
            font = font_manager.get_font(path)
            if all(font.get_char_index(ord(character)) for character in "办销额"):
                font_manager.fontManager.addfont(path)
                return font.family_name
    return ""


def _bars(axes: "Axes", labels: list[str], series: Series, sideways: bool) -> list[Any]:
    thickness = 0.7 / len(series)
    marks = []
    for index, values in enumerate(series.values()):
        places = [place + (index - (len(series) - 1) / 2) * thickness for place in range(len(labels))]
        marks.append((axes.barh if sideways else axes.bar)(places, [value or 0 for value in values], thickness))
        axes.bar_label(marks[-1], [_figure(value) for value in values], padding=3, size=10)
    names, amounts = (axes.yaxis, axes.xaxis) if sideways else (axes.xaxis, axes.yaxis)
    names.set_ticks(range(len(labels)), labels)
    _scale(amounts, series)
    if sideways:
        axes.margins(x=0.15, y=0.02)
        axes.invert_yaxis()
    else:
        axes.margins(y=0.1)
    return marks


def _lines(axes: "Axes", labels: list[str], series: Series) -> list[Any]:
    few = len(labels) <= _MOST_TICKS
    marks = []
    for values in series.values():
        marks += axes.plot([math.nan if value is None else value for value in values], marker="o" if few else ".")
        for place, value in enumerate(values if few and len(series) == 1 else ()):
            if value is not None:
                axes.annotate(_figure(value), (place, value), (0, 7), textcoords="offset points", ha="center", size=10)
    step = math.ceil(len(labels) / _MOST_TICKS)
    slanted = sum(map(len, labels[::step])) > 40
    axes.set_xticks(
        range(0, len(labels), step), labels[::step], rotation=30 * slanted, ha="right" if slanted else "center"
    )
    axes.margins(y=0.12)
    _scale(axes.yaxis, series)
    return marks


def _pie(axes: "Axes", labels: list[str], series: Series) -> None:
    values = [value or 0 for value in next(iter(series.values()))]
    axes.pie(values, startangle=90, counterclock=False, colors=_COLOURS, wedgeprops={"edgecolor": "white"})
    names = [
        f"{label}  {_figure(value)}（{value / sum(values):.1%}）" for label, value in zip(labels, values, strict=True)
    ]
    axes.legend(axes.patches, names, loc="center left", bbox_to_anchor=(0.95, 0.5))


def _scale(axis: Any, series: Series) -> None:
    if all(value is None or value == int(value) for values in series.values() for value in values):
        axis.get_major_locator().set_params(integer=True)
    axis.get_major_locator().set_params(nbins=6)
    axis.set_major_formatter(lambda value, _: _tick(value))
    axis.grid()


def _tick(value: float) -> str:
    for unit, name in ((1e8, "亿"), (1e4, "万")):
        if abs(value) >= unit:
            return f"{value / unit:g}{name}"
    return f"{round(value, 10):g}"


def _figure(value: float | None) -> str:
    return "" if value is None else f"{value:,.4f}".rstrip("0").rstrip(".")


def _short(text: str, longest: int) -> str:
    line = masked(" ".join(printable(text).split()))
    return line if len(line) <= longest else f"{line[: longest - 5]}…{line[-4:]}"
