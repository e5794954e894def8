"""A hand-written redeal is held against the positions that play reaches."""

from pathlib import Path

import pytest

import balance
from sims.engine.checker.dynamic.trials import Trial
from sims.engine.checker.redeals import redeal_problems
from sims.engine.contract.loading import load_game

SAMPLES = Path(__file__).parent / "samples"
LEAK, CARDS = "redeal leaves a secret", "redeal changes the cards"
TABLES = [2, pytest.param(3, marks=pytest.mark.slow)]
START = """
import sims
PLAYERS = range(2, 4)
def turn(state, rules):
    return sims.OVER if state.step == 3 * rules.players else state.step % rules.players
def score(state, rules, seat):
    return state.won[seat]
"""
# Hands that count each kind of card, and a deck. The first round bids, and the other two play a card.
COUNTED = """
class State(sims.State):
    hand: sims.PerSeat[int] = sims.array(12)
    deck: sims.Deck = sims.deck(40)
    owed: sims.PerSeat[int]
    won: sims.PerSeat[int]
    step: int
    flag: sims.PerSeat[int]
def setup(state, rules, rng):
    for card in range(12):
        state.deck.add(card)
    for seat in range(rules.players):
        state.deck.deal(state.hand[seat], 3, rng)
def moves(state, rules, legal):
    for card in range(12):
        if (card < 2) if state.step < rules.players else state.hand[turn(state, rules), card]:
            legal.add(card)
def play(state, rules, move, rng):
    seat = turn(state, rules)
    if state.step >= rules.players:
        state.hand[seat, move] -= 1
        state.won[seat] += move
    else:
        state.flag[seat] = move
    state.step += 1
def redeal(state, rules, seat, rng):
    # first
    rivals = [rival for rival in range(rules.players) if rival != seat]
    for rival in rivals:
        state.owed[rival] = state.hand[rival].sum()
        for card in range(12):
            state.deck.add(card, state.hand[rival, card])
        state.hand[rival, :] = 0
    for rival in rivals:
        state.deck.deal(state.hand[rival], state.owed[rival], rng)
"""
# Hands that list their cards, from a shuffled array that goes on listing those that were dealt.
LISTED = """
class State(sims.State):
    hand: sims.PerSeat[int] = sims.array(3)
    pile: sims.Array[int] = sims.array(12)
    won: sims.PerSeat[int]
    step: int
def setup(state, rules, rng):
    for card in range(12):
        state.pile[card] = card
    rng.shuffle(state.pile)
    for seat in range(rules.players):
        state.hand[seat, :] = state.pile[3 * seat : 3 * seat + 3]
def moves(state, rules, legal):
    for slot in range(3):
        if state.hand[turn(state, rules), slot] >= 0:
            legal.add(slot)
def play(state, rules, move, rng):
    state.won[turn(state, rules)] += state.hand[turn(state, rules), move]
    state.hand[turn(state, rules), move] = -1
    state.step += 1
def redeal(state, rules, seat, rng):
    # first
    for rival in range(rules.players):
        for slot in range(3):
            if rival != seat and state.hand[rival, slot] >= 0:
                other = 3 * rules.players + rng.below(12 - 3 * rules.players)
                state.hand[rival, slot], state.pile[other] = state.pile[other], state.hand[rival, slot]
"""
# A secret die each, with no pack behind it.
DICE = """
class State(sims.State):
    die: sims.PerSeat[int]
    secret_goal: sims.PerSeat[int]
    won: sims.PerSeat[int]
    step: int
def setup(state, rules, rng):
    for seat in range(rules.players):
        state.die[seat], state.secret_goal[seat] = rng.roll(6), rng.below(2)
def moves(state, rules, legal):
    legal.add(0)
    legal.add(1)
def play(state, rules, move, rng):
    # rule
    state.step += 1
def redeal(state, rules, seat, rng):
    for rival in range(rules.players):
        if rival != seat:
            state.secret_goal[rival] = rng.below(2)
    # first
    for rival in range(rules.players):
        if rival != seat:
            state.die[rival] = rng.roll(6)
"""
# A script with lists of cards, whose own redeal stands in for the engine's.
SCRIPT = """
from dataclasses import dataclass, field
@dataclass
class Player:
    hand: list[str] = field(default_factory=list)
class State(sims.State):
    deck: list[str]
    players: sims.PerSeat[Player]
    won: sims.PerSeat[int]
    step: int
@sims.script
def game(state, rules, rng):
    state.deck = list("abcdefghijkl")
    rng.shuffle(state.deck)
    for me in state.players:
        me.hand = [state.deck.pop() for _ in range(3)]
    for state.step in range(3 * rules.players):
        me = state.players[turn(state, rules)]
        me.hand.remove((yield sims.ask(turn(state, rules), me.hand)))
def redeal(state, rules, seat, rng):
    # first
    for rival, player in enumerate(state.players):
        if rival != seat:
            state.deck += player.hand
            rng.shuffle(state.deck)
            player.hand[:] = [state.deck.pop() for _ in player.hand]
"""
SWAP = "state.hand[rival, slot], state.pile[other] = state.pile[other], state.hand[rival, slot]"
GIVE_BACK = "state.deck.add(card, state.hand[rival, card])"
LAST_ROUND = "state.step >= 2 * rules.players"
SHOWDOWN = "if state.step == 2 * rules.players - 1: state.won[:] = state.die"
REROLL = "if state.step % rules.players == rules.players - 1:\n        for k in range(rules.players): "


