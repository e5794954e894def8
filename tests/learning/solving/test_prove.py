"""A bot against every reply."""

import pytest

import balance
from balance.learning.solving.pairing.bot import Pairing, PairingBot
from balance.learning.solving.perfect import PERFECT
from balance.learning.solving.prove import prove
from tests.learning.solving.toys import run_of

COPYING = {stones + heap: stones + 100 - heap for stones in range(1, 10) for heap in (0, 100)}


def bot_of(pairs):
    return PairingBot.of(Pairing(tuple(sorted(pairs.items()))), ())


def test_a_winning_rule_is_proved():
    assert prove(run_of("heaps"), 1, bot_of(COPYING)) == 1


def test_one_wrong_answer_spoils_the_proof():
    assert prove(run_of("heaps"), 1, bot_of(COPYING | {8: 107})) == 0


def test_every_move_that_a_bot_might_pick_at_random_is_tried():
    assert prove(run_of("heaps"), 1, bot_of({cue: COPYING[cue] for cue in COPYING if cue != 8})) == 0
    assert prove(run_of("heaps", left=2, right=0), 0, "random") == 0
    assert prove(run_of("heaps", left=1, right=1), 1, "random") == 1


def test_only_those_moves_are_tried():
    assert prove(run_of("tic_tac_toe"), 1, PERFECT) == 0.5


def test_the_games_chance_keeps_its_odds():
    value = balance.solve("pig", rules={"target": 15})["win_share"][1]
    assert prove(run_of("pig", target=15), 1, PERFECT) == pytest.approx(value, abs=1e-8)


@pytest.mark.slow
def test_a_game_that_the_rival_can_stall_is_no_win():
    plan = next(plan for plan in range(40) if stalls(plan))
    assert prove(run_of("maze", plan=plan, slippery=False), 0, PERFECT) == 0


def stalls(plan):
    return "unfinished" in balance.solve(run_of("maze").game, rules={"plan": plan, "slippery": False})


def test_too_large_a_game_gives_none():
    assert prove(run_of("catrina"), 1, "random") is None
    assert prove(run_of("heaps"), 1, bot_of(COPYING), work=1e-6) is None


@pytest.mark.slow
def test_a_games_own_bot_is_proved():
    assert [prove(run_of("catrina", size=3, komi=komi), 1, "mirror") for komi in (0, 0.5)] == [0.5, 1]
