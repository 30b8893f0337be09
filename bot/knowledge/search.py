"""Answering a question from the company's documents. Skills reach this as the connection `knowledge`."""

from dataclasses import dataclass, replace
from urllib.parse import quote

from adapters.access import read_only
from bot.config.knowledge import KnowledgeConfig
from bot.knowledge.index import Index, IndexFile
from bot.knowledge.indexer import COMPLETE
from bot.knowledge.question import SLIGHT, Question, QuestionReader
from bot.knowledge.ranking import Hit, Ranking, surest, to_the_point
from bot.knowledge.shelf import Rights, Shelf
from bot.knowledge.vectors import Vectors
from bot.knowledge.wording import Wording
from bot.sdk import Person

_MOST_QUOTES = 30


@dataclass(frozen=True)
class Quote:
    text: str
    document: str
    place: str
    changed_at: float
    url: str
    is_limited: bool  # from a folder that not everyone may read

    @property
    def source(self) -> str:
        return f"《{self.document}》{self.place}"


@dataclass(frozen=True)
class Found:
    answer: list[Quote]  # empty unless it is sure
    near: list[Quote]  # the others, the best first
    contact: str
    is_complete: bool  # false until the folder has been indexed to the end once


class DocumentSearch:
    def __init__(
        self, file: IndexFile, config: KnowledgeConfig, rights: Rights, wording: Wording, vectors: Vectors | None
    ) -> None:
        self._file = file
        self._config = config
        self._rights = rights
        self._wording = wording
        self._vectors = vectors

    @read_only
    def search(self, query: str, count: int) -> list[Quote]:
        """The best passages among those that everyone may read."""
        found = self.answer(query, None)
        return [*found.answer, *found.near][:count]

    @read_only
    def answer(self, message: str, reader: Person | None) -> Found:
        """`message` is in the reader's own words. Of several lines, the last is the question."""
        closed = self._rights.closed_to(reader)
        with self._file.open() as index, index.transaction():
            shelf = Shelf(index, closed)
            questions = QuestionReader(self._wording, shelf.has)
            outcomes = []
            for question in questions.readings(message):
                hits = self._hits(shelf, question)
                sure = _pair_for(question, hits, questions) or _with_what_follows(index, _sure(question, hits))
                outcomes.append((sure, hits))
            sure, hits = max(outcomes, key=lambda each: (bool(each[0]), each[0][0].score if each[0] else bool(each[1])))
            answer = self._quotes(index, sure)
            others = [each for each in self._quotes(index, hits) if all(each.text != said.text for said in answer)]
            return Found(answer, others, self._config.contact, bool(index.mark(COMPLETE)))

    def _hits(self, shelf: Shelf, question: Question) -> list[Hit]:
        ranking = Ranking(shelf, question)
        candidates, closeness = ranking.candidates(), {}
        if self._vectors and question.words and (vector := self._vectors.of_question(question.text)):
            closeness = self._vectors.closeness(shelf, vector, candidates)
        return ranking.hits(candidates, closeness)

    def _quotes(self, index: Index, hits: list[Hit]) -> list[Quote]:
        """A text that several documents have is quoted once."""
        quotes: dict[str, Quote] = {}
        for entry in (hit.entry for hit in hits[:_MOST_QUOTES] if hit.entry.text not in quotes):
            url = self._config.url and f"{self._config.url}/{quote(entry.path)}"
            is_limited = bool(self._rights.limits_on(entry.path))
            quotes[entry.text] = Quote(
                entry.text, entry.document, entry.place, index.changed_at(entry.path), url, is_limited
            )
        return list(quotes.values())


def _sure(question: Question, hits: list[Hit]) -> list[Hit]:
    best = surest([hit for hit in hits if not hit.entry.is_pair])
    return [replace(hit, entry=replace(hit.entry, text=to_the_point(hit.entry.text, question))) for hit in best]


def _with_what_follows(index: Index, hits: list[Hit]) -> list[Hit]:
    """分为五个等级： is no answer without the rows below it."""
    whole: dict[int, Hit] = {}
    for hit in hits:
        whole[hit.id] = hit
        following = index.entries(range(hit.id + 1, hit.id + _MOST_QUOTES)) if hit.entry.body.endswith(":") else {}
        for id, entry in sorted(following.items()):
            if not entry.place.startswith(hit.entry.place):
                break
            whole[id] = replace(hit, id=id, entry=entry)
    return list(whole.values())


def _pair_for(asked: Question, hits: list[Hit], questions: QuestionReader) -> list[Hit]:
    """The operator's answer, if its question is this one: 婚假几天 is neither 婚假 nor 再婚有几天婚假."""
    said = {form for word in asked.words for form in word.forms}
    for hit in (hit for hit in hits if hit.entry.is_pair and hit.is_sure):
        theirs = questions.read(hit.entry.body)
        asks_the_same = asked.wanted is None or theirs.wanted is None or asked.wanted == theirs.wanted
        if asks_the_same and all(word.importance <= SLIGHT or not said.isdisjoint(word.forms) for word in theirs.words):
            return [hit]
    return []
