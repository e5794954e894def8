"""A report from a log of people's games, with no game to simulate."""
