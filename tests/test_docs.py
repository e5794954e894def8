import re
from pathlib import Path

import pytest

from scripts import game_tables, reference

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


@pytest.mark.parametrize("page", game_tables.PAGES, ids=lambda page: page.stem)
def test_a_games_tables_are_those_of_its_declarations(page):
    assert "| Parameter |" in page.read_text("utf-8")
    assert page.read_text("utf-8") == game_tables.current(page), "run python -m scripts.game_tables"


@pytest.mark.slow
def test_the_reference_is_that_of_the_docstrings():
    assert reference.PAGE.read_text("utf-8") == reference.current(), "run make docs"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], anchor
