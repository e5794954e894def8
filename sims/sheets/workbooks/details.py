"""What calamine, the fast workbook reader, leaves out of a worksheet and would turn into wrong answers.

It gives an error value or a formula with no saved result as an empty cell, shows version 1.10 as 1.1, and doesn't
say which rows are hidden.
"""

from dataclasses import dataclass, field

from sims.sheets.sheet import Place


@dataclass
class Details:
    """For one worksheet. Rows and columns count from 0."""

    unreadable: dict[Place, str] = field(default_factory=dict)  # an error's name, or a formula that has no result
    decimals: dict[Place, int] = field(default_factory=dict)  # numbers that are shown with trailing zeros
    merged: list[tuple[Place, Place]] = field(default_factory=list)  # first and last cell
    hidden: set[int] = field(default_factory=set)
    is_filtered: bool = False  # whether a filter may have hidden those rows
    doubtful_zeros: list[Place] = field(default_factory=list)  # formulas that may never have been calculated
    has_booleans: bool = True
