"""A re-deal keeps all that a seat has seen, and changes all that it hasn't."""

from collections import Counter
from types import SimpleNamespace as NS

import pytest

import sims
from sims.engine.contract.loading import load_game
from sims.engine.runtime.interpreted import hosted
from sims.engine.runtime.interpreted.chance import Chance
from sims.engine.runtime.interpreted.leaks import leaks
from sims.engine.runtime.interpreted.pilots import random_steps
from sims.engine.runtime.interpreted.redealing import redealt, view_of
from sims.errors import GameError
from tests.chance import is_near
from tests.everyday.writing import SAMPLES, STARTERS, game_of, guesses, played, rows, script_of

CARDS = "deck: sims.Hidden[list[int]]\nhands: sims.PerSeat[sims.Private[list[int]]]\ntable: list[int]"
DEAL = """
state.deck = list(range(20))
rng.shuffle(state.deck)
for hand in state.hands:
    hand += [state.deck.pop() for _ in range(3)]
"""
WAIT = "yield sims.ask(0, [0, 1], 'wait')"


def cards(*steps, players=2):
    return script_of(CARDS, "\n".join([DEAL.strip(), *steps, WAIT]), players)


def constant(states, read):
    return len({repr(read(state)) for state in states}) == 1


def test_a_rivals_hand_mixes_with_the_deck_and_a_seats_own_stays():
    position = played(cards())
    states = guesses(position)
    assert all(state.hands[0] == position.state.hands[0] and len(state.hands[1]) == 3 for state in states)
    assert all(sorted(state.deck + state.hands[0] + state.hands[1]) == list(range(20)) for state in states)
    assert {card for state in states for card in state.hands[1]} == set(range(20)) - set(position.state.hands[0])


def test_items_picked_from_a_bag_are_neither_made_nor_lost():
    body = f"state.deck = list(range(9))\nstate.hands[1].append(state.deck.pop(rng.below(9)))\n{WAIT}"
    states = guesses(played(script_of(CARDS, body)), count=10)
    assert all(sorted(state.deck + state.hands[1]) == list(range(9)) for state in states)
    assert not constant(states, lambda state: state.hands[1])


def test_a_hand_mixes_with_its_own_seats_deck_if_it_has_one():
    game = script_of(
        "decks: sims.PerSeat[sims.Hidden[list[int]]]\nhands: sims.PerSeat[sims.Private[list[int]]]",
        f"""
        for seat in range(2):
            state.decks[seat] = list(range(10 * seat, 10 * seat + 10))
            rng.shuffle(state.decks[seat])
            state.hands[seat] = [state.decks[seat].pop()]
        {WAIT}""",
    )
    states = guesses(played(game), count=150)
    assert {state.hands[1][0] for state in states} == set(range(10, 20))
    assert not constant(states, lambda state: state.decks[0])


@pytest.mark.parametrize(
    ("steps", "read"),
    [
        (["sims.show(0, state.hands[1])"], lambda state: state.hands[1]),
        (["sims.show(0, state.deck[-2:])"], lambda state: state.deck[-2:]),
        (["top = state.deck[:2]", "sims.show(0, top)"], lambda state: state.deck[:2]),
        (["sims.show(0, state.deck[-2:])", "state.hands[1].append(state.deck.pop())"], lambda s: s.hands[1][-1]),
        (["state.hands[0], state.hands[1] = state.hands[1], state.hands[0]"], lambda state: state.hands[1]),
        (["state.hands[:] = [list(hand) for hand in state.hands[::-1]]"], lambda state: state.hands[1]),
        (["state.hands[1].append(state.hands[0].pop())"], lambda state: state.hands[1][-1]),
        (["state.deck.append(state.hands[0].pop())"], lambda state: state.deck[-1]),
        (
            ["state.table.append(state.deck.pop())", WAIT, "state.hands[1] += state.table; state.table = []"],
            lambda s: s.hands[1][-1],
        ),
        (["sims.show(0, state.hands[1])", WAIT, "state.table.append(state.hands[1].pop(1))"], lambda s: s.hands[1]),
        (["yield sims.ask(0, state.hands[1])"], lambda state: state.hands[1]),
    ],
)
def test_a_seat_remembers_what_it_saw_or_passed_on(steps, read):
    # The first question lets each seat look at its own hand.
    position = played(cards(WAIT, *steps), *[min] * (1 + sum("yield" in step for step in steps)))
    states = guesses(position, count=20)
    assert all(read(state) == read(position.state) for state in states)
    assert not constant(states, lambda state: state.deck)


