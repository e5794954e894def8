import threading

import pandas as pd
import pytest
from matplotlib.figure import Figure

import balance
from balance import plot
from balance.charts.studies import own_view
from balance.runs.spec import Plan
from balance.runs.workers import Cancelled, cancelled_by

FEW = {"games": 2000, "bots": "random"}
CHARTS = {
    "seat_advantage": (lambda: balance.simulate("tic_tac_toe", **FEW), "Seat 1 is favoured"),
    "lengths": (lambda: balance.simulate("pig", players=[2, 3], **FEW), "3 players: Length averages"),
    "scores": (lambda: balance.simulate("catrina", rules={"komi": 5}, **FEW), "Seat 2 averages"),
    "summary": (lambda: balance.estimate("pig", players=[2, 4], **FEW), "Seat 1's win share runs from"),
    "sweep": (
        lambda: balance.sweep("catrina", {"komi": [0, 4], "size": [3, 5]}, **FEW),
        "lowest at komi = 4, size = 3",
    ),
    "compare": (lambda: balance.compare("catrina", {}, {}, **FEW), "No clear change"),
    "tune": (lambda: balance.tune("catrina", {"komi": [0, 4]}, {"win_1": 0.5}, **FEW), "komi = 0 meets the target"),
    "tournament": (lambda: balance.tournament("tic_tac_toe", bots=["random", "mcts:50"], games=200), "mcts:50 wins"),
    "sensitivity": (lambda: balance.sensitivity("catrina", **FEW), "catrina_tie = "),
    "move_values": (lambda: balance.move_values("connect_four", games=20_000), '"centre column" is worth most'),
}


@pytest.mark.parametrize("name", CHARTS)
def test_a_charts_title_is_its_finding_on_its_own_figure_or_on_given_axes(name):
    make, finding = CHARTS[name]
    frame = make()
    chart = getattr(plot, name)(frame)
    assert finding in chart.get_label()
    assert chart._repr_png_()[0].startswith(b"\x89PNG")
    ax = Figure().add_subplot()
    assert getattr(plot, name)(frame, ax) is ax.figure
    assert finding in " ".join(ax.get_title("left").split())


def test_the_seat_chart_draws_each_interval_and_the_fair_share():
    table = balance.seat_advantage(balance.simulate("pig", players=4, **FEW))
    drawn = [list(line.get_xdata()) for line in plot.seat_advantage(table).axes[0].lines]
    assert [25, 25] in drawn
    assert all([100 * row.low, 100 * row.high] in drawn for row in table.itertuples())


@pytest.mark.parametrize("chart", [plot.role_advantage, plot.matchups])
def test_a_name_that_looks_like_a_broken_formula_is_drawn_as_text(chart):
    roles = [r"$\nosuch{$", "_hidden"]
    games = pd.DataFrame({"players": 2, "win_1": [1.0, 0] * 40, "win_2": [0.0, 1] * 40})
    figure = chart(games.assign(role_1=roles * 40, role_2=roles[::-1] * 40))
    assert roles[0] in figure.get_label()
    assert figure.png()


def test_a_sweep_over_bots_claims_no_one_bot():
    chart = plot.sweep(balance.sweep("catrina", {"bots": ["random", "mirror"]}, games=100))
    assert "Played by" not in chart.get_supxlabel()


def test_the_wrong_frame_is_refused_with_the_right_source():
    with pytest.raises(balance.BalanceError, match="a frame from sweep"):
        plot.sweep(balance.simulate("pig", games=5))


@pytest.mark.parametrize(
    ("game", "finding"),
    [("catrina", "opening"), ("campo4", "goalkeepers"), ("fiesta", "golden_bones"), ("big_bazar", "head starts")],
)
def test_each_studied_game_has_a_view(game, finding):
    plan = Plan.of(game, {"games": 200})
    assert finding in own_view(plan.game)(plan).get_label()


def test_a_drawing_can_be_called_off_and_done_again():
    chart, stop = plot.seat_advantage(balance.simulate("pig", games=50)), threading.Event()
    stop.set()
    with pytest.raises(Cancelled), cancelled_by(stop):
        chart.png()
    assert chart.png().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("komi", "finding"),
    [
        ([-4, 0, 4], "is fair at komi = 0."),
        ([4, -4], "between komi = -4 and komi = 4."),
        ([2], "can't show an effect."),
    ],
)
def test_a_sweep_of_a_win_share_says_where_it_is_fair(komi, finding):
    assert plot.sweep(balance.sweep("catrina", {"komi": komi}, bots="random", games=5000)).get_label().endswith(finding)
