"""The charts. Each takes a frame and an optional matplotlib `ax`, and gives a Figure whose title is its finding."""

from balance.charts.adjusted import adjusted_advantage
from balance.charts.arcs import turns
from balance.charts.cards import card_values
from balance.charts.changes import compare, move_values, sensitivity, tune
from balance.charts.exploits import find_exploits
from balance.charts.fairness import matchups, role_advantage, seat_advantage, tournament
from balance.charts.mended import mend
from balance.charts.solved import solve
from balance.charts.spreads import distribution, lengths, scores, summary
from balance.charts.sweeps import sweep

__all__ = [
    "adjusted_advantage",
    "card_values",
    "compare",
    "distribution",
    "find_exploits",
    "lengths",
    "matchups",
    "mend",
    "move_values",
    "role_advantage",
    "scores",
    "seat_advantage",
    "sensitivity",
    "solve",
    "summary",
    "sweep",
    "tournament",
    "tune",
    "turns",
]
