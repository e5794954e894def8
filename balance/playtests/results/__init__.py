"""From columns with known meanings to games: who sat where, and who won."""
