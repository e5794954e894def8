"""The built-in functions of numbers and of single values, with `math`, `operator` and `copy`."""

import collections
import copy
import dataclasses
import functools
import math
import operator
import typing
from typing import Any

from sims.engine.compiler import instructions
from sims.engine.lowering.library.registry import MISSING, TWINS, stands_for
from sims.engine.lowering.library.text import whole_from
from sims.engine.lowering.machine.containers import deep_copy
from sims.engine.lowering.machine.numbers import bit_length, ones_in
from sims.engine.lowering.translation import reflection
from sims.engine.lowering.translation.keywords import fields_in, pairs_in
from sims.engine.lowering.translation.reflection import as_float, is_sure, of_floats, refuse, tabled_float, truncated
from sims.engine.lowering.translation.storage import copy_of, like

TWINS |= {
    len: reflection.length,
    type: reflection.type_of,
    isinstance: reflection.is_instance,
    callable: reflection.is_callable,
    getattr: reflection.get_attribute,
    hasattr: reflection.has_attribute,
    setattr: reflection.put_attribute,
    object.__setattr__: reflection.put_frozen_attribute,
    dict: reflection.make_dict,
    collections.Counter: reflection.make_counter,
    collections.defaultdict: reflection.make_default_dict,
    dataclasses.replace: reflection.replaced,
    dataclasses.fields: fields_in,
    dataclasses.asdict: lambda record: dict(pairs_in(record)),
    dataclasses.astuple: lambda record: tuple(value for _, value in pairs_in(record)),
    functools.partial: reflection.partial,
    typing.cast: lambda _, value: value,
    bool: lambda value=False: True if value else False,  # noqa: SIM210
    divmod: lambda left, right: (left // right, left % right),
    pow: lambda base, power: base**power,
    operator.add: lambda left, right: left + right,
    operator.sub: lambda left, right: left - right,
    operator.mul: lambda left, right: left * right,
    operator.or_: lambda left, right: left | right,
    operator.and_: lambda left, right: left & right,
    operator.xor: lambda left, right: left ^ right,
    operator.eq: lambda left, right: left == right,
    operator.ne: lambda left, right: left != right,
    operator.lt: lambda left, right: left < right,
    operator.le: lambda left, right: left <= right,
    operator.gt: lambda left, right: left > right,
    operator.ge: lambda left, right: left >= right,
    "gt_from_lt": lambda left, right: not left < right and left != right,
    "le_from_lt": lambda left, right: left < right or left == right,
    "ge_from_lt": lambda left, right: not left < right,
    operator.neg: lambda value: -value,
    math.floor: lambda number: truncated(of_floats("floor", number)) if isinstance(number, float) else number + 0,
    math.ceil: lambda number: truncated(of_floats("ceil", number)) if isinstance(number, float) else number + 0,
    math.trunc: lambda number: truncated(number) if isinstance(number, float) else number + 0,
    math.fabs: lambda number: of_floats("fabs", number),
    math.sqrt: lambda number: finite(of_floats("sqrt", number)),
    math.exp: lambda number: finite(of_floats("exp", number)),
    math.log2: lambda number: finite(of_floats("log2", number)),
    math.log10: lambda number: finite(of_floats("log10", number)),
    math.sin: lambda number: finite(of_floats("sin", number)),
    math.cos: lambda number: finite(of_floats("cos", number)),
    math.tanh: lambda number: of_floats("tanh", number),
    math.copysign: lambda number, sign: of_floats("copysign", number, sign),
    math.isfinite: lambda number: abs(number) < math.inf,
    math.isinf: lambda number: abs(number) == math.inf,
    math.factorial: lambda count: arranged(count, count),  # type: ignore[has-type]
}


def finite(number: Any) -> Any:
    assert abs(number) < math.inf
    return number


@stands_for(math.log)
def logarithm(number: Any, base: Any = MISSING) -> Any:
    natural = finite(of_floats("log", number))
    return natural if base is MISSING else natural / finite(of_floats("log", base))


@stands_for(math.pow, "float pow")
def float_power(base: Any, power: Any) -> Any:
    return finite(of_floats("pow", base, power))


@stands_for("whole power")
def whole_power(base: int, power: int) -> Any:
    if power < 0:
        return float_power(base, power)
    if is_sure(power) and power == 2:
        return base * base
    result = 1
    for _ in range(power):
        result *= base
    return result


@stands_for("float mod")
def float_remainder(left: float, right: float) -> Any:
    rest = finite(of_floats("fmod", left, right))
    if rest == 0:
        return of_floats("copysign", 0.0, right)
    return rest + right if (right < 0) != (rest < 0) else rest


@stands_for("float floordiv")
def float_quotient(left: float, right: float) -> Any:
    rest = finite(of_floats("fmod", left, right))
    exact = (left - rest) / right - (1.0 if rest != 0 and (right < 0) != (rest < 0) else 0.0)
    if exact == 0:
        return of_floats("copysign", 0.0, left / right)
    floor = of_floats("floor", exact)
    return floor + 1.0 if exact - floor > 0.5 else floor


@stands_for(abs)
def magnitude(number: Any) -> Any:
    if isinstance(number, float):
        return of_floats("fabs", number)
    return -number if number < 0 else +number


@stands_for(int)
def to_whole(value: Any = 0) -> Any:
    if isinstance(value, str):
        return whole_from(value)
    return truncated(value) if isinstance(value, float) else +value


@stands_for(float)
def to_float(value: Any = 0.0) -> Any:
    return tabled_float(value) if isinstance(value, str) else as_float(value)


@stands_for(round)
def rounded(number: Any, ndigits: Any = None) -> Any:
    if ndigits is None:
        return truncated(of_floats("rint", number)) if isinstance(number, float) else +number
    if is_sure(ndigits) and ndigits < 0:
        refuse("round() to tens or more", "Divide, round and multiply.")
    assert 0 <= ndigits <= 15
    if not isinstance(number, float):
        return +number
    scale = as_float(10**ndigits)
    scaled = number * scale
    assert abs(scaled) < 2.0**52
    nearest, error = of_floats("rint", scaled), of_floats("fma", number, scale, -scaled)
    if abs(scaled - nearest) == 0.5 and error != 0:  # it only looks like a tie, as the product was rounded
        nearest = of_floats("floor", scaled) + (1.0 if error > 0 else 0.0)
    return nearest / scale


@stands_for(math.perm)
def arranged(count: int, taken: int) -> int:
    assert count >= 0 and taken >= 0
    return math.prod(range(count - taken + 1, count + 1)) if taken <= count else 0


@stands_for(math.comb)
def chosen(count: int, taken: int) -> int:
    assert count >= 0 and taken >= 0
    ways = 1 if taken <= count else 0
    for step in range(min(taken, count - taken)):
        ways = ways * (count - step) // (step + 1)
    return ways


@stands_for(math.gcd)
def common_divisor(left: int, right: int) -> int:
    while right:
        left, right = right, left % right
    return abs(left)


@stands_for(math.isqrt)
def whole_root(number: int) -> int:
    assert number < 2**52
    return int(math.sqrt(number))


@stands_for(("methods", int))
class Whole:
    def bit_count(self: Any) -> int:
        return ones_in(abs(self))

    def bit_length(self: Any) -> int:
        return bit_length(abs(self))


@stands_for(("methods", float))
class Fraction:
    def is_integer(self) -> Any:
        return of_floats("floor", finite(self)) == self


@stands_for(instructions.count_bits)
def count_bits(bits: int) -> int:
    return ones_in(bits)


@stands_for(instructions.lowest_bit)
def lowest_bit(bits: int) -> int:
    return bit_length(bits & -bits) - 1 if bits else 64


@stands_for(instructions.nth_bit)
def nth_bit(bits: int, n: int) -> int:
    for _ in range(n & 63):
        bits &= bits - 1
    return lowest_bit(bits)


@stands_for(operator.itemgetter)
def item_getter(key: Any, *more: Any) -> Any:
    return lambda owner: items_from(owner, key, *more) if more else owner[key]


def items_from(owner: Any, key: Any = MISSING, *more: Any) -> Any:
    return () if key is MISSING else (owner[key], *items_from(owner, *more))


@stands_for(operator.attrgetter)
def attribute_getter(name: Any, *more: Any) -> Any:
    return lambda owner: attributes_from(owner, name, *more) if more else getattr(owner, name)


def attributes_from(owner: Any, name: Any = MISSING, *more: Any) -> Any:
    return () if name is MISSING else (getattr(owner, name), *attributes_from(owner, *more))


@stands_for(copy.copy)
def shallow(value: Any) -> Any:
    return value if reflection.is_atom(value) or isinstance(value, tuple) else copy_of(value)


@stands_for(copy.deepcopy)
def deep(value: Any) -> Any:
    return value if reflection.is_atom(value) else like(deep_copy(value, {}), value)  # type: ignore[arg-type]
