# Blender's Python module has wheels for 3.11, so that one is preferred.
PYTHON ?= $(shell for each in python3.11 python3; do $$each -c '' 2>/dev/null && echo $$each && break; done)
BIN := .venv/bin
WORKERS ?= 2

.PHONY: run test setup lint libraries

run: setup
	@$(BIN)/director $(if $(SCENE),"$(SCENE)")

# A worker a core, and so a thread each. The tests start many processes, which compiled modules make quicker.
test: setup
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 LP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= \
		$(BIN)/pytest -n $(WORKERS) --dist loadgroup --no-loadscope-reorder $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: libraries .venv/installed

libraries:
	@sh scripts/system-libraries.sh

.venv/installed: pyproject.toml constraints.txt
	@$(or $(PYTHON),python3) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "director needs Python 3.11 or later: make run PYTHON=/path/to/python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	@touch $@
