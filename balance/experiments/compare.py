"""`compare`: before and after, on the same deals."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, Unpack

import pandas as pd

from balance.experiments.result_info import described, result_frame
from balance.experiments.summary import Measures
from balance.experiments.tallying import measuring, paired_tallies
from balance.runs.limits import refuse_endless
from balance.runs.rules import RulesLike
from balance.runs.spec import Plan, RunOptions
from balance.runs.workers import Workers
from balance.stats.measures import Schema, measure_names, refuse_unknown, shown_measures
from balance.stats.pairing import PairedTally
from balance.text.wording import note
from sims.engine.contract.loading import GameLike
from sims.errors import listing


def change_rows(keys: Mapping[str, Any], pair: PairedTally, measures: Sequence[str]) -> Iterator[dict[str, Any]]:
    for name in shown_measures(pair.before.schema, measures):
        if name in pair.measures:
            sides = {"before": pair.before.interval(name).estimate, "after": pair.after.interval(name).estimate}
            change = dict(zip(("change", "low", "high", "games"), pair.change(name), strict=True))
            yield {**keys, "measure": name, **sides, **change}


def compare(
    game: GameLike,
    before: RulesLike = None,
    after: RulesLike = None,
    after_game: GameLike | None = None,
    *,
    measures: Measures = None,
    **run: Unpack[RunOptions],
) -> pd.DataFrame:
    """What a change does. Both sides play the same deals, so even a small change shows.

    Parameters
    ----------
    game : str or path
    before, after : dict or path
        The two sets of rules, each on top of any ``rules=`` that both share.
    after_game : str or path, optional
        Another version of the game's file, which plays the `after` side.
    measures : str or list of str, optional
        Only these measures.
    **run
        As for `simulate`.

    Returns
    -------
    pandas.DataFrame
        ``players, measure, before, after, change, low, high, games``; the interval is that of the change.

    Examples
    --------
    >>> table = compare("pig", {}, {"target": 50}).set_index("measure")
    >>> round(float(table.loc["length", "change"]), -1)
    -60.0
    """
    names = measure_names(measures)
    old = measuring(Plan.of(game, run), names).changed(before)
    shared = {**run, "players": old.players, "bots": old.bots, "feel": old.feel}
    new = Plan.of(old.game if after_game is None else after_game, shared).changed(after)
    afters = [new.run(players, games=1) for players in old.players]
    pairs = [(one, replace(other, games=one.games)) for one, other in zip(old.runs(), afters, strict=True)]
    for side in zip(*pairs, strict=True):
        refuse_unknown(names, (Schema.of(each, names) for each in side), side[0].game.name)
    refuse_endless(old, [each for pair in pairs for each in pair])
    with Workers(**old.means) as workers:
        counted = [(n, pair) for n, (pair,) in zip(old.players, paired_tallies(workers, pairs, names), strict=True)]
    rows = [row for players, pair in counted for row in change_rows({"players": players}, pair, names)]
    frame = described(result_frame(rows, old.attrs()), ((players, pair.before) for players, pair in counted))
    frame.attrs.update(after_rules=new.rules.as_given(), measures=list(names))
    if all(pair.changes_nothing and not pair.identical for _, pair in counted):
        note(frame, "The two sides differ, but every game came out the same under both.", warn=True)
    sides = ({*pair.before.schema.quantities} ^ {*pair.after.schema.quantities} for _, pair in counted)
    if lone := sorted(set[str]().union(*sides)):
        note(frame, f"Left out, as only one of the two versions has it: {listing(lone)}.")
    return frame
