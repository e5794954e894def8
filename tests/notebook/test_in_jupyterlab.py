"""Chromium against a real JupyterLab, which is started as the README says."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest

from tests.notebook import servers
from tests.notebook.driving import DASH
from tests.notebook.pages import BROWSER, final_verdict, move_the_komi, press

pytestmark = [*BROWSER, pytest.mark.slow]
ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    for name in ("notebooks", "docs"):
        shutil.copytree(ROOT / name, folder / name)
    return folder


@pytest.fixture(scope="module")
def address(folder):
    arguments = re.search(r"^jupyter lab (.*)$", (ROOT / "README.md").read_text(), re.MULTILINE)[1].split()
    with servers.jupyter_lab(folder, *arguments) as address:
        yield address


@pytest.fixture
def visit(browser, address, request):
    page, outside = servers.new_page(browser)

    def go_to(path):
        page.goto(address.format(workspace=request.node.name[:40], path=path))
        return page

    yield go_to
    page.close()
    assert not outside


def notebook(path, *cells):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    nbformat.write(nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=kernel), path)
    return path.name


def test_a_slider_moves_the_verdict_the_kernel_stays_free_and_a_saved_file_is_linked(visit, folder):
    cells = [
        "import balance\nexplorer = balance.explore('catrina', games=2000)\nexplorer",
        "busy = balance.explore('catrina', bots='mcts:1000000')\nprint('komi is', explorer.rules['komi'])\n"
        "busy.close()",
    ]
    page = visit(notebook(folder / "trial.ipynb", *cells))
    servers.run_cell(page, 0)
    move_the_komi(page, 2000)
    press(page, "Save rules")
    with page.expect_download() as download:
        page.get_by_role("link", name="catrina_explored.toml").click()
    assert Path(download.value.path()).read_text() == "komi = -5.0\n"
    servers.run_cell(page, 1)
    page.get_by_text("komi is -5.0").wait_for()
    assert not page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()


def test_a_progress_bar_leaves_nothing_in_a_saved_notebook(visit, folder):
    code = "import balance, time\nwith balance.runs.progress.progress_bar(None, total=9, unit=' games') as bar:\n"
    code += "    time.sleep(0.8)\n    bar.update(3)\n    input()\nprint(6 * 7)"
    page = visit(notebook(folder / "bar.ipynb", code))
    servers.run_cell(page, 0)
    page.get_by_text("3 of 9 games").wait_for()
    page.locator(".jp-Stdin-input").press("Enter")
    page.locator(".jp-OutputArea").get_by_text("42").wait_for()
    with page.expect_response(lambda answer: answer.request.method == "PUT" and "bar.ipynb" in answer.url):
        page.keyboard.press("Control+s")
    saved = (folder / "bar.ipynb").read_text()
    assert "42" in saved and "jupyter.widget" not in saved and "of 9" not in saved


def test_the_explorer_follows_a_game_cell_that_is_run_again(visit, folder):
    good = f"%%game dash\n{DASH}"
    cells = [
        good,
        "balance.explore(dash, games=150)",
        good.replace("seat):", "seat)"),
        good.replace("printed(20", "printed(5"),
    ]
    page = visit(notebook(folder / "cells.ipynb", "import balance", *cells))
    for number in range(3):
        servers.run_cell(page, number)
    final_verdict(page, "games=150)")
    servers.run_cell(page, 3)
    page.locator(".tb-verdict").get_by_text("This isn't Python").wait_for(state="attached")
    servers.run_cell(page, 4)
    page.locator(".tb-explorer").get_by_text("printed: 5").wait_for(state="attached")
    page.locator(".tb-verdict .tb-finding").wait_for(state="attached")


def test_the_tours_last_link_leads_to_the_tutorial(visit):
    page = visit("notebooks/tour.ipynb")
    page.locator(".jp-Notebook .jp-Cell").first.click()
    page.keyboard.press("Escape")
    link = page.get_by_role("link", name="write your own game")
    while not link.is_visible():
        page.keyboard.press("ArrowDown")
    link.click()
    page.locator(".lm-TabBar-tabLabel").get_by_text("tutorial.md").wait_for()
