"""Is a game fair, why, and what should change?

>>> import balance
>>> balance.seat_advantage(balance.simulate("connect_four"))[["seat", "verdict"]]
   seat      verdict
0     1     favoured
1     2  handicapped
"""

import importlib
from typing import TYPE_CHECKING, Any

from balance.starting import starting

with starting():
    from sims.engine.importing import importing
    from sims.errors import BalanceError, GameError

with starting(), importing():
    from balance.notebook.cell_magic import load_ipython_extension as load_ipython_extension  # for %load_ext
    from balance.notebook.cell_magic import register_magic
    from balance.runs import made_bots
    from balance.runs.frames import simulate
    from balance.runs.memory import within_memory

if TYPE_CHECKING:
    from balance import plot
    from balance.experiments.adjusted_advantage import adjusted_advantage
    from balance.experiments.advantage import role_advantage, seat_advantage
    from balance.experiments.calibrate import calibrate
    from balance.experiments.cards.card_values import card_values
    from balance.experiments.compare import compare
    from balance.experiments.mend import mend
    from balance.experiments.move_values import move_values
    from balance.experiments.playtests_needed import playtests_needed
    from balance.experiments.save_rules import save_rules
    from balance.experiments.sensitivity import sensitivity
    from balance.experiments.summary import estimate, summary
    from balance.experiments.sweep import sweep
    from balance.experiments.tournament import tournament
    from balance.experiments.tune import tune
    from balance.experiments.turns.turns import turns
    from balance.learning.find_exploits import find_exploits
    from balance.learning.learn import learn
    from balance.learning.solving.solve import solve
    from balance.notebook.explorer import explore
    from balance.notebook.play.widget import play
    from balance.playtests import read_playtests
    from balance.reporting import report
    from balance.runs.catalogue import list_games, parameters
    from balance.runs.check import check
    from balance.runs.replay import replay
    from balance.runs.start import start
    from balance.runs.storage.load import load
    from balance.runs.storage.record import record

__all__ = [
    "BalanceError",
    "GameError",
    "adjusted_advantage",
    "calibrate",
    "card_values",
    "check",
    "compare",
    "estimate",
    "explore",
    "find_exploits",
    "learn",
    "list_games",
    "load",
    "mend",
    "move_values",
    "parameters",
    "play",
    "playtests_needed",
    "plot",
    "read_playtests",
    "record",
    "replay",
    "report",
    "role_advantage",
    "save_rules",
    "seat_advantage",
    "sensitivity",
    "simulate",
    "solve",
    "start",
    "summary",
    "sweep",
    "tournament",
    "tune",
    "turns",
]

# A script that only plays games shouldn't wait for the rest.
_ON_FIRST_USE = {
    "adjusted_advantage": "balance.experiments.adjusted_advantage",
    "calibrate": "balance.experiments.calibrate",
    "card_values": "balance.experiments.cards.card_values",
    "check": "balance.runs.check",
    "compare": "balance.experiments.compare",
    "estimate": "balance.experiments.summary",
    "explore": "balance.notebook.explorer",
    "find_exploits": "balance.learning.find_exploits",
    "learn": "balance.learning.learn",
    "list_games": "balance.runs.catalogue",
    "load": "balance.runs.storage.load",
    "mend": "balance.experiments.mend",
    "move_values": "balance.experiments.move_values",
    "parameters": "balance.runs.catalogue",
    "play": "balance.notebook.play.widget",
    "playtests_needed": "balance.experiments.playtests_needed",
    "read_playtests": "balance.playtests",
    "record": "balance.runs.storage.record",
    "replay": "balance.runs.replay",
    "report": "balance.reporting",
    "role_advantage": "balance.experiments.advantage",
    "save_rules": "balance.experiments.save_rules",
    "seat_advantage": "balance.experiments.advantage",
    "sensitivity": "balance.experiments.sensitivity",
    "solve": "balance.learning.solving.solve",
    "start": "balance.runs.start",
    "summary": "balance.experiments.summary",
    "sweep": "balance.experiments.sweep",
    "tournament": "balance.experiments.tournament",
    "tune": "balance.experiments.tune",
    "turns": "balance.experiments.turns.turns",
}
made_bots.PROVIDERS += [_ON_FIRST_USE[name] for name in ("learn", "solve", "find_exploits")]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'balance' has no attribute {name!r}")
    with within_memory(), importing():
        if name == "plot":
            return importlib.import_module("balance.plot")
        globals()[name] = function = getattr(importlib.import_module(_ON_FIRST_USE[name]), name)
    return function


def __dir__() -> list[str]:
    return __all__


register_magic()
