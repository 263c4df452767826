"""A time in which the switches were not read: before the first scan, or during a fault."""

from __future__ import annotations

from math import inf

import chess

from boardctl.basics import Millis
from boardctl.reading import tuning
from boardctl.reading.candidate import Constraints
from boardctl.reading.catch_up import CatchUp, CaughtUp
from boardctl.reading.hypothesis import Hypothesis
from boardctl.reading.ply import Ply
from boardctl.reading.switches import Sides
from boardctl.rules.squares import OPENING, seats


class Gap:
    def __init__(self, before: list[Hypothesis], sides: Sides, now: Millis) -> None:
        """`before` are the positions that play may have gone on from."""
        self._before, self._sides = before, sides
        self._opening = Ply.first(chess.Board())
        self._search: CatchUp | None = None
        self.wake = now
        self.edges = 0  # since the switches came back
        self.fits_new_game = False

    def retry(self, now: Millis) -> None:
        """A piece may have been in a hand when the switches came back."""
        if 0 < self.edges <= tuning.CATCH_UP_EDGES:
            self._search, self.wake = None, now

    def run(self, constraints: Constraints, now: Millis) -> list[CaughtUp]:
        """Call it at `wake`. Returns the lines so far, the likeliest first, if there are new ones."""
        self._search = self._search or CatchUp(self._roots(), constraints, now)
        found = self._search.run_slice(now)
        self.wake = inf if self._search.done else self._search.wake
        self.fits_new_game = bool(found) and self._is_new_game(found[0])
        return [one for one in found if one.root.ply is not self._opening]

    def _is_new_game(self, line: CaughtUp) -> bool:
        if line.root.ply is not self._opening or not line.evident:
            return False
        if not line.root.at(line.ply).missing:
            return True
        # The line fits only if a piece is in a hand, which can be chance. So the switches must also be
        # nearer to the opening position than to the old game's.
        old = self._before[0].costing(0)  # a copy, compared with the switches as they are now
        return line.root.wrong.bit_count() < old.wrong.bit_count()

    def _roots(self) -> list[Hypothesis]:
        roots = [one.costing(one.cost) for one in self._before]
        old = roots[0]
        if old.ply.occupied != OPENING and old.wrong.bit_count() > tuning.MOST_IN_HAND:
            broken, sides = old.side.wired(old.broken), map(self._sides.__getitem__, seats(None))
            roots += [Hypothesis(self._opening, side, tuning.NEW_GAME, side.game(broken)) for side in sides]
        return [root for root in roots if root.missing.bit_count() <= tuning.CATCH_UP_PLIES + 2]
