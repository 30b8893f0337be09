"""Reads 伺服电机库存低于50就告诉我 into a question and a rule. No word of it is left out."""

import re
from dataclasses import dataclass, replace

from bot.language import numerals
from bot.language.dates import PhraseError
from bot.skills.arguments import fold
from bot.tasks.schedules.readings import COUNT, Reading, Rule, figure

_TELL = re.compile(
    r"(?:的时候|的话|[以之]?后|时|[了就请要再也都]|立[刻即]|马上|及时|第一时间|记得|麻烦你?|你|私聊|自动|[,\s])*"
    r"(?:(?:告诉|通知|提醒|提示|[叫喊@]|私聊|推送?给?|发给)(?:一?下)?我|[跟和给]我(?:说|讲|发个?(?:消息|通知|提醒)|报警|预警)"
    r"|让我知道|发个?消息给我|(?:说|吱|通知|告知|提醒)(?=一?[声下])|[报预告]警|提醒$|通知$)(?:一?[下声])?"
)
_POLITE = re.compile(
    r"^(?:[,:\s]|请你?(?!假)|麻烦你?|帮我|帮忙|给我|你|能不能|可不可以|可以|能|以后|如果|要是|假如|一旦|万一|只要|每?当(?![前天月])|等到?"
    r"|盯[着住紧]?|看着|留意着?|关注|监控|监测|跟踪|跟进|追踪|一下|[点下](?=[,我]|$)|设置?一?个|我想知道)+"
    r"|(?:[,.。!?~\s吧哈啊呀哦呗了]|谢谢|好吗|行吗|可以吗|吗|帮我盯着点?|盯着点?|盯一下)+$"
)
_IF = "(?:[,的]|如果|要是|一旦|只要|什么时候|啥时候)*"
_WAYS = {
    "不低于": "不低于|不少于|不小于|大于等于|>=|≥|达到|涨到|升到|满|够",
    "不高于": "不高于|不超过|不多于|不大于|小于等于|<=|≤|降到|跌到|掉到|只剩下?|剩下?到?|减到",
    "低于": "低于|少于|小于|不足|不到|不够|跌破|<",
    "高于": "高于|多于|大于|超过|超出|突破|超|>",
}
_BOUND = re.compile(
    rf"(?P<what>.*?){_IF}(?P<way>{'|'.join(_WAYS.values())})了? ?"
    rf"(?:(?P<number>-?(?:{numerals.NUMERAL}|[,.点](?={numerals.NUMERAL}))+[kw]?) ?"
    r"(?P<unit>小时|块钱|%|[^\W\d以]?)(?P<side>以[上下内])?|(?P<column>[^\W\d]{2,6}))"
)
_STOCK = re.compile(rf"(?P<what>.+?){_IF}(?:(?P<none>没货|断货|[用卖]完|没库存)|有货|有库存)")
_NEW = re.compile(rf"(?P<where>.*?){_IF}(?:一?有|来|出现|收到)了?新(?!进|动态|消息|情况|变)增?的?(?P<what>.*)")
_STEP = (
    "(?:审?批|审核|走|办|处理)(?:下来|[完好过准结]|通过)?|通过|过|被?(?:[退驳打]回来?|拒绝?)|退|归档|结束|完成"
    "|[发到]货|签收|送到|到账|到"
)
_CHANGE = re.compile(
    rf"(?P<what>.*?){_IF}(?:(?:状态|进度)?(?:一?有了?(?:任何|什么|啥)?新?的?(?:变[化动更]|更新|(?P<news>进展|进度|动静|动态|结果|消息))"
    rf"|发生变化|变化|变动|更新|一?变)|(?P<step>(?:{_STEP})(?:(?:了|或者?|还是|[、,和])+(?:{_STEP}))*))"
)
_SUM = re.compile("的?(?:加起来|合计|总共|一共|总计|总(?=库存|数量|金额)|总[量数]$)")
_FALL = re.compile("(?:下[降滑跌]|减少|[降跌]幅)了?$")
_MIRRORED = {"高于": "低于", "低于": "高于", "不低于": "不高于", "不高于": "不低于"}
_COUNTING = ("", "条", "个", "件", "单", "项", "场")


@dataclass(frozen=True)
class Wish:
    question: str  # empty where it is about what was just shown
    rule: Rule
    unit: str = ""
    is_progress: bool = False  # of a request or an order


