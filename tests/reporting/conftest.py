import json
from dataclasses import replace
from importlib import resources
from types import SimpleNamespace

import jsonschema
import pytest

import balance
from balance.experiments.mending.mends import find_mends
from balance.experiments.mending.proof import Proof
from balance.experiments.mending.wording import sentence_for
from balance.findings.runner import EFFORTS

QUICK = EFFORTS["quick"]
CHANGES = {
    "catrina": {"turn_order": "one_two_two"},
    "campo4": {"tie_break": "shared"},
    "sky_regatta": {"stargazers_start": 4},
    "odd": {"bonus": 0},
}


class Written:
    def __init__(self, page):
        self.page = page
        self.html, self.markdown = (page.with_suffix(end).read_text("utf-8") for end in (".html", ".md"))
        self.data = json.loads(page.with_suffix(".json").read_text("utf-8"))
        self.findings = [finding for section in self.data["sections"] for finding in section["findings"]]
        self.verdict, self.first = self.data["verdict"]["text"], self.data["first_page"]
        self.first_text, _, self.rest = self.markdown.partition("\n---\n")

    def on(self, topic):
        return [finding for finding in self.findings if finding["topic"] == topic]

    def section(self, name):
        return next(section for section in self.data["sections"] if section["id"] == name)


@pytest.fixture(scope="session")
def schema():
    return json.loads(resources.files("balance.reporting").joinpath("report.schema.json").read_text("utf-8"))


_reports = {}


@pytest.fixture(autouse=True)
def without_learning(monkeypatch):
    """It would cost every report many seconds. `test_learning_in_reports.py` has it on.

    A mend learns too, so where a bot could learn, the report is handed a change to prove and to word.
    """
    monkeypatch.setitem(EFFORTS, "quick", replace(QUICK, learning=0, hunting=0, looking=0))

    def handed(plan, budget, known):
        if not (plan.game.has_decisions and "score" in plan.game.hooks):
            return find_mends(plan, budget, known=known)
        changes = CHANGES.get(plan.game.name, {})
        wording = sentence_for(plan.game, changes)
        rest = {"catch": "", "side_catch": "", "learned": None, "proof": Proof()}
        return [SimpleNamespace(changes=changes, wording=wording, mended=True, **rest)]

    monkeypatch.setattr("balance.findings.proposals.find_mends", handed)


@pytest.fixture(scope="session")
def written(tmp_path_factory, schema):
    """A quick report, written once for each set of arguments and checked against the schema."""

    def write(game, **options):
        if (key := (str(game), json.dumps(options))) not in _reports:
            _reports[key] = Written(balance.report(game, tmp_path_factory.mktemp("report"), effort="quick", **options))
            jsonschema.validate(_reports[key].data, schema)
        return _reports[key]

    return write
