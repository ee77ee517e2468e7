PYTHON ?= python3
BIN := .venv/bin
# They start browsers, kernels or other Pythons.
SLOW := browser hosts/test_notebook.py hosts/test_site_build.py test_numpy_alone.py test_docs.py

.PHONY: run site test test-site quick lint bench

run: .venv/has-app
	$(BIN)/sgdviz

site: .venv/has-app
	$(BIN)/sgdviz site site
	$(BIN)/python -m http.server --bind 127.0.0.1 --directory site 8000

test: .venv/has-test
	$(BIN)/pytest -n 2 --dist loadfile

test-site: .venv/has-test
	HOSTS=site $(BIN)/pytest -n 2 --dist loadfile tests/browser

quick: .venv/has-test
	$(BIN)/pytest -n 2 $(addprefix --ignore tests/,$(SLOW))

lint: .venv/has-test .venv/has-lint node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	npm run --silent lint

bench: .venv/has-test .venv/has-bench
	$(BIN)/python -m benchmarks $(ONLY)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/has-app: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/has-%: pyproject.toml requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[$*]"
	touch $@

node_modules: package.json
	npm install --silent --no-audit --no-fund
	touch $@
