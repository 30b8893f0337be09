"""The demo company's workflow definitions."""

from dataclasses import dataclass
from itertools import pairwise

from demo.e9 import schema
from demo.e9.organisation import Staff
from demo.e9.rows import Rows

# workflow_groupdetail.type
NAMED_PERSON, FORM_FIELD, CREATOR, CREATORS_MANAGER = 3, 5, 17, 18

_RULES = {"creator": CREATOR, "manager": CREATORS_MANAGER, "colleague": FORM_FIELD}
_BOSS = ("部门经理审批", "manager")
_VP = ("副总审批", "@vp")

# Category, name, number prefix, subjects, then each node with who acts there: a rule, @login or a department's head.
_DEFINITIONS = [
    ("人事", "请假申请", "QJ", "年假2天 事假1天 病假1天 调休半天 年假5天", [_BOSS, ("人事备案", "@hr")]),
    ("人事", "出差申请", "CC", "深圳客户拜访 苏州工厂验收 北京行业展会 成都项目交付", [_BOSS]),
    ("财务", "费用报销", "BX", "差旅费 业务招待费 办公用品 培训费 市内交通费", [_BOSS, ("财务审核", "财务部")]),
    ("采购", "采购申请", "CG", "伺服电机 测试服务器 示波器 包装材料", [_BOSS, ("采购询价", "@buyer"), _VP]),
    ("行政", "印章使用申请", "YZ", "销售合同 投标文件 授权委托书", [_BOSS, ("行政用印", "行政部")]),
    ("信息", "系统权限申请", "QX", "ERP账号 VPN 代码仓库", [_BOSS, ("管理员开通", "@oaadmin")]),
    (
        "研发",
        "技术方案评审",
        "PS",
        "网关固件升级 产线数据采集 客户门户改版 能耗看板",
        [("同行评审", "colleague"), _BOSS],
    ),
    ("行政", "工作联系单", "LX", "展会样机准备 客户现场支持 季度盘点 新人带教", [("协办人确认", "colleague"), _BOSS]),
]


@dataclass(frozen=True)
class Node:
    id: int
    kind: str  # workflow_flownode.nodetype
    rule: int
    person: int | None


@dataclass(frozen=True)
class Workflow:
    id: int
    category: int
    name: str
    prefix: str
    subjects: list[str]
    nodes: list[Node]


def exit_name(node: Node) -> str:
    return "提交" if node.kind == "0" else "批准"


def add_workflows(rows: Rows, staff: Staff) -> list[Workflow]:
    names = dict.fromkeys(definition[0] for definition in _DEFINITIONS)
    categories = {name: rows.add(schema.workflow_type, typename=name)["id"] for name in names}
    workflows = []
    for category, name, prefix, subjects, steps in _DEFINITIONS:
        base = rows.add(schema.workflow_base, workflowname=name, workflowtype=categories[category], isvalid="1")
        route = [("0", "申请人", "creator"), *(("1", *step) for step in steps), ("3", "归档", "creator")]
        nodes = [_add_node(rows, staff, base["id"], order, *step) for order, step in enumerate(route)]
        for node, following in pairwise(nodes):
            link = {"nodeid": node.id, "destnodeid": following.id, "linkname": exit_name(node)}
            rows.add(schema.workflow_nodelink, workflowid=base["id"], **link)
        workflows.append(Workflow(base["id"], categories[category], name, prefix, subjects.split(), nodes))
    return workflows


def _add_node(rows: Rows, staff: Staff, workflow: int, order: int, kind: str, name: str, who: str) -> Node:
    ends = {"isstart": str(int(kind == "0")), "isend": str(int(kind == "3"))}
    node = rows.add(schema.workflow_nodebase, nodename=name, **ends)["id"]
    rows.add(schema.workflow_flownode, workflowid=workflow, nodeid=node, nodetype=kind, nodeorder=order)
    group = rows.add(schema.workflow_nodegroup, nodeid=node, groupname=name)["id"]
    rule = _RULES.get(who, NAMED_PERSON)
    detail = rows.add(schema.workflow_groupdetail, groupid=group, type=rule)["id"]
    if rule != NAMED_PERSON:
        return Node(node, kind, rule, None)
    person = (staff.by_login[who[1:]] if who.startswith("@") else staff.heads[who])["id"]
    rows.add(schema.workflow_hrmoperator, groupdetailid=str(detail), groupid=str(group), objid=str(person))
    return Node(node, kind, rule, person)
