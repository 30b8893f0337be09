"""Which of several forms a sentence asks for."""

import re
from collections.abc import Sequence

from bot.language.forms import words
from bot.language.forms.fields import Form, fold

_NAMED, _WISHED, _OPTION, _HINT, _LABEL = 4.0, 3.0, 3.0, 1.0, 1.0
_CLEAR_LEAD, _ENOUGH = 1.0, 2.0
_MOST = 5
_ON_ANY_FORM = ("上午", "下午", "全天", "其他")


def likely_forms(text: str, forms: Sequence[Form]) -> list[Form]:
    """One form if the sentence is clear, the plausible ones, best first, if not, and none if nothing suggests any."""
    said = fold(text)
    scored = sorted(((_score(said, form), form) for form in forms), key=lambda pair: -pair[0])
    return [form for score, form in scored[:_MOST] if score >= _ENOUGH and score > scored[0][0] - _CLEAR_LEAD]


def _score(said: str, form: Form) -> float:
    def weighed(pattern: str, weight: float) -> float:
        # In 报销出差的机票 and 调休，周六加班了, the second name only tells a story.
        stories = [re.match("的|了|期间|用的|时|回来", said[found.end() :]) for found in re.finditer(pattern, said)]
        return 0 if not stories else weight / 3 if all(stories) else weight

    named = [weighed(words.spoken(name), _NAMED + len(name) / 10) for name in form.names]
    stems = [name for name in form.names[-1:] if len(name) > 3]
    named += [weighed(re.escape(stem[-2:]), _NAMED) for stem in stems]  # 报销 of 费用报销
    named += [weighed(wish, _WISHED) for wish, meant in words.WISHES.items() if form.is_about(meant)]
    by_name = max(named, default=0) + max((weighed(re.escape(stem[:2]), _LABEL) for stem in stems), default=0)

    fields = [*form.fields, *form.columns]
    options = [fold(option) for field in fields for option in field.options if option not in _ON_ANY_FORM]
    is_paid = re.search(r"\d ?[元块]|费|票", said) and any("金额" in field.label for field in fields)
    # 招待费 will do for 业务招待费. A short option such as 飞机 turns up in any story.
    chosen = [option for option in options if len(option) > 1 and option[-3:] in said]
    by_option = max((_OPTION if len(option) > 2 or option[-1] in "假休章" else _HINT for option in chosen), default=0)
    by_hint = _HINT if any(words.hinted(said, field.options, loosely=False) for field in fields) else 0
    by_label = sum(
        _LABEL + (f"{label}:" in said) for field in fields if len(label := fold(field.label)) > 2 and label in said
    )
    evidence = by_name + max(by_option, by_hint)
    return evidence + min(by_label, _OPTION) + (_LABEL if is_paid and evidence else 0)
