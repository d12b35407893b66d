PYTHON ?= python3
BIN := .venv/bin
TRYON_DATA ?= ../shared/data

# Teaching the networks is tested on outside photos, so its large packages come only where those are.
TEACHING := $(if $(wildcard $(TRYON_DATA)/.),.venv/teaching-installed)

.PHONY: test system-packages

test: system-packages .venv/dev-installed $(TEACHING)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses 2 --dist loadfile

system-packages:
	@sh .ci/system-packages

.venv/dev-installed: pyproject.toml
	$(PYTHON) -c "import run_tryon; run_tryon.set_up()"
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@

.venv/teaching-installed: .venv/dev-installed
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable ".[teacher,networks]" torch==2.13.0
	touch $@
