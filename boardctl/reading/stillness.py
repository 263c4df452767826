"""How long the board has stood still."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf

from boardctl.basics import Millis
from boardctl.reading.tuning import FAST_PACE_MS, STILL_MS


@dataclass(slots=True)
class Stillness:
    since: Millis  # the latest edge
    rested_at: Millis = -inf  # the latest edge that ended a stillness as long as a quick move
    pauses: int = 0  # how many of STILL_MS have been acted on since then

    def restart(self, now: Millis) -> None:
        self.since, self.rested_at, self.pauses = now, -inf, 0

    def note_edge(self, at: Millis) -> None:
        self.rested_at = at if at - self.since >= FAST_PACE_MS else self.rested_at
        self.since, self.pauses = at, 0

    @property
    def next_pause(self) -> Millis:
        return self.since + STILL_MS[self.pauses] if self.pauses < len(STILL_MS) else inf

    @property
    def paused_for(self) -> Millis:
        return STILL_MS[self.pauses - 1] if self.pauses else 0
