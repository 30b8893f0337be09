"""What E9 does to a request's rows as it moves. The generated history and the API stand-in both run on this."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Self

import sqlalchemy as sa

from adapters.office.e9.names import unpack
from demo.e9 import schema
from demo.e9.rows import Row, stamp

# workflow_groupdetail.type
DEPARTMENT, NAMED_PEOPLE, EVERYONE, FORM_FIELD, CREATOR, CREATORS_MANAGER = 1, 3, 4, 5, 17, 18
# workflow_currentoperator.isremark
WAITING, FORWARDED, HANDLED, ARCHIVED, COPIED = "0", "1", "2", "4", "8"
_UNDECIDED = (WAITING, "5", "7")  # also overdue, and assisting
# forwardFlag, and the log type that each leaves
SHARE, CONSULT, HAND_OVER = 1, 2, 3
_FORWARD_LOGS = {SHARE: "7", CONSULT: "a", HAND_OVER: "h"}


class Site:
    """The definitions, from tables that `read` returns whole, and the staff, who are too many for that."""

    def __init__(self, read: Callable[[sa.Table], list[Row]], person: Callable[[int], Row | None]) -> None:
        def by(table: sa.Table, key: str) -> dict[Any, list[Row]]:
            groups = defaultdict(list)
            for row in read(table):
                groups[row[key]].append(row)
            return groups

        self.person = person
        self.workflows = {row["id"]: row for row in read(schema.workflow_base)}
        self.nodes = {row["nodeid"]: row for row in read(schema.workflow_flownode)}
        self.fields = {row["id"]: row for row in read(schema.workflow_billfield)}
        self.labels = {row["id"]: row["indexdesc"] for row in read(schema.htmllabelindex)}
        self.labels |= {
            row["indexid"]: row["labelname"] for row in read(schema.htmllabelinfo) if row["languageid"] == 7
        }
        self.exits = by(schema.workflow_nodelink, "nodeid")
        self.rights = by(schema.workflow_nodeform, "nodeid")
        self.agents = by(schema.workflow_agent, "workflowid")
        self.named = by(schema.workflow_hrmoperator, "groupdetailid")
        details = by(schema.workflow_groupdetail, "groupid")
        self.rules: dict[int, Row] = defaultdict(lambda: {"type": EVERYONE, "signorder": "0"})
        self.rules |= {
            group["nodeid"]: rule for group in read(schema.workflow_nodegroup) for rule in details[group["id"]][:1]
        }
        self.starts = {row["workflowid"]: node for node, row in self.nodes.items() if row["nodetype"] == "0"}

    def is_employed(self, person: int) -> bool:
        return (self.person(person) or {}).get("status") in (0, 1, 2, 3)

    def department_of(self, person: int) -> int:
        return row["departmentid"] if (row := self.person(person)) else 0

    def may_start(self, workflow: int, person: int) -> bool:
        rule = self.rules[self.starts[workflow]]
        return bool(rule["type"] == EVERYONE or rule["objid"] == self.department_of(person))

    def missing(self, node: int, values: Row) -> list[str]:
        """The labels of the main table's fields that are required at `node`, and empty."""
        ids = (row["fieldid"] for row in self.rights[node] if row["ismandatory"] == "1")
        required = filter(None, map(self.fields.get, ids))
        empty = (each for each in required if not each["viewtype"] and values.get(each["fieldname"]) in (None, ""))
        return [self.labels.get(each["fieldlabel"]) or each["fieldname"] for each in empty]


