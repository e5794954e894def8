"""Numbers and verdicts in a designer's words. Charts, the command, the explorer and reports all use these."""

import math
import re
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from balance.stats.intervals import Interval
from balance.stats.measures import EDGE, TIES, Measure
from balance.stats.result_facts import ResultFacts
from balance.stats.verdicts import Side, Stalls, Verdict
from sims.engine.runtime.bots import label_of
from sims.errors import players_text

_MEASURES = {
    "seat_gap": "the gap between the best and worst seat",
    "role_gap": "the gap between the best and worst role",
    "unfinished": "the share of unfinished games",
    "finished": "the share of finished games",
    "lead_changes": "lead changes",
    "comeback": "the share of comebacks",
    "tie": "the share of ties",
    "margin": "the winning margin",
    "choices": "choices a turn",
    TIES.name: "the share of ties",
    EDGE.name: "the furthest seat's distance from a fair share",
}


def written(value: object) -> str:
    """A value as people and rules files write it.

    >>> written(True), written(2.0), written((1, 2.5))
    ('true', '2', '1, 2.5')
    """
    if isinstance(value, list | tuple):
        return ", ".join(map(written, value))
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    return f"{value:.12g}" if isinstance(value, float) else str(value)


def _digits(low: float, high: float) -> int:
    """Decimals that an interval's width supports."""
    return 0 if not high - low < 2 else 1 if high - low >= 0.2 else 2


def number(value: float, digits: int | None = None) -> str:
    """
    >>> number(12.345), number(0.0456), number(24.0), number(12345.6), number(2e40)
    ('12.3', '0.046', '24', '12,346', '2e+40')
    """
    if math.isnan(value):
        return "unknown"
    if math.isinf(value):
        return "no limit"
    if abs(value) >= 1e15:  # its last digits would mean nothing
        return f"{value:.3g}".replace("-", "−")
    if digits is None:
        digits = 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2 if abs(value) >= 0.1 else 3
    text = f"{round(value, digits) + 0.0:,.{digits}f}"
    return (text.rstrip("0").rstrip(".") if "." in text else text).replace("-", "−")


def hundredths(share: float) -> str:
    """A share as games in 100. It never rounds to 0 or 100 unless it is that.

    >>> hundredths(0.25), hundredths(1 / 3), hundredths(0.9991)
    ('25', '33', '99.9')
    """
    near_end = 0 < abs(share) < 0.01 or 0.99 < abs(share) < 1
    if near_end:
        return number(math.copysign(min(max(abs(share) * 100, 0.1), 99.9), share), 1)
    return number(share * 100, 0)


def with_range(interval: Interval, is_share: bool = True, unit: str = "") -> str:
    """An estimate and its interval, rounded outward.

    >>> with_range(Interval(0.293, 0.271, 0.316, 1000))
    '29 in 100 (27 to 32)'
    >>> with_range(Interval(24.0, 24.0, 24.0, 1000), False, "tokens")
    '24 tokens'
    >>> with_range(Interval(0.01, 0.0, 0.04, 100), unit="games in 100")
    '1 game in 100 (0 to 4)'
    """
    scale = 100 if is_share else 1
    estimate, low, high = (value * scale for value in interval[:3])
    unit = f" {unit}" if unit else " in 100" if is_share else ""
    if low == high or math.isnan(low + high):
        return number(estimate) + unit
    digits = min(_digits(low, high), 1) if is_share else _digits(low, high) + (abs(estimate) < 1)
    step = 10**digits
    ends = math.floor(low * step + 1e-9) / step, math.ceil(high * step - 1e-9) / step
    middle = hundredths(interval.estimate) if is_share and round(estimate, digits) in (0, 100) else None
    text = re.sub(r"^(−?1 (?:game|win))s\b", r"\1", f"{middle or number(estimate, digits)}{unit}")
    return f"{text} ({number(ends[0], digits)} to {number(ends[1], digits)})"


def interval_of(row: Any, column: str = "estimate") -> Interval:
    return Interval(float(row[column]), float(row["low"]), float(row["high"]), int(row["games"]))


