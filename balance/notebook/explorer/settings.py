"""All that a designer has set for one game, in a form that outlasts an edit of the game or a reload of the page."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from balance.notebook.rules.house_rules import rules_that_fit
from balance.runs.spec import Plan, bot_names, default_bot
from sims.errors import BalanceError


@dataclass(frozen=True)
class Settings:
    """JSON holds every field."""

    players: int
    bots: list[str]
    rules: Mapping[str, Any]
    games: int | None
    pinned: Mapping[str, Any] | None
    tab: int
    play: dict[str, Any] | None = None

    def applied_to(self, plan: Plan) -> tuple[Plan, list[str]]:
        """`plan` with all of these that its game still takes, and the rules that it doesn't."""
        game = plan.game
        rules, lost = rules_that_fit(game, self.rules)
        players = self.players if self.players in game.players else game.default_players
        try:
            bots = bot_names(game, self.bots if game.has_decisions and players == self.players else None)
        except BalanceError:
            bots = (default_bot(game),)
        return replace(plan, players=(players,), bots=bots, rules=rules, games=self.games), lost
