"""A position is drawn from its fields, or by the game's own picture."""

import re
from xml.etree import ElementTree

import pytest

import balance
from balance.charts.positions import position_html
from balance.notebook.play.telling import offers
from balance.runs.replay import positions_of
from tests.notebook.driving import plain

HOP = '''"""Hop: move a frog down a row."""

import sims

PLAYERS = 2


class State(sims.State):
    pond: list[list[str]]
    flies: list[str] = ["<b>fat</b>", "thin"]
    hops: sims.PerSeat[int]


@sims.script
def game(state, rules, rng):
    state.pond = [["X", "", "X"], ["", "", ""]]
    start, end = yield sims.ask(0, [(0, 0), (0, 1), (2, 1), (2, 2)], "hop")
    state.pond[0][start], state.pond[1][end] = "", "X"
    yield sims.ask(1, [*state.flies, None], "eat")


def score(state, rules, seat):
    return seat
'''
OWN = """

@sims.picture
def drawn(state, rules, seat, options):
    return "".join(f'<i data-option="{option}">{seat}</i>' for option in [(0, 1), "nothing"])
"""


def hop(tmp_path, more=""):
    (tmp_path / "hop.py").write_text(HOP + more)
    return positions_of(balance.replay(balance.simulate(tmp_path / "hop.py", games=1), 0))


def clicks(position):
    """For each spot that can be clicked, the options that it stands for."""
    spots = re.findall(r'data-play="([^"]*)"', position_html(position, position.mover, offers(position)))
    return [[position.options[int(move)] for move in spot.split(",")] for spot in spots]


def test_a_piece_stands_for_its_moves_and_a_cell_for_those_that_end_there(tmp_path):
    assert clicks(hop(tmp_path)[0]) == [[(0, 0), (0, 1)], [(2, 1), (2, 2)], [(0, 0)], [(0, 1), (2, 1)], [(2, 2)]]


def test_cards_can_be_clicked_and_their_names_stay_text(tmp_path):
    position = hop(tmp_path)[1]
    picture = position_html(position, 1, offers(position))
    assert clicks(position) == [["<b>fat</b>"], ["thin"]]
    assert "<b>fat" not in picture and "<b>fat</b> thin Seat 1 hops 0" in plain(picture)


def test_a_games_own_picture_replaces_the_fields_and_only_its_legal_options_can_be_clicked(tmp_path):
    position = hop(tmp_path, OWN)[0]
    assert clicks(position) == [[(0, 1)]] and plain(position_html(position)) == "None None"


def test_a_picture_with_a_fault_is_told_at_its_line(tmp_path):
    with pytest.raises(balance.GameError, match=r"def drawn\(state, rules, seat, options\)"):
        hop(tmp_path, OWN.replace(", seat, options", ""))
    with pytest.raises(balance.GameError, match=r"hop\.py, line \d+"):
        position_html(hop(tmp_path, OWN.replace("{seat}", "{state.frog}"))[0])


@pytest.mark.parametrize(("game", "rules"), [("catrina", {"size": 7, "pie_rule": True}), ("campo4", {"hand_size": 5})])
def test_the_built_in_pictures_are_sound_svg_at_every_move(game, rules):
    positions = positions_of(balance.replay(balance.simulate(game, games=1, rules=rules), 0))
    pictures = [position_html(position) for position in positions]
    assert all(ElementTree.fromstring(picture)[0].tag == "svg" for picture in pictures)
    assert len(set(pictures)) > len(pictures) / 2
