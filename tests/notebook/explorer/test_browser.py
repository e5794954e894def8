"""Chromium against a real JupyterLab and a real Voilà."""

import http.client
import os
import shutil

import nbformat
import psutil
import pytest

from tests.notebook.explorer import servers
from tests.notebook.explorer.driving import DASH

pytestmark = [
    pytest.mark.slow,
    pytest.mark.xdist_group("browser"),
    pytest.mark.skipif(
        not shutil.which("chromium") and os.environ.get("CI") != "true",
        reason="the browser tests need `chromium` on the PATH",
    ),
]


@pytest.fixture(scope="module")
def browser():
    assert shutil.which("chromium"), "CI must have chromium on the PATH"
    with servers.chromium() as browser:
        yield browser


def final_verdict(page, call):
    """The verdict and the chart, once they are the last for the settings that `call` ends with."""
    page.wait_for_function(
        """call => document.querySelector('.tb-call')?.textContent.endsWith(call)
            && document.querySelector('.tb-finding') && document.querySelector('.tb-chart')
            && ![...document.querySelectorAll('.tb-provisional, .tb-outdated')].some(each => each.offsetParent)""",
        arg=call,
    )
    chart = page.locator(".tb-chart").first
    assert chart.is_visible() and chart.get_attribute("alt") == page.locator(".tb-finding").first.inner_text()
    return chart.get_attribute("alt"), chart.get_attribute("src")


def drag(page, name, *stops):
    """Drag a slider through these parts of its length, without a pause."""
    handle = page.locator(f".tb-control:has(.tb-name:text-is('{name}')) .noUi-handle")
    handle.hover()
    track = handle.locator("xpath=ancestor::*[contains(@class, 'noUi-base')]").bounding_box()
    page.mouse.down()
    for stop in stops:
        page.mouse.move(track["x"] + stop * track["width"], track["y"] + track["height"] / 2, steps=8)
    page.mouse.up()


def move_the_komi(page):
    before = final_verdict(page, "games=2000)")
    assert before[0].startswith("Seat 1 is favoured")
    drag(page, "komi", 1)
    after = final_verdict(page, "{'komi': 10.0}, games=2000)")
    assert after[0].startswith("Seat 2 is favoured") and after[1] != before[1]
    drag(page, "komi", 0, 0.9, 0.1, 0.8, 0.25)
    assert final_verdict(page, "{'komi': -5.0}, games=2000)")[0].startswith("Seat 1 is favoured")
    assert page.locator(".tb-explorer").evaluate("box => box.scrollWidth <= box.clientWidth")


def test_in_jupyterlab_a_slider_moves_the_verdict_and_the_kernel_stays_free(browser, tmp_path):
    cells = [
        "import balance\nexplorer = balance.explore('catrina', games=2000)\nexplorer",
        "busy = balance.explore('catrina', bots='mcts:1000000')\nprint('komi is', explorer.rules['komi'])",
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=kernel)
    nbformat.write(notebook, tmp_path / "trial.ipynb")
    with servers.jupyter_lab(tmp_path) as address:
        page, outside = servers.new_page(browser)
        page.goto(address.format("trial.ipynb"))
        servers.run_cell(page, 0)
        move_the_komi(page)
        servers.run_cell(page, 1)
        page.get_by_text("komi is -5.0").wait_for()
        assert not page.locator("[data-mime-type='application/vnd.jupyter.stderr']").count()
        page.close()
    assert not outside


def test_in_the_app_a_slider_moves_the_verdict_and_all_stays_on_this_computer(browser, tmp_path):
    port = servers.free_port()
    with servers.app(tmp_path, port, "catrina", games=2000) as server:
        page, outside = servers.new_page(browser)
        page.goto(f"http://{servers.HOST}:{port}/")
        move_the_komi(page)
        page.get_by_role("button", name="Save rules").click()
        page.get_by_text("Saved ").wait_for()
        assert (tmp_path / "catrina_explored.toml").read_text() == "komi = -5.0\n"

        family = [server, *server.children(recursive=True)]
        listening = {each.laddr.ip for one in family for each in one.net_connections() if each.status == "LISTEN"}
        assert listening == {servers.HOST} and not outside
        under_another_name = http.client.HTTPConnection(servers.HOST, port)
        under_another_name.request("GET", "/", headers={"Host": "elsewhere.invalid"})
        assert under_another_name.getresponse().status == 403
        under_another_name.close()

        server.terminate()
        assert len(family) > 1 and not psutil.wait_procs(family, timeout=servers.PATIENCE)[1]
        page.close()


def test_in_the_app_a_games_path_and_words_stay_text(browser, tmp_path):
    game, port = tmp_path / 'it\'s "$HOME" {{ 1 }}' / "dash.py", servers.free_port()
    game.parent.mkdir()
    game.write_text(DASH)
    with servers.app(tmp_path, port, str(game), rules={"goal": 12}, games=150):
        page, _ = servers.new_page(browser)
        page.goto(f"http://{servers.HOST}:{port}/")
        final_verdict(page, "{'goal': 12}, games=150)")
        words = page.locator(".tb-explorer").inner_text()
        assert "Steps to the <u>goal</u>, at $1 or $2 each" in words and "Nobody pays $5 or <b>$6</b>." in words
        assert not page.locator(".tb-explorer mjx-container").count()
        page.close()
