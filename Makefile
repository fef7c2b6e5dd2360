# Each target installs what it lacks on Debian and Ubuntu. See scripts/install-packages.
.PHONY: bench build demo package python web test soak sanitize tsan fuzz lint format clean
# The targets share a build folder, and Ninja already uses every core.
.NOTPARALLEL:

# npm writes this file last.
NODE_MODULES = web/node_modules/.package-lock.json

# Debian's packages are for its own Python, which may not be the first on PATH. `make python PYTHON=...` takes another.
PYTHON = $(if $(wildcard /etc/debian_version),/usr/bin/python3,python3)
WITH_PYTHON = -DHEADWATER_PYTHON=ON -DPython_EXECUTABLE="$$(command -v $(PYTHON))"

build:
	@scripts/install-packages build
	cmake --preset release
	cmake --build --preset release --target headwater_cli

demo: build
	build/bin/headwater bake examples/valley.toml --out out/valley
	@echo "Open out/valley/report.html in a browser."

package:
	@scripts/install-packages build package
	cmake --preset release
	cmake --build --preset release --target headwater_installed
	cpack --config build/CPackConfig.cmake -B build/package

python:
	@scripts/install-packages build python
	cmake --preset release $(WITH_PYTHON)
	cmake --build --preset release --target headwater_python
	@echo "Use it with: PYTHONPATH=$(CURDIR)/build/python $(PYTHON)"

# The renderer behind scripts/render.
web: web/dist/main.js
	@scripts/install-packages browser

$(NODE_MODULES): web/package-lock.json
	@scripts/install-packages node
	cd web && npm ci --include=dev

web/dist/main.js: $(NODE_MODULES) web/package.json $(shell find web/src -type f)
	cd web && npm run --silent build

test: web
	@scripts/install-packages build python pytest shells
	cmake --preset release $(WITH_PYTHON)
	cmake --build --preset release
	ctest --preset release --parallel $$(getconf _NPROCESSORS_ONLN)
	cd web && npm test

# `make bench JOBS="stages noise"` runs only those. See docs/performance.md.
bench: build
	cmake --build --preset release --target headwater_bench
	$(PYTHON) -B bench/speed/run.py $(JOBS)

# `make soak WORLDS=200` is a shorter run. See docs/guarantees.md.
WORLDS = 10000
soak: build
	cmake --build --preset release --target headwater_soak
	build/bin/headwater_soak --count $(WORLDS)

sanitize tsan:
	@scripts/install-packages build shells
	cmake --preset $@
	cmake --build --preset $@
	ctest --preset $@ --parallel $$(getconf _NPROCESSORS_ONLN)

# Damaged files for each reader. `make fuzz INPUTS=50000 SEED=5000` goes on from where the default stops.
INPUTS = 5000
SEED = 0
fuzz:
	@scripts/install-packages build
	cmake --preset sanitize
	cmake --build --preset sanitize --target headwater_tests
	HEADWATER_FUZZ_INPUTS=$(INPUTS) HEADWATER_FUZZ_SEED=$(SEED) ctest --preset fuzz --parallel $$(getconf _NPROCESSORS_ONLN)

# `make lint FILES=src/io/recipe_file.cpp` gives clang-tidy only those files.
# It has a build folder of its own, since clang cannot read GCC's precompiled headers.
lint: $(NODE_MODULES)
	@scripts/install-packages build python format lint
	cmake --preset edit -B build/lint -DCMAKE_DISABLE_PRECOMPILE_HEADERS=ON $(WITH_PYTHON)
	PYTHON=$(PYTHON) scripts/lint $(FILES)

format: $(NODE_MODULES)
	@scripts/install-packages format
	scripts/sources | xargs clang-format-19 -i
	cd web && npm run --silent format

clean:
	rm -rf build web/dist web/node_modules
