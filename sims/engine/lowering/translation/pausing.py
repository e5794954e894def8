"""Makes a script's function stop at a question, and go on from there when it is next called.

What is alive at a pause is kept in a tuple in the state, after the number of the pause. The same is done,
on a stack, where a function that is written in place calls itself.
"""

import re
from collections import defaultdict

from sims.engine.lowering.machine import words as w
from sims.engine.lowering.translation.code import Block, Code

LOCALS_AT = w.PAUSE_AT + 24
_NAME = re.compile(r"%[vs]\d+")
_DEFINES = re.compile(r"(%v\d+) = |store .*, ptr (%s\d+)$")


def _live_names(code: Code) -> dict[Block, set[str]]:
    """The values and slots that each block may read before they are next written."""
    live: dict[Block, set[str]] = {}
    written: dict[Block, set[str]] = {}
    before = defaultdict(list)
    for block in code.blocks:
        live[block], written[block] = set(), set()
        for line in (*block.lines, block.end):
            target = found[1] or found[2] if (found := _DEFINES.match(line)) else ""
            live[block].update(name for name in _NAME.findall(line) if name != target and name not in written[block])
            written[block].add(target)
        for successor in block.successors:
            before[successor].append(block)
    waiting = list(code.blocks)
    while waiting:
        block = waiting.pop()
        for earlier in before[block]:
            if more := live[block] - written[earlier] - live[earlier]:
                live[earlier] |= more
                waiting.append(earlier)
    return live


def _move_to_slots(code: Code, names: list[str]) -> dict[str, str]:
    slots = {name: code.slot(code.types[name]) for name in names}
    for block in code.blocks:
        lines: list[str] = []
        at_hand: dict[str, str] = {}
        for line in (*block.lines, block.end):
            target = line.partition(" = ")[0]
            for name in _NAME.findall(line):
                if name in slots and name != target and name not in at_hand:
                    at_hand[name] = code.name(code.types[name])
                    lines.append(f"{at_hand[name]} = load {code.types[name]}, ptr {slots[name]}")
            lines.append(_NAME.sub(lambda found, known=at_hand: known.get(found[0], found[0]), line))  # type: ignore[misc]
            if target in slots:
                at_hand[target] = target
                lines.append(f"store {code.types[target]} {target}, ptr {slots[target]}")
        *block.lines, block.end = lines
    return slots


def _word_of(code: Code, value: str, kind: str, bits: tuple[int, int] = (8, 0)) -> str:
    if kind == "double":
        box = code.allocate(16, w.FLOAT_HEAD, 0)
        code.store(code.op(f"bitcast double {value} to i64"), box, w.BITS, "bits")
        return box
    return code.op(f"select i1 {value}, i64 {bits[0]}, i64 {bits[1]}") if kind == "i1" else value


def _restore(code: Code, slot: str, word: str) -> None:
    kind = code.types[slot]
    if kind == "double":
        word = code.op(f"bitcast i64 {code.load(word, w.BITS, 'bits')} to double", kind)
    elif kind == "i1":
        word = code.op(f"icmp ne i64 {word}, 0", kind)
    code.block.lines.append(f"store {kind} {word}, ptr {slot}")


def _number(name: str) -> int:
    return int(name[2:])


def _saved(code: Code, number: int, slots: list[str]) -> str:
    values = [(code.op(f"load {code.types[slot]}, ptr {slot}", code.types[slot]), code.types[slot]) for slot in slots]
    return _tuple_of(code, [str(8 * number), *(_word_of(code, *value) for value in values)])


def _tuple_of(code: Code, words: list[str]) -> str:
    saved = code.allocate(16 + 8 * len(words), w.TUPLE_HEAD, 8 * len(words))
    for place, word in enumerate(["0", *words]):
        code.store(word, saved, w.HASH + 8 * place, "item")
    return saved


def _restore_all(code: Code, saved: str, slots: list[str]) -> None:
    for place, slot in enumerate(slots, 1):
        _restore(code, slot, code.load(saved, w.PARTS + 8 * place, "item"))


def _in_slots(code: Code, alive: list[list[str]]) -> list[list[str]]:
    slots = _move_to_slots(code, list(dict.fromkeys(name for names in alive for name in names if name[1] == "v")))
    return [[slots.get(name, name) for name in names] for names in alive]


def _add_calls(code: Code) -> None:
    live = _live_names(code)
    own = [
        [name for name in sorted(live[call.back], key=_number) if _number(name) > call.first_name]
        for call in code.calls
    ]
    # The first two slots of a recursion are its own stack and depth. Those of one within it are kept too.
    alive = [
        [name for name in names if name[1] == "v" or (name in code.stacks and _number(name) > call.first_name + 2)]
        for call, names in zip(code.calls, own, strict=True)
    ]
    for call, slots in zip(code.calls, _in_slots(code, alive), strict=True):
        code.block, rest = call.block, call.back.lines
        code.block.lines.append(f"store i64 {_saved(code, call.number, [call.stack, *slots])}, ptr {call.stack}")
        code.jump(call.start)
        code.block, call.back.lines = call.back, []
        _restore_all(code, code.op(f"load i64, ptr {call.stack}"), [call.stack, *slots])
        call.back.lines += rest
    for block, successors in code.later_successors.items():
        block.successors = successors


def _add_locals(code: Code) -> None:
    """Put by, for `observe`, the open variables that the script has yet to read."""
    live = _live_names(code)
    for stop, after in code.pauses:
        code.block, words = stop, []
        for name, value, is_counter in code.locals[code.block]:
            if is_counter or value in live[after]:
                words += [str(name), _word_of(code, value, code.types.get(value, "i64"), (w.TRUE, w.FALSE))]
        code.store(_tuple_of(code, words), "%c", LOCALS_AT, ".locals")


def _add_pauses(code: Code) -> None:
    live = _live_names(code)
    alive = _in_slots(code, [sorted(live[after], key=_number) for _, after in code.pauses])
    start, entry, resume, restoring = code.blocks[0], code.new_block(), code.new_block(), []
    code.block = entry
    kept = code.load("%c", w.PAUSE_AT, ".pause")
    code.branch(code.op(f"icmp eq i64 {kept}, {w.NONE}", "i1"), start, resume)
    for number, ((stop, after), slots) in enumerate(zip(code.pauses, alive, strict=True)):
        code.block = stop
        code.store(_saved(code, number, slots), "%c", w.PAUSE_AT, ".pause")
        code.leave(str(w.NONE))
        code.block = code.new_block()
        restoring.append(code.block)
        _restore_all(code, kept, slots)
        code.jump(after)
    code.block = resume
    code.switch(code.load(kept, w.PARTS, "item"), restoring)
    code.blocks.insert(0, code.blocks.pop(code.blocks.index(entry)))


def keep_what_is_alive(code: Code) -> None:
    if code.locals:
        _add_locals(code)
    if code.calls:
        _add_calls(code)
    if code.pauses:
        _add_pauses(code)
    code.calls, code.pauses, code.locals = [], [], {}
