"""Random games have a loop of their own, and much-played rules have tailored programs. All must play the same games."""

from dataclasses import replace

import numpy as np
import pytest

import balance
from sims.engine.checked_play import play_compiled
from sims.engine.checker import short_check
from sims.engine.compiler import programs
from sims.engine.contract.loading import define_game, load_game
from sims.engine.runtime import tailoring
from sims.engine.runtime.batches import play_interpreted, run_program
from sims.engine.runtime.jobs import Batch

PREVIOUS_SEAT = """
import sims

PLAYERS = 3


class State(sims.State):
    coins: sims.PerSeat[int]
    made: int


def turn(state, rules):
    return sims.OVER if state.made == 9 else state.made % 3


def moves(state, rules, legal):
    legal.add(0)
    legal.add(1)


def play(state, rules, move, rng):
    {}
    state.made += 1


def score(state, rules, seat):
    return state.coins[seat]
"""
GIFT = "state.coins[state.made % 3 - move] += rng.roll()"


@pytest.fixture(autouse=True)
def no_stand_in_for_the_random_loop(monkeypatch):
    monkeypatch.setattr(tailoring, "_can_wait", lambda *ignored: False)
    monkeypatch.setattr(tailoring, "_earned", set())


def tailor(monkeypatch, name):
    monkeypatch.setattr(tailoring, "_has_earned", lambda game, rules, wanted: wanted == name)


def assert_loops_agree(game, rules):
    batch = Batch(rules, ("random",) * rules.players, seed=3, first=11, count=300)
    fast, general = play_compiled(game, batch), play_compiled(game, replace(batch, feel=True))
    np.testing.assert_array_equal(fast, general[: len(fast)])


@pytest.mark.parametrize("name", balance.list_games()["game"])
def test_the_loop_for_default_rules_plays_the_same_games(name):
    game = load_game(name)
    for players in game.players:
        assert_loops_agree(game, game.make_rules(players))


@pytest.mark.parametrize(
    "change", [{"size": 7}, {"komi": 0.5}, {"pie_rule": True}, {"contact": "diagonal"}, {"random_opening": 11}]
)
def test_one_changed_rule_is_never_played_as_its_default(change):
    game = load_game("catrina")
    assert_loops_agree(game, game.make_rules(2, change))


def test_a_loop_that_is_tailored_to_changed_rules_plays_the_same_games(monkeypatch):
    game = load_game("catrina")
    tailor(monkeypatch, tailoring.RANDOM_LOOP)
    assert_loops_agree(game, game.make_rules(2, {"size": 7, "komi": 0.5, "pie_rule": True, "random_opening": 2}))


def test_a_tailored_search_plays_the_same_games(monkeypatch):
    game = load_game("pig")
    batch = Batch(game.make_rules(3, {"target": 20}), ("mcts:20",) * 3, count=5)
    general = play_compiled(game, batch)
    tailor(monkeypatch, tailoring.SEARCH)
    np.testing.assert_array_equal(play_compiled(game, batch), general)


@pytest.mark.parametrize("line", [GIFT, f"try: {GIFT}\n    except Exception: pass"])
def test_a_tailored_program_counts_a_negative_index_from_the_end(line):
    game = define_game("previous_seat", PREVIOUS_SEAT.format(line))
    batch = Batch(game.make_rules(3), ("random",) * 3, count=20)
    np.testing.assert_array_equal(run_program(game, batch, np.empty(0, np.int64))[0], play_interpreted(game, batch))


@pytest.mark.parametrize("bot", ["random", "mcts:5"])
def test_a_general_program_counts_a_negative_index_from_the_end(bot, monkeypatch):
    tailor(monkeypatch, None)
    game = define_game("previous_seat", f"{PREVIOUS_SEAT.format(GIFT)}# for {bot}")
    batch = Batch(game.make_rules(3), (bot,) * 3, count=20, feel=True)
    np.testing.assert_array_equal(run_program(game, batch, np.empty(0, np.int64))[0], play_interpreted(game, batch))


def test_a_game_that_its_check_sees_count_from_the_end_is_compiled_once(monkeypatch):
    compiled, build = [], programs._fetch_or_build
    monkeypatch.setattr(programs, "_fetch_or_build", lambda entry, *rest: compiled.append(entry) or build(entry, *rest))
    game = define_game("previous_seat", PREVIOUS_SEAT.format(f"{GIFT} + 1"))
    short_check(game)
    play_compiled(game, Batch(game.make_rules(3), ("random",) * 3, count=20, feel=True))
    assert [entry.__name__ for entry in compiled] == [tailoring.ANY_LOOP]


def test_rules_earn_a_tailored_program_by_being_played(monkeypatch):
    game, name = load_game("pig"), tailoring.RANDOM_LOOP
    monkeypatch.setattr(tailoring, "_played", type(tailoring._played)())
    played, other = game.make_rules(2, {"target": 11}), game.make_rules(2, {"target": 12})
    assert tailoring.entry_for(game, played, name) is tailoring.general_entry(game, name)
    tailoring.note_play(game, played, name, tailoring.EARNED_BY[name])
    assert tailoring.entry_for(game, played, name).__globals__["TAILORED"]
    assert tailoring.entry_for(game, other, name) is tailoring.general_entry(game, name)
