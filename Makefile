# Each target sets up what it needs in .venv. Pass options on with: make run ARGS="--hard"
# To choose the Python that .venv is made from: make run PYTHON=path
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt -e

BOARDS := nyt nyt-hard nyt-strict classic classic-hard played
rules_nyt-hard := --hard
rules_nyt-strict := --strict
rules_classic := --words classic
rules_classic-hard := --words classic --hard
rules_played := --secrets played

.PHONY: run quick test figures lint bench results $(BOARDS:%=board-%)

run: .venv/installed
	@$(BIN)/arena run $(ARGS)

# Lint, and the tests that start no process or browser.
quick: lint
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest -p quick -m "not browser" --numprocesses auto $(ARGS)

# The tests start many Pythons. Where those may not write bytecode, each would compile arena.
# Some tests only wait, so four at once are quickest even on two cores. numpy's own threads
# would only take time from them.
test: .venv/installed-dev
	@$(BIN)/python -m compileall -q arena
	@sh .ci/find-browser $(BIN)/python
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 4 --dist loadgroup $(ARGS)

figures: .venv/installed-dev
	$(BIN)/python -m pytest --numprocesses auto benchmarks $(ARGS)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python benchmarks/commands.py $(ARGS)

results: .venv/installed-dev $(BOARDS:%=board-%)
	$(BIN)/arena leaderboard results/nyt.json.gz --update README.md --out docs/leaderboard.svg

$(BOARDS:%=board-%): board-%: .venv/installed
	$(BIN)/arena run $(rules_$*) --rounds 50 --save results/$*.json.gz
	$(BIN)/arena leaderboard results/$*.json.gz --out results/$*.md

$(BIN)/pip:
	@$(if $(PYTHON),set -- $(PYTHON),python=$$(sh .ci/find-python) && set -- $$python) \
		&& version=$$("$$@" --version) && echo "Making .venv with $$* ($$version)" >&2 \
		&& "$$@" -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing arena in .venv" >&2
	@$(INSTALL) .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	@echo "Installing arena and its development tools in .venv" >&2
	@$(INSTALL) '.[dev]'
	@touch $@ .venv/installed
