"""Writing the workflow definitions into E9's tables."""

from dataclasses import dataclass

from adapters.office.e9.names import unpack
from demo.e9 import papers, schema
from demo.e9.definitions import DEFINITIONS, Definition, Step
from demo.e9.engine import CREATOR, CREATORS_MANAGER, DEPARTMENT, EVERYONE, FORM_FIELD, NAMED_PEOPLE
from demo.e9.forms import add_form
from demo.e9.organisation import CAST, Staff
from demo.e9.rows import Row, Rows

_LEGACY_FORM = 7

FieldIds = dict[str, int]  # by label


@dataclass(frozen=True)
class Workflow:
    id: int
    definition: Definition
    nodes: list[int]

    @property
    def name(self) -> str:
        return unpack(self.definition.name)


def add_workflows(rows: Rows, staff: Staff) -> list[Workflow]:
    fields = {form.id: add_form(rows, form) for form in papers.FORMS.values()}
    names = dict.fromkeys(definition.category for definition in DEFINITIONS)
    categories = {name: rows.add(schema.workflow_type, typename=name, dsporder=n)["id"] for n, name in enumerate(names)}
    workflows = []
    for definition in DEFINITIONS:
        base = _add_base(rows, definition, categories[definition.category])
        ids = fields[definition.form.id] if definition.form else {}
        workflows.append(Workflow(base["id"], definition, _add_route(rows, staff, base["id"], definition, ids)))
    _add_lookups(rows, fields)
    _add_automation(rows, next(each for each in workflows if each.definition.form is papers.PURCHASE), fields)
    return workflows


def member_of(staff: Staff, department: str) -> Row:
    """Someone in the department who is neither its head nor one of the demo's logins."""
    head = staff.heads[department]
    team = (person for person in staff.everyone if person["departmentid"] == head["departmentid"])
    return next(person for person in team if person is not head and person["loginid"] not in CAST)


def _add_base(rows: Rows, definition: Definition, category: int) -> Row:
    base = rows.add(
        schema.workflow_base,
        workflowname=definition.name,
        workflowtype=category,
        formid=definition.form.id if definition.form else _LEGACY_FORM,
        isbill="1" if definition.form else "0",
        isvalid=definition.isvalid,
        version=definition.version,
        issavecheckform="1" if definition.checks_on_save else None,
        custompage=definition.script,
    )
    base["dsporder"] = base["id"]
    for version in rows.of(schema.workflow_base) if definition.version else []:
        if version["workflowname"] == definition.name:
            version["activeversionid"] = base["id"]
    return base


def _add_route(rows: Rows, staff: Staff, workflow: int, definition: Definition, fields: FieldIds) -> list[int]:
    steps = [Step("申请人", "", may_return=False), *definition.steps, Step("归档", "creator", may_return=False)]
    nodes = []
    for order, step in enumerate(steps):
        kind = "0" if not order else "3" if step is steps[-1] else "1"
        ends = {"isstart": str(int(kind == "0")), "isend": str(int(kind == "3")), "isreject": str(int(step.may_return))}
        nodes.append(node := rows.add(schema.workflow_nodebase, nodename=step.name, **ends)["id"])
        place = {"nodetype": kind, "nodeorder": order, "notseeeachother": "1" if step.all_sign else None}
        rows.add(schema.workflow_flownode, workflowid=workflow, nodeid=node, **place)
        _add_operators(rows, staff, node, step, definition, fields)
        _add_field_rights(rows, node, step, definition, fields)

    def link(start: int, end: int, name: str, **more: object) -> None:
        ends = {"nodeid": nodes[start], "destnodeid": nodes[end]}
        rows.add(schema.workflow_nodelink, workflowid=workflow, linkname=name, linkorder=end, **ends, **more)

    for order, step in enumerate(steps[:-1]):
        name, condition = "批准" if order else "提交", steps[order + 1].only_if
        link(order, order + 1, name, conditioncn=condition or None)
        if condition:
            link(order, order + 2, name, conditioncn=condition.replace(">", "<="))
        if step.may_return:
            link(order, 0, "退回", isreject="1")
    return nodes


