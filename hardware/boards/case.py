"""The case: a top, a frame and a floor. Plans are seen from above, from a1's outer corner."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise, product
from pathlib import Path

from hardware.boards import dimensions as mm
from hardware.boards.design import UNBUILT, Point
from hardware.boards.dimensions import Grid
from hardware.boards.quadrant import quadrant
from hardware.drawing import Circle, Line, Shape, Text, rectangle, write_dxf, write_svg

WINDOW = 18, 40  # long towards the players, who look in at a slant
BUTTON_HOLE, SCREW_HOLE, VENT = 5, 3.2, 6
NOTCH = 8
VENTS = range(20, 81, 15)  # along the hub
VENT_DROP = 6  # of the high vents' middles, below the top
SPACER_SIDE = 12
TYPE = 5


def box(layer: str, low: Point, high: Point) -> Line:
    return rectangle(
        layer, ((low[0] + high[0]) / 2, (low[1] + high[1]) / 2), high[0] - low[0], high[1] - low[1]
    )


def across(y: float, *xs: float) -> Iterator[Shape]:
    """A chain of dimensions."""
    yield Line("DIMENSIONS", ((xs[0], y), (xs[-1], y)))
    yield from (Line("DIMENSIONS", ((x, y - 2), (x, y + 2))) for x in xs)
    for start, end in pairwise(xs):
        yield Text(f"{end - start:.4g}", ((start + end) / 2, y + 1.5), TYPE, "DIMENSIONS")


def upwards(x: float, *ys: float) -> Iterator[Shape]:
    yield Line("DIMENSIONS", ((x, ys[0]), (x, ys[-1])))
    yield from (Line("DIMENSIONS", ((x - 2, y), (x + 2, y))) for y in ys)
    for start, end in pairwise(ys):
        yield Text(f"{end - start:.4g}", (x + 9, (start + end) / 2 - 1.7), TYPE, "DIMENSIONS")


class Case:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.side = 8 * grid.square
        self.low = -mm.BORDER, -mm.BORDER
        self.high = self.side + 2 * mm.HUB_MARGIN + mm.HUB_SIZE[1] + mm.FRAME_WIDTH, self.side + mm.BORDER
        self.width, self.depth = self.high[0] + mm.BORDER, self.high[1] + mm.BORDER
        self.notch = self.side / 2 + 150  # room for the plug, and for its cable to bend
        self.vents = sorted(grid.from_hub((x, 0))[1] for x in VENTS)

    def notes(self, *lines: str, top: float = -50) -> Iterator[Text]:
        for row, line in enumerate((*lines, f"All in mm. {UNBUILT}")):
            yield Text(line, (self.low[0] + self.width / 2, top - 10 * row), 7)

    def outline(self) -> Iterator[Shape]:
        yield box("CUT", self.low, self.high)
        yield from across(self.high[1] + 20, self.low[0], self.high[0])
        yield from upwards(self.low[0] - 22, self.low[1], self.high[1])

    def top(self) -> Iterator[Shape]:
        (left, near), (right, far), square = self.low, self.high, self.grid.square
        yield from self.outline()
        for line in range(9):
            yield Line("GRID", ((line * square, 0), (line * square, self.side)))
            yield Line("GRID", ((0, line * square), (self.side, line * square)))
        yield from (Circle("CUT", self.grid.led(*each), mm.LED_HOLE) for each in product(range(8), repeat=2))
        yield Text("a1, dark", (square / 2, square / 2), 7)
        window = self.grid.from_hub(mm.DISPLAY_MIDDLE)
        yield rectangle("HUB_HOLES", window, *WINDOW)
        yield Text("display", (window[0], window[1] + WINDOW[1] / 2 + 3), TYPE)
        buttons = {name: self.grid.from_hub(at) for name, at in mm.BUTTONS.items()}
        for name, (x, y) in buttons.items():
            yield Circle("HUB_HOLES", (x, y), BUTTON_HOLE)
            yield Text(name, (x + 12, y - 1.5), TYPE)
        yield from across(near - 12, left, 0, square, self.side, window[0], buttons["ok"][0], right)
        yield from upwards(right + 8, near, *(y for _, y in buttons.values()), far)
        yield from upwards(right + 32, near, 0, window[1], self.side, far)
        yield from self.notes(
            f"TOP, {mm.TOP} mm thick, from above. White sits here. Cut red lines, and mark black ones.",
            f"Light comes through a {mm.LED_HOLE} mm hole in each square, "
            f"{mm.LED_INSET} mm from its left and near edges.",
            f"The display's window is {WINDOW[0]} × {WINDOW[1]}, and each button's hole {BUTTON_HOLE} mm.",
        )

    def floor(self) -> Iterator[Shape]:
        (left, near), (right, far), wall = self.low, self.high, mm.FRAME_WIDTH
        yield from self.outline()
        yield box("HIDDEN", (left + wall, near + wall), (right - wall, far - wall))
        (low_x, low_y), (high_x, high_y) = quadrant(self.grid).corners
        for number, (y, x) in enumerate(product((0, self.side / 2), repeat=2)):
            yield box("HIDDEN", (x + low_x, y + low_y), (x + high_x, y + high_y))
            yield Text(f"Q{number}", (x + self.side / 4, y + self.side / 4), 12)
        yield box("HIDDEN", self.grid.from_hub((0, 0)), self.grid.from_hub(mm.HUB_SIZE))
        yield Text("hub", self.grid.from_hub((50, 50)), 8)
        standoffs, hub_holes = self.grid.standoffs(8), [self.grid.from_hub(at) for at in mm.HUB_HOLES]
        yield from (Circle("CUT", at, SCREW_HOLE) for at in (*standoffs, *hub_holes))
        yield from (Circle("CUT", self.grid.from_hub((x, 20)), VENT) for x in VENTS)
        yield from (rectangle("HIDDEN", (right - wall / 2, y), wall, VENT) for y in self.vents)
        yield from (Circle("CUT", (right - wall - 12, self.notch + y), SCREW_HOLE) for y in (-5, 5))
        yield rectangle("HIDDEN", (right - wall / 2, self.notch), wall, NOTCH)
        xs = left + wall / 2, (left + right) / 2, right - wall / 2
        ys = near + wall / 2, (near + far) / 2, far - wall / 2
        yield from (Circle("CUT", at, SCREW_HOLE) for at in product(xs, ys) if at != (xs[1], ys[1]))
        yield from across(near - 12, left, *sorted({x for x, _ in (*standoffs, *hub_holes)}), right)
        yield from upwards(right + 8, near, *sorted({y for _, y in hub_holes}), self.notch, far)
        yield from upwards(right + 32, near, *sorted({y for _, y in standoffs}), far)
        yield from self.notes(
            f"FLOOR, {mm.FLOOR} mm thick, from above. Cut red lines. Blue is the frame and the boards.",
            f"Small holes are {SCREW_HOLE} mm: for standoffs, the frame, and a tie round the power cable.",
            f"The {VENT} mm holes under the hub let air in and sound out. Warm air leaves by the frame.",
        )

    def section(self) -> Iterator[Shape]:
        """Five times life size, and not to scale from left to right."""

        def block(
            name: str, left: float, right: float, bottom: float, height: float, layer: str
        ) -> list[Shape]:
            low, high = (left, 5 * bottom), (right, 5 * (bottom + height))
            return [
                box(layer, low, high),
                Text(name, ((left + right) / 2, (low[1] + high[1]) / 2 - 1.7), TYPE),
            ]

        roof, deck, hub = mm.FRAME_HEIGHT, mm.QUADRANT_STANDOFF + mm.BOARD, mm.HUB_STANDOFF + mm.BOARD
        yield from block(f"floor {mm.FLOOR}", 0, 520, -mm.FLOOR, mm.FLOOR, "CUT")
        yield from block(f"top {mm.TOP}", 0, 520, roof, mm.TOP, "CUT")
        for left in (0, 470):
            yield from block(f"frame {mm.FRAME_WIDTH} × {roof}", left, left + 50, 0, roof, "CUT")
        yield from block(f"vent {VENT}", 470, 520, roof - VENT_DROP - VENT / 2, VENT, "CUT")
        yield from block("spacer", 160, 195, deck, mm.SPACER, "CUT")
        for name, start, end, bottom, height in (
            ("magnet", 75, 120, roof + mm.TOP + mm.VENEER + mm.FELT, 3),
            (f"quadrant {mm.BOARD}", 58, 285, mm.QUADRANT_STANDOFF, mm.BOARD),
            ("LED", 62, 82, deck, 1.6),
            ("reed", 100, 150, deck, 2 * mm.REED_AXIS),
            (f"standoff {mm.QUADRANT_STANDOFF}", 195, 228, 0, mm.QUADRANT_STANDOFF),
            ("cable's plug", 240, 280, mm.QUADRANT_STANDOFF - 18, 18),
            (f"hub {mm.BOARD}", 295, 465, mm.HUB_STANDOFF, mm.BOARD),
            (f"standoff {mm.HUB_STANDOFF}", 297, 330, 0, mm.HUB_STANDOFF),
            ("display 5.5", 330, 395, hub, 5.5),
            ("button 13", 410, 438, hub, 13),
            ("socket 11", 430, 462, mm.HUB_STANDOFF - 11, 11),
            ("Pi", 380, 465, mm.HUB_STANDOFF - 12.6, 1.6),
        ):
            yield from block(name, start, end, bottom, height, "PARTS")
        vents = ", ".join(f"{y + mm.BORDER - mm.FRAME_WIDTH:g}" for y in self.vents)
        frame, inside = f"{mm.FRAME_WIDTH} × {roof}", self.depth - 2 * mm.FRAME_WIDTH
        yield from self.notes(
            f"SECTION, with heights to scale. Magnet's face to reed's axis: {mm.MAGNET_GAP:.1f} mm.",
            "CUT LIST",
            f"Top: 1 of {self.width:g} × {self.depth:g}, in {mm.TOP} mm birch plywood, "
            f"with up to {mm.VENEER} mm of veneer",
            f"Floor: 1 of {self.width:g} × {self.depth:g}, in {mm.FLOOR} mm plywood",
            f"Frame, near and far: 2 of {self.width:g}, in {frame} batten",
            f"Frame, left and right: 2 of {inside:g}, in {frame} batten",
            f"In the right one's lower edge, a notch {NOTCH} × {NOTCH} for the power cable, "
            f"{self.notch + mm.BORDER - mm.FRAME_WIDTH:g} from its near end",
            f"Through the right one, {VENT_DROP} below its upper edge, "
            f"{VENT} mm vents at {vents} from its near end",
            f"Spacers: 16 of {SPACER_SIDE} × {SPACER_SIDE}, in {mm.SPACER} mm plywood",
        )

    def write(self, folder: Path) -> None:
        low, high = (self.low[0] - 30, -90), (self.high[0] + 55, self.high[1] + 32)
        for name, shapes in (("top", list(self.top())), ("floor", list(self.floor()))):
            write_dxf(folder / f"case-{name}.dxf", shapes)
            write_svg(folder / f"case-{name}.svg", shapes, low, high)
        write_svg(folder / "case-section.svg", list(self.section()), (-15, -150), (535, 225))
