"""From a message to a `Route`: first the dialogue, then the exact matcher, then the classifier."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any

from bot.config.routing import RoutingConfig, Rule
from bot.language.search import terms
from bot.routing import dialogue, small_talk
from bot.routing.dialogue import LastCall
from bot.routing.direct import follow_ups
from bot.routing.direct.lexicon import Wording, fold, lexicon
from bot.routing.direct.matcher import Matcher, by_phrasing
from bot.routing.direct.matching import Match
from bot.routing.direct.names import SiteNames
from bot.routing.direct.tokens import Text
from bot.routing.learned.understanding import Understanding, Understood
from bot.routing.ranking import Ranking
from bot.routing.route import Intent, Route
from bot.skills.arguments import NAME_FORMATS
from bot.skills.catalog import Skill

__all__ = ["Route", "Router", "terms"]

_CANDIDATES = 8
_CONTENDERS = 12  # for the exact matcher
_LONGEST_READ = 200  # characters; more than this is no plain question, and only its beginning is cut into words
_MOST_QUESTIONS = 3
_BETWEEN_QUESTIONS = re.compile(
    r"[，,。；;？?\s]*(?:顺便|顺带|另外|然后|以及|还有(?=我)|[，,。；;？?]\s*(?:再|还有|对了)?)[，,\s]*"
)
_NOW = ("今天", "今日", "今儿")


@dataclass(frozen=True)
class _Asking:
    """Who may use what, and when and after what they ask."""

    usable: Mapping[str, Skill]
    now: datetime
    last: LastCall


class Router:
    def __init__(
        self,
        skills: Iterable[Skill],
        config: RoutingConfig | None = None,
        wordings: Iterable[Wording] = (),
        names: SiteNames | None = None,
    ) -> None:
        skills, words = list(skills), lexicon(wordings)
        self._config = config or RoutingConfig()
        self._matcher = Matcher(words, names or SiteNames())
        self._ranking = Ranking(skills, words)
        self._understanding = Understanding(skills, words, self._matcher)

    def route(
        self, question: str, among: list[Skill], now: datetime, last_call: dict[str, Any], last_question: str = ""
    ) -> Route:
        """`last_call` is the slots' `task_context`: the call that the conversation made last, and what it left open."""
        asking = _Asking({skill.name: skill for skill in among}, now, LastCall.of(last_call))
        last, before = asking.last, asking.usable.get(asking.last.skill)
        if last.is_open and dialogue.drops(question):
            return Route(drops=True)
        if intent := self._picked(question, asking):
            return Route([intent], [asking.usable[intent.skill]], wants_data=True)
        if before and not last.awaited and (number := dialogue.number_in(question, 0)):
            question = f"第{number}条"  # a row of the last list, and no sum to work out
        text = self._matcher.text(question[:_LONGEST_READ], now)
        if before and last_question and follow_ups.has_pronoun(text):
            earlier = self._matcher.text(last_question[:_LONGEST_READ], now)
            named = follow_ups.with_name(self._matcher.grammar(before, now), text, last.args, earlier)
            text = self._matcher.text(named, now)
        fresh = self._fresh(question, text, asking)
        if before and (intent := self._continued(question, text, fresh, before, asking)):
            return Route(
                [intent], _best_including(fresh.candidates, {before.name}), wants_data=True, corrects=bool(last.card)
            )
        return replace(fresh, corrects=bool(last.card and dialogue.correction(question)))

    def rank(self, question: str, among: list[Skill]) -> list[tuple[Skill, float]]:
        """Every skill in `among` with its score, best first."""
        return self._ranking.ranked(question, self._matcher.text(question[:_LONGEST_READ], datetime.now(UTC)), among)

    def _picked(self, message: str, asking: _Asking) -> Intent | None:
        """The call that a number, or one of the options that were shown, completes."""
        last, before = asking.last, asking.usable.get(asking.last.skill)
        if (index := dialogue.picked(message, [choice.text for choice in last.choices])) is not None:
            choice = last.choices[index]
            return Intent(choice.skill, choice.args) if choice.skill in asking.usable else None
        if before and last.awaited and (index := dialogue.picked(message, last.awaited.options)) is not None:
            return dialogue.answered(before.manifest, last, last.awaited.options[index])
        if before and last.asked_which and (number := dialogue.number_in(message, last.asked_which)):
            given = [name for name in self._naming_parameters(before, asking) if last.args.get(name) is not None]
            return Intent(before.name, last.args | {given[0]: f"第{number}个"}) if given else None
        return None

    def _naming_parameters(self, skill: Skill, asking: _Asking) -> list[str]:
        """Those that may have been ambiguous, the likeliest first."""
        grammar = self._matcher.grammar(skill, asking.now)
        named = [name for name, kind in grammar.kinds.items() if kind in NAME_FORMATS]
        named = [name for name in named if asking.last.args.get(name) != grammar.properties[name].get("default")]
        return [*follow_ups.pointing_parameters(grammar), *named, *grammar.samples]

    def _continued(self, message: str, text: Text, fresh: Route, before: Skill, asking: _Asking) -> Intent | None:
        """The last call, if the message answers its question or corrects its card, and is no new request."""
        last = asking.last
        if not (last.awaited or last.card) or small_talk.is_small_talk(message):
            return None
        corrected = dialogue.correction(message)
        if not corrected and self._changes_subject(message, fresh, before, last):
            return None
        text = self._understanding.respelt(self._matcher.text(corrected, asking.now) if corrected else text, asking.now)
        reading = self._understanding.read(before, text, asking.now)
        if not last.awaited and not dialogue.amends(before.manifest, text, reading, bool(corrected)):
            return None
        words = message if len(message) > _LONGEST_READ else text.said
        return dialogue.answered(before.manifest, last, words, reading, corrects=bool(corrected))

    def _changes_subject(self, message: str, fresh: Route, before: Skill, last: LastCall) -> bool:
        """开会 may be a reason for leave, and 我的待办 is not."""
        intent = next((intent for intent in fresh.intents if not intent.is_a_guess), None)
        if intent is None:
            return dialogue.asks(message)
        skill = next(skill for skill in fresh.candidates if skill.name == intent.skill)
        if skill is before:
            names = intent.args.keys() & last.args.keys() - {skill.manifest.sentence}
            return not last.awaited or (dialogue.orders(message) and any(intent.args[n] != last.args[n] for n in names))
        is_an_example = not {message, f"我的{message}"}.isdisjoint(skill.manifest.plain_examples)
        return not last.awaited or is_an_example or dialogue.asks(message) or dialogue.orders(message)

    def _fresh(self, question: str, text: Text, asking: _Asking) -> Route:
        usable, before = asking.usable, asking.usable.get(asking.last.skill)
        rules = [rule for rule in self._config.rules if rule.prefer in usable and rule.applies_to(fold(question))]
        ranked = _ruled([skill for skill, _ in self._ranking.ranked(question, text, list(usable.values()))], rules)
        needs_no_call = small_talk.is_small_talk(question) or small_talk.asks_for_prose(text.said)
        intents: list[Intent] = []
        understood = Understood()
        if self._config.direct and len(question) <= _LONGEST_READ:
            intents, understood = self._intents(text, ranked, rules, asking, needs_no_call)

        meant = [intent.skill for intent in intents if not intent.is_a_guess]
        first = list(dict.fromkeys([*meant, *(rule.prefer for rule in rules), *understood.likely[:3]]))
        ranked.sort(key=lambda skill: first.index(skill.name) if skill.name in first else len(first))
        assured = {*self._config.always, *(intent.skill for intent in intents)}
        assured |= {before.name} if before and follow_ups.continues(question) else set()
        topical = self._ranking.topical(text)
        leans_on_last = before is not None and follow_ups.leans_on(self._matcher.grammar(before, asking.now), text)
        touches_data = leans_on_last or any(skill.name in topical for skill in ranked[:_CANDIDATES])
        always = [usable[name] for name in self._config.always if name in usable and not needs_no_call]
        return Route(
            intents,
            _best_including(ranked, assured),
            notes=[rule.note for rule in rules if rule.note],
            wants_data=bool(meant) or (touches_data and not needs_no_call),
            touches_data=touches_data,
            lookups=[each for each in [understood.intent] if each and intents and each.skill != intents[0].skill]
            + [
                Intent(skill.name, {skill.manifest.sentence: text.said}, is_a_guess=True)
                for skill in always
                if skill.manifest.sentence and not skill.writes
            ],
            choices=understood.choices,
            obstacle=understood.obstacle,
            barred=understood.barred,
        )

    def _intents(
        self, text: Text, ranked: list[Skill], rules: list[Rule], asking: _Asking, needs_no_call: bool
    ) -> tuple[list[Intent], Understood]:
        exact = self._exact(text, ranked, rules, asking)
        if (exact and not exact.has_free_text and _is_complete(exact, asking.usable)) or needs_no_call:
            return [exact] if exact else [], Understood()
        if not exact and (respelt := self._understanding.respelt(text, asking.now)) is not text:
            text = respelt
            ranked = _ruled([skill for skill, _ in self._ranking.ranked(text.said, text, ranked)], rules)
            exact = self._exact(text, ranked, rules, asking)
        understood = self._understanding.understand(
            text, {skill.name: skill for skill in ranked}, asking.last, asking.now
        )
        if understood.intent and (not exact or _reads_better(understood.intent, exact, asking.usable)):
            intents = [_without_idle_dates(understood.intent, asking.usable, text)]
        else:
            intents = [exact] if exact else []
        return ([] if exact else self._several(text, ranked, rules, asking)) or intents, understood

    def _several(self, text: Text, ranked: list[Skill], rules: list[Rule], asking: _Asking) -> list[Intent]:
        """The reads of a message in which each clause is a whole question."""
        clauses = [clause for clause in _BETWEEN_QUESTIONS.split(text.said) if clause]
        clauses = [clause for clause in clauses if not small_talk.is_small_talk(clause)]
        if not 1 < len(clauses) <= _MOST_QUESTIONS:
            return []
        found: list[Intent] = []
        for clause in clauses:
            part, alone = self._matcher.text(clause, asking.now), replace(asking, last=LastCall())
            order = _ruled([skill for skill, _ in self._ranking.ranked(clause, part, ranked)], rules)
            intent = self._exact(part, order, rules, alone)
            intent = intent or self._understanding.understand(part, asking.usable, alone.last, asking.now).intent
            if intent is None or intent.ignored or intent.is_a_guess or asking.usable[intent.skill].writes:
                return []
            if not _is_complete(intent, asking.usable):
                return []
            found.append(intent)
        is_one_question = any(
            one.skill == other.skill and not (one.args and other.args) for one, other in pairwise(found)
        )
        return [] if is_one_question else found

    def _exact(self, text: Text, ranked: list[Skill], rules: list[Rule], asking: _Asking) -> Intent | None:
        match: Match | None = by_phrasing(text.said, list(asking.usable.values()))
        if not match:
            match = self._matcher.winner(text, ranked[:_CONTENDERS], rules, asking.now)
            if (before := asking.usable.get(asking.last.skill)) and not before.writes and not before.manifest.sentence:
                grammar = self._matcher.grammar(before, asking.now)
                match = self._matcher.in_context(text, match, grammar, asking.last.args)
        if not match:
            return None
        sentence = asking.usable[match.skill].manifest.sentence
        args = (
            {sentence: text.said} if sentence and asking.usable[match.skill].manifest.is_optional(sentence) else {}
        ) | match.args
        intent = Intent(match.skill, args, has_free_text=bool(match.free_text), is_a_guess=match.is_a_guess)
        return _without_idle_dates(intent, asking.usable, text)


def _reads_better(learned: Intent, exact: Intent, usable: Mapping[str, Skill]) -> bool:
    """An example takes whatever stands in its place for the value, while utterances know the words that are none."""
    is_as_full = not learned.ignored and len(learned.args) >= len(exact.args)
    return (
        learned.skill == exact.skill
        and bool(usable[exact.skill].manifest.utterances)
        and (exact.is_a_guess or is_as_full)
    )


def _is_complete(intent: Intent, usable: Mapping[str, Skill]) -> bool:
    return all(name in intent.args for name in usable[intent.skill].manifest.parameters.get("required", []))


def _without_idle_dates(intent: Intent, usable: Mapping[str, Skill], text: Text) -> Intent:
    """In 今天有什么要批的, 今天 means "now". A parameter's `x-today-needs` are the words that make it a filter."""
    properties = usable[intent.skill].manifest.properties

    def is_idle(name: str, value: object) -> bool:
        cues = properties[name].get("x-today-needs", ())
        return bool(cues) and value in _NOW and not any(cue in text.said for cue in cues)

    return replace(intent, args={name: value for name, value in intent.args.items() if not is_idle(name, value)})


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
