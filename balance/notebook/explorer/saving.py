"""The ways out of the widget: the call that reproduces it, a rules file, a CSV and a report."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import ipywidgets as widgets

import balance
from balance.notebook.explorer.question import Question
from balance.notebook.widgets import markup
from balance.notebook.widgets.background import Runner, Update
from balance.runs.storage.files import csv_text, write_whole
from sims.engine.contract.loading import load_game, reference
from sims.errors import BalanceError, listing


def _write_rules(question: Question, path: Path) -> None:
    balance.save_rules(question.rules, path)


def _write_games(question: Question, path: Path) -> None:
    write_whole(path, csv_text(question.played(), index=True).encode())


def _write_report(question: Question, path: Path) -> None:
    balance.report(question.game, out=path.parent, name=path.stem, effort="quick", **question.keywords())


@dataclass(frozen=True)
class _Export:
    label: str
    suffixes: tuple[str, ...]
    write: Callable[[Question, Path], None]


_EXPORTS = (
    _Export("Save rules", (".toml",), _write_rules),
    _Export("Save games as CSV", (".csv",), _write_games),
    _Export("Write report", (".html", ".md", ".json"), _write_report),
)


class Saver:
    """It has a runner of its own, so that moving a slider doesn't call off a report."""

    def __init__(self, name: str, asked: Callable[[], Question], background: bool) -> None:
        self._asked = asked
        self.runner = Runner(background)
        self._offer: Callable[[], None] | None = None
        self._call, self._message = markup.text_box("call"), markup.text_box("saved")
        self._name = widgets.Text(f"{name}_explored", description="File name")
        self._buttons = [markup.button(each.label, partial(self._ask, each)) for each in _EXPORTS]
        self._replace = markup.button("Replace", lambda: self._offer() if self._offer else None)
        self.box = markup.column(
            "saving", self._call, markup.row(self._name, *self._buttons), markup.row(self._message, self._replace)
        )
        markup.watch(self._withdraw, self._name)
        self._say("")

    def expect(self, question: Question) -> None:
        self._call.value = markup.notes(["The same games in Python:"]) + markup.element(question.call, "code", "pre")
        self._withdraw()

    def _withdraw(self) -> None:
        """An offer to replace holds only for the name and the settings that it was made for."""
        if self._offer:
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
        stem = Path(name.removesuffix(export.suffixes[0])).expanduser().absolute()
        return [stem.with_name(stem.name + suffix) for suffix in export.suffixes]

    def _ask(self, export: _Export) -> None:
        try:
            question, paths = self._asked(), self._paths(export)
            if load_game(reference(question.game)) is not question.game:
                raise BalanceError("The game was edited since these results. Press Reload game first.")
            taken = [path.name for path in paths if path.exists()]
        except (ValueError, OSError, RuntimeError) as error:
            self._say(markup.problem(error))
            return
        write = partial(self._write, export, question, paths[0])
        if taken:
            self._say(markup.element(f"There is already {listing(taken)}. Change the name, or:"), write)
        else:
            write()

    def _write(self, export: _Export, question: Question, path: Path) -> None:
        def job() -> Iterator[Update]:
            question.plan().run(question.players, games=1)  # rules that make no game aren't worth keeping
            export.write(question, path)
            yield partial(self._say, markup.element(f"Saved {path}"))

        self._say(markup.element(f"Writing {path.name}…"), busy=True)
        self.runner.start(job(), lambda error: self._say(markup.problem(error)))
