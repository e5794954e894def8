PYTHON ?= python3
BIN := .venv/bin
SIDE_BY_SIDE := $(MAKE) --no-print-directory --jobs 2
PYTEST := $(BIN)/pytest -n 2 --dist loadgroup
# The tests start hundreds of processes, each of which would parse all of the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: first report lab lint quick quick-tests test usual-tests slow slow-tests newest-python colab wheel docs findings benchmark peers

first: .venv/.base
	$(BIN)/balance report catrina --effort quick --out reports

report: .venv/.base
	$(BIN)/balance report --all --out reports

lab: .venv/.lab
	$(BIN)/jupyter lab --allow-root --ServerApp.root_dir=. notebooks/tour.ipynb

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

quick: .venv/.dev
	$(SIDE_BY_SIDE) lint quick-tests

quick-tests: .venv/.dev
	$(BIN)/pytest --quick -q -rfE

test: .venv/.dev
	$(SIDE_BY_SIDE) lint usual-tests

usual-tests: .venv/.dev
	$(PYTEST) -m "not slow"

slow: slow-tests
	$(SIDE_BY_SIDE) colab newest-python wheel

slow-tests: .venv/.dev
	$(PYTEST) -m slow

newest-python colab wheel: .venv/.dev
	.ci/$@

docs: .venv/.base
	$(BIN)/python -m scripts.game_tables
	$(BIN)/python -m scripts.reference

findings: .venv/.base
	$(BIN)/python -m tests.pins.findings

benchmark: .venv/.base
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.everyday
	$(BIN)/python -m benchmarks.against_release
	$(BIN)/python -m benchmarks.after_an_edit

peers: .venv/.peers
	$(BIN)/python -m benchmarks.peers

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# uv is several times as fast, but knows nothing of pip's settings.
.venv/.dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv pip install --quiet --python .venv --editable ".[dev]" || $(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

.venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
