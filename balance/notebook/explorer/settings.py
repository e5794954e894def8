"""All that a designer has set for one game, in a form that outlasts an edit of the game or a reload of the page."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from balance.runs.rule_files import COUNTED
from balance.runs.rules import RuleSet
from balance.runs.spec import Plan, bot_names, default_bot
from sims.engine.contract.game import Game
from sims.errors import BalanceError


def rules_that_fit(game: Game, rules: Mapping[str, Any]) -> tuple[RuleSet, list[str]]:
    """Rules from another version of the game, and the names that this one doesn't take."""
    changed, lost = dict(rules), []
    counted = dict(changed.pop(COUNTED)) if COUNTED in changed and COUNTED not in game.parameters else {}
    for table in (changed, counted):
        for key in list(table):
            try:
                RuleSet.of(game, {key: table[key]})
            except BalanceError:
                lost.append(key)
                del table[key]
    return RuleSet.of(game, changed | ({COUNTED: counted} if counted else {})), lost


@dataclass(frozen=True)
class Settings:
    """JSON holds every field."""

    players: int
    bots: list[str]
    rules: Mapping[str, Any]
    games: int | None
    pinned: Mapping[str, Any] | None
    tab: int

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
