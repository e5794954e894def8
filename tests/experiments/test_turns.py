import numpy as np
import pandas as pd
import pytest

import balance
from balance.cli import main
from balance.experiments.turns import causes, chances, ways
from balance.experiments.turns.arc import arc_of
from tests.experiments.market import write_games

pytestmark = pytest.mark.slow  # the programs that trace games take a while to compile


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_games(tmp_path_factory.mktemp("turns"))


@pytest.fixture(scope="module")
def noughts():
    return balance.turns("tic_tac_toe", games=6000, seed=3, bots="random")


@pytest.fixture
def hasty(monkeypatch):
    monkeypatch.setattr(chances, "MOST_GAMES", 600)
    monkeypatch.setattr(causes, "MOST_GAMES", 2000)
    monkeypatch.setattr(ways, "MOST_GAMES", 300)


def test_the_games_are_those_of_simulate(noughts):
    games = balance.simulate("tic_tac_toe", games=6000, seed=3, bots="random")
    assert noughts.groupby("game").size().tolist() == games["length"].tolist()
    assert (noughts["options"] == 10 - noughts["move"]).all()
    assert (noughts["seat"] == 2 - noughts["move"] % 2).all()


def test_chances_come_true_in_a_game_that_scores_only_at_the_end(noughts):
    won = balance.simulate("tic_tac_toe", games=6000, seed=3, bots="random")["win_1"].to_numpy()[noughts["game"]]
    assert 0.65 < won[noughts["chance_1"].between(0.65, 0.75)].mean() < 0.75
    assert won[noughts["chance_1"] < 0.4].mean() < 0.4
    assert np.allclose(noughts["chance_1"] + noughts["chance_2"], 1, atol=1e-6)


def test_the_rows_are_the_same_on_any_workers(hasty):
    one, three = (balance.turns("tic_tac_toe", games=50, workers=count) for count in (1, 3))
    assert one.equals(three)


def test_a_game_that_the_deal_alone_decides_is_named_so(folder, hasty):
    frame = balance.turns(folder / "showdown.py", games=200)
    assert frame.attrs["decided_by"]["the deal"] > 0.95
    assert "Most games are settled before the first move." in frame.attrs["notes"]
    assert "100 decisions in 100 have only one option." in frame.attrs["notes"]
    assert "ways_to_win" not in frame.attrs
    assert set(frame["about"]) == {"play"} and "Ace" in set(frame["choice"])
    assert frame.memory_usage(deep=True).sum() / len(frame) < 100


@pytest.mark.parametrize(
    ("rules", "verdict", "words"),
    [
        ({}, "several", "There are several ways to win."),
        ({"smith": 4}, "one", "only one way to win, and it needs “smith”."),
        ({"market": True}, "several", "All of them need “sell”."),
    ],
)
def test_crafts_that_pay_alike_are_several_ways_to_win(folder, hasty, rules, verdict, words):
    frame = balance.turns(folder / "crafts.py", games=100, rules=rules, bots="random")
    assert frame.attrs["ways_to_win"] == verdict and words in " ".join(frame.attrs["notes"])


def test_skill_is_told_from_luck_though_the_game_has_no_bot(hasty):
    assert balance.turns("tic_tac_toe", games=50).attrs["decided_by"]["skill"] > 0.5


def test_the_seats_part_is_the_variance_of_their_shares(noughts):
    first, second = 737 / 1260, 363 / 1260  # the exact wins of random play
    exact = ((first - second) / 2) ** 2 / ((first + second) / 4)
    assert noughts.attrs["decided_by"]["the seat"] == pytest.approx(exact, abs=0.02)


@pytest.mark.parametrize(("interest", "runs_away"), [(0.0, False), (0.2, True)])
def test_a_lead_that_feeds_itself_is_a_runaway(noughts, interest, runs_away):
    rng, leads = np.random.default_rng(0), np.zeros((12, 500, 2))
    for move in range(1, 12):
        leads[move] = leads[move - 1] * (1 + interest) + rng.normal(size=(500, 2))
    moves, games = np.divmod(np.arange(6000), 500)
    frame = noughts[["options"]].head(6000).assign(game=games, move=moves + 1)
    frame[["lead_1", "lead_2"]] = leads.reshape(-1, 2)
    assert (arc_of(frame).snowball > 0.25) == runs_away


def test_more_rows_than_memory_holds_are_refused(monkeypatch):
    monkeypatch.setattr("balance.experiments.turns.turns.free_memory", lambda: 10**6)
    with pytest.raises(balance.BalanceError, match="Ask for at most"):
        balance.turns("tic_tac_toe", games=10**6)


@pytest.mark.parametrize(
    ("show", "words"),
    [("chance", "winner"), ("lead", "gap"), ("options", "has 9"), ("moves", "at first"), ("causes", "the seat")],
)
def test_each_chart_is_titled_with_its_finding(noughts, show, words):
    assert words in balance.plot.turns(noughts, show=show).get_label()


def test_a_rare_long_game_does_not_speak_for_the_end_of_all_games():
    rows = [(game, move, 1, "", 0, 2, move) for game in range(20) for move in range(1, 3 if game else 41)]
    frame = pd.DataFrame(rows, columns=["game", "move", "seat", "about", "choice", "options", "lead_1"])
    assert balance.plot.turns(frame, show="lead").get_label().endswith("and 2 near the end.")


def test_one_game_is_drawn_seat_by_seat(noughts):
    assert len(balance.plot.turns(noughts.query("game == 7")).axes[0].lines) == 2


def test_the_command_draws_the_chart_that_is_asked_for(hasty, tmp_path):
    assert main(["turns", "tic_tac_toe", "--games", "50", "--show", "options", "--chart", str(tmp_path / "a.svg")]) == 0
    assert "Options at a decision" in (tmp_path / "a.svg").read_text()
