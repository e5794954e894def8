"""The parts of the hunt for a pairing, which `solving.pairings` puts together."""
