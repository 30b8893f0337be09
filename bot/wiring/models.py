"""The models that the settings name."""

from pydantic_settings import SettingsConfigDict

from adapters.errors import ConfigError
from adapters.model import FallbackModelSettings, Model, ModelSettings, SmallModelSettings
from adapters.speech import SpeechSettings, Transcriber
from adapters.vision import Vision, VisionSettings
from bot.chat.contents import FileReader
from bot.config.settings import load
from bot.wiring.foundation import Foundation


class JudgeSettings(ModelSettings):
    model_config = SettingsConfigDict(env_prefix="XIAOBAN_LLM_JUDGE_")


def open_model(base: Foundation) -> Model | None:
    if (settings := load(ModelSettings)).enabled:
        return base.owning(Model(settings, further_model(base, FallbackModelSettings)))
    for group in (FallbackModelSettings, SmallModelSettings):
        if load(group).enabled:
            raise ConfigError(f"{group.variable('model')} is set, so {ModelSettings.variable('model')} must be set too")
    return None


def open_file_reader(base: Foundation) -> FileReader:
    seeing, speech = further_model(base, VisionSettings), load(SpeechSettings)
    return FileReader(Vision(seeing) if seeing else None, base.owning(Transcriber(speech)) if speech.enabled else None)


def further_model(base: Foundation, group: type[ModelSettings]) -> Model | None:
    return base.owning(Model(settings)) if (settings := load(group)).enabled else None
