"""The check of a hand-written `redeal`: it compares re-dealt positions with those that play reaches."""

from sims.engine.checker.dynamic.trials import Trial
from sims.engine.checker.redeals.leaks import leaks
from sims.engine.checker.redeals.lost_cards import lost_cards
from sims.engine.checker.redeals.samples import Samples
from sims.engine.diagnostics.problems import Problem
from sims.errors import GameError


def redeal_problems(trial: Trial, most_moves: int) -> list[Problem]:
    """From random games of up to `most_moves` each. None is fatal, since each rests on a guess at what is meant."""
    try:
        samples = Samples(trial, most_moves)
    except GameError as error:
        return [Problem.of("crash", error)]
    return [*lost_cards(samples), *leaks(samples)]
