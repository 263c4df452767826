"""Draws schematic.svg. The GPIOs and squares are the default config's, and the header pins wiring.yml's."""

# schemdraw leaves some constructors without annotations.
# mypy: allow-untyped-calls

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import chess
import schemdraw.elements as elm
import yaml

from boardctl.config import Config
from hardware.boards.design import Point
from hardware.sheet import PITCH, Pin, Sheet

HERE = Path(__file__).parent
BUILD = Config()
# TI's TCA9555 in TSSOP-24: P00 to P07 are legs 4 to 11, and P10 to P17 legs 13 to 20.
PORT_LEGS = {f"P{pin // 8}{pin % 8}": pin + 4 + pin // 8 for pin in range(16)}


def named(names: str) -> list[Pin]:
    """A module's pins, which have labels but no numbers."""
    return [None if name == "-" else (name, "") for name in names.split()]


def draw_pi(sheet: Sheet) -> None:
    header = yaml.safe_load((HERE / "wiring.yml").read_text(encoding="utf-8"))["connectors"]["PI"]
    legs = dict(zip(header["pinlabels"], header["pins"], strict=True))
    grounds = [
        str(leg) for leg, name in zip(header["pins"], header["pinlabels"], strict=True) if name == "GND"
    ]
    nets = {"3V3": "3V3", "GPIO2": "SDA", "GPIO3": "SCL", f"GPIO{BUILD.i2c.mux_reset}": "RESET"}
    buttons = {f"GPIO{gpio}": button.value for button, gpio in BUILD.buttons.pins.items()}
    buzzer = f"GPIO{BUILD.buzzer.pin}"
    right: list[Pin] = [(name, legs[name]) for name in nets]
    for name in (*buttons, buzzer):
        right += [None, (name, legs[name])]

    sheet.text((0, 1.6), "1. The Pi, buttons and buzzer", size=16)
    pi = sheet.chip((0, 0), 3, "Raspberry Pi", [], [*right, None, ("GND", "")])
    for pin, net in nets.items():
        sheet.net(pi[pin], net)
    rail = 9.5
    for pin, name in buttons.items():
        sheet.part(elm.Button(), pi[pin], (rail, pi[pin][1]), name)
        sheet.dot((rail, pi[pin][1]))
    y = pi[buzzer][1]
    sheet.part(elm.Resistor(), pi[buzzer], (6.5, y), "R2 330 Ω")
    sheet.part(elm.Crystal(), (6.5, y), (rail, y), "buzzer")
    sheet.dot((rail, y))
    foot = rail, pi["GND"][1]
    sheet.wire((rail, pi[next(iter(buttons))][1]), foot, pi["GND"])
    sheet.text((3.2, foot[1] + 0.25), ", ".join(sorted(grounds, key=int)), size=10)
    sheet.dot(foot)
    sheet.ground(foot)


def draw_hub(sheet: Sheet) -> None:
    sheet.text((13, 1.6), "2. The hub and display", size=16)
    channels = [f"S{line}{chip.channel}" for chip in BUILD.expanders for line in "DC"]
    title = f"TCA9548A module, 0x{BUILD.i2c.mux:02X}"
    mux = sheet.chip((17.5, 0), 3, title, named("VIN SDA SCL RST A0 A1 A2 GND"), named(" ".join(channels)))
    for pin, net in {"VIN": "3V3", "SDA": "SDA", "SCL": "SCL", "RST": "RESET"}.items():
        sheet.net(mux[pin], net, -1)
    tie_to_ground(sheet, [mux[pin] for pin in ("A0", "A1", "A2", "GND")])
    for name in channels:
        sheet.net(mux[name], name)
    sheet.part(elm.Resistor(), (14.8, -9), (14.8, -11.4), "R3\n10 kΩ")
    sheet.net((14.8, -9), "3V3", -1)
    sheet.net((14.8, -11.4), "RESET", -1)
    sheet.text((13, -12.8), "Most modules have R3 already.")

    title = f"{BUILD.display.chip} module, 0x{BUILD.display.address:02X}"
    display = sheet.chip((21, -9), 2.4, title, named("VCC SDA SCL GND"), [])
    for pin, net in {"VCC": "3V3", "SDA": "SDA", "SCL": "SCL"}.items():
        sheet.net(display[pin], net, -1)
    sheet.ground(display["GND"])


def tie_to_ground(sheet: Sheet, points: Sequence[Point]) -> None:
    sheet.wire(*points)
    for point in points[1:]:
        sheet.dot(point)
    sheet.ground(points[-1])


def draw_quadrant(sheet: Sheet) -> None:
    top = -18.0
    first = BUILD.expanders[0]
    sheet.text((0, top + 1.9), "3. A quadrant. Build four, with n from 0 to 3", size=16)
    left: list[Pin] = [("VCC", 24), None, None, None, ("SDA", 23), None, ("SCL", 22), None, ("INT", 1), None]
    left += [None, None, ("A0", 21), ("A1", 2), ("A2", 3), ("GND", 12)]
    chip = sheet.chip((10, top), 3, f"{first.chip}, 0x{first.address:02X}", left, list(PORT_LEGS.items()))

    supply = chip["VCC"][1]
    for pin, net in {"VCC": "3V3", "SDA": "SDn", "SCL": "SCn"}.items():
        sheet.wire(chip[pin], (1.5, chip[pin][1]))
        sheet.net((1.5, chip[pin][1]), net, -1)
    for x, pin, name in ((2.2, "SDA", "R4\n6.8 kΩ"), (4.6, "SCL", "R5\n6.8 kΩ")):
        sheet.part(elm.Resistor(), (x, supply), (x, supply - 2.4), name)
        sheet.wire((x, supply - 2.4), (x, chip[pin][1]))
        sheet.dot((x, supply))
        sheet.dot((x, chip[pin][1]))
    sheet.part(elm.Capacitor(), (7.2, supply), (7.2, supply - 1.8), "C2\n100 nF")
    sheet.dot((7.2, supply))
    sheet.ground((7.2, supply - 1.8))
    sheet.text((chip["INT"][0] - 0.2, chip["INT"][1]), "not connected", "right")
    tie_to_ground(sheet, [chip[pin] for pin in ("A0", "A1", "A2", "GND")])

    rail = 16.8
    for pin in PORT_LEGS:
        sheet.part(elm.SwitchReed(), chip[pin], (rail, chip[pin][1]))
    tie_to_ground(sheet, [(rail, chip[pin][1]) for pin in PORT_LEGS])
    sheet.text((15.3, top), "reeds", "center")
    sheet.text((14, top - 14.4), "Each reed drawn is a square's two, in parallel.")
    for column, expander in enumerate(BUILD.expanders):
        x = 18.2 + 1.6 * column
        sheet.text((x, top), f"n = {expander.channel}", "center")
        for pin, square in zip(PORT_LEGS, expander.squares, strict=True):
            assert square is not None
            sheet.text((x, chip[pin][1]), chess.square_name(square), "center")


def draw_leds(sheet: Sheet) -> None:
    top = -36.0
    sheet.text((0, top + 1.9), "4. The LEDs", size=16)
    jack = sheet.chip((1, top), 2, "5 V socket", [], named("centre - - - - - - - - - sleeve"))
    plus, minus, data = jack["centre"][1], jack["sleeve"][1], top - 4.8
    sheet.part(elm.Fuse(), jack["centre"], (6, plus), "F1 2 A")
    sheet.part(elm.Capacitor(polar=True), (6, plus), (6, plus - 1.6), "C1 1000 µF")
    sheet.dot((6, plus))
    sheet.ground((6, plus - 1.6))

    nano = sheet.chip((7.6, data + PITCH), 2.4, "Arduino Nano", named("- - USB"), named("D6 - GND"))
    sheet.net(nano["USB"], "Pi's USB", -1)
    sheet.wire(nano["GND"], (nano["GND"][0], minus))
    sheet.dot((nano["GND"][0], minus))
    pull_down, source = (11.3, data), (13.5, data)
    sheet.wire(nano["D6"], pull_down)
    sheet.part(elm.Resistor(), pull_down, (pull_down[0], minus), "R6\n10 kΩ")
    sheet.dot(pull_down)
    sheet.dot((pull_down[0], minus))
    sheet.part(elm.Resistor(), pull_down, source, "R1 470 Ω")
    last = len(BUILD.leds.order) - 1
    for x, index in ((14.2, 0), (17.8, 1), (22.5, last)):
        led = sheet.chip((x, data + PITCH), 2.0, "", named("DIN"), named("DO"))
        if index == last:
            sheet.add(elm.Line(ls=":").endpoints(source, led["DIN"]))
        else:
            sheet.wire(source, led["DIN"])
        source = led["DO"]
        middle = x + 1.0
        for edge, rail, name, above in ((data + PITCH, plus, "5V", 0.3), (data - PITCH, minus, "GND", -0.3)):
            sheet.wire((middle, edge), (middle, rail))
            sheet.text((middle + 0.15, edge + above), name, size=11)
            if index != last:
                sheet.dot((middle, rail))
        place = BUILD.leds.order[index]
        assert place is not None
        square = chess.square_name(place)
        sheet.text((middle - 0.2, data + 1.6), f"WS2812B\n{index + 1}, {square}", "right", 11)
    sheet.wire((6, plus), (middle, plus))
    sheet.wire(jack["sleeve"], (middle, minus))
    sheet.dot((6, minus))
    sheet.ground((6, minus))
    sheet.text((0, minus - 2), "Wires that end in the same name are joined. So are all grounds.")
    sheet.text((0, minus - 3.4), "This revision has not been built.")
    sheet.text((0, minus - 2.7), "Wires that cross without a dot are not joined.")


def schematic() -> bytes:
    sheet = Sheet()
    for draw in (draw_pi, draw_hub, draw_quadrant, draw_leds):
        draw(sheet)
    return bytes(sheet.drawing.get_imagedata("svg"))


if __name__ == "__main__":
    (HERE / "schematic.svg").write_bytes(schematic())
