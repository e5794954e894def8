"""Tells Numba of vectors and of the native functions."""

import operator
from typing import Any

from numba import types
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from sims.engine.compiler.natives import Native, unregistered
from sims.engine.compiler.struct_types import Struct
from sims.engine.compiler.vectors import VECTOR, operands
from sims.engine.memory.layout import Layout


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("Vector")


@register_model(_VectorType)
class _Model(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, VECTOR)


_TYPE = _VectorType()


def _register_operator(symbol: Any, instruction: str) -> None:
    @infer_global(symbol)
    class Template(AbstractTemplate):  # type: ignore[misc]
        def generic(self, args: Any, keywords: Any) -> Any:
            return _TYPE(*map(types.unliteral, args)) if args[0] == _TYPE else None

    @lower_builtin(symbol, _VectorType, types.Any)  # type: ignore[untyped-decorator]
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return getattr(builder, instruction)(*operands(context, builder, signature, args))


for _pair in {operator.add: "fadd", operator.sub: "fsub", operator.mul: "fmul", operator.truediv: "fdiv"}.items():
    _register_operator(*_pair)


_RESULTS = {int: types.int64, float: types.float64, bool: types.boolean, None: types.none, VECTOR: _TYPE}


def _register(native: Native) -> None:
    result = Struct(native.returns) if isinstance(native.returns, Layout) else _RESULTS[native.returns]

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = native.function

        def generic(self, args: Any, keywords: Any) -> Any:
            kinds = [types.unliteral(arg) for arg in args]
            if native.only_whole and not all(isinstance(kind, types.Integer) for kind in kinds):
                return None
            return result(*kinds) if len(args) == native.arity and not keywords else None

    infer_global(native.function, types.Function(Template))
    lower_builtin(native.function, *[types.Any] * native.arity)(native.emit)


def register_natives() -> None:
    while unregistered:
        _register(unregistered.pop())
