# Every target sets up what it needs in .venv, at the versions in constraints.txt.
PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

.PHONY: demo test check e2e bench digests growth clean

demo: .venv/.base
	$(BIN)/python examples/demo.py

test: .venv/.with-test
	$(BIN)/python -m pytest

check: .venv/.with-test .venv/.with-check
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# This and the two below install kubectl, helm, etcd and kube-apiserver with micromamba.
e2e: .venv/.with-test .venv/.with-e2e
	$(BIN)/python -m pytest tests/e2e

bench: .venv/.base
	$(BIN)/python benchmarks/race.py --json race.json
	$(BIN)/python benchmarks/fork.py
	$(BIN)/python benchmarks/rollout.py
	$(BIN)/python benchmarks/allocation.py
	$(BIN)/python benchmarks/catalog.py
	$(BIN)/python benchmarks/policies.py
	$(BIN)/python benchmarks/webhook.py

digests: .venv/.base
	folder=$$(mktemp -d) && trap 'tools/real-cluster down $$folder; rm -r $$folder' EXIT && \
	$(BIN)/python tools/derive_digests.py "$$(tools/real-cluster up $$folder)" \
		"$$(tools/real-cluster tools)/kube-apiserver" adapters/file/digests
	layout=$$($(BIN)/python tools/derive_template_layout.py "$$(tools/real-cluster tools)/kube-apiserver") && \
	printf '%s\n' "$$layout" >domain/controllers/template_layout.py

growth: .venv/.base
	$(BIN)/python benchmarks/growth.py
	$(BIN)/python benchmarks/leaks.py
	$(BIN)/python benchmarks/opening.py

clean:
	rm -rf .venv dist .mypy_cache .ruff_cache .pytest_cache .import_linter_cache .hypothesis

.venv/.base: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) -e .
	$(BIN)/python -m compileall -q domain ports adapters app
	touch $@

.venv/.with-%: .venv/.base
	$(INSTALL) -e '.[$*]'
	touch $@
