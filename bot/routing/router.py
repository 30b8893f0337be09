"""Which skills a question is about, and whether one of them answers it with no model."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import lru_cache, partial
from itertools import groupby
from typing import Any

from bot.config.routing import RoutingConfig, Rule
from bot.language.search import Index, fragments, terms
from bot.routing import small_talk
from bot.routing.direct import follow_ups, matching
from bot.routing.direct.grammar import Grammar, is_strong, needed_words
from bot.routing.direct.lexicon import Phrases, Role, Word, Wording, fold, lexicon
from bot.routing.direct.matching import Match
from bot.routing.direct.names import SiteNames
from bot.routing.direct.tokens import CODE, MOMENT, WHEN, Names, Text
from bot.sdk import escape
from bot.skills.arguments import NAME_FORMATS
from bot.skills.catalog import Skill

__all__ = ["Route", "Router", "terms"]

_CANDIDATES = 8
_CONTENDERS = 12  # for the direct path
_LONGEST_READ = 200  # characters; more than this is no plain question, and only its beginning is cut into words
_LONGEST_RANKED = 2000
_SEE_HELP = "发送“帮助”，可以看到我会做的事。"
_FRAGMENT_VOTE, _WORD_VOTE = 0.4, 1.0


@dataclass(frozen=True)
class Route:
    candidates: list[Skill]  # the best eight at most, best first
    direct: tuple[str, dict[str, Any]] | None  # the call that answers the whole question, if there is one
    wants_data: bool  # whether the question is about something that a skill looks up
    without_model: str  # what to say when there is neither a direct call nor a model
    notes: list[str] = field(default_factory=list)  # for the model, from the routing rules that apply
    touches_data: bool = False  # it needs no call, but figures in its answer would be taken for the company's
    has_free_text: bool = False  # the direct call holds words that may have been taken for a value by mistake
    is_a_guess: bool = False  # and only finding something shows that the question was meant for its skill


class Router:
    def __init__(
        self,
        skills: Iterable[Skill],
        config: RoutingConfig | None = None,
        wordings: Iterable[Wording] = (),
        names: SiteNames | None = None,
    ) -> None:
        self._config = config or RoutingConfig()
        self._words = lexicon(wordings)
        self._names = names or SiteNames()
        self._grammars: dict[str, tuple[Names, Grammar]] = {}
        self._needed: dict[str, tuple[Names, set[frozenset[str]]]] = {}
        self._piece = lru_cache(maxsize=512)(Text)
        self._making_grammar = threading.Lock()  # or a burst of questions would each make the same ones
        described = tuple((skill.name, _searchable(skill), tuple(_name_kinds(skill))) for skill in skills)
        self._bigrams, self._fragments, self._meanings = _indexes(self._words, described)

    def route(
        self, question: str, among: list[Skill], now: datetime, last_call: dict[str, Any], last_question: str = ""
    ) -> Route:
        """`last_call` holds the `skill` and `args` that the conversation used last, if any."""
        text = self._text(question[:_LONGEST_READ], now)
        usable = {skill.name: skill for skill in among}
        last, last_args = usable.get(last_call.get("skill", "")), last_call.get("args", {})
        if last and last_question and follow_ups.has_pronoun(text):
            before = self._text(last_question[:_LONGEST_READ], now)
            text = self._text(follow_ups.with_name(self._grammar(last, now), text, last_args, before), now)
        rules = [rule for rule in self._config.rules if rule.prefer in usable and rule.applies_to(fold(question))]
        ranked = _ruled([skill for skill, _ in self._ranked(question, text, among)], rules)

        may_be_plain = self._config.direct and len(question) <= _LONGEST_READ
        winner = _by_phrasing(question, among) if may_be_plain else None
        if may_be_plain and not winner:
            winner = self._winner(text, ranked[:_CONTENDERS], rules, now)
            if last and not winner and last_call.get("asked_which"):
                winner = follow_ups.with_choice(self._grammar(last, now), text, last_args)
            if last and not last.writes:
                winner = self._in_context(text, winner, self._grammar(last, now), last_args, now)
        lacking = matching.missing(self._grammar(usable[winner.skill], now), winner) if winner else []
        understood = winner.skill if winner and not winner.is_a_guess else None
        ranked.sort(key=lambda skill: skill.name != understood)

        topical = self._topical(text)
        nearest = [skill for skill in ranked[:3] if skill.name in topical or skill.name == understood]
        assured = {*self._config.always, *([last.name] if last and follow_ups.continues(question) else [])}
        assured |= {winner.skill} if winner else set()
        leans_on_last = last is not None and follow_ups.leans_on(self._grammar(last, now), text)
        touches_data = leans_on_last or any(skill.name in topical for skill in ranked[:_CANDIDATES])
        needs_no_call = small_talk.is_small_talk(question) or small_talk.asks_for_prose(text.said)
        return Route(
            candidates=_best_including(ranked, assured),
            direct=(winner.skill, winner.args) if winner and not lacking else None,
            wants_data=bool(understood) or (touches_data and not needs_no_call),
            touches_data=touches_data,
            without_model=_apology(text, nearest, self._grammar(nearest[0], now) if nearest else None, lacking),
            notes=[rule.note for rule in rules if rule.note],
            has_free_text=bool(winner and winner.free_text),
            is_a_guess=bool(winner and winner.is_a_guess),
        )

    def rank(self, question: str, among: list[Skill]) -> list[tuple[Skill, float]]:
        """Every skill in `among` with its score, best first."""
        return self._ranked(question, self._text(question[:_LONGEST_READ], datetime.now(UTC)), among)

    def _ranked(self, question: str, text: Text, among: list[Skill]) -> list[tuple[Skill, float]]:
        question = question[:_LONGEST_RANKED]
        kinds = [kind for token in text.cut() if token.role is Role.UNKNOWN for kind in token.kinds]
        scores = defaultdict(float, self._bigrams.scores(terms(question)))
        for vote, found in (
            (_FRAGMENT_VOTE, self._fragments.scores(fragments(question))),
            (_WORD_VOTE, self._meanings.scores(_keys(self._words, question) + kinds)),
        ):
            for name, score in found.items():
                scores[name] += vote * score
        return sorted(((skill, scores[skill.name]) for skill in among), key=lambda ranked: -ranked[1])

    def _topical(self, text: Text) -> set[str]:
        """The skills that share a word with the question, beyond its function words and dates."""
        tokens = text.cut()
        runs = groupby(
            tokens, lambda token: token.role in (Role.WORD, Role.UNKNOWN) and not {WHEN, MOMENT} & {*token.kinds}
        )
        pairs = [term for said, run in runs if said for term in terms(text.of(list(run))) if len(term) > 1]
        keys = [token.key for token in tokens if token.role is Role.WORD and token.end - token.start > 1]
        keys += [kind for token in tokens if token.role is Role.UNKNOWN for kind in token.kinds]
        return {*self._bigrams.scores(pairs), *self._meanings.scores(keys)}

    def _winner(self, text: Text, skills: list[Skill], rules: list[Rule], now: datetime) -> Match | None:
        codes = [code for token in text.cut() if (code := token.kinds.get(CODE)) and code[0].isalpha()]
        skills = [skill for skill in skills if skill.manifest.examples and (codes or self._may_match(skill, text, now))]
        grammars = [self._grammar(skill, now) for skill in skills]
        found = [(match, grammar) for grammar in grammars if (match := matching.best_match(grammar, text))]
        owned = [code for code in codes if any(grammar.is_own_code(code) for grammar in grammars)]
        # PO100021 is an order's number, so it is not a word from the title of something else.
        found = [(match, grammar) for match, grammar in found if not _takes_anothers_code(match, grammar, owned)]
        matches = [match for match, grammar in found if not matching.missing(grammar, match)]
        matches = matches or [match for match, _ in found]
        matches = [match for match in matches if any(match.skill == rule.prefer for rule in rules)] or matches
        matches.sort(key=lambda match: match.cost)
        return matches[0] if matches and all(matches[0].beats(other) for other in matches[1:]) else None

    def _in_context(
        self, text: Text, fresh: Match | None, last: Grammar, args: dict[str, Any], now: datetime
    ) -> Match | None:
        continues = follow_ups.continues(text.said)
        if (continues or not fresh) and (changed := follow_ups.changed_args(last, text, args)):
            return Match(last.skill.name, changed)
        if not fresh:
            return follow_ups.with_another_name(last, text, args) if continues else None
        new = self._grammars[fresh.skill][1]
        carried = follow_ups.carried_args(last, new, args)
        if not continues or new.skill.writes:
            carried = {name: carried[name] for name in matching.missing(new, fresh) if name in carried}
        return replace(fresh, args=carried | fresh.args)

    def _text(self, said: str, now: datetime) -> Text:
        return Text(said, self._words, self._names.current(self._words.meanings), now)

    def _reader(self, names: Names, now: datetime) -> Callable[[str], Text]:
        """For the pieces of examples, many of which recur."""
        return partial(self._piece, words=self._words, names=names, now=now.replace(minute=0, second=0, microsecond=0))

    def _may_match(self, skill: Skill, text: Text, now: datetime) -> bool:
        names = self._names.current(self._words.meanings)
        if skill.name not in self._needed or self._needed[skill.name][0] is not names:
            self._needed[skill.name] = names, needed_words(skill.manifest, self._reader(names, now))
        said = {*text.folded, *(token.key for token in text.options.values())}
        return any(needed <= said for needed in self._needed[skill.name][1])

    def _grammar(self, skill: Skill, now: datetime) -> Grammar:
        """Made when a skill first contends, and again once the site's names have changed."""
        names = self._names.current(self._words.meanings)

        def is_made() -> bool:
            return skill.name in self._grammars and self._grammars[skill.name][0] is names

        if not is_made():
            with self._making_grammar:
                if not is_made():
                    grammar = Grammar(skill, self._reader(names, now))
                    self._grammars[skill.name] = names, grammar
        return self._grammars[skill.name][1]


