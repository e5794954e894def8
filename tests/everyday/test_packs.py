"""What a re-deal takes for a card, and which piles it keeps apart."""

import copy

import pytest

import balance
from sims.engine.checker import short_check
from sims.engine.runtime.interpreted.leaks import leaks
from tests.chance import is_near
from tests.everyday.writing import guesses, played, rows, script_of

pytestmark = pytest.mark.filterwarnings("ignore:(?s).*(first seat ever moves|plain Python)")
WAIT = "yield sims.ask(0, [0, 1], 'wait')"
PILE = "sims.Hidden[list[int]]"
HANDS = "hands: sims.PerSeat[sims.Private[list[int]]]"
TIERS = """
state.low, state.high = list(range(6)), list(range(10, 16))
rng.shuffle(state.low)
rng.shuffle(state.high)
state.hands[1] += [state.low.pop(), state.high.pop()]
"""
RECORD = "@dataclass\nclass Card:\n    points: int\n    tags: list[str]\n"


def two_decks(*steps):
    return script_of(f"low: {PILE}\nhigh: {PILE}\nspent: list[int]\n{HANDS}", "\n".join([TIERS, *steps, WAIT]))


def same_as_written(game, games=6):
    compiled = balance.simulate(game, games=games, bots="mcts:20")
    return list(compiled["score_1"]) == list(rows(game, "mcts:20", games)["score_1"])


@pytest.mark.parametrize(
    ("kind", "top"),
    [
        ("dict", "CARDS = [{'name': f'card {n}', 'points': n} for n in range(6)]"),
        ("dict[str, int]", "CARDS = [{'cost': -n, 'points': n} for n in range(6)]"),
        ("list[int]", "CARDS = [[n, 10 + n] for n in range(6)]"),
        ("Card", RECORD + "CARDS = [Card(n, [f'tag {n}']) for n in range(6)]"),
    ],
)
def test_a_card_with_parts_is_dealt_whole(kind, top):
    fields = f"hands: sims.PerSeat[sims.Private[list[{kind}]]]\ndeck: sims.Hidden[list[{kind}]]"
    body = f"state.deck = list(CARDS)\nrng.shuffle(state.deck)\nstate.hands[1].append(state.deck.pop())\n{WAIT}"
    game = script_of(fields, body, top=top)
    cards = sorted(map(repr, game.namespace["CARDS"]))
    states = guesses(played(game), count=90)
    assert all(sorted(map(repr, state.deck + state.hands[1])) == cards for state in states)
    assert sorted({repr(state.hands[1][0]) for state in states}) == cards


def test_search_plays_with_dicts_for_cards_and_leaves_their_table_alone():
    body = f"state.deck = CARDS * 3\nrng.shuffle(state.deck)\n{WAIT}\nyield sims.ask(1, [0, 1])\n"
    body += "state.points[0] = state.deck.pop()['points']"
    top = "CARDS = [{'cost': 1, 'points': 10}, {'cost': 2, 'points': 30}]"
    game = script_of("deck: sims.Hidden[list[dict]]", body, top=top)
    assert short_check(game) == ([], None)
    assert set(balance.simulate(game, games=50)["score_1"]) == {10, 30} and same_as_written(game)


@pytest.mark.parametrize(
    ("kind", "table", "first"),
    [
        ("list[int]", "[1, 2, 3]", "[0]"),
        ("list[list[int]]", "[[1, 2], [3]]", "[0][0]"),
        ("dict[int, int]", "{0: 1, 1: 2}", "[0]"),
    ],
)
def test_a_redeal_never_mixes_a_table_at_the_top_of_the_file(kind, table, first):
    body = f"state.code = CODE\n{WAIT}\nstate.points[0] = state.code{first}"
    game = script_of(f"code: sims.Hidden[{kind}]", body, top=f"CODE = {table}")
    before = copy.deepcopy(game.namespace["CODE"])
    assert len({repr(state.code) for state in guesses(played(game), count=30)}) > 1
    assert game.namespace["CODE"] == before
    assert set(balance.simulate(game, games=20, bots="mcts:10")["score_1"]) == {1}


def test_decks_that_were_shuffled_apart_stay_apart():
    states = guesses(played(two_decks()), count=90)
    assert all(max(state.low) < 10 <= min(state.high) for state in states)
    assert {state.hands[1][0] for state in states} == set(range(6))
    assert {state.hands[1][1] for state in states} == set(range(10, 16))


