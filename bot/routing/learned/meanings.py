"""A second opinion from an embedding service, where the classifier hesitates between skills."""

import math
from collections.abc import Mapping
from itertools import islice

import structlog

from adapters.embeddings import BATCH, Embedder, Vector, cosine
from adapters.errors import RemoteError
from bot.routing.learned.utterances import utterances_of
from bot.skills.catalog import Skill

log = structlog.get_logger()

_SECONDS = 1.5  # for each request, since somebody is waiting
_CONTENDERS, _HESITANT = 3, 0.85
_WEIGHT = 4


class Meanings:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._centres: dict[str, Vector] = {}

    def reweighed(self, message: str, odds: dict[str, float], skills: Mapping[str, Skill]) -> dict[str, float]:
        """The leading skills' share of `odds`, divided anew by closeness. Unchanged while the service is down."""
        leading = list(islice((name for name in odds if name in skills), _CONTENDERS))
        if len(leading) < 2 or max(odds.values()) >= _HESITANT:
            return odds
        try:
            (asked,) = self._embedder.embed([message], _SECONDS)
            near = {
                name: odds[name] * math.exp(_WEIGHT * cosine(asked, self._centre(skills[name]))) for name in leading
            }
        except RemoteError as error:
            log.warning("routing by words alone", error=str(error))
            return odds
        scale = sum(odds[name] for name in leading) / sum(near.values())
        merged = odds | {name: weight * scale for name, weight in near.items()}
        return dict(sorted(merged.items(), key=lambda each: -each[1]))

    def _centre(self, skill: Skill) -> Vector:
        """Of as many utterances as one request takes, when the skill first contends."""
        if skill.name not in self._centres:
            lines = [utterance.text for utterance in utterances_of(skill.manifest)]
            vectors = self._embedder.embed(lines[:: math.ceil(len(lines) / BATCH)], _SECONDS)
            summed = [sum(numbers) for numbers in zip(*vectors, strict=True)]
            length = math.hypot(*summed) or 1
            self._centres[skill.name] = [number / length for number in summed]
        return self._centres[skill.name]
