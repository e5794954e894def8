"""The fields of dataclasses and other instances."""

from sims.engine.lowering.errors import Unsupported
from sims.engine.lowering.machine import words as w
from sims.engine.lowering.model.kinds import FIELDS, NOTHING, Kind
from sims.engine.lowering.model.shapes import Shape
from sims.engine.lowering.translation.storage import changing, item_at
from sims.engine.lowering.translation.values import Value, Word
from sims.engine.lowering.translation.writer import Writer


def fields_of(t: Writer, shape: Shape) -> list[str]:
    t.facts.read(shape, FIELDS)
    return shape.fields


def new_record(t: Writer, shape: Shape, given: dict[str, Value]) -> Word:
    unset = t.settled(None)
    return t.record(t.facts.kind(shape), [t.word(given.get(name, unset)) for name in fields_of(t, shape)])


def read_field(t: Writer, owner: Value, kind: Kind, name: str) -> Value:
    """A field of an instance of one class. It may be unset."""
    shape, place = kind.shape, kind.shape.fields.index(name)
    if not shape.is_record:
        field: Value = item_at(t, owner, t.constant(place))
        return field
    kinds = t.facts.read(kind, place) | (NOTHING if name in shape.certain else t.facts.unset)
    return t.typed(t.code.load(t.word(owner).ir, w.PARTS + 8 * place, f".{name}"), kinds)


def write_field(t: Writer, owner: Value, kind: Kind, name: str, value: Value) -> None:
    shape = kind.shape
    is_hashed = shape.flags & w.HASHABLE and not shape.frozen and name in shape.fields[: shape.compared]
    if is_hashed and t.frame.function.__name__ not in ("__init__", "__post_init__"):
        raise Unsupported(f"Changing {name}, in a class with its own __hash__,", "Use @dataclass(eq=False).")
    changing(t, owner)
    place, word = t.facts.field_place(kind.shape, name), t.word(value)
    t.facts.widen(word.kinds, kind, place)
    t.code.store(word.ir, t.word(owner).ir, w.PARTS + 8 * place, f".{name}")
