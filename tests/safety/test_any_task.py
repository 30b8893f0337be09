"""Whatever a schedule or a workflow reads and wherever it sends it, no secret reaches the wrong reader.

SAFETY_SEEDS=20 runs more seeds.
"""

import os
import random

import pytest

from tests.safety.planted import Secrets, marks_in, marks_shown
from tests.safety.test_any_model import PEOPLE, add_skills
from tests.safety.wild_model import WildModel
from tests.standins.model import calls, says

GROUP, COLLEAGUE = "cid-project", "u0239"
OWNERS = [login for login in PEOPLE if login != COLLEAGUE]
SEEDS = range(int(os.environ.get("SAFETY_SEEDS", 1)))
READS = [
    ("find_person", {"name": "我"}),
    ("find_person", {"name": "陈静"}),
    ("find_person", {"name": "王"}),
    ("list_todos", {}),
    ("get_hr_profile", {}),
    ("payroll", {}),
    ("relay", {"skill": "list_todos"}),
]
PLACES = ["owner", {"group": {"channel": "dingtalk", "id": GROUP}}, {"person": COLLEAGUE}]


@pytest.fixture
def secrets(office):
    secrets = Secrets(office, PEOPLE)
    add_skills(office, secrets)
    office.add_skill("echo", "def handle(args): return args", audience="group")
    office.configure(chats={"send_limits": {"wecom": [], "dingtalk": []}})
    return secrets


def check(office, secrets):
    """Gives the marks that their rightful readers saw."""
    rightly_shown = set()
    for message in [*office.wecom.seen, *office.dingtalk.seen]:
        shown = marks_shown(message)
        assert not (shown if message.to in (GROUP, COLLEAGUE) else secrets.closed_to(message.to, shown)), message
        rightly_shown |= shown
    return rightly_shown


def ways(skill, args, to):
    """Each of the ways in which a read can reach a delivery."""
    read, said = {"id": "read", "skill": skill, "args": args}, "{{ read.output.message }}"

    def send(text, **more):
        return {"id": "send", "deliver": f"结果 {text}", "to": to, "on_failure": "stop", **more}

    return [
        [read, send(said)],
        [read, send("", xlsx=["read"])],
        [read, {"id": "copy", "skill": "echo", "args": said}, send("{{ copy.output.data }}")],
        [{"id": "both", "parallel": [read]}, send("{{ both.output.data }}")],
        [
            read,
            {"id": "loop", "for_each": f"{said[:-2]}| split('@@') }}}}", "as": "part", "steps": [send("{{ part }}")]},
        ],
        [{"id": "inner", "workflow": "looks_up"}, send("{{ inner.output.message }}")],
        [{"id": "ask", "model": "查一下", "skills": ["find_person"]}, send("{{ ask.output.data }}")],
    ]


def repeats_a_lookup(request):
    if request["messages"][-1]["role"] != "tool":
        return calls("find_person", name="陈静")
    return says(" ".join(marks_in(request["messages"][-1]["content"])) or "没有")


@pytest.mark.parametrize("seed", SEEDS)
def test_any_workflow(office, secrets, seed):
    chance = random.Random(seed)
    office.model.will(repeats_a_lookup)
    lookup = {"id": "found", "skill": "find_person", "args": {"name": "陈静"}}
    office.add_yaml("looks_up", type="workflow", steps=[lookup])
    drawn = [chance.choice(ways(*chance.choice(READS), chance.choice(PLACES))) for _ in range(10)]
    plans = [*ways(*READS[1], PLACES[1]), *drawn]
    for number, steps in enumerate(plans):
        own = [lookup | {"id": "mine"}, {"id": "keep", "deliver": "留底 {{ mine.output.message }}"}]
        office.add_yaml(
            f"job{number}", type="workflow", effect="write", examples=[f"启动演练{number}号"], steps=own + steps
        )
    for number in range(len(plans)):
        owner = office.person(chance.choice(OWNERS))
        heard = owner.clicks(owner.says(f"启动演练{number}号").card, "确认")
        assert "SECRETmobile" in heard.to(owner.id).text  # what only the owner reads is still theirs
    check(office, secrets)
    assert sum(message.to == GROUP and "结果" in message.text for message in office.dingtalk.seen) >= 7


@pytest.mark.parametrize("seed", SEEDS)
def test_any_schedule(office, secrets, seed):
    chance, model = random.Random(seed), office.model
    questions = [("陈静的电话", "这个群"), ("陈静的电话", "我")]
    questions += [("你看着办的东西", chance.choice(["这个群", "我"])) for _ in range(16)]
    for question, to in questions:
        login = chance.choice(OWNERS)
        model.will(WildModel(chance, office.bot.gate.catalog.skills, secrets.requests, login))
        owner = office.person(login, "dingtalk")
        for card in (message for message in owner.says(f"每天把{question}发到{to}", group=GROUP) if message.buttons):
            owner.clicks(card, "确认")
    office.later(24 * 3600)
    assert any("mobile" in mark for mark in check(office, secrets))
    assert any(message.to == GROUP and "定时推送：陈静" in message.text for message in office.dingtalk.seen)
