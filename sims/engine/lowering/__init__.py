"""Compiles everyday Python to the kernel's hooks over one flat state.

`machine` is what runs: values as words in a collected arena. `model` is what is known of the values before play,
`translation` turns functions into LLVM code, and `library` is Python's built-ins, written for that translator.
"""

from sims.engine.lowering.errors import CannotLower, Failed, OutOfRoom
from sims.engine.lowering.twin import Lowered, lower

__all__ = ["CannotLower", "Failed", "Lowered", "OutOfRoom", "lower"]
