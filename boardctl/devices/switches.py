"""What every driver of switches gives: one reading of them all, or the reason why it cannot be trusted.

A failed read is never "empty".
"""

from __future__ import annotations

import abc
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from boardctl.basics import Millis
from boardctl.devices.wiring import Chip, bits

FAST_PERIOD_MS: Millis = 2
REST_PERIOD_MS: Millis = 14
"""Shorter than a capture's blink of 15 ms, so that even one that nothing announced is seen."""
TOO_MANY = 4
"""Hands do not change this many switches on one wire in one scan, and none elsewhere."""

STUCK = "is stuck"
SILENT = "does not answer"
FORGETFUL = "keeps resetting"
FLAT = "changed all at once"


class Failure(NamedTuple):
    symptom: str
    chip: Chip | None = None  # with no subject, None for the bus if it is stuck, and else for the mux
    subject: str | None = None  # what has the symptom, where there are no expanders

    @property
    def text(self) -> str:
        if self.subject is not None:
            return f"{self.subject} {self.symptom}".strip()
        if self.chip is None:
            return f"the {'I2C bus' if self.symptom == STUCK else 'mux'} {self.symptom}"
        return f"{self.chip.name} {self.symptom}"

    def __str__(self) -> str:
        return f"Switches {self.chip.area if self.chip else ''}".strip() + f": {self.text}"


class Switches(abc.ABC):
    closed: int | None = None
    """A bit for each square, as of the last scan that did not fail."""
    seen = 0
    """The squares that the last `glance` could read."""
    stamp: Millis | None = None
    """When `closed` was read, if that was before its scan."""
    unnoticed_ms: Millis = 0
    """How long the latest failure had lasted before it could be told."""
    troubles: Sequence[tuple[str, str]] = ()
    """A part and a text for each thing that is wrong, but does not stop the reading. Scans replace it."""

    @abc.abstractmethod
    def scan(self, check: bool = False) -> list[Failure]:
        """With `check`, it also looks for faults that the switches do not show."""

    @abc.abstractmethod
    def glance(self) -> tuple[int, list[Failure]]:
        """For a builder: what can be read, plausible or not, and what ails the rest."""

    @abc.abstractmethod
    def period(self, hurried: bool) -> Millis:
        """From the start of the last scan to the next, unless there is news before."""

    @abc.abstractmethod
    def close(self) -> None: ...

    def dozing_period(self) -> Millis:
        """The period while nobody plays. It need only see a piece lifted, and no blink."""
        return self.period(False)

    def fileno(self) -> int | None:
        """Call `news` when it is readable."""
        return None

    def news(self) -> bool:
        """Whether a scan is worth making now."""
        return False

    def reset(self) -> None:
        """Try to free what is stuck."""
        return None


class Plausibility:
    """Tells when all the switches on a wire have opened or closed at once, as when it comes off.

    If it was hands after all, they are clearing the board or setting it up, and the other switches say so.
    """

    def __init__(self, wires: Iterable[tuple[str, int]], ignore: int) -> None:
        """Each wire has a name, and the squares that depend on it."""
        self._wires = sorted(
            ((name, at & ~ignore) for name, at in wires), key=lambda wire: wire[1].bit_count()
        )
        self._suspect: tuple[str, int, int] | None = None

    def failure(self, trusted: int | None, closed: int) -> Failure | None:
        if trusted is None or closed == trusted:
            self._suspect = None
        elif self._suspect:
            _, wire, level = self._suspect
            elsewhere = (closed & ~wire).bit_count() - (trusted & ~wire).bit_count()
            if closed & wire != level or abs(elsewhere) >= TOO_MANY:
                self._suspect = None
        elif (changed := closed ^ trusted).bit_count() >= TOO_MANY:
            flat = [
                each for each in self._wires if not changed & ~each[1] and closed & each[1] in (0, each[1])
            ]
            self._suspect = (*flat[0], closed & flat[0][1]) if flat else None
        return Failure(FLAT, subject=self._suspect[0]) if self._suspect else None


def to_squares(switches: int, squares: Sequence[int | None]) -> int:
    return bits(square for bit, square in enumerate(squares) if switches >> bit & 1)
