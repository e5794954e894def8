"""Logs that are laid out in other ways, turned into a row for each player in a game."""