def measure_name(measure: str | Measure) -> str:
    """
    >>> measure_name("win_2"), measure_name("length_p90")
    ("seat 2's win share", 'length (percentile 90)')
    """
    measure = Measure.of(measure) if isinstance(measure, str) else measure
    match measure.kind:
        case "percentile":
            return f"{measure_name(measure.column)} (percentile {measure.percent})"
        case "win":
            return f"seat {measure.seat}'s win share"
        case "score":
            return f"seat {measure.seat}'s score"
        case "role_win":
            return f"the win share of {measure.column}"
    return _MEASURES.get(measure.name, measure.name)


def sentences(*parts: object) -> str:
    """Joins those that are there, so that `condition and "text"` can stand for one that may not be."""
    return " ".join(part for part in parts if isinstance(part, str) and part)


def capital(text: str) -> str:
    """A sentence's start. A name from a game keeps its spelling, so that it can still be typed."""
    first = text.split(" ", 1)[0]
    return text if re.search(r"[_.=:]", first) else text[:1].upper() + text[1:]


def mid_sentence(doc: str) -> str:
    return doc[:1].lower() + doc[1:]


def setting_text(setting: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {written(value)}" for name, value in setting.items())


def lineup(bots: Sequence[str]) -> str:
    """The bots at a table, in a few words."""
    return ", ".join(map(label_of, bots if len(set(bots)) > 1 else bots[:1]))


def bots_text(bots: Sequence[str]) -> str:
    return f"{lineup(bots)} bots"


def side_name(side: Side, first: bool = False) -> str:
    """`first` is for a sentence's start. A role keeps the spelling that its designer gave it."""
    if not side.is_seat:
        return str(side.who)
    return f"{'Seat' if first else 'seat'} {side.who}" + ("'s side" if side.in_team else "")


def verdict_sentence(verdict: Verdict, where: str = "") -> str:
    """On seats or on roles. `where` says who played at the table of the worst side."""
    side = verdict.worst
    if not side.share.games:
        return sentences("No game finished", where) + ", so nobody won."
    name, subject = side_name(side), side_name(side, first=True)
    wins = sentences("wins", with_range(side.share, unit="games in 100"), where)
    figures = f"{wins}; a fair share is {hundredths(side.fair)}."
    if verdict.status == "unfair":
        return f"{subject} is {side.verdict}: it {figures}"
    if verdict.status == "fair":
        return f"The {'seats' if side.is_seat else 'roles'} are fair. The furthest from even, {name}, {figures}"
    if side.edge.low > 0:
        way = "more" if side.share.estimate > side.fair else "less"
        return f"{subject} wins {way} than its share, but it is undecided whether by much: it {figures}"
    return f"Undecided after {side.share.games:,} games: {name} {figures}"


def stalls_sentence(stalls: Stalls, where: str = "", judge: bool = True) -> str:
    if not stalls.rate.estimate:
        return sentences("Every game finished", where) + "."
    figures = sentences(with_range(stalls.rate, unit="games in 100"), where)
    return sentences(judge and stalls.is_sure and "The game can stall.", f"Unfinished, with no winner: {figures}.")


def verdict_of(table: pd.DataFrame) -> Verdict:
    """From rows of `seat_advantage` or `role_advantage`."""
    who = table["seat"].map(int).tolist() if "seat" in table else table["role"].map(str).tolist()
    rows, tolerance = table.to_dict("records"), ResultFacts.of(table).tolerance
    shares = [(interval_of(row, "win_share"), row["fair_share"]) for row in rows]
    return Verdict(tuple(Side(each, *share, tolerance) for each, share in zip(who, shares, strict=True)))


def advantage_sentence(table: pd.DataFrame) -> str:
    return verdict_sentence(verdict_of(table))


def table_name(keys: Mapping[str, Any]) -> str:
    return players_text(keys["players"]) + (f", version {keys['version']}" if "version" in keys else "")


def by_table(frame: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
    """A result's rows for each player count and version, with a name for each."""
    keys = [name for name in ("players", "version") if name in frame]
    groups = frame.groupby(keys, dropna=False, observed=True, sort=False)
    return [(table_name(dict(zip(keys, values, strict=True))), rows) for values, rows in groups]


class BalanceWarning(UserWarning):
    """A result that needs a word beside it."""


def note(frame: pd.DataFrame, sentence: str, warn: bool = False) -> None:
    """Put a sentence beside a result. The command prints these; those that mustn't be missed also warn."""
    frame.attrs.setdefault("notes", []).append(sentence)
    if warn:
        warnings.warn(sentence, BalanceWarning, stacklevel=3)
