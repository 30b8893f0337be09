"""Routing: how well it does on held-out questions, its speed among 1,000 skills, and its ranking against plain BM25.

python -m benchmarks.routing [CASES.yaml]

In the cases, `model: true` marks a question that is not plain.
"""

import logging
import random
import statistics
import sys
import time
from dataclasses import replace
from datetime import datetime
from itertools import product
from pathlib import Path

from bot.config import logs
from bot.evals.cases import Case, load_cases
from bot.evals.scores import wrong_call
from bot.language.search import Index, terms
from bot.routing.router import Router
from bot.skills.catalog import Catalog, Skill
from bot.skills.manifest import Manifest
from bot.wiring.assembled import Bot
from bot.wiring.e9 import open_e9
from bot.wiring.routing import open_router
from demo import launch

HELD_OUT = Path(__file__).with_name("held-out.yaml")
SKILLS = 1000
AREAS = "门店 仓库 产线 车队 食堂 园区 实验室 客服 电商 海外 渠道 售后 工地 机房 宿舍 展厅 码头 农场 诊所 学院"
THINGS = "能耗 巡检 排班 投诉 预算 订单 访客 耗材 故障 培训"
VIEWS = {"明细": "列出", "趋势": "分析", "排名": "比较", "预警": "检查", "汇总": "统计"}


def made_up_skills() -> list[Skill]:
    """Alike enough to contend with one another, each with eight examples and typed parameters."""
    properties = {
        "period": {"type": "string", "format": "period"},
        "department": {"type": "string", "format": "department"},
        "keyword": {"type": "string"},
    }
    skills = []
    for number, (area, thing, (view, verb)) in enumerate(product(AREAS.split(), THINGS.split(), VIEWS.items())):
        subject = area + thing
        examples = [
            f"{subject}{view}",
            f"上个月的{subject}{view}",
            f"{verb}一下{subject}",
            f"{area}的{thing}{view}怎么样",
        ]
        examples += [f"<department=财务部>的{subject}{view}", f"关于<keyword=空调>的{subject}{view}"]
        examples += [f"本周{subject}有哪些{view}", f"给我一份{subject}{view}报告"]
        manifest = Manifest(
            name=f"skill_{number}",
            description=f"{verb}{area}的{thing}{view}，可按时间、部门和关键词筛选。",
            effect="read",
            examples=examples,
            parameters={"properties": properties},
        )
        skills.append(Skill(manifest, Path("made-up", manifest.name), "", print))
    return skills


def milliseconds(router: Router, skills: list[Skill], questions: list[str], now: datetime) -> str:
    taken = []
    for question in questions:
        started = time.process_time()
        router.route(question, skills, now, {})
        taken.append(1000 * (time.process_time() - started))
    return f"median {statistics.median(taken):.1f} ms, p95 {statistics.quantiles(taken, n=20)[-1]:.1f} ms"


def recall(rankings: list[list[str]], wanted: list[str]) -> str:
    shares = (sum(name in ranked[:k] for ranked, name in zip(rankings, wanted, strict=True)) for k in (1, 5, 8))
    return "recall@1 {:.1%}, @5 {:.1%}, @8 {:.1%}".format(*(share / len(wanted) for share in shares))


def accuracy(bot: Bot, cases: list[Case], now: datetime) -> None:
    """Each case in a fresh DM with no model."""
    catalog = bot.gate.catalog
    offered, direct, right = [], [], []
    for case in cases:
        if case.skill in catalog.off:
            print(f"  left out, as {case.skill} is off: {case.name}")
            continue
        bot.terminal.ask(case.login, "新对话")
        for turn in case.turns:
            heard = bot.terminal.ask(case.login, turn.ask)
            if wanted := turn.skill or turn.offered:
                offered.append(wanted in heard["candidates"])
                if not offered[-1]:
                    print(f"  not offered: {turn.ask}: {wanted}")
            if not case.model:
                direct.append(heard["route"] == "direct")
            if heard["route"] == "direct":
                right.append(not (problem := wrong_call(turn, heard, catalog.skills, now)))
                if problem:
                    print(f"  wrong: {turn.ask}: {problem}")
    shares = {"right skill among the eight": offered, "plain and direct": direct, "direct and right": right}
    for label, marks in shares.items():
        print(f"{label}: {sum(marks)} of {len(marks)}, {sum(marks) / len(marks):.1%}")


def main() -> None:
    logs.configure(logging.ERROR)
    cases = load_cases(map(Path, sys.argv[1:] or [HELD_OUT]))
    firsts = [case.turns[0] for case in cases]
    asked = {turn.ask: name for turn in firsts if (name := turn.skill or turn.offered)}
    with launch.data_folder(None) as folder, launch.open_bot(folder) as bot:
        now = datetime.now(bot.settings.timezone)
        bot.start(sweep=False)
        accuracy(bot, cases, now)

        def router_for(skills: list[Skill]) -> Router:
            return open_router(
                bot, Catalog({skill.name: skill for skill in skills}, switched_off=dict), open_e9(bot).names
            )

        skills = [*bot.gate.catalog.skills.values(), *made_up_skills()][:SKILLS]
        rng = random.Random(1)
        areas, things = AREAS.split(), THINGS.split()
        more = [f"帮我看看上周{rng.choice(areas)}的{rng.choice(things)}{rng.choice([*VIEWS])}" for _ in range(200)]
        started = time.process_time()
        router = router_for(skills)
        print(f"{len(skills)} skills indexed in {time.process_time() - started:.2f} s")
        for label in ("first time", "again"):  # a skill's examples are read when it first contends
            print(f"{len(asked) + len(more)} questions, {label}: {milliseconds(router, skills, [*asked, *more], now)}")

        bare = [
            replace(
                skill, folder=Path("bare"), manifest=Manifest(name=skill.name, description=skill.manifest.description)
            )
            for skill in skills
        ]
        router = router_for(bare)
        plain = Index({skill.name: terms(f"{skill.name} {skill.manifest.description}") for skill in bare})
        scores = [plain.scores(terms(question)) for question in asked]
        ours = [[skill.name for skill, score in router.rank(question, bare) if score] for question in asked]
        theirs = [sorted(found, key=found.__getitem__, reverse=True) for found in scores]
        print(f"descriptions only, {len(asked)} questions")
        print(f"  router:     {recall(ours, [*asked.values()])}")
        print(f"  plain BM25: {recall(theirs, [*asked.values()])}")


if __name__ == "__main__":
    main()
