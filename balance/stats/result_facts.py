"""A frame's `attrs` as a typed record. Users read `attrs`; other layers read this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import pandas as pd

from balance.stats.intervals import TOLERANCE


@dataclass(frozen=True)
class ResultFacts:
    source: str = ""
    bots: Sequence[str] = ()
    has_decisions: bool = True
    caveat: str = ""
    length_unit: str = ""
    notes: Sequence[str] = ()
    tolerance: float = TOLERANCE
    shares: Sequence[str] = ()  # the measures that run from 0 to 1
    fair_share: Mapping[str, float] = field(default_factory=dict)  # by player count, as text
    measures: Sequence[str] = ()  # those that were asked for
    vary: Sequence[str] = ()
    printed: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # each varied rule's default, by count
    target: Mapping[str, Any] = field(default_factory=dict)
    title: str = ""
    players: Sequence[int] = ()
    file: str = ""  # of playtests
    turn_order: str = ""  # how a log's seats were read
    scored: bool = False  # measured in points, as there is no rival to beat
    one_side: Sequence[int] = ()  # the player counts at which all play together
    replays: Sequence[str] = ()  # one for each exploit
    checks: Sequence[Mapping[str, Any]] = ()  # what each mend was put through
    decided_by: Mapping[str, Any] = field(default_factory=dict)
    skill: str = ""
    show: str | None = None  # the chart of turns that a command asked for

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        return cls(**{name: frame.attrs[name] for name in cls.__dataclass_fields__ if name in frame.attrs})
