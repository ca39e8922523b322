PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test bench docs

run: .venv/.run
	@$(BIN)/sigtui

test: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest -q -n auto --maxprocesses 4

bench: .venv/.bench
	$(BIN)/python -m benchmarks

docs: .venv/.run
	$(BIN)/python -m sigtui.views.reference > docs/parameters.md

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e .
	@$(BIN)/python -m compileall -q engine sigtui
	@touch $@

.venv/.dev .venv/.bench: .venv/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install -q -e ".[$*]"
	@$(BIN)/python -m compileall -q engine sigtui
	@touch $@ .venv/.run
