"""Looks for the fewest and smallest changes that mend a game, and then tries hard to fault them."""
