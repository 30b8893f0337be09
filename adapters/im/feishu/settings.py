"""The variables of a self-built Feishu app."""

from typing import Literal, Self

from pydantic import SecretStr, model_validator
from pydantic_settings import SettingsConfigDict

from adapters.settings import BaseUrl, Variables

IdType = Literal["open_id", "user_id"]


class FeishuSettings(Variables):
    model_config = SettingsConfigDict(env_prefix="XIAOBAN_FEISHU_")
    together = ("app_id", "app_secret")

    app_id: str = ""
    app_secret: SecretStr = SecretStr("")
    encrypt_key: SecretStr = SecretStr("")
    verification_token: SecretStr = SecretStr("")
    api_base: BaseUrl = "https://open.feishu.cn"
    mode: Literal["http", "socket"] = "http"
    id_type: IdType = "open_id"  # which of a person's ids the staff list holds
    streaming_cards: bool = False

    @model_validator(mode="after")
    def _callbacks_can_be_verified(self) -> Self:
        """Feishu signs nothing without an Encrypt Key."""
        secrets = ("encrypt_key", "verification_token")
        missing = [self.variable(field) for field in secrets if not getattr(self, field)]
        if missing and self.app_id and self.app_secret and self.mode == "http":
            raise ValueError(f"Feishu's callbacks need {' and '.join(missing)}; or set {self.variable('mode')}=socket")
        if len(missing) < len(secrets) and not self.enabled:
            raise ValueError(f"Feishu needs {' and '.join(map(self.variable, self.together))} too")
        return self
