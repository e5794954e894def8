"""What valuing cards and tracing games cost: python benchmarks/cards.py [PART ...]"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import balance

MARKET = '''"""Bazaar: save your wages, or buy wares that score twice their cost. A coin left at the end is a point."""
import sims

PLAYERS = (2,)
WARES = sims.Cards("wares.csv", ranges={"cost": (0, 14)})


class Rules(sims.Rules):
    cards: sims.Cards = WARES


class State(sims.State):
    day: int
    coins: sims.PerSeat[int]
    bags: sims.PerSeat[list[str]]


@sims.script
def game(state, rules, rng):
    for day in range(6):
        state.day = day
        for seat, bag in enumerate(state.bags):
            state.coins[seat] += rng.roll(6)
            shown = [rng.choice(WARES.names) for _ in range(4)]
            name = yield sims.ask(seat, [None] + [w for w in shown if rules.cards[w].cost <= state.coins[seat]], "buy")
            if name:
                state.coins[seat] -= rules.cards[name].cost
                bag.append(name)


def score(state, rules, seat):
    return state.coins[seat] + sum(rules.cards[name].points for name in state.bags[seat])
'''


def market(folder: Path, cards: int) -> Path:
    """One card should cost 6 and not 2, and another 3 and not 7."""
    numbers = [(1 + card % 7, 2 + 2 * (card % 7)) for card in range(cards)]
    numbers[cards // 3], numbers[2 * cards // 3] = (2, 12), (7, 6)
    (folder := folder / str(cards)).mkdir(exist_ok=True)
    rows = (f"Ware {card},{cost},{points}\n" for card, (cost, points) in enumerate(numbers))
    (folder / "wares.csv").write_text("Name,Cost,Points\n" + "".join(rows), "utf-8")
    (folder / "bazaar.py").write_text(MARKET, "utf-8")
    return folder / "bazaar.py"


def timed(label: str, call: Callable[..., Any], *arguments: Any, **keywords: Any) -> Any:
    start = time.process_time()
    clock, frame = time.perf_counter(), call(*arguments, progress=False, **keywords)
    spent = f"{time.process_time() - start:.1f} s of processor time, {time.perf_counter() - clock:.1f} s by the clock"
    print(f"{label}: {spent}", *frame.attrs["notes"], sep="\n  ", flush=True)
    return frame


def _compiled(game: Path) -> Path:
    balance.card_values(game, bots="random", games=2, progress=False)
    return game


def value(folder: Path) -> None:
    timed("40 cards valued", balance.card_values, _compiled(market(folder, 40)))


def price(folder: Path) -> None:
    timed("40 cards priced", balance.card_values, _compiled(market(folder, 40)), "cost")


def growth(folder: Path) -> None:
    for cards in (40, 160, 640):
        timed(f"{cards} cards", balance.card_values, _compiled(market(folder, cards)), bots="random", games=400)


def turns(folder: Path) -> None:
    game = Path(__file__).parents[1] / "examples/sky_regatta/sky_regatta.py"
    bot = balance.learn(game, "quick", players=4, progress=False)
    balance.turns(game, players=4, bots=bot, games=10, progress=False)
    frame = timed("turns", balance.turns, game, players=4, bots=bot, games=25_000)
    print(f"  {len(frame):,} rows of {frame.memory_usage(deep=True).sum() / len(frame):.0f} bytes")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (value, price, growth, turns)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or parts:
            parts[name](Path(scratch))
