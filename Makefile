# Every target makes .venv from the lock file when it needs to.
#   make test PYTHON=python3.13   makes .venv with that interpreter
#   make test PY=python           uses an environment of your own, such as conda's, as it is
#   make run JOBS=2               limits a sweep to two notebooks at a time
#   make test WORKERS=0           runs the tests in one process
#   make notebooks ONLY="05 06"   re-executes some of the notebooks; test-notebooks takes ONLY too
#   make side-results FROM=DIR    takes the side studies' sweeps from DIR, not results/

PYTHON ?= python3
PY = .venv/bin/python
READY = $(if $(filter command line,$(origin PY)),,.venv/.installed)
SWEEP = $(PY) -m alnb sweep $(if $(JOBS),--jobs $(JOBS))
INSTALL = .venv/bin/python -m pip install
WORKERS = auto
PYTEST = $(PY) -m pytest -q --numprocesses $(WORKERS) --maxprocesses 4
NBVAL = $(PYTEST) --dist loadfile --no-loadscope-reorder --nbval --nbval-current-env
UV = build/uv/bin/uv
LOCKED_EXTRAS = cluster dev lab skactiveml
TESTS = tests/test_table*.py $(patsubst %,tests/test_%.py,compare_command campaign leaks encoding rank \
	classifiers linear store_formats sweep_report regression assessment_zone skactiveml_adapter)

.PHONY: help run study side-studies side-results lab notebooks site test test-notebooks test-slow \
	test-newest test-oldest test-unlocked lint lock

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' Makefile | awk -F'|' '{printf "make %-16s%s\n", $$1, $$2}'

run: $(READY) ## Sweep the quick preset into results/quick, and print the findings
	$(SWEEP) --preset quick --out results/quick

study: $(READY) ## Sweep the paper's grid three times over into results/paper
	$(SWEEP) data/study/study.yaml --out results/paper

side-studies: $(READY) ## Sweep the side studies that data/ lacks into results/, then side-results
	$(PY) -m tools.side_results --sweep $(FROM)

side-results: $(READY) ## Publish finished side sweeps; remake data/power
	$(PY) -m tools.side_results $(FROM)

lab: $(READY) ## Open the notebooks in JupyterLab
	$(PY) -m jupyterlab notebooks

notebooks: $(READY) ## Execute the notebooks' .py sources, and rewrite the .ipynb files and figures/
	$(PY) tools/execute.py $(ONLY)

site: $(READY) node_modules/.installed ## Build the pages, slides and student copies in site/
	$(PY) -m tools.site

test: $(READY) ## Run the fast tests, and every notebook against its stored outputs
	$(NBVAL) notebooks/*.ipynb tests

test-notebooks: $(READY) ## Run only the notebooks against their stored outputs
	$(NBVAL) $(if $(ONLY),$(ONLY:%=notebooks/%*.ipynb),notebooks/*.ipynb)

test-slow: $(READY) node_modules/.installed ## Test signals, Dask, the wheel, the browser and other settings
	$(PYTEST) --dist loadgroup -m slow

test-newest: ## Run TESTS on the newest libraries, as an install without the lock file gets them
	$(MAKE) test-unlocked VERSION='>=3.12,<3.15' RESOLUTION=highest

test-oldest: ## Run TESTS on the lower bounds in pyproject.toml
	$(MAKE) test-unlocked VERSION=3.11 RESOLUTION=lowest-direct ALLOW='-W default::DeprecationWarning'

test-unlocked: override PY = build/$(RESOLUTION)/bin/python
test-unlocked: $(UV)
	$(UV) venv --quiet --clear --python '$(VERSION)' build/$(RESOLUTION)
	$(UV) pip install --quiet --python $(PY) --resolution $(RESOLUTION) --only-binary :all: \
		--requirement pyproject.toml --extra skactiveml
	$(UV) pip install --quiet --python $(PY) --editable . openpyxl pytest pytest-xdist
	NUMBA_CACHE_DIR=$(CURDIR)/build/$(RESOLUTION)/numba $(PYTEST) $(ALLOW) $(TESTS)

lint: $(READY) ## Run ruff and mypy
	$(PY) -m ruff check .
	$(PY) -m ruff format --check .
	$(PY) -m mypy

lock: $(UV) ## Bring requirements.lock into step with pyproject.toml, keeping the pins that still fit
	$(UV) pip compile --quiet pyproject.toml $(LOCKED_EXTRAS:%=--extra %) --universal \
		--python-version 3.11 --no-header --no-annotate --output-file requirements.lock

$(UV):
	$(PYTHON) -m venv build/uv
	build/uv/bin/python -m pip install --quiet uv

.venv/.installed: requirements.lock pyproject.toml
	@test -x .venv/bin/pip || $(PYTHON) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' || \
		{ echo "alnb needs Python 3.11 to 3.14. Name one: make PYTHON=python3.12 ..." >&2; exit 1; }
	test -x .venv/bin/pip || $(PYTHON) -m venv .venv
	@echo "Installing the packages in requirements.lock. The first time takes a minute or two."
	$(INSTALL) --quiet --no-deps --requirement requirements.lock
	$(INSTALL) --quiet --no-deps --editable .
	touch $@

node_modules/.installed: package.json
	@command -v npm >/dev/null || \
		{ echo "The site takes MathJax and reveal.js from npm. Install Node.js first." >&2; exit 1; }
	npm install --no-package-lock --ignore-scripts --no-audit --no-fund
	touch $@
