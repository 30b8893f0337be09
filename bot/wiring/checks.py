"""The doctor's checks that know E9."""

from collections import defaultdict
from collections.abc import Iterator

from adapters.e9.directory import E9Directory
from bot.app import Bot
from bot.doctor import Check, Finding, some
from bot.sdk import Person
from bot.skills.context import Caller
from bot.wiring.channels import IDS_IGNORE_CASE, PLATFORMS
from bot.wiring.e9 import unknown_workflows


def e9(bot: Bot, person: Person | None) -> Iterator[Finding]:
    if "e9" not in bot.connections:
        return
    if unknown := unknown_workflows(bot.config.packs["e9"], bot.connections["e9"]):
        yield Finding("FAIL", "e9", f"packs.e9 names workflows that E9 lacks: {some(unknown)}. Use their whole names.")
    directory = E9Directory(bot.connections["e9"], bot.config.identity.e9_columns, IDS_IGNORE_CASE)
    in_use = {channel.platform for channel in bot.channels.values()} & set(PLATFORMS)
    for platform in sorted(in_use) or ["login"]:
        holders = defaultdict(list)
        for name, user_id in directory.all_ids(platform):
            holders[user_id.lower() if platform in IDS_IGNORE_CASE else user_id].append(name)
        if without := holders.pop("", []):
            yield Finding("warn", "e9", f"no {platform} id, so they match no one: {some(without)}")
        if shared := [f"{user_id} ({'、'.join(names)})" for user_id, names in holders.items() if len(names) > 1]:
            yield Finding("warn", "e9", f"{platform} ids that match several employees: {some(shared)}")
        yield Finding(
            "ok", "e9", f"{sum(len(names) == 1 for names in holders.values())} employees have a {platform} id"
        )


def e9_api(bot: Bot, person: Person | None) -> Iterator[Finding]:
    if "e9_api" not in bot.connections or person is None or person.employee_id is None:
        return
    theirs = bot.connections["e9_api"].todo_count(person.employee_id)
    listed = bot.gate.call("list_todos", {}, Caller(person)).result
    ours = listed.data["total"] if listed and listed.success else None
    if ours == theirs:
        yield Finding("ok", "e9_api", f"E9 and list_todos both count {ours} to-dos for {person.login}")
    else:
        why = "E9 may add secondary accounts and other systems' items; otherwise compare with their 待办 page"
        yield Finding("warn", "e9_api", f"E9 counts {theirs} to-dos for {person.login}, list_todos {ours}. {why}.")


CHECKS: list[Check] = [e9, e9_api]
