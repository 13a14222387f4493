PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/pip install
PYTEST := OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile
BIOME := npx --yes @biomejs/biome@2.6.12

.PHONY: run test test-long pytest lint format

run: .venv/installed
	$(BIN)/translab serve

test: lint pytest

pytest: .venv/installed
	$(PYTEST) -m "not long"

test-long: .venv/installed
	$(PYTEST) -m long

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
ifneq ($(CI)$(shell command -v npx),)
	$(BIOME) check --error-on-warnings
else
	@echo "JavaScript and CSS are not checked: Biome needs npx, which comes with Node.js."
endif

format: .venv/installed
	$(BIN)/ruff format .
	$(BIOME) check --write

.venv/installed: requirements.txt pyproject.toml
	$(PYTHON) -m venv .venv
	$(INSTALL) --requirement requirements.txt
	mkdir -p .venv/source && ln -sfn ../.. .venv/source/translab
	touch $@
