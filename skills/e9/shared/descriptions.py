"""How people describe a request (我上周提的那个报销, 陈静请假, 打车那笔), taken apart into whose, when and what."""

import re
from contextlib import suppress
from dataclasses import dataclass, field

from bot.sdk import Context, Period, SkillError
from skills.e9.shared import workflows
from skills.e9.shared.sql import containing, query

MOST_WORDS = 6
_LONGEST_DATE = 12

_MINE = re.compile("(?:我(?!们|[批审签]|处理|经手|的?(?:领导|上级|主管|经理|老板|下属|同事))|本人|自己)(?:自己)?")
_LATEST = re.compile("刚[才刚]?|最新|最近(?![0-9一两二三四五六七八九十半几]+个?[天周月年])|上一?[次回]")
_BETWEEN_WORDS = re.compile(
    r"""
      我(?:批|审批?|签|处理|经手)过?的
    | (?:提交?|交|发起?|填|写|(?<![申邀])请|(?<![汇周月日年])报|(?<![^我\s])申请)(?:上去|过)?的
    | [那这]一?[个条笔张份次趟项]|[那这]一?单(?!子)|(?<!\S)一[个条笔张份]
    | [\s的“”"《》，,]
    """,
    re.VERBOSE,
)
_SAYS_NOTHING = re.compile("单子?|单据|申请单?|流程|审批单?|待办|事情?|提交?|发起|之前|以前|钱")
# A claim is titled by its account, and remembered by what was bought.
_ACCOUNTS = {"交通": "打车|出租|滴滴|车费", "差旅": "高铁|火车|机票|住宿|酒店", "招待": "请客|吃饭|餐费"}


@dataclass
class Description:
    mine: bool = False
    latest: bool = False
    creator: str = ""
    creator_ids: list[int] = field(default_factory=list)  # everyone of that name
    period: Period | None = None
    period_words: str = ""
    words: list[str] = field(default_factory=list)

    def fragments(self) -> list[str]:
        """What a request that is only near the description may have in its title: any one of these."""
        accounts = [name for name, bought in _ACCOUNTS.items() if re.search(bought, " ".join(self.words))]
        stems = [workflows.stem(word) for word in self.words]
        pairs = [pair for stem in stems for pair in re.findall("(?=([一-鿿]{2}))", stem)]
        return list(dict.fromkeys([*accounts, *stems, *pairs]))[: 3 * MOST_WORDS]


def read(ctx: Context, phrase: str) -> Description:
    found = Description()
    if mine := _MINE.match(phrase):
        found.mine, phrase = True, phrase[mine.end() :]
    phrase, found.latest = _LATEST.sub(" ", phrase), bool(_LATEST.search(phrase))
    for part in [*filter(None, _BETWEEN_WORDS.split(phrase))][:MOST_WORDS]:
        rest = _take_period(ctx, found, _take_creator(ctx, found, _take_period(ctx, found, part)))
        if _MINE.fullmatch(rest):
            found.mine = True
        elif rest and not _SAYS_NOTHING.fullmatch(rest):
            found.words.append(rest)
    return found


def _take_creator(ctx: Context, found: Description, part: str) -> str:
    """Notes the colleague with whose name `part` begins, and gives the rest."""
    if found.mine or found.creator or len(part) < 2:
        return part
    sql = "SELECT h.id, h.lastname FROM hrmresource h WHERE h.lastname LIKE :start ESCAPE '!'"
    people = [row for row in query(ctx, sql, start=containing(part[:2])) if part.startswith(row["lastname"])]
    found.creator = max((row["lastname"] for row in people), key=len, default="")
    found.creator_ids = [row["id"] for row in people if row["lastname"] == found.creator]
    return part.removeprefix(found.creator)


def _take_period(ctx: Context, found: Description, part: str) -> str:
    """Notes the days with which `part` begins, and gives the rest."""
    if not found.period:
        for end in range(min(len(part), _LONGEST_DATE), 1, -1):
            with suppress(SkillError):
                found.period, found.period_words = ctx.period(part[:end]), part[:end]
                return part[end:]
    return part
