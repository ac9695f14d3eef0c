PYTHON ?= python3
BIN := .venv/bin
# Release 0.2.0, which the tests and the benchmarks run beside today's code.
RELEASE := be2e2b02d1ef070a041c0c84403c019d94bfc83a
# Named after the commit, so that another release is installed afresh.
RELEASED := .venv/release/installed-$(RELEASE)

# Tests and benchmarks start the program hundreds of times, which must not compile it each time.
unexport PYTHONDONTWRITEBYTECODE

# These drive browsers, other programs or several servers, and together take longer than the rest.
SYSTEM_TESTS := tests/web tests/faults tests/cluster tests/deploy tests/ledger/test_go.py \
	tests/rulesets/test_open_spiel.py \
	tests/ledger/test_faults.py tests/tournaments/test_faults.py tests/compatibility/test_programs.py
PYTEST := $(BIN)/pytest -n 3 --dist worksteal

.PHONY: demo test test-system lint schema bench faults

demo: .venv/installed
	@$(BIN)/highcard demo

test: .venv/installed-dev $(RELEASED)
	$(PYTEST) $(addprefix --ignore=,$(SYSTEM_TESTS))

test-system: .venv/installed-dev .venv/installed-reference $(RELEASED) clients/node_modules
	$(PYTEST) $(SYSTEM_TESTS)

lint: .venv/installed-dev clients/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	cd clients && npm run check

schema: .venv/installed-dev
	UPDATE_SCHEMA=1 $(BIN)/pytest tests/live/test_schema.py

bench: .venv/installed-bench $(RELEASED)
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

# Where it cannot be installed, the tests that need it skip.
.venv/installed-reference: .venv/installed-dev
	-$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[reference]'
	@touch $@

# Without npm, the test that drives Firefox skips.
clients/node_modules: clients/package.json
	@if command -v npm >/dev/null; then \
		cd clients && npm install --silent --no-audit --no-fund && touch node_modules; \
	fi

# Without git or the history there is nothing to install, and the tests that need it skip.
$(RELEASED): | $(BIN)/python
	@if git cat-file -e $(RELEASE) 2>/dev/null; then \
		$(PYTHON) -m venv --clear .venv/release && \
		git archive --prefix highcard/ --output .venv/release/source.tar.gz $(RELEASE) && \
		.venv/release/bin/python -m pip install --quiet --disable-pip-version-check \
			'.venv/release/source.tar.gz[postgres]' && \
		touch $@ .venv/release/installed; \
	fi
