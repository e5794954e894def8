"""A game in play. Clicks come on the kernel's thread, and all of the game's own work is done in the task."""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import ipywidgets as widgets

from balance.charts.positions import position_html
from balance.charts.positions.drawing import Offer
from balance.notebook.play.hints import Advice, hints, worst_move, worst_move_text
from balance.notebook.play.log import Log
from balance.notebook.play.match import Match
from balance.notebook.play.reminders import card_texts, may_be_rivals
from balance.notebook.play.screen import Screen
from balance.notebook.play.seats import Seats
from balance.notebook.play.telling import offers
from balance.notebook.widgets import markup
from balance.notebook.widgets.background import Job, Update
from balance.notebook.widgets.task import Task
from balance.runs.spec import Plan
from sims.engine.kernel.hooks import OVER
from sims.errors import BalanceError

SECONDS_A_PICTURE = 0.5
_OTHER_SETTINGS = "This game goes on as it began. Press Restart to play with the new settings."


class Panel:
    """`restarting` is called before a new game, and may replace the panel. `moved` is called after any move."""

    def __init__(
        self, plan: Plan, background: bool, restarting: Callable[[], None], moved: Callable[[], None] = lambda: None
    ) -> None:
        self._plan, self._restarting, self._moved = plan, restarting, moved
        self.match: Match | None = None
        self._viewer, self._games = 0, 0
        self._restoring: Sequence[int] = ()
        self._offers: Sequence[Offer] = ()
        self._advice: Advice | None = None
        self._task = Task(background, self._stopped)
        self.seats, self._screen = Seats(plan.game, lambda: self.expect(self._plan)), Screen(self._chosen)
        self.log = widgets.Text(description="Log finished games to", placeholder="games.csv", continuous_update=False)
        self._message, self._caution = markup.text_box("message"), markup.text_box()
        actions = {
            "Undo": self._undo,
            "Restart": self._restart,
            "Hint": lambda: self._start("Trying the options", self._hint()),
            "Which move lost it?": lambda: self._start("Going over the game", self._review()),
            "Show my side": self._lift_curtain,
            "All options": lambda: self._start("", self._prompt(self._offers)),
            "Go on": self._go_on,
        }
        self._buttons = {label: markup.button(label, action) for label, action in actions.items()}
        buttons = markup.row(*self._buttons.values(), markup.classed(markup.row(self._task.box), "work"))
        parts = self.seats.box, self._caution, self._screen.box, buttons, self._message, *self._screen.below
        self.box = markup.column("play", *parts, markup.row(self.log))
        markup.watch(self._check_log, self.log)
        self._allow()

    @property
    def has_begun(self) -> bool:
        """Whether a person has moved in this game, counting moves that are still being restored."""
        return bool(self.match and (self.match.own_turns or len(self.match.turns) < len(self._restoring)))

    def _allow(self, *labels: str) -> None:
        for label, button in self._buttons.items():
            markup.show(button, label in ("Undo", "Restart", "Hint", *labels))
        self._buttons["Hint"].disabled = "Hint" not in labels
        self._buttons["Undo"].disabled = not (self.match and self.match.own_turns)

    def _start(self, title: str, job: Job) -> None:
        def fail(error: Exception) -> None:
            self._fail(error)
            self._stopped()

        self._task.start(title, job, fail)

    def _fail(self, error: Exception) -> None:
        self._message.value = markup.problem(error)

    def _stopped(self) -> None:
        if not self._offers:
            self._allow("Go on")

    def _wanted(self) -> Match:
        run = replace(self._plan, bots=self.seats.bots).run(self._plan.players[0], games=1)
        return Match(run, self.seats.people, self.match.number if self.match else self._games)

    def expect(self, plan: Plan) -> None:
        """Take up new settings at once, unless that would end a game in which a person has moved."""
        self._plan, self._caution.value = plan, ""
        try:
            wanted = self._wanted()
        except BalanceError as error:
            self._caution.value = markup.problem(error)
            return
        if self.match is None or not (self.match.is_like(wanted) or self.has_begun):
            self.take(wanted)
        elif not self.match.is_like(wanted):
            self._caution.value = markup.element(_OTHER_SETTINGS, "caution")

    def take(self, match: Match, moves: Sequence[int] = ()) -> None:
        """Start on `match`, in which `moves` were already made."""
        with self._task.lock:
            self._task.cancel()
            self.match, self._viewer, self._caution.value = match, min(match.people), ""
            self._restoring = moves
        self._screen.list_cards(list(card_texts(match.run)))
        self._screen.show("Setting the game up. The first time, that can take a minute.", "")
        self._go_on(*moves)

    def _restart(self) -> None:
        self._restarting()
        try:
            wanted = self._wanted()
        except BalanceError as error:
            self._fail(error)
            return
        self.take(Match(wanted.run, wanted.people, wanted.number + 1))

    def _undo(self) -> None:
        with self._task.lock:
            self._task.cancel()
            self._restoring = ()
            if self.match:
                self.match.undo()
        self._go_on()

    def _lift_curtain(self) -> None:
        assert self.match
        self._viewer = self.match.position.mover
        self._go_on()

    def _chosen(self, moves: list[int]) -> None:
        if len(moves) == 1:
            self._screen.say(f"You chose: {next(each.label for each in self._offers if each.move == moves[0])}")
            self._go_on(*moves)
        else:
            self._start("", self._prompt([each for each in self._offers if each.move in moves]))

    def _go_on(self, *moves: int) -> None:
        with self._task.lock:
            self._task.cancel()
            self._offers, self._advice, self._message.value = (), None, ""
            self._screen.wait()
            self._allow()
        if self.match:
            self._start("Thinking", self._play(self.match, moves))

    def _play(self, match: Match, moves: Sequence[int]) -> Iterator[Update]:
        """Make `moves`, then let the bots play until a person is asked or the game ends."""
        for move in moves:
            yield partial(match.turns.append, match.turn(move))
        drawn = -math.inf
        while (position := match.position).mover >= 0 and position.mover not in match.people:
            # A click is answered at once. Bots that need no time to think are then drawn together.
            may_take_long = match.run.bots[position.mover] not in ("random", *match.run.game.bots)
            if may_take_long or time.monotonic() > drawn + SECONDS_A_PICTURE:
                picture, drawn = position_html(position, self._viewer), time.monotonic()
                yield partial(self._screen.show, f"Seat {position.mover + 1} is thinking…", picture)
                yield self._allow
            if may_take_long:
                yield partial(self._screen.tell, match.story(self._viewer))
            yield partial(match.turns.append, match.bots_turn())
        yield self._moved
        if position.mover < 0:
            yield partial(self._end, match.result(), position_html(position), match.story(None))
        elif position.mover != self._viewer and not match.is_open:
            yield partial(self._curtain, position.mover)
        else:
            yield partial(setattr, self, "_viewer", position.mover)
            yield partial(self._screen.show, self._question(), position_html(position, position.mover))
            yield partial(setattr, self, "_offers", offers(position))
            yield from self._prompt(self._offers)
            yield partial(self._screen.tell, match.story(self._viewer))

    def _question(self) -> str:
        assert self.match
        about, seat = self.match.position.question[0], f"Seat {self._viewer + 1}"
        who = f"{seat} is to play" if len(self.match.people) > 1 else "Your turn"
        return f"{who}: {about}." if about else f"{who}."

    def _prompt(self, offered: Sequence[Offer]) -> Iterator[Update]:
        assert self.match
        picture = position_html(self.match.position, self._viewer, offered)

        remark = may_be_rivals(self.match.position, [each.label for each in self._offers])

        def update() -> None:
            self._screen.show(self._question(), picture)
            self._screen.offer(offered, self._advice, remark)
            self._allow("Hint", *(["All options"] if len(offered) < len(self._offers) else []))

        yield update

    def _curtain(self, seat: int) -> None:
        self._screen.show(f"Pass the screen to seat {seat + 1}.", "")
        self._screen.offer(())
        self._screen.tell(())
        self._allow("Show my side")

    def _hint(self) -> Iterator[Update]:
        assert self.match
        for advice in hints(self.match):
            yield partial(setattr, self, "_advice", advice)
            yield self._moved
        yield from self._prompt(self._offers)  # only now, as buttons that change places would catch a click

    def _end(self, result: str, picture: str, story: Sequence[str]) -> None:
        assert self.match
        self._screen.show(result, picture)
        self._screen.offer(())
        self._screen.tell(story)
        self._allow(*(["Which move lost it?"] if self.match.loser() is not None else []))
        self._check_log()

    def _check_log(self) -> None:
        """Say at once if the log can't be kept. A game that has just ended goes into it, once."""
        match, name = self.match, self.log.value.strip()
        try:
            with self._task.lock:
                book, self._message.value = Log(name, self._plan.game) if name else None, ""
                self._games = book.games if book else 0
                if book and match and match.turns and match.position.mover == OVER and not match.is_logged:
                    book.add(match)
                    self._message.value = markup.notes([f"This is game {book.games} in {book.path}."])
        except BalanceError as error:
            self._fail(error)
        self._moved()

    def _review(self) -> Iterator[Update]:
        if not self.match or (seat := self.match.loser()) is None:
            return
        mistake = worst_move(self.match, seat)
        yield partial(setattr, self._screen.note, "value", markup.element(worst_move_text(self.match, mistake)))
        if mistake:
            title = f"Before move {self.match.turns.index(mistake.turn) + 1}, as seat {seat + 1} saw it."
            yield partial(self._screen.show, title, position_html(mistake.turn.before, seat))

    def kept(self) -> dict[str, Any]:
        """The game in play, in a form that JSON holds."""
        return {"log": self.log.value, "match": self.match.kept() if self.match else None}

    def restore(self, kept: dict[str, Any]) -> None:
        self.log.value = kept["log"]
        if kept["match"] and (match := Match.restored(self._plan, kept["match"])):
            if match.run.players == self._plan.players[0]:
                self.seats.fill(match.run.players, match.run.bots, match.people)
            self.take(match, kept["match"]["moves"])

    def close(self) -> None:
        self._task.close()
        self._screen.close()
