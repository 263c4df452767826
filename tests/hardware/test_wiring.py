"""The pin tables, the wiring source and the drawings say what default.toml and the firmware say."""

import json
import re

import chess
import pytest
import yaml
from gpiozero.pins.pi import PiBoardInfo

from boardctl.config import default_text, parse_config
from boardctl.mock.led_controller import FIRMWARE
from hardware.schematic import PORT_LEGS, schematic
from tests.hardware.pages import ROOT, read, table, words_in

CONFIG = parse_config(default_text())
WIRING = yaml.safe_load(read("wiring.yml"))
PARTS = WIRING["connectors"]
ZERO_2_W = 0x902120
HEADER = {number: pin.name for number, pin in PiBoardInfo.from_revision(ZERO_2_W).headers["J8"].pins.items()}
GPIOS = {
    ("HUB", "SDA"): ("i2c.bus", {1: 2}[CONFIG.i2c.bus]),
    ("HUB", "SCL"): ("i2c.bus", {1: 3}[CONFIG.i2c.bus]),
    ("HUB", "RST"): ("i2c.mux_reset", CONFIG.i2c.mux_reset),
    ("BUZZER", "plus"): ("buzzer.pin", CONFIG.buzzer.pin),
    **{("BUTTONS", key.value): (f"buttons.{key.value}", pin) for key, pin in CONFIG.buttons.pins.items()},
}


def wires():
    for start, _, end in WIRING["connections"]:
        [(source, pins)], [(target, ends)] = start.items(), end.items()
        yield from (((source, pin), (target, other)) for pin, other in zip(pins, ends, strict=True))


def feeding(part):
    return {pin: source for source, (target, pin) in wires() if target == part}


FROM_PI = {end: pin for (part, pin), end in wires() if part == "PI"}


def test_the_header_pins_are_a_real_pis():
    assert PARTS["PI"]["pinlabels"] == [HEADER[pin] for pin in PARTS["PI"]["pins"]]


def test_the_pi_is_wired_as_the_config_says():
    power = {("HUB", "VIN"): "3V3"}
    power |= dict.fromkeys([("HUB", "GND"), ("BUTTONS", "common"), ("BUZZER", "minus")], "GND")
    signals = {end: f"GPIO{gpio}" for end, (_, gpio) in GPIOS.items()}
    assert {end: HEADER[pin] for end, pin in FROM_PI.items()} == power | signals
    assert len(set(FROM_PI.values())) == len(FROM_PI)


def test_the_header_table_lists_those_wires():
    rows = table("pins.md", "Header pin")
    assert len(rows) == len(FROM_PI)
    for row in rows:
        part, pin = row["Goes to"].split(",")[0].split()
        end = part.upper(), pin
        assert (int(row["Header pin"]), row["Name"]) == (FROM_PI[end], HEADER[FROM_PI[end]])
        assert row["Config key"].strip("`") == GPIOS.get(end, [""])[0]


def test_each_chip_is_on_its_channel_at_its_address():
    hub, *rows = table("pins.md", "Part")
    assert PARTS["HUB"]["type"].endswith(f"{hub['Chip']} at {hub['Address']}")
    assert int(hub["Address"], 16) == CONFIG.i2c.mux
    for row, chip in zip(rows, [CONFIG.display, *CONFIG.expanders], strict=True):
        name = row["Part"].upper()
        data, clock = ("SDA", "SCL") if chip.channel is None else (f"SD{chip.channel}", f"SC{chip.channel}")
        assert list(row.values())[1:] == [chip.chip, f"0x{chip.address:02X}", f"Hub {data}", f"Hub {clock}"]
        assert PARTS[name]["type"] == f"{chip.chip} at 0x{chip.address:02X}"
        pins = {"VCC": "VIN", "GND": "GND", "SDA": data, "SCL": clock}
        assert feeding(name) == {pin: ("HUB", source) for pin, source in pins.items()}


@pytest.mark.parametrize("chip", CONFIG.expanders, ids=lambda chip: f"Q{chip.channel}")
def test_each_square_is_on_its_pin(chip):
    drawn = words_in(read("schematic.svg"))
    squares = [chess.square_name(square) for square in chip.squares]
    column = drawn.index(f"n = {chip.channel}") + 1
    assert drawn[column : column + 16] == squares
    assert PARTS[f"Q{chip.channel}"]["notes"] == f"32 reeds, {min(squares)} to {max(squares)}"


def test_the_expanders_legs_are_those_of_kicads_symbol():
    symbol = json.loads(read("pcb/kicad-pinouts.json"))["TCA9555"]
    assert [symbol[str(leg)] for leg in PORT_LEGS.values()] == list(PORT_LEGS)


def test_the_leds_snake_as_the_config_says():
    a, b, c, d, last = (chess.square_name(CONFIG.leds.order[led]) for led in (0, 7, 8, 15, 63))
    assert f"{a} to {b}, {c} to {d}, and so on to {last}." in read("pins.md")


def test_the_leds_data_comes_from_the_firmwares_pin():
    [pin] = re.findall(r"#define DATA _BV\(P(D\d)\)", (ROOT / "firmware/strip.c").read_text())
    assert feeding("LEDS")["DIN"] == ("NANO", pin)
    assert f"{pin} to DIN" in read("build.md")
    assert pin in words_in(read("schematic.svg"))


def test_the_fuse_feeds_the_leds_and_carries_the_firmwares_cap():
    assert (feeding("LEDS")["5V"], feeding("F1")) == (("F1", 1), {1: ("JACK", "centre")})
    amps = float(PARTS["F1"]["type"].split()[1])
    assert FIRMWARE.cap_ma <= 0.75 * amps * 1000
    assert f"| The most that the firmware allows | {FIRMWARE.cap_ma:,} mA |" in read("power.md")
    assert f"F1 is {amps:g} A" in read("power.md")


def test_the_wiring_diagram_is_drawn_from_todays_source():
    def label(part, pin):
        return f"PI:{pin}:{HEADER[pin]}" if part == "PI" else f"{part}:{pin}"

    drawn = words_in(read("wiring.svg"))
    # Each wire is written as its start, its colour and its end.
    joined = set(zip(drawn, drawn[2:], strict=False))
    for start, end in wires():
        if "pins" in PARTS[start[0]] and "pins" in PARTS[end[0]]:
            assert (label(*start), label(*end)) in joined, "run make -C hardware"
    for part in PARTS.values():
        assert {part["type"], *part.get("notes", "").splitlines()} <= set(drawn), "run make -C hardware"


def test_the_schematic_is_drawn_from_todays_source():
    assert words_in(read("schematic.svg")) == words_in(schematic()), "run make -C hardware"


def test_the_schematics_parts_are_on_the_list_with_the_same_values():
    listed = [row["Part"] for row in table("parts.md", "Part")]
    values = re.findall(r"\b([RCF]\d) ([\d.]+ \S+)", " ".join(words_in(read("schematic.svg"))))
    assert len(values) == 9
    for name, value in values:
        assert any(name in part.split(":")[0] and f" {value}" in part for part in listed), name
