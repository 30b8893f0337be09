"""One of the asker's own schedules or tasks, from 第2条 or words in its title."""

from typing import Any

from bot.sdk import Context, Ref, SkillError, escape

Item = dict[str, Any]


def refs(kind: str, items: list[Item]) -> list[Ref]:
    return [Ref(kind, str(item["id"]), item["title"]) for item in items]


def chosen(ctx: Context, kind: str, noun: str, items: list[Item], words: str, frozen: int | None) -> Item:
    """`frozen` is the id that a card has shown."""
    pointed = None if frozen else ctx.recall(kind, words)
    wanted = str(frozen) if frozen else pointed and pointed.id
    words = words.removesuffix("的")
    words = "" if words in ("所有", "全部") else words  # each has a card of its own
    found = [item for item in items if (str(item["id"]) == wanted if wanted else words in item["title"])]
    if len(found) == 1:
        return found[0]
    if not found:
        which = f"“{escape(words)}”这个" if words and not wanted else "这个" if wanted else ""
        raise SkillError(f"你没有正在进行的{which}{noun}。", "not_found")
    lines = [f"{number}. {escape(item['title'])}" for number, item in enumerate(found, start=1)]
    raise SkillError(
        "\n".join([f"要取消哪一个？可以说“取消第1条{noun}”。", "", *lines]), "ambiguous", refs(kind, found)
    )
