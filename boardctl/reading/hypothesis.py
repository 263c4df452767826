"""One hypothesis of the game: a line of play, what it assumes of the board, and what it has cost."""

from __future__ import annotations

from typing import NamedTuple

import chess

from boardctl.basics import Millis
from boardctl.reading import tuning
from boardctl.reading.ply import Ply, Sight
from boardctl.reading.switches import SwitchHistory


class Undo(NamedTuple):
    """A move was taken back."""

    origin: int
    lifted: Millis  # its piece was picked up again, so cannot have gone anywhere else before then
    undone_out_of_order: bool  # this or an earlier one of a run of takebacks was not made last move first
    rewound: bool = False  # the pieces were put straight back to this position


class Hypothesis:
    """It is measured against the switches as they are when it is made, and never changed."""

    __slots__ = (
        "broken",
        "cost",
        "extra",
        "key",
        "mismatch_cost",
        "missing",
        "ply",
        "rank",
        "side",
        "undo",
        "unfinished_squares",
        "wrong",
    )

    def __init__(
        self,
        ply: Ply,
        side: SwitchHistory,
        cost: float = 0.0,
        broken: chess.Bitboard = 0,
        unfinished_squares: chess.Bitboard = 0,
        undo: Undo | None = None,
    ) -> None:
        self.ply = ply
        self.side = side
        self.cost = cost
        self.broken = broken  # switches that say nothing: dead if they are open, stuck if closed
        self.undo = undo  # how it got here, if not by a move
        # The last landing's time is part of it, since that decides which edges belong to the next move.
        self.key = ply.key, ply.landed, side.orientation, broken
        self.wrong = wrong = ((ply.ours | ply.theirs) ^ side.closed) & ~(broken | side.ignored)
        # The squares that a castling or en passant has yet to put right.
        self.unfinished_squares = unfinished_squares & wrong
        self.missing = wrong & ~side.closed
        self.extra = wrong & side.closed & ~unfinished_squares
        extras = self.extra.bit_count()
        # What it will pay if the board stays as it is.
        self.mismatch_cost = tuning.EXTRA * extras + tuning.MISSING * (
            (wrong & ~side.fallen).bit_count() - extras
        )
        self.rank = cost + self.mismatch_cost

    @property
    def blind(self) -> chess.Bitboard:
        return self.broken | self.side.ignored

    @property
    def in_hand(self) -> chess.Bitboard:
        """Pieces of the side to move that are off their squares."""
        return self.missing & self.ply.ours

    @property
    def swept(self) -> bool:
        """Whether the board is all but bare."""
        return self.missing.bit_count() > tuning.MOST_IN_HAND and (
            4 * (self.side.closed & ~self.broken).bit_count() < self.ply.occupied.bit_count()
        )

    @property
    def in_disorder(self) -> bool:
        return self.wrong.bit_count() >= tuning.CLEARING_SQUARES or self.swept

    @property
    def rewound(self) -> bool:
        return self.undo is not None and self.undo.rewound

    @property
    def undone_out_of_order(self) -> bool:
        return self.undo is not None and self.undo.undone_out_of_order

    def free_since(self, origin: int) -> Millis:
        """Since when the piece that belongs on `origin` can have been in a hand."""
        lifted, undo = self.side.lifted[origin], self.undo
        return max(lifted, undo.lifted) if undo and undo.origin == origin else lifted

    def costing(self, cost: float) -> Hypothesis:
        return Hypothesis(self.ply, self.side, cost, self.broken, self.unfinished_squares, self.undo)

    def at(self, ply: Ply) -> Hypothesis:
        return Hypothesis(ply, self.side, self.cost, self.broken, self.unfinished_squares)

    def seen_from(self, side: SwitchHistory) -> Hypothesis:
        broken = side.game(self.side.wired(self.broken))
        return Hypothesis(self.ply, side, self.cost + tuning.TURNED, broken, undo=self.undo)

    def stale(self, plies: int) -> chess.Bitboard:
        """Squares that have disagreed since before that many of the last moves."""
        if not self.wrong or self.ply.number < plies:
            return 0
        recent = self.ply.since(self.ply.number - plies)
        squares = self.side.unchanged_since(recent[0].left, self.wrong)
        if not squares or any(ply.sight is Sight.INFERRED for ply in recent):
            return 0  # nobody saw the squares during an inferred move
        for ply in recent:
            squares &= ~ply.step.squares if ply.step else chess.BB_ALL
        return squares

    def suspicious(self) -> bool:
        """Whether it has blamed a switch lately."""
        recent = self.ply.since(self.ply.number - tuning.SUSPECT_PLIES) if self.broken else ()
        return any(ply.blamed & self.broken for ply in recent)

    def carried(self, now: Millis, charge: float, changed: chess.Bitboard) -> Hypothesis:
        """The same line after the switches changed, having paid the share `charge` of its mismatch cost."""
        ply, side, broken = self.ply, self.side, self.broken
        cost = self.cost + charge * self.mismatch_cost
        if changed & self.extra and self._passed_over(changed & self.extra, now):
            cost -= max(0.0, charge * tuning.EXTRA - tuning.PASSING)
        if changed & broken:
            as_foretold = not self.wrong and not changed & broken & ~(ply.occupied & side.closed)
            cost += -tuning.NUDGED if as_foretold else tuning.ONCE_WORKED
            broken &= ~changed
        if (touched := changed & side.closed & ply.ours) and self._may_have_gone_elsewhere(now):
            cost += tuning.OTHER_VICTIM * side.handled(touched)
        recent: Ply | None = ply
        while recent and recent.step and now - recent.landed < tuning.FLEETING_MS:
            if changed >> recent.step.target & 1 and not side.closed >> recent.step.target & 1:
                cost += recent.fleeting(side)
            recent = recent.parent
        if ply.step and changed & self.unfinished_squares & ply.step.squares:
            ply = ply.landing_at(now)
        return Hypothesis(ply, side, cost, broken, self.unfinished_squares, self.undo)

    def _may_have_gone_elsewhere(self, now: Millis) -> bool:
        """Whether the last move's piece was not seen to land, or only by a blip of its victim's switch."""
        ply = self.ply
        if not ply.step or ply.sight is Sight.UNSEEN:
            return ply.step is not None
        recent = ply.step.replaces and now - ply.landed < tuning.PAUSE_MS
        return bool(recent and self.side.open_for(ply.step.target) < tuning.BLIP_MS)

    def _passed_over(self, squares: chess.Bitboard, now: Millis) -> bool:
        """A piece can be dragged over squares that it may not stop on."""
        if now - self.side.dropped[chess.lsb(squares)] > tuning.SLOWEST_SLIDE_MS:
            return False
        board = self.ply.board
        held = self.in_hand & ~board.kings
        pawns = held & board.pawns
        if squares & (pawns << 8 if board.turn else pawns >> 8):
            return True
        return any(board.attacks_mask(square) & squares for square in chess.scan_reversed(held ^ pawns))

    def with_switches_blamed(self) -> Hypothesis:
        """The same line, with the switches blamed for squares that play has gone on without."""
        if (self.extra and self.missing) or self.wrong.bit_count() > tuning.MOST_BROKEN:
            return self
        stale = self.stale(tuning.BLAME_PLIES)
        # Half a castling is both a missing and an extra piece, and the switches are not at fault.
        if not stale or (stale & self.missing and stale & ~self.missing) or self.suspicious():
            return self
        cost = self.cost + tuning.BLAMED_LATE * stale.bit_count()
        return Hypothesis(self.ply, self.side, cost, self.broken | stale, self.unfinished_squares)
