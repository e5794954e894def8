"""Whole games: rows, re-deals, what a seat sees, and the limits of the arena."""

import numpy as np
import pytest

from sims.engine.checked_play import play_compiled
from sims.engine.contract.loading import load_game
from sims.engine.contract.observing import named, with_value
from sims.engine.kernel import steps
from sims.engine.lowering import Failed, OutOfRoom, lower
from sims.engine.runtime.batches import Crash, run_interpreted, run_program
from sims.engine.runtime.jobs import Batch
from sims.engine.runtime.position import Position
from tests.everyday.writing import SAMPLES, script_of
from tests.lowering.twins import NO_TRACE, compiled_state, game_of, in_step, rows, tables

HOARD = """
import sims
PLAYERS = 1
class Rules(sims.Rules):
    size: int = sims.printed(1, low=1, high=9000, doc="Items kept")
    factor: int = sims.printed(1, low=1, high=10**9, doc="What the score grows by")
class State(sims.State):
    hoard: list[tuple[int, int]]
    points: int = 1
@sims.script
def game(state, rules, rng):
    for _ in range(3):
        state.hoard = [(rng.roll(6), place) for place in range(rules.size)]
        state.points *= rules.factor
        yield sims.ask(0, [0, 1])
def score(state, rules, seat):
    return sum(die for die, _ in state.hoard) + state.points % 7
"""
SEALED = """
import sims
PLAYERS = 2
class State(sims.State):
    deck: sims.Hidden[list[int]]
    hands: sims.PerSeat[sims.Private[list[int]]]
    won: sims.PerSeat[int]
@sims.script
def game(state, rules, rng):
    state.deck = list(range(12))
    rng.shuffle(state.deck)
    state.hands[:] = [[state.deck.pop() for _ in range(3)] for _ in range(2)]
    for trick in range(3):
        stake = yield sims.ask(0, [1, 2], "stake")
        best = max(state.hands[0])
        led = yield sims.ask(0, state.hands[0], "card", secret=True)
        reply = yield sims.ask(1, state.hands[1], "card", secret=True)
        state.hands[0].remove(led), state.hands[1].remove(reply)
        state.won[reply > led] += stake + (led == best)
def score(state, rules, seat):
    return state.won[seat]
"""
EFFECTS = """
import sims
from dataclasses import dataclass
PLAYERS = 2
class State(sims.State):
    gold: sims.PerSeat[int]
def mine(state, seat):
    state.gold[seat] += 1
def trade(state, seat):
    state.gold[seat] += yield sims.ask(1 - seat, range(3), "price")
def echo(state, seat):
    name = yield sims.ask(seat, [*CARDS, *CARDS, None], f"echo for seat {seat}")
    for _ in range(2 if name and name != "echo" else 1 if name else 0):
        yield from CARDS[name].effect(state, seat) or ()
@dataclass(frozen=True)
class Card:
    effect: object
CARDS = {"mine": Card(mine), "trade": Card(trade), "echo": Card(echo)}
@sims.script
def game(state, rules, rng):
    for seat in [0, 1] * 3:
        card = CARDS[(yield sims.ask(seat, list(CARDS), "play"))]
        yield from card.effect(state, seat) or ()
def score(state, rules, seat):
    return state.gold[seat]
"""
hoard, sealed = game_of(HOARD), game_of(SEALED)


def facts_of(position, seat):
    position.table.step(steps.OBSERVE, position.memory, seat)
    facts = position.table.job["facts"]
    return sorted(zip(facts["keys"][: facts["count"]].tolist(), facts["values"].tolist(), strict=False))


@pytest.mark.slow
@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_a_sample_gives_the_rows_of_its_file(path):
    game = load_game(path)
    for bot in ("random", *game.bots):
        np.testing.assert_array_equal(*rows(game, bot, games=4, players=game.players[-1]))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["tic_tac_toe", "big_bazar"])
def test_a_game_of_arrays_and_decks_gives_the_same_rows_lowered(name):
    np.testing.assert_array_equal(*rows(load_game(name).as_everyday(), games=3))


def test_effects_from_a_table_may_ask_and_may_play_each_other():
    np.testing.assert_array_equal(*rows(game_of(EFFECTS), games=40))


