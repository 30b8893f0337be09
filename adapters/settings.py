"""The base of every group of `XIAOBAN_*` variables."""

from typing import Annotated, ClassVar, Self

from pydantic import AfterValidator, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict


def _base_url(value: str) -> str:
    if value and not value.startswith(("http://", "https://")):
        raise ValueError("must start with http:// or https://")
    return value.rstrip("/")


BaseUrl = Annotated[str, AfterValidator(_base_url)]


class Variables(BaseSettings):
    """A group is off when none of `together` is set, and refuses to load when only some are."""

    model_config = SettingsConfigDict(env_prefix="XIAOBAN_", env_ignore_empty=True, defer_build=True)
    together: ClassVar[tuple[str, ...]] = ()

    @classmethod
    def variable(cls, field: str) -> str:
        return f"{cls.model_config['env_prefix']}{field}".upper()

    @property
    def enabled(self) -> bool:
        return any(getattr(self, field) for field in self.together)

    @model_validator(mode="after")
    def _all_or_nothing(self) -> Self:
        missing = [self.variable(field) for field in self.together if not getattr(self, field)]
        if missing and self.enabled:
            given = next(self.variable(field) for field in self.together if getattr(self, field))
            raise ValueError(f"{given} is set, so {', '.join(missing)} must be set too")
        return self
