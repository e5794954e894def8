"""Findings to sentences, then to HTML, Markdown and JSON."""

from balance.reporting.report import report

__all__ = ["report"]
