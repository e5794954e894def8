from pathlib import Path

import pytest

import balance
from balance.cli import main
from balance.experiments.cards.deck import decks_of
from balance.experiments.cards.edits import cells_to_try
from balance.experiments.cards.pricing import fair_prices
from balance.experiments.cards.sample import sample_of
from balance.experiments.cards.table import _judged, card_table
from balance.experiments.cards.trials import Trial
from balance.learning.budget import EFFORTS, budget_of
from balance.runs.spec import Plan
from balance.stats.moments import Moments
from balance.text.wording import BalanceWarning
from sims.engine.contract.loading import load_game
from sims.engine.contract.parameters import Parameter
from tests.experiments.market import MARKET, write_games

SOUND = ["Egg", "Jam", "Pie", "Ham", "Rug", "Hat"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return write_games(tmp_path_factory.mktemp("cards"))


def assert_prices_are_mended(frame):
    cards = frame.set_index("card")
    assert cards.loc[["Gem", "Pot"], "verdict"].tolist() == ["too cheap", "too dear"]
    assert (cards.loc[SOUND, "verdict"] == "ordinary").all()
    assert ((cards["fair_price"] - cards["points"]).abs() <= 1).all()


@pytest.mark.slow
def test_a_fair_price_is_found_where_coins_are_kept(folder):
    frame = balance.card_values(folder / "market.py", price="cost", bots="random", games=800)
    assert_prices_are_mended(frame)
    assert balance.plot.card_values(frame).get_label() == "Too cheap: Gem. Too dear: Pot."


@pytest.mark.slow
def test_a_fair_price_is_found_by_bots_that_learn_where_coins_are_lost(folder, monkeypatch):
    monkeypatch.setitem(EFFORTS, "quick", 0.6)
    frame = balance.card_values(folder / "market.py", "Cost", "quick", rules={"kept": 0}, games=800)
    assert_prices_are_mended(frame)
    taken = frame.set_index("card")["taken"]
    assert taken["Gem"] > 0.5 > taken["Pot"]


@pytest.mark.slow
def test_only_cards_that_score_together_are_named_as_a_pair(folder):
    plain, paired = (
        balance.card_values(folder / "market.py", bots="random", games=4000, rules={"tea": bonus}) for bonus in (0, 8)
    )
    assert (plain.attrs["pairs"], paired.attrs["pairs"]) == ([], [[2, "Jam", "Pie"]])


@pytest.mark.slow
def test_a_dealt_card_is_worth_what_its_holder_wins(folder):
    cards = balance.card_values(folder / "showdown.py", bots="random", games=1500).set_index("card")
    # Its holder always wins. Another seat shares the win by four in the 2 deals in 5 that leave the Ace out.
    assert cards.loc["Ace", "low"] < 1 - 0.4 / 4 < cards.loc["Ace", "high"]
    assert cards["verdict"].tolist() == ["strong"] + ["ordinary"] * 5


@pytest.mark.slow
def test_a_rule_that_overrides_a_price_is_found_or_else_the_card_is_not_judged(folder):
    with pytest.warns(BalanceWarning, match="cost of Hat changes no game"):
        frame = balance.card_values(
            folder / "market.py", "cost", bots="random", games=400, rules={"bargain": 3, "tag": 2}
        )
    cards = frame.set_index("card")
    assert cards.loc["Gem", ["price", "fair_price", "verdict"]].tolist() == [3, 6, "too cheap"]
    assert cards.loc["Hat", "verdict"] == "undecided" and cards.loc["Hat", ["price", "fair_price"]].isna().all()


@pytest.mark.slow
def test_a_card_that_is_one_coin_off_is_ordinary_though_no_price_is_asked_for(folder):
    frame = balance.card_values(folder / "market.py", bots="random", games=400, rules={"cards.Ham.cost": 3})
    assert frame.query("verdict != 'ordinary'")["card"].tolist() == ["Gem", "Pot"]


@pytest.mark.slow
def test_a_mend_is_offered_the_fair_prices_first(folder):
    with budget_of(2, "", {"progress": False}) as budget:
        cells = cells_to_try(card_table(Plan.of(folder / "market.py", {}).run(2, games=1), budget))
    assert {name: values[0] for name, values in list(cells.items())[:2]} == {"cards.Gem.cost": 6, "cards.Pot.cost": 3}


@pytest.mark.slow
def test_a_budget_that_buys_no_verdict_leaves_every_card_out(folder):
    with budget_of(0.01, "", {"progress": False}) as budget:
        table = card_table(Plan.of(folder / "market.py", {}).run(2, games=1), budget)
    assert (table.cards, table.left_out, cells_to_try(table)) == ([], 8, {})


def test_a_sample_of_many_cards_has_the_odd_one_and_every_price(tmp_path):
    rows = [f"Ware {n},{1 + n % 6},{6 if n == 300 else 1 + n % 6}\n" for n in range(1000)]
    (tmp_path / "market.csv").write_text("Name,Cost,Points\n" + "".join(rows))
    (tmp_path / "market.py").write_text(MARKET)
    run = Plan.of(tmp_path / "market.py", {}).run(2, games=1)
    (deck,) = decks_of(run.game, "cost")
    names = sample_of(run, deck, list(deck.cells), "cost", 12)
    assert len(names) == 12 and "Ware 300" in names
    assert {deck.values(run, "cost")[name] for name in names} == set(range(1, 7))


def test_a_card_that_nobody_can_afford_is_priced_too():
    points, prices = dict(zip("abcde", range(1, 6), strict=True)), dict(zip("abcde", (1, 2, 3, 4, 12), strict=True))

    def play(now):
        margins = {name: Moments(100, 100.0 * (points[name] - price), 1.0) for name, price in now.items() if price < 9}
        return {name: Trial(margin, margin) for name, margin in margins.items()}

    cells = dict.fromkeys(prices, Parameter("printed", 1, "", 0, 20))
    assert {name: each.best for name, each in fair_prices(cells, prices, play(prices), play).items()} == {"e": 5}


def test_a_sound_card_that_luck_puts_on_both_sides_of_the_line_is_ordinary():
    prices, luck = dict(zip("abcdefghi", range(1, 10), strict=True)), iter([0.5, 0, 0, -0.001])

    def play(now):
        off = {name: prices[name] - price for name, price in now.items()}
        off["c"] += next(luck)
        return {name: Trial(*[Moments(100, 100.0 * each, 1.0)] * 2) for name, each in off.items()}

    def with_another_card_to_price(now):
        return play(now) | {"e": Trial(*[Moments(100, 100.0 * (19 - now["e"]), 1.0)] * 2)}

    cells, first = dict.fromkeys(prices, Parameter("printed", 1, "", 0, 20)), with_another_card_to_price(prices)
    search = fair_prices(cells, prices, first, with_another_card_to_price, rounds=3)["c"]
    assert not search.is_bracketed and _judged(search, 3, True) == ("ordinary", 3)


def test_a_card_that_is_only_rare_is_not_called_too_dear():
    prices = dict(zip("abcde", (1, 2, 3, 4, 9), strict=True))
    margins = {name: Moments(100 if price < 9 else 20, 0.0, 1.0) for name, price in prices.items()}
    trials = {name: Trial(margin, margin) for name, margin in margins.items()}
    assert (
        fair_prices(dict.fromkeys(prices, Parameter("printed", 1, "", 0, 20)), prices, trials, lambda _: trials) == {}
    )


def test_a_rule_named_for_a_cards_cost_is_its_price():
    cells = decks_of(load_game(Path(__file__).parents[1] / "everyday/games/cider_press.py"), "cost")[0].cells
    assert (cells["Cask"]["cost"].name, cells["Jug"]["cost"].name) == ("cask_cost", "CARDS.Jug.cost")


def test_a_game_without_cards_is_refused():
    with pytest.raises(balance.BalanceError, match="no cards to value"):
        balance.card_values("pig")


def test_a_price_that_is_no_column_is_refused(folder):
    with pytest.raises(balance.BalanceError, match="cost"):
        balance.card_values(folder / "market.py", price="cots")


@pytest.mark.slow
def test_the_command_exports_the_table_with_the_cards_own_columns(folder, capsys):
    assert (
        main(["card-values", str(folder / "market.py"), *["--bots", "random", "--games", "100", "--format", "csv"]])
        == 0
    )
    assert "card,taken,worth,low,high,verdict,games,cost,points" in capsys.readouterr().out