def _add_operators(rows: Rows, staff: Staff, node: int, step: Step, definition: Definition, fields: FieldIds) -> None:
    if not step.who:
        only = definition.open_to and staff.heads[definition.open_to]["departmentid"]
        rule, target = (DEPARTMENT, only) if only else (EVERYONE, 0)
    elif step.who.startswith("field:"):
        rule, target = FORM_FIELD, fields[step.who.removeprefix("field:")]
    else:
        rule, target = {"creator": CREATOR, "manager": CREATORS_MANAGER}.get(step.who, NAMED_PEOPLE), 0
    group = rows.add(schema.workflow_nodegroup, nodeid=node, groupname=step.name)["id"]
    signing = str(int(step.all_sign))
    detail = rows.add(schema.workflow_groupdetail, groupid=group, type=rule, objid=target, signorder=signing)["id"]
    for who in step.who.split() if rule == NAMED_PEOPLE else []:
        person = member_of(staff, who[:-1]) if who.endswith("+") else staff.heads.get(who) or staff.by_login[who[1:]]
        rows.add(schema.workflow_hrmoperator, groupdetailid=str(detail), groupid=str(group), objid=str(person["id"]))


def _add_field_rights(rows: Rows, node: int, step: Step, definition: Definition, fields: FieldIds) -> None:
    filled_later = {label for each in definition.steps for label in each.fills}
    required = {field.label for field in definition.form.fields if field.required} if definition.form else set()
    for label, field_id in fields.items():
        edits = label in step.fills or (not step.who and label not in filled_later)
        sees = edits or (label not in filled_later and label not in step.hides)
        rights = {"isview": sees, "isedit": edits, "ismandatory": edits and label in required}
        rows.add(schema.workflow_nodeform, nodeid=node, fieldid=field_id, **{k: str(int(v)) for k, v in rights.items()})


def _add_lookups(rows: Rows, fields: dict[int, FieldIds]) -> None:
    for name in papers.VEHICLES:
        rows.add(schema.mode_selectitempagedetail, mainid=papers.VEHICLE_LIST, name=name)
    (title_field,) = add_form(rows, papers.PROJECTS).values()
    for name in papers.PROJECT_NAMES:
        rows.add(papers.PROJECTS.table, xmmc=name)
    browser = rows.add(schema.mode_custombrowser, formid=papers.PROJECTS.id)["id"]
    rows.add(schema.mode_browser, showname=papers.PROJECT_BROWSER, customid=browser)
    rows.add(schema.mode_custombrowserdspfield, customid=browser, fieldid=title_field, istitle="1")
    # Legacy forms number their fields apart, so one of their options can carry the id of a current field.
    twin = fields[papers.LEAVE.id]["请假类型"]
    rows.add(schema.workflow_selectitem, fieldid=twin, isbill=0, selectvalue=0, selectname="小轿车", listorder=9)


def _add_automation(rows: Rows, purchase: Workflow, fields: dict[int, FieldIds]) -> None:
    """Sums in the expense form, and in the purchase form each kind of linkage as well."""
    ids, expenses = fields[papers.PURCHASE.id], fields[papers.EXPENSES.id]
    rows.add(
        schema.workflow_formdetailinfo,
        formid=papers.EXPENSES.id,
        colcalstr=f"detailfield_{expenses['金额']}",
        maincalstr=f"mainfield_{expenses['报销金额']}=detailfield_{expenses['金额']}",
    )
    rows.add(
        schema.workflow_formdetailinfo,
        formid=papers.PURCHASE.id,
        rowcalstr=f"detailfield_{ids['金额']}=detailfield_{ids['数量']}*detailfield_{ids['单价']}",
        maincalstr=f"mainfield_{ids['总金额']}=detailfield_{ids['金额']}",
    )
    trigger = {"triggername": "带出申请部门", "triggerfieldname": f"field{ids['申请人']}", "type": "0"}
    entry = rows.add(schema.workflow_datainput_entry, workflowid=purchase.id, **trigger)["id"]
    lookup = rows.add(schema.workflow_datainput_main, entryid=entry, orderid=1)["id"]
    table = rows.add(schema.workflow_datainput_table, datainputid=lookup, tablename="hrmresource", alias="h")["id"]
    for role, column, label in ((1, "id", "申请人"), (2, "departmentid", "申请部门")):
        pair = {"dbfieldname": column, "pagefieldname": f"field{ids[label]}"}
        rows.add(schema.workflow_datainput_field, datainputid=lookup, tableid=table, type=role, **pair)
    switch = {"selectfieldid": f"{ids['采购方式']}_0", "selectfieldvalue": "1", "changefieldids": f"{ids['用途']}_0"}
    rows.add(schema.workflow_viewattrlinkage, workflowid=purchase.id, nodeid=purchase.nodes[0], viewattr="2", **switch)
    formula = {"fieldid": ids["申请日期"], "caltype": 3, "attrcontent": "doFieldDate([$currentdate$])"}
    rows.add(schema.workflow_nodefieldattr, formid=papers.PURCHASE.id, nodeid=purchase.nodes[0], **formula)
