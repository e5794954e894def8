"""Learned bots and their training. These programs know no game: they are compiled once, and play by `kernel.calls`."""
