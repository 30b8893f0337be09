"""A run's figures, and how they compare with a saved run."""

import json
from collections import Counter
from dataclasses import asdict
from pathlib import Path
from typing import Any

from adapters.errors import ConfigError
from bot.evals.runner import SCORES, Outcome

_CHOSEN_ENOUGH = 0.9


def read_saved(path: Path) -> dict[str, str]:
    """The status of each case in a saved run."""
    try:
        return {result["case"]: result["status"] for result in json.loads(path.read_text("utf-8-sig"))["results"]}
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise ConfigError(f"{path} is not a run saved by `xiaoban eval --save`: {error}") from None


def summarise(outcomes: list[Outcome], saved: dict[str, str]) -> dict[str, Any]:
    counts = Counter(outcome.status for outcome in outcomes)
    ran = [outcome for outcome in outcomes if outcome.status != "not_run"]
    by_skill = {skill: _figures([o for o in ran if o.skill == skill]) for skill in sorted({o.skill for o in ran})}
    return {
        "cases": len(outcomes),
        "passed": counts["passed"],
        "failed": counts["failed"],
        "not_run": counts["not_run"],
        "scores": {name: _share([o.scores[name] for o in ran if name in o.scores]) for name in SCORES},
        "by_skill": by_skill,
        "flagged": [skill for skill, figures in by_skill.items() if figures["chosen"] < _CHOSEN_ENOUGH],
        "regressions": [o.case for o in ran if o.status == "failed" and saved.get(o.case) != "failed"] if saved else [],
        "fixed": [o.case for o in ran if o.status == "passed" and saved.get(o.case) == "failed"],
        "results": [asdict(outcome) for outcome in outcomes],
    }


def as_text(report: dict[str, Any]) -> str:
    lines = [f"{'skill':<28}{'cases':>6}{'pass@1':>8}{'chosen':>8}"]
    for skill, figures in report["by_skill"].items():
        flag = f"  under {_CHOSEN_ENOUGH:.0%}" if skill in report["flagged"] else ""
        lines.append(f"{skill:<28}{figures['cases']:>6}{figures['pass_at_1']:>8.0%}{figures['chosen']:>8.0%}{flag}")
    lines.append("")
    for result in report["results"]:
        if result["status"] == "failed":
            label = "regression" if result["case"] in report["regressions"] else "failed"
            lines.append(f"{label}: {result['case']}\n    {result['reason']}")
    lines += [f"fixed: {case}" for case in report["fixed"]]
    skipped = Counter(result["reason"] for result in report["results"] if result["status"] == "not_run")
    lines += [f"not run: {count} ({reason})" for reason, count in skipped.items()]
    shares = (f"{name} {'not run' if share is None else f'{share:.1%}'}" for name, share in report["scores"].items())
    lines.append(f"scores: {', '.join(shares)}")
    lines.append("{cases} cases: {passed} passed, {failed} failed, {not_run} not run".format_map(report))
    return "\n".join(lines)


def _figures(outcomes: list[Outcome]) -> dict[str, Any]:
    passed = _share([outcome.status == "passed" for outcome in outcomes])
    return {"cases": len(outcomes), "pass_at_1": passed, "chosen": _share([outcome.chosen for outcome in outcomes])}


def _share(marks: list[bool]) -> float | None:
    return round(sum(marks) / len(marks), 4) if marks else None
