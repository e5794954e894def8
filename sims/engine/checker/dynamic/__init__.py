"""The checks that play a game."""
