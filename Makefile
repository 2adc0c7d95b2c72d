# Every target installs what it needs into .venv. The benchmarks also need their data: see docs/benchmarks.md.
PYTHON ?= python3
BIN := .venv/bin
INSTALL ?= $(BIN)/pip install --disable-pip-version-check

.PHONY: demo install test lint bench bench-speed weights

demo: install
	$(BIN)/macroreader demo

install: .venv/.installed

test: .venv/.installed-dev
	POLARS_MAX_THREADS=1 OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 \
		$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/.installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: install
	$(BIN)/python bench/quality.py $(ARGS)

bench-speed: .venv/.installed-dev
	$(BIN)/python bench/speed.py $(ARGS)

weights: .venv/.installed-dev
	$(BIN)/python bench/fit_weights.py $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "Python 3.11 or newer is needed. Name one, as in: make PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(INSTALL) --quiet --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(INSTALL) --quiet --editable '.[dev]'
	@touch .venv/.installed $@
