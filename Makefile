# Uses the uv on PATH, or installs one into a private environment.
UV := $(shell command -v uv 2>/dev/null || echo .uv/bin/uv)
RUN := $(UV) run --frozen

.PHONY: run test lint bench

run: | $(UV)
	$(RUN) --no-dev studyapp

test: | $(UV)
	$(RUN) pytest -n auto

lint: | $(UV)
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy --strict studyapp solvers

bench: | $(UV)
	$(RUN) python -m benchmarks

.uv/bin/uv:
	python3 -m venv .uv
	.uv/bin/pip install --quiet uv
