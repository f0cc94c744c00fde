# The range in pyproject.toml. 3.12 comes last, since Blender's module has no wheel for it.
IN_RANGE := import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))
PYTHON ?= $(shell for each in python3.11 python3.13 python3.12 python3 python; do \
	$$each -c '$(IN_RANGE)' 2>/dev/null && echo $$each && break; done)
NO_PYTHON := director needs Python 3.11, 3.12 or 3.13: make run PYTHON=/path/to/python3.11
BIN := .venv/bin
WORKERS ?= 2

.PHONY: run test setup lint libraries

run: setup
	@$(BIN)/director $(if $(SCENE),"$(SCENE)")

# A worker a core, and so a thread each. The tests start many processes, which compiled modules make quicker.
# glibc keeps the memory of freed arrays, instead of asking the kernel for it again and again.
test: setup
	OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 LP_NUM_THREADS=1 PYTHONDONTWRITEBYTECODE= \
		MALLOC_MMAP_THRESHOLD_=33554432 MALLOC_TRIM_THRESHOLD_=268435456 \
		$(BIN)/pytest -n $(WORKERS) --dist loadgroup --no-loadscope-reorder $(ARGS)

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

setup: libraries .venv/installed

libraries:
	@sh scripts/system-libraries.sh

# A .venv whose Python is gone or out of range is made afresh.
.venv/installed: pyproject.toml constraints.txt
	@$(BIN)/python -c '$(IN_RANGE)' 2>/dev/null || { \
		$(or $(PYTHON),false) -c '$(IN_RANGE)' || { echo '$(NO_PYTHON)' >&2; exit 1; }; \
		$(or $(PYTHON),false) -m venv --clear .venv; }
	@test -x $(BIN)/pip || $(BIN)/python -m ensurepip --default-pip
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	@touch $@
