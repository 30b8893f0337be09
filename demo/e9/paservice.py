"""E9's workflow endpoints, as changes to the demo database."""

import base64
import json
from collections.abc import Callable
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from demo.e9 import schema
from demo.e9.company import TIMEZONE
from demo.e9.engine import CONSULT, HAND_OVER, SHARE, Case, Site
from demo.e9.hrm import hrmresource
from demo.e9.office import tables
from demo.e9.replies import FailureError, Reply, answer
from demo.e9.rows import Row

_requests, _visits, _logs = schema.workflow_requestbase, schema.workflow_currentoperator, schema.workflow_requestlog
_bills, _details = schema.workflow_bill, schema.workflow_billdetailtable


class PaService:
    """One call, by one person, in one transaction."""

    def __init__(self, db: sa.Connection, person: int) -> None:
        self._db, self._person, self._now = db, person, datetime.now(TIMEZONE)
        self.site = Site(lambda table: self._rows(table.select()), self._employee)

    def endpoint(self, name: str) -> Callable[[Row], Reply | int] | None:
        endpoints: dict[str, Callable[[Row], Reply | int]] = {
            "doCreateRequest": self._create,
            "submitRequest": self._submit,
            "rejectRequest": self._reject,
            "withdrawRequest": self._withdraw,
            "forwardRequest": self._forward,
            "getToDoWorkflowRequestCount": self._count_todos,
        }
        return endpoints.get(name)

    def _create(self, fields: Row) -> Reply:
        workflow = self.site.workflows.get(_number(fields.get("workflowId")))
        if not workflow or workflow["isvalid"] != "1" or (form := self._form(workflow)) is None:
            raise FailureError("PARAM_ERROR", {"workflowId": _number(fields.get("workflowId"))})
        if not fields.get("requestName"):
            raise FailureError("PARAM_ERROR", {"requestName": "流程标题不允许为空"})
        if not fields.get("mainData"):
            raise FailureError("PARAM_ERROR", {"mainData": "新建流程主表数据不允许为空"})
        options = fields.get("otherParams") or {}
        if options.get("isVerifyPer") != "0" and not self.site.may_start(workflow["id"], self._person):
            raise FailureError("NO_PERMISSION")
        pairs = [self._uploaded(workflow["formid"], pair) for pair in fields["mainData"]]
        values, submits = _values(form, pairs), options.get("isnextflow") != "0"
        request_id = self._db.execute(sa.select(sa.func.max(_requests.c.requestid))).scalar_one() + 1
        columns = {"requestid": request_id, "requestname": fields["requestName"]}
        columns["requestlevel"] = _number(fields.get("requestLevel"))
        case = Case.draft(self.site, workflow["id"], self._person, values, self._now, **columns)
        if workflow["issavecheckform"] == "1":
            self._check_required(case)
        self._db.execute(_requests.insert().values(case.request))
        main = self._db.execute(form.insert().values(requestid=request_id, **values)).lastrowid
        details = _details.select().where(_details.c.billid == workflow["formid"])
        by_name = {row["tablename"]: self._table(row["tablename"]) for row in self._rows(details)}
        for detail in fields.get("detailData") or []:
            if (table := by_name.get(detail.get("tableDBName"))) is None:
                raise FailureError("PARAM_ERROR", {"detailData": "明细表不存在"})
            for record in detail["workflowRequestTableRecords"]:
                line = _values(table, record["workflowRequestTableFields"])
                self._db.execute(table.insert().values(mainid=main, **line))
        if submits and not case.submit(self._person, fields.get("remark", ""), self._now):
            raise FailureError("FAIL")
        return self._save(case) | {"data": {"requestid": request_id}}

    def _uploaded(self, form: int, pair: Row) -> Row:
        """An attachment field is sent files, and stores the ids of the documents that they become."""
        name, value = pair.get("fieldName"), pair.get("fieldValue")
        kinds = {
            each["fieldname"]: each["fieldhtmltype"] for each in self.site.fields.values() if each["billid"] == form
        }
        if kinds.get(name) != "6" or not value:
            return pair
        try:
            files = json.loads(value) if isinstance(value, str) else value
            return pair | {"fieldValue": ",".join(str(self._document(**file)) for file in files)}
        except (ValueError, TypeError):
            raise FailureError("PARAM_ERROR", {f"error_param_{name}": "附件上传失败"}) from None

    def _document(self, **file: str) -> int:
        """Only the file's name is kept. E9 would also fetch a URL, which the demo never does."""
        kind, _, content = file.get("filePath", "").partition(":")
        if kind != "base64" or not base64.b64decode(content, validate=True) or not (name := file.get("fileName")):
            raise ValueError("not a named file in base64")
        owner = {"doccreaterid": self._person, "ownerid": self._person, "doccreatedate": str(self._now.date())}
        document = self._db.execute(tables.docdetail.insert().values(docsubject=name, docstatus="1", **owner)).lastrowid
        image = self._db.execute(tables.imagefile.insert().values(imagefilename=name)).lastrowid
        self._db.execute(tables.docimagefile.insert().values(docid=document, imagefileid=image, versionid=1))
        return document

    def _submit(self, fields: Row) -> Reply:
        case = self._held(fields)
        if str((fields.get("otherParams") or {}).get("judgeFormMustInput")) == "1":
            self._check_required(case)
        if not case.submit(self._person, fields.get("remark", ""), self._now):
            raise FailureError("FAIL")
        return self._save(case)

    def _reject(self, fields: Row) -> Reply:
        case = self._held(fields)
        if not case.reject(self._person, fields.get("remark", ""), self._now):
            raise FailureError("FAIL")
        return self._save(case)

    def _withdraw(self, fields: Row) -> Reply:
        case = self._case(fields)
        if case.request["creater"] != self._person or not case.withdraw(fields.get("remark", ""), self._now):
            raise FailureError("NO_PERMISSION")
        return self._save(case)

    def _forward(self, fields: Row) -> Reply:
        way = _number(fields.get("forwardFlag"))
        people = [_number(each) for each in str(fields.get("forwardResourceIds", "")).split(",")]
        if way not in (SHARE, CONSULT, HAND_OVER):
            raise FailureError("PARAM_ERROR", {"forwardFlag": way})
        if not all(map(self.site.is_employed, people)) or (way == HAND_OVER and len(people) > 1):
            raise FailureError("PARAM_ERROR", {"forwardResourceIds": fields.get("forwardResourceIds")})
        case = self._case(fields) if way == SHARE else self._held(fields)
        if not case.forward(self._person, way, people, fields.get("remark", ""), self._now):
            raise FailureError("NO_PERMISSION")
        return self._save(case)

    def _count_todos(self, fields: Row) -> int:
        theirs = sa.and_(_visits.c.userid == self._person, _visits.c.usertype == 0, _visits.c.islasttimes == 1)
        about = (
            _requests.c.deleted,
            _requests.c.currentstatus,
            _requests.c.creater,
            _requests.c.workflowid.label("runs_on"),
        )
        listed = {key for key, workflow in self.site.workflows.items() if workflow["isvalid"] in ("1", "3")}
        rows = self._rows(
            sa.select(_visits, *about).join(_requests, _requests.c.requestid == _visits.c.requestid).where(theirs)
        )
        return sum(
            (row["isremark"] in ("1", "5", "7", "8", "9", "11") or (row["isremark"] == "0" and not row["takisremark"]))
            and not row["deleted"]
            and row["runs_on"] in listed
            and (row["currentstatus"] in (None, -1) or (row["currentstatus"], row["creater"]) == (0, self._person))
            for row in rows
        )

    def _held(self, fields: Row) -> Case:
        if self._person not in (case := self._case(fields)).holders:
            raise _not_theirs()
        return case

    def _case(self, fields: Row) -> Case:
        request_id = _number(fields.get("requestId"))
        if not (found := self._rows(_requests.select().where(_requests.c.requestid == request_id))):
            raise FailureError("PARAM_ERROR", {"requestId": request_id})
        form = self._form(self.site.workflows[found[0]["workflowid"]])
        stored = [] if form is None else self._rows(form.select().where(form.c.requestid == request_id))
        visits = self._rows(_visits.select().where(_visits.c.requestid == request_id).order_by(_visits.c.id))
        if found[0]["deleted"] or found[0]["currentstatus"] in (0, 1):
            raise _not_theirs()
        return Case(self.site, found[0], stored[0] if stored else {}, visits)

    def _form(self, workflow: Row) -> sa.Table | None:
        """The main table, as the database has it now. A legacy form has none."""
        bills = self._rows(_bills.select().where(_bills.c.id == workflow["formid"]))
        return self._table(bills[0]["tablename"]) if bills and workflow["isbill"] == "1" else None

    def _table(self, name: str) -> sa.Table:
        return sa.Table(name, sa.MetaData(), autoload_with=self._db)

    def _check_required(self, case: Case) -> None:
        if missing := self.site.missing(case.request["currentnodeid"], case.values):
            raise FailureError("FAIL", msgInfo={"detail": "、".join(f"“{label}”" for label in missing) + "未填写"})

    def _save(self, case: Case) -> Reply:
        key = {"requestid": case.request["requestid"]}
        self._db.execute(_requests.update().where(_requests.c.requestid == key["requestid"]).values(case.request))
        for visit in case.visits:
            change = _visits.update().where(_visits.c.id == visit["id"]) if "id" in visit else _visits.insert()
            self._db.execute(change.values(visit | key))
        for log in case.logs:
            self._db.execute(_logs.insert().values(log | key))
        return answer()

    def _employee(self, person: int) -> Row | None:
        return next(iter(self._rows(hrmresource.select().where(hrmresource.c.id == person))), None)

    def _rows(self, select: sa.Select[Any]) -> list[Row]:
        result = self._db.execute(select)
        names = list(result.keys())
        return [dict(zip(names, row, strict=True)) for row in result.all()]


def _not_theirs() -> FailureError:
    return FailureError("NO_PERMISSION", {"isremark": 2}, msgType="NO_REQUEST_SUBMIT_PERMISSION")


def _number(value: object) -> int:
    return int(str(value)) if str(value).isdecimal() else 0


def _values(table: sa.Table, pairs: list[Row]) -> Row:
    """Text that does not fit its column fails inside E9, as any database error would."""
    values: Row = {}
    for pair in pairs:
        name, text = pair.get("fieldName", ""), pair.get("fieldValue")
        if not name and text is None:  # what a build that reads only JSON makes of a form post
            continue
        if name in ("id", "requestid", "mainid") or name not in table.columns:
            raise FailureError("PARAM_ERROR", {f"error_param_{name}": text})
        try:
            values[name] = table.columns[name].type.python_type(text) if text else None
        except (ValueError, ArithmeticError):
            raise FailureError("SYSTEM_INNER_ERROR") from None
    return values
