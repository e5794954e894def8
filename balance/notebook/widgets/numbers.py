"""A box for a number, typed as people type them. The browser's own reads 1,5 as 1 or as 15."""

import math
from typing import Any

import ipywidgets as widgets

from balance.notebook.widgets import markup
from sims.errors import BalanceError
from sims.sheets.numbers import readings


def number_box(label: str = "", name: str = "") -> Any:
    box = markup.classed(widgets.Text(description=label, continuous_update=False), "number")
    return markup.named(box, name or label)


def typed_number(text: str, low: float = -math.inf, high: float = math.inf) -> float:
    """A point is a decimal point, as on the page. A comma is whichever mark gives a number from `low` to `high`.

    >>> typed_number("1,5"), typed_number("−2.500"), typed_number("1,500", 0, 10), typed_number("1,500", 10, 9000)
    (1.5, -2.5, 1.5, 1500.0)
    """
    found = readings(text := text.strip())
    values = {found["."]} if "." in text and "." in found else set(found.values())
    if not values:
        raise BalanceError(f"{text!r} is not a number." if text else "Type a number.")
    likely = sorted([value for value in values if low <= value <= high] or values)
    if len(likely) > 1:
        raise BalanceError(f"{text} could be {likely[0]:g} or {likely[1]:g}. Type the one that you mean.")
    return likely[0]
