PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n 2 --dist loadgroup

.PHONY: first report lab lint quick quick-tests test slow slow-tests newest-python wheel docs findings benchmark peers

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
	$(MAKE) --no-print-directory --jobs 2 lint quick-tests

quick-tests: .venv/.dev
	$(BIN)/pytest --quick -q -rfE

test: lint
	$(PYTEST) -m "not slow"

slow: slow-tests
	$(MAKE) --no-print-directory --jobs 2 newest-python wheel

slow-tests: .venv/.dev
	$(PYTEST) -m slow

newest-python:
	.ci/newest-python

wheel: .venv/.dev
	.ci/wheel

docs: .venv/.base
	$(BIN)/python -m scripts.game_tables
	$(BIN)/python -m scripts.reference

findings: .venv/.base
	$(BIN)/python -m tests.pins.findings

benchmark: .venv/.base
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.everyday
	$(BIN)/python -m benchmarks.against_release

peers: .venv/.peers
	$(BIN)/python -m benchmarks.peers

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.base: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@
