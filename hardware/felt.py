"""What a square's reeds feel of pieces that stand still, and how hard those push each other.

A place is a complex number, in mm from the square's centre: 1 points to the h-file, and 1j to rank 8.
"""

from __future__ import annotations

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray

from hardware.field import ASTRAY_MM, REED_MM, REMANENCE_MT, potential
from hardware.sensing import Sensing

Places = NDArray[np.complex128]
Numbers = NDArray[np.float64]

DISTANCES = np.concatenate([np.arange(0, 80, 0.25), np.arange(80, 700, 5.0)])
EARTH_MT = 0.04  # the most that it has along the ground
PAWN_GRAMS, FRICTION = 6, 0.3  # assumed: a light pawn without its magnet, on felt
MAGNET_GRAMS_A_MM3 = 0.0075


@cache
def _potentials(magnet: tuple[float, float], gap: float) -> Numbers:
    return potential(*magnet, np.full_like(DISTANCES, gap), DISTANCES)


def fields(sensing: Sensing, places: Places) -> Numbers:
    """A row for each reed: the mean field along it, from one magnet at each place."""
    table = _potentials(sensing.magnet, sensing.gap)
    middles = np.array([complex(*reed) for reed in sensing.reeds])[:, None]
    near, far = (
        np.interp(abs(middles + end - places), DISTANCES, table) for end in (-REED_MM / 2, REED_MM / 2)
    )
    return np.asarray((near - far) / REED_MM)


def strongest(sensing: Sensing, places: Places) -> Numbers:
    return np.asarray(abs(fields(sensing, places)).max(0))


def weakest_within(sensing: Sensing, radius: float) -> float:
    """The field on the better placed reed, with the piece at the worst place this near the centre."""
    rings = np.linspace(0, radius, 25)[:, None] * np.exp(1j * np.radians(np.arange(0, 360, 3)))
    return float(strongest(sensing, rings.ravel().astype(np.complex128)).min())


def from_neighbours(sensing: Sensing) -> float:
    """The field on an empty square's reed, with every square to one side taken.

    The nearest piece stands astray towards it. Pieces on the other side would cancel some of this.
    """
    squares = np.array([complex(file, rank) for file in range(1, 8) for rank in range(-3, 5)])
    places = squares * sensing.square - ASTRAY_MM * (squares == 1)
    return EARTH_MT + max(float(abs(fields(sensing, side * places).sum(1)).max()) for side in (1, -1))


def pushes_within(magnet: tuple[float, float]) -> float:
    """The distance between centres, in mm, inside which two pawns slide apart. Each is taken as a dipole."""
    volume = math.pi * magnet[0] ** 2 / 4 * magnet[1]
    moment = REMANENCE_MT * 1e-3 * volume * 1e-9 / (4e-7 * math.pi)
    grip = FRICTION * 9.81e-3 * (PAWN_GRAMS + MAGNET_GRAMS_A_MM3 * volume)
    return 1000 * math.pow(3e-7 * moment**2 / grip, 0.25)
