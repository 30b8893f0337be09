"""What a person wants done with a form, as against what goes into it: 先存着, 直接提交, 附上这个文件."""

import re
from dataclasses import dataclass

_ASIDE = "(?:帮我|给我|麻烦|暂时|[先只就再也还是])*"
_ENDS = r"[了吧]?(?:就[行好]了?)?(?=$|[\s，,。；;！!])"
_DRAFT = re.compile(
    rf"{_ASIDE}(?:(?:别|不要?|不用|不急着?|暂不)(?:提交|交上去|交|发出去)|(?:^|改成|改为|[保暂]?存[成为个到]?|[打做写]个?)草稿箱?里?"
    rf"|(?:[保暂]存|(?<=先)存|存(?=着|一?下|起来))(?:着|一?下|起来)?){_ENDS}"
)
_DRAFT_IN_PASSING = re.compile("草稿|起草|草拟|暂存|先存")
_SUBMIT = re.compile(rf"{_ASIDE}(?:改成|改为|直接|然后|马上|并)*(?:提交|交上去){_ENDS}")
_THE_FILE = "(?:刚才?发?的|我发的|[这那][个张份些]?)?(?:附件|文件|发票|图片|照片|截图|凭证|证明|票据)"
_NO_FILE = re.compile(f"{_ASIDE}(?:不要|不用|不[带加附传]|别[带加附传]|去掉|删掉|没有){_THE_FILE}{_ENDS}")
_FILE = re.compile(
    f"{_ASIDE}(?:(?:[附加带传]上|上传|添加|[见带加附]){_THE_FILE}|把?{_THE_FILE}(?:也|一起)?[附加带传]上去?"
    f"|把?(?:{_THE_FILE}|[这那]个|它)(?:作为|当作?|做|放到|见|在)附件里?|附件(?:是|就是|用)刚才?.{{0,6}}?){_ENDS}"
)


@dataclass(frozen=True)
class Wishes:
    """Of two that contradict each other, the later stands."""

    text: str  # without the wishes, which would otherwise be taken for the reason
    draft: bool = False
    attach: bool | None = None  # None if files were not spoken of


def wishes_in(text: str) -> Wishes:
    lines, draft, attach = [], False, None
    for number, line in enumerate(text.splitlines()):
        said, asks_for_a_draft = _DRAFT.subn(_as_an_answer, line)
        said, submits = _SUBMIT.subn("", said)
        said, declines = _NO_FILE.subn("", said)
        said, attaches = _FILE.subn("", said)
        # A later line may be a reason, such as 起草合同.
        draft = bool(asks_for_a_draft or (not number and _DRAFT_IN_PASSING.search(line)) or (draft and not submits))
        attach = False if declines else True if attaches else attach
        is_only_a_label = said != line and re.fullmatch(r"\w+[:：]\W*", said)
        lines.append("" if is_only_a_label else said)
    return Wishes("\n".join(lines), draft, attach)


def _as_an_answer(wish: re.Match[str]) -> str:
    """After a label, it leaves that field and the rest empty."""
    return "先存着" if wish.string[: wish.start()].endswith((":", "：")) else ""
