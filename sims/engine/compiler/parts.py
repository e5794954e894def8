"""One function's LLVM code, which is linked into programs and never run alone."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from llvmlite import binding
from numba.core import cgutils
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import cpu_target

# Numbers that a program is given when it is linked, so that one function's code serves general and tailored programs.
SEAT_COUNT = "known.seats"  # 0 if it isn't known
WRAPS_INDICES = "known.wraps"  # if 0, a negative index that isn't a constant is out of bounds


class Library(JITCodeLibrary):  # type: ignore[misc]
    """Numba's own would take in a copy of all that it calls, optimise that and make machine code of it."""

    inlined_size = 0  # of the calls in it
    writes_items = False  # whether it, or what it calls, writes single items of a state's arrays

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self.callees: list[Part] = []  # one for each call

    def finalize(self) -> None:
        self._finalized = True

    def add_as_written(self, module: Any) -> None:
        self._final_module = binding.parse_assembly(cgutils.normalize_ir_text(str(module)))

    def calls(self, part: "Part") -> None:
        self.add_linking_library(part.library)
        self.callees.append(part)
        self.inlined_size += part.size if part.inline else 0
        self.writes_items |= part.library.writes_items

    def _parts(self) -> list["Part"]:
        """All that it calls, however indirectly, each after all of its callers."""
        done = dict[Part, None]()

        def visit(library: Library) -> None:
            for part in library.callees:
                if part not in done:
                    visit(part.library)
                    done[part] = None

        visit(self)
        return list(reversed(done))

    def _worth_inlining(self, growth: int) -> dict["Library", str]:
        """The symbols of the larger functions whose further copies would add no more than `growth` instructions."""
        calls, chosen = Counter(self.callees), dict[Library, str]()
        for part in self._parts():
            if part.inline is None and part.size * (calls[part] - 1) <= growth:
                chosen[part.library] = part.symbol
            calls.update(part.library.callees * (calls[part] if part.inline or part.library in chosen else 1))
        return chosen

    def _marked_inline(self, symbol: str) -> Any:
        """Through its text, as older llvmlites can't add an attribute to a parsed function."""
        header = rf'^(define .*@"?{re.escape(symbol)}"?\(.*) {{$'
        return binding.parse_assembly(re.sub(header, r"\1 alwaysinline {", str(self._final_module), flags=re.MULTILINE))

    def linked(self, seats: int = 0, wraps_indices: bool = True, growth: int = 0) -> Any:
        """A new module that has this code and all that it calls, each once."""
        ours, numbas = [self], dict[Any, None]()
        for library in ours:  # the list grows as it is read
            for callee in library._linking_libraries:
                if not isinstance(callee, Library):
                    numbas[callee] = None
                elif callee not in ours:
                    ours.append(callee)
        module, inlined = self._final_module.clone(), self._worth_inlining(growth)
        for library in ours[1:]:
            code = library._marked_inline(inlined[library]) if library in inlined else library._final_module
            module.link_in(code, preserve=True)
        for library in numbas:  # last, as only what is called by then is taken from these
            module.link_in(library._get_module_for_linking(), preserve=True)
        known = {SEAT_COUNT: seats, WRAPS_INDICES: int(wraps_indices)}
        module.link_in(binding.parse_assembly("".join(f"@{name} = constant i64 {known[name]}\n" for name in known)))
        for name in known:
            module.get_global_variable(name).linkage = binding.Linkage.internal
        return module

    def _get_module_for_linking(self) -> Any:
        """For a caller that Numba compiles by itself, such as a function under `numba.njit`."""
        module = self.linked()
        for function in module.functions:
            if not function.is_declaration and function.linkage == binding.Linkage.external:
                function.linkage = binding.Linkage.linkonce_odr
        return module


@dataclass(frozen=True, eq=False)
class Part:
    symbol: str
    signature: Any
    library: Library
    can_fail: bool
    size: int  # in LLVM instructions, with all that is always inlined in it
    inline: bool | None  # None leaves it to each program

    @property
    def call_attributes(self) -> tuple[str, ...]:
        return () if self.inline is None else ("alwaysinline" if self.inline else "noinline",)

    def declared_in(self, module: Any) -> Any:
        kind = cpu_target.target_context.call_conv.get_function_type(self.signature.return_type, self.signature.args)
        return cgutils.get_or_insert_function(module, kind, self.symbol)
