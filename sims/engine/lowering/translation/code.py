"""One LLVM function, as text."""

import itertools
from dataclasses import dataclass, field

from sims.engine.lowering.machine import words as w

RESULT = "{i64, i1}"  # a word, and whether the function failed
LIKELY, UNLIKELY = ", !prof !1", ", !prof !2"
CONSTANTS = "%k"  # their address
MOST_CALLS_DEEP = 900  # Python stops at about 1,000
INLINED_UP_TO = 250  # lines
_FIRST_REGION = 3


@dataclass(eq=False)
class Block:
    label: str
    lines: list[str] = field(default_factory=list)
    end: str = "unreachable"
    successors: list["Block"] = field(default_factory=list)


@dataclass(frozen=True)
class Call:
    """A function's call of itself, which leaves `block` for `start` and comes `back`."""

    block: Block
    start: Block
    back: Block
    stack: str
    number: int
    first_name: int


class Regions:
    """Parts of memory that never overlap, such as lengths and items. Knowing them, LLVM keeps more in registers."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}

    def tag(self, name: str) -> str:
        return f", !tbaa !{self._numbers.setdefault(name, _FIRST_REGION + 2 * len(self._numbers))}"

    def metadata(self) -> str:
        lines = ['!0 = !{!"words"}', '!1 = !{!"branch_weights", i32 2000, i32 1}']
        lines.append('!2 = !{!"branch_weights", i32 1, i32 2000}')
        for number in self._numbers.values():
            lines.append(f"!{number} = !{{!{number + 1}, !{number + 1}, i64 0}}")
            lines.append(f'!{number + 1} = !{{!"region {number}", !0, i64 0}}')
        return "\n".join(lines)

    def allocator(self) -> str:
        """`@take` gives the word of a new object of some bytes."""
        top = self.tag("top")
        return f"""
