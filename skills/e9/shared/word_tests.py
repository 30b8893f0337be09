"""A person's words about a request, as a test in SQL on its row `r`."""

import re
from collections.abc import Sequence
from typing import Any

from bot.sdk import Context
from skills.e9.shared import descriptions, workflows
from skills.e9.shared.sql import containing

Test = tuple[str, dict[str, Any]]  # with the values that it binds

STARTED_BY_ME = "r.creater = :me AND r.creatertype = 0"
_HAS_WORD = """(
r.requestname LIKE :word{index} ESCAPE '!'
OR r.workflowid IN (SELECT w.id FROM workflow_base w WHERE w.workflowname LIKE :name{index} ESCAPE '!')
OR r.creatertype = 0 AND r.creater IN (SELECT h.id FROM hrmresource h WHERE h.lastname LIKE :word{index} ESCAPE '!')
)"""
_BY_CREATOR = "r.creater IN :creators AND r.creatertype = 0"
_IN_PERIOD = "(r.createdate BETWEEN :first_day AND :last_day OR r.requestname LIKE :period ESCAPE '!')"


def keywords(ctx: Context, words: str) -> Test:
    """`words` are a request's number, or each of them is in its title, its workflow's name or its creator's."""
    if by_id := re.fullmatch(r"#([0-9]{1,18})", words):
        return "r.requestid = :id", {"id": int(by_id[1])}
    parts = list(filter(None, re.split(r"[\s的“”\"《》]+", words)))[: descriptions.MOST_WORDS]
    mine = [part for part in parts if re.fullmatch("我(?:提交?|发起|申请)?", part)]
    tests, params = _each_word(ctx, [part for part in parts if part not in mine])
    return _or_its_number(words, " AND ".join([STARTED_BY_ME, *tests] if mine else tests) or "1 = 0", params)


def described(ctx: Context, words: str, said: descriptions.Description) -> Test:
    tests, params = _each_word(ctx, said.words)
    if said.mine:
        tests.append(STARTED_BY_ME)
    if said.creator:
        tests.append(_BY_CREATOR)
        params["creators"] = said.creator_ids
    if said.period:
        tests.append(_IN_PERIOD)
        ends = {"first_day": said.period.start.isoformat(), "last_day": said.period.end.isoformat()}
        params |= ends | {"period": containing(said.period_words)}
    return _or_its_number(words, " AND ".join(tests) or "1 = 1", params)


def near(ctx: Context, said: descriptions.Description) -> Test:
    """Of any date, and with any part of the words. The person named may be in the title instead of its creator."""
    fragments, params = _each_word(ctx, said.fragments())
    tests = [f"({' OR '.join(fragments) or '1 = 1'})"]
    if said.mine:
        tests.append(STARTED_BY_ME)
    if said.creator:
        tests.append(f"({_BY_CREATOR} OR r.requestname LIKE :creator ESCAPE '!')")
        params |= {"creators": said.creator_ids, "creator": containing(said.creator)}
    return " AND ".join(tests), params


def _each_word(ctx: Context, words: Sequence[str]) -> tuple[list[str], dict[str, Any]]:
    params = {}
    for index, word in enumerate(words):
        params[f"word{index}"] = containing(workflows.stem(word))
        params[f"name{index}"] = containing(workflows.as_named_in_e9(ctx, word))
    return [_HAS_WORD.format(index=index) for index in range(len(words))], params


def _or_its_number(words: str, test: str, params: dict[str, Any]) -> Test:
    if re.fullmatch("[0-9]{1,9}", words):  # as copied from the address of its page
        test, params = f"{test} OR r.requestid = :id", params | {"id": int(words)}
    return f"(UPPER(r.requestmark) = :mark OR {test})", params | {"mark": words.upper()}
