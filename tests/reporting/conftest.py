import json
from dataclasses import replace
from importlib import resources

import jsonschema
import pytest

import balance
from balance.findings.runner import EFFORTS

QUICK = EFFORTS["quick"]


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
    """It would cost every report many seconds. `test_learning_in_reports.py` has it on."""
    monkeypatch.setitem(EFFORTS, "quick", replace(QUICK, learning=0, hunting=0))


@pytest.fixture(scope="session")
def written(tmp_path_factory, schema):
    """A quick report, written once for each set of arguments and checked against the schema."""

    def write(game, **options):
        if (key := (str(game), json.dumps(options))) not in _reports:
            _reports[key] = Written(balance.report(game, tmp_path_factory.mktemp("report"), effort="quick", **options))
            jsonschema.validate(_reports[key].data, schema)
        return _reports[key]

    return write
