"""The requests that the demo's logins ask about, and the odd ones that any real E9 holds."""

from datetime import date, datetime, timedelta

from demo.e9 import schema
from demo.e9.engine import COPIED, FORWARDED, WAITING, Case
from demo.e9.organisation import Staff
from demo.e9.requests import TO_THE_END, History
from demo.e9.rows import Row, Rows
from demo.e9.workflows import Workflow, member_of

_SYSADMIN: Row = {"id": 1, "lastname": "系统管理员"}


def add_delegation(rows: Rows, staff: Staff, workflows: list[Workflow], now: datetime) -> None:
    """The head of 行政部 is away, and a colleague handles the seal."""
    rows.add(
        schema.workflow_agent,
        workflowid=_named(workflows, "XZ-03印章使用申请").id,
        beagenterid=staff.heads["行政部"]["id"],
        agenterid=member_of(staff, "行政部")["id"],
        begindate=f"{now - timedelta(days=10):%Y-%m-%d}",
        enddate=f"{now + timedelta(days=20):%Y-%m-%d}",
        agenttype="1",
    )


def add_cases(history: History) -> None:
    cases = _Cases(history)
    cases.odd_ones()
    cases.sent_to_the_employee()
    cases.started_by_the_employee()
    cases.supervised()


def _named(workflows: list[Workflow], name: str, isvalid: str = "1") -> Workflow:
    return next(each for each in workflows if each.name == name and each.definition.isvalid == isvalid)


class _Cases:
    def __init__(self, history: History) -> None:
        self._history = history
        self._employee, self._manager = (history.staff.by_login[login] for login in ("employee", "manager"))
        self._teammate = member_of(history.staff, "软件研发部")

    def odd_ones(self) -> None:
        history, manager = self._history, self._manager["id"]
        self._start("费用报销", 33, TO_THE_END, self._teammate, isvalid="3")
        self._start("费用报销", 26, 1, self._teammate, isvalid="3")
        self._start("加班申请", 45, 1, self._teammate, isvalid="0")
        self._start("请假申请", 50, TO_THE_END, self._teammate).values["qjlx"] = 3  # an option that is now retired
        self._start("用车申请", 16, 1, self._teammate)
        self._start("XZ-03印章使用申请", 6, 2)  # reaches the delegate
        self._start("合同评审", 17, 2, history.staff.by_login["buyer"])  # one of two has signed
        self._start("合同评审", 24, 3, history.staff.by_login["buyer"])  # needs a field that only E9 can fill

        twice = self._start("外出登记", 40, 1, self._teammate)
        twice.log(manager, "1", "先存一下，还没想好", history.soon(twice))
        twice.reject(manager, "<p>请补充<b>同行人</b>&nbsp;再提交</p>", history.soon(twice))
        history.advance(twice)
        history.advance(twice)

        forced = self._start("采购申请", 38, 2, self._teammate)
        forced.log(_SYSADMIN["id"], "e", "供应商停产，流程终止", at := history.soon(forced))
        forced.move(_SYSADMIN["id"], _named(history.workflows, "采购申请").nodes[-1], "强制归档", at)

        asking = self._start("系统权限申请", 12, 1, self._teammate)
        asking.visits[-1]["takisremark"] = -2
        asking.log(manager, "a", "这个权限会不会太大？", at := history.soon(asking), receivedpersons="吴敏")
        asking.receive(history.staff.by_login["oaadmin"]["id"], FORWARDED, at, takisremark=2)

        # Customers are numbered apart from staff, so this one has the employee's id and is someone else.
        visited = self._start("外出登记", 3, TO_THE_END)
        visited.receive(self._employee["id"], WAITING, history.soon(visited), usertype=1)

    def sent_to_the_employee(self) -> None:
        history, employee = self._history, self._employee
        self._start("工作联系单", 28, TO_THE_END, colleague=employee)
        self._start("技术方案评审", 14, 2, self._teammate, employee)
        copied = self._start("技术方案评审", 9, TO_THE_END, self._teammate)
        copied.receive(employee["id"], COPIED, history.soon(copied))
        self._start("工作联系单", 6, 1, _SYSADMIN, employee).visits[-1]["isprocessed"] = "3"
        for days_ago, name in ((4, "技术方案评审"), (3, "工作联系单"), (2, "技术方案评审"), (1, "工作联系单")):
            self._start(name, days_ago, 1, colleague=employee)

    def started_by_the_employee(self) -> None:
        history, employee = self._history, self._employee
        self._start("外出登记", 30, 1, employee).request["deleted"] = 1
        self._start("用车申请", 25, 1, employee).request["currentstatus"] = 1  # cancelled
        self._start("出差申请", 20, TO_THE_END, employee)
        self._start("采购申请", 15, 1, employee).request["currentstatus"] = 0  # paused
        returned = self._start("系统权限申请", 11, 1, employee)
        returned.reject(self._manager["id"], "请写明使用期限", history.soon(returned))
        self._start("XZ-03印章使用申请", 8, 0, employee)  # a draft
        self._start("费用报销", 5, 2, employee).request |= {"deleted": 0, "currentstatus": -1}
        leave = self._start("请假申请", 1, 1, employee).values
        for column in ("ksrq", "jsrq"):  # far enough ahead that leave which a visitor tries out does not overlap it
            leave[column] = str(date.fromisoformat(leave[column]) + timedelta(weeks=10))

    def supervised(self) -> None:
        history, vp = self._history, self._history.staff.by_login["vp"]["id"]
        listed = [self._start("采购申请", days_ago, steps) for days_ago, steps in ((35, TO_THE_END), (13, 2), (7, 1))]
        for case in listed:
            keys = {key: case.request[key] for key in ("requestid", "workflowid")}
            for person in (vp, history.staff.by_login["oaadmin"]["id"]):
                history.rows.add(schema.workflow_superviseoperator, userid=person, usertype=0, **keys)
        urged = self._start("XZ-03印章使用申请", 18, 1)
        urged.log(vp, "s", "客户在等，请尽快处理", history.soon(urged))

    def _start(
        self,
        name: str,
        days_ago: int,
        steps: int,
        creator: Row | None = None,
        colleague: Row | None = None,
        isvalid: str = "1",
    ) -> Case:
        history = self._history
        creator = creator or history.rng.choice(history.juniors)
        return history.start(_named(history.workflows, name, isvalid), creator, days_ago, steps, colleague)