def _searchable(skill: Skill) -> str:
    manifest = skill.manifest
    title = "" if manifest.description.startswith(manifest.title) else manifest.title
    schemas = manifest.properties.values()
    choices = [str(label) for schema in schemas for label in (*schema.get("enum", ()), *schema.get("x-words", ()))]
    words = [*manifest.tags, *manifest.mentions, *manifest.plain_examples, *choices]
    return " ".join([manifest.name, title, manifest.description, *words])


def _by_phrasing(question: str, among: list[Skill]) -> Match | None:
    for skill in among:
        for phrasing in skill.manifest.phrasings:
            if found := phrasing.fullmatch(question.strip().rstrip("。！!")):
                return Match(skill.name, {name: words for name, words in found.groupdict().items() if words})
    return None


def _takes_anothers_code(match: Match, grammar: Grammar, owned: list[str]) -> bool:
    return any(code in value and not grammar.is_own_code(code) for code in owned for value in match.free_text)


def _name_kinds(skill: Skill) -> list[str]:
    return [schema["format"] for schema in skill.manifest.properties.values() if schema.get("format") in NAME_FORMATS]


def _best_including(ranked: list[Skill], assured: set[str]) -> list[Skill]:
    """Those that are assured a place take the last ones, unless they rank higher."""
    ranked = [*ranked[:_CANDIDATES], *(skill for skill in ranked[_CANDIDATES:] if skill.name in assured)]
    chosen = {skill.name for skill in sorted(ranked, key=lambda skill: skill.name not in assured)[: _CANDIDATES - 1]}
    chosen.add(next((skill.name for skill in ranked if skill.name not in chosen), ""))
    return [skill for skill in ranked if skill.name in chosen]


