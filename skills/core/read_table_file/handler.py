import math
import unicodedata
from typing import Any

from bot.sdk import Context, Ref, Result, SkillError, escape, table

PAGE = 20
_KIND = "file"
_COLUMNS_SHOWN, _LONGEST_CELL, _NOTES_SHOWN = 12, 60, 5

Place = tuple[str, str]  # a folder and a file's name


def handle(ctx: Context, name: str = "", sheet: str = "", listing: bool = False, page: int = 1) -> Result:
    folders, wanted = ctx.connection("folders"), _folded(name.strip("《》“”\"'"))
    sent = None if listing else ctx.attachment()
    if sent and wanted in (_folded(sent.name), _stem(sent.name), ""):
        return _shown(sent.name, folders.parse(sent, sheet), page)
    places: list[Place] = folders.files(ctx.asker.roles)
    if listing or (places and not wanted):
        return _listed(places, page)
    matches = _matching(wanted, places)
    if not matches and name.startswith("第") and (pointed := ctx.recall(_KIND, name)):
        matches = _matching(_folded(pointed.id), places)
    if len(matches) == 1:
        return _shown(matches[0][1], folders.table(ctx.asker.roles, *matches[0], sheet), page)
    if matches:
        paths = ["/".join(place) for place in matches[:PAGE]]
        choices = "\n".join(f"{number}. {escape(path)}" for number, path in enumerate(paths, start=1))
        refs = [Ref(_KIND, path, path) for path in paths]
        raise SkillError(f"有 {len(matches)} 个文件符合，可以说“读取文件第1个”：\n\n{choices}", "ambiguous", refs)
    if sent and wanted in _folded(sent.name):
        return _shown(sent.name, folders.parse(sent, sheet), page)
    missing = f"没有找到《{escape(name)}》。" if name else "我还没有收到文件。"
    raise SkillError(f"{missing}可以把 CSV 或 Excel 文件直接发给我。", "not_found")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _stem(name: str) -> str:
    return _folded(name).rpartition(".")[0]


def _matching(wanted: str, places: list[Place]) -> list[Place]:
    exact = [place for place in places if wanted in (_folded("/".join(place)), _folded(place[1]), _stem(place[1]))]
    return exact or [place for place in places if wanted in _folded(place[1])]


def _listed(places: list[Place], page: int) -> Result:
    rows = [{"文件夹": folder, "文件": name} for folder, name in places]
    if not rows:
        return Result("交换文件夹里没有你能看的文件。也可以把 CSV 或 Excel 文件直接发给我。", {"total": 0, "rows": []})
    return _page(
        f"交换文件夹里有 {len(rows)} 个文件", ["文件夹", "文件"], rows, page, ["说“读取文件”加上文件名即可打开。"]
    )


def _shown(name: str, found: Any, page: int) -> Result:
    notes = [f"注意：{_short(doubt, 200)}。" for doubt in found.doubts[:_NOTES_SHOWN]]
    if found.captions:
        notes.append(f"表外的文字：{_short('；'.join(found.captions), 200)}")
    if others := [each for each in found.sheets if each != found.sheet]:
        notes.append(f"这是工作表“{found.sheet}”，另有：{_short('、'.join(others), 200)}。")
    if len(found.columns) > _COLUMNS_SHOWN:
        notes.append(f"共 {len(found.columns)} 列，这里显示前 {_COLUMNS_SHOWN} 列。")
    result = _page(f"《{escape(name)}》共 {len(found.rows)} 行", found.columns, found.rows, page, notes)
    if notes:
        result.data["说明"] = notes
    if len(found.rows) > PAGE:  # a model sees one page, and would add up only that
        result.data["全表合计"] = _sums(found.columns, found.rows)
    return result


def _page(heading: str, columns: list[str], rows: list[dict[str, Any]], page: int, notes: list[str]) -> Result:
    chosen, shown = rows[(page - 1) * PAGE : page * PAGE], columns[:_COLUMNS_SHOWN]
    if chosen:
        cells = ([_short(row[column], _LONGEST_CELL) for column in shown] for row in chosen)
        parts = [f"{heading}：", table([escape(_short(column, _LONGEST_CELL)) for column in shown], cells)]
    else:
        parts = [f"{heading}，没有第 {page} 页。" if rows else f"{heading}，只有表头：{escape('、'.join(shown))}。"]
    if (rest := len(rows) - page * PAGE) > 0:
        parts.append(f"还有 {rest} 行，发送“下一页”继续看。")
    return Result("\n\n".join([*parts, *map(escape, notes)]), {"total": len(rows), "rows": chosen})


def _sums(columns: list[str], rows: list[dict[str, Any]]) -> dict[str, float]:
    """Only of columns that hold nothing but numbers."""
    filled = {column: [row[column] for row in rows if row[column] not in (None, "-", "—", "/")] for column in columns}
    return {
        column: round(math.fsum(values), 6)
        for column, values in filled.items()
        if values and column != "序号" and not any(isinstance(value, str) for value in values)
    }


def _short(value: object, longest: int) -> str:
    text = "" if value is None else str(value)
    return text if len(text) <= longest else f"{text[: longest - 1]}…"
