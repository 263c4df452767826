# `make` draws the hand-wired build again, and `make boards` the circuit boards and their case.
# With SQUARE=57, `make template` and `make boards` write in build/.

BIN := ../.venv/bin
READY := ../.venv/.drawings
PAPER ?= a4
export PYTHONPATH := $(abspath ..)
# ezdxf writes some of a file in the order of a set.
export PYTHONHASHSEED := 0

.PHONY: all template boards

all: $(READY)
	@command -v dot >/dev/null || { echo "Graphviz is missing: sudo apt install graphviz" >&2; exit 1; }
	$(BIN)/wireviz --format s wiring.yml
	$(BIN)/python schematic.py
	$(BIN)/python template.py --square 55
	$(BIN)/python felt_area.py

template: $(READY)
	@test -n "$(SQUARE)" || { echo "Give a square's side in mm: make template SQUARE=57" >&2; exit 1; }
	@$(BIN)/python template.py --square "$(SQUARE)" $(if $(OFFSET),--offset "$(OFFSET)") --paper "$(PAPER)" --out build

boards: $(READY)
	@../tools/need-packages kicad kicad-footprints kicad-symbols gerbv
	@$(BIN)/python -m hardware.boards --square "$(or $(SQUARE),55)" --out $(if $(SQUARE),build/pcb,pcb)

$(READY): ../pyproject.toml
	@$(MAKE) --no-print-directory -C .. .venv/bin/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '..[drawings]'
	@touch $@
