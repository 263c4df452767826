"""The saved circuit boards, joined by their cables, against the config and a real Pi's header.

Nothing here reads the generator's pin tables. Pins are named by KiCad's symbols, and parts are found by
following copper, so a wrong table in the generator fails.
"""

import json
import math
import re
from collections import defaultdict

import chess
import pytest
from gpiozero.pins.pi import PiBoardInfo

from boardctl.config import load_config
from hardware.boards.saved import SavedBoard
from tests.hardware.pages import HARDWARE, read

SQUARE = 55
CONFIG = load_config(HARDWARE / "examples/pcb.toml")
HUB, QUADRANT = (SavedBoard(HARDWARE / f"pcb/{name}.kicad_pcb") for name in ("hub", "quadrant"))
BOARDS = {"hub": HUB} | dict.fromkeys(range(4), QUADRANT)
SENSING = json.loads(read("pcb/sensing.json"))
PINOUTS = json.loads(read("pcb/kicad-pinouts.json"))
# KiCad 6 has no symbol for these two. They are from TI's SLVS841F, and the display that the guide asks for.
PINOUTS["TPS2553"] = {"1": "IN", "2": "GND", "3": "EN", "4": "FAULT", "5": "ILIM", "6": "OUT"}
PINOUTS["SSD1306"] = dict(
    zip("1234", re.search(r"order \*\*(.*?)\*\*", read("pcb.md"))[1].split(), strict=True)
)
HEADER = {str(pad): pin.name for pad, pin in PiBoardInfo.from_revision(0x902120).headers["J8"].pins.items()}
PINOUTS["Pi Zero 2 W"], KICADS_HEADER = HEADER, PINOUTS["Pi Zero 2 W"]


def plug(quadrant):
    """The hub's header that lies over the silkscreen's name for this quadrant."""
    [at] = [label.at for label in HUB.labels if label.words.startswith(f"Q{quadrant} ")]
    headers = [part for part in HUB.parts.values() if part.value == "box header"]
    return min(headers, key=lambda part: math.dist(part.pad("5").at, at))


