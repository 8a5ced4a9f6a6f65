PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALLED := .venv/installed
EXTENSION := vscode-extension
NODE_INSTALLED := $(EXTENSION)/node_modules/.package-lock.json
VSIX_SOURCES := $(wildcard lsp_server/killick/render/graph/page/* $(foreach depth,* */* */*/* */*/*/*, \
	lsp_server/killick/$(depth).py $(addprefix $(EXTENSION)/,src/$(depth) media/* walkthrough/* *.json)))

SLOW := $(wildcard $(addprefix tests/,editors turns windows durability graph/test_page.py \
	robustness/test_fuzz.py robustness/test_agreement.py hosts/test_sdk_client.py test_install.py))
# Where .ci/run installs Wine and the other programs.
PROGRAMS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/killick-ci
PYTEST := $(BIN)/pytest --numprocesses auto

.PHONY: demo test test-slow compiled bench lint vsix lint-extension

demo: $(INSTALLED)
	@$(BIN)/python -m tests.demo

test: lint compiled
	$(BIN)/killick verify --dir .
	$(PYTEST) $(addprefix --ignore=,$(SLOW))

test-slow: compiled
	$(PYTEST) $(SLOW)
	tests/windows/run $(PROGRAMS)

# The tests start killick thousands of times, and Python may have been told to write no bytecode.
compiled: $(INSTALLED)
	@$(BIN)/python -m compileall -q lsp_server

# For example: make bench BENCH='--rows hook verify --sizes 1000'
bench: $(INSTALLED)
	@$(BIN)/python -m tests.benchmarks.speed $(BENCH)

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

$(INSTALLED): pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	@touch $@

# The VS Code extension needs Node.js and npm as well.
vsix: dist/killick.vsix

lint-extension: $(NODE_INSTALLED)
	cd $(EXTENSION) && npm run --silent lint

dist/killick.vsix: $(INSTALLED) $(NODE_INSTALLED) $(VSIX_SOURCES)
	rm -rf $(EXTENSION)/dist
	$(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir $(EXTENSION)/dist .
	mkdir -p dist
	cd $(EXTENSION) && npm run --silent package -- --out ../$@

$(NODE_INSTALLED): $(EXTENSION)/package-lock.json
	cd $(EXTENSION) && npm ci