@pytest.mark.parametrize(
    ("steps", "read"),
    [
        (["sims.show(1, state.deck)"], lambda state: state.deck[-1]),
        (["sims.show(0, state.deck[-2:])"], lambda state: state.deck[-3]),
        (["sims.show(0, state.deck)", "rng.shuffle(state.deck)"], lambda state: state.deck[-1]),
        (["sims.show(0, state.hands[1])", "state.hands[1].append(state.deck.pop())"], lambda state: state.hands[1][-1]),
        (
            ["sims.show(0, state.hands[1])", "state.deck.append(state.hands[1].pop(rng.below(3)))"],
            lambda s: sorted(s.hands[1]),
        ),
        (["state.deck.insert(rng.below(14), state.hands[0].pop())"], lambda state: state.deck[7]),
    ],
)
def test_a_seat_doesnt_know_what_it_didnt_see(steps, read):
    assert not constant(guesses(played(cards(WAIT, *steps), 0), count=20), read)


def test_a_new_deal_is_unknown_though_its_cards_were_all_in_sight():
    game = cards(
        "state.table = state.deck + state.hands[0] + state.hands[1]",
        "state.deck, state.hands[:] = [], [[], []]",
        WAIT,
        "pack = list(state.table)",
        "rng.shuffle(pack)",
        "state.hands[:], state.deck, state.table = [pack[:3], pack[3:6]], pack[6:], []",
    )
    assert len({card for state in guesses(played(game, 0)) for card in state.hands[1]}) == 17


def test_a_passed_hand_is_known_again_once_the_secret_pick_from_it_is_shown():
    draft = load_game(next(path for path in STARTERS if path.stem == "draft"))
    position = played(draft, *[min] * 8, players=4)  # seat 0's first hand is now two seats away
    assert all(sorted(state.hands[2]) == sorted(position.state.hands[2]) for state in guesses(position, count=10))
    assert not constant(guesses(position, count=10), lambda state: sorted(state.hands[1]))


def test_every_seat_remembers_the_card_that_it_passed_in_a_swap_of_secret_picks():
    position = played(load_game(SAMPLES[0]), None, min, min, min, min)
    for seat in range(4):
        gift = position.state.hands[seat ^ 2][-1]
        assert all(gift in state.hands[seat ^ 2] for state in guesses(position, seat, count=4))


def test_a_card_that_is_drawn_isnt_taken_for_an_equal_one_that_was_in_sight():
    fields = f"{CARDS}\ndiscard: list[int]"
    body = f"state.deck, state.table = [1, 2, 3, 4, 5], [5]\n{WAIT}\n"
    body += f"state.discard.append(state.table.pop())\nstate.hands[1].append(state.deck.pop())\n{WAIT}"
    assert not constant(guesses(played(script_of(fields, body), 0), count=20), lambda state: state.hands[1])


def test_a_hidden_dict_of_numbers_is_a_map_unless_the_game_counts_in_it():
    lay = "worths = [0, 1, 2, 3]\nrng.shuffle(worths)\nstate.under = dict(zip('abcd', worths))\n"
    field = "under: sims.Hidden[dict[str, int]]"
    states = guesses(played(script_of(field, lay + WAIT)), count=10)
    assert all(sorted(state.under.values()) == [0, 1, 2, 3] for state in states)
    assert not constant(states, lambda state: state.under)
    bag = script_of(field, f"state.under = dict(a=1, b=2)\nstate.under['a'] += 2\n{WAIT}")
    assert all(state.under == {"a": 3, "b": 2} for state in guesses(played(bag), count=10))


def test_a_stored_secret_pick_is_a_card_of_the_redealt_hand():
    bells = load_game(SAMPLES[0])
    states = guesses(played(bells, None, min, min, min), count=20)
    assert all(state.gifts[seat] in state.hands[seat] for state in states for seat in range(3))
    assert len({state.gifts[0] for state in states}) > 7


