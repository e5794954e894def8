"""Findings to sentences, then to HTML, Markdown and JSON."""

from balance.reporting.game_report import report

__all__ = ["report"]
