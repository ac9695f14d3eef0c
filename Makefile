PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint schema bench faults

demo: .venv/installed
	@$(BIN)/highcard demo

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist worksteal

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd clients && npm install --no-audit --no-fund && npm run check

schema: .venv/installed-dev
	UPDATE_SCHEMA=1 $(BIN)/pytest tests/live/test_schema.py

bench: .venv/installed-bench
	@$(BIN)/python -m benchmarks $(ARGS)

faults: .venv/installed
	@$(BIN)/python -m benchmarks.faults $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev,postgres]'
	@touch $@ .venv/installed

.venv/installed-bench: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[bench,postgres]'
	@touch $@ .venv/installed
