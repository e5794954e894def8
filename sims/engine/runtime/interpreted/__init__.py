"""Plays a game in everyday Python as it is written: the oracle for compiled play, and what stands in for it."""

from sims.engine.runtime.interpreted.hosting import hosted, live_state

__all__ = ["hosted", "live_state"]
