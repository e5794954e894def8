"""A person at the table."""

import json
from pathlib import Path

import pytest

import balance
from balance.notebook.explorer.settings import Settings
from balance.notebook.explorer.widget import Explorer, opening_plan
from tests.notebook.driving import Player, wait_until_idle

EVERYDAY = Path(__file__).parents[2] / "everyday" / "games"
LIFT = """import sims

PLAYERS = 2
COOPERATIVE = True


class State(sims.State):
    lifted: int


@sims.script
def game(state, rules, rng):
    for seat in range(2):
        state.lifted += yield sims.ask(seat, [1, 5], "effort")

"""
SCORE = "def score(state, rules, seat):\n    return state.lifted\n"
COLUMN = """class Columns(sims.Columns):
    raised: bool = sims.column("Whether the beam was raised")


def columns(state, rules, row):
    row.raised = state.lifted == 10
"""
ROW_1 = [f"row 1, column {column}" for column in (1, 2, 3)]


def test_a_game_is_played_by_clicking_its_board(seated):
    table = seated("tic_tac_toe", seat=[1, 2])
    for cell in (ROW_1[0], "row 2, column 1", ROW_1[1], "row 2, column 2", ROW_1[2]):
        table.click(cell)
    assert table.text("status") == "Seat 1 wins. Scores: 1, 0." and not table.options


def test_a_board_that_is_held_as_bits_is_clicked_through_its_description(seated):
    table = seated("connect_four", seat=[1, 2])
    table.click("column 4")
    table.click("column 4")
    assert table.text("story") == "Seat 2 drops a disc in column 4 Seat 1 drops a disc in column 4"


def test_a_click_on_a_picture_that_was_replaced_plays_nothing(seated):
    table = seated("tic_tac_toe", seat=[1, 2])
    table.click(ROW_1[0])
    table["clicks"] = table["clicks"].value.replace(" 0 ", " 4 ")
    assert len(table.options) == 8


def test_a_card_with_several_uses_narrows_the_options(seated):
    table = seated("campo4")
    every = table.options
    table.click("options")
    assert 1 < len(table.options) < len(every) and all("goalkeeper" in each for each in table.options)
    table["All options"].click()
    assert table.options == every


@pytest.mark.parametrize("name", ["magpie", "bell_ringers", "rock_pools"])
def test_a_script_is_played_to_its_end_with_no_drawing_code(seated, name):
    table = seated(EVERYDAY / f"{name}.py", seat=2)
    assert table.text("status").startswith("Your turn: ") and "Seat 2 (you)" in table.text("picture")
    table.finish()
    assert "Scores:" in table.text("status") and not table.text("message") and "tp-back" not in table["picture"].value


@pytest.mark.slow
def test_a_game_is_played_with_a_repair_that_it_does_not_declare(seated):
    table = seated("tic_tac_toe", seat=[1, 2], rules={"swap_rule": True})
    table.click(ROW_1[0])
    table.choose("Swaps")
    table.finish()
    assert "Scores:" in table.text("status") and not table.text("message")


def test_the_deal_is_that_of_start_and_the_bots_open_for_a_later_seat(seated):
    table = seated("catrina", seat=2, seed=5)
    position = balance.start("catrina", seed=5)
    row, column = divmod(position.ask("heuristic"), 8)
    assert table.text("story").startswith(f"Seat 1 places a token on row {row + 1}, column {column + 1}")


def test_undo_goes_back_to_the_persons_last_decision_and_restart_deals_anew(seated):
    table = seated("campo4")
    before = table.text("picture"), table.options
    assert table["Undo"].disabled
    table["option"].click()
    table["Undo"].click()
    assert (table.text("picture"), table.options, table.text("story")) == (*before, "")
    table["Restart"].click()
    assert table.options != before[1]


def test_new_rules_wait_for_a_restart_once_a_move_is_made(seated):
    table = seated("catrina")
    table["size"] = 3
    assert len(table.options) == 8
    table["option"].click()
    table["size"] = 5
    assert len(table.options) == 6 and "Press Restart" in table.text("play")
    table["Restart"].click()
    assert len(table.options) == 24 and "Press Restart" not in table.text("play")


def test_people_with_secrets_pass_the_screen(seated):
    table = seated("campo4", players=2, seat=[1, 2])
    table.choose("Passes")
    assert table.text("screen").strip() == "Pass the screen to seat 2."
    assert not table.options and not table.text("story")
    table["Show my side"].click()
    assert "Seat 2, blue (you)" in table.text("picture") and table.options


