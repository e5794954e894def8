"""Telling an export from a spreadsheet."""

import re
from pathlib import Path

from balance.playtests.columns.log import Log
from balance.playtests.columns.options import Options
from balance.playtests.exports.bg_stats import read_bg_stats
from balance.playtests.exports.board_game_geek import read_board_game_geek
from sims.sheets.encodings import decode
from sims.sheets.sheet import file_error

LARGEST_EXPORT = 250_000_000


def read_export(path: Path, options: Options) -> Log | None:
    """The log in an export, or None if the file is something else. Its contents decide, not its extension."""
    try:
        with path.open("rb") as file:
            start = b"" if (raw := file.read(4000)).startswith((b"PK", b"\xd0\xcf")) else raw
    except (OSError, ValueError):  # the reader of sheets says what is wrong with the path
        return None
    text = start.replace(b"\0", b"").decode("ascii", "ignore").lstrip()
    is_json = re.match(r'\{\s*["}]|\[\s*[{\]]', text)
    if not is_json and not re.search(r"^<\?xml|^<!DOCTYPE plays|<plays[\s>/]", text):
        return None
    if (size := path.stat().st_size) > LARGEST_EXPORT:
        limit = f"the limit for an export is {LARGEST_EXPORT / 1e6:.0f} MB"
        raise file_error(path, f"is {size / 1e6:,.1f} MB, and {limit}. Export fewer plays.")
    reader = read_bg_stats if is_json else read_board_game_geek
    return reader(path.name, decode(path.read_bytes()).text.replace("\ufeff", ""), options)
