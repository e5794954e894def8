"""What a script and its everyday values mean, played as written."""

import json
import math
import os
import subprocess
import sys

import numpy as np
import pytest

import balance
from sims.engine.contract.loading import load_game
from sims.engine.pieces.options import move_of
from sims.engine.runtime.interpreted.kinds import found_kinds
from sims.errors import GameError
from tests.chance import ERRORS, is_near
from tests.everyday.writing import SAMPLES, game_of, played, rows, script_of

EXPECTED = json.loads(SAMPLES[0].with_name("expected.json").read_text())
MAGPIE, CIDER = (next(path for path in SAMPLES if path.stem == name) for name in ("magpie", "cider_press"))


@pytest.mark.parametrize("path", SAMPLES, ids=lambda path: path.stem)
def test_each_sample_as_written_agrees_with_plain_python(path):
    case, games = EXPECTED[path.name][-1], 120
    played_rows = rows(load_game(path), games=games, players=case["players"], setting=case["rules"])
    for name, (mean, error) in case["measures"].items():
        assert abs(played_rows[name].mean() - mean) <= ERRORS * error * math.sqrt(1 + case["games"] / games), name


def test_a_field_starts_as_a_fresh_copy_of_its_default_or_else_empty():
    game = script_of(
        """
        suit: Suit
        names: list[str] = ["a"]
        made: dict[str, int] = field(default_factory=lambda: {"x": 1})
        coins: sims.PerSeat[int] = 3
        stacks: sims.PerSeat[list[int]] = [1]
        seat: Seat
        maybe: int | None
        seen: set[int]
        tally: Counter[str]
        word: str
        board: sims.Array[int] = sims.array(2, 2)
        """,
        "state.names.append('b')\nstate.stacks[0].append(2)\nyield sims.ask(0, [0])",
        top="class Suit(Enum):\n    CUP = 4\n    COIN = 1\n@dataclass\nclass Seat:\n    gold: int\n    pets: int = 2",
    )
    played(game)
    state = played(game).state
    assert (state.suit.name, state.names, state.made, state.coins) == ("CUP", ["a", "b"], {"x": 1}, [3, 3])
    assert (state.stacks, vars(state.seat), state.maybe) == ([[1, 2], [1]], {"gold": 0, "pets": 2}, None)
    assert not (state.seen or state.tally or state.word) and state.board.shape == (2, 2)


def test_equal_options_count_once():
    game = script_of("", "state.points[0] = yield sims.ask(0, [1, 1, 1, 1, True, 0])")
    assert list(played(game).options.values()) == [1, 0]
    assert is_near(rows(game, games=400)["score_1"].mean(), 0.5, 400)


def test_functions_and_plain_objects_may_be_options():
    top = "class Pawn:\n    def __init__(self, step):\n        self.step = step"
    position = balance.start(script_of("", "yield sims.ask(1, [min, max, Pawn(1), Pawn(2)])", top=top))
    assert len(position.options) == 4 and position.play(position.options[3]).over


def test_the_regions_of_a_map_may_hold_each_other():
    top = """
        @dataclass(eq=False)
        class Region:
            name: str
            beside: list
        HILL, VALE = Region("hill", []), Region("vale", [])
        HILL.beside, VALE.beside = [VALE], [HILL]"""
    game = script_of("", "state.points[0] = len((yield sims.ask(0, [HILL, VALE])).name)", top=top)
    assert len(played(game).moves) == 2 and rows(game)["score_1"] == 4 and game.digest


def test_a_games_digest_is_the_same_in_any_folder(tmp_path):
    for folder in (tmp_path / "here", tmp_path / "there"):
        folder.mkdir()
        (folder / "helper.py").write_text("SUITS = {'cup', 'coin'}")
        (folder / "game.py").write_text(f"{MAGPIE.read_text()}\nimport helper")
    assert load_game(tmp_path / "here/game.py").digest == load_game(tmp_path / "there/game.py").digest


def test_length_counts_every_question():
    assert rows(script_of("", "for _ in range(3):\n    yield sims.ask(0, ['only'])"))["length"] == 3


def test_a_script_may_ask_nothing():
    game = script_of("", "state.points[rng.below(2)] = 1")
    assert not game.has_decisions and is_near(rows(game, games=200)["win_1"].mean(), 0.5, 200)


def test_a_script_may_give_up():
    assert not rows(script_of("", "yield sims.ask(0, [0])\nreturn sims.UNFINISHED"))["finished"]


def test_beside_a_script_the_hooks_names_are_ordinary():
    top = "def setup(x):\n    return x\ndef play():\n    return (yield sims.ask(0, [5]))\nturn = moves = 1"
    assert rows(script_of("", "state.points[0] = setup((yield from play()))", top=top))["score_1"] == 5


