"""Taking the @names out of a message. No platform says where a name ends, and a name may hold spaces."""

import re
from collections.abc import Sequence

MENTION_END = "\u2005"

_LONGEST = 10_000  # a longer message is refused anyway
_AT = r"(?<![A-Za-z0-9._%+-])@"  # not the one in a mail address
# Some clients end a mention with U+2005. Otherwise a name is one word, and any further words that look like a name's.
_NAME = (
    rf"[^@\n{MENTION_END}]{{1,32}}(?={MENTION_END})"
    r"|(?:[A-Za-z][\w.-]*(?: (?:[A-Z][a-z]+|AI)(?!\S))*|[^\s@，,：:]+)(?: (?:[Bb]ot|小?助[手理]|机器人)(?!\S))*"
)
_LEADING = re.compile(rf"@(?:{_NAME})[\s，,：:]*")
_TRAILING = re.compile(r"@[^@\n]{1,32}$")
_ABOUT_THEM = re.compile(r"的|[是在]哪|是谁")


def without_mentions(text: str, bot_names: Sequence[str], in_group: bool, names_bot: bool) -> str:
    """The question alone. Those who are only addressed are dropped; someone who is asked about keeps their name.

    `names_bot` says that one of the mentions is certainly the bot's, even if it is not among `bot_names`.
    """
    if "@" not in text or len(text) > _LONGEST:
        return text
    text = text.strip()
    names = "|".join(map(re.escape, sorted(bot_names, key=len, reverse=True)))
    if ours := names and re.search(rf"@(?:{names})(?![A-Za-z0-9]*\.[A-Za-z])[\s，,：:]*", text, re.IGNORECASE):
        text = f"{_after_addressees(text[: ours.start()])}{text[ours.end() :]}"
    elif in_group:
        rest = _after_addressees(text)
        text = _TRAILING.sub("", text) if names_bot and rest == text else rest
    return re.sub(_AT + r"(?=\w)", "", text).strip()


def _after_addressees(text: str) -> str:
    start = 0
    while (mention := _LEADING.match(text, start)) and not _ABOUT_THEM.match(text, mention.end()):
        start = mention.end()
    return text[start:]
