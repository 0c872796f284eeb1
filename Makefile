# Each target sets up what it needs in .venv. Choose the interpreter with PYTHON=python3.12.
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-bounds lint bands notebooks api

demo: .venv/.installed .venv/.kernels
	$(BIN)/nmftopics demo

test: .venv/.installed-dev .venv/.kernels
	$(BIN)/python -m pytest -n auto $(ARGS)

# The cache would serve unchecked code, so this pass starts with an empty one.
test-bounds: .venv/.installed-dev
	rm -rf .venv/bounds
	NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=.venv/bounds $(BIN)/python -m pytest -n auto \
		tests/core tests/generators tests/recovery -m "not long"

bands: .venv/.installed-dev .venv/.kernels
	$(BIN)/python tests/regression/test_bands.py $(ARGS)

notebooks: .venv/.installed-dev .venv/.kernels
	$(BIN)/python tests/test_notebooks.py

api: .venv/.installed
	$(BIN)/python docs/api.py

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("nmftopics needs Python 3.11 or newer; name one, as in: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/.installed

# Numba's disk cache misses edits to a function that a kernel calls from another file.
.venv/.kernels: $(addprefix nmftopics/,core/simd.py core/random.py core/jit.py recovery/gibbs/draw.py recovery/gibbs/layout.py) | $(BIN)/pip
	@find nmftopics -name '*.nb[ic]' -delete
	@touch $@
