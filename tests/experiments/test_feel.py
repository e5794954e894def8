"""The measures of feel against a slow twin that looks at every position."""

import itertools
import math

import pytest

import balance
from balance.runs.chunks import batch_of
from balance.runs.spec import Plan
from sims.engine.checked_play import trace_moves
from sims.engine.runtime.position import positions


class Offered(list):
    add = list.append


def feel_of(run, number, row):
    hooks, batch, seats = run.game.hooks, batch_of(run, number, 1), range(run.players)
    leaders, choices = [], []
    for position in positions(run.game, batch, trace_moves(run.game, batch)[1]):
        state = position.opened.state
        standings = [hooks.get("lead", hooks["score"])(state, run.rules, seat) for seat in seats]
        leaders.append(standings.index(max(standings)) if standings.count(max(standings)) == 1 else None)
        if hooks["turn"](state, run.rules) >= 0:
            hooks["moves"](state, run.rules, offered := Offered())
            choices.append(len(offered))
    winners = [seat for seat in seats if row[f"win_{seat + 1}"] > 0]
    tie = len(winners) > 1
    leaders = [*leaders[1:-1], None if tie else winners[0]]  # after each move; the result has the last word
    halfway = leaders[math.ceil(len(leaders) / 2) - 1]
    for_good = len(list(next(itertools.groupby(reversed(leaders)))[1]))
    scores = sorted(row[f"score_{seat + 1}"] for seat in seats)
    return {
        "lead_changes": max(len(list(itertools.groupby(seat for seat in leaders if seat is not None))) - 1, 0),
        "comeback": halfway is not None and halfway not in winners,
        "settled": math.nan if tie else (len(leaders) - for_good + 1) / len(leaders),
        "margin": scores[-1] - scores[-2],
        "tie": tie,
        "choices": sum(choices) / len(choices),
    }


@pytest.mark.parametrize(
    ("game", "players", "rules"), [("catrina", 2, {}), ("pig", 3, {"target": 20}), ("campo4", 2, {})]
)
def test_the_feel_of_each_game_is_what_its_positions_show(game, players, rules):
    options = {"players": players, "rules": rules, "games": 30 if game == "catrina" else 8, "feel": True}
    run = Plan.of(game, options).run(players)
    for number, row in balance.simulate(game, **options).iterrows():
        expected = {name: float(value) for name, value in feel_of(run, number, row).items()}
        assert row[list(expected)].to_dict() == pytest.approx(expected, nan_ok=True)


def test_naming_a_measure_of_feel_switches_it_on():
    assert "lead_changes" not in set(balance.estimate("pig", games=10)["measure"])
    assert balance.estimate("pig", games=10, measures="lead_changes_p90")["measure"][0] == "lead_changes_p90"
