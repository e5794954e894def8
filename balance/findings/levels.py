"""The levels of skill in a report, and whose word counts for what."""

from dataclasses import dataclass, field

Bots = tuple[str, ...]  # one name for the whole table, or one for each seat
RANDOM: Bots = ("random",)


@dataclass
class Levels:
    order: list[Bots] = field(default_factory=list)  # the weakest first
    usual: Bots = RANDOM  # for questions that are asked at one level only
    given: Bots = ()  # by the caller
    only_at: dict[Bots, int] = field(default_factory=dict)  # those too slow for more than one player count
    yardsticks: set[Bots] = field(default_factory=set)  # those that don't try to win, and so carry no verdict
    outclassed: set[Bots] = field(default_factory=set)  # those that another beats easily, and so can't clear a game
    beats: set[tuple[Bots, Bots]] = field(default_factory=set)  # the pairs in which the first is surely the stronger
    learned: set[Bots] = field(default_factory=set)  # those that can judge only the rules that they trained under
    taught: Bots = ()  # the one that the report trained
    stands_for: dict[Bots, Bots] = field(default_factory=dict)  # each that trained on, and the level that it came from

    def at(self, players: int) -> list[Bots]:
        return [bots for bots in self.order if len(bots) in (1, players) and self.only_at.get(bots, players) == players]

    def trying(self, players: int) -> list[Bots]:
        """Where different bots sit in different seats, a seat's wins say nothing about the seat."""
        return [bots for bots in self.at(players) if len(bots) == 1 and bots not in self.yardsticks]

    def judges(self, players: int) -> list[Bots]:
        return self.trying(players) or [RANDOM]

    def trusted(self, players: int) -> list[Bots]:
        """Those on whose word a game can be fair, a card weak or a game a stall."""
        return [bots for bots in self.trying(players) if bots not in self.outclassed]
