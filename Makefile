PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
INSTALLED := .venv/installed
EXTENSION := vscode-extension
NODE_INSTALLED := $(EXTENSION)/node_modules/.package-lock.json
VSIX_SOURCES := $(wildcard lsp_server/killick/render/graph/page/* $(foreach depth,* */* */*/* */*/*/*, \
	lsp_server/killick/$(depth).py $(addprefix $(EXTENSION)/,src/$(depth) media/* walkthrough/* *.json)))

.PHONY: demo test bench lint vsix lint-extension

demo: $(INSTALLED)
	@$(BIN)/python -m tests.demo

test: lint
	$(BIN)/killick verify --dir .
	$(BIN)/pytest --numprocesses auto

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
