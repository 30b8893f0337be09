"""The approvals of the platform that `office` names."""

from adapters.im.dingtalk.robot import DingTalkSettings
from adapters.im.feishu.settings import FeishuSettings
from adapters.office.dingtalk.approvals import DingTalkApprovals
from adapters.office.feishu.approvals import FeishuApprovals
from adapters.office.feishu.filled_forms import Names
from adapters.office.instances import CompanyLists, Deciding
from adapters.office.wecom import approvals as wecom
from bot.config.settings import load
from bot.jobs.retention import RetentionSettings
from bot.office.allowance import Allowance
from bot.office.decisions import PlatformDecisions
from bot.office.desk import Desk
from bot.office.keeping import Keeper
from bot.office.mirror import Mirror
from bot.office.own_lists import OwnLists
from bot.office.parties import Parties
from bot.office.requests import PlatformRequests
from bot.people.book import AddressBook
from bot.people.identity import Identity
from bot.wiring.foundation import Foundation
from bot.wiring.offices.clients import dingtalk_allowance, dingtalk_api, feishu_api, wecom_api
from bot.wiring.platforms import IDS_IGNORE_CASE

_TITLES = {"wecom": "企业微信", "dingtalk": "钉钉", "feishu": "飞书"}


def platform_desk(base: Foundation, identity: Identity, platform: str) -> Desk:
    parties = Parties(identity, platform, _TITLES[platform], platform in IDS_IGNORE_CASE)
    keeper, deciding = {"wecom": _wecom, "dingtalk": _dingtalk, "feishu": _feishu}[platform](base, parties)
    requests = PlatformRequests(keeper, parties, base.config.packs["office"]["closed_fields"])
    if deciding is None:
        return Desk(keeper, requests, None, wecom.INSTEAD)
    return Desk(keeper, requests, PlatformDecisions(keeper, parties, deciding))


def _wecom(base: Foundation, parties: Parties) -> tuple[Keeper, Deciding | None]:
    return _mirror(base, "wecom", wecom.WeComApprovals(wecom_api(base), base.settings.timezone), None), None


def _dingtalk(base: Foundation, parties: Parties) -> tuple[Keeper, Deciding | None]:
    app = load(DingTalkSettings)
    source = DingTalkApprovals(dingtalk_api(base), base.cache, base.settings.timezone, app.corp_id, app.client_id)
    return _mirror(base, "dingtalk", source, dingtalk_allowance(base)), source


def _feishu(base: Foundation, parties: Parties) -> tuple[Keeper, Deciding | None]:
    book = AddressBook(base.store, "feishu")
    names = Names(
        person=lambda user_id: parties.party(user_id).name,
        department=lambda unit_id: unit.name if (unit := book.units().get(unit_id)) else "未知部门",
    )
    source = FeishuApprovals(feishu_api(base), load(FeishuSettings).id_type, base.settings.timezone, names)
    return OwnLists(base.store, "feishu", source), source


def _mirror(base: Foundation, platform: str, source: CompanyLists, allowance: Allowance | None) -> Mirror:
    kept_days, timezone = load(RetentionSettings).retention_days, base.settings.timezone
    mirror = Mirror(base.store, base.queue, base.cache, platform, source, timezone, kept_days, allowance)
    base.notices.subscribe(platform, source.notices, lambda notice: mirror.hear(notice.content))
    return mirror
