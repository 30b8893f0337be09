"""The office system that `office` names, with the people that `identity.directory` gives."""

from dataclasses import replace

from adapters.office.base import Office
from bot.config.file import Config
from bot.office.desk import Desk
from bot.people.identity import Identity
from bot.wiring.e9 import E9
from bot.wiring.foundation import Foundation
from bot.wiring.offices.filing import open_filing
from bot.wiring.offices.options import is_on_e9
from bot.wiring.offices.staff import Staff
from bot.wiring.platforms import PLATFORMS


def open_desk(base: Foundation, identity: Identity) -> Desk | None:
    if (platform := base.config.office) not in PLATFORMS:
        return None
    from bot.wiring.offices.desks import platform_desk

    return platform_desk(base, identity, platform)


def open_office(base: Foundation, e9: E9, staff: Staff, identity: Identity, desk: Desk | None) -> Office:
    if desk is None:
        return replace(e9.office, people=staff.people)
    from bot.wiring.offices.timekeeping import open_timekeeping

    office = open_timekeeping(base, identity, staff)
    instead = {**office.instead, **({} if desk.decisions else {"decisions": desk.instead})}
    filing = open_filing(base, identity, desk)
    instead["drafts"] = f"{filing.traits().name}不能代存草稿。要直接提交，去掉“草稿”再说一遍就行。"
    return replace(
        office, people=staff.people, requests=desk.requests, decisions=desk.decisions, filing=filing, instead=instead
    )


def parts_on_e9(config: Config, office: Office, e9: E9) -> frozenset[str]:
    """As connections. Their skills are off where `packs.e9` is, or where E9 lacks a table that they read."""
    parts = set(office.services()) - {"office_people"} if is_on_e9(config) else set()
    return frozenset(parts | {"office_people"} if office.people is e9.office.people else parts)


def ways_round(config: Config, office: Office) -> dict[str, str]:
    """A company that keeps its approvals on a platform is not sent to its administrator for what only E9 has."""
    if is_on_e9(config) or office.requests is None:
        return office.ways_round()
    place = office.requests.traits().name
    return office.ways_round() | {
        "e9": f"「{{title}}」是给泛微 OA 用的，我在{place}上做不了。",
        "e9_values": f"我不能在{place}上汇总表单里的数字。要看某一条，可以说“我的报销的详情”或“第1条的详情”。",
        "e9_decisions": f"我不能在{place}上转交或转发申请。请在{place}的“工作台 › 审批”里打开它再操作。",
    }
