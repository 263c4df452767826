"""The board under 16 squares. Its front faces up, and its origin is the outer corner of its own a1."""

from __future__ import annotations

from collections.abc import Iterator

from hardware.boards import catalogue as use
from hardware.boards.design import UNBUILT, Design, Label, PlacedPart, Point, Track, between
from hardware.boards.dimensions import Grid

# The order of the expander's pins, and of the LEDs along their chain.
SQUARES = [(file, rank) for rank in range(4) for file in range(4)]
PORTS = [f"P{pin // 8}{pin % 8}" for pin in range(16)]
EDGE = 1  # left free, so that neighbours do not touch
RAIL_DROP = 4  # of a rank's supply track below its LEDs
VDD_ASIDE, CAPACITOR_ASIDE = 2.45, 6.5


def square_parts(grid: Grid) -> Iterator[PlacedPart]:
    for index, square in enumerate(SQUARES):
        number = index + 1
        x, y = grid.led(*square)
        nets = {"VDD": "LED5V", "VSS": "GND", "DIN": f"DATA{index}", "DOUT": f"DATA{number}"}
        reeds = grid.reeds(*square)
        for count, at in enumerate(reeds, start=index * len(reeds) + 1):
            yield between(f"SW{count}", use.REED, at, PORTS[index], "GND")
        yield PlacedPart(f"D{number}", use.LED, (x, y), nets, 180)
        yield between(f"C{number}", use.C100N, (x + CAPACITOR_ASIDE, y - 1), "LED5V", "GND", 90)


def shared_parts(grid: Grid, expander: Point, header: Point) -> list[PlacedPart]:
    x, y = expander
    first, last = grid.led(0, 0), grid.led(3, 3)
    nets = {name: name for name in (*PORTS, "SDA", "SCL", "INT")}
    nets |= {"VCC": "3V3"} | dict.fromkeys(("GND", "A0", "A1", "A2"), "GND")
    return [
        PlacedPart("U1", use.EXPANDER, (x, y), nets, 90),
        between("C17", use.C100N, (x - 6, y + 2), "3V3", "GND", -90),
        between("C18", use.C10U, (header[0] + 6, header[1] + 7), "LED5V", "GND", 90),
        between("R1", use.R5K1, (header[0] - 9, header[1] + 5), "3V3", "SDA"),
        between("R2", use.R5K1, (header[0] - 9, header[1] + 8), "3V3", "SCL"),
        between("R3", use.R100, (first[0] - 2, first[1] + 6), "DATA0", "DIN"),
        between("R4", use.R10K, (first[0] - 2, first[1] + 9), "DATA0", "GND"),
        between("R5", use.R100, (last[0] + 5, last[1] + 5), "DATA16", "DOUT"),
        PlacedPart(
            "J1", use.BOX_HEADER, header, {name: name for name in use.BOX_HEADER.pins.values()}, 180, True
        ),
    ]


def supply(grid: Grid, header: Point) -> Iterator[Track]:
    """A comb: one track up the right edge, and one along each rank."""
    trunk = 4 * grid.square - 3.5
    rails = [grid.led(0, rank)[1] - RAIL_DROP for rank in range(4)]
    feeds = header[1], header[1] + 2.54
    yield Track("LED5V", 2.5, tuple((trunk, y) for y in sorted((*rails, *feeds))))
    yield Track("LED5V", 1.5, ("J1.2", (trunk, feeds[0])))
    yield Track("LED5V", 1.5, ("J1.4", (header[0] + 6, feeds[1]), (trunk, feeds[1])))
    yield Track("LED5V", 1, ((header[0] + 6, feeds[1]), "C18.1"))
    for pad, y in (("J1.5", header[1] + 5.08), ("J1.9", header[1] + 10.16)):
        yield Track("GND", 1.2, (pad, (header[0] - 6, y)), on_back=True)  # out into the open fill
    for rank, y in enumerate(rails):
        taps = []
        for file in range(4):
            for letter, aside in (("D", VDD_ASIDE), ("C", CAPACITOR_ASIDE)):
                taps.append((grid.led(file, rank)[0] + aside, y))
                yield Track("LED5V", 0.6, (taps[-1], f"{letter}{4 * rank + file + 1}.1"))
        yield Track("LED5V", 1.5, (*taps, (trunk, y)))


def labels(grid: Grid, expander: Point, header: Point) -> Iterator[Label]:
    size = grid.square
    yield Label("1", (expander[0] - 4.9, expander[1] - 3.6), 1)
    for on_back in (False, True):
        yield Label(f"boardctl quadrant, {size:g} mm squares", (2 * size, size - 8), 2.5, on_back)
        yield Label(UNBUILT, (2 * size, size - 13), 2.5, on_back)
        yield Label("This edge towards White", (2 * size, 14), 2, on_back)
    for port, (file, rank) in zip(PORTS, SQUARES, strict=True):
        yield Label(port, ((file + 0.5) * size, (rank + 0.5) * size), 1.5)
    for x, y in grid.standoffs(4):
        yield Label("spacer", (x - 13, y), 1.5)
    for pad, name in use.BOX_HEADER.pins.items():
        row, column = divmod(int(pad) - 1, 2)
        yield Label(f"{pad} {name}", (header[0] - 8 + 18 * column, header[1] + 2.54 * row), 1, on_back=True)


def quadrant(grid: Grid) -> Design:
    expander = 2.5 * grid.square, 2 * grid.square - 11
    header = 4 * grid.square - 17, 2 * grid.square - 11
    return Design(
        name="quadrant",
        corners=((EDGE, EDGE), (4 * grid.square - EDGE, max(y for _, y in grid.reeds(3, 3)) + 3.5)),
        parts=[*shared_parts(grid, expander, header), *square_parts(grid)],
        tracks=list(supply(grid, header)),
        labels=list(labels(grid, expander, header)),
        holes=grid.standoffs(4),
        noisy=frozenset({"DIN", "DOUT", *(f"DATA{index}" for index in range(17))}),
    )
