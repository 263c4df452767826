"""Draws felt-area.svg, and writes the hand-wired build's sensing.json."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from hardware import felt
from hardware.boards.dimensions import Grid
from hardware.drawing import Circle, Line, Shape, Text, rectangle, write_svg
from hardware.field import MAGNET_MM, OFFSET_MM, REED_MM, SQUARE_MM
from hardware.sensing import Sensing, hand_wired

WIRED = hand_wired(SQUARE_MM)
PANELS = {
    "One reed": replace(WIRED, magnet=MAGNET_MM, reeds=((OFFSET_MM, 0),)),
    "Hand-wired": WIRED,
    "Circuit boards": Grid(55).sensing,
}
PITCH, STEP = 66, 0.25  # between panels, and between the strokes that shade them
LANDINGS_CIRCLE = 0.5  # across, in squares: 19 landings in 20, at a scatter of 0.1 along each axis


def shading(sensing: Sensing, middle: float, layer: str, least: float) -> Iterator[Line]:
    """A stroke for each run of places where a reed has this much field."""
    steps = np.arange(-sensing.square / 2, sensing.square / 2, STEP)
    for y in steps:
        closed = felt.strongest(sensing, steps + 1j * y) >= least
        changes = np.flatnonzero(np.diff(closed, prepend=False, append=False))
        for start, end in (steps[0] + STEP * changes).reshape(-1, 2):
            yield Line(layer, ((middle + start, y), (middle + end, y)))


def shapes() -> Iterator[Shape]:
    for index, (name, sensing) in enumerate(PANELS.items()):
        middle = index * PITCH
        for layer, least in zip(("MAYBE_FELT", "FELT"), sensing.closes, strict=True):
            yield from shading(sensing, middle, layer, least)
        yield rectangle("GRID", (middle, 0), sensing.square, sensing.square)
        yield from (rectangle("GRID", (middle + x, y), REED_MM, 2.2) for x, y in sensing.reeds)
        yield Circle("PARTS", (middle, 0), LANDINGS_CIRCLE * sensing.square)
        yield Text(name, (middle, 31), 4)
        yield Text("{:g} mm square, {} × {} mm magnet".format(sensing.square, *sensing.magnet), (middle, -33))
    yield Text(
        "Where a piece's centre is felt, from above. Green: by every reed of 10 to 15 AT. Pale: by some.",
        (PITCH, -41),
    )
    yield Text(
        "19 landings in 20 fall inside the circle. Calculated; this revision has not been built.",
        (PITCH, -46),
    )


def write(folder: Path) -> None:
    write_svg(folder / "felt-area.svg", list(shapes()), (-33, -50), (2 * PITCH + 33, 38))
    (folder / "sensing.json").write_text(WIRED.json(), encoding="utf-8")


if __name__ == "__main__":
    write(Path(__file__).parent)
