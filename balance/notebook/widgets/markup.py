"""HTML for the widgets. All text passes through `element`, so that a designer's words stay words."""

import base64
import html
from collections.abc import Callable, Iterable, Mapping, Sequence
from importlib import resources
from typing import Any

import ipywidgets as widgets
from matplotlib.figure import Figure

from balance.charts.canvas import Chart
from balance.charts.positions import STYLE
from sims.errors import BalanceError

NO_MATHS = ("tex2jax_ignore", "mathjax_ignore")


def element(text: object, kind: str = "", tag: str = "div") -> str:
    """
    >>> element("<b>", "note")
    '<div class="tb-note">&lt;b&gt;</div>'
    """
    return f'<{tag} class="tb-{kind or "text"}">{html.escape(str(text))}</{tag}>' if text != "" else ""


def notes(sentences: Iterable[str]) -> str:
    return "".join(element(sentence, "note") for sentence in sentences)


def problem(error: Exception) -> str:
    text = str(error) if isinstance(error, BalanceError) else f"{type(error).__name__}: {error}"
    if isinstance(error, OSError) and error.strerror:
        text = f"{error.filename or 'The file'} can't be used: {error.strerror}."
    return f'<div role="alert">{element(text, "problem")}</div>'


def table(rows: Iterable[Sequence[object]], has_head: bool = False) -> str:
    lines = (
        "".join(element(cell or " ", "cell", "th" if has_head and not place else "td") for cell in row)
        for place, row in enumerate(rows)
    )
    return f'<table class="tb-table">{"".join(f"<tr>{line}</tr>" for line in lines)}</table>'


def picture(figure: Figure) -> str:
    """A chart, with its finding for alt text."""
    assert isinstance(figure, Chart)
    data = base64.b64encode(figure.png(packing=1)).decode()
    return f'<img class="tb-chart" alt="{html.escape(str(figure.get_label()))}" src="data:image/png;base64,{data}">'


def style() -> Any:
    sheet = resources.files(__package__).joinpath("style.css").read_text(encoding="utf-8")
    return classed(widgets.HTML(f"<style>{sheet}{STYLE}</style>"), "style")


def classed(widget: Any, *kinds: str) -> Any:
    for kind in kinds:
        widget.add_class(f"tb-{kind}")
    return widget


def named(widget: Any, name: str) -> Any:
    """Set after the widget is made, since ipywidgets 7 takes a tooltip for buttons only."""
    widget.tooltip = name
    return widget


def text_box(kind: str = "words", value: str = "") -> Any:
    return classed(widgets.HTML(value), kind)


def row(*children: Any) -> Any:
    return classed(widgets.Box(children), "row")


def column(kind: str, *children: Any) -> Any:
    return classed(widgets.VBox(children), kind)


def tabs(pages: Mapping[str, Any]) -> Any:
    made = classed(widgets.Tab(list(pages.values())), "tabs")
    for place, title in enumerate(pages):
        made.set_title(place, title)  # ipywidgets 7 has no `titles`
    return made


def button(label: str, action: Callable[[], object], tooltip: str = "") -> Any:
    made = classed(widgets.Button(description=label, tooltip=tooltip or label), "button")
    made.on_click(lambda _: action())
    return made


def watch(action: Callable[[], object], *inputs: Any) -> None:
    for widget in inputs:
        widget.observe(lambda _: action(), "value")


def show(widget: Any, visible: object) -> None:
    widget.layout.display = None if visible else "none"


def dim(widget: Any, dimmed: bool) -> None:
    """Fade what belongs to the settings before a change, until its successor is drawn."""
    (widget.add_class if dimmed else widget.remove_class)("tb-outdated")


def discard(widget: Any) -> None:
    """Close a widget and all that it holds, which the kernel would otherwise keep for good."""
    for part in (*getattr(widget, "children", ()), getattr(widget, "layout", None), getattr(widget, "style", None)):
        if part is not None:
            discard(part)
    widget.close()
