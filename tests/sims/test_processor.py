from llvmlite import binding

from sims.engine.compiler.llvm import processor


def test_a_processor_that_llvm_has_no_name_for_keeps_its_features(monkeypatch):
    for name in ("NUMBA_CPU_NAME", "NUMBA_CPU_FEATURES"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(binding, "get_host_cpu_name", lambda: "generic")
    assert processor.__wrapped__()[1:] == ("generic", binding.get_host_cpu_features().flatten())
    monkeypatch.setenv("NUMBA_CPU_NAME", "generic")
    assert processor.__wrapped__()[1:] == ("generic", "")
