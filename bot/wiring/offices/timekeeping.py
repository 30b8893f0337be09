"""The attendance and leave that each platform keeps itself."""

from collections.abc import Callable
from functools import partial

from adapters.im.dingtalk.robot import DingTalkSettings
from adapters.im.feishu.settings import FeishuSettings
from adapters.office.base import Office
from adapters.office.dingtalk.attendance import DingTalkClock
from adapters.office.feishu.attendance import FeishuClock
from adapters.office.people import People
from adapters.office.timekeeping import PlatformAttendance, PlatformLeave, UserId
from adapters.office.wecom.attendance import WeComClock
from bot.config.settings import load
from bot.people.identity import Identity
from bot.wiring.foundation import Foundation
from bot.wiring.offices.clients import dingtalk_allowance, dingtalk_api, feishu_api, wecom_api
from bot.wiring.offices.staff import Staff


def open_timekeeping(base: Foundation, identity: Identity, staff: Staff) -> Office:
    """Those two parts of the platform that `office` names."""
    platform = base.config.office
    assert platform and staff.people  # the staff are E9's, or else that platform's
    logins_are_ids = staff.sync and staff.sync.book.platform == platform
    return _PLATFORMS[platform](base, staff.people, str if logins_are_ids else partial(identity.user_id, platform))


def _wecom(base: Foundation, people: People, user_id: UserId) -> Office:
    clock = WeComClock(wecom_api(base), base.settings.timezone)
    return Office(
        attendance=PlatformAttendance(clock, people, user_id),
        leave=PlatformLeave(clock.balances, user_id, clock.traits.name, "“工作台 › 审批 › 请假”里"),
    )


def _dingtalk(base: Foundation, people: People, user_id: UserId) -> Office:
    administrator, by_hand = load(DingTalkSettings).admin_user_id, "“工作台 › OA审批 › 请假”里"
    api, allowance = dingtalk_api(base), dingtalk_allowance(base)
    assert allowance  # since the app is set up
    clock = DingTalkClock(api, base.cache, base.settings.timezone, administrator, allowance.has_room)
    return Office(
        attendance=PlatformAttendance(clock, people, user_id),
        leave=PlatformLeave(clock.balances, user_id, clock.traits.name, by_hand) if administrator else None,
        instead={"leave": f"管理员还没有让我读取假期余额，请到钉钉的{by_hand}查看。"},
    )


def _feishu(base: Foundation, people: People, user_id: UserId) -> Office:
    clock = FeishuClock(feishu_api(base), load(FeishuSettings).id_type, base.settings.timezone)
    return Office(
        attendance=PlatformAttendance(clock, people, user_id),
        instead={"leave": "我读不到飞书的假期余额，请到“工作台 › 假勤 › 请假”里查看。"},
    )


_PLATFORMS: dict[str, Callable[[Foundation, People, UserId], Office]] = {
    "wecom": _wecom,
    "dingtalk": _dingtalk,
    "feishu": _feishu,
}