class Fitted:
    """One part in the whole machine. A quadrant's net that is on the cable goes by the hub's name for it."""

    def __init__(self, board, part):
        cable = {}
        if board != "hub":
            cable = {pad.net: ("hub", plug(board).pad(pad.number).net) for pad in QUADRANT.parts["J1"].pads}
        self.board, self.value, self.part = board, part.value, part
        self.nets = {}
        for pad in part.pads:
            if pad.number:
                name = PINOUTS[part.value][pad.number] if part.value in PINOUTS else pad.number
                net = cable.get(pad.net, pad.net and (board, pad.net))
                assert self.nets.setdefault(name, net) == net, f"the pads of {name} differ"

    def __getitem__(self, pin):
        return self.nets[pin]

    @property
    def at(self):
        left, near = 4 * SQUARE * (self.board % 2), 4 * SQUARE * (self.board // 2)
        return left + self.part.at[0], near + self.part.at[1]


PARTS = [Fitted(name, part) for name, board in BOARDS.items() for part in board.parts.values()]


def every(value):
    return [part for part in PARTS if part.value == value]


[PI], [MUX], [INLET], [LIMITER], [BUFFER] = map(
    every, ("Pi Zero 2 W", "TCA9548A", "USB-C", "TPS2553", "74AHCT1G125")
)
GND, V33, V5, LED_SUPPLY = PI["GND"], PI["3V3"], PI["5V"], LIMITER["OUT"]


def gpio(number):
    return PI[f"GPIO{number}"]


def beyond(net, value):
    """The nets at the other end of each such two-pin part on this net."""
    return [
        b for part in every(value) for a, b in ((part["1"], part["2"]), (part["2"], part["1"])) if a == net
    ]


def address(chip, base):
    return base + sum({GND: 0, V33: 1}[chip[f"A{bit}"]] << bit for bit in range(3))


def corner(square):
    return SQUARE * chess.square_file(square), SQUARE * chess.square_rank(square)


def test_two_sources_agree_on_the_pis_header():
    assert all(name in KICADS_HEADER[pad].split("/") for pad, name in HEADER.items())


def test_the_socket_is_the_mirror_of_the_pis_pins():
    # Seen from the Pi's top, pin 2 is a quarter turn anticlockwise from pin 3, about pin 1.
    (x, y), (x2, y2), (x3, y3) = (PI.part.pad(number).at for number in "123")
    assert not PI.part.on_back
    assert (x3 - x) * (y2 - y) - (y3 - y) * (x2 - x) == pytest.approx(-(2.54**2))


@pytest.mark.parametrize("quadrant", range(4))
def test_a_cable_joins_no_two_nets_that_either_board_keeps_apart(quadrant):
    pairs = {(pad.net, plug(quadrant).pad(pad.number).net) for pad in QUADRANT.parts["J1"].pads}
    assert len(pairs) == len({here for here, _ in pairs}) == len({there for _, there in pairs}) == 8
    assert all(all(pair) for pair in pairs)


def test_power_comes_through_the_fuse_and_the_leds_through_the_limiter():
    assert len({GND, V33, V5, LED_SUPPLY, INLET["VBUS"]} - {None}) == 5
    assert beyond(INLET["VBUS"], "3A") == [V5]
    assert (INLET["GND"], INLET["SHIELD"]) == (GND, GND)
    assert beyond(INLET["CC1"], "5.1k") == beyond(INLET["CC2"], "5.1k") == [GND]
    assert every("SMAJ5.0A")[0].nets == {"K": V5, "A": GND}
    assert [LIMITER[pin] for pin in ("IN", "EN", "GND")] == [V5, V5, GND]
    assert beyond(LIMITER["ILIM"], "20k") == [GND]


def test_every_supply_pin_has_its_supply_and_a_capacitor_beside_it():
    for value, pin, supply, ground in (
        ("TCA9555", "VCC", V33, "GND"),
        ("TCA9548A", "VCC", V33, "GND"),
        ("WS2812B", "VDD", LED_SUPPLY, "VSS"),
        ("74AHCT1G125", "VCC", LED_SUPPLY, "GND"),
        ("TPS2553", "IN", V5, "GND"),
    ):
        [pad] = [pad for pad, name in PINOUTS[value].items() if name == pin]
        for chip in every(value):
            assert (chip[pin], chip[ground]) == (supply, GND)
            near = [each for each in every("100nF") if each.board == chip.board and each["1"] == supply]
            assert min(math.dist(each.part.at, chip.part.pad(pad).at) for each in near) < 5
    for capacitor in every("100nF") + every("10uF"):
        assert capacitor["1"] in (V33, V5, LED_SUPPLY) and capacitor["2"] == GND


def test_the_mux_and_display_are_on_the_configs_bus():
    assert CONFIG.i2c.bus == 1 and CONFIG.display.channel is None
    assert (MUX["SDA"], MUX["SCL"], address(MUX, 0x70)) == (gpio(2), gpio(3), CONFIG.i2c.mux)
    assert MUX["~{RESET}"] == gpio(CONFIG.i2c.mux_reset)
    assert beyond(MUX["~{RESET}"], "10k") == beyond(gpio(CONFIG.i2c.interrupt), "10k") == [V33]
    assert every(CONFIG.display.chip)[0].nets == {"GND": GND, "VCC": V33, "SDA": gpio(2), "SCL": gpio(3)}


@pytest.mark.parametrize("wanted", CONFIG.expanders, ids=lambda chip: f"channel {chip.channel}")
def test_each_reed_lies_under_the_square_that_the_config_says(wanted):
    [chip] = [chip for chip in every(wanted.chip) if chip["SDA"] == MUX[f"SD{wanted.channel}"]]
    assert (chip["SCL"], address(chip, 0x20)) == (MUX[f"SC{wanted.channel}"], wanted.address)
    assert beyond(chip["SDA"], "5.1k") == beyond(chip["SCL"], "5.1k") == [V33]
    assert chip["~{INT}"] == gpio(CONFIG.i2c.interrupt)
    for pin, square in enumerate(wanted.squares):
        reeds = [reed for reed in every("reed") if reed["1"] == chip[f"P{pin // 8}{pin % 8}"]]
        x, y = (edge + SQUARE / 2 for edge in corner(square))
        assert sorted([reed.at[0] - x, reed.at[1] - y, 0] for reed in reeds) == sorted(SENSING["reeds"])
        for reed in reeds:
            first, *_, second = sorted(pad.at for pad in reed.part.pads)  # the holes
            assert (reed["2"], reed.part.on_back) == (GND, False)
            assert first[1] == second[1], "it must lie along the rank"
            assert (first[0] + second[0]) / 2 == pytest.approx(reed.part.at[0])
            assert second[0] - first[0] >= SENSING["length"] + 2 * 3, "a lead bends 3 mm from the glass"


def test_each_led_lies_under_the_square_that_the_config_says():
    assert (CONFIG.leds.driver, BUFFER["input line"], BUFFER["input inverted"]) == ("spi", gpio(10), GND)
    assert beyond(gpio(10), "10k") == [GND]
    net = BUFFER["tri_state line"]
    for index, square in enumerate(CONFIG.leds.order):
        if index % 16 == 0:
            [cable] = beyond(net, "100R")
            [net] = set(beyond(cable, "100R")) - {net}
            assert beyond(net, "10k") == [GND]
        [led] = [led for led in every(CONFIG.leds.chip) if led["DIN"] == net]
        assert (led.at, led.part.on_back) == (tuple(edge + 7 for edge in corner(square)), False)
        net = led["DOUT"]


def test_the_buttons_run_from_back_to_ok_and_the_buzzer_has_its_resistor():
    # They are on the back, where the left is the front's right.
    buttons = sorted(every("button"), key=lambda button: -button.part.at[0])
    pins = {button.value: pin for button, pin in CONFIG.buttons.pins.items()}
    wanted = [{"1": gpio(pins[name]), "2": GND} for name in ("back", "up", "down", "ok")]
    assert [button.nets for button in buttons] == wanted
    assert all(button.part.on_back for button in buttons)
    [driven] = beyond(gpio(CONFIG.buzzer.pin), "330R")
    assert beyond(driven, "buzzer") == [GND]


def test_no_other_pad_is_on_a_signal_and_only_unused_pins_are_free():
    on, free = defaultdict(list), defaultdict(set)
    for part in PARTS:
        for pin, net in part.nets.items():
            if net is None:
                free[part.value].add(pin)
            elif part.value != "box header" and net not in (GND, V33, V5, LED_SUPPLY):
                on[net].append(part.value)
    crowded = {net: len(parts) for net, parts in on.items() if len(parts) != 2}
    three = [gpio(2), gpio(3), gpio(10), gpio(CONFIG.i2c.mux_reset)]
    three += [chip[line] for chip in every("TCA9555") for line in ("SDA", "SCL")]
    three += [reed["1"] for reed in every("reed")]
    three += [led["DIN"] for led in every("WS2812B") if led.part.at == (7, 7)]
    chains_end = "hub", plug(3).pad("3").net
    assert crowded == dict.fromkeys(three, 3) | {gpio(CONFIG.i2c.interrupt): 6, chains_end: 1}
    used = {
        2,
        3,
        10,
        CONFIG.i2c.mux_reset,
        CONFIG.i2c.interrupt,
        CONFIG.buzzer.pin,
        *CONFIG.buttons.pins.values(),
    }
    assert free == {
        "Pi Zero 2 W": {f"GPIO{number}" for number in range(28) if number not in used},
        "TCA9548A": {f"S{line}{channel}" for line in "DC" for channel in range(4, 8)},
        "USB-C": {"D+", "D-", "SBU1", "SBU2"},
        "TPS2553": {"FAULT"},
    }


def test_each_pin_of_a_quadrants_header_has_its_net_printed_beside_it():
    for pad in QUADRANT.parts["J1"].pads:
        [label] = [label for label in QUADRANT.labels if label.words == f"{pad.number} {pad.net}"]
        assert min(QUADRANT.parts["J1"].pads, key=lambda other: math.dist(other.at, label.at)) == pad


def distance(at, segment):
    point, start, end = (complex(*each) for each in (at, segment.start, segment.end))
    along = min(1, max(0, ((point - start) / (end - start)).real))
    return abs(point - start - along * (end - start)) - segment.width / 2


@pytest.mark.parametrize(("board", "count"), [(HUB, 8), (QUADRANT, 4)], ids=["hub", "quadrant"])
def test_no_track_runs_under_a_screws_head(board, count):
    holed = [part for name, part in board.parts.items() if name.startswith("H") or part is PI.part]
    holes = [pad.at for part in holed for pad in part.pads if not pad.number]
    assert len(holes) == count
    assert {each.net for each in board.segments for at in holes if distance(at, each) < 3.5} == set()


@pytest.mark.parametrize("board", [HUB, QUADRANT], ids=["hub", "quadrant"])
def test_each_chip_has_a_1_printed_by_its_first_pin(board):
    ones = [label.at for label in board.labels if label.words == "1"]
    for chip in (part for name, part in board.parts.items() if name.startswith("U")):
        gap, nearest = min((math.dist(pad.at, at), pad.number) for pad in chip.pads for at in ones)
        assert nearest == "1" and gap < 2


@pytest.mark.parametrize("board", [HUB, QUADRANT], ids=["hub", "quadrant"])
def test_both_silkscreens_say_that_nothing_was_built(board):
    assert {label.on_back for label in board.labels if "has not been built" in label.words} == {False, True}
