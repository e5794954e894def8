"""The explorer: a widget in which a designer changes a rule and sees the game's balance change."""

from balance.notebook.explorer.widget import explore

__all__ = ["explore"]