GUESSED = {
    "an answer in a local": ("", "pick = yield sims.ask(0, range(3), secret=True)", "pick"),
    "an answer in a plain field": ("pick: int", "state.pick = yield sims.ask(0, range(3), secret=True)", "state.pick"),
    "an answer before open questions": (
        "picks: sims.PerSeat[sims.Private[int]]",
        "state.picks[0] = yield sims.ask(0, range(3), secret=True)\n"
        "for seat in (0, 1, 0, 1):\n    yield sims.ask(seat, [0])",
        "state.picks[0]",
    ),
    "an answer and then an open die": (
        "die: int",
        "pick = yield sims.ask(0, range(3), secret=True)\nstate.die = rng.roll(1000)",
        "pick",
    ),
    "a pick among options in a local": (
        "deck: sims.Hidden[list[int]]\nhands: sims.PerSeat[sims.Private[list[int]]]",
        "state.deck = [0, 1, 2]\nrng.shuffle(state.deck)\nstate.hands[0].append(state.deck.pop())\n"
        "options = [card for card in state.hands[0]]\npick = yield sims.ask(0, options, secret=True)",
        "pick",
    ),
    "a hidden roll": ("code: sims.Hidden[int]", "state.code = rng.below(3)", "state.code"),
    "private dice": (
        "dice: sims.PerSeat[sims.Private[list[int]]]",
        "for seat in range(2):\n    state.dice[seat] = [rng.below(3) for _ in range(2)]",
        "state.dice[0][0]",
    ),
    "a role with spare ones": (
        "roles: sims.PerSeat[sims.Private[int]]",
        "state.roles[0] = rng.sample(range(3), 2)[0]\nstate.roles[1] = 7",
        "state.roles[0]",
    ),
    "a hand as a dict": (
        "bag: sims.Hidden[dict[str, int]]\nhands: sims.PerSeat[sims.Private[dict[str, int]]]",
        "good = rng.choice('abc')\nstate.bag = {each: int(each != good) for each in 'abc'}\nstate.hands[0][good] = 1",
        "'abc'.index(max(state.hands[0], key=state.hands[0].get))",
    ),
    "a counted hand": (
        "bag: sims.Hidden[list[int]]\nhands: sims.PerSeat[sims.Private[Counter[int]]]",
        "state.bag = [0, 1, 2]\nstate.hands[0][state.bag.pop(rng.below(3))] += 1",
        "min(state.hands[0])",
    ),
}


def guessing_game(state, steps, secret):
    return script_of(
        state, f"{steps}\nguess = yield sims.ask(1, range(3), 'guess')\nstate.points[int(guess == {secret})] = 1"
    )


@pytest.mark.parametrize("case", GUESSED)
def test_search_guesses_a_secret_no_better_than_chance(case):
    game = guessing_game(*GUESSED[case])
    assert is_near(rows(game, ["random", "mcts:8"], 60)["win_2"].mean(), 1 / 3, 60)
    assert leaks(game, game.make_rules(2)) == []


def test_a_learner_sees_its_own_cards_and_open_locals_and_no_secret():
    def facts(step):
        seen = []
        hosted(game).hooks["observe"](
            NS(step=step), rules, 0, NS(add=lambda key, value: seen.append((key.words, value)))
        )
        return sorted(seen)

    game = cards("bid = 3", "card = state.deck.pop()", WAIT, "state.table += [card, bid]")
    rules = game.make_rules(2)
    real = random_steps(game, rules, 0, 1)[0]
    assert ("the script's bid", 3) in facts(real) and not any("script's card" in words for words, _ in facts(real))
    assert (f"my hands holds {real.live().state.hands[0][0]}", 1) in facts(real)
    assert all(facts(redealt(real, 0, Chance(counter))) == facts(real) for counter in range(5))


def test_search_uses_what_it_was_shown():
    steps = "state.deck = [0, 1, 2]\nrng.shuffle(state.deck)\nsims.show(1, state.deck[-1:])"
    game = guessing_game("deck: sims.Hidden[list[int]]", steps, "state.deck[-1]")
    assert rows(game, ["random", "mcts:8"], 30)["win_2"].all()


