"""Feishu's checks on a card in JSON 2.0, and what a person sees of one."""

import re

_PROPERTIES = {
    "markdown": {"content"},
    "plain_text": {"content"},
    "table": {"page_size", "row_height", "row_max_height", "columns", "rows"},
    "column_set": {"flex_mode", "columns"},
    "column": {"width", "elements"},
    "button": {"type", "text", "behaviors"},
}
_MARKDOWN_TABLE = re.compile(r"^[ >]*(?=.*\|)(?=.*-)[ |:-]+$", re.MULTILINE)
MOST_TABLES = 3  # the fewest at which cards are reported to work


def nodes(node):
    """Every element, in reading order."""
    if isinstance(node, dict):
        yield from [node] if "tag" in node else []
        node = [] if node.get("tag") == "table" else list(node.values())
    for child in node if isinstance(node, list) else []:
        yield from nodes(child)


def fault(card):
    """Why Feishu would refuse the card, if it would."""
    every = list(nodes(card))
    tables = [node for node in every if node["tag"] == "table"]
    in_markdown = [rule for node in every for rule in _MARKDOWN_TABLE.findall(node.get("content", ""))]
    if card.get("schema") != "2.0" or card.get("config", {}).get("update_multi") is False:
        return "ErrCode: 200830; not a shared card in JSON 2.0"
    if any(node["tag"] not in _PROPERTIES or set(node) - {"tag"} - _PROPERTIES[node["tag"]] for node in every):
        return "ErrCode: 200861; unsupported tag or property"
    if len(every) > 200:
        return "ErrCode: 11310; element exceeds the limit"
    if len(tables) + len(in_markdown) > MOST_TABLES:
        return "ErrCode: 11310; card table number over limit"
    for table in tables:
        names = {column["name"] for column in table["columns"]}
        is_fine = len(names) <= 50 and 1 <= table["page_size"] <= 10 and all(set(row) <= names for row in table["rows"])
        if not is_fine or table not in card["body"]["elements"]:
            return "ErrCode: 200912; invalid table"
    return ""


def text(card):
    lines = [card["header"]["title"]["content"]] if "header" in card else []
    for node in card["body"]["elements"]:
        if node["tag"] == "table":
            labels = {column["name"]: column["display_name"] for column in node["columns"]}
            lines += [" | ".join(row.get(name, "") for name in labels) for row in [labels, *node["rows"]]]
        elif node["tag"] == "markdown":
            lines.append(node["content"])
    return "\n".join(lines)


def buttons(card):
    """Each button's label, and the value that a press reports."""
    return {node["text"]["content"]: node["behaviors"][0]["value"] for node in nodes(card) if node["tag"] == "button"}
