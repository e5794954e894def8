"""A solved game in a sentence."""

import pandas as pd

from balance.stats.result_facts import ResultFacts
from balance.text.wording import sentences
from sims.errors import listing


def exact_hundredths(share: float) -> str:
    """
    >>> exact_hundredths(0.530593), exact_hundredths(0.5), exact_hundredths(0.99999)
    ('53.06', '50', '99.999')
    """
    digits = next((digits for digits in range(2, 7) if round(100 * share, digits) % 50), 0)
    return f"{round(100 * share, digits):.9g}"


def solved_sentence(table: pd.DataFrame) -> str:
    """`table` is the rows of `solve` for one player count."""
    shares, left = table["win_share"], float(table["unfinished"].iloc[0]) if "unfinished" in table else 0.0
    most = exact_hundredths(float(shares.fillna(0).max()))
    if shares.isna().all():
        return f"With perfect play the mean score is {table['score'].iloc[0]:.4g}."
    if table["players"].iloc[0] in ResultFacts.of(table).one_side:
        return f"Perfect play wins {most} games in 100."
    if left == 1:
        return "With perfect play the game never ends: neither side can force a win."
    stalls = left > 0 and f"{exact_hundredths(left)} games in 100 never end."
    if shares.max() == shares.min():
        level = f"neither {'seat' if len(table) == 2 else 'side'} has an edge"
        return sentences(f"With perfect play {level}: each wins {most} games in 100, a tie counting as half.", stalls)
    seats = list(table["seat"][shares == shares.max()])
    who = f"seat {seats[0]} wins" if len(seats) == 1 else f"seats {listing(seats)} win"
    return sentences(
        f"With perfect play {who} {'every game' if shares.max() == 1 else f'{most} games in 100'}.", stalls
    )
