"""The panel that takes a log of people's games, shows how it was read, and asks what the log leaves open."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import pandas as pd

from balance.experiments.result_info import ResultInfo
from balance.findings.log_alone import study_log
from balance.notebook.widgets import markup
from balance.notebook.widgets.background import Update
from balance.notebook.widgets.links import link
from balance.notebook.widgets.task import Task
from balance.playtests.columns.options import Options
from balance.playtests.explanation import MEANINGS, column_name, columns_as_read
from balance.playtests.reading import Reading, open_log, read_log
from balance.reporting.commands import log_command
from balance.reporting.log_alone.first_page import games_text, log_page
from balance.reporting.log_alone.report import write_log_report
from balance.text.wording import capital, written
from sims.errors import BalanceError, listing
from sims.sheets import Column
from sims.sheets.sheet import Question

Answer = Mapping[str, object]
_MOST_COLUMNS, _PREVIEWED = 40, 5
_SETTINGS = {
    "title": "{}",
    "sheet": "the worksheet {}",
    "seat_order": "in the order {}",
    "best_score": "the {} score wins",
    "players": "{} players",
    "first_seat": "seats count from {}",
    "decimal": "the decimal mark is “{}”",
    "win_1": "{} is the first player's",
    "keep": "{} is the whole table's",
}
_PLAINLY = {
    ("seat", "unknown"): "the turn order isn't known",
    ("seat", "row order"): "the players are listed in turn order",
    ("best_score", "any"): "any score can win",
}


def _label(answer: Answer) -> str:
    [(key, value)] = answer.items()
    words = _SETTINGS.get(key) or f"{{}}: {MEANINGS.get(key, key.replace('_', ' '))}"
    return _PLAINLY.get((key, written(value))) or words.format(written(value))


def _preview(games: pd.DataFrame) -> str:
    def seat(game: Mapping[Any, Any], k: int) -> str:
        who = [str(own) for kind in ("player", "role") if not pd.isna(own := game.get(f"{kind}_{k}"))]
        score, won = game.get(f"score_{k}"), game.get(f"win_{k}")
        return ", ".join([*who, *[written(score)] * (not pd.isna(score))]) + (" ★" if won and won > 0 else "") or "·"

    shown = games.head(_PREVIEWED)
    if "win_1" not in games:
        return markup.table(
            [list(games), *([written(own) * (own == own) for own in row] for row in shown.itertuples(False))]
        )
    most = range(1, int(shown["players"].max()) + 1)
    rows = [
        [
            number,
            *(seat(game, k) * (k <= game["players"]) for k in most),
            "known" if game.get("seated", True) else "unknown",
        ]
        for number, game in enumerate(shown.to_dict("records"), 1)
    ]
    return markup.table([["Game", *(f"Player {k}" for k in most), "Turn order"], *rows])


class LogPanel:
    """Each answer is a drop-down that stays, so that it can be changed."""

    def __init__(self, background: bool) -> None:
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._path: Path | None = None
        self._reading: Reading | None = None
        self._asked: list[tuple[Sequence[Answer], Any]] = []
        self._meanings: dict[str, Any] = {}
        self.task = Task(background, lambda: None)
        self.upload = markup.classed(widgets.FileUpload(description="Upload a log", multiple=False), "button")
        self._said, self._result, self._saved = (markup.text_box() for _ in range(3))
        self._questions, self._columns = markup.column("questions"), markup.classed(markup.row(), "log-columns")
        self._anonymous = widgets.Checkbox(description="Leave names out", indent=False)
        self._writing = markup.row(markup.button("Write the log's report", self._write), self._anonymous)
        invitation = markup.text_box(
            value=markup.element("Or judge games that people played, from a spreadsheet, BG Stats or BoardGameGeek:")
        )
        parts = self._questions, self._said, self._columns, self._result, self._writing, self.task.box, self._saved
        self.box = markup.column("log", markup.row(invitation, self.upload), *parts)
        markup.show(self._writing, False)
        markup.watch(self._uploaded, self.upload)

    @property
    def columns(self) -> dict[str, object]:
        """The answers so far, as `read_playtests` takes them."""
        given: dict[str, Any] = {}
        for answers, choice in self._asked:
            given |= answers[choice.value] if choice.value is not None else {}
        for header, choice in self._meanings.items():
            if choice.value:
                earlier = given.get(choice.value)
                given[choice.value] = (
                    [*(earlier if isinstance(earlier, list) else [earlier]), header] if earlier else header
                )
        return given

    def close(self) -> None:
        self.task.close()
        if self._folder:
            self._folder.cleanup()

    def _uploaded(self) -> None:
        files = self.upload.value
        if isinstance(files, Mapping):  # ipywidgets 7
            files = [{"name": name, **file} for name, file in files.items()]
        if files:
            self.take(files[-1]["name"], bytes(files[-1]["content"]))

    def take(self, name: str, content: bytes) -> None:
        self.task.cancel()
        if self._folder:
            self._folder.cleanup()
        self._folder = tempfile.TemporaryDirectory(prefix="balance-log-")
        self._path = Path(self._folder.name, Path(name.replace("\\", "/")).name.strip(". ") or "log")
        self._asked, self._meanings = [], {}
        self._questions.children = self._columns.children = ()
        try:
            self._path.write_bytes(content)
        except OSError as error:
            self._show_problem(error)
        else:
            self._read()

    def _read(self) -> None:
        if self._path is None:
            return
        self._saved.value, self._result.value, self._said.value = "", "", markup.notes([f"Reading {self._path.name}…"])
        try:
            self._reading = read_log(self._path, self.columns)
            self._show(self._reading)
        except BalanceError as error:
            self._show_problem(error)

    def _show_problem(self, error: Exception) -> None:
        self._reading, self._result.value = None, ""
        markup.show(self._writing, False)
        if isinstance(error, Question) and error.answers:
            self._said.value = ""
            self._ask(error.problem, error.answers)
        else:
            self._said.value = markup.problem(error)
            try:
                columns = open_log(self._path or "", Options(worksheet=self._chosen("sheet"))).sheet.columns
            except BalanceError:
                return
            self._offer_meanings(dict.fromkeys(columns, "choose…"))

    def _chosen(self, key: str) -> str | None:
        return None if (value := self.columns.get(key)) is None else str(value)

    def _ask(self, question: str, answers: Sequence[Answer]) -> None:
        if all(list(answers) != list(earlier) for earlier, _ in self._asked):
            options = [("choose…", None), *((_label(answer), place) for place, answer in enumerate(answers))]
            choice = markup.named(widgets.Dropdown(options=options), question)
            self._asked.append((answers, choice))
            self._questions.children += (markup.row(markup.text_box(value=markup.element(question)), choice),)
            markup.watch(partial(self._answered, len(self._asked)), choice)

    def _answered(self, count: int) -> None:
        """The later questions followed from the old answer."""
        self._asked, self._questions.children = self._asked[:count], self._questions.children[:count]
        self._read()

    def _offer_meanings(self, as_read: Mapping[Column, str]) -> None:
        earlier, self._meanings = {header: choice.value for header, choice in self._meanings.items()}, {}
        rows = []
        for column, words in list(as_read.items())[:_MOST_COLUMNS]:
            header = column_name(column)
            options = [
                ("as it seems" if earlier.get(header) else words, ""),
                *((own, key) for key, own in MEANINGS.items()),
            ]
            choice = markup.named(widgets.Dropdown(options=options, value=earlier.get(header, "")), header)
            self._meanings[header] = choice
            markup.watch(self._read, choice)
            rows.append(markup.column("log-column", markup.text_box(value=markup.element(header, "note")), choice))
        self._columns.children = rows

    def _show(self, reading: Reading) -> None:
        games = reading.frame
        if ResultInfo.of(games).turn_order and not {"seat", "seat_order"} & self.columns.keys():
            self._ask("Are the players of each game listed in turn order?", [{"seat": "row order"}])
        if reading.is_high_score_assumed:
            self._ask(
                "The highest score was taken to win. Does it?", [{"best_score": "highest"}, {"best_score": "lowest"}]
            )
        self._offer_meanings(columns_as_read(reading))
        file, counts = ResultInfo.of(games).file, listing(sorted(set(games["players"])), "or")
        self._said.value = (
            markup.element(f"{file}: {games_text(len(games))} of {counts} players. ★ marks a winner.")
            + _preview(games)
            + markup.notes(
                [
                    *map(capital, reading.layout.sheet.remarks),
                    "Each column was read like this. Change any that is wrong.",
                ]
            )
        )
        page = log_page(study_log(games), "")
        self._result.value = (
            markup.element(page.verdict, "log-verdict")
            + "".join(map(markup.element, [*page.wrong, *page.found, page.answer, page.next_step]))
            + (markup.picture(page.chart) if page.chart else "")
            + markup.notes([" ".join(page.sure)])
        )
        markup.show(self._writing, True)

    def _write(self) -> None:
        if self._reading is None or self._path is None:
            return
        reading, anonymous = self._reading, self._anonymous.value
        command = log_command(self._path.name, self.columns, anonymous)

        def job() -> Iterator[Update]:
            page = write_log_report(reading, "reports", None, command, anonymous)
            yield partial(setattr, self._saved, "value", f"<div>Saved {link(page.absolute())}</div>")

        self.task.start("Writing the report", job(), lambda error: setattr(self._saved, "value", markup.problem(error)))
