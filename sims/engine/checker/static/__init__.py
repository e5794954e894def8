"""The checks that read a game's source."""
