"""A disc magnet's field along a reed, in free space."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Values = TypeVar("Values", float, "NDArray[np.float64]")

REMANENCE_MT = 1200  # grade N35
REED_MM = 14
ASTRAY_MM = 7  # how far a neighbour is taken to stand off its centre
GAP_MM = 5  # hand-wired: felt, 3 mm of wood and half the glass
# A typical home-made board, with one reed a square. The reader is measured on it.
SQUARE_MM = 50
MAGNET_MM = 8, 3
OFFSET_MM = 9.5
CLOSES_MT = 1.0, 1.5
RINGS, SPOKES = 12, 24


def potential(diameter: float, height: float, gap: Values, distance: Values) -> Values:
    """In mT mm, at one point or at arrays of them. Its fall along a reed is the field there.

    An evenly magnetised disc acts as a sheet of magnetic charge on each face.
    """
    ring_width = diameter / 2 / RINGS
    total = 0.0 * gap * distance
    for ring in range(RINGS):
        radius = (ring + 0.5) * ring_width
        area = 2 * math.pi * radius * ring_width / SPOKES
        for spoke in range(SPOKES):
            angle = 2 * math.pi * spoke / SPOKES
            flat = (distance - radius * math.cos(angle)) ** 2 + (radius * math.sin(angle)) ** 2
            total += area * (1 / (flat + gap**2) ** 0.5 - 1 / (flat + (gap + height) ** 2) ** 0.5)
    return REMANENCE_MT * total / (4 * math.pi)


def along_reed(diameter: float, height: float, gap: float, distance: float, aside: float = 0) -> float:
    """The mean in mT over a reed `gap` below the magnet's face, with its middle `distance` along its axis."""
    ends = (math.hypot(distance + end, aside) for end in (-REED_MM / 2, REED_MM / 2))
    near, far = (potential(diameter, height, gap, end) for end in ends)
    return (near - far) / REED_MM
