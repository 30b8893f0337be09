PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint lock

demo: .venv/.runtime
	$(BIN)/xiaoban demo $(ARGS)

test: .venv/.dev
	$(BIN)/pytest -n 4 --dist worksteal $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Needs uv. The pins hold for every platform and for Python 3.11 and later.
lock:
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml -o requirements.txt
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate pyproject.toml --extra dev \
		-c requirements.txt -o requirements-dev.txt

.venv/.runtime: pyproject.toml requirements.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements.txt -c requirements-dev.txt -e ".[demo]"
	touch $@

.venv/.dev: .venv/.runtime requirements-dev.txt
	$(BIN)/pip install -q -r requirements-dev.txt
	touch $@