def _ruled(ranked: list[Skill], rules: list[Rule]) -> list[Skill]:
    if not rules:
        return ranked
    preferred = {rule.prefer for rule in rules}
    dropped = {name for rule in rules for name in rule.over} - preferred
    return sorted((skill for skill in ranked if skill.name not in dropped), key=lambda s: s.name not in preferred)


def _apology(text: Text, nearest: list[Skill], best: Grammar | None, lacking: list[str]) -> str:
    """What was understood, what was not, and the nearest questions that would work."""
    if small_talk.is_small_talk(text.said):
        return f"我是小办，有事随时找我。{_SEE_HELP}"
    asked = set(terms(text.said))
    examples = [
        max(skill.manifest.plain_examples, key=lambda example: len(asked.intersection(terms(example))))
        for skill in nearest
        if skill.manifest.examples
    ]
    if best and not best.skill.manifest.examples:
        return escape(f"我理解你可能想用「{best.skill.manifest.title}」，但它没有问法示例，要管理员接入模型后才能用。")
    if not best:
        return f"这句话我没有理解。{_SEE_HELP}"
    tokens, manifest = best.read(text), best.skill.manifest
    runs = groupby(tokens, lambda token: is_strong(token) and not matching.is_accounted_for(token, best))
    strange = "、".join([f"“{text.of(list(run))}”" for unknown, run in runs if unknown][:3])
    values = "、".join(dict.fromkeys(text.of([token]) for token in tokens if token.role is Role.VALUE))
    understood = f"我理解你可能想用「{manifest.title}」" + (f"（{values}）" if values else "")
    if lacking:
        problem = f"还需要：{'、'.join(map(manifest.label, lacking))}"
    else:
        problem = f"但没有理解{strange}" if strange else "但不能确定"
    return "\n".join([escape(f"{understood}，{problem}。你可以这样问："), *(f"- {escape(e)}" for e in examples)])


def _keys(words: Phrases[Word], text: str) -> list[str]:
    """The lexicon's words in `text`, each by the key that its synonyms share."""
    found = {start: (end, word) for start, end, word in words.find(fold(text))}  # the longest from each place
    keys, reached = [], 0
    for start, (end, word) in found.items():
        if end > reached and word.role is Role.WORD and not text[start:end].isascii():
            keys.append(word.key)
        reached = max(reached, end) if start >= reached else reached
    return keys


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
    return terms(text), fragments(text), _keys(words, text)
