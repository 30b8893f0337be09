"""The site's own names for people, departments and workflows, and the short forms that people say."""

import re
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

import structlog

from bot.routing.direct.lexicon import Phrases, fold
from bot.routing.direct.tokens import ME, Names

log = structlog.get_logger()

Source = Callable[[], Mapping[str, Iterable[str]]]  # the names of each kind: person, department, workflow

_KEEP_SECONDS = 300
_RETRY_SECONDS = 30
_OWN_DEPARTMENT = (
    "我们部门",
    "我们组",
    "咱们组",
    "我们团队",
    "咱们团队",
    "我部门",
    "咱们部门",
    "咱部门",
    "本部门",
    "我们部",
    "我的部门",
    "我所在的部门",
    "我所在部门",
)
_DECORATION = re.compile(r"^[a-z\d]+[-_.][a-z\d]*[-_. ]*|^\d+|[(【].*?[)】]")  # XZ-03印章使用申请(新)
_ENDING = {"workflow": re.compile("(?:申请|审批)?(?:流程|[单表])?$"), "department": re.compile("(?:部门?|中心)$")}


class SiteNames:
    """Read when first needed, then again every five minutes. While a source is down, the last names serve."""

    def __init__(self, sources: Iterable[Source] = (), aliases: Mapping[str, str] | None = None) -> None:
        self._sources = list(sources)
        self._aliases = aliases or {}
        self._read: list[tuple[str, str]] | None = None
        self._names: Names = Phrases({})
        self._due = 0.0
        self._lock = threading.Lock()

    def current(self, common_words: Collection[str]) -> Names:
        if time.monotonic() >= self._due and self._lock.acquire(blocking=self._read is None):
            try:
                self._refresh(common_words)
            finally:
                self._lock.release()
        return self._names

    def _refresh(self, common_words: Collection[str]) -> None:
        if time.monotonic() < self._due:
            return
        try:
            read = [(kind, name) for source in self._sources for kind, names in source().items() for name in names]
            self._due = time.monotonic() + _KEEP_SECONDS
        except Exception as error:  # whatever is wrong with a source, questions without names can still be routed
            log.warning("the site's names cannot be read", error=f"{type(error).__name__}: {error}")
            read, self._due = self._read or [], time.monotonic() + _RETRY_SECONDS
        if read != self._read:
            self._names, self._read = _spoken(read, self._aliases, common_words), read


def _spoken(read: list[tuple[str, str]], aliases: Mapping[str, str], common_words: Collection[str]) -> Names:
    full: dict[str, dict[str, str]] = defaultdict(dict)
    short: dict[tuple[str, str], set[str]] = defaultdict(set)
    for kind, name in read:
        for said in [name, *(word for word, meant in aliases.items() if meant == name)]:
            if len(said) > 1:
                full[fold(said)][kind] = name
                for form in _short_forms(kind, fold(said), common_words):
                    short[kind, form].add(name)
    # 采购 is a workflow before it is a department. A form that fits two names is passed on for the skill to ask about.
    for (kind, form), names in sorted(short.items(), reverse=True):
        full[form].setdefault(kind, min(names) if len(names) == 1 else form)
    return Phrases({**full, ME: {"person": ME}} | {said: {"department": "我们部门"} for said in _OWN_DEPARTMENT})


def _short_forms(kind: str, name: str, common_words: Collection[str]) -> Iterator[str]:
    """The end of a Chinese name says what it is: 费用报销 is 报销 or 报销单, and 华东销售部 is one 销售部."""
    if kind not in _ENDING or len(stem := _ENDING[kind].sub("", name := _DECORATION.sub("", name))) < 2:
        return
    yield name
    for start in [0, *range(len(stem) - 2, 1, -2)]:
        form = stem[start:]
        if form not in common_words or (kind == "workflow" and not start):
            yield form
        endings = ("单", "申请", "申请单", "单子") if kind == "workflow" else ("部门", name[len(stem) :])
        yield from (form + ending for ending in endings)
