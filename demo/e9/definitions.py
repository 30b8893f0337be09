"""The demo company's workflows, as its OA administrator would list them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from demo.e9 import papers
from demo.e9.forms import Form


@dataclass(frozen=True)
class Step:
    """`who` is `manager`, `creator`, `field:LABEL`, or people: @login, a department's head, `DEPARTMENT+` a member."""

    name: str
    who: str
    only_if: str = ""  # such as 报销金额 > 5000; otherwise the step is skipped
    all_sign: bool = False  # 会签, where nobody sees the others' comments
    hides: Sequence[str] = ()
    fills: Sequence[str] = ()  # fields that only this step sees and edits
    may_return: bool = True
    slow: bool = False


@dataclass(frozen=True)
class Definition:
    category: str
    name: str
    prefix: str  # of its requests' numbers
    form: Form | None  # None is a legacy form
    steps: Sequence[Step]
    share: int = 4  # of the generated history
    isvalid: str = "1"
    version: int | None = None
    open_to: str = ""  # the one department that may start it
    checks_on_save: bool = False
    script: str | None = None


_BOSS = Step("部门经理审批", "manager")
_EXPENSES = Definition(
    "财务",
    "费用报销",
    "BX",
    papers.EXPENSES,
    [replace(_BOSS, hides=["收款账号"]), Step("财务审核", "财务部 财务部+", fills=["凭证号"], slow=True)],
)
_LARGE_EXPENSES = Step("副总审批", "@vp", only_if="报销金额 > 5000", hides=["收款账号"])

DEFINITIONS = [
    Definition("人事", "请假申请", "QJ", papers.LEAVE, [_BOSS, Step("人事备案", "@hr", fills=["人事备注"])]),
    Definition("人事", "~`~`7 出差申请`~`8 Business trip`~`~", "CC", papers.TRIP, [_BOSS]),
    Definition("人事", "外出登记", "WC", papers.TRIP, [_BOSS], share=1),
    Definition("人事", "加班申请", "JB", papers.OVERTIME, [_BOSS], share=0, isvalid="0"),
    replace(_EXPENSES, isvalid="3", share=0),
    replace(_EXPENSES, version=2, steps=[*_EXPENSES.steps, _LARGE_EXPENSES]),
    Definition(
        "采购",
        "采购申请",
        "CG",
        papers.PURCHASE,
        [_BOSS, Step("采购询价", "@buyer", slow=True), Step("副总审批", "@vp")],
    ),
    Definition(
        "采购",
        "合同评审",
        "HT",
        papers.CONTRACT,
        [Step("部门会签", "质量部 售后服务部", all_sign=True), Step("合同登记", "总经办+", fills=["合同编号"])],
        share=0,
        script="/custom/contract.jsp",
    ),
    Definition(
        "行政",
        "XZ-03印章使用申请",
        "YZ",
        papers.SEAL,
        [_BOSS, Step("行政用印", "行政部", may_return=False)],
        checks_on_save=True,
    ),
    Definition("行政", "用车申请", "YC", None, [_BOSS], share=1),
    Definition("行政", "工作联系单", "LX", papers.LIAISON, [Step("协办人确认", "field:协办人"), _BOSS], share=12),
    Definition("信息", "系统权限申请", "QX", papers.ACCESS, [_BOSS, Step("管理员开通", "@oaadmin")]),
    Definition("研发", "技术方案评审", "PS", papers.REVIEW, [Step("同行评审", "field:评审人"), _BOSS], share=12),
    Definition("生产", "生产领料单", "LL", papers.MATERIAL, [_BOSS], share=1, open_to="生产部"),
]