def test_a_games_own_redeal_replaces_the_derived_one():
    top = "def redeal(state, rules, seat, rng):\n    state.code = 100 + rng.below(2)"
    game = script_of("code: sims.Hidden[int]", f"state.code = rng.below(3)\n{WAIT}", top=top)
    assert {state.code for state in guesses(played(game))} == {100, 101}


def test_hooks_may_declare_their_secrets_too():
    game = game_of("""
        PLAYERS = 2
        class State(sims.State):
            deck: sims.Hidden[list[str]] = ["ox", "elk", "yak"]
            guess: str | None
        def setup(state, rules, rng):
            rng.shuffle(state.deck)
        def turn(state, rules):
            return sims.OVER if state.guess else 1
        def moves(state, rules, legal):
            for name in sorted(state.deck):
                legal.add(name)
        def play(state, rules, move, rng):
            state.guess = move
        def score(state, rules, seat):
            return seat == (state.guess == state.deck[0])
        """)
    assert is_near(rows(game, "mcts:8", 60)["win_2"].mean(), 1 / 3, 60)


@pytest.mark.parametrize(
    ("steps", "name"),
    [
        (["card = state.deck.pop()", "yield sims.ask(1, [0])", WAIT, "state.table.append(card)"], "card"),
        (["total = sum(state.hands[1])", WAIT, "state.points[1] = total"], "total"),
        (
            [
                "bid = yield sims.ask(1, range(9), secret=True)",
                "for seat in (0, 1, 0, 1, 0):",
                "    yield sims.ask(seat, [0])",
                "state.points[1] = bid",
            ],
            "bid",
        ),
        (
            [
                "pack = list(range(30, 50))",
                "rng.shuffle(pack)",
                "while pack:",
                "    state.table.append(pack.pop())",
                f"    {WAIT}",
            ],
            "pack",
        ),
    ],
)
def test_a_secret_in_a_local_is_reported(steps, name):
    game = cards(WAIT, *steps)
    assert [leak.message.split()[0] for leak in leaks(game, game.make_rules(2))] == [f"`{name}`"]


def test_a_secret_with_nothing_to_mix_with_is_reported():
    game = script_of("gold: sims.PerSeat[sims.Private[int]]", f"state.gold[1] = 4\n{WAIT}\n{WAIT}")
    assert [leak.message[:15] for leak in leaks(game, game.make_rules(2))] == ["gold is private"]


def test_a_field_may_name_a_seats_own_entry():
    top = "@dataclass\nclass Player:\n    die: sims.Private[int] = 0"
    body = f"state.leader = state.players[0]\nfor each in state.players:\n    each.die = rng.roll(6)\n{WAIT}"
    position = played(script_of("players: sims.PerSeat[Player]\nleader: Player | None", body, top=top))
    assert all(state.leader.die == position.state.leader.die for state in guesses(position, count=10))


def test_private_needs_a_seat():
    with pytest.raises(GameError, match="hand is Private, but belongs to no seat"):
        script_of("hand: sims.Private[list[int]]", WAIT)


@pytest.mark.slow
@pytest.mark.parametrize("path", SAMPLES + STARTERS, ids=lambda path: path.stem)
def test_in_whole_games_a_redeal_keeps_every_card_and_all_in_sight(path):
    game = load_game(path)
    rules, rng = game.make_rules(game.players[-1]), Chance(1)

    def items(step):
        places = game.secrecy.places.survey(step.live().state) if game.secrecy else []
        return Counter(
            repr(item) for spot, _, pile in places if game.secrecy.places.spots[spot].is_pile for item in pile
        )

    for step in random_steps(game, rules, 0, 60)[:-1:3] if game.secrecy else []:
        guess = redealt(step, step.seat, rng)
        assert view_of(guess, step.seat) == view_of(step, step.seat)
        assert items(guess) == items(step)
        while guess.moves:
            guess = guess.after(rng.choice(guess.moves), 0)
        assert guess.seat == sims.OVER
    assert leaks(game, rules) == []
