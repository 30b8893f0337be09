"""A drafted skill's examples: its summary, and the same as a colleague would say it."""

import re

from bot.skills.openapi.spec import Node

_PROGRAMMERS_WORDS = re.compile(r"^(?:根据|通过).{1,12}?(?=查|获取|删除|修改|更新)|分页|接口$")
_LOOKING_UP = re.compile(r"^(?:查询|获取|查看|搜索)|(?:列表|查询|信息)+$")
_IN_WORDS = re.compile("名称|名字|姓名|标题|关键|内容|备注|原因|说明")


def examples(title: str, properties: dict[str, Node], required: list[str], is_a_search: bool) -> list[str]:
    spoken = _PROGRAMMERS_WORDS.sub("", title) or title
    found = [title, spoken]
    if len(required) == 1 and (slot := _slot(required[0], properties[required[0]])):
        found.append(spoken + slot)
    elif is_a_search and not required and not title.isascii() and (thing := _LOOKING_UP.sub("", spoken)):
        found += [f"查询{thing}", f"有哪些{thing}"]
        for name, schema in properties.items():
            if _IN_WORDS.search(schema["title"]) and (slot := _slot(name, schema)):
                found += [f"查询{thing}{slot}", f"{schema['title']}是{slot}的{thing}"]
                break
    return list(dict.fromkeys(found))


def _slot(name: str, schema: Node) -> str:
    """A made-up value of the right shape, marked. Choices and dates are recognised without one."""
    if schema["type"] not in ("string", "integer") or schema.keys() & {"enum", "format"}:
        return ""
    sample = "1001" if schema["type"] == "integer" else "某某" if _IN_WORDS.search(schema["title"]) else "A1001"
    return f"<{name}={sample}>"
