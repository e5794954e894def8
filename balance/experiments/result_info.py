"""What a result says about itself. Users find it in `attrs`; charts, the command and the explorer word it here."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from balance.stats.measures import UNFINISHED
from balance.stats.result_facts import ResultFacts
from balance.stats.tally import Tally
from balance.text.wording import bots_text

_CARRIED = "game title source file release players bots rules seed has_decisions length_unit caveat"


class ResultInfo(ResultFacts):
    @property
    def played_by(self) -> str:
        if self.source == "playtests":
            return "people"
        return bots_text(self.bots) if self.bots and self.has_decisions and "bots" not in self.vary else ""

    def small_print(self, key: str = "") -> str:
        return " ".join(filter(None, [self.played_by and f"Played by {self.played_by}.", key, self.caveat]))


def result_frame(rows: list[Any], attrs: Mapping[Any, Any], columns: list[str] | None = None) -> pd.DataFrame:
    """A result that remembers which game and bots it speaks of."""
    frame = pd.DataFrame(rows, columns=columns)
    frame.attrs.update({name: attrs[name] for name in _CARRIED.split() if name in attrs})
    return frame


def described(frame: pd.DataFrame, counted: Iterable[tuple[int, Tally]]) -> pd.DataFrame:
    """Note which measures are shares, and each table's fair share."""
    shares, fair = set[str](), dict[str, float]()
    for players, tally in counted:
        shares |= set(filter(tally.schema.is_share, tally.schema.measures))
        fair |= {str(players): tally.fair_share} if tally.schema.wins else {}
    frame.attrs.update(shares=sorted(shares), fair_share=fair)
    return frame


def tidied(frame: pd.DataFrame) -> pd.DataFrame:
    """Without the column of unfinished games, if there are none."""
    return frame if frame[UNFINISHED].any() else frame.drop(columns=UNFINISHED)