define internal i64 @take(ptr %c, i64 %size) alwaysinline nounwind {{
  %top.at = getelementptr i8, ptr %c, i64 {w.TOP}
  %end.at = getelementptr i8, ptr %c, i64 {w.END}
  %top = load i64, ptr %top.at{top}
  %end = load i64, ptr %end.at{top}
  %next = add i64 %top, %size
  %fits = icmp ule i64 %next, %end
  br i1 %fits, label %bump, label %spill{LIKELY}
bump:
  store i64 %next, ptr %top.at{top}
  br label %done
spill:
  %spilled = call coldcc i64 @spill(ptr %c, i64 %size)
  br label %done
done:
  %address = phi i64 [%top, %bump], [%spilled, %spill]
  %word = add i64 %address, 1
  ret i64 %word
}}
define internal coldcc i64 @spill(ptr %c, i64 %size) noinline cold nounwind {{
  %address = call i64 @machine.spill(ptr %c, i64 %size)
  ret i64 %address
}}"""


class Code:
    """Values are named %v and slots %s. Whatever crosses from one block to another is a word, an i1 or a double."""

    def __init__(self, regions: Regions) -> None:
        self.regions, self._numbers = regions, itertools.count()
        self.blocks: list[Block] = []
        self.types: dict[str, str] = {}
        self.slots: list[str] = []
        self.pauses: list[tuple[Block, Block]] = []  # where a script stops, and where it goes on
        self.locals: dict[Block, list[tuple[int, str, bool]]] = {}  # a name, its value, and whether it counts rounds
        self.calls: list[Call] = []
        self.stacks: set[str] = set()
        self.later_successors: dict[Block, list[Block]] = {}  # of the returns from those calls
        self.block = self.new_block()
        self.failure = self.new_block()
        # While it does something, LLVM keeps it apart from the return, and other paths needn't carry a flag.
        self.failure.lines.append("store volatile i8 0, ptr %failed")
        self.failure.end = f"ret {RESULT} {{i64 0, i1 true}}"

    def new_block(self) -> Block:
        self.blocks.append(Block(f"b{next(self._numbers)}"))
        return self.blocks[-1]

    def name(self, kind: str) -> str:
        self.types[name := f"%v{next(self._numbers)}"] = kind
        return name

    def next_number(self) -> int:
        return next(self._numbers)

    def slot(self, kind: str, is_stack: bool = False) -> str:
        self.types[name := f"%s{next(self._numbers)}"] = kind
        self.stacks.update([name] * is_stack)
        self.slots.append(name)
        return name

    def op(self, text: str, kind: str = "i64") -> str:
        self.block.lines.append(f"{(name := self.name(kind))} = {text}")
        return name

    def address(self, base: str, offset: int | str) -> str:
        pointer = base if base == "%c" else self.op(f"inttoptr i64 {base} to ptr", "ptr")
        return self.op(f"getelementptr i8, ptr {pointer}, i64 {offset}", "ptr")

    def load(self, base: str, offset: int | str, region: str, bits: int = 64) -> str:
        value = self.op(f"load i{bits}, ptr {self.address(base, offset)}{self.regions.tag(region)}", f"i{bits}")
        return value if bits == 64 else self.op(f"zext i{bits} {value} to i64")

    def load_constant(self, base: str, offset: int | str) -> str:
        return self.op(f"load i64, ptr {self.address(base, offset)}, !invariant.load !{{}}")

    def store(self, value: int | str, base: str, offset: int | str, region: str, bits: int = 64) -> None:
        value = value if bits == 64 else self.op(f"trunc i64 {value} to i{bits}", f"i{bits}")
        self.block.lines.append(f"store i{bits} {value}, ptr {self.address(base, offset)}{self.regions.tag(region)}")

    def allocate(self, size: int | str, head: int, length: int | str) -> str:
        word = self.op(f"call i64 @take(ptr %c, i64 {size})")
        self.store(head, word, w.FLAGS, "head", 32)
        self.store(length, word, w.LENGTH, "length", 32)
        return word

    def jump(self, target: Block) -> None:
        self.block.end, self.block.successors = f"br label %{target.label}", [target]

    def branch(self, bit: str, yes: Block, no: Block, odds: str = "") -> None:
        self.block.end, self.block.successors = f"br i1 {bit}, label %{yes.label}, label %{no.label}{odds}", [yes, no]

    def switch(self, word: str, targets: list[Block], for_later: bool = False) -> None:
        cases = " ".join(f"i64 {8 * number}, label %{target.label}" for number, target in enumerate(targets))
        self.block.end = f"switch i64 {word}, label %{self.failure.label} [{cases}]"
        if for_later:
            self.later_successors[self.block] = targets

    def leave(self, word: str) -> None:
        self.block.end = f"ret {RESULT} {self.op(f'insertvalue {RESULT} zeroinitializer, i64 {word}, 0', RESULT)}"

    def text(self, signature: str, may_be_inlined: bool) -> str:
        is_small = may_be_inlined and sum(len(block.lines) for block in self.blocks) <= INLINED_UP_TO
        lines = [f"define internal {RESULT} {signature} nounwind {'alwaysinline' * is_small} {{"]
        lines += [
            f"%failed = getelementptr i8, ptr %c, i64 {w.DRAWN}",
            f"%k.at = getelementptr i8, ptr %c, i64 {w.CONSTANTS}",
        ]
        lines.append(f"{CONSTANTS} = load i64, ptr %k.at{self.regions.tag('constants')}")
        for slot in self.slots:  # they start as numbers, so that the collector never meets a stray word
            lines += [f"{slot} = alloca {self.types[slot]}", f"store {self.types[slot]} zeroinitializer, ptr {slot}"]
        lines.append(f"br label %{self.blocks[0].label}")
        for block in self.blocks:
            lines += [f"{block.label}:", *block.lines, block.end]
        return "\n".join([*lines, "}"])