def test_equal_options_count_once_in_a_list_that_began_as_a_copy_of_a_constant():
    text = EFFECTS.replace("from dataclasses", "from collections import defaultdict\nfrom dataclasses")
    offer = "offers = defaultdict(list); offers[0] += [0, 0, 0, 5]; state.gold[0] = yield sims.ask(0, offers[0])\n    "
    np.testing.assert_array_equal(*rows(game_of(text.replace("for seat in [0, 1] * 3", f"{offer}for seat in []"))))


def test_options_that_are_equal_count_once_and_the_first_is_kept():
    offers = "[True, 1], [1, True, 0], [n, 1.0, True], [Size.ONE, 1, n], [(n,), (True,)], [1, 65, n, -1, 63, 9]"
    top = "import enum\nclass Size(enum.IntEnum):\n    ONE = 1"
    body = f"n = rng.roll(1)\nfor offer in ({offers}):\n    state.said.append((yield sims.ask(0, offer)))"
    body += "\nfor _ in 'ab':\n    state.said.append((yield sims.ask(0, [True, 1])))"
    body += "\n    state.said.append((yield sims.ask(0, [n, 65, 1, None, -1, 63, None])))"
    both = tables(script_of("said: list", body, top=top))
    for choose in (min, max):
        assert [len(fast.moves) for fast, _ in in_step(both, choose)] == [1, 2, 1, 1, 1, 5, 1, 5, 1, 5, 0]


def test_a_list_that_is_made_from_keys_can_still_come_to_repeat():
    body = """
prices, n = {"a": rng.roll(1), "b": 1, "c": 2}, rng.roll(1)
for_sale, more = [name for name, price in prices.items() if price], [name for name in prices]
alias = more
alias.append("a")
yield sims.ask(0, for_sale + [None])
yield sims.ask(0, for_sale + [None] + [None])
yield sims.ask(0, more + [None])
yield sims.ask(0, [name for name in more])
yield sims.ask(0, [price for name, price in prices.items()])
yield sims.ask(0, [n for name in prices])
yield sims.ask(0, [(n, "a"), None, (2, "a"), (1, "a"), None])
yield sims.ask(0, [(n, "a"), ("a", n), (2, "b")])
"""
    both = tables(script_of("said: list", body.strip()))
    assert [len(fast.moves) for fast, _ in in_step(both, min)] == [4, 4, 4, 3, 2, 1, 3, 3, 0]


def test_rows_do_not_depend_on_the_room_in_the_state():
    batch, twin = Batch(hoard.make_rules(1, {"size": 2000}), ("random",), count=3), lower(hoard)
    with pytest.raises(Crash) as caught:
        run_program(twin, batch, NO_TRACE)
    assert isinstance(caught.value.error, OutOfRoom)
    np.testing.assert_array_equal(play_compiled(hoard, batch), run_interpreted(hoard, batch, NO_TRACE)[0])


def test_a_number_that_outgrows_a_word_fails_and_never_wraps():
    with pytest.raises(Crash) as caught:
        run_program(lower(hoard), Batch(hoard.make_rules(1, {"factor": 10**9}), ("random",)), NO_TRACE)
    assert isinstance(caught.value.error, Failed)


def second_to_reply(lead):
    position = Position.start(tables(sealed)[0])
    position = position.after(position.moves[1])
    return position.after(position.moves[lead])


@pytest.mark.slow
def test_a_seat_sees_the_open_variables_and_no_secret_one():
    seen = [facts_of(second_to_reply(lead), 1) for lead in range(3)]
    assert seen[0] == seen[1] == seen[2]
    keys = {name: with_value(named(3, ""), name) for name in ("trick", "stake", "best", "led")}
    assert {name: dict(seen[0]).get(key) for name, key in keys.items()} == {
        **{"trick": 0, "stake": 2},
        **{"best": None, "led": None},
    }


@pytest.mark.slow
def test_a_redeal_keeps_what_the_seat_sees_and_owes_nothing_to_the_secret_answer():
    guesses = [[second_to_reply(lead).as_seen(1, counter) for counter in range(20)] for lead in (0, 2)]
    assert all(facts_of(guess, 1) == facts_of(second_to_reply(0), 1) for guess in guesses[0])
    ends = [[vars(compiled_state(guess.after(guess.moves[0]))) for guess in each] for each in guesses]
    assert ends[0] == ends[1]
    assert len({tuple(end["hands"][0]) for end in ends[0]}) > 10
