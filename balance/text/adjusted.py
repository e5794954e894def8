"""Words for seats, roles and people that were fitted together."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from balance.stats.result_facts import ResultFacts
from balance.stats.verdicts import Verdict
from balance.text.wording import hundredths, table_name, verdict_of, verdict_sentence, with_range

Named = tuple[str, str]  # a factor, and a name within it
_PLURALS = {"seat": "seats", "role": "factions", "player": "people"}


def named(what: Named) -> str:
    return f"seat {what[1]}" if what[0] == "seat" else what[1]


def tangle_sentence(keys: Mapping[str, Any], one: Named, other: Named | None, together: int, games: int) -> str:
    if other is None:
        rest = " and ".join(plural for factor, plural in _PLURALS.items() if factor != one[0])
        return f"{table_name(keys)}: these games can't tell {named(one)} apart from the {rest} that went with it."
    return (
        f"{table_name(keys)}: {named(one)} went with {named(other)} in {together:,} of its {games:,} games, "
        "so the log can't tell them apart."
    )


def adjusted_sentence(factor: str, verdict: Verdict) -> str:
    """A person who wins often is strong, and not favoured by the game."""
    if factor != "player":
        return verdict_sentence(verdict)
    side = verdict.worst
    figures = f"wins {with_range(side.share, unit='games in 100')}; an even share is {hundredths(side.fair)}."
    if not side.is_unfair:
        return f"Nobody is clearly stronger or weaker than the rest: {side.who} {figures}"
    return f"{side.who} is {'stronger' if side.verdict == 'favoured' else 'weaker'} than the rest, and {figures}"


def adjusted_verdicts(table: pd.DataFrame) -> dict[str, Verdict]:
    """From one table's rows of `adjusted_advantage`, a verdict on each factor."""
    players = int(table["players"].iloc[0])
    fair = ResultFacts.of(table).fair_share.get(str(players), 1 / players)
    return {
        str(factor): verdict_of(
            rows.assign(fair_share=fair).rename(columns={"name": "seat" if factor == "seat" else "role"})
        )
        for factor, rows in table.groupby("factor", sort=False)
    }
