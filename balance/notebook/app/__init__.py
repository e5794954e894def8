"""`balance app`: the explorer alone in a browser."""
