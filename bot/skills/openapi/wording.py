"""What a spec says only in words: a field's label, what its codes mean, and whether a GET changes something."""

import re
from typing import Any

from bot.skills.openapi.spec import Node, Operation, listed, mapping

_MARKUP = re.compile(r"</?[A-Za-z][^<>]*>|[*`]")
_MEANING = re.compile(
    r"(?<![A-Za-z0-9_.])(?P<code>-?\d{1,5}|[A-Za-z][A-Za-z0-9_]*)"
    r"(?P<sign> ?(?:->|=>|[-:：=.、(（]|表示|代表|为) ?| ?)(?P<word>[A-Za-z]*[一-鿿]+)"
)
_A_QUANTITY = re.compile(r"[到至个位条天元万次秒岁年月日页字]|分钟|小时|开始|以[上下内]")
_SECRET = re.compile(r"(token|secret|password|passwd|pwd|salt|apikey|appkey|accesskey|signature|authorization)$|^sign$")
_MAY_BE_SECRET = re.compile(r"(key|ticket|session|sessionid|cookie|jwt|auth)$|^sid$")
_SHOWN_SECRET = re.compile(
    r"""((?:bearer |basic |(?:token|secret|password|key|ticket|session_?id|authorization)["']? ?[=:：] ?["']?))"""
    r"(?=[a-z_.~+/=-]*\d|[\w.~+/=-]{20})[\w.~+/=-]{6,}|\beyJ[\w.-]{10,}",
    re.IGNORECASE | re.ASCII,
)

_CHANGES = re.compile(
    r"(?:batch|do|force)?(delete|remove|reset|export|update|logout|destroy)[a-z]*"
    r"|drop|erase|truncate|flush|kill|del|add|create|insert|save|edit|modify|change|set|clear|clean"
    r"|cancel|close|approve|reject|submit|send|push|import|sync|synch|refresh|reload|enable|disable|lock|unlock|bind"
    r"|unbind|run|execute|start|stop|restart|pause|resume|trigger|publish|revoke|kick|generate|confirm|toggle|purge"
)
_SURE_CHANGES = re.compile("删|销毁|导出|重置|清空|清除|移除|注销|强退|作废|[并且]")
_LIKELY_CHANGES = re.compile(
    "新增|新建|添加|创建|保存|修改|编辑|更新|变更|设置|取消|关闭|撤销|撤回|提交|审批|审核|驳回|发送|推送|导入|同步|刷新|清理"
    "|启用|停用|禁用|锁定|解锁|绑定|解绑|执行|启动|停止|暂停|恢复|触发|发布|生成|确认|标记|退出|退款|上架|下架|领取|签到"
    "|支付|付款|发货|转账|充值|冻结|解冻"
)
_STARTS_WITH_A_VERB = re.compile(
    "新增|新建|添加|创建|保存|修改|编辑|更新|取消|刷新|同步|清理|生成|标记"
)  # 审批 may be a noun
_LOOKS_UP = re.compile("查询|获取|查看|搜索|(列表|详情|记录|统计|明细)$")


def one_line(text: Any, longest: int = 200) -> str:
    """Without markup, or the token of a sample request."""
    line = " ".join(_MARKUP.sub(" ", str(text or "")[: longest * 10]).split())
    return _SHOWN_SECRET.sub(r"\1…", line)[:longest]


def folded(name: str) -> str:
    """One spelling for pageNum, page_num and page-num."""
    return re.sub(r"[-_]", "", name).lower()


def words_in(text: str) -> list[str]:
    """The English words of a path or a camel-case name."""
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+(?![a-z])", text)]


def is_secret(name: str) -> bool:
    return bool(_SECRET.search(folded(name))) and "page" not in name.lower()


def may_be_secret(name: str) -> bool:
    """For a value that the spec has saved, where a doubt is reason enough not to copy it."""
    return is_secret(name) or bool(_MAY_BE_SECRET.search(folded(name)))


def label_of(schema: Node) -> str:
    """What people call a field: its description, up to any explanation. Empty if it has none."""
    text = one_line(schema.get("description") or schema.get("title"))
    if meanings(schema) and (first := _MEANING.search(text)):
        text = text[: first.start()]
    return re.split(r"[，。；：,;:(（\[【]|(?<=[一-鿿]) ", text)[0].strip()[:20]


def meanings(schema: Node) -> dict[int | str, str]:
    """Each code and its word, from 状态（0正常 1停用） and the like. Empty unless the list reads both ways."""
    allowed = {str(code) for code in listed(schema.get("enum"))}
    pairs = _declared(schema) or _described(
        one_line(f"{schema.get('title', '')} {schema.get('description', '')}", 500), allowed
    )
    words = dict(pairs)
    if len(set(words.values())) < max(len(pairs), 2) or not allowed <= words.keys():
        return {}
    is_numeric = schema["type"] in ("integer", "number") and all(re.fullmatch(r"-?\d+", code) for code in words)
    return {int(code) if is_numeric else code: word for code, word in pairs}


def _declared(schema: Node) -> list[tuple[str, str]]:
    entries = [mapping(entry) for entry in listed(schema.get("x-apifox-enum"))]
    words = {str(entry.get("value")): entry.get("description") or entry.get("name") for entry in entries}
    words |= mapping(mapping(schema.get("x-apifox")).get("enumDescriptions"))
    words |= zip(map(str, listed(schema.get("enum"))), listed(schema.get("x-enum-descriptions")), strict=False)
    return [(code, one_line(word, 20)) for code, word in words.items() if word]


def _described(text: str, allowed: set[str]) -> list[tuple[str, str]]:
    def is_a_code(found: re.Match[str]) -> bool:
        code = found["code"]
        if allowed:
            return code in allowed
        if found["sign"].strip():
            return code.upper() == code
        return (len(code) == 1 or code.lstrip("-").isdecimal()) and not _A_QUANTITY.match(found["word"])

    return [(found["code"], found["word"]) for found in _MEANING.finditer(text) if is_a_code(found)]


def suggests_a_change(operation: Operation) -> bool:
    """In doubt it does: a needless card costs a press, and a missing one costs data."""
    summary = one_line(operation.node.get("summary") or operation.node.get("description"))
    named = [re.sub(r"\{[^}]*\}", "", operation.path), summary, str(operation.node.get("operationId", ""))]
    if any(_CHANGES.fullmatch(word) for text in named for word in words_in(text)):
        return True
    chinese = f"{operation.path} {summary}"
    looks_up = _LOOKS_UP.search(summary) and not _STARTS_WITH_A_VERB.match(summary)
    return bool(_SURE_CHANGES.search(chinese) or (_LIKELY_CHANGES.search(chinese) and not looks_up))
