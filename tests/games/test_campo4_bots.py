"""Campo 4's bots: the known values, their strength, their habits, and that none of them can cheat."""

import itertools
import math
import random
from types import SimpleNamespace
from typing import Any

import numpy as np
import pytest

import balance
from sims.engine.checked_play import play_compiled
from sims.engine.kernel.records import new_moves
from sims.engine.memory import plain
from sims.engine.runtime.batches import play_interpreted
from sims.engine.runtime.binding import bind
from sims.engine.runtime.jobs import Batch, plain_job, stream
from sims.games import campo4
from sims.games.campo4.bots import outlook
from sims.games.campo4.cards import BENCH, DEFENDER, FORWARD, FOUL, GOALKEEPER, KINDS, VAR, copies_in
from sims.games.campo4.notation import (
    ALLOW,
    BLOCK,
    BUILD,
    PASS,
    PASS_FOUL,
    TAKE_BALL,
    WITH_BENCH,
    action_of,
    discarded_by,
    is_discard,
)
from tests.games.campo4_table import GAME, Table, cancel, discard, spread_out, steal

REFERENCE_GAMES = 600_000


@pytest.mark.parametrize(
    ("players", "length", "score_1", "wins"),
    [(2, 131.0, 0.539, (0.542, 0.458)), (4, 188.1, 0.301, (0.303, 0.256, 0.231, 0.210))],
)
def test_random_play_gives_the_known_values(
    players: int, length: float, score_1: float, wins: tuple[float, ...]
) -> None:
    """Within half of the last printed digit, plus four standard errors of the difference between the two runs."""
    games = balance.simulate("campo4", players=players, bots="random", games=120_000)
    known = {"length": length, "score_1": score_1} | {f"win_{seat}": win for seat, win in enumerate(wins, 1)}
    for name, value in known.items():
        error = games[name].std() * math.sqrt(1 / len(games) + 1 / REFERENCE_GAMES)
        assert games[name].mean() == pytest.approx(value, abs=4 * error + (0.05 if name == "length" else 0.0005)), name


def test_between_random_players_seat_1_owes_nearly_all_of_its_edge_to_the_tie_break() -> None:
    printed, shared = (
        balance.simulate("campo4", bots="random", games=40_000, rules={"tie_break": rule}).win_1.mean() - 1 / 4
        for rule in ("turn_order", "shared")
    )
    assert abs(shared) < printed / 4


