"""The questions asked of any game, answered as typed data."""
