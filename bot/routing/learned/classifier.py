"""Which skill a message asks for, and how surely: a linear model over characters, their pairs and known words.

Each skill's weights are a damped sum of its utterances' TF-IDF vectors. That takes one pass of counting, so nothing is
trained or stored, and a skill with three examples stands beside one with a hundred.
"""

import math
import re
import struct
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from bot.routing.direct.lexicon import Phrases, Role, Word, fold, word_keys
from bot.routing.direct.tokens import ME, Text
from bot.routing.learned.utterances import Utterance, parsed
from bot.routing.learned.values import grams
from bot.skills.catalog import Skill
from bot.skills.manifest import Manifest

NONE = ""  # the class of messages that no skill serves

_STANDS_FOR = {"person": "♀", "department": "♂"}  # a name is one sign, since every site has other names
_SAYS_NOTHING = re.compile(r"[^\w♀♂]+")
_DAMPING, _EVENNESS = 0.3, 0.2
_SHARPNESS, _FLOOR = 18.0, 0.35  # fitted by log loss, so that a share of 0.8 is right about four times in five
_SKILLS_FOR_COMMON = 5
_WEIGHT = struct.Struct("=Id")  # a class's number and its weight: in dictionaries, they would take megabytes more

Corpus = tuple[tuple[str, tuple[str, ...], tuple[str, ...]], ...]  # each class's name, lines and frames


def classifier_for(skills: Iterable[Skill], words: Phrases[Word]) -> "Classifier":
    unserved = fold(Path(__file__).with_name("none.txt").read_text("utf-8")).splitlines()
    return _classifier(((NONE, tuple(unserved), ()), *(_described(skill.manifest) for skill in skills)), words)


class Classifier:
    def __init__(self, corpus: Corpus, words: Phrases[Word]) -> None:
        self._words = words
        # As sets, each with strings of its own, they would take megabytes that the process never gives back.
        lines = [(name, tuple(map(sys.intern, self._features(line)))) for name, said, _ in corpus for line in said]
        spread = Counter(feature for _, features in lines for feature in features)
        self.pairs = spread  # how many utterances have each pair of characters, and each Latin word
        self._rarity = {count: math.log(1 + len(lines) / count) for count in {1, *spread.values()}}
        self._names = [name for name, _ in groupby(name for name, _ in lines)]
        self._weights = self._weighed(lines)
        used_by = Counter(
            pair for _, _, frames in corpus for pair in {p for frame in frames for p in grams(frame, [2])}
        )
        self.common = frozenset(pair for pair, count in used_by.items() if count >= _SKILLS_FOR_COMMON)

    def odds(self, text: Text) -> dict[str, float]:
        """The share of belief in each class, the greatest first."""
        summed = [0.0] * len(self._names)
        for feature, value in self._vector(self._features(_without_names(text))).items():
            for number, weight in _WEIGHT.iter_unpack(self._weights.get(feature, b"")):
                summed[number] += value * weight
        scores = {name: score for name, score in zip(self._names, summed, strict=True) if score}
        scores[NONE] = max(scores.get(NONE, 0), _FLOOR)
        best = sorted(scores.items(), key=lambda scored: -scored[1])[:10]
        shares = {name: math.exp(_SHARPNESS * (score - best[0][1])) for name, score in best}
        return {name: share / sum(shares.values()) for name, share in shares.items()}

    def _features(self, folded: str) -> set[str]:
        plain = _SAYS_NOTHING.sub(" ", re.sub(r"\d+", "0", folded)).strip()
        letters = re.sub("[a-z]{2,}", " ", re.sub("[a-z]+0", "a0", plain))
        keys = (f"#{key}" for key in word_keys(self._words, folded))
        return {*letters, *grams(f"^{letters}$", [2]), *re.findall("[a-z]{2,}", plain), *keys} - {" ", "  ", "^ ", " $"}

    def _vector(self, features: Iterable[str]) -> dict[str, float]:
        rarity = {feature: self._rarity[self.pairs.get(feature, 1)] for feature in features}
        length = math.hypot(*rarity.values())
        return {feature: value / length for feature, value in rarity.items()}

    def _weighed(self, lines: list[tuple[str, tuple[str, ...]]]) -> dict[str, bytes]:
        weights: dict[str, bytes] = defaultdict(bytes)
        for number, (_, own) in enumerate(groupby(lines, key=lambda line: line[0])):
            summed: dict[str, float] = defaultdict(float)
            for _, features in own:
                for feature, value in self._vector(features).items():
                    summed[feature] += value
            size = sum(value ** (2 * _DAMPING) for value in summed.values()) ** _EVENNESS
            for feature, value in summed.items():
                weights[feature] += _WEIGHT.pack(number, value**_DAMPING / size)
        return weights


_classifier = lru_cache(maxsize=4)(Classifier)


def _described(manifest: Manifest) -> tuple[str, tuple[str, ...], tuple[str, ...]]:
    signs = tuple((name, _STANDS_FOR.get(schema.get("format", ""))) for name, schema in manifest.properties.items())
    lines, frames = _generalised((*manifest.examples, *manifest.utterances), signs)
    labels = map(fold, [manifest.title, *manifest.tags, *manifest.mentions])
    return manifest.name, (*lines, *labels), () if manifest.sentence else frames


@lru_cache(maxsize=128)
def _generalised(
    marked: tuple[str, ...], signs: tuple[tuple[str, str | None], ...]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The lines with a sign for each name, and the stretches between their values."""
    sign_of, said = dict(signs), [parsed(line) for line in marked]

    def pieces(utterance: Utterance) -> Iterator[str]:
        first, *following = utterance.frame
        yield first
        for mark, stretch in zip(utterance.marks, following, strict=True):
            words = utterance.words(mark)
            yield (words if ME in words else sign_of[mark.parameter] or words) + stretch

    return tuple("".join(pieces(each)) for each in said), tuple(stretch for each in said for stretch in each.frame)


def _without_names(text: Text) -> str:
    def shown(start: int, end: int, kinds: Iterable[str]) -> str:
        words = text.folded[start:end]
        kind = next((kind for kind in kinds if kind == "person" or (kind == "department" and len(words) > 2)), "")
        return words if ME in words else _STANDS_FOR.get(kind, words)

    return "".join(shown(t.start, t.end, t.kinds if t.role is Role.UNKNOWN else ()) for t in text.cut())
