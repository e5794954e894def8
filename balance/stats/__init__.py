"""Intervals, tallies, models and verdicts: numbers in, numbers out."""