def skip(test):
    return {"# first": f"if {test}:\n        return"}


FAULTY = {
    "a script skips a phase": (LEAK, SCRIPT, skip("state.step == 1")),
    "a script copies cards": (
        CARDS,
        SCRIPT,
        {"[state.deck.pop() for _ in player.hand]": "state.deck[: len(player.hand)]"},
    ),
    "skips the bidding": (LEAK, COUNTED, skip("state.step < rules.players")),
    "skips the middle": (LEAK, COUNTED, skip("state.step // rules.players == 1")),
    "skips the end": (LEAK, COUNTED, skip(LAST_ROUND)),
    "skips all who follow": (LEAK, LISTED, skip("state.step % rules.players")),
    "skips after a rival's bid": (LEAK, COUNTED, skip("state.flag[seat - 1] and state.step < 4")),
    "skips one of two secrets": (LEAK, DICE, skip(LAST_ROUND)),
    "skips a seat": (LEAK, LISTED, skip("seat == 1")),
    "forgets the earlier seats": (LEAK, COUNTED, {"if rival != seat": "if rival > seat"}),
    "forgets a secret": (LEAK, DICE, {"state.secret_goal[rival] = rng.below(2)": "pass"}),
    "drops the old hand": (CARDS, COUNTED, {GIVE_BACK: "pass"}),
    "drops a card late": (CARDS, COUNTED, {"# first": f"if {LAST_ROUND}: state.deck.draw(rng)"}),
    "keeps the old hand": (CARDS, COUNTED, {"state.hand[rival, :] = 0": "pass"}),
    "moves the counts": (CARDS, COUNTED, {"# first": "rng.shuffle(state.hand[seat - 1])"}),
    "copies a card": (CARDS, LISTED, {SWAP: "state.hand[rival, slot] = rng.below(12)"}),
    "brings played cards back": (
        CARDS,
        COUNTED,
        {
            "# first": "state.deck.empty_into(state.hand[seat] * 0)",
            GIVE_BACK: "state.deck.add(card, 1 - state.hand[seat, card])",
        },
    ),
}
SOUND = {
    "a script": (SCRIPT, {}),
    "counted hands": (COUNTED, {}),
    "listed hands": (LISTED, {}),
    "dice": (DICE, {}),
    "a burnt card": (
        COUNTED,
        {"    for seat in range(rules.players):": "    state.deck.draw(rng)\n    for seat in range(rules.players):"},
    ),
    "a look that the seat chose": (COUNTED, skip("state.flag[seat]")),
    "a showdown": (DICE, {"# rule": SHOWDOWN, **skip(LAST_ROUND)}),
    "a skip that says why": (COUNTED, {"# first": f"if {LAST_ROUND}:  # shown by now\n        return"}),
    "open dice, then secret ones": (
        DICE,
        {"# rule": f"{REROLL}state.die[k] = rng.roll(6)", **skip("state.step < rules.players")},
    ),
    "a guess that is seldom changed": (DICE, {"state.die[rival] =": "if rng.chance(0.2): state.die[rival] ="}),
}


def problems(game, players=2, **setting):
    return redeal_problems(Trial(load_game(game), players, setting=setting), 60)


def written(folder, text, changes):
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    (folder / "game.py").write_text(START + text)
    return folder / "game.py"


@pytest.mark.parametrize("players", TABLES)
@pytest.mark.parametrize(("kind", "text", "changes"), FAULTY.values(), ids=FAULTY)
def test_a_faulty_redeal_is_reported_once(tmp_path, players, kind, text, changes):
    assert [each.kind for each in problems(written(tmp_path, text, changes), players)] == [kind]


@pytest.mark.parametrize("players", TABLES)
@pytest.mark.parametrize(("text", "changes"), SOUND.values(), ids=SOUND)
def test_a_sound_redeal_is_left_in_peace(tmp_path, players, text, changes):
    assert problems(written(tmp_path, text, changes), players) == []


@pytest.mark.parametrize(
    ("game", "players", "setting"),
    [
        pytest.param("campo4", 2, {}, marks=pytest.mark.slow),
        ("catrina", 2, {"face_down": True, "random_opening": 2}),
        ("catrina", 2, {"face_down": True, "forgetting": 1.0}),
        (Path(__file__).parents[2] / "examples/sky_regatta/sky_regatta.py", 2, {}),
    ],
)
def test_forgetting_and_passed_hands_are_no_leaks(game, players, setting):
    assert problems(game, players, **setting) == []


def test_a_leak_is_blamed_on_the_line_that_skips_it():
    (problem,) = problems(SAMPLES / "redeal_leak.py")
    assert (problem.kind, problem.where[2], problem.fatal) == (LEAK, "return", False)
    assert "state.hand" in problem.message and "seat 2" in problem.message


def test_a_second_pack_is_told_by_the_totals():
    (problem,) = problems(SAMPLES / "redeal_impossible.py")
    assert "the total in state.deck and state.hand goes from 8 to 13" in problem.message


def test_a_leak_warns_before_the_first_run_and_shows_in_check():
    with pytest.warns(UserWarning, match="leaves a secret"):
        balance.simulate(SAMPLES / "redeal_leak.py", games=10)
    assert list(balance.check(SAMPLES / "redeal_leak.py")["problem"]) == [LEAK]
