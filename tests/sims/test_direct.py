"""A function that is written directly gives what Python does; any other goes to Numba's pipeline."""

import math

import numpy as np
import pytest

from sims.engine.compiler import functions, programs
from sims.engine.compiler.faults import CompileFault
from sims.engine.compiler.numba_versions import compile_program

ROW, TABLE, MIXED = np.array([4, -2, 9]), np.arange(12).reshape(3, 4), (3, 0.5)
NEVER = False
NUMBERS = (-3, -1, 0, 1, 2)


def scaled(number, by=2, plus=0):
    return number * by + plus


def a_sum_that_becomes_a_fraction(n):
    total = count = 0
    for outer in range(3):
        for _ in range(outer):
            count, total = total, total + n / 4
    return total + count


def whole_before_it_is_a_fraction(n):
    wide = 2**60 + n
    last = wide % 7
    wide = 0.5
    return last + wide


def ranges_up_down_and_in_steps(n):
    total = each = len(range(n, 4))
    for each in range(n):
        total += each
    for each in range(2, n, -1):
        total = 3 * total + each
    for each in range(n, 9, 4):
        total = 2 * total + each
    return total + each


def loops_that_break_and_go_on(n):
    while True:
        n += 1
        if n % 2:
            continue
        for each in range(5):
            if each == n:
                break
        else:
            return -n
        return n


def indices_from_either_end(n):
    return ROW[n] + TABLE[n, -1] * TABLE[n][n] + TABLE[n, :].sum() + TABLE[:, n][1] + ROW[1:][-1]


def extremes_and_folds(n):
    return max(n, 0.5) + min(n, 1, -2) + max(TABLE[n]) + TABLE[n].min() + sum(ROW) + abs(n) + n**2


def tuples_unpacked_sliced_and_compared(n):
    (first, second), pair = MIXED, (n, 1, 2)[::-1]
    for place, each in enumerate(pair):
        first += place * each
    return first + second + pair[n] + ((n, 1) > (0, 2))


def conversions_and_division(n):
    return int(n / 2) + float(n > 0) + int(n < 0) + n // 2 + n % 3 + math.sqrt(n + 3) + (not n)


def defaults_and_keywords(n):
    return scaled(n) + scaled(n, plus=0.5) + scaled(by=n, number=3)


def a_branch_that_is_never_taken(n):
    if NEVER:
        return n.no_such_thing
    return n if -1 <= n < 2 and n != 0 else 7


def makes_a_list(n):
    return len([each for each in range(n + 3) if each % 2])


def makes_an_array(n):
    return (ROW * n)[2]


def catches_an_error(n):
    try:
        return 6 // n
    except Exception:
        return 0


DECLINED = {"makes_a_list", "makes_an_array", "catches_an_error"}


def every_phrase(n, out):
    out[0], out[1] = a_sum_that_becomes_a_fraction(n), whole_before_it_is_a_fraction(n)
    out[2], out[3] = ranges_up_down_and_in_steps(n), loops_that_break_and_go_on(n)
    out[4], out[5] = indices_from_either_end(n), extremes_and_folds(n)
    out[6], out[7] = tuples_unpacked_sliced_and_compared(n), conversions_and_division(n)
    out[8], out[9] = defaults_and_keywords(n), a_branch_that_is_never_taken(n)
    out[10], out[11], out[12] = makes_a_list(n), makes_an_array(n), catches_an_error(n)


@pytest.fixture(scope="module")
def compiled():
    declined, pipeline = set(), functions._from_pipeline
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(functions, "_from_pipeline", lambda *given: declined.add(given[0].__name__) or pipeline(*given))
        return compile_program(every_phrase, "(int64, float64[::1])").load().call, declined


@pytest.mark.parametrize("n", NUMBERS)
def test_compiled_phrases_give_what_python_does(compiled, n):
    ours, pythons = np.zeros((2, 13))
    compiled[0](n, ours)
    every_phrase(n, pythons)
    assert ours.tolist() == pythons.tolist()


def test_only_what_allocates_or_catches_goes_through_the_pipeline(compiled):
    assert compiled[1] == DECLINED


@pytest.mark.parametrize("n", [3, -4])
def test_an_index_past_either_end_is_an_error(compiled, n):
    with pytest.raises(IndexError):
        compiled[0](n, np.zeros(13))


def loses_a_fraction(row):
    row[0] = 0.5


def calls_what_loses_a_fraction(row):
    row[1] = 1
    loses_a_fraction(row)


def test_a_fault_in_a_callee_has_its_line_and_its_callers():
    with pytest.raises(CompileFault, match="would lose the fraction") as fault:
        programs.program(calls_what_loses_a_fraction, "(int64[::1],)")
    lines = [loses_a_fraction.__code__.co_firstlineno + 1, calls_what_loses_a_fraction.__code__.co_firstlineno + 2]
    assert [fault.value.places[0][1], fault.value.places[-1][1]] == lines
