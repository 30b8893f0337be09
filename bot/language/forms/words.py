"""The everyday words around a form's values. None of them belongs to any one form."""

import re
from collections.abc import Sequence

from bot.language.forms.fields import fold

PAUSES = ",;。!?\n"
SKIP = re.compile(
    "(?:先|暂时?)?(?:没有|没|无|跳过|不填|不写|不用填?|不需要|空着|留空|不知道|不清楚|还?没定|不确定|待定)[了吧啊]?"
)
ENOUGH = re.compile("(?:其他的?|别的|剩下的)?(?:就这样|先这样|(?:先|直接)存(?:着|上|一?下|草稿)?|都不填|都跳过)[了吧]?")
CORRECTION = re.compile("不对|不是|错了|[说写填搞弄]错|[改换][成为到]|应该是|还是|^是|^改")
DENIED = re.compile("不是[^,;。]+?(?=[,;。]|而?是|$)|不[请休用][^,;。]{1,3}[假休章]了?")
MORE_OR_LESS = re.compile("(?:(?P<more>再?[加多]|再|延长)|少|减少?|缩短)[请休]?")
MEASURE = "公斤|千克|个人|[份台个件套米箱张本只支把盒包卷瓶双副块根条辆部吨批人位名次]"

_POLITE = "麻烦你?|请?[帮替给]我|帮忙|我们?|小办|你好|谢谢|不好意思"
_WISH = "想要?|需要|打算|准备|计划|申请|发起|新建|起草|提交|因为|由于|用于|用来|为了"
_CHANGE = "不对|[说写填搞弄]?错了|[改换][成为到]|应该是|还是|而?是"
_LEADING = re.compile(
    f"^(?:{_POLITE}|{_WISH}|{_CHANGE}|报?一下|一起|"
    "[这那有][份个张]|[的把,、: ]|要(?=去|回|带|参加)|[加和](?![班油工盖])|前?完成|做(?=..))+"
)
_TRAILING = re.compile(
    f"(?:{_POLITE}|{_WISH}|一下|花了|一?共|一式|加?盖|报[了掉]|[得的吧呀啊哈哦呢要请,、:~ ]|{_CHANGE})+$"
)
_EMPTY = re.compile(
    f"(?:{_POLITE}|{_WISH}|{_CHANGE}|一?[个下张份条]|单子|流程|草稿|[保暂]?存|草?拟|一共|总共|合计|左右|大概|预计|可以|开始|结束|出发|回来|返回"
    "|上班|一起|同行|时间|日期|开通|账号|手续|剩下|放在|之前|以前|[全整]天|[用盖敲]个?章"
    "|[请休歇连抵掉做发弄帮假要得去到从起在用提填写走办报开盖领借买补改和跟与找让坐乘花共就再先也都回单趟前给把"
    "了的吧吗呀啊哈哦呢嗯好行那]|\\W)*+"
)
# What people say, and a part of the option that they mean by it.
_HINTS = {
    "打车|打的|出租车|滴滴|网约车|地铁|公交|停车|过路|油费|加油|车费": ("市内交通", "交通", "车"),
    "机票|车票|高铁|动车|酒店|住宿|出差": ("住宿", "差旅", "交通"),
    "请客|宴请|请.{1,6}吃饭|客户.{0,4}[饭餐]": ("招待", "餐"),
    "[午晚聚工作]餐|餐费|饭": ("餐",),
    "文具|打印纸|硒鼓|墨盒": ("办公",),
    "话费|手机费|流量": ("通讯", "通信"),
    "课程|学费": ("培训",),
    "年休|带薪假": ("年假", "年休"),
    "年假": ("年休",),
    "生病|发烧|感冒|不舒服|住院": ("病假",),
    "补休|倒休|换休": ("调休",),
    "结婚": ("婚假",),
    "火车|动车|高铁": ("高铁", "火车"),
    "航班|机票|飞(?!机)": ("飞机",),
    "自驾|开车|大巴": ("自驾", "汽车"),
}


# What people say when they mean a kind of form, and a part of its name.
WISHES = {
    "[请休歇][了个]?[\\d一二两三四五六七八九十半]+个?(?:天|周|小时)|[产婚丧病事年]假|假条|来不了": "请假|休假",
    "不(?:过?来|去)(?:上班|公司)?了|生?病了|晚点儿?[到来]|晚到|要迟到|早点走|休息$": "请假|休假",
    "报[账消]|报(?:了|掉|一下)|要报$|垫[了付]|花了|先付|费用单": "报销",
    "差旅申请|驻场|往返|去.{2,8}(?:见客户|拜访|投标|验收|培训|展会)|飞.{2,8}(?:参加|开会)": "出差",
    "[盖敲用].{0,3}章|用印": "印章|用印|盖章",
    "公车|派.?车|借.{0,6}车": "用车",
    "请购|购买|要买|想买": "采购",
    "领用|领.{0,3}[支个本盒]": "领用|领料",
    "忘了?打卡|漏打?卡|补.{0,8}卡": "补卡|补签",
    "预支|备用金|借\\d": "借款",
    "公出": "外出",
}


def content(fragment: str) -> str:
    """What is left of some words without the asking and the politeness. It keeps the person's own characters."""
    folded = fold(fragment)
    if _EMPTY.fullmatch(folded):
        return ""
    return fragment[len(folded) - len(_LEADING.sub("", folded)) : len(_TRAILING.sub("", folded))]


def yes_or_no(answer: str) -> str | None:
    if re.fullmatch("(?:是|对|要|需要|有|好|true|1)[的了]?", fold(answer)):
        return "是"
    return "否" if re.fullmatch("(?:否|不[是要用]?|不需要|没有?|无|false|0)[的了]?", fold(answer)) else None


def spoken(name: str) -> str:
    """A pattern for a form's name that allows for a verb taken apart: 请两天假 and 盖个章."""
    if len(name) != 2:
        return re.escape(name)
    between = r"(?:[\d.一二两三四五六七八九十半个天周小时趟次下的\0]{0,8}|.{0,5}(?=[假章]))"
    return f"({re.escape(name[0])}){between}({re.escape(name[1])})"


def option_called(answer: str, options: Sequence[str]) -> str | None:
    """The option that is `answer`, or else the only one that holds it."""
    holding = [option for option in options if fold(answer) in fold(option)]
    return answer if answer in options else holding[0] if len(holding) == 1 else None


def hinted(text: str, options: Sequence[str], loosely: bool = True) -> str | None:
    """The one option that `text` suggests without naming it: 打车 suggests 市内交通费.

    `loosely`, any two characters of an option suggest it too: 招待 of 业务招待费.
    """
    if not options:
        return None
    parts = [part for said, meant in _HINTS.items() if re.search(said, text) for part in meant]
    if re.search("票|高铁|动车", text) and "住宿" in parts:
        parts.remove("住宿")
    for part in [*parts, *(re.findall(r"(?=([\u4e00-\u9fff]{2}))", text) if loosely else ())]:
        if len(found := [option for option in options if part in option]) == 1:
            return found[0]
    return None
