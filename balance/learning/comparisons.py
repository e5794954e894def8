"""Which parts of options can be compared with which facts in view.

"This card's suit is the trump" is then one thing to learn, and not one for each suit.
"""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from sims.engine.contract.observing import NAMED_VALUES
from sims.engine.kernel.learning.records import LARGEST_PART, PART_BITS
from sims.engine.pieces.options import unfold

SMALL = 64  # numbers below this are also compared by size
MOST_COMPARISONS = 20_000


def comparisons_in(keys: NDArray[np.int64], is_part: NDArray[np.bool_]) -> pd.DataFrame:
    """The slots of an option's `part` and of a fact `seen`, and the `relation` that holds between their values."""
    values = (keys >> PART_BITS) - 1
    sorts = (unfold(keys % LARGEST_PART) ^ values) % NAMED_VALUES
    facts = pd.DataFrame({"slot": np.arange(len(keys)) + 1, "sort": sorts, "value": values})
    names_a_value = facts["value"].between(0, NAMED_VALUES - 1)
    parts, seen = facts[names_a_value & is_part], facts[names_a_value & ~is_part]
    alike = parts.merge(seen, on="value")[["sort_x", "sort_y"]]
    comparable = alike[alike.duplicated()].drop_duplicates()  # sorts that share two values or more
    both = comparable.merge(parts.add_suffix("_x")).merge(seen.add_suffix("_y"))
    order = np.sign(both["value_x"] - both["value_y"])
    by_size = (both[["value_x", "value_y"]] < SMALL).all(axis=1)
    relation = (both["sort_x"] * NAMED_VALUES + both["sort_y"]) * 3 + order
    found = pd.DataFrame({"part": both["slot_x"], "seen": both["slot_y"], "relation": relation})
    kept: pd.DataFrame = found[(order == 0) | (by_size & (by_size.sum() <= MOST_COMPARISONS))]
    return kept.sort_values(["part", "relation", "seen"])
