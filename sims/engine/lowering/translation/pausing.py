"""Makes a script's function stop at a question, and go on from there when it is next called.

What is alive at a pause is kept in a tuple in the state, after the number of the pause.
"""

import re
from collections import defaultdict

from sims.engine.lowering.machine import words as w
from sims.engine.lowering.translation.code import Block, Code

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


def _as_word(code: Code, slot: str) -> str:
    kind = code.types[slot]
    value = code.op(f"load {kind}, ptr {slot}", kind)
    if kind == "double":
        box = code.allocate(16, w.FLOAT_HEAD, 0)
        code.store(code.op(f"bitcast double {value} to i64"), box, w.BITS, "bits")
        return box
    return code.op(f"select i1 {value}, i64 8, i64 0") if kind == "i1" else value


def _restore(code: Code, slot: str, word: str) -> None:
    kind = code.types[slot]
    if kind == "double":
        word = code.op(f"bitcast i64 {code.load(word, w.BITS, 'bits')} to double", kind)
    elif kind == "i1":
        word = code.op(f"icmp ne i64 {word}, 0", kind)
    code.block.lines.append(f"store {kind} {word}, ptr {slot}")


def add_pauses(code: Code) -> None:
    live = _live_names(code)
    alive = [sorted(live[after], key=lambda name: int(name[2:])) for _, after in code.pauses]
    slots = _move_to_slots(code, list(dict.fromkeys(name for names in alive for name in names if name[1] == "v")))
    start, entry, resume = code.blocks[0], code.new_block(), code.new_block()
    code.block = entry
    kept, cases = code.load("%c", w.PAUSE_AT, ".pause"), []
    code.branch(code.op(f"icmp eq i64 {kept}, {w.NONE}", "i1"), start, resume)
    for number, ((stop, after), names) in enumerate(zip(code.pauses, alive, strict=True)):
        code.block = stop
        words = [str(8 * number), *(_as_word(code, slots.get(name, name)) for name in names)]
        saved = code.allocate(16 + 8 * len(words), w.TUPLE_HEAD, 8 * len(words))
        for place, word in enumerate(["0", *words]):
            code.store(word, saved, w.HASH + 8 * place, "item")
        code.store(saved, "%c", w.PAUSE_AT, ".pause")
        code.leave(str(w.NONE))
        code.block = code.new_block()
        cases.append(f"i64 {8 * number}, label %{code.block.label}")
        for place, name in enumerate(names, 1):
            _restore(code, slots.get(name, name), code.load(kept, w.PARTS + 8 * place, "item"))
        code.jump(after)
    code.block = resume
    resume.end = f"switch i64 {code.load(kept, w.PARTS, 'item')}, label %{code.failure.label} [{' '.join(cases)}]"
    code.blocks.insert(0, code.blocks.pop(code.blocks.index(entry)))
