"""The boards that the simulated hands play on. Lengths are in mm, and fields in mT."""

from dataclasses import dataclass, replace

from hardware import field
from hardware.boards import dimensions

PCB_SQUARE_MM = 55


@dataclass(frozen=True)
class Build:
    square: float
    magnet: tuple[float, float]  # diameter and height
    gap: float  # from the magnet's face down to the reeds
    closes: tuple[float, float]  # each reed's threshold lies between these
    # Each reed's middle, from the square's centre: 1 points to the h-file, and 1j to rank 8. All lie along
    # the ranks, and those of one square are wired in parallel.
    reeds: tuple[complex, ...]
    holds: tuple[float, float] = (0.35, 0.8)  # the share of its threshold at which a reed opens again
    reach: float = 0.42  # no piece stands further off centre than this, in squares along either axis


# The first circuit boards, with one reed a square of 15 to 30 AT. They ask the most of the reader.
PCB = Build(PCB_SQUARE_MM, (10, 3), dimensions.MAGNET_GAP, (1.5, 3.0), (9.5,))
HAND_WIRED = Build(field.SQUARE_MM, field.MAGNET_MM, field.GAP_MM, field.CLOSES_MT, (field.OFFSET_MM,))
BUILDS = {
    "pcb": PCB,
    "hand-wired": HAND_WIRED,
    "weak": replace(HAND_WIRED, magnet=(7, 2.5), gap=5.5, closes=(1.4, 2.2)),
    "staggered": replace(PCB, magnet=(12, 3), reeds=(6 - 2j, -6 + 2j)),
    # Shallow dishes in the squares keep each piece within what its reed feels.
    "faultless": replace(PCB, reach=0.12),
}
