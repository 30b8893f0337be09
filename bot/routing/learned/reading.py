"""Reading a message as a request for one skill: its values, the words left over, and those that forbid a guess."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any

from bot.routing.direct.follow_ups import PRONOUNS
from bot.routing.direct.grammar import Grammar, is_strong
from bot.routing.direct.lexicon import Phrases, Role
from bot.routing.direct.slots import LOOKS_LIKE, QUANTITY, as_name
from bot.routing.direct.tokens import CODE, ME, MOMENT, NUMBER, REFERENCE, WHEN, Text, Token
from bot.routing.learned.utterances import Utterance, utterances_of
from bot.routing.learned.values import MEASURE, NameFinder, Samples, covering, grams, remark_start

_EXCLUDING = re.compile(
    "除了|除去|除开|排除|去掉|以外|之外|不含|不包括|不算|不看|(?<!是)不是|(?<!要)不要|其他|其余|别人"
)
_DENYING = re.compile(r"(?<!有)没有?|(.)不(?!\1)|^不|未|非|(?<![分类级区告])别(?!的)")
_COMPARING = re.compile(
    "超过|大于|小于|高于|低于|不到|以上|以下|至少|对比|相比|比[^,]{0,6}(?:怎|多|少|高|低)|同比|环比|平均|最[高低多少大小早晚贵]"
)
REASONING = re.compile("怎么(?!样)|如何|为什么|为啥|(?:什么|啥)意思|什么是|如果|要是|的话")
_SHORTEST_SERIAL, _LONGEST_WORD = 5, 3
_THAT_ONE = re.compile("[这那][条单笔个](?=到|现在|在|走|批|谁|卡|还|怎|是谁)")
_PAUSES = ",;:。?! \n"
_WHOSE = ("person", "department")


@dataclass
class Reading:
    args: dict[str, Any] = field(default_factory=dict)
    ignored: list[str] = field(default_factory=list)
    obstacle: str = ""  # words that change what the rest means, so that ignoring them would answer another question
    free_text: list[str] = field(default_factory=list)
    is_a_guess: bool = False
    only_tells: bool = False  # the skill's verb describes something, as in 我撤销的流程


class Reader:
    """Knows the words in which one skill is asked for. `common` are the pairs of characters that any request has."""

    def __init__(self, grammar: Grammar, common: Collection[str], text: Callable[[str], Text]) -> None:
        self.grammar = grammar
        self.common = common
        self.outside: Counter[str] = Counter()
        self.samples: dict[str, Samples] = defaultdict(Samples)
        manifest, taught = grammar.skill.manifest, {}
        # With no place marked, an example's own words may be a value: 螺栓的价格.
        hides_a_value = not manifest.utterances and bool(grammar.unmarked)
        for utterance in () if hides_a_value else utterances_of(manifest):
            self.outside.update(gram for stretch in utterance.frame for gram in grams(stretch))
            for mark in utterance.marks:
                if mark.taught:
                    taught[utterance.words(mark)] = mark.parameter, mark.taught == "true" or mark.taught
            self._learn_places(utterance, text)
        self.outside.update(gram for label in (manifest.title, *manifest.tags) for gram in grams(label.lower()))
        self.taught: Phrases[tuple[str, Any]] = Phrases(taught)

    def read(self, text: Text) -> Reading:
        return _Attempt(self, text).reading

    def _learn_places(self, utterance: Utterance, text: Callable[[str], Text]) -> None:
        for mark in utterance.marks:
            schema, kind = self.grammar.properties[mark.parameter], self.grammar.kinds[mark.parameter]
            if "enum" in schema or schema.get("type", "string") != "string" or kind not in ("", *LOOKS_LIKE):
                continue
            samples, words = self.samples[mark.parameter], utterance.words(mark)
            samples.count += 1
            samples.inside.update(grams(words))
            samples.whole.add(words)
            samples.before.add(utterance.text[mark.start - 1 : mark.start])
            samples.after.add(utterance.text[mark.end : mark.end + 1])
            kinds = {kind for token in text(words).cut() if token.key != ME for kind in token.kinds}
            samples.kinds |= kinds
            samples.pointing += REFERENCE in kinds
            *clauses, lead_in = re.split("[,。;]", utterance.text[: mark.start])
            if mark.end >= len(utterance.text.rstrip("。!")) and (clauses or lead_in.endswith((":", "说"))):
                samples.closing += 1
                samples.lead_ins.add(lead_in.strip(": ") if clauses else "")


class _Attempt:
    """One message against one skill."""

    def __init__(self, reader: Reader, text: Text) -> None:
        self._reader = reader
        self._grammar = reader.grammar
        self._manifest = reader.grammar.skill.manifest
        self._text = text
        self._tokens = self._grammar.read(text)
        self._taken: set[int] = set()
        self.reading = Reading()
        self._take_remark()
        self._take_pointer()
        self._take_known_values()
        if sentence := self._manifest.sentence:
            self.reading.args |= (
                {sentence: text.said} if self._manifest.is_optional(sentence) or self._says_more() else {}
            )
            self.reading.obstacle = ""
            return
        self._take_names()
        self._take_part_of_a_workflow()
        self.reading.obstacle = self.reading.obstacle or self._obstacle()
        self.reading.only_tells = any(map(self._describes, self._tokens))
        runs = (list(run) for is_strange, run in groupby(self._tokens, self._is_strange) if is_strange)
        self.reading.ignored = [words for run in runs if (words := self._as_ignored(run))]

    def _says_more(self) -> bool:
        """Whether there is more to it than the wish itself: 我要报修 does not say what is broken."""
        return any(is_strong(token) and token.key not in self._grammar.spoken for token in self._tokens)

    def _take(self, name: str, value: Any, start: int, end: int) -> None:
        self._taken.update(range(start, end))
        if self.reading.args.setdefault(name, value) != value:
            self.reading.obstacle = self._text.said[start:end]  # a second value for one parameter

    def _take_remark(self) -> None:
        """What follows the last clause that is the request itself."""
        name = next((name for name, samples in self._reader.samples.items() if samples.is_a_remark), None)
        if name is None or self._manifest.sentence:
            return
        folded = self._text.folded
        for clause in list(re.finditer("[^,;:。!]+", folded))[1:]:
            start = remark_start(self._reader.samples[name], folded, clause.start(), self._manifest.label(name))
            words = [token for token in self._tokens if clause.start() <= token.start < clause.end()]
            is_led_in = start > clause.start() or folded[start - 1] == ":"
            if not is_led_in and (not any(map(self._is_strange, words)) or not self._holds_a_request(clause.start())):
                continue
            if remark := self._text.said[start:].strip(' 。”"'):
                self._take(name, remark, clause.start(), len(folded))
            return

    def _holds_a_request(self, end: int) -> bool:
        return any(
            REFERENCE in token.kinds or (token.meaningful and token.key in self._grammar.spoken - {ME})
            for token in self._tokens
            if token.end <= end
        )

    def _take_pointer(self) -> None:
        """It goes first, since in 我那张请假单 the workflow is part of it, and no filter."""
        for name, samples in self._reader.samples.items():
            if samples.points and not samples.is_a_remark and not self._grammar.kinds[name]:
                if that := _THAT_ONE.match(self._text.folded):
                    self._take(name, that[0], *that.span())
                    continue
                run = self._finder(name).find(self._tokens, self._taken)
                if any(token.meaningful and token.role is not Role.VALUE for token in run):
                    self._take_name(name, run)

    def _take_known_values(self) -> None:
        for start, end, (name, value) in sorted(self._reader.taught.find(self._text.folded), key=lambda f: f[0] - f[1]):
            if self._taken.isdisjoint(range(start, end)):
                self._take(name, value, start, end)
        for token in self._tokens:
            if token.role is Role.VALUE and token.start not in self._taken and self._is_meant_as_a_value(token):
                counted = self._grammar.kinds[token.key] == NUMBER and MEASURE.match(self._text.folded, token.end)
                self._take(token.key, token.value, token.start, counted.end() if counted else token.end)

    def _is_meant_as_a_value(self, token: Token) -> bool:
        """The 一 of 一批 counts nothing, and the 销售 of 销售合同 is no department."""
        kind, said = self._grammar.kinds[token.key], self._text.of([token])
        if kind == NUMBER:
            is_alone = not any(other.key == token.key and other is not token for other in self._tokens)
            is_counted = bool(MEASURE.match(self._text.folded, token.end))
            return (is_counted and (is_alone or said != "一")) or (is_alone and len(said) > 1) or said.isdigit()
        if kind == CODE:
            return self._grammar.is_own_code(token.value) or token.value.isdigit()
        wider = covering(self._text.folded, token.start, len(said) + 1)[:1]
        wider += covering(self._text.folded, token.end - 1, len(said) + 1)[-1:]
        return len(said) > 2 or not any(len(run) == 3 and self._reader.outside[run] > 1 for run in wider)

    def _take_names(self) -> None:
        samples = self._reader.samples
        names = [name for name in samples if not samples[name].is_a_remark and name not in self.reading.args]
        for name in sorted(names, key=lambda name: (self._manifest.is_optional(name), -samples[name].count)):
            finder = self._finder(name)
            whole = finder.find_whole(self._tokens) if self._grammar.kinds[name] else []
            self._take_name(name, whole or finder.find(self._tokens, self._taken))
            if ME in self._text.folded and ME in samples[name].whole and not self._manifest.is_optional(name):
                self.reading.args.setdefault(name, ME)

    def _take_part_of_a_workflow(self) -> None:
        """Left over, 合同 means 合同评审."""
        name = self._grammar.floating.get("workflow")
        for token in self._tokens if name and name not in self.reading.args else ():
            if (
                len(words := self._text.of([token])) > 1
                and self._is_strange(token)
                and self._text.begins("workflow", words)
            ):
                self._take(str(name), words, token.start, token.end)

    def _take_name(self, name: str, run: list[Token]) -> None:
        points = self._reader.samples[name].points
        pointing = [
            t for t in run if REFERENCE in t.kinds or (points and len(t.kinds.get(CODE, "")) >= _SHORTEST_SERIAL)
        ]
        if run and self._is_a_name(name, value := as_name(self._text, pointing[:1] or run).strip("的"), run):
            has_a_person = any("person" in token.kinds and token.key != ME for token in run)
            taken = pointing[:1] if pointing and has_a_person else run
            self._take(name, value, taken[0].start, taken[-1].end)
            self.reading.free_text += [] if pointing or self._grammar.kinds[name] else [value]
            # 班车到哪了: nothing in so short a name says that it is a request's.
            self.reading.is_a_guess |= points and len(value) <= _LONGEST_WORD and not any(token.kinds for token in run)

    def _finder(self, name: str) -> NameFinder:
        return NameFinder(self._reader.samples[name], self._reader.outside, self._reader.common, self._text)

    def _is_a_name(self, name: str, value: str, run: list[Token]) -> bool:
        samples = self._reader.samples[name]
        is_expected = not self._manifest.is_optional(name) or self._finder(name).is_attested(run)
        if samples.points and any(REFERENCE in token.kinds for token in run):
            return True
        if QUANTITY.match(value) or any(joint in value and not samples.inside[joint] for joint in "的和、"):
            return False
        if samples.pointing == samples.count:
            return False
        if kind := self._grammar.kinds[name]:
            return value in samples.whole or (is_expected and bool(LOOKS_LIKE[kind].fullmatch(value)))
        return is_expected and (len(value) > 1 or (value != "" and samples.inside[value] > 1))

    def _obstacle(self) -> str:
        folded, outside = self._text.folded, self._reader.outside
        for token in self._tokens:
            is_unused = token.start not in self._taken and token.key != ME
            if is_unused and token.role is Role.UNKNOWN and self._names_a_subject(token):
                return self._text.of([token])
            if is_unused and token.key in PRONOUNS and self._lacks_its_person():
                return token.key
        places = [self._text.of([token]) for token in self._tokens if REFERENCE in token.kinds and token.key != "它"]
        if len(set(places)) > 1:
            return places[1]  # it would be dropped, or end up in a remark
        for found in (*_EXCLUDING.finditer(folded), *_COMPARING.finditer(folded), *REASONING.finditer(folded)):
            if found.start() not in self._taken and not self._is_familiar(found.start(), found.end()):
                return self._text.said[found.start() : found.end()]
        for found in _DENYING.finditer(folded):
            start, end = found.end(1) if found[1] else found.start(), found.end()
            asks = folded[end : end + 1] in _PAUSES + "啊呀呢得"
            if start in self._taken or asks:
                continue
            denies_a_value = end in self._taken
            if denies_a_value or not (outside[folded[start : end + 1]] or self._is_in_an_aside(start)):
                return self._text.said[start : end + 2].rstrip(_PAUSES)
        return ""

    def _names_a_subject(self, token: Token) -> bool:
        """Somebody else's leave balance is not mine, unless the name only tells the background."""
        is_a_name = "person" in token.kinds or ("department" in token.kinds and token.end - token.start > 2)
        takes_any = any(samples.kinds & {*_WHOSE} for samples in self._reader.samples.values())
        return is_a_name and not takes_any and not self._is_in_an_aside(token.start)

    def _describes(self, token: Token) -> bool:
        is_its_verb = token.role is Role.STRICT and token.key in self._grammar.spoken and token.start not in self._taken
        return is_its_verb and self._text.folded.startswith(("的", "过"), token.end)

    def _lacks_its_person(self) -> bool:
        name = self._grammar.floating.get("person")
        return name is not None and self.reading.args.get(name, ME) == ME

    def _is_familiar(self, start: int, end: int) -> bool:
        """Whether an utterance has these words, or their beginning, with the character that follows them here."""
        words = self._text.folded[start : min(end + 1, start + 3)]
        return self._reader.outside[words.rstrip(_PAUSES)] > 0

    def _is_in_an_aside(self, at: int) -> bool:
        """Whether its clause holds neither a value nor one of the skill's own words."""
        clause = next(found for found in re.finditer("[^,;。?! ]*", self._text.folded) if found.end() > at)
        own = self._grammar.topic | (self._grammar.spoken - {ME})
        return not any(
            token.start in self._taken or (token.role is Role.WORD and token.key in own)
            for token in self._tokens
            if clause.start() <= token.start < clause.end()
        ) and clause[0] != self._text.folded.strip(_PAUSES)

    def _as_ignored(self, run: list[Token]) -> str:
        """A lone character counts only if the skill has never seen it."""
        words = self._text.of(run)
        is_new = words.isalpha() and run[0].role is Role.UNKNOWN and not self._reader.outside[words]
        return words if len(words) > 1 or (is_new and not MEASURE.match(words)) else ""

    def _is_strange(self, token: Token) -> bool:
        if token.start in self._taken or not token.meaningful:
            return False
        if token.key in self._grammar.known:  # an example may bind a strict word to its other words: X呆滞了多少天
            is_bound = token.role is Role.STRICT and self._manifest.effect == "read" and self._manifest.utterances
            return bool(is_bound) and not any(self._text.of([token]) in line for line in self._manifest.utterances)
        if token.role is Role.WORD and "和" in {
            t.key for t in self._tokens if token.end == t.start or t.end == token.start
        }:
            return True  # the other half of 库存和价格
        if token.role in (Role.ASKING, Role.WISHING, Role.WEAK):
            return token.key == "哪些" and not self._manifest.utterances  # a sum does not say which
        if token.kinds.keys() & {WHEN, MOMENT, "workflow", *_WHOSE}:
            return not self._reader.outside[self._text.folded[token.start : token.end][:3]]
        return not all(
            any(
                self._reader.outside[pair] or pair in self._reader.common for pair in covering(self._text.folded, at, 2)
            )
            for at in range(token.start, token.end)
        )
