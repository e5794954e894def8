"""Chromium against a real JupyterLab, which is started as the README says. The tests share one page and one kernel."""

import re
import shutil
from pathlib import Path

import nbformat
import pytest

from balance.reporting.files import write_index
from tests.notebook import servers
from tests.notebook.driving import DASH
from tests.notebook.pages import BROWSER, move_the_komi, press

pytestmark = BROWSER
ROOT = Path(__file__).parents[2]
CELLS = {
    "import": "import balance, time",
    "bar": "with balance.runs.progress.progress_bar(None, total=9, unit=' games') as bar:\n"
    "    time.sleep(0.8)\n    bar.update(3)\n    input()\nprint(6 * 7)",
    "explore": "explorer = balance.explore('catrina', games=2000)\nexplorer",
    "busy": "busy = balance.explore('catrina', bots='mcts:1000000')\nprint('komi is', explorer.rules['komi'])\n"
    "busy.close()\nexplorer.close()",
    "game": f"%%game dash\n{DASH}",
    "own": "balance.explore(dash, games=150)",
    "broken": "%%game dash\ndef turn(",
    "edited": f"%%game dash\n{DASH}".replace("Extra steps", "Bonus steps"),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("lab")
    for name in ("notebooks", "docs"):
        shutil.copytree(ROOT / name, root / name)
    folder = root / "notebooks"
    shutil.copy(ROOT / "reports" / "catrina.json", folder)
    write_index([Path(shutil.copy(ROOT / "reports" / "catrina.html", folder))])
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    cells = list(map(nbformat.v4.new_code_cell, CELLS.values()))
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "trial.ipynb")
    return folder


@pytest.fixture(scope="module")
def page(browser, folder):
    arguments = re.search(r"^jupyter lab (.*)$", (ROOT / "README.md").read_text(), re.MULTILINE)[1].split()
    with servers.jupyter_lab(folder.parent, *arguments) as address:
        page, outside = servers.new_page(browser)
        page.goto(address.format("notebooks/trial.ipynb"))
        run(page, "import")
        yield page
        page.close()
    assert not outside


def open_file(page, name):
    page.locator(".jp-DirListing-item").get_by_text(name, exact=True).dblclick()


def run(page, *names):
    open_file(page, "trial.ipynb")
    for name in names:
        servers.run_cell(page, list(CELLS).index(name))


def test_a_progress_bar_leaves_nothing_in_a_saved_notebook(page, folder):
    run(page, "bar")
    page.get_by_text("3 of 9 games").wait_for()
    page.locator(".jp-Stdin-input").press("Enter")
    page.locator(".jp-OutputArea").get_by_text("42").click()  # the answered prompt took the focus with it
    with page.expect_response(lambda answer: answer.request.method == "PUT" and "trial.ipynb" in answer.url):
        page.keyboard.press("Control+s")
    saved = str(nbformat.read(folder / "trial.ipynb", 4).cells[list(CELLS).index("bar")].outputs)
    assert "42" in saved and "jupyter.widget" not in saved and "of 9" not in saved


def test_a_slider_moves_the_verdict_the_kernel_stays_free_and_a_saved_file_is_linked(page):
    run(page, "explore")
    move_the_komi(page, 2000)
    press(page, "Save rules")
    with page.expect_download() as download:
        page.get_by_role("link", name="catrina_explored.toml").click()
    assert Path(download.value.path()).read_text() == "komi = -5.0\n"
    run(page, "busy")
    page.get_by_text("komi is -5.0").wait_for()
    assert not page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()


def test_the_explorer_follows_a_game_cell_that_is_run_again(page):
    run(page, "game", "own")
    page.locator(".tb-verdict .tb-finding").wait_for(state="attached")
    run(page, "broken")
    page.locator(".tb-verdict").get_by_text("This isn't Python").wait_for(state="attached")
    run(page, "edited")
    page.locator(".tb-explorer").get_by_text("Bonus steps").wait_for(state="attached")
    page.locator(".tb-verdict .tb-finding").wait_for(state="attached")


def there_and_back_twice(index):
    for _ in range(2):
        index.get_by_role("link", name="Catrina").click()
        report = index.frame_locator("iframe")
        report.get_by_role("heading", name="Catrina", exact=True).wait_for()
        assert not report.get_by_role("link").count()
        index.get_by_role("link", name="All reports").click()
        index.locator("iframe").wait_for(state="hidden")


def test_a_link_in_the_index_leads_to_its_report_in_the_viewer_trusted_or_not(page):
    open_file(page, "index.html")
    there_and_back_twice(page.frame_locator(".jp-HTMLViewer iframe"))
    with page.expect_event("framenavigated", lambda frame: frame.url.startswith("blob:")):
        page.get_by_text("Trust HTML").click()
    there_and_back_twice(page.frame_locator(".jp-HTMLViewer iframe"))


def test_a_link_in_the_index_leads_to_its_report_in_a_tab_of_its_own(page):
    page.locator(".jp-DirListing-item").get_by_text("index.html", exact=True).click(button="right")
    with page.context.expect_page() as opened:
        page.get_by_text("Open in New Browser Tab").click()
    there_and_back_twice(opened.value)
    assert "/files/" in opened.value.url
    opened.value.close()


def test_outside_jupyter_a_link_in_the_index_leads_to_the_reports_own_file(browser, folder):
    with browser.new_page() as page:
        page.goto((folder / "index.html").as_uri())
        page.get_by_role("link", name="Catrina").click()
        page.wait_for_url((folder / "catrina.html").as_uri())
        assert page.locator("h1").inner_text() == "Catrina"


def test_the_tours_last_link_leads_to_the_tutorial(page):
    open_file(page, "tour.ipynb")
    page.locator(".jp-Notebook .jp-Cell:visible").first.click()
    page.keyboard.press("Escape")
    link = page.get_by_role("link", name="write your own game")
    while not link.is_visible():
        page.keyboard.press("ArrowDown")
    link.click()
    page.locator(".lm-TabBar-tabLabel").get_by_text("tutorial.md").wait_for()
