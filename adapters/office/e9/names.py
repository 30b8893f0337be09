"""Names that E9 stores packed in several languages."""

import re

_PACKED = re.compile(r"~`~`(.*?)`~`~", re.DOTALL)
_SIMPLIFIED_CHINESE = "7"


def unpack(text: str) -> str:
    """`text` with each packed run replaced by its Simplified Chinese, or else by its first language."""

    def choose(run: re.Match[str]) -> str:
        parts = (part.partition(" ") for part in run[1].split("`~`"))
        languages = {language: name for language, _, name in parts if name}
        return languages.get(_SIMPLIFIED_CHINESE) or next(iter(languages.values()), "")

    return _PACKED.sub(choose, text) if "~`" in text else text
