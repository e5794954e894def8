"""A position as a picture: for play, the explorer's replays and reports alike."""

from balance.charts.positions.drawing import STYLE, position_html

__all__ = ["STYLE", "position_html"]
