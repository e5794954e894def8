"""A loaded game: batches of games, and one position at a time."""
