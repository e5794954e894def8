"""Chromium against a real Voilà. The tests share one server and one browser."""

import http.client
import json

import pandas as pd
import psutil
import pytest

from balance.runs.rules import RuleSet
from sims.engine.contract.loading import load_game
from tests.notebook import servers
from tests.notebook.driving import DASH
from tests.notebook.pages import BROWSER, choose, final_verdict, move_the_komi, open_tab, press, type_in

pytestmark = BROWSER
slow = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("app"), servers.free_port()
    with servers.app(folder, port) as server:
        yield servers.Site(server, folder, port)


@pytest.fixture(scope="module")
def shared_page(browser, site):
    page, outside = servers.new_page(browser)
    page.goto(site.address)
    yield page
    page.close()
    assert not outside


@pytest.fixture
def page(shared_page):
    shared_page.set_viewport_size({"width": 1024, "height": 900})
    return shared_page


def start(page, game, games="1,000", players=None):
    choose(page, "Game", game)
    page.locator(".tb-title").get_by_text(game).wait_for()
    if players:
        choose(page, "Players", str(players))
    choose(page, "Games", games)
    if page.get_by_role("button", name="Reset all").is_visible():
        press(page, "Reset all")
    page.locator(".tb-tabs .lm-TabBar-tab").first.click()


def test_a_slider_moves_the_verdict_and_all_stays_on_this_computer(page, site):
    start(page, "Catrina")
    move_the_komi(page, 1000)
    press(page, "Save rules")
    page.get_by_text("Saved ").wait_for()
    assert (site.folder / "catrina_explored.toml").read_text() == "komi = -5.0\n"
    family = [site.server, *site.server.children(recursive=True)]
    listening = {each.laddr.ip for one in family for each in one.net_connections() if each.status == "LISTEN"}
    assert listening == {servers.HOST}


@pytest.mark.parametrize(
    ("path", "headers"),
    [
        ("/", {}),
        ("/?token=wrong", {}),
        (f"/saved/{'0' * 32}/x", {}),
        (f"/?token={servers.TOKEN}", {"Host": "a.invalid"}),
    ],
)
def test_without_the_token_or_under_another_name_nothing_is_served_or_started(site, path, headers):
    before = site.kernels()
    visitor = http.client.HTTPConnection(servers.HOST, site.port)
    visitor.request("GET", path, headers=headers)
    answer = visitor.getresponse()
    visitor.close()
    assert answer.status == 403 or answer.getheader("Location").startswith("/login")
    assert site.kernels() <= before


@slow
def test_numbers_are_typed_with_a_comma_or_the_pages_own_minus_sign(page):
    start(page, "Catrina")
    for typed, komi in (("1,5", 1.5), ("−2", -2.0)):
        type_in(page, "Type komi", typed)
        final_verdict(page, f"{{'komi': {komi}}}, games=1000)")


@slow
def test_a_found_head_start_is_fair_and_is_saved_for_its_player_count_alone(page, site):
    start(page, "Big Bazar", "100,000", players=6)
    type_in(page, "Type slowness_2", "1,8")
    open_tab(page, "This game")
    page.locator(".tb-tab:not(:has(.tb-provisional)) .tb-chart[alt*='7 cards']").wait_for()
    start(page, "Big Bazar", "100,000", players=4)
    type_in(page, "Type slowness_3", "1,8")
    open_tab(page, "This game")
    page.locator(".tb-tab:not(:has(.tb-provisional)) .tb-chart[alt*='10 cards']").wait_for()
    open_tab(page, "Tune")
    choose(page, "Vary", "head_start_3")
    press(page, "Find")
    page.get_by_text("head_start_3 = 10 meets the target").wait_for()
    press(page, "Save rules")
    page.get_by_text("Saved ").wait_for()
    saved = RuleSet.of(load_game("big_bazar"), site.folder / "big_bazar_explored.toml")
    assert [saved.value("head_start_3", players) for players in (4, 6)] == [10, 0]
    assert page.get_by_text("head_start_3 = 10 meets the target").is_visible()


@slow
def test_a_sweep_says_where_the_game_is_fair_and_one_point_says_nothing(page):
    start(page, "Catrina", "10,000")
    open_tab(page, "Sweep")
    page.locator(".tb-tab:not(:has(.tb-provisional)) .tb-chart:visible[alt*='fair']").wait_for()
    type_in(page, "from", "10")
    page.locator(".tb-chart[alt*='One setting']").wait_for()


@slow
def test_a_reload_ends_the_old_kernel_and_keeps_the_changes_and_the_pin(page, site):
    start(page, "Pig")
    press(page, "Pin")
    type_in(page, "Type target", "30")
    type_in(page, "or your own", "pgi.py")
    page.get_by_text("There is no game file").wait_for()
    final_verdict(page, "{'target': 30}, games=1000)")
    (old,) = site.kernels()
    page.reload()
    final_verdict(page, "{'target': 30}, games=1000)")
    page.get_by_text("Pinned: the unchanged rules.").wait_for()
    assert not psutil.wait_procs([old], timeout=30)[1] and "token" not in page.url
    press(page, "Unpin")
    (site.folder / "long.toml").write_text("target = 150\n")
    type_in(page, "File name", "long")
    press(page, "Open rules")
    final_verdict(page, "{'target': 150}, games=1000)")


