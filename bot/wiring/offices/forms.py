"""Each platform's forms."""

from adapters.im.dingtalk.robot import DingTalkSettings
from adapters.im.feishu.settings import FeishuSettings
from adapters.office.dingtalk.templates import DingTalkForms
from adapters.office.feishu.templates import FeishuForms
from adapters.office.platform_filing import Forms
from adapters.office.wecom.templates import WeComForms
from bot.config.settings import load
from bot.wiring.foundation import Foundation
from bot.wiring.offices.clients import dingtalk_api, feishu_api, wecom_api


def open_forms(base: Foundation) -> Forms:
    timezone = base.settings.timezone
    if base.config.office == "wecom":
        return WeComForms(wecom_api(base), base.cache, timezone, base.config.packs["office"]["picks_approver"])
    if base.config.office == "dingtalk":
        app = load(DingTalkSettings)
        return DingTalkForms(dingtalk_api(base), base.cache, app.corp_id, app.client_id)
    return FeishuForms(feishu_api(base), load(FeishuSettings).id_type, timezone)
