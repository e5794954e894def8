"""The first page is for a publisher who has one minute and no statistics."""

import re

import pytest

from balance.findings.exploits import Strategy
from balance.reporting.files import publish
from balance.reporting.first_page import FirstPage
from balance.reporting.plain_words import _trick_in_words
from balance.studies.sections import Section

pytestmark = pytest.mark.xdist_group("findings")  # whose reports these share
REPORTS = {
    "catrina": {"games": 20_000},
    "campo4": {"rules": {"counted": {"forwards": 14}}},
    "fiesta": {"players": [4, 6], "games": 10_000, "rules": {"model": "independent"}},
    "big_bazar": {"players": 4, "games": 10_000},
}


def prose(markdown):
    return re.sub(r"(?m)^!\[.*$|<!--.*-->|^[#>-]+ ", "", markdown)


@pytest.fixture(params=["catrina", *(pytest.param(name, marks=pytest.mark.slow) for name in list(REPORTS)[1:])])
def report(written, request):
    return written(request.param, **REPORTS[request.param])


def test_the_first_page_has_250_words_one_chart_and_one_mend(report):
    assert len(prose(report.first_text).split()) <= 250
    assert report.first_text.count("![") == 1
    assert len(report.first["verdict"].split()) <= 15
    assert len(report.data["changes"]) <= 1


def test_the_first_page_names_no_bot_parameter_or_interval(report):
    text = prose(report.first_text) + report.first["chart"]["alt"]
    assert not re.search(r"mcts|heuristic|learned|mirror|staller|komi|slowness|_|\(\d[\d.]* to", text)


def test_the_rest_has_2500_words_before_the_appendix(report):
    assert len(prose(report.rest.partition("<details><summary>Appendix")[0]).split()) <= 2500


def test_only_findings_that_rest_on_a_guess_are_marked(report):
    depending = [each for each in report.findings if each["guesses"]["status"] == "depends"]
    assert report.markdown.count("*Depends on") == len(depending)
    assert "Holds under" not in report.markdown
    assert "may depend on" not in report.markdown


def test_the_first_page_gives_the_figure_that_the_verdict_rests_on(written):
    report = written("catrina", **REPORTS["catrina"])
    share = round(100 * report.data["verdict"]["finding"]["estimate"])
    assert f"Seat 1 wins {share} games" in " ".join(report.first["wrong"])
    assert f"goes from {share} wins" in report.first["effect"]


def test_a_page_stands_without_a_game_and_keeps_to_its_words_however_much_is_said(tmp_path):
    long = "word " * 200
    page = FirstPage("Club night", "unfair", "Seat 1 wins too often.", [long] * 5, rulebook=long, sure=[long])
    sections = [Section(f"part_{n}", f"Part {n}", notes=[long * 3]) for n in range(6)]
    written = publish(tmp_path, "club", page, sections, {"settings": {"command": "balance report"}})
    first, _, rest = written.with_suffix(".md").read_text("utf-8").partition("\n---\n")
    shown, _, appendix = rest.partition("<details>")
    assert len(prose(first).split()) <= 250
    assert len(prose(shown).split()) <= 2500
    assert "Part 0" in shown
    assert "Part 5" in appendix


def test_a_long_trick_is_cut_before_its_details_and_never_inside_an_options_name():
    rest = " Then do a great deal more." * 6
    assert _trick_in_words(Strategy("a", f"Copy each move: the row and all.{rest}"), []).endswith("“Copy each move.”")
    assert _trick_in_words(Strategy("a", f"Never choose “buy: wall”.{rest}"), []).endswith("“buy: wall”.”")
