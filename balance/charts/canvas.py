"""What all charts share: a figure that needs no pyplot, the colours, and a finding for a title."""

import contextlib
import io
import textwrap
import threading
from collections.abc import Iterable, Iterator
from contextvars import ContextVar
from typing import Any, cast

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

from balance.experiments.result_info import ResultInfo
from balance.runs.workers import stop_if_cancelled
from sims.errors import BalanceError, listing

# Okabe and Ito's colours, which people with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
GREY, INK, BAND = "#6B6B6B", "#1A1A1A", "#E9EEF2"
SERIES = (BLUE, ORANGE, GREEN, PURPLE, VERMILION, SKY, INK, GREY)
MARKERS = "osD^vP*X"
WIDTH, NARROW = 6.6, 4.3  # inches; a narrow chart can be read on a phone
_width = ContextVar("width", default=WIDTH)
_drawing = threading.Lock()  # matplotlib isn't thread-safe, and a notebook may hold several explorers


class Chart(Figure):
    """A figure that shows itself in a notebook. Its label is its finding, which serves as alt text."""

    def __init__(self, height: float) -> None:
        super().__init__(figsize=(_width.get(), height), layout="constrained")

    def caption(self, finding: str, small_print: str) -> None:
        """Wrapped to the figure's width. It grows for the lines that a wide one wouldn't need."""
        part = self.get_figwidth() / WIDTH
        title, foot = textwrap.wrap(finding, int(66 * part)), textwrap.wrap(small_print, int(96 * part))
        self.set(label=finding, figheight=self.get_figheight() + 0.18 * len(title + foot) * (1 - part))
        self.suptitle("\n".join(title), x=0.012, ha="left", fontsize=11, fontweight="bold", color=INK)
        self.supxlabel("\n".join(foot), x=0.012, ha="left", fontsize=8.5, color=GREY)

    def png(self, dpi: int = 110, packing: int = 6) -> bytes:
        """Quicker than `savefig`, which draws a figure twice to lay it out; and it can be called off halfway."""
        usual, image, canvas = self.dpi, io.BytesIO(), cast(Any, FigureCanvasAgg(self))
        with _drawing:
            self.set(dpi=dpi, facecolor="white")
            renderer = canvas.get_renderer()

            def in_pixels(points: Any) -> Any:  # laying out and drawing both ask this all the time
                stop_if_cancelled()
                return points * dpi / 72

            renderer.points_to_pixels = in_pixels
            try:
                canvas.print_png(image, metadata={"Software": None}, pil_kwargs={"compress_level": packing})
            finally:
                del renderer.points_to_pixels
                self.set_dpi(usual)
        return image.getvalue()

    def _repr_png_(self) -> tuple[bytes, dict[str, str]]:
        return self.png(), {"alt": str(self.get_label())}


@contextlib.contextmanager
def narrow_charts() -> Iterator[None]:
    token = _width.set(NARROW)
    try:
        yield
    finally:
        _width.reset(token)


def is_narrow() -> bool:
    return _width.get() < WIDTH


def start(ax: Axes | None, height: float = 3.8) -> Axes:
    if ax is None:
        ax = Chart(height).add_subplot()
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def finish(ax: Axes, finding: str, info: ResultInfo, key: str = "") -> Figure:
    """Title the chart with its finding, and say beneath it who played and how to read it."""
    figure = ax.get_figure(root=True)
    assert isinstance(figure, Figure)
    if isinstance(figure, Chart):
        figure.caption(finding, info.small_print(key))
    else:
        ax.set_title(textwrap.fill(finding, 55), loc="left", fontsize=10, fontweight="bold")
        ax.set_xlabel(f"{ax.get_xlabel()}\n{textwrap.fill(info.small_print(key), 70)}")
    for text in (figure if isinstance(figure, Chart) else ax).findobj(Text):
        text.set_parse_math(False)  # a card called $5 is no formula
    return figure


def legend(ax: Axes, handles: list[Any], labels: Iterable[object]) -> None:
    """Above the data. A leading space keeps matplotlib from hiding a name that starts with an underscore."""
    names = [f" {short(label)}" for label in labels]
    across = max(1, min(len(names), (36 if is_narrow() else 76) // (max(map(len, names)) + 5)))
    ax.legend(handles, names, ncols=across, loc="lower left", bbox_to_anchor=(0, 1), frameon=False, fontsize=9,
              handletextpad=0.2, columnspacing=1, borderaxespad=0.1)  # fmt: skip


def short(name: object, most: int = 34) -> str:
    text = " ".join(str(name).split())
    return text if len(text) <= most else text[: most - 1] + "…"


def needing(frame: pd.DataFrame, source: str, *columns: str) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame) or not set(columns) <= set(frame.columns):
        raise BalanceError(f"This chart takes a frame from {source}, with the columns {listing(columns)}.")
    if frame.empty:
        raise BalanceError("This frame is empty, so there is nothing to draw.")
    return frame
