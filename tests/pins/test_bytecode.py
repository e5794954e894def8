"""The cache's key rests on reading bytecode, which changes with every Python."""

import argparse
import dis
import inspect
import itertools

import pytest

from sims.engine.compiler.reach import code_objects, names_read

MANY_NAMES = "def f(a):\n return lambda: [" + ", ".join(f"a.x{n}.y, g{n}.z()" for n in range(300)) + "]"


def by_dis(code):
    steps = [step for step in dis.get_instructions(code) if step.opname != "EXTENDED_ARG"]
    for place, step in enumerate(steps):
        if step.opname in ("LOAD_GLOBAL", "LOAD_DEREF"):
            dots = itertools.takewhile(lambda each: each.opname in ("LOAD_ATTR", "LOAD_METHOD"), steps[place + 1 :])
            line = step.positions.lineno or code.co_firstlineno
            yield step.opname == "LOAD_GLOBAL", line, [step.argval, *(each.argval for each in dots)]


@pytest.mark.parametrize("text", [inspect.getsource(argparse), MANY_NAMES], ids=["argparse", "many names"])
def test_the_names_that_code_reads_are_those_that_dis_finds(text):
    for code in code_objects(compile(text, "sample", "exec")):
        assert names_read(code) == list(by_dis(code))