def test_a_bot_gets_the_options_with_the_seat_and_the_question():
    top = "def heuristic(state, rules, legal, rng):\n    return legal[legal.seat] if legal.about == 'pick' else None"
    body = "for seat in range(2):\n    state.points[seat] = (yield sims.ask(seat, [('a', 4), ('b', 6)], 'pick'))[1]"
    result = rows(script_of("", body, top=top), "heuristic")
    assert (result["score_1"], result["score_2"]) == (4, 6)


def test_a_sample_has_no_repeats_and_a_choice_is_even():
    body = "picked = rng.sample(range(4), 4)\nstate.points[:] = len(set(picked)), rng.choice([0, 1, 1, 1])"
    result = rows(script_of("", body), games=400)
    assert (result["score_1"] == 4).all() and is_near(result["score_2"].mean(), 0.75, 400)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("yield sims.ask(0, [])", "no options"),
        ("yield sims.ask(2, [1])", "seat from 0 to 1"),
        ("yield sims.ask(0, 'draw')", "list of options"),
        ("yield helper()", "call it with `yield from`"),
        ("yield 3", "can only yield a question"),
        ("rules.players = 3", "can't be changed during a game"),
        ("rng.randint(1, 6)", "rng.roll(6)"),
        ("rules.rouns", "no field 'rouns'"),
    ],
)
def test_a_slip_in_a_script_is_told_at_its_line(line, message):
    with pytest.raises(GameError) as error:
        rows(script_of("", f"yield sims.ask(0, [0])\n{line}", top="def helper():\n    yield sims.ask(0, [0])"))
    assert f"\n    {line}\n" in str(error.value) and message in str(error.value)


def test_an_unmarked_script_is_pointed_out():
    with pytest.raises(GameError, match=r"put `@sims\.script`"):
        game_of("PLAYERS = 2\nclass State(sims.State):\n    n: int\ndef game(state, rules, rng):\n    yield 1")


def test_a_set_gives_its_members_in_ascending_order():
    body = """
        state.seen |= {"pear", "fig"}
        state.seen.add("apple")
        yield sims.ask(0, [*state.seen, *list(set("cab") - {"b"}), *({"z": 1, "y": 2}.keys() - {"x"})])"""
    assert list(played(script_of("seen: set[str]", body)).options.values()) == [*["apple", "fig", "pear"], *"acyz"]


def test_a_move_is_the_same_in_every_process():
    code = "from sims.engine.pieces.options import move_of; print(move_of('buy', ('cask', frozenset('abc'), None)))"
    other = subprocess.run([sys.executable, "-c", code], capture_output=True, env=os.environ | {"PYTHONHASHSEED": "5"})
    assert int(other.stdout) == move_of("buy", ("cask", frozenset("abc"), None))


CHOICE = "class Rules(sims.Rules):\n    end: str = sims.reading('slow', choices=('fast', 'slow'), doc='The ending')\n"
FLAT = """
PLAYERS = 1
SLOW = 1
class State(sims.State):
    n: int
def turn(state, rules):
    return sims.OVER
def play(state, rules, move, rng):
    pass
def score(state, rules, seat):
    return {}
"""


@pytest.mark.parametrize(
    ("use", "score", "everyday"),
    [
        ("rules.end == 'slow'", 1, True),
        ("{'fast': 3, 'slow': 5}[rules.end]", 5, True),
        ("rules.end == SLOW", 1, False),
        ("(3, 5)[rules.end]", 5, False),
        ("2 * rules.end", 2, False),
        ("rules.end", 1, False),
    ],
)
def test_a_choice_is_text_unless_the_game_uses_it_as_a_number(use, score, everyday):
    game = game_of(CHOICE + FLAT.format(use))
    assert (rows(game)["score_1"], game.everyday) == (score, everyday)


def test_in_a_script_a_choice_is_text_where_nothing_shows_otherwise():
    assert played(script_of("", "yield sims.ask(0, [rules.end])", top=CHOICE)).options.popitem()[1] == "slow"


TABLES = """
@dataclass(frozen=True)
class Card:
    name: str
    cost: int
CARDS = [Card("Imp", 1), Card("Ogre", 4)]
DECK = [card for card in CARDS for _ in range(2)]
PLANS = {"hut": {"needs": {"reed": 3}}}
WAYS = {"north": (-1, 0), "south": (1, 0)}
"""