def test_a_hint_ranks_a_sure_win_first(seated):
    table = seated("tic_tac_toe", seat=[1, 2])
    table.choose(ROW_1[0], "row 2, column 1", ROW_1[1], "row 2, column 2")
    table["Hint"].click()
    assert table.options[0].startswith(f"Marks {ROW_1[2]}: 100 in 100") and "chance of winning" in table.text("advice")


@pytest.mark.slow
def test_a_script_is_searched_and_hinted_in_its_compiled_twin(seated):
    table = seated(EVERYDAY / "magpie.py", bots="mcts:100", rules={"rounds": 2})
    table.choose("Draw")
    table["Hint"].click()
    assert len(table.options) == 2 and all("in 100" in each for each in table.options) and not table.text("message")
    table.finish()
    assert "Scores:" in table.text("status")


@pytest.mark.slow
@pytest.mark.parametrize(("ending", "best"), [(SCORE, "10"), (COLUMN, "100 in 100")])
def test_a_cooperative_game_is_hinted_and_logged_by_its_main_measure(seated, tmp_path, ending, best):
    (tmp_path / "lift.py").write_text(LIFT + ending)
    table = seated(tmp_path / "lift.py", seat=[1, 2], log=tmp_path / "games.csv")
    table.choose("5")
    table["Hint"].click()
    assert table.options[0].startswith(f"5: {best}")
    table.finish()
    assert balance.read_playtests(tmp_path / "games.csv")[["players", "hint"]].values.tolist() == [[2, 1]]


def test_the_move_that_lost_is_the_first_that_could_not_be_mended(seated):
    # Against the centre, only a corner draws. All of seat 2's later moves lose alike.
    table = seated("tic_tac_toe", seat=[1, 2])
    table.choose(
        "row 2, column 2", ROW_1[1], ROW_1[0], "row 3, column 3", "row 3, column 1", "row 2, column 1", ROW_1[2]
    )
    table["Which move lost it?"].click()
    assert table.text("advice").startswith(f"Move 2 cost most: “Marks {ROW_1[1]}”")
    assert table.text("status").startswith("Before move 2")


def test_no_move_is_blamed_for_a_game_that_was_played_without_fault(seated):
    table = seated("tic_tac_toe", seat=[1, 2])
    table.choose(*(f"row {cell // 3 + 1}, column {cell % 3 + 1}" for cell in (4, 0, 8, 2, 1, 7, 3, 5, 6)))
    table["Which move lost it?"].click()
    assert table.text("advice").startswith("No one move")


def test_a_bot_that_thinks_for_long_holds_up_no_click(seated):
    table = seated("connect_four", bots="mcts:10000000", background=True)
    wait_until_idle()
    table["option"].click()
    table["Stop"].click()
    wait_until_idle()
    assert table.all("Go on")
    table["Seat 2"] = "random"
    table["Restart"].click()
    wait_until_idle()
    assert table.text("status") == "Your turn."


def test_the_explorers_tab_plays_the_rules_on_show_and_outlasts_a_reload():
    kept = {}

    def page():
        stored = {name: Settings(**json.loads(json.dumps(vars(each)))) for name, each in kept.items()}
        return Player(Explorer(opening_plan("catrina", {"games": 20}), {}, False, stored, kept.update))

    first = page()
    first["size"] = 3
    first.open_tab("Play")
    first["You play"] = 1
    first["option"].click()
    second = page()
    assert len(first.options) == 5 and (second.options, second.text("story")) == (first.options, first.text("story"))
    first.explorer.close()
    second.explorer.close()


@pytest.mark.parametrize(
    ("game", "run", "message"),
    [
        ("big_bazar", {}, "no decisions"),
        ("pig", {"seat": 3}, "from 1 to 2"),
        ("pig", {"seat": []}, "can't be empty"),
        ("pig", {"players": [2, 3]}, "one number of players"),
        ("pig", {"players": 4, "bots": ["random"] * 2}, "one an opponent"),
        ("pig", {"log": "games.xlsx"}, "name of a CSV file"),
    ],
)
def test_bad_arguments_are_refused_before_anything_opens(game, run, message):
    with pytest.raises(balance.BalanceError, match=message):
        balance.play(game, **run)
