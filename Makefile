PYTHON ?= python3
BIN := .venv/bin
STUBS := .venv/micropython-stubs

# Python compiles the few modules that are used sooner than pip compiles them all.
INSTALL := $(BIN)/pip install -q --no-compile
MAKEFLAGS += -j3

.PHONY: demo test pytest test-slow test-pico test-verilog lint setup

demo: $(BIN)/pacini
	$(BIN)/pacini demo

test: lint pytest

pytest: setup .venv/kernels-compiled
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n auto --dist worksteal -m "not slow"

test-slow: setup
	$(BIN)/pytest -q -n auto -m slow

# Needs three firmware images: see docs/internals/emulator.md.
test-pico: setup
	$(BIN)/pytest -q tests/pico

# Needs Icarus Verilog: see docs/internals/fpga.md.
test-verilog: setup
	$(BIN)/pytest -q tests/verilog/icarus

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports --no-cache --no-logo
	$(BIN)/mypy
	$(BIN)/mypy --config-file firmware/mypy.ini
	$(BIN)/mypy --config-file firmware/mypy-circuitpython.ini

setup: .venv/dev-installed $(STUBS) .venv/circuitpython-stubs .venv/umqtt .venv/mosquitto/installed

$(BIN)/pacini: pyproject.toml $(wildcard boards/*.toml)
	$(PYTHON) -m venv .venv
	$(INSTALL) -e .
	touch $@

.venv/dev-installed: $(BIN)/pacini
	$(INSTALL) -e '.[dev]'
	touch $@

# Otherwise each of pytest's workers would compile the same kernels at the same time.
.venv/kernels-compiled: .venv/dev-installed
	rm -rf $@.part
	$(BIN)/pacini demo -o $@.part > /dev/null
	rm -r $@.part
	touch $@

# mypy wants the standard library's stubs and the port's own in separate folders.
$(STUBS): | .venv/dev-installed
	rm -rf $@.part
	$(INSTALL) --target $@.part/port micropython-rp2-stubs==1.29.0.post1
	mv $@.part/port/stdlib $@.part/port/stubs $@.part
	mv $@.part $@

# On a search path, mypy wants them without the -stubs that their folders end in.
.venv/circuitpython-stubs: | .venv/dev-installed
	rm -rf $@.part
	$(INSTALL) --no-deps --target $@.part 'circuitpython-stubs==9.2.*'
	cd $@.part && for folder in *-stubs; do mv $$folder $${folder%-stubs}; done
	mv $@.part $@

# micropython-lib's release has no setup.py, which pip needs even to download it.
.venv/umqtt: | .venv/dev-installed
	rm -rf $@.part
	$(BIN)/unearth --download $@.part micropython-umqtt.simple==1.3.4 > /dev/null
	cd $@.part && tar xzf *.tar.gz
	mv $@.part/*/umqtt $@
	rm -r $@.part

.venv/mosquitto/installed: | .venv/dev-installed
	$(BIN)/python tools/install_broker.py $(@D)
	touch $@
