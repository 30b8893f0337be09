"""The numbers that Word puts before paragraphs, such as 第十二条. A file holds only the rules for them."""

import re
from xml.etree.ElementTree import Element

from adapters.files.documents.office import is_on, value

_DIGITS, _CAPITALS = "零一二三四五六七八九", "零壹贰叁肆伍陆柒捌玖"
_ROMAN = {"M": 1000, "CM": 900, "D": 500, "CD": 400, "C": 100, "XC": 90, "L": 50, "XL": 40}
_ROMAN |= {"X": 10, "IX": 9, "V": 5, "IV": 4, "I": 1}
_SERIES = {
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
    "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "ideographZodiac": "子丑寅卯辰巳午未申酉戌亥",
    "ideographEnclosedCircle": "㈠㈡㈢㈣㈤㈥㈦㈧㈨㈩",
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz",
    "upperLetter": "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
}


class Numbering:
    def __init__(self, root: Element) -> None:
        self._lists = {each.get("numId"): each for each in root.iterfind("num")}
        self._rules = {each.get("abstractNumId"): each for each in root.iterfind("abstractNum")}
        self._styled = {value(each, "styleLink"): each for each in self._rules.values()}
        self._counts: dict[Element, dict[int, int]] = {}  # lists with the same rules count on from each other
        self._begun: set[tuple[str, int]] = set()

    def count(self, list_id: str, depth: int | None, styles: list[str]) -> str:
        """Counts one more paragraph, and gives its number. With no depth, the level that names its style applies."""
        listed = self._lists.get(list_id)
        rules = self._rules.get(value(listed, "abstractNumId"))
        if listed is None or rules is None:
            return ""
        if shared := value(rules, "numStyleLink"):
            rules = self._styled.get(shared, rules)
        found = [*rules.iterfind("lvl"), *listed.iterfind("lvlOverride/lvl")]
        levels = {int(level.get("ilvl", "0")): level for level in found}
        if depth is None:
            depth = next((at for at, level in levels.items() if value(level, "pStyle") in styles), 0)
        if depth not in levels:
            return ""
        counts = self._counts.setdefault(rules, {})
        for above in range(min(depth, 9)):
            counts.setdefault(above, int(value(levels.get(above), "start", "0")))
        counts[depth] = counts[depth] + 1 if depth in counts else int(value(levels[depth], "start", "0"))
        if (list_id, depth) not in self._begun:
            self._begun.add((list_id, depth))
            counts[depth] = int(value(listed, f"lvlOverride[@ilvl='{depth}']/startOverride", str(counts[depth])))
        for below in [at for at in counts if at > depth]:
            if depth < int(value(levels.get(below), "lvlRestart", str(below))):
                del counts[below]
        return _label(levels, depth, counts)


def _label(levels: dict[int, Element], depth: int, counts: dict[int, int]) -> str:
    def number(found: re.Match[str]) -> str:
        at = int(found[1]) - 1
        form = "decimal" if is_on(levels[depth], "isLgl") else value(levels.get(at), ".//numFmt")
        return spelled(counts.get(at, 1), form)

    if value(levels[depth], "numFmt") == "bullet":
        return "•"
    return re.sub(r"%([1-9])", number, value(levels[depth], "lvlText"))


def spelled(number: int, form: str) -> str:
    """A number in one of Word's formats, or in digits if the format has no such number."""
    series = _SERIES.get(form.removesuffix("Chinese"), "")
    if form == "none":
        return ""
    if 0 < number <= len(series):
        return series[number - 1]
    if not 0 < number < 10_000:
        return str(number)
    if form.startswith(("chineseCounting", "japaneseCounting", "taiwaneseCounting")):
        return re.sub("^一十", "十", _counted(number, _DIGITS, "十百千"))
    if form.startswith(("chineseLegal", "ideographLegal")):
        return _counted(number, _CAPITALS, "拾佰仟")
    if form == "ideographDigital":
        return "".join(_DIGITS[int(digit)] for digit in str(number)).replace("零", "〇")
    if form.endswith("Roman"):
        roman = ""
        for letters, worth in _ROMAN.items():
            times, number = divmod(number, worth)
            roman += letters * times
        return roman.lower() if form == "lowerRoman" else roman
    return f"{number:02}" if form == "decimalZero" else str(number)


def _counted(number: int, digits: str, units: str) -> str:
    places = zip(map(int, reversed(str(number))), ["", *units], strict=False)
    text = "".join(reversed([digits[digit] + (unit if digit else "") for digit, unit in places]))
    return re.sub("零+", "零", text).rstrip("零")
