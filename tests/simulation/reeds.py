"""Magnets that move over reed switches, and the lifts and drops that result.

A place is a complex number, in mm from the centre of a1: 1 points to the h-file, and 1j to rank 8.
"""

import itertools
from dataclasses import dataclass
from functools import cache

import chess
import numpy as np

from hardware.field import REED_MM, potential

SAMPLE_MS = 4
BOUNCE_MS = 3
# A magnet counts for nothing from this far aside, or this high. Its field there is less than the Earth's.
FAR_MM, GONE_MM = 70, 70
CELLS_A_MM = 2


@dataclass(frozen=True)
class Stroke:
    """One smooth movement of one magnet, which starts and ends at rest."""

    since: float
    until: float
    origin: complex
    target: complex
    heights: tuple[float, float] = (0, 0)  # at either end
    arc: float = 0  # how far it rises on the way
    squareness: float = 0.5  # from 0, a shallow take-off and landing, to 1, straight up and down

    def at(self, times):
        """The places and the heights."""
        share = np.minimum(np.maximum((times - self.since) / (self.until - self.since), 0), 1)
        gone = share * share * (3 - 2 * share)
        rise = self.arc * (4 * share * (1 - share)) ** (2.2 - 1.3 * self.squareness)
        first, last = self.heights
        return self.origin + (self.target - self.origin) * gone, first + (last - first) * gone + rise


@cache
def _potentials(magnet, gap):
    """By height, then by distance from the magnet's axis. A spare row and column serve the interpolation."""
    heights = np.arange(GONE_MM + 2.0)[:, None]
    distances = np.minimum(np.arange(FAR_MM * CELLS_A_MM + 2) / CELLS_A_MM, FAR_MM)
    return potential(*magnet, gap + heights, distances) * (heights < GONE_MM)


class Reeds:
    """The 64 switches of one board. Each reed has its own thresholds, and feels every magnet near it."""

    def __init__(self, build, rng):
        self._build = build
        self._table = _potentials(build.magnet, build.gap)
        self._middles = np.array([self.centre(at) + reed for at in chess.SQUARES for reed in build.reeds])
        self._closes = np.array([rng.uniform(*build.closes) for _ in self._middles])
        self._opens = self._closes * [rng.uniform(*build.holds) for _ in self._middles]
        self._field = np.zeros(len(self._middles))
        self._closed = np.zeros(len(self._middles), bool)
        self.switches = 0

    def centre(self, square):
        return complex(chess.square_file(square), chess.square_rank(square)) * self._build.square

    def field(self, square):
        """Along each reed of the square, in mT."""
        return self._field[self._of(square)]

    def would_close(self, square):
        """Whether the field as it is would close an open switch. A closed one holds on with less."""
        return bool((abs(self.field(square)) >= self._closes[self._of(square)]).any())

    def stand(self, places):
        """Starts afresh, with magnets put straight down on these places."""
        self._field = self._fields(np.array(places), np.zeros(len(places)), self._middles).sum(0)
        self._closed = abs(self._field) >= self._closes
        self.switches = sum(1 << square for square in chess.SQUARES if self._closed[self._of(square)].any())

    def follow(self, *strokes):
        """The lifts and drops, as (ms, square, closed), of strokes that may overlap. They do not bounce."""
        since, until = min(one.since for one in strokes), max(one.until for one in strokes)
        times = np.linspace(since, until, max(2, int((until - since) / SAMPLE_MS)))
        near = self._near([place for one in strokes for place in (one.origin, one.target)])
        fields = np.tile(self._field[near], (len(times), 1))
        for stroke in strokes:
            own = self._fields(*stroke.at(times), self._middles[near])
            fields += own - own[0]
        self._field[near] = fields[-1]
        touches = []
        # Reeds in parallel may hand over within one sample, which is no change of their switch.
        flips, count = sorted(self._flips(times, near, abs(fields))), len(self._build.reeds)
        for (at, square), group in itertools.groupby(flips, lambda flip: (flip[0], flip[1] // count)):
            self._closed[[reed for _, reed in group]] ^= True
            closed = bool(self._closed[self._of(square)].any())
            if closed != self.switches >> square & 1:
                self.switches ^= 1 << square
                touches.append((round(at, 1), square, closed))
        return touches

    def _of(self, square):
        count = len(self._build.reeds)
        return slice(square * count, (square + 1) * count)

    def _near(self, places):
        """The reeds that a magnet could reach from anywhere between these places."""
        xs, ys = [place.real for place in places], [place.imag for place in places]
        x, y, along = self._middles.real, self._middles.imag, FAR_MM + REED_MM / 2
        return np.flatnonzero(
            (x > min(xs) - along) & (x < max(xs) + along) & (y > min(ys) - FAR_MM) & (y < max(ys) + FAR_MM)
        )

    def _fields(self, places, heights, middles):
        """A row for each place of a magnet, with its mean field along each of these reeds."""
        fields, low = np.zeros((len(places), len(middles))), heights < GONE_MM
        ends = np.concatenate([middles - REED_MM / 2, middles + REED_MM / 2])
        columns = np.minimum(abs(ends - places[low, None]), FAR_MM) * CELLS_A_MM
        rows = heights[low, None]
        row, column, width = rows.astype(int), columns.astype(int), self._table.shape[1]
        cell, across, look_up = row * width + column, columns - column, self._table.take
        corner = look_up(cell)
        at_ends = (
            corner + (look_up(cell + 1) - corner) * across + (look_up(cell + width) - corner) * (rows - row)
        )
        fields[low] = (at_ends[:, : len(middles)] - at_ends[:, len(middles) :]) / REED_MM
        return fields

    def _flips(self, times, reeds, strengths):
        """When each reed changes, as (ms, reed)."""
        closing, opening = strengths >= self._closes[reeds], strengths < self._opens[reeds]
        for column in np.flatnonzero(np.where(self._closed[reeds], opening.any(0), closing.any(0))):
            reed = int(reeds[column])
            sample, closed = 0, self._closed[reed]
            while (later := (opening if closed else closing)[sample:, column]).any():
                sample, closed = sample + later.argmax(), not closed
                yield float(times[sample]), reed


def bounced(touch, rng):
    """The touch as a contact makes it."""
    at, square, closed = touch
    delays = sorted(rng.sample(range(1, 10 * BOUNCE_MS), rng.choice([0, 0, 2, 4])))
    return [(round(at + delay / 10, 1), square, closed != n % 2) for n, delay in enumerate([0, *delays])]
