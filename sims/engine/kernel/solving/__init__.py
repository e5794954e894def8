"""Perfect play, proofs and pairings. All but `listed_steps` is compiled once for all games."""
