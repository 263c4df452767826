"""Are chances true? Of the plies that are given 90%, about 90% should be right."""

import bisect
import math
from collections import defaultdict
from dataclasses import dataclass, field

EDGES = 0.5, 0.8, 0.96, 0.997
NAMES = "under 0.5", "0.5 to 0.8", "about 0.9", "about 0.99", "above"


@dataclass
class Bucket:
    plies: int = 0
    right: int = 0
    expected: float = 0  # the sum of their chances
    variance: float = 0  # of `right`, if the chances are true and the plies independent
    # For each game: right less expected, and the sum of the plies' standard deviations.
    surplus: dict = field(default_factory=lambda: defaultdict(float))
    deviation: dict = field(default_factory=lambda: defaultdict(float))

    @property
    def errors(self):
        """How far `right` is from `expected`, in standard errors.

        The plies of one game go wrong together, so the spread between games counts where it is the wider.
        It counts for no more than true chances could cause, or a few ruined games would excuse themselves.
        """
        spread = sum(surplus**2 for surplus in self.surplus.values())
        possible = sum(deviation**2 for deviation in self.deviation.values())
        return abs(self.right - self.expected) / math.sqrt(max(self.variance, min(spread, possible), 1))


class Calibration:
    def __init__(self):
        self.buckets = {name: Bucket() for name in NAMES}

    def add(self, game, chance, right):
        bucket = self.buckets[NAMES[bisect.bisect(EDGES, chance)]]
        bucket.plies += 1
        bucket.right += right
        bucket.expected += chance
        bucket.variance += chance * (1 - chance)
        bucket.surplus[game] += right - chance
        bucket.deviation[game] += math.sqrt(max(0, chance * (1 - chance)))
