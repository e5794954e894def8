"""The controls for who sits where at a person's table."""

from collections.abc import Callable, Collection, Mapping, Sequence

import ipywidgets as widgets

from balance.notebook.widgets import markup
from balance.notebook.widgets.bots import bot_options
from sims.engine.contract.game import Game
from sims.engine.runtime.bots import HASH_MARK

PERSON = ""


class Seats:
    def __init__(self, game: Game, changed: Callable[[], None]) -> None:
        self._game, self._tell, self._players, self._is_filling = game, changed, game.players[-1], False
        self._others, self._labels = list[str](), dict[str, str]()
        self._you = widgets.Dropdown(description="You play")
        self._seats = [widgets.Dropdown(description=f"Seat {seat + 1}") for seat in range(self._players)]
        self.box = markup.row(self._you, *self._seats)
        markup.watch(self._changed, self._you, *self._seats)

    @property
    def people(self) -> frozenset[int]:
        return frozenset(
            seat for seat in range(self._players) if seat == self._you.value or self._seats[seat].value == PERSON
        )

    @property
    def bots(self) -> tuple[str, ...]:
        """A person's seat has a bot that needs no making."""
        people = self.people
        return tuple("random" if seat in people else self._seats[seat].value for seat in range(self._players))

    def fill(self, players: int, bots: Sequence[str] = (), people: Collection[int] = ()) -> None:
        """What isn't given stays as it is, as far as it fits."""
        self._is_filling, self._players = True, players
        you = min(people) if people else min(self._you.value or 0, players - 1)
        self._you.options = [(f"seat {seat + 1}", seat) for seat in range(players)]
        self._you.value = you
        self._others += bots
        options = [(self._labels.get(bot, label), bot) for label, bot in bot_options(self._game, self._others)]
        options.append(("another person", PERSON))
        for seat, dropdown in enumerate(self._seats):
            is_person = seat in people and seat != you if people else dropdown.value == PERSON
            value = PERSON if is_person else bots[seat % len(bots)] if bots else dropdown.value
            dropdown.options = options
            dropdown.value = value
        self._is_filling = False
        self._arrange()

    def face(self, exploits: Mapping[int, str]) -> None:
        """Offer each seat's exploit, and seat the first against the designer."""
        self._labels |= {bot: f"the exploit for seat {seat + 1}" for seat, bot in exploits.items() if HASH_MARK in bot}
        self._others += exploits.values()
        seat, bot = next(iter(exploits.items()))
        bots = [bot if place == seat else each.value or "random" for place, each in enumerate(self._seats)]
        self.fill(self._players, bots, [self._you.value if self._you.value != seat else (seat + 1) % self._players])

    def _arrange(self) -> None:
        for seat, dropdown in enumerate(self._seats):
            markup.show(dropdown, seat < self._players and seat != self._you.value)

    def _changed(self) -> None:
        if not self._is_filling:
            self._arrange()
            self._tell()
