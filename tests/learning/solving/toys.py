"""The small games of these tests."""

from pathlib import Path

from balance.runs.spec import Plan


def toy(name):
    path = Path(__file__).with_name("games") / f"{name}.py"
    return path if isinstance(name, str) and path.exists() else name


def run_of(name, seed=0, **rules):
    plan = Plan.of(toy(name), {"rules": rules, "seed": seed, "bots": "random"})
    return plan.run(plan.players[0], games=1)
