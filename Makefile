# Each target installs and starts what it needs. CKAN=2.11 chooses the older release.
CKAN ?= 2.12
PYTHON ?= python3
VENV ?= .venv-$(CKAN)
BIN = $(abspath $(VENV))/bin
export PATH := $(BIN):$(PATH)
# Imports take three times as long without bytecode.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo stop check test test-portals lint bench messages install

demo: install
	@$(BIN)/python -m scripts.stack demo

stop:
	@for python in .venv*/bin/python; do [ ! -x "$$python" ] || exec "$$python" -m scripts.stack stop; done

# Needs no service, and takes under a minute.
check: lint
	$(BIN)/pytest -q -p no:ckan -p no:ckan_fixtures -m "not slow"

test: lint
	scripts/install-browser $(VENV)
	$(BIN)/pytest -p no:ckan -p no:ckan_fixtures
	$(BIN)/pytest tests/plugin

# What CKAN's own 2.11 image runs: that release on Python 3.10.
# The commands' tests need a newer click than it allows.
test-portals: install
	$(MAKE) install CKAN=2.11 VENV=.venv-2.11 PYTHON="$$($(BIN)/python -m scripts.stack python 3.10)"
	scripts/install-browser .venv-2.11
	PATH="$(abspath .venv-2.11)/bin:$$PATH" && pytest -p no:ckan -p no:ckan_fixtures --ignore tests/cli && pytest tests/plugin

lint: install
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# CORPUS is the labelled corpus, with serve-portal beside it; the rows that need it are skipped without it.
bench: install
	$(BIN)/python -m benchmarks $(if $(CORPUS),--corpus "$(CORPUS)")

# Brings the translators' template and catalogues into step with the source.
messages: install
	$(BIN)/python -m scripts.messages

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml setup.py scripts/install
	PYTHON="$(PYTHON)" scripts/install $(VENV) $(CKAN)
	touch $@
