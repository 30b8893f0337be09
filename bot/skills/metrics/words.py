"""Cutting a line into what its words mean to one metrics skill, with as little as possible left unknown."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from functools import cache

from bot.language import mentions, numerals
from bot.skills.arguments import fold
from bot.skills.metrics.calendar import DAY, MONTH, ON_PREVIOUS, QUARTER, WEEK, YEAR, YEAR_ON_YEAR
from bot.skills.metrics.definition import Metrics
from bot.skills.metrics.question import Value
from bot.skills.metrics.values import Fit, Values


class Kind(Enum):
    MEASURE = auto()
    DIMENSION = auto()
    GRAIN = auto()
    EACH = auto()
    VALUE = auto()
    PERIOD = auto()
    COMPARISON = auto()
    VERSUS = auto()
    RANK = auto()
    CHANGE = auto()
    COUNT = auto()
    THRESHOLD = auto()
    EXCEPT = auto()
    EXCEPTED = auto()
    SHARE = auto()
    PLACE = auto()
    TREND = auto()
    ALSO = auto()
    AND = auto()
    MINE = auto()
    ALL = auto()
    OTHERS = auto()
    FILLER = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Token:
    kind: Kind
    start: int
    end: int
    meaning: str = ""
    values: tuple[Value, ...] = ()
    fit: Fit = Fit.EXACT


UP, DOWN, FIRST, LAST = "up", "down", "first", "last"
NUMBER = rf"(?:\d[\d,]*(?:\.\d+)?[十百千万亿kw]*|{numerals.NUMERAL}+)"

_WHOLE = rf"{numerals.NUMERAL}{{1,4}}"
_AMOUNT = rf"-?{NUMBER} ?(?:%|块钱?|[元个件台单笔家人次])?"
_ONE_OF = "(?:[每各按分哪]一?个?|逐|按照)"
_LONGEST_VALUE = 60

# Words that ask or are polite. None may narrow a question, since these are the only ones that change nothing.
_FILLERS = """
的 了 吗 呢 吧 啊 呀 哈 嘛 是 有 在 为 都 就 请 那 那么 这 里 中 内 来 去 到 得 下 一下 看 看看 查
查查 查询 查看 算 算算 统计 汇总 列 列出 显示 展示 给出 说说 问 请问 想 要 知道 了解 麻烦 帮 帮忙 帮我 给我
告诉我 我想 我要 我看 我问 你好 小办 谢谢 多少 有多少 多少钱 钱 几 啥 什么 哪 哪个 哪家 哪些 哪几个 哪种 哪款
哪位 哪一个 怎么样 怎样 咋样 如何 情况 数据 数字 报表 表现 总 共 总共 一共 合计 总计 累计 总额 分别 各自 分布
分组 拆分 拆开 拆 分开 只 仅 只看 只要 其中 换 换成 改成 改为 不对 应该 目前 现在 截至 截止 为止 至今 到现在
到目前 已经 期间 达到 做了 完成 实现 大概 到底 方面 维度 这边 那边 我们 咱们 咱
贡献 带来 产生 整个 来看 来说 给 把 用 还 能 可以 好吗 好不好
"""
_PATTERNS = [
    (Kind.FILLER, "", r"[\W_]"),
    (Kind.AND, "", "[和与跟及、同]|以及|或者?"),
    (Kind.EACH, "", "[各每]一?[个位家种类款]?|按照?|分|根据|不同"),
    (Kind.GRAIN, DAY, f"{_ONE_OF}(?:天|日期?)|日期"),
    (Kind.GRAIN, WEEK, f"{_ONE_OF}(?:周|星期|礼拜)"),
    (Kind.GRAIN, MONTH, f"{_ONE_OF}月[份度]?|月[份度]|哪?几个月份?"),
    (Kind.GRAIN, QUARTER, f"{_ONE_OF}季度?|季度"),
    (Kind.GRAIN, YEAR, f"{_ONE_OF}年[份度]?|年份|历年"),
    (Kind.COMPARISON, YEAR_ON_YEAR, "同比|(?:去年|上一?年度?)的?(?:同期|同月|这个?时候)"),
    (Kind.COMPARISON, ON_PREVIOUS, "环比|上一?期"),
    (Kind.VERSUS, "", "比|较|对比|相比|比较|比起来?|比一?比|相较于?|vs|同期"),
    (Kind.CHANGE, UP, "增[长加幅速]率?|上[涨升]|涨幅?|提[高升]|多了|高了|[多高]多少"),
    (Kind.CHANGE, DOWN, "下[降滑跌]|减少|降[低幅]?|跌幅?|少了|低了|[少低]多少"),
    (Kind.CHANGE, "", "变[化动]|差了?|相差|[涨多高升]了?还是[跌少低降]|增[长加]了?还是(?:下降|减少)"),
    (
        Kind.RANK,
        FIRST,
        f"(?:前|top ?){_WHOLE}[名个位家大款种]?|{_WHOLE}[大强]|最[高多大好快贵]|(?<=卖得)好|第一名?|冠军|榜首",
    ),
    (Kind.RANK, LAST, f"(?:最?后|倒数前?){_WHOLE}[名个位家款种]?|最[低少小差慢]|(?<=卖得)(?:不好|差)|倒数第一名?|垫底"),
    (Kind.RANK, DOWN, "排[名行序]榜?|排个[名序]|排一?[排下]|从[高大多]到[低小少]排?|降序|靠前"),
    (Kind.RANK, UP, "从[低小少]到[高大多]排?|升序|靠后|倒数"),
    (Kind.COUNT, "", f"{_WHOLE}[名个位家款种]"),
    (Kind.THRESHOLD, "超过", f"(?:超过|大于|高于|多于|过|>)了? ?{_AMOUNT}"),
    (Kind.THRESHOLD, "不低于", f"(?:不[低少小]于|至少|>=|≥) ?{_AMOUNT}|{_AMOUNT}及?以上"),
    (Kind.THRESHOLD, "低于", f"(?:[低少小]于|不到|不足|<) ?{_AMOUNT}"),
    (Kind.THRESHOLD, "不超过", f"(?:不超过|不[高大多]于|<=|≤) ?{_AMOUNT}|{_AMOUNT}及?以[下内]"),
    (Kind.EXCEPT, "", "除[了去开掉]?|排除|剔除|去掉|不含|不包[括含]|不算|不看|不要|非"),
    (Kind.EXCEPTED, "", "[以之除]?外"),
    (Kind.SHARE, "", "占比?|比[例重]|份额|百分比|百分之[几多]少?|构成"),
    (Kind.PLACE, "", "排?在?第几[名位]?|名次"),
    (Kind.TREND, "", "趋势|走势"),
    (Kind.ALSO, "", "再|加上|再加上?|还有|还要|带上|细分"),
    (Kind.MINE, "name", "我自己|我个人|我负责|我名下|本人|我"),
    (Kind.MINE, "department", "(?:我们?|咱们?|本)部门?"),
    (Kind.ALL, "", "全部|所有|全国|全?公司|整体|总体"),
    (Kind.OTHERS, "", "其[他它余]|别的|剩下"),
]
_LONGEST_PATTERN = 20


@cache
def _compiled() -> list[tuple[Kind, str, re.Pattern[str]]]:
    return [(kind, meaning, re.compile(pattern)) for kind, meaning, pattern in _PATTERNS]


class Vocabulary:
    def __init__(self, metrics: Metrics, topics: list[str]) -> None:
        """`topics` are the skill's title and tags, which ask for no measure in particular."""
        self._words = dict.fromkeys([*_FILLERS.split(), *map(fold, topics)], (Kind.FILLER, ""))
        for name, measure in metrics.measures.items():
            self._words |= dict.fromkeys(
                map(fold, variants(name, measure.kind in ("avg", "ratio"))), (Kind.MEASURE, name)
            )
        for name, dimension in metrics.dimensions.items():
            self._words |= dict.fromkeys(map(fold, [name, *dimension.words]), (Kind.DIMENSION, name))
        for name, measure in metrics.measures.items():
            self._words |= dict.fromkeys(map(fold, [name, *measure.words]), (Kind.MEASURE, name))

    def cut(self, line: str, now: datetime, values: Values | None) -> list[Token]:
        """`line` is folded. Unknown characters that adjoin are one token."""
        starting: dict[int, list[Token]] = defaultdict(list)
        for token in (*self._known(line, now), *(_stored(line, values) if values else ())):
            starting[token.start].append(token)
        best: dict[int, tuple[int, list[Token]]] = {len(line): (0, [])}
        for at in reversed(range(len(line))):
            options = [*starting[at], Token(Kind.UNKNOWN, at, at + 1)]
            first = min(options, key=lambda token: _cost(token) + best[token.end][0])
            best[at] = _cost(first) + best[first.end][0], [first, *best[first.end][1]]
        return _merged(best[0][1])

    def _known(self, line: str, now: datetime) -> Iterator[Token]:
        """Of two that cost the same, the earlier one wins."""
        for word, (kind, meaning) in sorted(self._words.items(), key=lambda item: item[1][0] is Kind.FILLER):
            at = -1
            while word and (at := line.find(word, at + 1)) >= 0:
                yield Token(kind, at, at + len(word), meaning)
        for found in mentions.candidates(line, now):
            if not found.has_clock:
                yield Token(Kind.PERIOD, found.start, found.end, found.phrase)
        for start, end in _stretches(line, _LONGEST_PATTERN, r"\d"):
            for kind, meaning, pattern in _compiled():
                if pattern.fullmatch(line, start, end):
                    yield Token(kind, start, end, meaning)


