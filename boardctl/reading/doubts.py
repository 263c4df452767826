"""A closed switch does not say which piece is on it, so a square can be full with the wrong one.

Between two moments at which the record fits, squares open and close. If the pieces were astray or knocked in
that time, and no orderly moves account for it, those squares are in doubt until the players make a move.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import inf

import chess

from boardctl.basics import Millis
from boardctl.reading import mix_ups, tuning
from boardctl.reading.catch_up import CaughtUp
from boardctl.reading.hypothesis import Hypothesis
from boardctl.reading.ply import Ply, Sight
from boardctl.rules.squares import OPENING


class Doubts:
    """Its own squares are as wired, since the game may come to be read from another side."""

    def __init__(self) -> None:
        self.squares: chess.Bitboard = 0  # the game's squares that are in doubt now
        self.raised = 0  # how often the pieces have given cause
        # Exchanging two pieces looks like a capture and its takeback, so doubts outlast one move.
        self._kept: chess.Bitboard = 0
        self._kept_at = 0  # the ply
        self._unread_until: Millis = -inf  # a move that is begun before then does not end them
        self._fitted: Hypothesis | None = None  # the last that explained the board
        self._opened: chess.Bitboard = 0  # since then
        self._hurried = False  # the first of them came right after it
        self._named: Hypothesis | None = None  # the last whose doubts the players had time to read
        self._handled: chess.Bitboard = 0  # since then
        self._astray = False  # pieces were out of place, or long off the board
        self._objected = False  # and the players were told to put them back
        self._unwatched: chess.Bitboard = 0  # may have opened unseen, unless moves are found for that time
        self._before_gap: Hypothesis | None = None
        self._lines: list[CaughtUp] = []

    def opened(self, wired: chess.Bitboard, still: Millis) -> None:
        """`still`: for how long the board had stood before."""
        if self.squares and not self._opened and still >= tuning.RELEASED_MS:
            self._named, self._handled = self._fitted, 0
        self._hurried = self._hurried if self._opened else still < tuning.FALLEN_MS
        self._opened |= wired
        self._handled |= wired & self._kept

    def put_right(self, shown: Hypothesis) -> Hypothesis | None:
        """The line whose pieces were named, once the players have put them in their places."""
        if not (self._named and self._named.ply.caught_up and self._opened and self._handled.bit_count() > 1):
            return None
        named = self._named.costing(shown.cost)
        return None if named.wrong else named

    def unwatched(self, before: Hypothesis) -> None:
        """The switches were not read for a while. With more than one piece gone, any may have been taken."""
        self._lines, self._fitted, self._named, self._before_gap = [], before, None, before
        if before.missing.bit_count() > 1:
            self._unwatched = chess.BB_ALL
            self.follow(before, 0, objects=True, fits=False)

    def left_unwatched(self) -> None:
        """One square changed while the switches were not read. Unless a move shows why, any may have."""
        self._lines, self._unwatched = [], chess.BB_ALL

    def caught_up(self, lines: Iterable[CaughtUp]) -> None:
        """Every line that has been found to explain the switches, however unlikely."""
        self._lines = list(lines)
        if (before := self._before_gap) and before is self._fitted:
            # If the pieces are led back instead, those that such a line has moved may stay behind.
            for line in self._lines:
                self._unwatched |= line.root.side.wired(mix_ups.differing(before.ply.board, line.ply.board))
            self.follow(before, 0, objects=True, fits=False)

    def follow(self, shown: Hypothesis, still: Millis, *, objects: bool, fits: bool) -> None:
        """`still`: for how long the board has stood so."""
        ply, side = shown.ply, shown.side
        before = self._fitted = self._fitted or shown
        self._objected |= objects
        self._astray |= objects or (still > 0 and mix_ups.long_off(shown, still))
        if self._lines and (unseen := self._unseen(ply)):
            self._keep(shown, mix_ups.disputed(shown, unseen, self._lines))
            self._unwatched = 0
        if fits and (self._opened or ply is not before.ply or not self._unwatched):
            self._settle(before, shown)
        wired = self._kept if ply.number <= self._kept_at else 0
        if self._astray and ply.occupied != OPENING:  # people set that up unaided
            opened = side.game(self._opened | self._unwatched) & ply.occupied
            wired |= side.wired(opened) if mix_ups.several_kinds(ply, opened) else 0
        self.squares = side.game(wired)

    def _keep(self, shown: Hypothesis, squares: chess.Bitboard) -> None:
        if squares:
            self._kept, self._kept_at = self._kept | shown.side.wired(squares), shown.ply.number

    def _settle(self, before: Hypothesis, shown: Hypothesis) -> None:
        """The record fits again."""
        old, new, step = before.ply, shown.ply, shown.ply.step
        if self._unwatched and not self._objected:
            self._keep(shown, self._unwatched if new.number <= old.number else 0)
            self._unwatched = 0
        opened = shown.side.game(self._opened | self._unwatched)
        one_move = step and new.parent is old and not opened & ~step.squares and not step.illegal
        if new is not old and (self._kept or self._lines):
            shared = new.shared_with(old)
            played_on = shared == old.number and new.number > self._kept_at + 1
            unheeded = new.left < self._unread_until or before.side.wired(before.missing) & self._kept
            if shared == old.number == self._kept_at and unheeded:
                self._keep(shown, mix_ups.squares_of(new.since(shared)))
            elif played_on or (shown.rewound and shared == new.number):
                self._kept, self._lines = 0, []
        if (self._objected or not one_move) and (opened or new is not old):
            mixed = self._mixed_up(before, shown, opened)
            from_nowhere = self._hurried and new is old and not opened & old.occupied
            if self._objected and from_nowhere and mix_ups.is_legal_capture(old):
                mixed |= mix_ups.squares_of([old])  # the piece that was not taken may have rolled away
            self._keep(shown, mixed)
            self.raised += bool(mixed)
        elif self._astray and step and step.victim and new is not old:
            # It was a slow capture, unless the other piece comes back too.
            self._kept, self._kept_at = self._kept | self._opened, old.number
        if new.occupied == OPENING:
            self._kept, self._lines = 0, []
        self._kept_at = min(self._kept_at, new.number) if self._kept else new.number
        self._named = self._named if self._kept and (opened or new.key == old.key) else None
        self._fitted, self._opened, self._unwatched = shown, 0, 0
        self._astray = self._objected = False

    def _mixed_up(self, before: Hypothesis, shown: Hypothesis, opened: chess.Bitboard) -> chess.Bitboard:
        """The squares that may have come by a wrong piece since `before`."""
        old, new, side = before.ply, shown.ply, shown.side
        if before.side is not side or old.start != new.start:
            return 0  # the game is now read from another start
        shared = new.shared_with(old)
        moves, changed = new.since(shared), mix_ups.differing(old.board, new.board) & new.occupied
        if knocked := mix_ups.knocked(shown, old, opened, astray=self._astray):
            return (
                knocked | opened | changed if changed or mix_ups.several_kinds(new, knocked | opened) else 0
            )
        seen = [one for one in moves if one.sight is not Sight.INFERRED]
        reread = changed & (
            old.occupied | ~mix_ups.squares_of(one for one in seen if one.landed > old.landed)
        )
        thin = new.caught_up or ((self._astray or self._kept) and not shown.rewound)
        unguessed = any(one.sight is Sight.INFERRED for one in old.since(shared)) and not shown.rewound
        if reread and (unguessed or (thin and shared < min(old.number, new.number))):
            self._unread_until = side.changed_at(chess.BB_ALL) + tuning.UNREAD_MS
            return changed | opened  # earlier moves are now read otherwise, on thin evidence
        if not self._astray or shown.rewound:
            return 0
        opened &= ~(0 if self._objected else mix_ups.blips(shown, opened))
        guessed = self._objected and any(one.sight is not Sight.SEEN for one in seen)
        orderly = shared == old.number and mix_ups.in_turn(seen) and not guessed
        if orderly and not opened & new.occupied & ~mix_ups.squares_of(seen):
            if not self._objected:
                return 0
            # A move that ends an objection may be no move at all, but a step of the way back.
            step = seen[0].step if len(seen) == 1 else None
            refilled = step.squares if step and not step.illegal and (step.victim or self._kept) else 0
            return refilled | (side.game(self._kept) if old.number == self._kept_at and len(seen) < 2 else 0)
        mixed = opened | changed & mix_ups.squares_of(seen)
        return mixed if mix_ups.several_kinds(new, mixed) else 0

    def _unseen(self, ply: Ply) -> list[Ply]:
        """The moves of the latest gap, unless play has gone on since the record fitted them."""
        if ply.sight is not Sight.INFERRED and not self._unwatched:
            return []
        began = min(line.root.ply.number for line in self._lines)
        return [one for one in ply.since(began) if one.sight is Sight.INFERRED]
