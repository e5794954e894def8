"""The `balance` command."""

from balance.starting import starting

with starting():
    from balance.cli.entry import main

__all__ = ["main"]
