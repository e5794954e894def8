"""Digests of the rows that runs give, and a playthrough of each game.

`python tests/pins/rows.py` writes them again. Do that only for a result that was wrong, and read the difference.
"""

import hashlib
import json
import warnings
from pathlib import Path

import numpy as np
import pandas as pd

import balance

HERE = Path(__file__).parent
OWN_BOTS = {
    "big_bazar": [],
    "campo4": ["heuristic", "staller"],
    "catrina": ["heuristic", "mirror"],
    "connect_four": [],
    "fiesta": [],
    "pig": [],
    "sky_regatta": ["heuristic"],
    "tic_tac_toe": [],
}
PLAYERS = {"big_bazar": [2, 4, 6], "campo4": [2, 3, 4], "fiesta": [4, 6, 8], "pig": [2, 5], "sky_regatta": [2, 4]}
NO_DECISIONS = ("big_bazar", "fiesta")


def place(game):
    return str(HERE.parents[1] / "examples/sky_regatta/sky_regatta.py") if game == "sky_regatta" else game


def digest(frame, columns):
    """Of these columns alone, since a release may add others."""
    whole = hashlib.sha256()
    for name in columns:
        if isinstance(frame[name].dtype, pd.CategoricalDtype):
            whole.update("\n".join(map(str, frame[name].tolist())).encode())
        else:
            values = frame[name].to_numpy(float)
            whole.update(np.where(np.isnan(values), np.inf, values + 0.0).astype("<f8").tobytes())
    return whole.hexdigest()[:16]


def played(game, run):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # some of the odd settings leave games unfinished
        return balance.simulate(place(game), **run)


def playthrough(game):
    told = balance.replay(played(game, {"games": 4, "seed": 1}), 3)
    return f"{told!r}\n\nHalfway:\n{told.steps[len(told) // 2].position}\n"


def _other_values(parameter):
    if isinstance(parameter.default, bool):
        return [not parameter.default]
    if pd.isna(parameter.low):
        return [name for name in parameter.allowed.replace(" or ", ", ").split(", ") if name != parameter.default]
    ends = (parameter.low, parameter.high)
    return [int(end) if end % 1 == 0 else end for end in ends if end != parameter.default and end <= 1000]


def _runs(game):
    bots = ["random", *OWN_BOTS[game]]
    for players in PLAYERS.get(game, [2]):
        for bot in bots:
            yield {"players": players, "bots": bot, "games": 300, "seed": 0}
            yield {"players": players, "bots": bot, "games": 300, "seed": 7, "feel": True}
        if game not in NO_DECISIONS:
            yield {"players": players, "bots": "mcts:10", "games": 4, "seed": 0}
            mixed = (["mcts:30", bots[-1], "random"] * 2)[:players]
            yield {"players": players, "bots": mixed, "games": 4, "seed": 7, "feel": True}
    for parameter in balance.parameters(place(game)).head(25).itertuples():
        for value in _other_values(parameter):
            name = f"{parameter.parameter}_1" if parameter.per_seat else parameter.parameter
            for bot in bots[:2]:
                yield {"bots": bot, "games": 100, "seed": 3, "rules": {name: value}}
    if game == "catrina":
        for rules in ({"face_down": True}, {"pie_rule": True, "size": 7}, {"turn_order": "one_two_two", "size": 3}):
            yield {"bots": ["mcts:30", "mirror"], "games": 20, "seed": 3, "rules": rules}


def _pins(game):
    for run in _runs(game):
        try:
            frame = played(game, run)
        except balance.BalanceError:
            continue  # that value makes no game beside the other defaults
        yield {"run": run, "digest": digest(frame, frame.columns), "columns": " ".join(frame.columns)}


def _write(game):
    pins = list(_pins(game))
    layouts = list(dict.fromkeys(pin["columns"] for pin in pins))
    lines = [layouts, *(pin | {"columns": layouts.index(pin["columns"])} for pin in pins)]
    (HERE / "rows" / f"{game}.jsonl").write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    (HERE / "playthroughs" / f"{game}.txt").write_text(playthrough(game), "utf-8")


def pinned(game):
    """Each run, with its columns and their digest. A file's first line holds the lists of columns."""
    layouts, *pins = map(json.loads, (HERE / "rows" / f"{game}.jsonl").read_text().splitlines())
    return [(pin["run"], layouts[pin["columns"]].split(), pin["digest"]) for pin in pins]


if __name__ == "__main__":
    for each in OWN_BOTS:
        _write(each)
