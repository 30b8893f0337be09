"""What the request skills should answer, worked out in Python from whole tables."""

import re
from collections import defaultdict

from tests.skills.e9.staff import account, by_id, plain


class Flows:
    """Each request as its own row, with its `workflow`, `visits`, `logs` and `state` beside it."""

    def __init__(self, e9):
        self._e9 = e9
        self.people = by_id(e9, "hrmresource")
        self.nodes = {key: row["nodename"] for key, row in by_id(e9, "workflow_nodebase").items()}
        workflows, visits, logs = by_id(e9, "workflow_base"), defaultdict(list), defaultdict(list)
        for table, rows in (("workflow_currentoperator", visits), ("workflow_requestlog", logs)):
            for row in e9.table(table):
                rows[row["requestid"]].append(row)
        self.requests = [
            row
            | {
                "workflow": plain(workflows[row["workflowid"]]["workflowname"]),
                "isvalid": workflows[row["workflowid"]]["isvalid"],
                "visits": [visit for visit in visits[row["requestid"]] if visit["usertype"] == 0],
                "logs": logs[row["requestid"]],
                "state": _state(row),
            }
            for row in e9.table("workflow_requestbase")
            if not row["deleted"]
        ]

    def name(self, person):
        return plain(self.people[person]["lastname"]) if person in self.people else "系统管理员"

    def login(self, person):
        return self.people[person]["loginid"]

    def taken_part_in(self, login):
        """Each request merged with the person's last visit to it."""
        me = account(self._e9, login)["id"]
        mine = ((row, [visit for visit in row["visits"] if visit["userid"] == me]) for row in self.requests)
        return [row | max(visits, key=lambda visit: visit["id"]) for row, visits in mine if visits]

    def listed(self, login):
        """Those that E9's own lists may hold."""
        return [
            row
            for row in self.taken_part_in(login)
            if row["isvalid"] != "0"
            and row["state"] != "已撤销"
            and (row["state"] != "已暂停" or row["creater"] == row["userid"])
        ]

    def first(self, workflow, test=bool):
        return next(row for row in reversed(self.requests) if row["workflow"] == workflow and test(row))

    def started_by(self, login, workflow):
        return self.first(workflow, lambda row: row["creater"] != 1 and self.login(row["creater"]) == login)


def _state(request):
    if request["currentstatus"] in (0, 1):
        return ["已暂停", "已撤销"][request["currentstatus"]]
    at_start = "被退回" if request["status"] else "草稿"
    return {"0": at_start, "3": "已归档"}.get(request["currentnodetype"], "审批中")


def holders(request):
    return [visit["userid"] for visit in request["visits"] if visit["isremark"] == "0"]


def newest_first(requests, event):
    tie = "requestid" if event == "create" else "id"
    return sorted(requests, key=lambda row: (row[f"{event}date"], row[f"{event}time"], row[tie]), reverse=True)


def ids(requests):
    return [row["requestid"] for row in requests]


def listed_ids(e9, login, skill, **args):
    """The requests on all pages. The rows that 第2条 can mean must be the ones that the message links to."""
    found, page = [], 0
    while True:
        page += 1
        result = e9.call(login, skill, page=page, **args)
        assert result.success, result.message
        assert [ref.id for ref in result.rows] == re.findall(r"requestid=(\d+)", result.message)
        found += [int(ref.id) for ref in result.rows if ref.kind == "request"]
        if len(found) >= result.data["total"]:
            assert len(found) == result.data["total"]
            return found
