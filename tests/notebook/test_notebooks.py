"""Every notebook runs, says what its numbers say, and reads without a kernel."""

import ast
import re

import nbformat
import pytest

from scripts.run_notebooks import FOLDER, execute, tidy

NOTEBOOKS = sorted(FOLDER.glob("*.ipynb"))
HELPERS = """
def at(table, column="estimate", **keys):
    for key, value in keys.items():
        table = table[table[key] == value]
    return float(table[column].iloc[0])

def win(table, column="estimate", **keys):
    return 100 * at(table, column, measure="win_1", **keys)

def success(table, **keys):
    return 100 * at(table, measure="all_found", **keys)
"""
# Words from the prose, and what the notebook's variables make of them: the first number in the words, or True.
CLAIMS = {
    "start": {"wins nearly every game": "games.win_1.mean() > 0.95", "about 50 games": "win(snake, 'after')"},
    "tour": {
        "about 32 games": "100 * games.win_1.mean()",
        "falls to about 25": "win(shared, 'after')",
        "About 13 goalkeepers": "at(best, 'goalkeepers', meets_target=True)",
    },
    "card_costs": {
        "The Storm Kite is too cheap": "list(wrong.card) == ['Storm Kite'] and wrong.verdict.iloc[0] == 'too cheap'",
        "nearly every time": "at(costs, 'taken', card='Storm Kite') > 0.95",
        "No card stands out now": "(after.verdict == 'ordinary').all()",
        "weakest crew in every seat": "set(crews.sort_values('win_share').role[:4]) == {'Stargazers'}",
    },
    "catrina": {
        "Not between random players": "win(by_skill, 'low', bots='random') < 50 < win(by_skill, 'high', bots='random')",
        "about 87 games": "win(by_skill, bots='mcts:1000')",
        "best, at about 57": "sum(each for each in board[1:4, 1:4].flat if each > 0) / 8",
        "the corners are worst": "board[::4, ::4].max() <= sorted(board[board > 0])[3]",
        "happens in about 72": "100 * at(decisive, bots='random', measure='catrina_won')",
        "only about 41": "100 * at(decisive, bots='heuristic', measure='catrina_won')",
        "Every game is a draw": "(copied.win_1 == 0.5).all()",
        "about right for `mcts:100`": "abs(win(with_komi, bots='mcts:100') - 50) < 4",
        "into a win in every game": "win(with_komi, bots='mirror') == 0",
        "close to even": "(wins.loc['1-2-2 turns'].iloc[:3] - 50).abs().max() < 5",
        "loses about 90": "wins.loc['1-2-2 turns', 'against mirror']",
        "leaves copying as it was": "wins.loc['pie rule', 'against mirror'] == 50 == wins.loc['pie rule'].max()",
        "stops the copier but keeps": "wins.loc['random opening'].iloc[1:].min() > 57",
        "keeps the advantage too": "wins.loc['face down'].iloc[1:3].min() > 57",
    },
    "campo4": {
        "about 32 games": "100 * games.query('players == 4').win_1.mean()",
        "about 19": "100 * games.win_4.mean()",
        "worth 6 or 7": "-win(shared, 'change', players=4)",
        "about 46 turns": "at(keepers, players=2, goalkeepers=5, measure='length')",
        "73 with four": "at(keepers, players=4, goalkeepers=10, measure='length')",
        "None of these counts": "keepers.query('measure == \"win_1\" and players > 2').eval('low > 1 / players').all()",
        "The goalkeeper is worth most": "worth.kind[worth.worth.idxmax()] == 'goalkeeper'",
        "about 280 turns": "at(stalling, bots='staller', measure='length')",
        "favoured either way": "min(win(guesses, 'after', value=way) for way in ('never', 'always')) > 30",
        "only about 9": "win(guesses, 'after', parameter='ending')",
    },
    "fiesta": {
        "about 48 games": "success(printed, players=4)",
        "in about 8": "success(printed, players=8)",
        "add about 25": "22 < success(bones, players=4, golden_bones=2) - success(bones, players=4) < 28",
        "about 16 bones": "even['rules'][0]['golden_bones']['8']",
        "still does worse": "success(groups, players=8, accuracy=0.6) < success(groups, players=4, accuracy=0.6) - 3",
        "one does better": "success(groups, players=8, accuracy=0.8) > success(groups, players=4, accuracy=0.8) + 3",
        "halves": "all(0.4 < success(by_level, level=n + 1) / success(by_level, level=n) < 0.6 for n in range(3))",
    },
    "big_bazar": {
        "about 26 games": "100 * games.win_1.mean()",
        "about 24": "100 * games.win_4.mean()",
        "about 8 games": "win(by_speed, slowness_1=1.2)",
        "almost never wins": "win(by_speed, slowness_1=1.5) < 2",
        "far below a fair share": "max(win(bombs, bombs=n) for n in (0, 10)) < 12",
        "about 2 duels": "games.chain_duels.mean()",
        "head start of 10": "at(start, 'head_start_1', meets_target=True)",
        "as few as 11": "win(spread, thinking_spread=0.3)",
        "as many as 37": "win(spread, thinking_spread=0.9)",
    },
}


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", ())]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
@pytest.mark.slow
def test_a_notebook_runs_and_its_prose_agrees_with_its_numbers(path):
    notebook, claims = nbformat.read(path, as_version=4), CLAIMS[path.stem]
    prose = " ".join(" ".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown").split())
    measured = ", ".join(f"__import__('numpy').array({each}).item()" for each in claims.values())
    notebook.cells.append(nbformat.v4.new_code_cell(f"{HELPERS}\nprint([{measured}])"))
    *shown, printed = outputs_of(tidy(execute(notebook)))
    assert not [each.text for each in shown if each.get("name") == "stderr"]
    assert shown[-1].data["text/plain"].startswith("<The explorer")
    untrue = {}
    for words, value in zip(claims, ast.literal_eval(printed.text), strict=True):
        assert words in prose
        said = True if isinstance(value, bool) else pytest.approx(int(re.search(r"\d+", words)[0]), abs=0.9, rel=0.02)
        untrue |= {} if value == said else {words: value}
    assert not untrue


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_stored_notebook_has_its_pictures_and_is_small(path):
    text = path.read_text(encoding="utf-8")
    code = [cell for cell in nbformat.reads(text, as_version=4).cells if cell.cell_type == "code"]
    assert all(cell.outputs or cell.source.startswith("%%game") for cell in code)  # a sound game's cell says nothing
    assert "image/png" in text and len(text) < 250_000
    assert "jupyter.widget" not in text and str(FOLDER.parent) not in text


def test_there_is_a_notebook_for_every_list_of_claims():
    assert {path.stem for path in NOTEBOOKS} == CLAIMS.keys()
