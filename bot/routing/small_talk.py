"""Messages that the model may answer in its own words, even if they share a word with a skill."""

import re

from bot.routing.direct.lexicon import fold

_COURTESY = re.compile(
    "(?:那就?|小办|[你您]好|(?:早上|[上中下]午|晚上)好|早|在吗|嗨|hi|hello|哈+|嗯+|好的?|行|ok|收到|明白|知道|懂|没问题|没事|不用|不客气|算了|这样|谢谢你?|辛苦|再见|拜拜"
    "|[了啦吧啊呀哦])+"
)
_ABOUT_THE_BOT = re.compile(
    "(?:小办|[你您]好)*[你您](?:叫|的名字|是(?:什么|啥|哪|谁)|在(?:干|做|忙)|喜欢).{0,5}"
    "|.*(?:介绍一?下?你(?:自己)?|自我介绍一?下?)[吧呗]?"
)
_GENRES = (
    "理由|事由|文案|祝福语?|祝词|贺词|诗|对联|口号|开场白|发言稿|致辞|模板|范文|请假条|评语|"
    "邮件|信|通知|公告|[段句]话|笑话|故事"
)
_WRITING = re.compile(
    rf"(?:^|[请我你忙])(?:写|拟|草拟|编|想|讲)[一个封份段首篇条句几两].{{0,12}}(?:{_GENRES})(?:[吧呗吗啊,。:?!]|$)"
    "|(?:^|[请我你忙])(?:润色|改写|翻译)|(?:翻译?|译)成[英中日韩][文语]"
)


def is_small_talk(message: str) -> bool:
    words = re.sub(r"\W", "", fold(message))
    return len(words) <= 20 and bool(_COURTESY.fullmatch(words) or _ABOUT_THE_BOT.fullmatch(words))


def asks_for_prose(message: str) -> bool:
    """帮我写个请假理由 wants words, whereas 帮我写个请假单 wants something done."""
    return bool(_WRITING.search(fold(message).strip()))