@pytest.mark.parametrize(
    "steps",
    [
        [WAIT, "state.low += state.high", "state.high = []", "rng.shuffle(state.low)"],
        ["both = state.low + state.high", "rng.shuffle(both)", "state.low, state.high = both[:5], both[5:]", WAIT],
    ],
)
def test_decks_that_are_shuffled_together_mix_from_then_on(steps):
    assert any(state.hands[1][0] >= 10 for state in guesses(played(two_decks(*steps), 0), count=30))


def test_a_hand_still_mixes_with_a_deck_that_was_made_of_the_discards():
    spend = ["state.spent, state.low = state.low, []", WAIT, "state.low, state.spent = state.spent, []"]
    states = guesses(played(two_decks(WAIT, *spend, "rng.shuffle(state.low)"), 0, 0), count=30)
    assert len({state.hands[1][0] for state in states}) > 1 and all(state.hands[1][0] < 10 for state in states)


def test_roles_dont_mix_with_cards_of_the_same_type():
    body = f"""
        roles, state.deck = [100, 101, 102], list(range(6))
        rng.shuffle(roles)
        rng.shuffle(state.deck)
        state.roles[0], state.roles[1] = roles[:2]
        {WAIT}"""
    position = played(script_of(f"deck: {PILE}\nroles: sims.PerSeat[sims.Private[int]]", body))
    assert {state.roles[1] for state in guesses(position, count=30)} == {100, 101, 102} - {position.state.roles[0]}


def test_compiled_search_draws_from_the_richer_deck():
    pick = "deck = state.high if (yield sims.ask(0, ['low', 'high'])) == 'high' else state.low"
    game = two_decks("state.points[1] = 8", pick, "state.points[0] = deck.pop()")
    assert balance.simulate(game, games=30, bots="mcts:20")["score_1"].min() >= 10 and same_as_written(game)


def test_a_secret_answer_is_hidden_after_the_same_seats_open_one():
    body = """
        for _ in range(3):
            yield sims.ask(0, [1, 2], "stake")
            hidden = yield sims.ask(0, [1, 2, 3], "hide", secret=True)
            state.points[1] = hidden == (yield sims.ask(1, [1, 2, 3], "guess", secret=True))"""
    game = script_of("", body)
    assert leaks(game, game.make_rules(2)) == []
    assert is_near(balance.simulate(game, games=600, bots=["random", "mcts:30"])["score_2"].mean(), 1 / 3, 600)


@pytest.mark.parametrize(
    ("body", "is_reported"),
    [
        (f"deck = [0, 1] * 4\nrng.shuffle(deck)\nfor _ in range(4):\n    card = deck.pop()\n    {WAIT}", True),
        (f"deck = [0, 1] * 4\nrng.shuffle(deck)\n{WAIT}\nstate.points[0] = deck.pop()", True),
        (f"deck = [0, 1] * 4\nrng.shuffle(deck)  # face up\n{WAIT}\nstate.points[0] = deck.pop()", False),
        (f"deck = [0, 1] * 4\nrng.shuffle(deck)\nstate.points[0] = deck.pop()\n{WAIT}", False),
    ],
)
def test_a_deck_in_a_variable_is_reported_in_a_game_that_declares_no_secret(body, is_reported):
    problems, _ = short_check(script_of("", body), compiling=False)
    assert any("`deck` is a shuffled pile" in problem.message for problem in problems) == is_reported


def test_a_game_that_fails_on_most_redeals_is_reported_at_that_line():
    body = f"""
        state.deck = sorted(rng.sample(range(50), 9))
        for _ in range(6):
            {WAIT}
            assert state.deck.pop() > state.deck[-1]"""
    game = script_of(f"deck: {PILE}", body)
    (leak,) = leaks(game, game.make_rules(2))
    assert "once the hidden items are dealt afresh" in leak.message
    assert "assert state.deck.pop()" in game.source.place(leak.filename, leak.line)


def seen_in(game, read, *options, count=80):
    return {read(state) for state in guesses(played(game, *options), count=count)}


@pytest.mark.parametrize(
    "deal",
    [
        "state.deck = [*range(6)]\nrng.shuffle(state.deck)\nfor pile in state.piles: pile.append(state.deck.pop())",
        "cards = list(range(6))\nrng.shuffle(cards)\nstate.piles[0], state.piles[1] = cards[:3], cards[3:]",
    ],
)
def test_what_a_common_shuffle_dealt_face_down_to_each_seat_mixes(deal):
    game = script_of(f"deck: {PILE}\npiles: sims.PerSeat[{PILE}]", f"{deal}\n{WAIT}")
    assert seen_in(game, lambda state: state.piles[0][0]) == set(range(6))


