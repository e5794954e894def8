"""A report's data as HTML and as Markdown."""

import base64
import hashlib
import io
import re
import urllib.parse
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import jinja2
from matplotlib.figure import Figure
from PIL import Image

from balance.charts.canvas import Chart
from balance.charts.positions import STYLE, position_html
from balance.runs.replay import Replay, positions_of
from sims.errors import players_text

CHART_DPI, STILLS = 190, 4
INDEX_MARK = "<!-- index -->"  # where a link to the index goes, once there is one
_TO_THE_COPIES = """
const isSandboxed = location.protocol === "blob:" || (origin === "null" && location.protocol !== "file:");
for (const copy of isSandboxed ? document.querySelectorAll(".to-copy") : []) copy.previousSibling.href = copy.href;
"""


def markdown_text(text: object) -> str:
    """Text that no Markdown reader takes for markup, a link, a table's edge or a formula."""
    line = " ".join(str(text).split()).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    line = re.sub(r"([\\`*\[\]|$~#@]|(?<![^\W_])_|_(?![^\W_])|:(?=//)|(?<=www)\.)", r"\\\1", line)
    return re.sub(r"^([-+=])|^(\d+)([.)])(?= |$)", lambda m: f"\\{m[1]}" if m[1] else f"{m[2]}\\{m[3]}", line)


class _Code(str):
    """A block that is already safe."""


def code_block(text: str) -> _Code:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return _Code(f"{fence}\n{text}\n{fence}")


def _grid(cells: Sequence[Mapping[str, Any]], by_strength: Sequence[str]) -> dict[str, Any]:
    """Levels of skill down and player counts across; or the other way, for a game with one count."""
    counts, levels = (list(dict.fromkeys(cell[key] for cell in cells)) for key in ("players", "bots"))
    levels.sort(key=lambda bots: by_strength.index(bots) if bots else 0)
    by_place = {(cell["players"], cell["bots"]): cell for cell in cells}
    if len(counts) < len(levels):
        return {
            "header": levels,
            "rows": [(players_text(n), [by_place.get((n, bots)) for bots in levels]) for n in counts],
        }
    rows = [(bots, [by_place.get((n, bots)) for n in counts]) for bots in levels]
    return {"header": [players_text(n) for n in counts], "rows": rows}


def _apart(text: str) -> tuple[str, str]:
    """A figure, and the interval that follows it."""
    found = re.fullmatch(r"(.*) (\([−\d.,]+ to [−\d.,]+\))", text)
    return (found[1], found[2]) if found else (text, "")


def _mark(finding: Mapping[str, Any]) -> str:
    """Only a finding that does rest on a guess is marked."""
    return str(finding["guesses"]["text"]) if finding["guesses"]["status"] == "depends" else ""


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:] + ("." if text[-1:].isalnum() else "")


@cache
def _templates(markdown: bool) -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("balance.reporting"),
        autoescape=not markdown,
        finalize=(lambda value: value if isinstance(value, _Code) else markdown_text(value)) if markdown else None,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        apart=_apart,
        mark=_mark,
        link=lambda file: _Code(urllib.parse.quote(file)),
        code=code_block,
        grid=_grid,
        players=players_text,
        sentence=_sentence,
        thousands="{:,}".format,
    )
    return environment


def chart_image(chart: Figure) -> bytes:
    assert isinstance(chart, Chart)
    # A chart has few colours, and a palette makes it a third of the size. Averaging must not grey its background.
    image = Image.open(io.BytesIO(chart.png(CHART_DPI))).convert("RGB").quantize(128, Image.Quantize.FASTOCTREE)
    image.putpalette([255 if level > 251 else level for level in image.getpalette() or []])
    small = io.BytesIO()
    image.save(small, "png")
    return small.getvalue()


def _stills(replay: Replay) -> dict[int, str]:
    """Pictures of a few positions from the start to the end, by the moves made."""
    positions = positions_of(replay)
    made = (round(len(replay) * step / (STILLS - 1)) for step in range(STILLS))
    return {moves: position_html(positions[moves]) for moves in made}


def as_html(data: Mapping[str, Any], images: Mapping[str, bytes], replays: Iterable[Replay]) -> str:
    """`images` holds each chart's PNG, by its file's name."""
    sources = {file: f"data:image/png;base64,{base64.b64encode(image).decode()}" for file, image in images.items()}
    page = _templates(markdown=False).get_template("report.html")
    return page.render(data, images=sources, stills=list(map(_stills, replays)), position_style=STYLE)


def as_markdown(data: Mapping[str, Any]) -> str:
    return _templates(markdown=True).get_template("report.md").render(data)


def index_html(reports: Mapping[str, Mapping[str, Any]], copies: Mapping[str, str]) -> str:
    """Each maps a report's file name: to its data, and to its page."""
    head = '<head><base href="about:srcdoc"><style>.kicker a { display: none; }</style>'
    inside = {name: page.replace("<head>", head, 1) for name, page in copies.items()}
    digest = base64.b64encode(hashlib.sha256(_TO_THE_COPIES.encode()).digest()).decode()
    page = _templates(markdown=False).get_template("index.html")
    return page.render(reports=reports, copies=inside, script=_TO_THE_COPIES, script_hash=digest)
