"""The bot that follows a few rules, as a person could. Each rule narrows the options, unless it would leave none."""

import math

from sims.engine.compiler.addresses import finder
from sims.engine.kernel import steps
from sims.engine.kernel.calls import ask_game, guess_round
from sims.engine.kernel.learning.network import take_options
from sims.engine.kernel.learning.policy import imagine_turn
from sims.engine.kernel.learning.records import Mind
from sims.engine.kernel.learning.senses import gather, gather_option, value_in
from sims.engine.kernel.learning.survey import gain_of
from sims.engine.kernel.records import bot_at, job_at, moves_at, rng_at
from sims.engine.memory.records import Address, Link, Many, Record, layout_of
from sims.engine.pieces.rng import Rng

PREFER, AVOID, GREEDY, HIGHEST, LOWEST = range(5)
ALWAYS, AT_LEAST, BELOW = range(3)


class Rule(Record):
    action: int
    key: int  # the fact that the options have
    test: int
    test_key: int
    bound: float


class Rulebook(Record):
    mind: Link[Mind]
    rules: Many[Rule]
    count: int
    looks: bool  # whether any rule needs the position


rulebook_at = finder(layout_of(Rulebook))


def keep_best(mind: Mind) -> None:
    best, kept = -math.inf, 0
    for index in range(mind.option_count):
        option = mind.options[index]
        if option.worth > best:
            best, kept = option.worth, 0
        if option.worth == best:
            mind.options[kept].move = option.move
            kept += 1
    mind.option_count = max(kept, 1)


def play_rules(bot: int, job_address: int, position: Address, legal: int, stream: int) -> int:
    book, job = rulebook_at(bot_at(bot).workspace), job_at(job_address)
    rng: Rng = rng_at(stream)
    mind: Mind = book.mind
    seat, margin, waived, source = ask_game(job, steps.SEAT, position, 0), 0.0, 0, position
    take_options(mind, moves_at(legal))
    if book.looks:
        imagine_turn(mind, job, position, seat, rng)
        own, rival = gather(mind, job, mind.world, seat, 0)
        margin, source = own - rival, mind.world
        for index in range(book.count):
            rule = book.rules[index]
            if rule.test != ALWAYS and (value_in(job.facts, rule.test_key) >= rule.bound) != (rule.test == AT_LEAST):
                waived |= 1 << index
        guess_round(job, mind.world, seat, mind.spare)
    for index in range(book.count):
        rule = book.rules[index]
        if waived >> index & 1 or mind.option_count == 1:
            continue
        for place in range(mind.option_count):
            option = mind.options[place]
            if rule.action == GREEDY:
                option.worth = gain_of(mind, job, seat, option.move, margin)
            else:
                gather_option(mind, job, source, seat, option.move)
                value = value_in(job.facts, rule.key)
                worth = value if rule.action >= HIGHEST else 1.0 * (value != 0)
                option.worth = worth if rule.action == PREFER or rule.action == HIGHEST else -worth
        keep_best(mind)
    return mind.options[rng.below(mind.option_count)].move
