"""The questions that a designer asks one at a time, each answered as a frame."""