@slow
def test_closing_a_window_ends_its_kernel_though_it_is_at_work(browser, page, site):
    page.locator(".tb-chooser").wait_for()
    before, (other, _) = site.kernels(), servers.new_page(browser)
    other.goto(site.address)
    start(other, "Catrina", "100,000")
    choose(other, "Bots", "mcts:1000 (thinks hard)")
    other.locator(".tb-call").get_by_text("mcts:1000").wait_for()
    (kernel,) = site.kernels() - before
    other.close()
    assert not psutil.wait_procs([kernel], timeout=servers.PATIENCE)[1]


@slow
def test_a_long_save_can_be_stopped_and_leaves_the_earlier_file(page, site):
    start(page, "Catrina", "100,000")
    (earlier := site.folder / "endless.csv").write_text("mine")
    choose(page, "Bots", "mcts:1000 (thinks hard)")
    page.locator(".tb-call").get_by_text("mcts:1000").wait_for()
    type_in(page, "File name", "endless")
    press(page, "Save games as CSV")
    press(page, "Replace")
    choose(page, "Bots", "random (any move)")
    page.locator(".tb-writing").get_by_text("of 100,000 games").wait_for()
    page.locator(".tb-writing").get_by_role("button", name="Stop").click()
    page.get_by_text("Stopped. No file was written or replaced.").wait_for()
    assert earlier.read_text() == "mine" and page.get_by_role("button", name="Write report").is_enabled()
    choose(page, "Bots", "heuristic (rules of thumb)")


@slow
def test_saved_files_say_what_was_played_and_their_links_lead_to_them(page, site):
    start(page, "Pig")
    type_in(page, "Type target", "20")
    for name, message in (("server.log/games", "can't be written"), ("x" * 300, "too long")):
        type_in(page, "File name", name)
        press(page, "Save games as CSV")
        assert "Error" not in page.locator(".tb-saved .tb-problem", has_text=message).inner_text()
    type_in(page, "File name", "short pig")
    page.locator(".tb-saved .tb-problem").wait_for(state="detached")
    press(page, "Save games as CSV")
    with page.expect_download() as download:
        page.get_by_role("link", name="short pig.csv").click()
    rows = pd.read_csv(download.value.path())
    assert (rows["bots"][0], json.loads(rows["rules"][0]), len(rows)) == ("random", {"target": 20}, 1000)

    press(page, "Write report")
    choose(page, "Game", "Catrina")
    with page.expect_popup() as report:
        page.get_by_role("link", name="short pig.html").click()
    assert "random" in report.value.locator("body").inner_text()
    settings = json.loads((site.folder / "short pig.json").read_text())["settings"]
    assert "--bots random" in settings["command"] and "target=20" in settings["command"]
    report.value.close()


@slow
def test_fiestas_own_chart_reaches_the_answer_and_names_no_column(page):
    start(page, "Fiesta de los Juegos")
    page.locator(".tb-verdict .tb-finding").wait_for()
    assert "all_found" not in page.locator(".tb-board").inner_text()
    open_tab(page, "This game")
    page.locator(".tb-tab:visible .tb-chart[alt*='golden_bones = 20']").wait_for()


def test_a_click_on_the_board_plays_a_move(page):
    start(page, "Catrina")
    open_tab(page, "Play")
    page.locator("[data-play][title*='row 2, column 3']").click()
    page.get_by_text("Seat 1 places a token on row 2, column 3").wait_for()
    press(page, "Undo")
    page.locator(".tb-story li").first.wait_for(state="detached")


@slow
def test_in_a_narrow_window_every_tab_can_be_read(page):
    start(page, "Catrina")
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function(
        """() => [...document.querySelectorAll('.tb-tabs .lm-TabBar-tabLabel')].every(
            label => label.scrollWidth <= label.clientWidth && label.getBoundingClientRect().right <= 390)"""
    )
    assert page.locator(".tb-explorer").evaluate("box => box.scrollWidth <= box.clientWidth")


@slow
def test_a_games_words_stay_text_and_its_page_says_when_its_server_is_gone(browser, tmp_path):
    game, port = tmp_path / 'it\'s "$HOME" {{ 1 }}' / "dash.py", servers.free_port()
    game.parent.mkdir()
    game.write_text(DASH)
    with servers.app(tmp_path, port, str(game), rules={"goal": 12}, games=150) as server:
        site, (page, _) = servers.Site(server, tmp_path, port), servers.new_page(browser)
        page.goto(site.address)
        final_verdict(page, "{'goal': 12}, games=150)")
        words = page.locator(".tb-explorer").inner_text()
        assert "Steps to the <u>goal</u>, at $1 or $2 each" in words and "Nobody pays $5 or <b>$6</b>." in words
        assert not page.locator(".tb-explorer mjx-container").count()

        family = [server, *site.kernels()]
        server.terminate()
        assert len(family) > 1 and not psutil.wait_procs(family, timeout=servers.PATIENCE)[1]
        page.get_by_text("The explorer has stopped").wait_for()
        page.close()


@slow
def test_a_kernel_that_idles_is_ended_and_its_page_says_so(browser, tmp_path):
    port = servers.free_port()
    with servers.app(tmp_path, port, patience=5) as server:
        site = servers.Site(server, tmp_path, port)
        page, _ = servers.new_page(browser)
        page.goto(site.address)
        page.get_by_text("put to sleep").wait_for()
        assert not psutil.wait_procs(site.kernels(), timeout=30)[1]
        page.close()
