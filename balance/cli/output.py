"""Results on the terminal, in a file, or as a chart."""

import argparse
import contextlib
import io
import os
import re
import stat
import sys
from pathlib import Path

import pandas as pd

from balance.experiments.result_info import ResultInfo
from balance.runs.progress import waiting
from balance.runs.storage.files import csv_text, for_excel, write_whole
from balance.text.wording import written
from sims.errors import BalanceError

CHART_FORMATS = (".png", ".svg", ".pdf")
MOST_ROWS = 60  # of a frame of games, on the terminal


def printable(text: str) -> str:
    """A name from a sheet can't send codes to the terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\ufffd", text)


def keep_every_letter() -> bool:
    """Make redirected streams UTF-8; on Windows they would be in a code page. Gives whether Excel may be the reader."""
    was_local = not str(getattr(sys.stdout, "encoding", None) or "utf").lower().startswith("utf")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            with contextlib.suppress(io.UnsupportedOperation):  # input that is already being read
                stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="replace")
    try:
        about = os.fstat(sys.stdout.fileno())
        is_new_file = stat.S_ISREG(about.st_mode) and not about.st_size
    except (OSError, ValueError):
        is_new_file = False
    return not sys.stdout.isatty() and (was_local or is_new_file or sys.platform == "win32")


def say(text: object, aside: bool = False) -> None:
    print(printable(str(text)), file=sys.stderr if aside else sys.stdout)


def _table(frame: pd.DataFrame, of_games: bool) -> str:
    if frame.empty:
        return ""
    if of_games:
        return frame.to_string(max_rows=MOST_ROWS, na_rep="", float_format="{:.4g}".format)

    def cell(value: object) -> str:
        if isinstance(value, float):
            return "" if value != value else written(round(value, 4 if abs(value) < 100 else 2) + 0.0)
        return "" if value is None or value is pd.NA else written(value)

    columns = []
    for name, column in frame.items():
        cells, pad = [str(name), *map(cell, column)], str.rjust if pd.api.types.is_numeric_dtype(column) else str.ljust
        columns.append([pad(text, max(map(len, cells))) for text in cells])
    return "\n".join("  ".join(row).rstrip() for row in zip(*columns, strict=True))


def _text(frame: pd.DataFrame, args: argparse.Namespace, of_games: bool, hidden: tuple[str, ...]) -> str:
    if args.format == "csv":
        text = printable(csv_text(frame, index=of_games))
        return for_excel(text).decode() if args.marks_csv else text
    if args.format == "json":
        return (frame.reset_index() if of_games else frame).to_json(orient="records", double_precision=15) + "\n"
    return printable(_table(frame.drop(columns=list(hidden)), of_games)) + "\n"


def check_chart(args: argparse.Namespace) -> None:
    if getattr(args, "chart", None) and args.chart.suffix.lower() not in CHART_FORMATS:
        raise BalanceError(f"--chart takes a file name that ends in .png, .svg or .pdf, not {args.chart.name}.")


def _save_chart(frame: pd.DataFrame, chart: str, path: Path) -> None:
    from balance import plot

    draw = getattr(plot, chart)
    image = io.BytesIO()
    draw(frame).savefig(image, format=path.suffix[1:].lower(), dpi=150)
    write_whole(path, image.getvalue())


def show(
    frame: pd.DataFrame,
    args: argparse.Namespace,
    chart: str = "",
    sentences: list[str] | None = None,
    hidden: tuple[str, ...] = (),
) -> None:
    """Sentences go beside a table, and to the error stream beside CSV or JSON, which must stay whole.

    A table leaves out the `hidden` columns.
    """
    of_games = frame.index.name == "game"
    with waiting("Writing the rows"):
        text = _text(frame, args, of_games, hidden)
    sys.stdout.write(text)
    info = ResultInfo.of(frame)
    is_cut = of_games and args.format == "table" and len(frame) > MOST_ROWS
    small_print = [info.small_print(), "--format csv gives every row." if is_cut else ""]
    notes = [note for note in info.notes if note not in args.warned]
    if lines := [line for line in [*(sentences or []), *notes, " ".join(filter(None, small_print))] if line]:
        say("\n" * (args.format == "table" and not frame.empty) + "\n".join(lines), aside=args.format != "table")
    if getattr(args, "chart", None):
        _save_chart(frame, chart, args.chart)
