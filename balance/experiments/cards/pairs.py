"""The cards that are worth much more together than apart."""

import math
from collections.abc import Mapping

import numpy as np

from balance.experiments.cards.pricing import FEWEST_TRIALS
from balance.experiments.cards.trials import Trial
from balance.stats.intervals import critical
from balance.stats.moments import Moments


def _rise(whole: Moments, part: Moments) -> tuple[float, float]:
    """The mean of a part of the trials less that of the rest, and its standard error."""
    rest = whole.count - part.count
    rise = part.mean - (whole.total - part.total) / rest
    spread = max(whole.spread - part.spread - rise**2 * part.count * rest / whole.count, 0.0)
    return rise, math.sqrt(part.spread / part.count**2 + spread / rest**2)


def strong_pairs(trials: Mapping[str, Trial]) -> list[tuple[str, str]]:
    """The strongest first. Late in a game a seat holds more of everything, so a card's usual rise is taken off."""
    worths = [trial.margin.mean for trial in trials.values() if trial.margin.count] or [0.0]
    much = max(float(np.median(np.abs(worths))), float(np.std(worths)), 1e-9) / 2
    z, found = critical(len(worths) ** 2), dict[tuple[str, str], float]()
    for card, trial in trials.items():
        rises = {
            other: _rise(trial.margin, part)
            for other, part in trial.beside.items()
            if FEWEST_TRIALS <= part.count <= trial.margin.count - FEWEST_TRIALS
        }
        usual = max(float(np.median([rise for rise, _ in rises.values()])), 0.0) if len(rises) > 2 else 0.0
        for other, (rise, error) in rises.items():
            if (least := rise - usual - z * error) > much:
                pair = min(card, other), max(card, other)
                found[pair] = max(found.get(pair, 0.0), least)
    return sorted(found, key=lambda pair: -found[pair])