def wish_in(sentence: str) -> Wish:
    """Later lines give the question, or another bound. Raises PhraseError."""
    first, *later = sentence.split("\n")
    wish = _wish(first)
    for line in later:
        if line.startswith("内容：") and not _TELL.search(line):
            wish = replace(wish, question=_POLITE.sub("", line.removeprefix("内容：")))
        elif wish.rule.on == "bound" and (bound := numerals.parse(fold(line).removesuffix(wish.unit))) is not None:
            wish = replace(wish, rule=wish.rule.model_copy(update={"bound": bound}))
        else:
            amended = _wish(line.removeprefix("内容："))
            is_a_question = amended == Wish(amended.question, Rule(on="change")) and not _TELL.search(line)
            wish = replace(wish if is_a_question else amended, question=amended.question or wish.question)
    return wish


def fitted(wish: Wish, reading: Reading) -> Rule:
    """The rule, with the rows and the column that the words name. Raises PhraseError."""
    rule, said, rows = wish.rule, wish.question, list(reading.values())
    named = [row.name for row in rows if row.name and not row.ref and row.name in said]
    if rule.on != "new" and len(named) < len(rows):  # 年假, among all kinds of leave
        rule = rule.model_copy(update={"only": named})
    if rule.on != "bound":
        return rule
    columns = list(dict.fromkeys(k for row in rows for k, value in row.cells.items() if figure(value) is not None))
    if isinstance(rule.bound, str) and rule.bound not in columns:
        raise PhraseError(f"我不知道“{rule.bound}”是多少，请说一个数")
    columns = [label for label in columns if label != rule.bound and (label != "排名" or label in said)]
    if wish.unit == "%":
        rates = [label for label in columns if any(str(row.cells.get(label)).endswith("%") for row in rows)]
        if not (columns := rates or [label for label in columns if "率" in label]):
            raise PhraseError("结果里没有可以比较的百分比")
    mentioned = sorted((label for label in columns if label in said), key=lambda label: -len(label))
    is_a_list = all(row.ref for row in rows)
    if not mentioned and wish.unit in _COUNTING and (is_a_list or (not columns and len(rows) > 1)):
        if not rows and wish.unit != "条" and rule.comparison in ("低于", "不高于"):
            raise PhraseError("现在查不到任何记录，请核对名称")
        return rule.model_copy(update={"column": COUNT, "summed": False})
    if not columns:
        raise PhraseError("结果里没有可以比较的数")
    return rule.model_copy(update={"column": (mentioned or columns)[0]})


def _wish(line: str) -> Wish:
    text = _POLITE.sub("", ",".join(filter(None, _TELL.split(_POLITE.sub("", fold(line))))))
    if said := _BOUND.fullmatch(text):
        if len(re.findall("低于|高于|超过|少于|大于|小于", text)) > 1:
            raise PhraseError("一个提醒只能有一个条件，请分开设置")
        way = next(way for way, words in _WAYS.items() if re.fullmatch(words, said["way"]))
        way = "低于" if way == "不高于" and said["side"] == "以下" else way
        if (bound := said["column"] or numerals.parse(said["number"])) is None:
            raise PhraseError("数字我没看懂")
        if said["unit"] == "%" and _FALL.search(said["what"]) and not isinstance(bound, str):
            way, bound = _MIRRORED[way], -bound  # 下降超过10% is a rate below -10%
        rule = Rule(on="bound", comparison=way, bound=bound, summed=bool(_SUM.search(said["what"])))
        return Wish(_bare(_SUM.sub("", said["what"])), rule, said["unit"] or "")
    if said := _STOCK.fullmatch(text):
        rule = Rule(on="bound", comparison="不高于" if said["none"] else "高于")
        return Wish(_bare(said["what"]).removesuffix("库存") + "库存", rule)
    if said := _NEW.fullmatch(text):
        return Wish(_bare(said["where"] + said["what"]), Rule(on="new"))
    if said := _CHANGE.fullmatch(text):
        return Wish(_bare(said["what"]), Rule(on="change"), is_progress=bool(said["news"] or said["step"]))
    return Wish(_bare(text), Rule(on="change"))


def _bare(words: str) -> str:
    """A code gets its capitals back."""
    return re.sub(r"[a-z]+\d+", lambda code: code[0].upper(), _POLITE.sub("", words).removesuffix("的"))
