"""How often everyday messages get the right reply with no model, judged on the last turn of each case.

python -m benchmarks.blind [CASES.yaml] [--show]

A case has `as`, `say` (its messages), and the `skill` and `args` that the last one asks for, or null for none. `also`
are skills that answer as well. A form's card must hold `shows` and `days`. With `lacks`, a question is the right reply.
"""

import logging
import re
import sys
from collections import Counter
from datetime import datetime
from pathlib import Path
from typing import Any

import yaml

from bot.config import logs
from bot.language import dates, numerals
from bot.sdk import SkillError
from bot.skills import arguments
from bot.skills.catalog import Skill
from demo import launch

CASES = Path(__file__).with_name("blind.yaml")
RIGHT, GUIDED, MISSED, WRONG = "right", "guided", "missed", "wrong"

Json = dict[str, Any]


def verdict(case: Json, heard: Json, skills: dict[str, Skill], now: datetime) -> str:
    """Wrong is an answer or a card for something else. Missed is neither an answer nor a way to one.

    The right skill without one of its filters is wrong too, unless the reply names the words that it ignored.
    """
    accepted = {case["skill"], *case.get("also", [])} - {None}
    call = next((call for call in heard["calls"] if call["skill"] in accepted), None)
    answered = [call for call in heard["calls"] if call["result"] is None or call["result"]["success"]]
    is_only_near = heard["route"] == "partial" and "search_knowledge" in {call["skill"] for call in answered}
    if case["skill"] is None and not call:
        return (
            WRONG if answered and not is_only_near else MISSED if heard["route"] in ("question", "choices") else RIGHT
        )
    if call is None:
        if answered and not is_only_near:
            return WRONG
        return GUIDED if accepted & {choice["skill"] for choice in heard["choices"]} else MISSED
    fits = call["skill"] != case["skill"] or has_values(case, call, heard, skills[call["skill"]], now)
    if heard["route"] == "question":
        is_needed = case.get("lacks") or (call["result"]["error_code"] == "ambiguous" and fits)
        return RIGHT if is_needed else GUIDED
    return RIGHT if fits else WRONG if call in answered and heard["route"] != "partial" else MISSED


def has_values(case: Json, call: Json, heard: Json, skill: Skill, now: datetime) -> bool:
    """Every stated value, and no date, choice or switch besides."""
    wanted, card = case.get("args", {}), str(heard["card"] or "").replace(",", "")
    for name, schema in skill.manifest.properties.items():
        given, is_a_filter = call["args"].get(name), "enum" in schema or schema.get("type") == "boolean"
        if name == skill.manifest.sentence or (skill.manifest.sentence and name == "workflow"):
            continue
        if name in wanted:
            if not is_same(wanted[name], given, name, skill, now):
                return False
        elif (is_a_filter or schema.get("format") == "period") and not skill.writes:
            default = is_same(schema["default"], given, name, skill, now) if "default" in schema else False
            if given and not default:
                return False
    days = [dates.period(day, now.date(), "back" if "昨" in day else "forward").start for day in case.get("days", [])]
    return not card or all(str(each) in card for each in [*case.get("shows", []), *days])


def is_same(wanted: Any, given: Any, name: str, skill: Skill, now: datetime) -> bool:
    alone = skill.manifest.model_copy(update={"parameters": {"properties": {name: skill.manifest.properties[name]}}})
    try:
        wanted = arguments.normalise(alone, {name: wanted}, now)[name]
    except SkillError:
        return False
    if not isinstance(wanted, str) or not isinstance(given, str):
        return bool((wanted or None) == (given or None))
    wanted, given = (
        re.sub(r"[第头](\w+?)[条个项张]", lambda n: f"#{numerals.whole(n[1])}", v) for v in (wanted, given)
    )
    same_workflow = name in ("workflow", "request") and {"用印", "盖章", "印章"} >= {wanted} and "章" in given
    return same_workflow or arguments.fold(wanted) in arguments.fold(given)


def main() -> None:
    logs.configure(logging.ERROR)
    path = next((Path(name) for name in sys.argv[1:] if not name.startswith("--")), CASES)
    cases = yaml.safe_load(path.read_text("utf-8"))["cases"]
    verdicts: Counter[str] = Counter()
    with launch.data_folder(None) as folder, launch.open_bot(folder) as bot:
        bot.start(sweep=False)
        now, skills = datetime.now(bot.settings.timezone), bot.gate.catalog.skills
        for case in cases:
            heard = [bot.terminal.ask(case["as"], str(text)) for text in ["新对话", *case["say"]]][-1]
            verdicts[judged := verdict(case, heard, skills, now)] += 1
            is_for_a_write = any(skills[name].writes for name in [case["skill"], *case.get("also", [])] if name)
            verdicts["unasked card"] += bool(heard["card"]) and not is_for_a_write
            if "--show" in sys.argv and judged != RIGHT:
                made = [(call["skill"], call["args"]) for call in heard["calls"]] or [
                    c["skill"] for c in heard["choices"]
                ]
                print(judged, " → ".join(map(str, case["say"])), case["skill"], case.get("args", ""), made, sep=" | ")
                print("    ", (heard["card"] or {}).get("fields") or heard["reply"][:50].replace("\n", " "))
    shares = {
        "right": verdicts[RIGHT],
        "right or guided": verdicts[RIGHT] + verdicts[GUIDED],
        "wrong": verdicts[WRONG],
        "a card that nobody asked for": verdicts["unasked card"],
    }
    for label, count in shares.items():
        print(f"{label}: {count} of {len(cases)}, {count / len(cases):.1%}")


if __name__ == "__main__":
    main()
