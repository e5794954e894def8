import json
import tomllib
import warnings

import pytest

import balance
from balance import BalanceError
from balance.cli import main
from balance.experiments import mend as mending
from balance.experiments.mending import search
from balance.experiments.mending.aims import Aim
from balance.experiments.mending.proof import Proof
from balance.experiments.mending.sittings import Check
from balance.experiments.mending.wording import HALF_TRAINED, catch_of, sentence_for
from balance.stats.intervals import TOLERANCE, Interval
from balance.text.wording import BalanceWarning
from sims.engine.contract.loading import load_game

CHILD = {"slowness_3": 1.8}


@pytest.fixture(autouse=True)
def small_effort(monkeypatch):
    monkeypatch.setitem(mending.SECONDS, "quick", 1.5)


def mend(game, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", BalanceWarning)
        return balance.mend(game, effort="quick", **options)


@pytest.fixture(scope="module")
def child():
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(mending.SECONDS, "quick", 1.5)
        return mend("big_bazar", players=4, rules=CHILD)


def test_a_child_is_helped_in_their_own_seat_and_at_their_own_table(child, tmp_path):
    best = child.iloc[0]
    assert list(child.columns) == mending.COLUMNS
    assert (best["changes"], set(best["rules"])) == (1, {"slowness_3", "head_start_3"})
    assert best["wording"].startswith("With 4 players: The player in seat 3 adds")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", BalanceWarning)
        path = balance.save_rules(child, tmp_path / "child.toml")
    assert list(tomllib.loads(path.read_text())["head_start_3"]) == ["4"]
    # One card is worth about 5 games in 100 here, so the best whole number is within 2.5; the rest is 4 errors.
    assert abs(balance.simulate("big_bazar", players=4, rules=path, games=30_000)["win_3"].mean() - 0.25) < 0.035


def test_the_chart_is_titled_with_the_rulebook_sentence(child):
    assert child["wording"][0] in balance.plot.mend(child).get_label()


def test_where_nothing_mends_the_nearest_comes_with_a_catch_and_warnings(tmp_path):
    with pytest.warns(BalanceWarning, match="Nothing that was tried mends"):
        frame = balance.mend("big_bazar", {"head_start_3": [1, 2, 5]}, effort="quick", players=4, rules=CHILD)
    best = frame.iloc[0]
    assert best["rules"]["head_start_3"] == {"4": 5}
    assert not best["mended"] and best["low"] > TOLERANCE and "seat 3 wins" in best["catch"]
    with pytest.warns(BalanceWarning, match="only the nearest"):
        balance.save_rules(frame, tmp_path / "near.toml")


def test_a_fair_game_is_left_alone():
    best = mend("big_bazar", vary=["head_start"], players=4).iloc[0]
    assert (best["rules"], best["changes"], best["mended"], best["catch"]) == ({}, 0, True, "")


@pytest.mark.slow
def test_a_game_without_rivals_gets_a_value_for_each_table_size():
    frame = mend("fiesta", players=[4, 6], rules={"model": "independent"})
    bones = frame["rules"][0]["golden_bones"]
    assert [note.split(",")[0] for note in frame.attrs["notes"][-2:]] == ["If accuracy = 0.55", "If accuracy = 0.85"]
    tuned = {"model": "independent", "golden_bones": bones}
    found = balance.simulate("fiesta", players=[4, 6], rules=tuned, games=20_000).groupby("players")["all_found"].mean()
    assert bones["4"] == 0 and bones["6"] > 2
    assert abs(found[4] - found[6]) < 0.06  # a bone is worth under 10 games in 100


def test_the_command_prints_json_that_holds_the_rules(capsys):
    words = "mend big_bazar --players 4 --set slowness_3=1.8 --vary head_start_3=0,10 --effort quick --format json"
    main(words.split())
    assert json.loads(capsys.readouterr().out)[0]["rules"]["head_start_3"] == {"4": 10}


@pytest.mark.parametrize(
    ("share", "is_mended"),
    [(Interval(0.51, 0.49, 0.525, 4000), True), (Interval(0.5, 0.45, 0.55, 400), False)],
)
def test_a_share_that_only_may_be_fair_earns_no_mend(share, is_mended):
    assert Proof([Check(2, ("heuristic",), Aim.around("win_1", 0.5, True), share)]).is_mended == is_mended


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"effort": "huge"}, "no effort 'huge'"),
        ({"vary": ["targt"]}, "Did you mean 'target'"),
        ({"vary": {"bots": ["random"]}}, "Give bots and players beside it"),
        ({"target": {"lenght": 20}}, "Did you mean 'length'"),
        ({"target": {"win_1": 50}}, "share from 0 to 1"),
        ({"players": 2, "rules": {"extra_points_3": 1}}, "names seat 3"),
    ],
)
def test_bad_input_is_refused_before_any_search(options, message):
    with pytest.raises(BalanceError, match=message):
        balance.mend("pig", **options)


def test_a_half_trained_bot_neither_confirms_a_mend_nor_blames_a_seat():
    uneven = Check(2, ("learned",), Aim.around("win_1", 0.5, True), Interval(0.7, 0.68, 0.72, 4000))
    proof = Proof([uneven], half_trained={2})
    assert not proof.is_mended and catch_of(None, proof) == HALF_TRAINED


def test_a_repair_has_its_rulebook_sentence():
    assert sentence_for(load_game("pig"), {"extra_points": {2: [0, 4.5]}, "random_first_moves": 2}) == (
        "Make the first 2 moves of the game at random. "
        "With 2 players: The player in seat 2 adds 4.5 to their final score."
    )


def test_values_by_player_count_stay_beside_their_counts_in_a_long_sentence():
    sentence = sentence_for(load_game("campo4"), {"whistle": {2: 25, 3: 20, 4: 15}})
    assert sentence.startswith("Roll a die after round 25, 20 or 15 (for 2, 3 or 4 players), and after every")


def test_a_half_trained_bot_that_ties_too_often_still_calls_for_other_rules():
    tied = Check(2, ("learned",), Aim("shared", high=0.1, is_share=True, topic="ties"), Interval(0.2, 0.18, 0.22, 4000))
    assert Proof([tied], half_trained={2}).needs_other_rules


COIN = """
import sims

PLAYERS = 2

class Rules(sims.Rules):
    a: bool = sims.variant(False, doc="A")
    b: bool = sims.variant(False, doc="B")
    c: bool = sims.variant(False, doc="C")
    d: bool = sims.variant(False, doc="D")
    late: bool = sims.variant(False, doc="Of use only beside A and B")

class State(sims.State):
    over: bool
    winner: int

def turn(state, rules):
    return sims.OVER if state.over else 0

def play(state, rules, move, rng):
    relief = 10 * rules.a + 10 * rules.b + 20 * rules.c + 6 * rules.d + 28 * (rules.late and rules.a and rules.b)
    state.over, state.winner = True, int(rng.below(100) >= 98 - relief)

def score(state, rules, seat):
    return seat == state.winner
"""


@pytest.mark.slow
def test_a_rule_that_was_best_alone_gives_way_when_its_set_fails(tmp_path, monkeypatch):
    monkeypatch.setitem(mending.SECONDS, "quick", 20)
    monkeypatch.setattr(search, "AMPLE", 0)
    (path := tmp_path / "coin.py").write_text(COIN)
    best = mend(path, vary=["a", "b", "c", "d", "late"]).iloc[0]
    assert (best["mended"], set(best["rules"])) == (True, {"a", "b", "late"})