def test_the_numbers_of_a_table_are_parameters_and_all_that_follows_from_them_follows():
    body = "state.points[:] = sum(card.cost for card in DECK), PLANS['hut']['needs']['reed']"
    game = script_of("", body, top=TABLES)
    assert list(game.parameters) == ["CARDS.Imp.cost", "CARDS.Ogre.cost", "PLANS.hut.needs_reed"]
    changed, usual = rows(game, setting={"CARDS.Ogre.cost": 9, "PLANS.hut.needs_reed": 0}), rows(game)
    assert (changed["score_1"], changed["score_2"], usual["score_1"], usual["score_2"]) == (20, 0, 10, 3)


def test_a_table_may_be_named_as_a_sheet_would_be():
    position = balance.start(CIDER, rules={"cards.Jug.cost": 99})
    assert "Jug" not in position.options and "Jug" in balance.start(CIDER).options


def test_a_script_reads_a_sheets_cards_by_name(tmp_path):
    (tmp_path / "cards.csv").write_text("Name,Kind,Cost\nImp,beast,1\nPony Cart,cart,4\n")
    game = game_of(
        """
        PLAYERS = 1
        class Rules(sims.Rules):
            cards: sims.Cards = sims.Cards("cards.csv")
        @sims.script
        def game(state, rules, rng):
            cards = rules.cards
            yield sims.ask(0, [(cards["Pony Cart"].cost, cards.cost["Imp"], cards.Imp.kind, cards.cost[1], *cards)])
        def score(state, rules, seat):
            return 0
        """,
        tmp_path,
    )
    assert balance.start(game, rules={"cards.Imp.cost": 2}).options == [(4, 2, "beast", 4, "Imp", "Pony Cart")]


def test_kinds_of_move_come_from_the_question_and_the_option():
    game = load_game(MAGPIE)
    kinds = found_kinds(game, game.make_rules(3))
    assert list(kinds.values()) == ["action: draw", "action: rob"]
    rob = next(kind for kind, name in kinds.items() if name == "action: rob")
    assert (rows(game, games=20, banned=(rob, rob))["length"] == 8).all()


def test_moves_that_are_all_of_one_kind_are_not_called_unused():
    with pytest.raises(balance.BalanceError, match="no choice between two kinds"):
        balance.move_values(script_of("", "for seat in range(2):\n    yield sims.ask(seat, [1, 2], 'bid')"), games=10)


def test_a_replay_shows_the_options_in_the_designers_words():
    position = balance.start(MAGPIE)
    assert "Seat 1 is to play (action)." in str(position) and "players, seat 2: hand []; coins 2" in str(position)
    assert "1. Seat 1, action: draw" in str(balance.replay(balance.simulate(MAGPIE, games=1), 0))


def test_a_position_stays_as_it_was():
    first = balance.start(MAGPIE).play("draw")
    drawn, robbed = first.play("draw"), first.play("rob").play(0)
    first.state.deck.clear()
    assert [len(each.state.deck) for each in (first, drawn, robbed)] == [23, 22, 23]
    assert first.play("draw").scores == drawn.scores and robbed.scores == (0, first.scores[0])


def test_replace_reaches_the_scripts_own_names_and_its_options():
    position = balance.start(MAGPIE)
    Card, Player = type(position.state.deck[0]), type(position.state.players[0])
    position = position.replace(deck=[Card("gold", 9)], players=[Player(), Player([Card("tin", 1)])])
    assert position.options == ["draw", "rob"] and position.play("draw").scores == (9, 1)
    with pytest.raises(balance.BalanceError, match="Did you mean 'deck'"):
        position.replace(dekc=[])
    with pytest.raises(balance.BalanceError, match="one entry for each of 2 seats"):
        position.replace(players=[Player()])


def test_search_from_a_position_is_the_same_compiled_and_as_written():
    position = balance.start(MAGPIE, players=3).play("draw").play("draw")
    as_written = position.replace(deck=position.state.deck)  # compiled play can't follow a change from outside
    for bot in ("mcts:2", "mcts:3", "mcts:5", "mcts:30"):
        assert position.ask(bot) == as_written.ask(bot)


def test_search_leaves_the_real_game_as_it_would_have_gone():
    body = "for _ in range(4):\n    yield sims.ask(0, [0, 1])\n    state.points[0] += rng.roll(100)"
    game = script_of("", body)
    np.testing.assert_array_equal(rows(game, "mcts:5", 5)["score_1"], rows(game, "random", 5)["score_1"])


def test_search_wins_a_script_that_takes_foresight():
    body = """
        left, seat = 7, 0
        while left:
            left -= yield sims.ask(seat, [take for take in (1, 2) if take <= left])
            seat = 1 - seat
        state.points[1 - seat] = 1"""
    assert rows(script_of("", body), "mcts:200", 3)["win_1"].all()
