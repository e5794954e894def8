"""The ways in and out of the widget: the call that reproduces it, rules files, a CSV and a report."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import ipywidgets as widgets

from balance.experiments.save_rules import save_rules
from balance.notebook.explorer.board import Board
from balance.notebook.explorer.question import Question
from balance.notebook.widgets import markup
from balance.notebook.widgets.background import Update
from balance.notebook.widgets.links import link
from balance.notebook.widgets.task import Task
from balance.reporting.game_report import report
from balance.runs.rules import RuleSet
from balance.runs.storage.files import csv_text, for_excel, write_whole
from balance.text.wording import lineup
from sims.engine.contract.loading import load_game, reference
from sims.errors import BalanceError, listing

MOST_LISTED = 12


def _write_rules(question: Question, path: Path) -> None:
    save_rules(question.rules, path)


def _write_games(question: Question, path: Path) -> None:
    """Each row says how it was played, since a CSV has no other place for that."""
    frame = question.played()
    settings = {"bots": lineup(question.bots)} if question.game.has_decisions else {}
    settings |= {"rules": json.dumps(question.plan().rules.as_given(), ensure_ascii=False), "seed": str(question.seed)}
    frame = frame.assign(**{f"run_{name}" if name in frame else name: value for name, value in settings.items()})
    write_whole(path, for_excel(csv_text(frame, index=True)))


def _write_report(question: Question, path: Path) -> None:
    report(question.game, out=path.parent, name=path.stem, effort="quick", **question.keywords())


@dataclass(frozen=True)
class _Export:
    label: str
    suffixes: tuple[str, ...]
    write: Callable[[Question, Path], None]


_RULES = _Export("Save rules", (".toml",), _write_rules)
_EXPORTS = (
    _RULES,
    _Export("Save games as CSV", (".csv",), _write_games),
    _Export("Write report", (".html", ".md", ".json"), _write_report),
)


class Saver:
    """It outlives a board and has a task of its own, so that no other change calls off a report."""

    def __init__(self, background: bool) -> None:
        self._board: Board | None = None
        self._asked: Question | None = None
        self._suggested = ""
        self._offer: Callable[[], None] | None = None
        self.task = Task(background, lambda: self._say(markup.element("Stopped. No file was written or replaced.")))
        self._call, self._message = markup.text_box("call"), markup.text_box("saved")
        self._name = widgets.Text(description="File name")
        self._buttons = [markup.button(each.label, partial(self._ask, each)) for each in _EXPORTS]
        self._replace = markup.button("Replace", lambda: self._offer() if self._offer else None)
        files = markup.row(self._name, *self._buttons, markup.button("Open rules", self._open, "Load a rules file"))
        messages = markup.classed(markup.row(self._message, self._replace), "messages")
        self.box = markup.column("saving", files, markup.classed(self.task.box, "writing"), messages, self._call)
        markup.watch(self._withdraw, self._name)
        markup.show(self.box, False)
        self._say("")

    def expect(self, board: Board) -> None:
        self._board, question = board, board.question()
        if self._name.value == self._suggested:
            self._name.value = self._suggested = f"{board.game.name}_explored"
        if question != self._asked:
            self._asked = question
            self._call.value = markup.notes(["The same games in Python:"])
            self._call.value += markup.element(question.call, "code", "pre")
            self._withdraw()
        markup.show(self.box, True)

    def _withdraw(self) -> None:
        """A message or an offer holds only for the name and the settings that it was made for."""
        with self.task.lock:
            if not self.task.is_busy:
                self._say("")

    def _say(self, message: str, offer: Callable[[], None] | None = None, busy: bool = False) -> None:
        self._message.value, self._offer = message, offer
        markup.show(self._replace, offer)
        for button in self._buttons:
            button.disabled = busy

    def _paths(self, export: _Export) -> list[Path]:
        name = self._name.value.strip()
        if not name or name.endswith(("/", "\\", ".")):
            raise BalanceError("Give the file a name first.")
        known = next((suffix for each in _EXPORTS for suffix in each.suffixes if name.endswith(suffix)), "")
        try:
            stem = Path(name.removesuffix(known)).expanduser().absolute()
        except RuntimeError:
            raise BalanceError(f"{name} starts with ~, but names nobody's home folder.") from None
        return [stem.with_name(stem.name + suffix) for suffix in export.suffixes]

    def _open(self) -> None:
        assert self._board
        try:
            (path,) = self._paths(_RULES)
            if not path.exists():
                nearby = sorted(each.name for each in path.parent.glob("*.toml"))[:MOST_LISTED]
                hint = f" That folder has {listing(nearby)}." if nearby else ""
                raise BalanceError(f"There is no rules file at {path}. Type its name under File name.{hint}")
            self._board.open_rules(RuleSet.of(self._board.game, path))
            message = markup.element(f"Opened {path}")
        except (ValueError, OSError) as error:
            message = markup.problem(error)
        self._say(message, busy=self.task.is_busy)

    def _ask(self, export: _Export) -> None:
        assert self._board
        try:
            paths = self._paths(export)
            if load_game(reference(self._board.game)) is not self._board.game:
                raise BalanceError("The game was edited since these results. Press Reload game first.")
            taken = [path.name for path in paths if path.exists()]
        except (ValueError, OSError) as error:
            self._say(markup.problem(error))
            return
        if export is _RULES:
            self._board.try_found_rules()
        write = partial(self._write, export, self._board.question(), paths[0])
        if taken:
            self._say(markup.element(f"There is already {listing(taken)}. Change the name, or:"), write)
        else:
            write()

    def _write(self, export: _Export, question: Question, path: Path) -> None:
        def job() -> Iterator[Update]:
            question.plan().run(question.players, games=1)  # rules that make no game aren't worth keeping
            export.write(question, path)
            yield partial(self._say, f"<div>Saved {link(path)}</div>")

        self._say("", busy=True)
        self.task.start(f"Writing {path.name}", job(), lambda error: self._say(markup.problem(error)))
