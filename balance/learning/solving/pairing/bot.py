"""A pairing as a value, and as a bot."""

import hashlib
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from sims.engine.contract.game import Game
from sims.engine.kernel.records import Rules
from sims.engine.kernel.solving.listed_steps import OPENING
from sims.engine.kernel.solving.pairing import NO_MOVE, PAIRS, paired_move
from sims.engine.memory.records import Block
from sims.engine.runtime.bots import HASH_MARK, Bot


@dataclass(frozen=True)
class Pairing:
    """With no pairs, it plays at random. The fields are those of the kernel's `Pairs`."""

    pairs: tuple[tuple[int, int], ...] = ()  # the rival's move and its answer, rising
    lag: int = 1
    opening: tuple[int, ...] = ()
    spare: int = NO_MOVE
    mends: bool = False

    def block(self) -> Block:
        cues, partners = np.array(self.pairs, np.int64).reshape(-1, 2).T.copy()
        opening = (*self.opening, *(NO_MOVE,) * OPENING)[:OPENING]
        rest = {"lag": self.lag, "opening": opening, "spare": self.spare, "mends": self.mends}
        return Block(PAIRS, count=len(cues), cues=cues, partners=partners, **rest)


@dataclass(frozen=True, eq=False)
class PairingBot(Bot):
    pairing: Pairing = Pairing()
    strategy: tuple[str, ...] = ()
    reads_state: ClassVar[bool] = False

    @classmethod
    def of(cls, pairing: Pairing, strategy: tuple[str, ...]) -> "PairingBot":
        digest = hashlib.sha256(repr((pairing, strategy)).encode()).hexdigest()[:12]
        return cls(f"pairing{HASH_MARK}{digest}", pairing=pairing, strategy=strategy)

    @property
    def lag(self) -> int:
        return self.pairing.lag

    @property
    def seconds_a_move(self) -> float:
        return 3e-8

    def programs(self, game: Game) -> dict[str, Any]:
        return {"program": paired_move}

    def workspace(self, game: Game, rules: Rules) -> Block:
        return self.pairing.block()
