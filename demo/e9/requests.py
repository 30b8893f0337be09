"""Two months of requests: most archived, and a handful waiting for each of many people."""

import random
from collections import Counter
from datetime import datetime, timedelta
from itertools import pairwise

from adapters.e9.names import unpack
from demo.e9 import schema
from demo.e9.organisation import CAST, Staff
from demo.e9.rows import Row, Rows, stamp
from demo.e9.workflows import CREATORS_MANAGER, FORM_FIELD, Node, Workflow, exit_name

_REQUESTS = 900
_MOST_WAITING = 7
_REMARKS = ["同意", "同意", "<p>同意，请按计划执行。</p>", "已核对", ""]


def add_requests(rows: Rows, rng: random.Random, staff: Staff, workflows: list[Workflow], now: datetime) -> None:
    history = _History(rows, rng, staff, now)
    juniors = [person for person in staff.everyone if person["seclevel"] < 50 and person["loginid"] not in CAST]
    for number in range(_REQUESTS):
        workflow = rng.choice(workflows + workflows[-2:] * 2)
        days_ago = 2 + 58 * (_REQUESTS - number) // _REQUESTS
        stop = rng.randrange(1, len(workflow.nodes) - 1) if days_ago < 30 else len(workflow.nodes) - 1
        history.add(workflow, rng.choice(juniors), rng.choice(juniors), days_ago, stop)

    employee, named = staff.by_login["employee"], {workflow.name: workflow for workflow in workflows}
    for days_ago, name in ((4, "技术方案评审"), (3, "工作联系单"), (2, "技术方案评审"), (1, "工作联系单")):
        history.add(named[name], rng.choice(juniors), employee, days_ago, stop=1, always=True)
    for days_ago, name, stop in ((20, "出差申请", 2), (5, "费用报销", 2), (1, "请假申请", 1)):
        history.add(named[name], employee, employee, days_ago, stop, always=True)


class _History:
    def __init__(self, rows: Rows, rng: random.Random, staff: Staff, now: datetime) -> None:
        self._rows = rows
        self._rng = rng
        self._now = now
        self._people = {person["id"]: person for person in staff.everyone}
        self._waiting: Counter[int] = Counter()
        self._count = 0

    def add(
        self, workflow: Workflow, creator: Row, colleague: Row, days_ago: int, stop: int, always: bool = False
    ) -> None:
        """A request that has reached the node at `stop`. It goes further rather than swamp someone, unless `always`."""
        actors = [_actor(node, creator, colleague) for node in workflow.nodes]
        while not always and stop < len(actors) - 1 and self._waiting[actors[stop]] >= _MOST_WAITING - days_ago // 5:
            stop += 1
        self._waiting[actors[stop]] += workflow.nodes[stop].kind != "3"
        self._count += 1
        at = (self._now - timedelta(days=days_ago)).replace(hour=9, minute=0) + self._a_while()
        request = self._rows.add(
            schema.workflow_requestbase,
            requestid=10000 + self._count,
            workflowid=workflow.id,
            requestname=f"{workflow.name}-{unpack(creator['lastname'])}-{self._rng.choice(workflow.subjects)}",
            requestmark=f"{workflow.prefix}{at:%Y%m}{self._count:04}",
            requestlevel=self._rng.choices([0, 1, 2], [16, 2, 1])[0],
            creater=creator["id"],
            creatertype=0,
            **stamp("create", at),
        )
        keys = {"requestid": request["requestid"], "workflowid": workflow.id}
        visits = [self._arrive(keys, workflow, workflow.nodes[0], actors[0], at)]
        for (node, actor), (following, receiver) in pairwise(zip(workflow.nodes[: stop + 1], actors, strict=False)):
            at += self._a_while() if node.kind != "0" else timedelta()
            visits[-1] |= {"isremark": "2", "preisremark": "0", "viewtype": -2, **stamp("operate", at)}
            self._log(keys, node, following, actor, at)
            request |= {"lastoperator": actor, "lastnodeid": node.id, "lastnodetype": node.kind}
            request |= {"currentnodeid": following.id, "currentnodetype": following.kind, "status": exit_name(node)}
            request |= stamp("lastoperate", at)
            visits.append(self._arrive(keys, workflow, following, receiver, at))
        latest = {visit["userid"]: visit for visit in visits}
        for visit in visits:
            visit["islasttimes"] = int(latest[visit["userid"]] is visit)
            visit["iscomplete"] = int(request["currentnodetype"] == "3")

    def _a_while(self) -> timedelta:
        return timedelta(minutes=self._rng.randrange(10, 150))

    def _arrive(self, keys: Row, workflow: Workflow, node: Node, person: int, at: datetime) -> Row:
        place = {**keys, "workflowtype": workflow.category, "nodeid": node.id, **stamp("receive", at)}
        state = "4" if node.kind == "3" else "0"
        return self._rows.add(
            schema.workflow_currentoperator, userid=person, usertype=0, isremark=state, viewtype=0, **place
        )

    def _log(self, keys: Row, node: Node, following: Node, actor: int, at: datetime) -> None:
        submitting = node.kind == "0"
        self._rows.add(
            schema.workflow_requestlog,
            nodeid=node.id,
            destnodeid=following.id,
            logtype="2" if submitting else "0",
            operator=actor,
            operatortype=0,
            operatordept=self._people[actor]["departmentid"],
            remark="" if submitting else self._rng.choice(_REMARKS),
            **keys,
            **stamp("operate", at),
        )


def _actor(node: Node, creator: Row, colleague: Row) -> int:
    relative = {CREATORS_MANAGER: creator["managerid"], FORM_FIELD: colleague["id"]}
    person: int = node.person or relative.get(node.rule) or creator["id"]
    return person
