"""Which rules would explain a good bot's choices best. This only proposes; play decides."""

from collections.abc import Sequence
from functools import reduce
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from balance.learning.bots import Maxim
from balance.learning.glossary import Glossary
from balance.learning.lens import ranges_in
from balance.learning.surveying import Survey
from sims.engine.kernel.learning.rules import AT_LEAST, AVOID, BELOW, GREEDY, HIGHEST, LOWEST, PREFER
from sims.engine.kernel.learning.survey import CHOSEN_NOTE, GAIN_NOTE, SEEN
from sims.engine.pieces.moves import MOST_MOVES

_CUTS = (0.05, 0.15, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
MOST_TOKENS, MOST_TESTS = 150, 400


class Choices:
    """The decisions of a survey, as tables: a row for each option, and one for each decision."""

    def __init__(self, survey: Survey, glossary: Glossary) -> None:
        notes = survey.notes[: np.flatnonzero(survey.notes["key"] == CHOSEN_NOTE).max(initial=0)]
        offered = notes[notes["part"] >= 0]
        codes, option_of = np.unique(offered["decision"] * MOST_MOVES + offered["part"], return_inverse=True)
        decisions, self._starts, self._decision = np.unique(codes // MOST_MOVES, return_index=True, return_inverse=True)
        # Where two keys say the same, the glossary's later one has the plainer words.
        named = [*reversed(glossary.options), *glossary.amounts]
        self._parts = _columns(offered, option_of, len(codes), [CHOSEN_NOTE, GAIN_NOTE], 2)
        self._parts |= _columns(offered, option_of, len(codes), named, MOST_TOKENS)
        self._chosen = self._parts.get(CHOSEN_NOTE, np.zeros(len(codes))) > 0
        seen = notes[(notes["part"] == SEEN) & np.isin(notes["decision"], decisions)]
        steady = set(ranges_in(survey.notes)["key"].tolist())
        facts = [key for key in glossary.facts if key in steady]
        self._facts = _columns(seen, np.searchsorted(decisions, seen["decision"]), len(decisions), facts, MOST_TESTS)
        self.tests = [(key, bound) for key, values in self._facts.items() for bound in _bounds(values)][:MOST_TESTS]
        rules = [Maxim(GREEDY)] if self._parts.get(GAIN_NOTE, np.zeros(1)).any() else []
        for key in self._parts.keys() - {CHOSEN_NOTE, GAIN_NOTE}:
            rules += [
                Maxim(action, key) for action in ((HIGHEST, LOWEST) if key in glossary.amounts else (PREFER, AVOID))
            ]
        everything, kinds = np.ones(len(codes), bool), dict[bytes, Maxim]()
        for rule in sorted(rules, key=lambda rule: (named.index(rule.key) if rule.key else -1, rule.action)):
            if not (kept := self._kept(everything, rule)).all():
                kinds.setdefault(kept.tobytes(), rule)
        self.rules = sorted(kinds.values(), key=lambda rule: self._kept(everything, rule).sum())

    def _kept(self, alive: NDArray[np.bool_], rule: Maxim) -> NDArray[np.bool_]:
        if not len(alive):
            return alive
        values = self._parts[GAIN_NOTE if rule.action == GREEDY else rule.key]
        worth = np.where(alive, -values if rule.action in (AVOID, LOWEST) else values, -np.inf)
        kept: NDArray[np.bool_] = worth == np.maximum.reduceat(worth, self._starts)[self._decision]
        if rule.test:
            holds = (self._facts[rule.test_key] >= rule.bound) == (rule.test == AT_LEAST)
            kept = np.where(holds[self._decision], kept, alive)
        return kept

    def _count(self, options: NDArray[np.bool_]) -> NDArray[np.float64]:
        return np.add.reduceat(options.astype(float), self._starts)

    def _hits(self, alive: NDArray[np.bool_]) -> NDArray[np.float64]:
        """At each decision, the chance of choosing as the bot did."""
        return self._count(alive & self._chosen) / self._count(alive)

    def bounds_of(self, key: int) -> list[float]:
        return sorted(set(np.quantile(self._facts[key], np.linspace(0.02, 0.98, 49), method="nearest").tolist()))

    def likenesses(self, most: int) -> list[tuple[Maxim, ...]]:
        """Ever longer lists of rules, each more like the bot. Some rules only pay together."""
        chain: list[tuple[Maxim, ...]] = [()]
        while len(chain) <= most and (longer := self.proposals(chain[-1], 2)):
            best = max(longer, key=self._likeness)
            if self._likeness(best) < self._likeness(chain[-1]) + 0.002:
                break
            chain.append(best)
        return chain[1:]

    def _likeness(self, rules: Sequence[Maxim]) -> float:
        return float(self._hits(reduce(self._kept, rules, np.ones(len(self._chosen), bool))).mean())

    def proposals(self, rules: Sequence[Maxim], count: int) -> list[tuple[Maxim, ...]]:
        """`rules` with one more: the `count` best without a condition, and as many with one."""
        if not self.rules:
            return []
        stages = list(accumulate(rules, self._kept, initial=np.ones(len(self._chosen), bool)))
        hits = self._hits(stages[-1])
        holds = np.array([self._facts[key] >= bound for key, bound in self.tests], np.float32).reshape(-1, len(hits))
        found: dict[tuple[Maxim, bool], tuple[float, tuple[Maxim, ...]]] = {}
        for place, alive in enumerate(stages):
            gains = np.empty((len(self.rules), len(hits)), np.float32)
            for row, rule in enumerate(self.rules):
                kept = self._kept(alive, rule)
                own, narrows = self._hits(kept), self._count(kept) < self._count(alive)
                gains[row] = np.where(narrows, np.where(own > 0, np.maximum(own, hits), 0) - hits, 0)
            # Rounded, so that the order in which a processor adds them up decides nothing.
            totals, inside = np.rint(gains * 64).sum(axis=1), np.rint(gains * 64) @ holds.T
            either = np.hstack([inside, totals[:, None] - inside, np.full((len(totals), 1), -np.inf)])
            for rule, whole, parts in zip(self.rules, totals, either, strict=True):
                side, test = divmod(int(parts.argmax()), max(len(self.tests), 1))
                variants = [(whole, rule)]
                if self.tests:
                    variants.append((parts.max(), Maxim(*rule[:2], (AT_LEAST, BELOW)[side], *self.tests[test])))
                for gain, variant in variants:
                    if variant not in rules and gain >= found.get((rule, bool(variant.test)), (-np.inf,))[0]:
                        found[rule, bool(variant.test)] = gain, (*rules[:place], variant, *rules[place:])
        ranked = sorted(found, key=lambda each: -found[each][0])
        return [
            found[each][1] for tested in (False, True) for each in [one for one in ranked if one[1] == tested][:count]
        ]


def _columns(
    notes: NDArray[np.void], rows: NDArray[np.intp], length: int, keys: Sequence[int], most: int
) -> dict[int, NDArray[np.float64]]:
    """The values of the commonest of `keys`, row by row."""
    present, counts = np.unique(notes["key"][np.isin(notes["key"], keys)], return_counts=True)
    columns = {}
    for key in present[np.argsort(-counts, kind="stable")[:most]].tolist():
        mine = notes["key"] == key
        columns[key] = np.bincount(rows[mine], notes["value"][mine], length).astype(float)
    return columns


def _bounds(values: NDArray[np.float64]) -> list[float]:
    distinct = np.unique(values)
    cuts = distinct[1:] if len(distinct) <= 6 else np.quantile(values, _CUTS, method="nearest")
    return [cut for cut in sorted(set(cuts.tolist())) if cut > distinct[0]]
