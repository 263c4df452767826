"""How long the board has stood still."""

from __future__ import annotations

from dataclasses import dataclass
from math import inf

from boardctl.basics import Millis
from boardctl.reading.tuning import STILL_MS


@dataclass(slots=True)
class Stillness:
    since: Millis  # the latest edge
    pauses: int = 0  # how many of STILL_MS have been acted on since then

    def restart(self, now: Millis) -> None:
        self.since, self.pauses = now, 0

    @property
    def next_pause(self) -> Millis:
        return self.since + STILL_MS[self.pauses] if self.pauses < len(STILL_MS) else inf

    @property
    def paused_for(self) -> Millis:
        return STILL_MS[self.pauses - 1] if self.pauses else 0