@dataclass
class Case:
    """One request: its row, its operator rows, its new log rows, and the main row of its form."""

    site: Site
    request: Row
    values: Row
    visits: list[Row] = field(default_factory=list)
    logs: list[Row] = field(default_factory=list)

    @classmethod
    def draft(cls, site: Site, workflow: int, creator: int, values: Row, at: datetime, **columns: Any) -> Self:
        place = {"workflowid": workflow, "currentnodeid": site.starts[workflow], "currentnodetype": "0", "status": ""}
        case = cls(site, {"creater": creator, "creatertype": 0, **place, **stamp("create", at), **columns}, values)
        case.receive(creator, WAITING, at)
        return case

    @property
    def holders(self) -> list[int]:
        return [visit["userid"] for visit in self._waiting()]

    def submit(self, person: int, remark: str, at: datetime) -> bool:
        """`person` must be one of the holders. False if the node has no way on."""
        node, approving = self.request["currentnodeid"], self.request["currentnodetype"] == "1"
        ways = [way for way in self.site.exits[node] if way["isreject"] != "1" and self._holds(way["conditioncn"])]
        if not ways:
            return False
        way = ways[0]
        self._decide(person, "0" if approving else "2", remark, way, at)
        if self.site.rules[node]["signorder"] != "1" or not self.holders:
            self.move(person, way["destnodeid"], way["linkname"], at)
        return True

    def reject(self, person: int, remark: str, at: datetime) -> bool:
        """False if the node has no way back."""
        way = next((way for way in self.site.exits[self.request["currentnodeid"]] if way["isreject"] == "1"), None)
        if way:
            self._decide(person, "3", remark, way, at)
            self.move(person, way["destnodeid"], way["linkname"], at, isbereject="1")
        return way is not None

    def withdraw(self, remark: str, at: datetime) -> bool:
        """The creator takes it back, as if it had not been sent. False unless it is being approved."""
        if self.request["currentnodetype"] not in ("1", "2"):
            return False
        creator, start = self.request["creater"], self.site.starts[self.request["workflowid"]]
        for visit in self.visits:
            if visit["isremark"] == FORWARDED:
                _close(visit)
        self.log(creator, "r", remark, at, destnodeid=start)
        self.move(creator, start, "", at)
        return True

    def forward(self, person: int, way: int, receivers: list[int], remark: str, at: datetime) -> bool:
        """False if `person` has no part in it. To consult or hand over, they must be one of the holders."""
        own = [visit for visit in self.visits if (visit["userid"], visit["usertype"]) == (person, 0)]
        if not own:
            return False
        self.log(person, _FORWARD_LOGS[way], remark, at, receivedpersons=",".join(map(self._name, receivers)))
        if way == HAND_OVER:
            _close(own[-1])
        elif way == CONSULT:
            own[-1]["takisremark"] = -2
        for receiver in receivers:
            if receiver not in self.holders:  # a copy must not take the place of their to-do
                state = WAITING if way == HAND_OVER else FORWARDED
                self.receive(receiver, state, at, takisremark=2 if way == CONSULT else None)
        return True

    def move(self, actor: int, node: int, exit_name: str, at: datetime, **marks: Any) -> None:
        for visit in self._waiting():  # one of their group has acted for them all
            _close(visit)
        kind, request = self.site.nodes[node]["nodetype"], self.request
        request |= {"lastnodeid": request["currentnodeid"], "lastnodetype": request["currentnodetype"]}
        request |= {"currentnodeid": node, "currentnodetype": kind, "status": exit_name, "lastoperator": actor}
        request |= stamp("lastoperate", at)
        receivers = self._operators(node)
        for person in receivers:
            self._hand_to(person, ARCHIVED if kind == "3" else WAITING, at, marks)
        self.logs[-1]["receivedpersons"] = ",".join(self._name(person) for person in receivers)
        for visit in self.visits:
            visit["iscomplete"] = int(kind == "3")

    def receive(self, person: int, state: str, at: datetime, usertype: int = 0, **marks: Any) -> Row:
        for earlier in self.visits:
            if (earlier["userid"], earlier["usertype"]) == (person, usertype):
                earlier["islasttimes"] = 0
        workflow = self.site.workflows[self.request["workflowid"]]
        place = {"workflowid": workflow["id"], "workflowtype": workflow["workflowtype"], **stamp("receive", at)}
        place |= {"nodeid": self.request["currentnodeid"], "iscomplete": int(self.request["currentnodetype"] == "3")}
        who = {"userid": person, "usertype": usertype, "agenttype": "0", "agentorbyagentid": -1}
        self.visits.append({"isremark": state, "islasttimes": 1, "viewtype": 0, **who, **place, **marks})
        return self.visits[-1]

    def log(self, person: int, kind: str, remark: str, at: datetime, **more: Any) -> None:
        department = self.site.department_of(person)
        actor = {"operator": person, "operatortype": 0, "operatordept": department, **stamp("operate", at)}
        place = {"workflowid": self.request["workflowid"], "nodeid": self.request["currentnodeid"], "destnodeid": 0}
        self.logs.append({"logtype": kind, "remark": remark, "agenttype": "0", **actor, **place, **more})

    def _waiting(self) -> list[Row]:
        return [visit for visit in self.visits if visit["isremark"] in _UNDECIDED and visit["usertype"] == 0]

    def _decide(self, person: int, kind: str, remark: str, way: Row, at: datetime) -> None:
        visit = next(visit for visit in self._waiting() if visit["userid"] == person)
        visit |= {"isremark": HANDLED, "preisremark": visit["isremark"], "viewtype": -2, **stamp("operate", at)}
        delegation = {key: visit[key] for key in ("agenttype", "agentorbyagentid")}
        self.log(person, kind, remark, at, destnodeid=way["destnodeid"], **delegation)

    def _hand_to(self, person: int, state: str, at: datetime, marks: Row) -> None:
        day = at.date().isoformat()
        for rule in self.site.agents[self.request["workflowid"]] if state == WAITING else []:
            in_force = rule["agenttype"] == "1" and (rule["begindate"] or day) <= day <= (rule["enddate"] or day)
            if rule["beagenterid"] == person and in_force:
                self.receive(person, HANDLED, at, agenttype="1", agentorbyagentid=rule["agenterid"])
                self.receive(rule["agenterid"], state, at, agenttype="2", agentorbyagentid=person, **marks)
                return
        self.receive(person, state, at, **marks)

    def _operators(self, node: int) -> Iterable[int]:
        rule, creator = self.site.rules[node], self.request["creater"]
        if rule["type"] == NAMED_PEOPLE:
            return [int(row["objid"]) for row in self.site.named[str(rule["id"])] or [rule]]
        if rule["type"] == FORM_FIELD:
            return [int(self.values.get(self.site.fields[rule["objid"]]["fieldname"]) or creator)]
        if rule["type"] == CREATORS_MANAGER and (row := self.site.person(creator)):
            return [row["managerid"] or creator]
        return [creator]

    def _holds(self, condition: str | None) -> bool:
        """The demo's conditions all read like 报销金额 > 5000."""
        if not (parts := re.fullmatch(r"(\w+) (>|<=) (\d+)", condition or "")):
            return True
        form = self.site.workflows[self.request["workflowid"]]["formid"]
        fields = (each for each in self.site.fields.values() if each["billid"] == form and not each["viewtype"])
        column = next(
            (each["fieldname"] for each in fields if self.site.labels.get(each["fieldlabel"]) == parts[1]), ""
        )
        amount = float(str(self.values.get(column) or 0).replace(",", ""))
        return (amount > int(parts[3])) == (parts[2] == ">")

    def _name(self, person: int) -> str:
        return unpack(row["lastname"] or "") if (row := self.site.person(person)) else "系统管理员"


def _close(visit: Row) -> None:
    visit |= {"isremark": HANDLED, "preisremark": visit["isremark"]}
