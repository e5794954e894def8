"""What a person sees of a game, and the clicks that choose an option."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import ipywidgets as widgets

from balance.charts.positions.drawing import Offer
from balance.notebook.play.hints import Advice
from balance.notebook.widgets import markup

MOST_BUTTONS, MOST_LINES, MOST_CARDS = 60, 200, 2000
# A picture is one piece of HTML, so that a move is one message. Its clicks come back through a hidden text box.
_ON_CLICK = (
    "const spot = event.target.closest('[data-play]');"
    "const box = this.closest('.tb-play').querySelector('.tb-clicks input');"
    "if (spot) { box.value = [this.dataset.turn, spot.dataset.play, Date.now()].join(' ');"
    "box.dispatchEvent(new Event('change', {bubbles: true})); }"
)


class Screen:
    """`chosen` gets the moves that a click leaves open: one, or several to choose among."""

    def __init__(self, chosen: Callable[[list[int]], None]) -> None:
        self._tell, self._turn = chosen, 0
        self._offers: Sequence[Offer] = ()
        self._buttons: list[Any] = []
        self.status, self.note = markup.text_box("status"), markup.text_box("advice")
        self._picture, self.story = markup.text_box("picture"), markup.text_box("story")
        self._cards = markup.text_box("cards")
        self.below = self._cards, self.story
        self._clicks = markup.classed(widgets.Text(), "clicks")
        self._list = widgets.Dropdown(description="Option")
        self._long = markup.row(self._list, markup.button("Play it", lambda: self._choose([self._list.value])))
        self._options = markup.column("options")
        side = markup.column("side", self._long, self._options, self.note)
        self.box = markup.column("screen", self.status, markup.row(self._picture, side), self._clicks)
        markup.watch(self._clicked, self._clicks)
        markup.show(self._long, False)

    def _choose(self, moves: list[int]) -> None:
        if offered := [each.move for each in self._offers if each.move in moves]:
            self._tell(offered)

    def _clicked(self) -> None:
        turn, moves, _ = self._clicks.value.split()
        if int(turn) == self._turn:  # else it was aimed at a picture that has since been replaced
            self._choose(list(map(int, moves.split(","))))

    def _pressed(self, place: int) -> None:
        if place < len(self._offers):
            self._tell([self._offers[place].move])

    def say(self, status: str) -> None:
        self.status.value = markup.element(status, "finding")

    def show(self, status: str, picture: str) -> None:
        self._turn += 1
        self.say(status)
        self._picture.value = f'<div data-turn="{self._turn}" onclick="{_ON_CLICK}">{picture}</div>'

    def tell(self, story: Sequence[str]) -> None:
        """The latest move comes first."""
        lines = "".join(markup.element(line, tag="li") for line in reversed(story[-MOST_LINES:]))
        self.story.value = f'<ol reversed start="{len(story)}">{lines}</ol>' if story else ""

    def list_cards(self, cards: Sequence[tuple[str, str]]) -> None:
        table = markup.table(cards[:MOST_CARDS])
        self._cards.value = f"<details><summary>What the cards say</summary>{table}</details>" if cards else ""

    def wait(self) -> None:
        """Take no more clicks. The buttons stay, so that the page doesn't jump."""
        self._offers, self.note.value = (), ""
        self._options.add_class("tb-waiting")

    def offer(self, offers: Sequence[Offer], advice: Advice | None = None, remark: str = "") -> None:
        if advice:
            offers = sorted(offers, key=lambda each: -advice.worth[each.move].estimate)
        labels = [f"{each.label}: {advice.figures(each.move)}" if advice else each.label for each in offers]
        self._offers, self.note.value = offers, markup.notes([remark, advice.small_print if advice else ""])
        for place in range(len(self._buttons), min(len(offers), MOST_BUTTONS)):
            self._buttons.append(markup.classed(markup.button("", partial(self._pressed, place)), "option"))
        for button, label in zip(self._buttons, labels, strict=False):
            button.description = label
        self._options.children = self._buttons[: len(offers)]
        self._options.remove_class("tb-waiting")
        if len(offers) > MOST_BUTTONS:
            self._list.options = [(label, each.move) for label, each in zip(labels, offers, strict=True)]
            self._list.index = 0
        markup.show(self._long, len(offers) > MOST_BUTTONS)

    def close(self) -> None:
        for button in self._buttons:
            markup.discard(button)
