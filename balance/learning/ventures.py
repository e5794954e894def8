"""Kinds of move that a bot has given up on. Each may be the last step of a plan whose first steps only cost.

A *venture* is a fresh pupil that is made to use one of them late in the game, and so learns to prepare for it.
"""

import numpy as np

from balance.learning.surveying import Survey
from sims.engine.kernel.learning.survey import CHOSEN_NOTE, GAIN_NOTE
from sims.engine.pieces.moves import MOST_MOVES

OFTEN_OFFERED, SELDOM_TAKEN = 0.05, 0.04  # parts of all the decisions, and of those that offer it


def neglected(survey: Survey) -> list[int]:
    """Facts of options, the most often offered first. One that only narrows an earlier one is left out."""
    notes = survey.notes[
        (survey.notes["part"] >= 0) & (survey.notes["key"] != GAIN_NOTE) & (survey.notes["value"] != 0)
    ]
    options, decisions = notes["decision"] * MOST_MOVES + notes["part"], len(np.unique(notes["decision"]))
    chosen, found = set(options[notes["key"] == CHOSEN_NOTE].tolist()), dict[int, set[int]]()
    keys, counts = np.unique(notes["key"], return_counts=True)
    for place in np.argsort(-counts, kind="stable")[: (counts >= OFTEN_OFFERED * decisions).sum()]:
        having = set(options[notes["key"] == keys[place]].tolist())
        offers = len({option // MOST_MOVES for option in having})
        is_neglected = offers >= OFTEN_OFFERED * decisions and len(having & chosen) <= SELDOM_TAKEN * offers
        if is_neglected and not any(having <= wider for wider in found.values()):
            found[int(keys[place])] = having
    return list(found)
