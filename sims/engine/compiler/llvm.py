"""LLVM, as llvmlite 0.44 (LLVM 15) and later versions offer it. Nothing here needs Numba."""

import os
import platform
import re
from functools import cache
from typing import Any

from llvmlite import binding

_engines: list[Any] = []  # code lives as long as its engine


@cache
def processor() -> tuple[str, str, str]:
    """What code is made for: the system, the processor and its features. Numba's variables choose another."""
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM can't tell on some systems
        features = ""
    # LLVM also calls a processor generic that is newer than itself. That one keeps its features, as it does in Numba.
    chosen = os.environ.get("NUMBA_CPU_NAME", "")
    features = os.environ.get("NUMBA_CPU_FEATURES", "" if chosen.lower() == "generic" else features)
    return binding.get_process_triple(), chosen or binding.get_host_cpu_name(), features


def _new_machine(level: int) -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    triple, name, features = processor()
    relocation = "static" if platform.machine().lower() in ("x86_64", "amd64") else "default"
    target = binding.Target.from_triple(triple)
    return target.create_target_machine(name, features, level, relocation, codemodel="jitdefault", jit=True)


machine = cache(_new_machine)


def _for_llvm_15(text: str) -> str:
    """Without the shorthands of later versions.

    >>> _for_llvm_15("%b = and <2 x i64> %a, splat (i64 7)")
    '%b = and <2 x i64> %a, <i64 7, i64 7>'
    """
    text = text.replace(" memory(none)", " readnone").replace(" memory(read)", " readonly")
    text = re.sub(r"(llvm\.stack(save|restore))\.p0", r"\1", text)
    splat = r"(<(\d+) x \w+>[^<\n]*?)splat \((.*?)\)"
    return re.sub(splat, lambda found: f"{found[1]}<{', '.join([found[3]] * int(found[2]))}>", text)


def parse(text: str) -> Any:
    """A module whose pointers are written `ptr`, in a context of its own."""
    if binding.llvm_version_info[0] > 15:
        context = binding.create_context()
    else:  # Numba's own context has typed pointers there
        context = binding.context.ContextRef(binding.ffi.lib.LLVMPY_ContextCreate(True))
        text = _for_llvm_15(text)
    module = binding.parse_assembly(text, context=context)
    module.triple, module.data_layout = machine(2).triple, str(machine(2).target_data)
    module.verify()
    for function in module.functions:  # LLVM would leave a null call. One that it knows gets attributes.
        if function.name.startswith("llvm.") and not list(function.attributes):
            raise NotImplementedError(f"This LLVM has no {function.name}.")
    return module


def optimise(module: Any, level: int, prune_references: bool = False, **tuning: bool) -> None:
    options = binding.create_pipeline_tuning_options(speed_level=level)
    for name, value in tuning.items():
        setattr(options, name, value)
    builder = binding.create_pass_builder(machine(max(level, 2)), options)
    passes = builder.getModulePassManager()
    if prune_references:
        passes.add_refprune_pass()
    passes.run(module, builder)


def object_file(module: Any, level: int) -> bytes:
    return bytes(machine(level).emit_object(module))


def load(code: bytes) -> Any:
    """An engine that holds an object file, so that no two share a symbol. It lasts for the life of the process."""
    empty = binding.parse_assembly("", context=binding.create_context())
    engine = binding.create_mcjit_compiler(empty, _new_machine(0))  # it takes the machine for its own
    engine.add_object_file(binding.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    return engine
