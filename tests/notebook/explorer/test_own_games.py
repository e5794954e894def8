"""A designer's own file: its text, and edits of it while the explorer is open."""

import ipywidgets as widgets
import pytest

from tests.notebook.driving import visible

pytestmark = pytest.mark.xdist_group("dash")


def test_a_designers_text_stays_text(opened, dash):
    page = opened(dash)
    markup = "".join(each.value for each in visible(page.explorer) if isinstance(each, widgets.HTML))
    assert not any(tag in markup for tag in ("<i>", "<script>", "<u>", "<b>"))
    assert "<u>goal</u>" in page.label("goal") and "<b>$6</b>" in page.text("verdict")


def test_an_edit_brings_new_controls_and_keeps_the_settings_that_still_fit(opened, dash):
    page = opened(dash, players=3, rules={"goal": 30, "boost": 9})
    page["Pin"].click()
    dash.write_text(dash.read_text().replace("high=9", "high=5"))
    page["Reload game"].click()
    assert (page["boost"].max, page["Players"].value, page.explorer.rules) == (5, 3, {"goal": 30})
    assert "no longer takes your boost" in page.text("remark") and "pin" in page.text("remark")
    assert page.charts() and not page.text("pinned")


def test_a_broken_edit_shows_its_line_until_it_is_mended(opened, dash):
    page, good = opened(dash), dash.read_text()
    dash.write_text(good.replace("def score(state, rules, seat):", "def score(state, rules, seat)"))
    page["goal"] = 25
    assert "dash.py, line" in page.text("verdict") and not page.charts()
    dash.write_text(good)
    page["Reload game"].click()
    assert page.charts() and page.explorer.rules == {"goal": 25}


def test_the_frame_is_never_that_of_an_older_version(opened, dash):
    page = opened(dash)
    longer = page.explorer.frame["length"].mean()
    dash.write_text(dash.read_text().replace("printed(20", "printed(5"))
    page["File name"] = str(dash.with_name("games"))
    page["Save games as CSV"].click()
    assert "Press Reload game" in page.text("saved") and not dash.with_name("games.csv").exists()
    assert page.explorer.frame["length"].mean() < longer / 2 and page["goal"].value == 5
