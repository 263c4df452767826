"""How each build feels a piece: its magnet, gap and reeds. Lengths are mm, and fields mT.

tests/benchmarks/bench_sensing.py is the search that chose them. KiCad's Python imports this file, so it
uses only the standard library.
"""

from __future__ import annotations

import json
from dataclasses import dataclass

from hardware.field import GAP_MM, REED_MM, REMANENCE_MT

MT_AN_AMPERE_TURN = 0.15  # for a reed whose leads are cut short
# A closed reed opens at some share of the field that closed it. This span is assumed, and meant to be wide.
OPENS = 0.3, 0.8
SMALL_SQUARE = 51  # below this the reeds draw in, or neighbours could hold one closed


@dataclass(frozen=True)
class Sensing:
    square: float
    magnet: tuple[float, float]  # diameter and height, pole down
    gap: float  # from the magnet's face down to the reeds' axis
    # Each reed's middle, from the square's centre towards the h-file and rank 8. All lie along the rank,
    # and are wired in parallel.
    reeds: tuple[tuple[float, float], ...]
    ampere_turns: tuple[float, float] = 10, 15  # the whole range that the part is sold as
    length: float = REED_MM
    mt_an_ampere_turn: float = MT_AN_AMPERE_TURN

    @property
    def closes(self) -> tuple[float, float]:
        least, most = (round(self.mt_an_ampere_turn * turns, 3) for turns in self.ampere_turns)
        return least, most

    @property
    def holds(self) -> float:
        """The least field that could keep any of its reeds closed."""
        return OPENS[0] * self.closes[0]

    def json(self) -> str:
        """For other simulators. A reed's third number is its angle from the rank."""
        fields = {
            "square": float(self.square),
            "magnet": self.magnet,
            "remanence": REMANENCE_MT,
            "gap": round(self.gap, 3),
            "reeds": [(x, y, 0) for x, y in self.reeds],
            "length": self.length,
            "closes": self.closes,
            "opens": OPENS,
        }
        lines = ",\n".join(f' "{name}": {json.dumps(value)}' for name, value in fields.items())
        return f"{{\n{lines}\n}}\n"


def designed(square: float, gap: float) -> Sensing:
    """A reed is blind to a magnet on the line across its middle, so two are staggered to cover each other.

    A wider stagger misses a few landings less, but neighbours hold its reeds closed more often. It leans
    away from the LED's corner.
    """
    along = 3.5 if square < SMALL_SQUARE else 4
    return Sensing(square, (12, 3), gap, ((along, -7), (-along, 7)))


def hand_wired(square: float) -> Sensing:
    return designed(square, GAP_MM)
