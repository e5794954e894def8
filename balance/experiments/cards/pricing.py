"""Which cards stand out from the line of worth against price, and the search for the price at which they don't."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from balance.experiments.cards.trials import Trial
from balance.stats.intervals import critical
from sims.engine.contract.parameters import Parameter

FEWEST_CARDS, FEWEST_TRIALS = 4, 50
STANDS_OUT = 3.0  # times as far from the line as the middle card
ROUNDS, LAST_FOR_SUSPECTS = 6, 2
Prices = Mapping[str, float]


def usual_line(prices: list[float], worths: list[float]) -> tuple[float, float]:
    """Slope and intercept by repeated medians, which the outliers can't pull.

    >>> usual_line([1, 2, 3, 4, 5], [2, 4, 60, 8, 10])
    (2.0, 0.0)
    """
    if len(set(prices)) < 3:
        return 0.0, float(np.median(worths))
    from scipy.stats import siegelslopes

    slope, intercept = siegelslopes(worths, prices)
    return float(slope), float(intercept)


@dataclass(frozen=True)
class Standing:
    above: float  # the line, in points
    stands_out: bool


def standings(trials: Mapping[str, Trial], prices: Prices) -> dict[str, Standing]:
    """Of the cards that came up often enough, if those are enough to draw a line."""
    known = {name: trial.margin for name, trial in trials.items() if trial.margin.count >= FEWEST_TRIALS}
    if len(known) < FEWEST_CARDS:
        return {}
    costs, worths = [prices.get(name, 0.0) for name in known], [each.mean for each in known.values()]
    slope, intercept = usual_line(costs, worths)
    above = np.array(worths) - slope * np.array(costs) - intercept
    errors = np.array([math.sqrt(each.spread / (each.count - 1) / each.count) for each in known.values()])
    luck = critical(len(known)) * np.hypot(errors, np.median(errors))
    room = np.maximum(luck, max(STANDS_OUT * float(np.median(abs(above))), 1e-9))
    return {
        name: Standing(float(far), bool(abs(far) > most)) for name, far, most in zip(known, above, room, strict=True)
    }


@dataclass
class Search:
    """One card's price. It strides until the card has been both too cheap and too dear, and then halves the gap."""

    price: float
    coin: float
    low: float
    high: float
    tried: dict[float, float] = field(default_factory=dict)  # how far above the line it was at each price
    blended_in: set[float] = field(default_factory=set)  # the prices at which it has been seen not to stand out

    @property
    def _ends(self) -> tuple[float | None, float | None]:
        cheap = max((price for price, above in self.tried.items() if above > 0), default=None)
        return cheap, min((price for price, above in self.tried.items() if above <= 0), default=None)

    def _rounded(self, price: float) -> float:
        return min(max(self.price + round((price - self.price) / self.coin) * self.coin, self.low), self.high)

    @property
    def is_bracketed(self) -> bool:
        return None not in self._ends

    @property
    def best(self) -> float:
        cheap, dear = self._ends
        if cheap is None or dear is None:
            return min(self.tried) if cheap is None else cheap
        part = self.tried[cheap] / (self.tried[cheap] - self.tried[dear]) if self.tried[dear] > -math.inf else 0.0
        return self._rounded(cheap + part * (dear - cheap))

    @property
    def next(self) -> float | None:
        cheap, dear = self._ends
        if cheap is not None and dear is not None:
            price = self._rounded((cheap + dear) / 2)
        else:
            price = self._rounded(self.best + self.coin * 2 ** len(self.tried) * (1 if dear is None else -1))
        return None if price in self.tried else price


def coin_of(cells: Mapping[str, Parameter], prices: Prices) -> float:
    """The smallest change that is worth making: 1, unless prices are fractions or run to dozens."""
    cell, usual = next(iter(cells.values())), float(np.median(np.abs(list(prices.values()))))
    step = cell.step or (1 if cell.kind is int else 10.0 ** math.floor(math.log10(usual / 2 or 1)))
    return step * max(1, round(usual / 10 / step))


def fair_prices(
    cells: Mapping[str, Parameter],
    prices: Prices,
    first: Mapping[str, Trial],
    play: Callable[[Prices], Mapping[str, Trial]],
    rounds: int = ROUNDS,
) -> dict[str, Search]:
    """A search for each card that stands out. They all move at once, so that a round costs the same however many do."""
    searches, coin, trials, now = dict[str, Search](), coin_of(cells, prices), first, dict(prices)
    for round_ in range(rounds + 1):
        if not (found := standings(trials, now)):
            break
        dearest, may_begin = max(now.get(name, 0) for name in found), round_ <= min(LAST_FOR_SUSPECTS, rounds - 1)
        for name, price in prices.items():
            is_out_of_reach = name not in trials and now[name] > dearest
            if may_begin and (is_out_of_reach or (name in found and found[name].stands_out)):
                searches.setdefault(name, Search(price, coin, cells[name].low or 0, cells[name].high or 0))
            if name in searches:
                searches[name].tried[now[name]] = found[name].above if name in found else -math.inf
                if name in found and not found[name].stands_out:
                    searches[name].blended_in.add(now[name])
        moved = {name: tried for name, search in searches.items() if (tried := search.next) is not None}
        if not moved or round_ == rounds:
            break
        now |= {name: search.best for name, search in searches.items()} | moved
        trials = play(now)
    return {name: search for name, search in searches.items() if max(search.tried.values()) > -math.inf}
