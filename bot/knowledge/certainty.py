"""Whether what a passage shares with a question makes it the answer."""

import math
from dataclasses import dataclass

_WHOLE = 0.72  # of the question's weight
_CLEAR_LEAD = 0.35  # a longer lead says no more
_ENOUGH = -0.2
_AGREES = 0.4  # closeness in meaning that bears a single word out


@dataclass(frozen=True)
class Evidence:
    weight: float  # of the question's words that it has; a rare name weighs about 1
    share: float  # that, of all their weight
    met: int  # words that bear on the subject
    names_missing: int  # from the clause that asks
    deeds_missing: int
    has_the_figure: bool | None  # none if no kind of figure was asked for
    is_telling: bool  # one word in common could be enough, since it is rare or a heading

    @property
    def is_whole(self) -> bool:
        """It accounts for nearly all the question, so it answers whatever else was found."""
        has_enough_words = self.met > 1 or self.is_telling or self.has_the_figure is True
        return self.share >= _WHOLE and not self.names_missing and self.has_the_figure is not False and has_enough_words

    def is_enough(self, lead: float, closeness: float) -> bool:
        """People tell a story around their question, so what was met counts for more than its share of the whole.

        `lead` is over the next passage's score. The factors come from a logistic regression on
        benchmarks/knowledge-tuning.yaml.
        """
        if self.met == 1 and (self.names_missing or self.deeds_missing) and closeness < _AGREES:
            return False  # 公积金怎么提取 is not answered by a passage on 公积金
        odds = math.log(0.2 + self.weight) + 5.5 * min(lead, _CLEAR_LEAD)
        odds -= 3 * self.names_missing + 0.4 * self.deeds_missing
        odds += {True: 0.6, False: -2.9, None: 0}[self.has_the_figure]
        return odds >= _ENOUGH