def share_against(bot: str, opponent: str, games: int) -> float:
    """Wins in each game played, over both seats. An unfinished game is no win."""
    first = balance.simulate("campo4", players=2, bots=[bot, opponent], games=games // 2).win_1.sum()
    second = balance.simulate("campo4", players=2, bots=[opponent, bot], games=games // 2, seed=1).win_2.sum()
    return float(first + second) / games


def test_heuristic_wins_at_least_98_in_100_against_random() -> None:
    assert share_against("heuristic", "random", 10_000) >= 0.98


@pytest.mark.slow
def test_search_gets_stronger_with_more_simulations() -> None:
    runs = [(share_against(f"mcts:{n}", "heuristic", games), games) for n, games in ((3, 2000), (60, 400), (500, 60))]
    for (weak, weak_games), (strong, strong_games) in itertools.pairwise(runs):
        assert strong - weak > 2 * math.sqrt(weak * (1 - weak) / weak_games + strong * (1 - strong) / strong_games)


@pytest.mark.parametrize("bot", ["random", "heuristic", "staller"])
def test_compiled_and_interpreted_play_agree(bot: str) -> None:
    batch = Batch(GAME.make_rules(3, {"max_turns": 300}), (bot,) * 3, count=2, feel=True)
    np.testing.assert_array_equal(play_compiled(GAME, batch), play_interpreted(GAME, batch))


@pytest.mark.parametrize(
    ("table", "move"),
    [
        (Table([GOALKEEPER, FORWARD, BENCH]), BUILD + 0),
        (Table([GOALKEEPER, FORWARD]).build(3, 3).give(0, 0), BUILD + 2),
        (Table([GOALKEEPER, FORWARD]).build(3, 3).give(1, 1), TAKE_BALL),
        (Table([FOUL, GOALKEEPER]).give(2, 2), PASS_FOUL + 2),
        (Table([FORWARD]).give(1, 0, 0, 0), discard(FORWARD)),
        (Table([VAR, FORWARD]).give(1, 1, 3).give(2, 2, 2), cancel(2, 2)),
        (Table([DEFENDER, FORWARD]).give(1, 0).give(2, 0, 2).build(0, 3), steal(2, 0)),
        (Table([DEFENDER], [GOALKEEPER, BENCH]).build(0, 3).give(1, 1).play(steal(1, 1)), BLOCK),
        (Table([DEFENDER], [GOALKEEPER]).build(0, 3).give(1, 3).play(steal(1, 3)), ALLOW),
    ],
    ids=[
        "tip 1: builds its own goal",
        "tip 2: builds for others when ahead",
        "tip 2: but not when behind",
        "tip 3: passes the foul",
        "tip 4: uses no forward once its colour is out",
        "tip 5: cancels the leader's goal",
        "steals its colour where no block is possible",
        "blocks for its own colour",
        "saves its goalkeeper when the ball scores for neither",
    ],
)
def test_heuristic_follows_the_tips(table: Table, move: int) -> None:
    assert {table.choice("heuristic") for _ in range(10)} == {move}


def test_heuristic_ends_only_games_that_it_wins() -> None:
    games = balance.simulate("campo4", players=3, games=5_000)
    assert games.finished.all()
    ender = (games.length.to_numpy() - 1) % 3
    assert games[["win_1", "win_2", "win_3"]].to_numpy()[np.arange(len(games)), ender].min() == 1


def test_heuristic_makes_do_with_a_bench_when_goalkeepers_are_denied() -> None:
    table = Table([GOALKEEPER, BENCH])
    assert table.choice("heuristic", [move for move in table.legal if move != BUILD]) == BUILD + WITH_BENCH


@pytest.mark.parametrize("free_pass", [True, False])
def test_heuristic_keeps_to_the_moves_that_restricted_play_leaves(free_pass: bool) -> None:
    table = Table(free_pass=free_pass, max_turns=150)
    for _ in table.walk():
        legal = table.legal
        kinds = {move: campo4.move_kind(table.state, table.rules, move) for move in legal}
        for banned in range(len(campo4.MOVE_KINDS)):
            left = [move for move in legal if kinds[move] != banned] or legal
            assert table.choice("heuristic", left) in left


def test_staller_neither_builds_nor_discards_builders_while_it_is_not_winning() -> None:
    temptations = 0
    for seed in range(4):
        table = Table(seed=seed, max_turns=150)
        for move in table.walk("staller"):
            if not table.state.answering and not outlook(table.state, table.rules)[0]:
                temptations += GOALKEEPER in table.hand(table.turn)
                if is_discard(move):
                    assert copies_in(discarded_by(move), GOALKEEPER) == copies_in(discarded_by(move), BENCH) == 0
                else:
                    assert action_of(move) != BUILD
    assert temptations > 50


def test_staller_builds_when_it_is_winning() -> None:
    assert Table([GOALKEEPER]).give(0, 0).choice("staller") == BUILD + 0
    assert Table([GOALKEEPER]).give(1, 1).choice("staller") == PASS


def test_one_staller_only_delays_the_end() -> None:
    none, one = (
        balance.simulate("campo4", bots=["staller"] * count + ["heuristic"] * (4 - count), games=3_000)
        for count in (0, 1)
    )
    assert one.length.mean() - none.length.mean() > 4 * math.hypot(one.length.sem(), none.length.sem())
    assert one.finished.all()


def test_a_table_of_stallers_may_never_end_a_game_with_few_goalkeepers() -> None:
    """A trailing staller that holds all three passes for ever."""
    few = {"goalkeepers": 3, "benches": 0}
    assert balance.simulate("campo4", rules=few, games=500).finished.all()
    games = balance.simulate("campo4", rules=few, bots="staller", games=500)
    stalled = games[~games.finished]
    assert len(stalled) > 0 and (stalled.length == 1000).all() and stalled.win_1.isna().all()


def with_other_hidden_cards(table: Table, shuffler: random.Random) -> Any:
    """The position with the cards that the mover can't see changed round, without the game's own re-deal."""
    state = plain.snapshot(table.state)
    loose = range(FOUL if state.foul_shown or state.deck.reshuffles else KINDS)
    with spread_out(state.deck, KINDS) as deck:
        for rival in set(range(table.rules.players)) - {table.turn}:
            held = sum(state.hand[rival, card] for card in loose)
            pool = [card for card in loose for _ in range(deck[card] + state.hand[rival, card])]
            dealt = shuffler.sample(pool, held)
            for card in loose:
                deck[card] += state.hand[rival, card] - dealt.count(card)
                state.hand[rival, card] = dealt.count(card)
    return state


def decision(state: Any, rules: Any, bot: str) -> tuple[int, int]:
    """A bot's move, and where it left its random stream, which would show even a peek that changed no choice."""
    job = plain_job(GAME, Batch(rules, ("mcts:6" if bot == "mcts" else bot,)))
    rng, seat = stream(7, 0), campo4.turn(state, rules)
    move = bind(GAME).choose(job.bots[0], job, SimpleNamespace(state=state), rules, seat, new_moves(), rng)
    return move, rng._counter


@pytest.mark.parametrize("bot", ["random", "mcts", *GAME.bots])
def test_no_bot_can_cheat(bot: str) -> None:
    shuffler, changed = random.Random(0), 0
    for seed in range(1 if bot == "mcts" else 6):
        table = Table(seed=seed)
        for _ in itertools.islice(table.walk("heuristic"), 0, None, 5 if bot == "mcts" else 1):
            other = with_other_hidden_cards(table, shuffler)
            changed += other.hand.tolist() != table.state.hand.tolist()
            assert decision(other, table.rules, bot) == decision(table.state, table.rules, bot)
    assert changed >= 5


def foul_places(table: Table, seat: int) -> set[int | str]:
    """Where many re-deals for `seat` put the foul."""
    places: set[int | str] = set()
    for _ in range(150):
        guess = plain.snapshot(table.state)
        campo4.redeal(guess, table.rules, seat, table.rng)
        places.add("deck" if guess.deck.count(FOUL) else guess.hand[:, FOUL].argmax())
    return places


def test_a_redeal_puts_an_unseen_foul_anywhere_out_of_sight() -> None:
    assert foul_places(Table([VAR], [FOUL, VAR, VAR]), 0) == {1, 2, "deck"}


def test_a_redeal_keeps_a_foul_that_was_passed_in_the_open() -> None:
    assert foul_places(Table([FOUL]).play(PASS_FOUL + 2), 1) == {2}


def test_a_redeal_knows_that_the_foul_is_in_a_hand_once_the_deck_has_run_out() -> None:
    table = Table([VAR, VAR, VAR], [FOUL, FORWARD, FORWARD]).stack(BENCH, BENCH, BENCH)
    table.play(discard(VAR, VAR, VAR), discard(FORWARD))
    assert table.state.deck.size > 0 and foul_places(table, 0) == {1, 2}
