# Each target sets up what it needs in .venv. Choose the interpreter with PYTHON=python3.12.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo lab test test-bounds test-lowest lint bands notebooks api

demo: .venv/.installed
	$(BIN)/nmftopics demo

# It opens in notebooks/ but serves the whole checkout, so that links to docs/ work.
lab: .venv/.installed-lab
	$(BIN)/jupyter lab --ip=127.0.0.1 --LabApp.default_url=/lab/tree/notebooks $(ARGS)

test: .venv/.installed-dev
	$(BIN)/python -m pytest -n auto $(ARGS)

test-bounds: .venv/.installed-dev
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m pytest -n auto \
		tests/core tests/generators tests/recovery -m "not long"

# The lowest versions that pyproject.toml allows must run the commands and read every format.
LOWEST := .venv/lowest
test-lowest: .venv/.installed-dev
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(BIN)/uv pip install --quiet --python $(LOWEST)/bin/python --resolution lowest-direct \
		--editable '.[anndata,excel,parquet]' 'pytest>=8' 'hypothesis>=6.100'
	NUMBA_CACHE_DIR=$(LOWEST)/cache $(LOWEST)/bin/nmftopics demo --out $(LOWEST)/out
	NUMBA_CACHE_DIR=$(LOWEST)/cache $(LOWEST)/bin/python -m pytest \
		tests/test_tour.py tests/io/test_cells.py

bands: .venv/.installed-dev
	$(BIN)/python tests/regression/test_bands.py $(ARGS)

notebooks: .venv/.installed-dev
	$(BIN)/python tests/test_notebooks.py

api: .venv/.installed
	$(BIN)/python docs/api.py

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python docs/check_docstrings.py

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("nmftopics needs Python 3.11 or newer; name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/.installed

.venv/.installed-lab: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[lab]'
	@touch $@ .venv/.installed
