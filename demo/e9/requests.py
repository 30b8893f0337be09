"""Two months of requests: most archived, and a handful waiting for each of many people."""

import random
from collections import Counter
from datetime import datetime, timedelta

from adapters.office.e9.names import unpack
from demo.e9 import schema
from demo.e9.engine import COPIED, HANDLED, Case, Site
from demo.e9.hrm import hrmresource
from demo.e9.organisation import CAST, Staff
from demo.e9.papers import TRIP, Paper, Writer, written
from demo.e9.rows import Row, Rows, stamp
from demo.e9.workflows import Workflow

TO_THE_END = 99

_REQUESTS = 800
_MOST_WAITING = 7
_OFTEN_ASKED = 45  # colleagues to whom reviews and liaison sheets go
_REMARKS = ["同意", "同意", "<p>同意，请按计划执行。</p>", "已核对", ""]


class History:
    def __init__(self, rows: Rows, rng: random.Random, staff: Staff, workflows: list[Workflow], now: datetime) -> None:
        self.rows, self.rng, self.staff, self.workflows, self.now = rows, rng, staff, workflows, now
        self.juniors = [each for each in staff.everyone if each["seclevel"] < 50 and each["loginid"] not in CAST]
        self._site = Site(rows.of, {row["id"]: row for row in rows.of(hrmresource)}.get)
        self._slow = {
            node
            for workflow in workflows
            for node, step in zip(workflow.nodes[1:], workflow.definition.steps, strict=False)
            if step.slow
        }
        self._cases: list[tuple[Workflow, Case, Paper]] = []

    def add_everyday_requests(self) -> None:
        waiting = Counter({self.staff.by_login["manager"]["id"]: 4})  # the scripted requests will add as many
        colleagues = self.rng.sample(self.juniors, _OFTEN_ASKED)
        shares = [workflow.definition.share for workflow in self.workflows]
        for number, workflow in enumerate(self.rng.choices(self.workflows, shares, k=_REQUESTS)):
            days_ago = 2 + 58 * (_REQUESTS - number) // _REQUESTS
            creator, colleague = self.rng.choice(self.juniors), self.rng.choice(colleagues)
            while creator is colleague or not self._site.may_start(workflow.id, creator["id"]):
                creator = self.rng.choice(self.juniors)
            steps = self.rng.choice([1, *range(1, len(workflow.nodes) - 1)]) if days_ago < 30 else TO_THE_END
            case = self.start(workflow, creator, days_ago, steps, colleague)
            # It goes further rather than swamp someone.
            while any(waiting[holder] >= _MOST_WAITING - days_ago // 5 for holder in case.holders):
                self.advance(case)
            waiting.update(case.holders)
            self._mark(workflow, case, days_ago)

    def start(self, workflow: Workflow, creator: Row, days_ago: int, steps: int, colleague: Row | None = None) -> Case:
        """A request that has been submitted `steps` times, the first by its creator."""
        at = (self.now - timedelta(days=days_ago)).replace(hour=9, minute=0) + self._a_while()
        paper = written(workflow.definition.form, Writer(self.rng, creator, colleague or self.juniors[0], at))
        number = len(self._cases) + 1
        columns = {
            "requestid": 10000 + number,
            "requestname": f"{workflow.name.removeprefix('XZ-03')}-{unpack(creator['lastname'])}-{paper.subject}",
            "requestmark": f"{workflow.definition.prefix}{at.year}{at.month:02}{number:04}" if steps else None,
            "requestlevel": self.rng.choices([0, 1, 2], [16, 2, 1])[0],
        }
        case = Case.draft(self._site, workflow.id, creator["id"], paper.values, at, **columns)
        self._cases.append((workflow, case, paper))
        for _ in range(steps):
            if case.holders:
                self.advance(case)
        return case

    def advance(self, case: Case) -> None:
        remark = "" if case.request["currentnodetype"] == "0" else self.rng.choice(_REMARKS)
        case.submit(case.holders[0], remark, self.soon(case))

    def soon(self, case: Case) -> datetime:
        """A while after the last thing that happened to the request."""
        events = [(visit["receivedate"], visit["receivetime"]) for visit in case.visits]
        events += [(log["operatedate"], log["operatetime"]) for log in case.logs]
        last = datetime.fromisoformat(" ".join(max(events))).replace(tzinfo=self.now.tzinfo)
        if not case.logs:
            return last
        overnight = timedelta(days=int(case.request["currentnodeid"] in self._slow))
        return min(last + overnight + self._a_while(), self.now - timedelta(minutes=5))

    def write(self) -> None:
        for workflow, case, paper in self._cases:
            key = {"requestid": self.rows.add(schema.workflow_requestbase, **case.request)["requestid"]}
            for visit in case.visits:
                self.rows.add(schema.workflow_currentoperator, **visit, **key)
            for log in case.logs:
                self.rows.add(schema.workflow_requestlog, **log, **key)
            if form := workflow.definition.form:
                main = self.rows.add(form.table, **case.values, **key)["id"]
                for title, lines in paper.details.items():
                    for line in lines:
                        self.rows.add(form.detail_tables[title], mainid=main, **line)

    def _mark(self, workflow: Workflow, case: Case, days_ago: int) -> None:
        """What has waited for three weeks has timed out, and HR has read its copy of each finished trip."""
        if days_ago > 21 and case.holders:
            case.visits[-1]["isprocessed"] = "3"
        if workflow.definition.form is TRIP and not case.holders:
            at = self.soon(case)
            read = {"preisremark": COPIED, "viewtype": -2, **stamp("operate", at)}
            case.receive(self.staff.by_login["hr"]["id"], HANDLED, at, **read)

    def _a_while(self) -> timedelta:
        return timedelta(minutes=self.rng.randrange(10, 150))
