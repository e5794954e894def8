"""Writes a log's report."""

import hashlib
import math
import os
import re
from pathlib import Path
from typing import Any

import pandas as pd

from balance.charts.canvas import narrow_charts
from balance.experiments.result_info import ResultInfo
from balance.findings.log_alone import LogFindings, study_log
from balance.playtests.reading import Reading
from balance.reporting.document import FORMAT
from balance.reporting.files import checked_folder, publish
from balance.reporting.first_page import FirstPage
from balance.reporting.log_alone.first_page import log_page
from balance.reporting.log_alone.names import without_names
from balance.reporting.log_alone.sections import log_sections
from balance.runs.release import RELEASE
from balance.stats.intervals import TOLERANCE, Interval
from balance.text.wording import capital, sentences


def write_log_report(
    log: Reading | pd.DataFrame, out: str | os.PathLike[str], name: str | None, command: str, anonymous: bool = False
) -> Path:
    reading, games = (log, log.frame) if isinstance(log, Reading) else (None, log)
    remarks = [capital(remark) for remark in reading.layout.sheet.remarks] if reading else []
    if anonymous:
        games, scrub = without_names(games)
        command = scrub(command)
        # These may quote any cell, in any spelling.
        remarks = [f"Left out, as they may name people: {len(remarks)} of the notes on the file."] if remarks else []
    found = study_log(games)
    stem = Path(ResultInfo.of(games).file or "playtests").stem
    title = ResultInfo.of(games).title or stem
    # Beside the log, a report of the same name would replace a BG Stats export with its own JSON.
    name = re.sub(r"\W+", "_", title).strip("_").lower()[:100] + "_report" if name is None else name
    folder = checked_folder(out, name)
    with narrow_charts():
        page = log_page(found, title)
        sections = list(
            log_sections(found, reading, [*remarks, *filter(None, [ResultInfo.of(games).caveat])], not anonymous)
        )
        return publish(folder, name, page, sections, _document(found, page, name, command))


def _main_finding(found: LogFindings, text: str) -> dict[str, Any]:
    group, topic, share = found.current[0], "games", Interval(math.nan, math.nan, math.nan, len(found.games))
    if sides := found.sides("seat", "role"):
        group, topic, share = sides[0][0], "seats" if sides[0][1].is_seat else "roles", sides[0][1].share
    elif found.success in group.tally.moments:
        topic, share = "difficulty", group.tally.interval(found.success)
    return {
        "topic": topic,
        "text": text,
        **{key: None if math.isnan(own) else round(own, 6) for key, own in zip(share._fields, share, strict=True)},
        "players": [group.players],
        "bots": [],
        "guesses": {"status": "observed", "parameters": [], "tried": 0, "text": "From playtests."},
        "model_of_people": False,
    }


def _document(found: LogFindings, page: FirstPage, name: str, command: str) -> dict[str, Any]:
    """Every key of a game's report, so that what reads those reads this. What needs bots is empty."""
    text = sentences(page.verdict, *page.wrong)
    results = found.games.filter(regex="^(players|(win|score)_[0-9]+)$").to_numpy(float, na_value=math.nan)
    return {
        "format": FORMAT,
        "release": RELEASE,
        "source": "playtests",
        "game": {
            "name": name,
            "title": page.title,
            "about": "",
            "source_hash": hashlib.sha256(results.tobytes()).hexdigest(),
        },
        "settings": {
            **{"seed": 0, "effort": "standard", "bots": [], "rules": {}, "values": {}},
            "players": sorted({group.players for group in found.groups}),
            "main_players": found.current[0].players,
            "tolerance": TOLERANCE,
            "games_played": len(found.games),
            "command": command,
        },
        "verdict": {"status": found.status, "text": text, "finding": _main_finding(found, text)},
        **{key: [] for key in ("differences", "grid", "highlights", "changes", "replays")},
        **dict.fromkeys(("key", "advice", "guess"), ""),
        "playtest": {"text": page.next_step, "games": found.games_to_go if found.is_contest else None},
        "limits": sentences(*page.sure),
    }
