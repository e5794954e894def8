"""The repairs that every game has, though it declares none. A run that uses one plays a twin of the game."""

from sims.engine.contract.repairs.parameters import NEEDS, all_parameters, packed_repairs, repairs_of, unrepaired
from sims.engine.contract.repairs.twin import repaired

__all__ = ["NEEDS", "all_parameters", "packed_repairs", "repaired", "repairs_of", "unrepaired"]
