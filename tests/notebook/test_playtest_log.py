"""The panel that takes an uploaded log."""

from pathlib import Path

import ipywidgets as widgets
import pytest

from balance.notebook.playtest_log import LogPanel

KINDS = Path(__file__).parents[1] / "playtests/samples/kinds"


@pytest.fixture
def panel(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    made = LogPanel(background=False)
    yield made
    made.close()


def parts(widget, kind):
    own = [widget] * isinstance(widget, kind)
    return own + [part for child in getattr(widget, "children", ()) for part in parts(child, kind)]


def shown(panel):
    return " ".join(part.value for part in parts(panel.box, widgets.HTML))


def choose(panel, label, about=""):
    offering = [
        own for own in parts(panel.box, widgets.Dropdown) if label in dict(own.options) and about in own.tooltip
    ]
    offering[0].label = label


def test_a_question_is_a_drop_down_whose_answer_can_be_changed(panel):
    panel.take("../plays.csv", (KINDS / "many_titles.csv").read_bytes())
    assert "2 titles" in shown(panel)
    assert "columns=" not in shown(panel)
    choose(panel, "9 Moths")
    choose(panel, "Salt Road")
    assert "plays.csv: 12 games of 3 players" in shown(panel)
    parts(panel.box, widgets.Button)[0].click()
    assert '--playtests plays.csv --column "title=Salt Road"' in Path("reports/salt_road_report.md").read_text("utf-8")


def test_a_log_that_is_refused_can_be_explained_column_by_column(panel):
    panel.take("log.csv", b"P1,P2,<i>Champ</i>\n<b>Al,Bo,Bo\n")
    assert "none says which seat won" in shown(panel)
    choose(panel, "the winner", about="Champ")
    assert "Bo ★" in shown(panel)
    assert "<b>" not in shown(panel)
    assert "<i>" not in shown(panel)


def test_a_list_can_be_called_the_turn_order(panel):
    panel.take("log.csv", (KINDS / "row_index.csv").read_bytes())
    assert "can&#x27;t be judged" in shown(panel)
    choose(panel, "the players are listed in turn order")
    assert panel.columns == {"seat": "row order"}
    assert "can&#x27;t be judged" not in shown(panel)
