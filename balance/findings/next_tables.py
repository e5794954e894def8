"""The seatings that would teach most: everyone in the seat, and with the role, that they have had least."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from balance.experiments.tables import seated_games
from balance.playtests.columns.cells import is_anyone

_RECENT = 500  # games


class Chair(NamedTuple):
    seat: int
    player: str  # empty for anyone
    role: str


def next_tables(games: pd.DataFrame, count: int = 3) -> list[list[Chair]]:
    """For games of one player count. Nothing is planned for teams, or where there are no names or roles to move."""
    games, players = games.tail(_RECENT), int(games["players"].iloc[0])
    met: Counter[tuple[tuple[str, object], ...]] = Counter()
    uses = {"player": Counter[str](), "role": Counter[str]()}

    def note(seat: int | None, **names: str) -> None:
        known = [(kind, name) for kind, name in names.items() if name]
        met.update(combinations([("seat", seat), *known], 2))
        for kind, name in known:
            uses[kind][name] += 1

    for game, is_seated in zip(games.to_dict("records"), seated_games(games), strict=True):
        for seat in range(1, players + 1):
            names = {kind: "" if pd.isna(name := game.get(f"{kind}_{seat}")) else str(name) for kind in uses}
            note(seat if is_seated else None, **names)
    regulars = [name for name, _ in uses["player"].most_common() if not is_anyone(name)][:players]
    if "team_1" in games or (not regulars and len(uses["role"]) < players):
        return []
    tables = []
    for _ in range(count):
        people = _cheapest(regulars, players, lambda name, seat: met[("seat", seat + 1), ("player", name)])

        def cost(role: str, seat: int, people: Sequence[str] = people) -> float:
            seen = met[("seat", seat + 1), ("role", role)] + met[("player", people[seat]), ("role", role)]
            return seen + uses["role"][role] / players

        roles = _cheapest(sorted(uses["role"]) if len(uses["role"]) >= players else [], players, cost)
        tables.append([Chair(seat, *names) for seat, names in enumerate(zip(people, roles, strict=True), 1)])
        for chair in tables[-1]:
            note(chair.seat, player=chair.player, role=chair.role)
    return tables


def _cheapest(names: Sequence[str], seats: int, cost: Callable[[str, int], float]) -> list[str]:
    from scipy.optimize import linear_sum_assignment

    costs = np.array([[cost(name, seat) for seat in range(seats)] for name in names]).reshape(len(names), seats)
    chosen = {int(seat): names[index] for index, seat in zip(*linear_sum_assignment(costs), strict=True)}
    return [chosen.get(seat, "") for seat in range(seats)]
