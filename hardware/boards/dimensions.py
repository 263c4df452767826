"""The measurements that the boards and the case share, in mm."""

from __future__ import annotations

from dataclasses import dataclass

from hardware.boards.design import Point
from hardware.sensing import Sensing, designed

LED_INSET = 7  # from two edges: clear of a king's base, and still plainly on its own square
LED_HOLE = 3
STANDOFF_DROP = 3  # from a corner towards White, which keeps the screw off the LEDs' supply track

# From the bottom up.
FLOOR = 6
QUADRANT_STANDOFF, HUB_STANDOFF = 30, 25
BOARD = 1.6
REED_AXIS = 1.2  # above its board
SPACER = 3  # between a quadrant and the top
FRAME_HEIGHT, FRAME_WIDTH = 35, 15
TOP = 3
VENEER = 0.5  # or whatever else marks the squares
FELT = 1
MAGNET_GAP = FELT + VENEER + TOP + FRAME_HEIGHT - QUADRANT_STANDOFF - BOARD - REED_AXIS

CABLE = 500
BORDER = 20
HUB_SIZE = 100, 70
HUB_MARGIN = 5
# On the hub, seen from its front.
HUB_HOLES: list[Point] = [(4, 4), (96, 4), (4, 52), (96, 52)]
DISPLAY_PINS = 50, 52.5
DISPLAY_MIDDLE = 50, 41.5
BUTTONS = {"back": (72.5, 17), "up": (57.5, 17), "down": (42.5, 17), "ok": (27.5, 17)}


@dataclass(frozen=True)
class Grid:
    """Places seen from above, from the outer corner of a1, or of a quadrant's first square."""

    square: float

    @property
    def sensing(self) -> Sensing:
        return designed(self.square, MAGNET_GAP)

    def reeds(self, file: int, rank: int) -> list[Point]:
        return [
            ((file + 0.5) * self.square + x, (rank + 0.5) * self.square + y) for x, y in self.sensing.reeds
        ]

    def led(self, file: int, rank: int) -> Point:
        return file * self.square + LED_INSET, rank * self.square + LED_INSET

    def standoffs(self, squares: int) -> list[Point]:
        lines = [line * self.square for line in range(1, squares, 2)]
        return [(x, y - STANDOFF_DROP) for y in lines for x in lines]

    def from_hub(self, point: Point) -> Point:
        """The hub lies front down beside the h-file, with its cables' edge towards the squares."""
        x, y = point
        return 8 * self.square + HUB_MARGIN + HUB_SIZE[1] - y, 4 * self.square + HUB_SIZE[0] / 2 - x
