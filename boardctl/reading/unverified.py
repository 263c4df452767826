"""Which full squares may hold a wrong piece. A closed switch does not say which piece is on it."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

import chess

from boardctl.basics import Millis
from boardctl.reading.ply import Sight
from boardctl.reading.position import Position
from boardctl.reading.story import Story
from boardctl.reading.switches import KNOCK_MS
from boardctl.rules.squares import OPENING, each


class UnverifiedSquares:
    """The squares that the players are asked to check. They are forgotten once play goes on."""

    def __init__(self) -> None:
        self._spilt = 0  # opened while pieces were astray
        self._disputed = 0  # filled differently by other readings of moves that nobody saw
        self._wood: Position | None = None  # where the pieces last stood while the board objected
        self._objected_at: Millis = inf

    def objected(self, shown: Story, best: Story, now: Millis) -> None:
        """Note what was disturbed while the lights lead the pieces back from `best` to `shown`."""
        if best.switches is not shown.switches:
            return
        self._spilt |= _knocked_with(shown)
        if not best.spell:
            self._spilt |= best.mixed if best.objected else shown.missing
            if best.objected and not best.wrong:
                self._wood, self._objected_at = best.line.position, now
        elif not best.objected and not best.spell.awaited:
            # A move that stood before the trouble began is no part of it.
            line = shown.line
            wrong_by_then = shown.switches.unchanged_since(line.landed + KNOCK_MS, shown.wrong)
            stood = line.step.squares if line.step and not wrong_by_then else 0
            self._spilt |= best.spell.opened & ~stood | shown.missing

    def caught_up(self, shown: Story, stories: Sequence[Story]) -> None:
        """Note the squares that other readings of the unwatched moves would fill with other pieces."""
        for story in stories:
            if story.switches is shown.switches and story.line.sight is Sight.INFERRED and not story.wrong:
                self._disputed |= story.line.position.differing(shown.line.position)
                for rival in story.rivals:
                    self._disputed |= rival.squares

    def changed(self, old: Story, shown: Story, *, objected: bool) -> None:
        """Update the squares when another line is shown.

        A move that ends an objection may be only a step in putting the pieces back, so it clears none.
        """
        line, same_side = shown.line, old.switches is shown.switches
        plies = line.number - old.line.number
        played_on = plies > (1 if objected else 0)
        if played_on or not same_side:
            self._spilt, self._wood = 0, None
        elif plies < 0 or not objected:
            self._spilt = 0
        elif self._spilt and line.step:
            self._spilt |= line.step.squares
        # The players may have set the pieces by an earlier reading of the unwatched moves.
        reread = old.line.sight is Sight.INFERRED and line.shared_with(old.line) < old.line.number
        self._disputed = old.line.position.differing(line.position) if reread and same_side else 0

    def squares(self, shown: Story) -> chess.Bitboard:
        position, mixed, known = shown.line.position, shown.mixed | self._spilt, self._disputed
        if self._wood:
            stale = self._wood.differing(position) & self._wood.occupied
            known |= shown.switches.unchanged_since(self._objected_at, stale)
        if not mixed | known or position.occupied == OPENING:  # people set up the opening position unaided
            return 0
        kinds = {position.board.piece_at(square) for square in chess.scan_forward(mixed & position.occupied)}
        unwatched = shown.line.sight is Sight.INFERRED  # a capture that nobody saw may have been another
        return (known | (mixed if len(kinds) > 1 or unwatched else 0)) & position.occupied & ~shown.missing


def _knocked_with(shown: Story) -> chess.Bitboard:
    """The squares of a blow that left two pieces missing. One may have fallen onto a square that is full."""
    lifted, knocked = shown.switches.lifted, 0
    for square in each(shown.line.position.occupied & shown.switches.closed):
        together = [at for at in each(shown.missing) if abs(lifted[at] - lifted[square]) < KNOCK_MS]
        if len(together) > 1:
            knocked |= sum(1 << at for at in (square, *together))
    return knocked
