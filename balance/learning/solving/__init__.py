"""Exact values and perfect play, proofs that a bot can't be beaten, and pairing tricks."""
