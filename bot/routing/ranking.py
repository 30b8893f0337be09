"""Ranking skills by the words that they share with a question. It needs no examples, so it covers every skill."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby

from bot.config.routing import Rule
from bot.language.search import Index, fragments, terms
from bot.routing.direct.lexicon import Phrases, Role, Word, word_keys
from bot.routing.direct.tokens import MOMENT, WHEN, Text
from bot.skills.arguments import NAME_FORMATS
from bot.skills.catalog import Skill

_LONGEST_RANKED = 2000
_FRAGMENT_VOTE, _WORD_VOTE = 0.4, 1.0


class Ranking:
    def __init__(self, skills: Iterable[Skill], words: Phrases[Word]) -> None:
        self._words = words
        described = tuple((skill.name, _searchable(skill), tuple(_name_kinds(skill))) for skill in skills)
        self._bigrams, self._fragments, self._meanings = _indexes(words, described)

    def ranked(self, question: str, text: Text, among: list[Skill]) -> list[tuple[Skill, float]]:
        """Every skill in `among` with its score, best first."""
        question = question[:_LONGEST_RANKED]
        kinds = [kind for token in text.cut() if token.role is Role.UNKNOWN for kind in token.kinds]
        scores = defaultdict(float, self._bigrams.scores(terms(question)))
        for vote, found in (
            (_FRAGMENT_VOTE, self._fragments.scores(fragments(question))),
            (_WORD_VOTE, self._meanings.scores(word_keys(self._words, question) + kinds)),
        ):
            for name, score in found.items():
                scores[name] += vote * score
        return sorted(((skill, scores[skill.name]) for skill in among), key=lambda ranked: -ranked[1])

    def topical(self, text: Text) -> set[str]:
        """The skills that share a word with the question, beyond its function words and dates."""
        tokens = text.cut()
        runs = groupby(
            tokens, lambda token: token.role in (Role.WORD, Role.UNKNOWN) and not {WHEN, MOMENT} & {*token.kinds}
        )
        pairs = [term for said, run in runs if said for term in terms(text.of(list(run))) if len(term) > 1]
        keys = [token.key for token in tokens if token.role is Role.WORD and token.end - token.start > 1]
        keys += [kind for token in tokens if token.role is Role.UNKNOWN for kind in token.kinds]
        return {*self._bigrams.scores(pairs), *self._meanings.scores(keys)}


def ruled(scored: list[tuple[Skill, float]], rules: list[Rule]) -> list[Skill]:
    """The skills in their order once the operator's rules have applied."""
    if not rules:
        return [skill for skill, _ in scored]
    preferred = {rule.prefer for rule in rules}
    dropped = {name for rule in rules for name in rule.over} - preferred
    return sorted((skill for skill, _ in scored if skill.name not in dropped), key=lambda s: s.name not in preferred)


def _searchable(skill: Skill) -> str:
    manifest = skill.manifest
    title = "" if manifest.description.startswith(manifest.title) else manifest.title
    schemas = manifest.properties.values()
    choices = [str(label) for schema in schemas for label in (*schema.get("enum", ()), *schema.get("x-words", ()))]
    words = [*manifest.tags, *manifest.mentions, *manifest.plain_examples, *choices]
    return " ".join([manifest.name, title, manifest.description, *words])


def _name_kinds(skill: Skill) -> list[str]:
    return [schema["format"] for schema in skill.manifest.properties.values() if schema.get("format") in NAME_FORMATS]


@lru_cache(maxsize=2)
def _indexes(words: Phrases[Word], skills: tuple[tuple[str, str, tuple[str, ...]], ...]) -> list[Index[str]]:
    """Of pairs of characters, fragments and meanings. A skill is its name, text and kinds of name."""
    read = {name: _read(words, text) for name, text, _ in skills}
    return [
        Index({name: read[name][0] for name in read}),
        Index({name: read[name][1] for name in read}),
        Index({name: [*read[name][2], *kinds] for name, _, kinds in skills}),
    ]


@lru_cache(maxsize=128)
def _read(words: Phrases[Word], text: str) -> tuple[list[str], list[str], list[str]]:
    return terms(text), fragments(text), word_keys(words, text)
