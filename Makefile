# Blender's Python module has wheels for 3.11, so that one is preferred.
PYTHON ?= $(shell for each in python3.11 python3; do $$each -c '' 2>/dev/null && echo $$each && break; done)
BIN := .venv/bin

.PHONY: run test setup lint libraries

run: setup
	@$(BIN)/director $(if $(SCENE),"$(SCENE)")

test: setup
	$(BIN)/pytest $(ARGS)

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
