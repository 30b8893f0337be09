"""One of the asker's own schedules or tasks, from 第2条 or words in its title."""

import re
from contextlib import suppress
from typing import Any

from bot.sdk import Context, Ref, SkillError, escape

Item = dict[str, Any]

_NUMBER = re.compile("(?:第|#|[编序]号)? ?([0-9]{1,2}|[一二三四五六七八九十]{1,3}) ?号?")
_ANY = re.compile("第[1一][条个]|[这那][条个]|刚才.{0,3}|所有|全部")  # enough where there is only one


def refs(kind: str, items: list[Item]) -> list[Ref]:
    return [Ref(kind, str(item["id"]), item["title"]) for item in items]


def chosen(ctx: Context, kind: str, noun: str, items: list[Item], words: str, frozen: int | None) -> Item:
    """`frozen` is the id that a card has shown. Words that settle nothing get the list to choose from."""
    found = [item for item in items if item["id"] == frozen] if frozen else _meant(ctx, kind, items, words)
    if len(found) == 1:
        return found[0]
    if frozen or not items:
        raise SkillError(f"你没有正在进行的{'这个' if frozen else ''}{noun}。", "not_found")
    lines = [f"{number}. {escape(item['title'])}" for number, item in enumerate(found or items, start=1)]
    question = "要取消哪一个？回复序号就行。"
    raise SkillError("\n".join([question, "", *lines]), "ambiguous", refs(kind, found or items))


def _meant(ctx: Context, kind: str, items: list[Item], words: str) -> list[Item]:
    if number := _NUMBER.fullmatch(words):
        words = f"第{number[1]}条"
    with suppress(SkillError):  # no list has been shown
        if pointed := ctx.recall(kind, words):
            return [item for item in items if str(item["id"]) == pointed.id]
    words = words.removesuffix("的")
    return items if _ANY.fullmatch(words) else [item for item in items if words in item["title"]]
