"""`balance play`: the same game as the widget's, by typing."""

from collections.abc import Callable, Mapping
from typing import Any

from balance.charts.positions.fields import face
from balance.charts.positions.text import position_text
from balance.notebook.play.hints import hints, worst_move, worst_move_text
from balance.notebook.play.log import Log
from balance.notebook.play.match import Match, bots_by_seat, checked_people
from balance.notebook.play.reminders import card_texts, may_be_rivals
from balance.notebook.play.telling import offers
from balance.runs.progress import waiting
from balance.runs.spec import Plan
from sims.engine.contract.loading import GameLike
from sims.engine.kernel.hooks import OVER

CLEAR_SCREEN = "\033[2J\033[3J\033[H"
_KEYS = "h for a hint, u to undo, r to restart, q to quit"


class _Terminal:
    def __init__(self, match: Match, log: Log | None, say: Callable[[str], object]) -> None:
        self._match, self._log, self._say = match, log, say
        self._viewer, self._heard = min(match.people), dict[int, int]()  # by seat, the moves that it has been told

    def _ask(self, prompt: str) -> str:
        try:
            return input(prompt).strip().lower()
        except EOFError:
            return "q"

    def _show(self, viewer: int | None) -> None:
        start = min(self._heard.get(self._viewer, 0), len(self._match.turns))
        self._heard[self._viewer] = len(self._match.turns)
        story, table = self._match.story(viewer, start), position_text(self._match.position, viewer)
        self._say("\n".join(["", *story, "", table, ""]))

    def _decide(self) -> str:
        """Play the person's move, or give the key that they pressed instead."""
        match, position = self._match, self._match.position
        if position.mover != self._viewer and not match.is_open:
            self._say(CLEAR_SCREEN)
            if self._ask(f"Pass the keyboard to seat {position.mover + 1}, who presses Enter. ") == "q":
                return "q"
        self._viewer, offered = position.mover, offers(position)
        self._show(self._viewer)
        cards = dict(card_texts(match.run))
        for number, each in enumerate(offered, 1):
            text = cards.get(face(each.option))
            self._say(f"{number:>3}. {each.label}{f' ({text})' if text else ''}")
        if remark := may_be_rivals(position, [each.label for each in offered]):
            self._say(remark)
        choices = {each.label.lower(): each for each in offered} | {str(n): each for n, each in enumerate(offered, 1)}
        about = f" ({position.question[0]})" if position.question[0] else ""
        while (answer := self._ask(f"Seat {self._viewer + 1}{about}: a number, {_KEYS}> ")) not in choices:
            if answer[:1] in ("u", "r", "q") and answer in "undo restart quit":
                return answer[0]
            if answer in ("h", "hint"):
                with waiting("Weighing the moves"):
                    *_, advice = hints(match)
                ranked = sorted(enumerate(offered, 1), key=lambda each: -advice.worth[each[1].move].estimate)
                self._say("\n".join(f"{n:>3}. {each.label}: {advice.figures(each.move)}" for n, each in ranked))
                self._say(advice.small_print)
            else:
                self._say(f"Type a number from 1 to {len(offered)}, or one of the letters.")
        match.turns.append(match.turn(choices[answer].move))
        return ""

    def _finish(self) -> str:
        match = self._match
        self._show(None)
        self._say(match.result())
        if self._log and match.position.mover == OVER:
            self._log.add(match)
            self._say(f"This is game {self._log.games} in {self._log.path}.")
        loser = match.loser()
        keys = f"{'' if loser is None else 'w for the move that lost it, '}u to undo, r to play again, q to quit> "
        while (answer := self._ask(keys)[:1]) == "w" and loser is not None:
            with waiting("Weighing the moves"):
                worst = worst_move(match, loser)
            self._say(worst_move_text(match, worst))
        return answer if answer in ("u", "r") else "q"

    def run(self) -> None:
        key = ""
        while key != "q":
            match = self._match
            if key == "u":
                match.undo()
            elif key == "r":
                self._match = match = Match(match.run, match.people, match.number + 1)
            with waiting("The bots are thinking"):
                while match.position.mover >= 0 and match.position.mover not in match.people:
                    match.turns.append(match.bots_turn())
            key = self._finish() if match.position.mover < 0 else self._decide()


def play_in_terminal(
    game: GameLike, seat: object, log: object, run: Mapping[str, Any], say: Callable[[str], object]
) -> None:
    plan = Plan.of(game, run)
    people, book = checked_people(plan, seat), None if log is None else Log(log, plan.game)
    table = plan.with_bots(bots_by_seat(plan, people)).run(plan.players[0], games=1)
    _Terminal(Match(table, people, book.games if book else 0), book, say).run()
