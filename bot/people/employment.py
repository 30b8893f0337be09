"""Whether a row of the staff file is of someone who has left, under any of the headings that offices use for it."""

import re
from collections.abc import Mapping
from datetime import date

from adapters.files import cells

_STAYS = re.compile(r"(是否|is)?(在职|启用|有效|active|enabled|employed)(状态|情况|与否)?")
_HAS_LEFT = re.compile(r"(是否|is|has)?已?(离职|停用|禁用|注销|left|disabled|inactive|terminated|resigned)(状态|与否)?")
_LAST_DAY = re.compile(r"离职(日期|时间|日)|最后工作日|(leaving|termination|resignation|exit)date")
_STATUS = re.compile(
    r"(员工|人员|职员|账号|帐号|账户|用户|任职|工作|雇佣|employee|employment|account|user)?(状态|status)"
)

_YES = re.compile(r"是|yes|y|true|t|on|1|√|✓")
_NO = re.compile(r"否|no|n|false|f|off|0|×|✗")
_PRESENT = re.compile(
    r"(在职|在岗|正式|试用|实习|兼职|返聘|正常|有效|已?启用|待离职|未离职|active|enabled|employed).{0,4}"
)
_GONE = re.compile(
    r"已?(离职|停用|禁用|注销|辞职|辞退|解聘|开除|退休)(人员|员工)?|不在职|无效|inactive|disabled|left|terminated|resigned|retired"
)
_NO_DATE_UNTIL = "1971"  # exports write an empty date as 1900-01-01 or 1970-01-01


def is_employed(row: Mapping[str, str], today: date) -> bool:
    """`row` maps headings to cells. Raises ValueError if a column that surely says so cannot be read."""
    verdicts, past_last_day = [], False
    for written, cell in row.items():
        heading, value = re.sub(r"[(（].*[)）]|[\W_]", "", written.casefold()), cell.casefold()
        if _STAYS.fullmatch(heading) or _HAS_LEFT.fullmatch(heading):
            if (verdict := _verdict(value, yes_means=bool(_STAYS.fullmatch(heading)))) is None:
                raise ValueError(f"{written}: {cell} is neither yes nor no. Write 是 or 否")
            verdicts.append(verdict)
        elif _STATUS.fullmatch(heading) and _GONE.fullmatch(value):
            verdicts.append(False)
        elif _LAST_DAY.fullmatch(heading):
            day = str(cells.read_column("日期", [cell])[0])
            past_last_day |= bool(cells.moment(day)) and _NO_DATE_UNTIL < day[:10] < today.isoformat()
    return all(verdicts) if verdicts else not past_last_day  # someone who was hired again keeps the old date


def _verdict(value: str, yes_means: bool) -> bool | None:
    meanings = {_YES: yes_means, _NO: not yes_means, _PRESENT: True, _GONE: False}
    return next((meaning for words, meaning in meanings.items() if words.fullmatch(value)), None)
