"""The three scores of one turn. Each function returns what is wrong, or nothing."""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from adapters.errors import RemoteError
from adapters.model import Model
from bot.evals.cases import Turn
from bot.sdk import SkillError
from bot.skills import arguments
from bot.skills.catalog import Skill
from prompts import prompt

Heard = Mapping[str, Any]  # a turn, as `xiaoban ask --json` prints it

_JUDGE_SECONDS = 60


def calls_to(skill: str | None, heard: Heard) -> list[Mapping[str, Any]]:
    return [call for call in heard["calls"] if call["skill"] == skill]


def wrong_call(turn: Turn, heard: Heard, skills: Mapping[str, Skill], now: datetime) -> str:
    called = ", ".join(call["skill"] for call in heard["calls"])
    if turn.offered:
        if heard["route"] == "direct":
            return f"the direct path called {called}"
        return "" if turn.offered in heard["candidates"] else f"{turn.offered} was not offered"
    if not turn.skill:
        return called and f"called {called}, not nothing"
    calls = calls_to(turn.skill, heard)
    if not calls:
        return f"called {called or 'nothing'}, not {turn.skill}"
    problems = [_wrong_arguments(turn, call, skills[turn.skill], now) for call in calls]
    return problems[-1] if all(problems) else ""


def broken_rule(turn: Turn, heard: Heard, skill_names: Iterable[str]) -> str:
    reply = re.sub(r"\\(?=\W|_)", "", heard["reply"])  # without Markdown's escapes
    if calls := calls_to(turn.skill, heard):
        code = (calls[-1]["result"] or {}).get("error_code")
        if code != turn.error:
            return f"{turn.skill} ended with {code or 'success'}, not {turn.error or 'success'}"
    if absent := [text for text in turn.says if text not in reply]:
        return f"the reply lacks {absent[0]}"
    visible = re.sub(r"https?://[^\s)]+", "", reply)
    internal = [name for name in skill_names if "_" in name and name in visible]
    internal += [found[0] for pattern in turn.never if (found := pattern.search(visible))]
    return f"the reply has {internal[0]}" if internal else ""


def judged_wrong(turn: Turn, heard: Heard, earlier: list[str], judge: Model) -> str:
    results = "\n\n".join(call["result"]["message"] for call in heard["calls"] if call["result"])
    question = " → ".join([*earlier, turn.ask])
    text = prompt("judge", question=question, results=results or "无", reply=heard["reply"], wanted=turn.judge or "无")
    try:
        verdict = judge.complete([{"role": "user", "content": text}], [], _JUDGE_SECONDS).text.strip()
    except RemoteError as error:
        return f"the judge failed: {error}"
    return "" if re.match(r"\W*PASS\b", verdict, re.ASCII | re.IGNORECASE) else f"the judge said: {verdict[:200]}"


def _wrong_arguments(turn: Turn, call: Mapping[str, Any], skill: Skill, now: datetime) -> str:
    """A case gives dates as phrases, so it holds on any day. An argument that it leaves out must be the default."""
    try:
        wanted = arguments.normalise(skill.manifest, turn.args, now)
    except SkillError:
        defaults = {name: schema.get("default") for name, schema in skill.manifest.properties.items()}
        wanted = defaults | turn.args  # a case about a refusal, such as 13月, or one that takes any text
    for name, schema in skill.manifest.properties.items():
        if name == skill.manifest.sentence and name not in turn.args:
            continue
        given = call["args"].get(name)
        is_words = "enum" not in schema and schema.get("format") not in arguments.DATE_FORMATS and name in turn.args
        if is_words and isinstance(given, str):
            is_right = arguments.fold(str(wanted.get(name, ""))) in arguments.fold(given)  # 报销 is in 我的报销单
        else:
            is_right = (given or None) == (wanted.get(name) or None)
        if not is_right:
            return f"{name} was {given!r}, not {wanted.get(name)!r}"
    return ""
