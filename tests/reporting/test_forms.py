import json
import re
import shlex
from html.parser import HTMLParser
from pathlib import Path

import jsonschema
import pytest

import balance
from balance.cli import main
from balance.reporting import files
from balance.reporting.rendering import markdown_text

pytestmark = pytest.mark.xdist_group("forms")
NASTY = "<script>alert(1)</script> | $x^$ *b* [a](http://e) {0} {{ 7*7 }}"
GAME = f'''"""{NASTY}: {NASTY}"""
import sims

PLAYERS = 2
NASTY = {NASTY!r}
MOVE_KINDS = ROLES = ("=1+1", NASTY)
LENGTH_UNIT = CAVEAT = NASTY

class Rules(sims.Rules):
    bonus: int = sims.variant(3, low=0, high=3, plausible=(0,), doc=NASTY, wording=NASTY + " {{value}}")
    sides: int = sims.assumed(6, low=2, high=9, doc=NASTY)
    never_ends: bool = sims.printed(False, doc=NASTY)

class State(sims.State):
    points: sims.PerSeat[int]
    made: int
    flip: int

def setup(state, rules, rng):
    state.points[0], state.flip = rules.bonus, rng.below(2)

def turn(state, rules):
    if state.made == 4:
        return sims.UNFINISHED if rules.never_ends else sims.OVER
    return state.made % 2

def moves(state, rules, legal):
    legal.add(0)
    legal.add(1)

def play(state, rules, move, rng):
    state.points[state.made % 2] += rng.roll(rules.sides) + move
    state.made += 1

def score(state, rules, seat):
    return state.points[seat]

def role(state, rules, seat):
    return seat ^ state.flip

def move_kind(state, rules, move):
    return move

def describe_move(before, after, rules, move):
    return NASTY

def describe_state(state, rules):
    return "```\\n" + NASTY
'''


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    path = tmp_path_factory.mktemp("a designer's folder") / "odd.py"
    path.write_text(GAME, "utf-8")
    return path


@pytest.fixture
def report(written, game):
    return written(game, games=1000)


def test_a_game_never_seen_gets_a_verdict_and_its_own_sentence_for_the_change(report):
    assert report.verdict.startswith("Seat 1 is favoured")
    assert [(change["rules"], change["wording"]) for change in report.data["changes"]] == [({"bonus": 0}, f"{NASTY} 0")]
    assert "fun wasn't measured" in report.data["limits"]


def test_the_page_is_one_file_whose_charts_have_alt_text(report):
    tags = Page(report.html).tags
    images = [attrs for tag, attrs in tags if tag == "img"]
    assert len(images) >= 4
    assert all(len(image["alt"]) > 20 for image in images)
    addresses = [value for _, attrs in tags for name, value in attrs.items() if name in ("src", "href")]
    assert all(address.startswith(("data:", "#")) for address in addresses)


def test_a_designers_text_stays_text_in_html(report):
    page = Page(report.html)
    assert "script" not in {tag for tag, _ in page.tags}
    assert page.text.count(NASTY) > 10


def test_a_designers_text_stays_text_in_markdown(report):
    prose = re.sub(r"(?ms)^(`{3,})\n.*?^\1$", "", report.markdown)
    assert markdown_text(NASTY) in prose
    assert not re.search(r"<script|(?<!\\)\[a|(?<!\\)\$x|(?<!\\)\*b", prose)
    for table in re.findall(r"(?m)(?:^\|.*\n)+", prose):
        assert len({len(re.findall(r"(?<!\\)\|", row)) for row in table.splitlines()}) == 1


def test_a_name_is_no_formula_in_csv(game, capsys):
    assert main(["move-values", str(game), "--games", "100", "--format", "csv"]) == 0
    assert ",'=1+1," in capsys.readouterr().out


def test_the_command_in_a_report_writes_the_same_json_on_other_workers(written, game, tmp_path):
    rules = {"never_ends": False, "bonus": {"2": 1}, "counted": {"sides": 4}}
    first = written(game, games=100, seed=7, bots="mcts:5", rules=rules)
    words = shlex.split(first.data["settings"]["command"])
    assert main([*words[1:], "--out", str(tmp_path), "--workers", "1"]) == 0
    assert json.loads((tmp_path / first.page.name).with_suffix(".json").read_text("utf-8")) == first.data


def test_the_command_keeps_a_sheets_path_and_columns_and_the_report_what_was_assumed(game, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("club.csv").write_text("Game,Ana,Ben\n1,3,1\n2,2,5\n3,4,0\n")
    sheet = ["--playtests", "club.csv", "--column", 'score=["Ana","Ben"]']
    assert main(["report", str(game), "--effort", "quick", "--games", "20", "--name", "odd", *sheet]) == 0
    data = json.loads(Path("reports/odd.json").read_text("utf-8"))
    assert shlex.split(data["settings"]["command"])[-4:] == sheet
    assert "The highest score was taken to win" in str(data["sections"])


def test_a_game_that_never_finishes_is_reported_as_a_stall(written, game):
    report = written(game, games=100, rules={"never_ends": True})
    assert report.data["verdict"]["status"] == "exploit"
    assert report.verdict.startswith("The game can stall")


def test_an_interrupted_report_leaves_the_previous_one_whole(game, tmp_path, monkeypatch):
    for end in ("html", "md", "json"):
        (tmp_path / f"odd.{end}").write_text("previous")
    write = files.write_whole

    def interrupted(path, content):
        if path.suffix == ".html":
            raise KeyboardInterrupt
        return write(path, content)

    monkeypatch.setattr(files, "write_whole", interrupted)
    with pytest.raises(KeyboardInterrupt):
        balance.report(game, tmp_path, effort="quick", games=40)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["previous"] * 3


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"effort": "quik"}, "Did you mean 'quick'"),
        ({"name": "../up"}, "plain file name"),
        ({"out": __file__}, "can't be written"),
        ({"playtests": "missing.csv"}, "missing.csv"),
        ({"rules": {"targt": 3}}, "Did you mean 'target'"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(options, message, tmp_path):
    with pytest.raises(balance.BalanceError, match=message):
        balance.report("pig", **{"out": tmp_path / "new", **options})
    assert not (tmp_path / "new").exists()


def test_the_index_gives_each_verdict_and_mend_and_each_report_links_back(report):
    index = Page(files.write_index([report.page]).read_text("utf-8"))
    assert ("a", {"href": "./odd.html"}) in index.tags
    assert report.first["verdict"] in index.text
    assert report.first["rulebook"] in index.text
    assert ("a", {"href": "./index.html"}) in Page(report.page.read_text("utf-8")).tags
    assert "](index.html)" in report.page.with_suffix(".md").read_text("utf-8")


def test_the_index_takes_a_report_of_an_earlier_release(tmp_path):
    old = (Path(__file__).parent / "samples/format_1.json").read_text("utf-8")
    (tmp_path / "old.json").write_text(old, "utf-8")
    assert (
        json.loads(old)["verdict"]["text"] in Page(files.write_index([tmp_path / "old.html"]).read_text("utf-8")).text
    )


def test_the_markdown_has_its_charts_as_files(report):
    links = re.findall(r"(?m)^!\[.*\]\((.*)\)$", report.markdown)
    assert len(links) == report.html.count("<img")
    assert all((report.page.parent / link).read_bytes().startswith(b"\x89PNG") for link in links)


def test_a_report_of_format_1_is_still_valid(schema):
    jsonschema.validate(json.loads((Path(__file__).parent / "samples/format_1.json").read_text("utf-8")), schema)