def variants(measure: str, is_a_mean: bool) -> list[str]:
    """Other ways to say a measure's name: 订单数 is also 订单量 and 多少订单."""
    found = [f"平均{measure}"] if is_a_mean else []
    if counted := re.fullmatch("(.{2,}?)(?:数量?|量)", measure):
        found += [counted[1] + ending for ending in ("数", "量", "数量", "总数", "个数", "有多少", "有几个")]
        found += [asks + word + counted[1] for asks in ("多少", "几") for word in ("", *"个家张笔位条")]
    if amount := re.fullmatch("(.{2,}?)金?额", measure):
        found += [amount[1] + ending for ending in ("额", "金额", "总额", "总金额", "")]
    return found


def _stored(line: str, values: Values) -> Iterator[Token]:
    for start, end in _stretches(line, _LONGEST_VALUE, r"[a-z\d]"):
        if found := values.meant_by(line[start:end]):
            yield Token(Kind.VALUE, start, end, line[start:end], tuple(found[1]), found[0])


def _stretches(line: str, longest: int, unbroken: str) -> Iterator[tuple[int, int]]:
    """Each start and end that does not part two characters of the class `unbroken`."""
    places = [found.start() for found in re.finditer(f"(?<!{unbroken})|(?!{unbroken})", line)]
    return ((start, end) for start in places for end in places if 0 < end - start <= longest)


def _cost(token: Token) -> int:
    if token.kind is Kind.VALUE:
        return {Fit.EXACT: 11, Fit.SHORT: 13, Fit.PART: 21}[token.fit]
    return {Kind.UNKNOWN: 100, Kind.ALL: 12, Kind.OTHERS: 12, Kind.FILLER: 12}.get(token.kind, 10)


def _merged(tokens: list[Token]) -> list[Token]:
    """A piece of a name beside other strange words is no name: 华北科技 is not every customer with 科技 in it."""
    merged: list[Token] = []
    for token in tokens:
        while merged and _are_one_stranger(merged[-1], token):
            token = Token(Kind.UNKNOWN, merged.pop().start, token.end)
        merged.append(token)
    return merged


def _are_one_stranger(*pair: Token) -> bool:
    doubtful = [token for token in pair if token.kind is Kind.UNKNOWN or token.fit is Fit.PART]
    is_vague = any(len(token.values) > 1 for token in doubtful)
    return len(doubtful) == 2 or (is_vague and all(token.kind is Kind.VALUE for token in pair))
