# Uses the uv on PATH, or installs one into a private environment.
UV := $(shell command -v uv 2>/dev/null || echo .uv/bin/uv)
RUN := $(UV) run --no-sync

.PHONY: run test lint bench

run: .venv/app
	@$(RUN) studyapp

test: .venv/tools
	$(RUN) pytest -n auto

lint: .venv/tools
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy --strict studyapp solvers

bench: .venv/tools
	$(RUN) python -m benchmarks

# Compiling now spares the first start, and the first solver, several seconds.
.venv/app: pyproject.toml uv.lock | $(UV)
	$(UV) sync --frozen --compile-bytecode --inexact --no-dev
	touch $@

.venv/tools: pyproject.toml uv.lock | $(UV)
	$(UV) sync --frozen --compile-bytecode
	touch $@

.uv/bin/uv:
	python3 -m venv .uv
	.uv/bin/python -m pip install --quiet uv
