"""The platforms' APIs, under the credentials of the app that chats there."""

from functools import partial
from typing import TypeVar

from adapters.errors import ConfigError
from adapters.im.dingtalk.api import DingTalkApi
from adapters.im.dingtalk.robot import DingTalkSettings
from adapters.im.feishu.api import FeishuApi
from adapters.im.feishu.settings import FeishuSettings
from adapters.im.wecom.api import WeComApi
from adapters.im.wecom.app import WeComSettings
from adapters.settings import Variables
from bot.config.settings import load
from bot.office.allowance import Allowance, count_call
from bot.wiring.foundation import Foundation

_Settings = TypeVar("_Settings", bound=Variables)


def wecom_api(base: Foundation) -> WeComApi:
    app = _required(WeComSettings, "wecom")
    return base.owning(WeComApi(app.api_base, app.corp_id, app.secret.get_secret_value(), base.cache))


def dingtalk_api(base: Foundation) -> DingTalkApi:
    app = _required(DingTalkSettings, "dingtalk")
    secret, count = app.client_secret.get_secret_value(), partial(count_call, base.store, "dingtalk")
    return base.owning(DingTalkApi(app.api_base, app.oapi_base, app.client_id, secret, base.cache, count))


def dingtalk_allowance(base: Foundation) -> Allowance | None:
    """Its chat spends calls too, whichever the office is."""
    app = load(DingTalkSettings)
    return Allowance(base.store, "dingtalk", app.monthly_calls) if app.enabled else None


def feishu_api(base: Foundation) -> FeishuApi:
    return base.owning(FeishuApi(_required(FeishuSettings, "feishu"), base.cache))


def _required(group: type[_Settings], platform: str) -> _Settings:
    if not (settings := load(group)).enabled:
        variables = ", ".join(map(group.variable, group.together))
        raise ConfigError(f"office or identity.directory is {platform}, so {variables} must be set")
    return settings
