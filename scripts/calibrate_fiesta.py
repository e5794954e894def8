"""Measures how the share of right answers falls with drift in Fiesta's chain model, and rewrites its table.

Run `python scripts/calibrate_fiesta.py` after any change to that model or to a default.
"""

import numpy as np

from sims.engine.checked_play import play_compiled
from sims.engine.contract.loading import BUILT_IN, load_game
from sims.engine.runtime.jobs import Batch
from sims.engine.runtime.results import outputs

PLAYERS = 4  # the table size at which `accuracy` is defined
GAMES = 200_000
DRIFTS = np.geomspace(0.01, 1.5, 32)
HEADER = '''"""The chain model's share of right answers at each drift, with 4 players and default parameters.

Written by scripts/calibrate_fiesta.py; don't edit it.
"""
'''


def right_share(drift: float) -> float:
    game = load_game("fiesta")
    rules = game.make_rules(PLAYERS)
    vars(rules)["drift"] = drift  # it is no parameter: in play it comes from the table that is being made here
    lines = play_compiled(game, Batch(rules, ("random",) * PLAYERS, count=GAMES))
    names = [output.name for output in outputs(game, PLAYERS)]
    return float(lines[names.index("right_share")].mean())


def main() -> None:
    table = [(drift, round(right_share(drift), 4)) for drift in DRIFTS.round(4).tolist()]
    if not (np.diff([share for _, share in table]) < 0).all():
        raise SystemExit(f"The share must fall at every step, or accuracy can't fix the drift: {table}")
    rows = "".join(f"    {row},\n" for row in table)
    (BUILT_IN / "fiesta" / "calibration.py").write_text(f"{HEADER}\nRIGHT_SHARE_BY_DRIFT = (\n{rows})\n", newline="\n")


if __name__ == "__main__":
    main()
