"""What a square's reeds feel of pieces that stand still, and how hard those push each other.

A place is a complex number, in mm from the square's centre: 1 points to the h-file, and 1j to rank 8.
"""

from __future__ import annotations

import math
from functools import cache
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from hardware.field import ASTRAY_MM, REMANENCE_MT, potential
from hardware.sensing import Sensing

Places = NDArray[np.complex128]
Numbers = NDArray[np.float64]

DISTANCES = np.concatenate([np.arange(0, 80, 0.25), np.arange(80, 700, 5.0)])
EARTH_MT = 0.04  # the most that it has along the ground
PAWN_GRAMS, FRICTION = 6, 0.3  # assumed: a light pawn without its magnet, on felt
MAGNET_GRAMS_A_MM3 = 0.0075
LEAD_MM, SATURATED_MT = 0.51, 1600  # a reed's nickel-iron wire
BEND_MM = 3  # from the glass


@cache
def _potentials(magnet: tuple[float, float], gap: float) -> Numbers:
    return potential(*magnet, np.full_like(DISTANCES, gap), DISTANCES)


def fields(sensing: Sensing, places: Places) -> Numbers:
    """A row for each reed: the mean field along it, from one magnet at each place."""
    table = _potentials(sensing.magnet, sensing.gap)
    middles = np.array([complex(*reed) for reed in sensing.reeds])[:, None]
    half = sensing.length / 2
    near, far = (np.interp(abs(middles + end - places), DISTANCES, table) for end in (-half, half))
    return np.asarray((near - far) / sensing.length)


def strongest(sensing: Sensing, places: Places) -> Numbers:
    return np.asarray(abs(fields(sensing, places)).max(0))


def weakest_within(sensing: Sensing, radius: float) -> float:
    """The field on the better placed reed, with the piece at the worst place this near the centre."""
    rings = np.linspace(0, radius, 25)[:, None] * np.exp(1j * np.radians(np.arange(0, 360, 3)))
    return float(strongest(sensing, rings.ravel().astype(np.complex128)).min())


def from_other_reed(sensing: Sensing) -> float:
    """The most field that one reed's iron can add to another's, or take from it.

    A wire carries no more flux than saturates it. All of that is taken to leave at two poles, which may
    lie anywhere from its middle to the bends in its leads.
    """
    strength = SATURATED_MT * LEAD_MM**2 / 16  # the flux, over 4 pi
    half = sensing.length / 2
    poles = np.linspace(0, half + BEND_MM, 21)
    most = 0.0
    for here, there in combinations(sensing.reeds, 2):
        ends = complex(*there) - complex(*here) + np.array([[-half], [half]])
        near, far = strength * (1 / abs(ends - poles) - 1 / abs(ends + poles))
        most = max(most, float(abs(near - far).max()) / sensing.length)
    return most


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