@pytest.mark.parametrize("shuffled", ["state.piles[seat]", "cards"])
def test_seats_own_decks_stay_theirs_beside_a_market_of_the_same_cards(shuffled):
    body = f"""
        for seat in range(2):
            state.piles[seat] = cards = [1, 1, 2, 3 + seat]
            rng.shuffle({shuffled})
            state.piles[seat] = {"cards" if shuffled != "cards" else "cards[:]"}
            state.hands[seat].append(state.piles[seat].pop())
        state.deck = [1, 2, 2, 9]
        rng.shuffle(state.deck)
        {WAIT}
        rng.shuffle(state.deck)
        {WAIT}"""
    game = script_of(f"deck: {PILE}\npiles: sims.PerSeat[{PILE}]\n{HANDS}", body)
    for options in ([], [0]):
        assert seen_in(game, lambda state: tuple(sorted(state.piles[1] + state.hands[1])), *options) == {(1, 1, 2, 4)}


@pytest.mark.parametrize(
    "deal",
    [
        "cards = list(range(10, 16))\nrng.shuffle(cards)\nstate.deck = cards[:3]",
        "state.deck = list(range(10, 16))\nrng.shuffle(state.deck)\nstate.deck.pop()\nstate.deck.pop()",
        "state.deck = rng.sample(range(10, 16), 2)",
    ],
)
def test_cards_that_are_left_in_the_box_are_mixed_in(deal):
    game = script_of(
        f"deck: {PILE}", f"{deal}\n{WAIT}\nstate.points[0] = state.deck[0] - 12 * (yield sims.ask(0, [0, 1]))"
    )
    assert seen_in(game, lambda state: state.deck[0]) == set(range(10, 16))
    assert same_as_written(game)


@pytest.mark.parametrize("holder", ["lot", "state.trump"])
def test_a_card_that_has_gone_to_a_variable_or_an_open_number_is_not_in_the_box(holder):
    body = f"state.deck = list(range(10, 16))\nrng.shuffle(state.deck)\n{holder} = state.deck.pop()\n{WAIT}\n"
    game = script_of(f"deck: {PILE}\ntrump: int", f"{body}state.points[0] = {holder}")
    assert len(seen_in(game, lambda state: frozenset(state.deck))) == 1


def test_a_fixed_role_that_equals_a_shuffled_one_gives_none_away():
    body = f"""
        roles = ["spy", "good"]
        rng.shuffle(roles)
        state.role[0], state.role[1], state.role[2] = "good", *roles
        {WAIT}"""
    game = script_of("role: sims.PerSeat[sims.Private[str]]", body, players=3)
    assert seen_in(game, lambda state: (state.role[1], state.role[2])) == {("spy", "good"), ("good", "spy")}


@pytest.mark.parametrize(("shown", "is_reported"), [("[state.low[0]]", True), ("state.low[:1]", False)])
def test_a_show_that_does_nothing_is_reported(shown, is_reported):
    game = two_decks(f"sims.show(0, {shown})")
    found = [game.source.place(leak.filename, leak.line) for leak in leaks(game, game.make_rules(2))]
    assert ["sims.show(0" in place for place in found] == [True] * is_reported


@pytest.mark.parametrize("line", ["hand: {}", "def __init__(self):\n        self.hand: {} = []"])
def test_a_secret_that_is_declared_where_the_engine_cant_read_it_is_reported(line):
    top = f"class Player:\n    {line.format('sims.Private[list[int]]')}"
    problems, _ = short_check(script_of("players: sims.PerSeat[Player]", WAIT, top=top), compiling=False)
    assert [problem.message[:16] for problem in problems if problem.kind == "no redeal"] == ["sims.Hidden and "]


def two_alike(*steps):
    setup = "state.low, state.high = [1, 2, 3, 4], [3, 4, 5, 6]\nrng.shuffle(state.low)"
    return script_of(f"low: {PILE}\nhigh: {PILE}\n{HANDS}", "\n".join([setup, *steps, WAIT]))


def test_two_decks_of_the_table_stay_apart_though_they_have_equal_cards():
    game = two_alike(
        "rng.shuffle(state.high)", "state.hands[1].append(state.low.pop())", WAIT, "rng.shuffle(state.low)"
    )
    for options in ([], [0]):
        assert seen_in(game, lambda state: tuple(sorted(state.high)), *options) == {(3, 4, 5, 6)}
    assert seen_in(game, lambda state: state.hands[1][0]) == {1, 2, 3, 4}
    assert same_as_written(game)


def test_a_deck_mixes_with_one_that_its_unseen_cards_were_shuffled_into():
    game = two_alike("state.high += [state.low.pop(), state.low.pop()]", "rng.shuffle(state.high)")
    assert len(seen_in(game, lambda state: tuple(sorted(state.low)))) > 1
