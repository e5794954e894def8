"""The page for someone who has one minute and no statistics. It needs no game, so a log of plays can have one."""

from dataclasses import dataclass, field
from typing import Any

from matplotlib.figure import Figure

MOST_WORDS = 250
_FURNITURE = 25  # words in the headings and links
_LONGEST_SENTENCE = 60  # words; a designer's own text may be any length


def words_in(*texts: str) -> int:
    return sum(len(text.split()) for text in texts)


def _cut(text: str, most: int) -> str:
    return text if words_in(text) <= most else " ".join(text.split()[: max(most - 3, 0)]) + " … (see below)"


@dataclass
class FirstPage:
    """No part may name a bot or a parameter. In each list the most important comes first: the last may go."""

    title: str
    status: str  # "exploit", "unfair", "undecided" or "fair"
    verdict: str  # one short sentence
    wrong: list[str] = field(default_factory=list)
    found: list[str] = field(default_factory=list)  # what else there is to say, where little or nothing is wrong
    question: str = ""  # that this game raises
    answer: str = ""
    rulebook: str = ""
    effect: str = ""  # before and after
    catch: str = ""
    next_step: str = ""
    sure: list[str] = field(default_factory=list)
    chart: Figure | None = None

    def as_data(self) -> dict[str, Any]:
        """Within `MOST_WORDS`."""
        texts = {name: value for name, value in vars(self).items() if isinstance(value, str)}
        lists = {
            name: [_cut(line, _LONGEST_SENTENCE) for line in getattr(self, name)] for name in ("found", "sure", "wrong")
        }

        def excess() -> int:
            lines = (line for each in lists.values() for line in each)
            return words_in(*texts.values(), *lines) + _FURNITURE - MOST_WORDS

        for name, kept in (
            ("sure", 3),
            ("found", 1),
            ("wrong", 3),
            ("sure", 2),
            ("wrong", 2),
            ("sure", 1),
            ("wrong", 1),
            ("found", 0),
        ):
            while excess() > 0 and len(lists[name]) > kept:
                lists[name].pop()
        # Half a rule is of no use, so the rulebook's sentences are the last to be cut, unless they alone are the cause.
        is_kept = words_in(self.rulebook) <= MOST_WORDS // 2
        for name in sorted(texts, key=lambda name: (is_kept and name == "rulebook", -words_in(texts[name]))):
            texts[name] = _cut(texts[name], max(words_in(texts[name]) - max(excess(), 0), 10))
        return {**texts, **lists, "chart": self.chart and {"alt": str(self.chart.get_label())}}
