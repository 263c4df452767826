"""A board's schematic: every part, with the net on each of its pins."""

# schemdraw leaves some constructors without annotations.
# mypy: allow-untyped-calls

from __future__ import annotations

import math

import schemdraw.elements as elm

from hardware.boards import catalogue
from hardware.boards.design import UNBUILT, Design, PlacedPart, Point
from hardware.sheet import PITCH, Pin, Sheet

COLUMNS, COLUMN_WIDTH = 4, 10.5
# By a reference's letters.
SYMBOLS = {"R": elm.Resistor, "C": elm.Capacitor, "F": elm.Fuse, "SW": elm.Button, "BZ": elm.Crystal}


def draw_two_pins(sheet: Sheet, part: PlacedPart, corner: Point) -> float:
    x, y = corner
    if part.component is catalogue.SUPPRESSOR:
        symbol = elm.Zener().reverse()  # its first pin is the cathode
    elif part.component is catalogue.REED:
        symbol = elm.SwitchReed()
    else:
        symbol = SYMBOLS[part.reference.rstrip("0123456789")]()
    ends = (x, y - 0.3), (x + 3.6, y - 0.3)
    sheet.part(symbol, *ends, f"{part.reference} {part.component.value}")
    for end, net, side in zip(ends, part.nets.values(), (-1, 1), strict=True):
        sheet.net(end, net, side)
    return 1.6


def draw_box(sheet: Sheet, part: PlacedPart, corner: Point) -> float:
    pads: dict[str, list[str]] = {}
    for pad, name in part.component.pins.items():
        pads.setdefault(name, []).append(pad)
    pins: list[Pin] = [(name, each[0] if len(each) == 1 else "") for name, each in pads.items()]
    half = math.ceil(len(pins) / 2)
    ends = sheet.chip(corner, 3.6, f"{part.reference} {part.component.value}", pins[:half], pins[half:])
    for name, net in part.nets.items():
        sheet.net(ends[name], net, -1 if ends[name][0] < corner[0] else 1)
    height = PITCH * (half + 1)
    for name, each in pads.items():
        if len(each) > 1:
            height += 0.45
            sheet.text((corner[0], corner[1] - height), f"{name}: {', '.join(each)}", size=10)
    return height + 1.6


def schematic(design: Design) -> bytes:
    sheet = Sheet()
    sheet.text((-2.5, 3), f"boardctl {design.name}. {UNBUILT}", size=18)
    sheet.text(
        (-2.5, 2), "Wires that end in the same name are joined. A pin with no name at its end is free."
    )
    depths = [0.0] * COLUMNS
    for part in sorted(design.parts, key=lambda part: (-len(part.component.pins), part.component.value)):
        column = depths.index(min(depths))
        draw = draw_two_pins if len(part.component.pins) == 2 else draw_box
        depths[column] += draw(sheet, part, (column * COLUMN_WIDTH, -depths[column]))
    return bytes(sheet.drawing.get_imagedata("svg"))
