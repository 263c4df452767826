"""From raw scans to clean edges, and what each square has done lately."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import NamedTuple

import chess

from boardctl.basics import Millis
from boardctl.reading.tuning import BLIP_MS, DEBOUNCE_MS, FALLEN_MS, FLEETING_MS, KNOCK_MS, MOST_IN_HAND
from boardctl.rules.squares import Orientation


class Edge(NamedTuple):
    at: Millis  # the first contact, before any bounce
    square: int
    closed: bool
    faint: bool  # the switch opened, and had closed again by the time that it settled


class Debouncer:
    """A switch has changed once it has kept its new state for DEBOUNCE_MS."""

    def __init__(self, switches: chess.Bitboard) -> None:
        self._raw = self._settled = switches
        self._bouncing: dict[int, tuple[Millis, Millis]] = {}  # first contact, and when it will have settled
        self.wake: Millis = inf

    def scan(self, now: Millis, switches: chess.Bitboard) -> None:
        changed, self._raw = self._raw ^ switches, switches
        if changed:
            for square in chess.scan_forward(changed):
                first, _ = self._bouncing.get(square, (now, now))
                self._bouncing[square] = first, now + DEBOUNCE_MS
            self.wake = min([due for _, due in self._bouncing.values()])

    def settle(self, now: Millis) -> list[Edge]:
        edges: list[Edge] = []
        if now < self.wake:
            return edges
        self.wake = inf
        for square, (first, due) in list(self._bouncing.items()):
            if due > now:
                self.wake = min(self.wake, due)
                continue
            del self._bouncing[square]
            change = (self._raw ^ self._settled) & 1 << square
            self._settled ^= change
            closed = bool(self._raw >> square & 1)
            if change or closed:
                edges.append(Edge(first, square, closed, not change))
        return edges


class SwitchHistory:
    """The switches as seen from one side of the table, so in the squares of a game played from there."""

    def __init__(self, orientation: Orientation, switches: chess.Bitboard, ignored: chess.Bitboard) -> None:
        self.orientation = orientation
        self.game: Callable[[int], int] = orientation.game if any(orientation) else int
        self.wired: Callable[[int], int] = orientation.wired if any(orientation) else int
        self.ignored = self.game(ignored)
        self.closed = self.game(switches) & ~self.ignored
        self.worked = self.closed  # has been closed at some time
        self.fallen = 0
        self._stood = 0  # when it last opened, a piece had been at rest there
        self.lifted = [-inf] * 64  # when each square last opened
        self.dropped = [-inf] * 64
        self.blinked = [-inf] * 64  # when it last opened too briefly to count as a lift

    def seen_from(self, orientation: Orientation) -> SwitchHistory:
        other = SwitchHistory(orientation, self.wired(self.closed), self.wired(self.ignored))
        other.worked, other.fallen, other._stood = (
            other.game(self.wired(squares)) for squares in (self.worked, self.fallen, self._stood)
        )
        own = [self.orientation.game_square(orientation.wired_square(square)) for square in chess.SQUARES]
        other.lifted, other.dropped, other.blinked = (
            [times[square] for square in own] for times in (self.lifted, self.dropped, self.blinked)
        )
        return other

    def note(self, edge: Edge) -> None:
        square = self.game(1 << edge.square).bit_length() - 1
        if edge.faint:
            self.blinked[square] = edge.at
        elif edge.closed:
            self.closed |= 1 << square
            self.worked |= 1 << square
            self.fallen &= ~(1 << square)
            self.dropped[square] = edge.at
        else:
            self.closed &= ~(1 << square)
            self.lifted[square] = edge.at
            stood = edge.at - self.dropped[square] > FLEETING_MS
            self._stood = self._stood & ~(1 << square) | stood << square

    def changed_at(self, squares: chess.Bitboard) -> Millis:
        """The time of the latest edge on any of the squares."""
        latest = -inf
        for square in chess.scan_reversed(squares):
            latest = max(latest, self.lifted[square], self.dropped[square])
        return latest

    def fell(self, square: int) -> bool:
        """Whether it last opened at once with several others, and they all stayed open for a while."""
        at, until = self.lifted[square], self.lifted[square] + FALLEN_MS
        if not self._stood >> square & 1 or at < self.dropped[square] < until:
            return False
        first, last = at - KNOCK_MS, at + KNOCK_MS
        together = [
            not lifted < self.dropped[other] < until
            for other, lifted in enumerate(self.lifted)
            if first < lifted < last and self._stood >> other & 1
        ]
        return sum(together) > MOST_IN_HAND

    def note_falls(self) -> None:
        """The board is at rest, so whatever has not been stood up again is seen to have fallen."""
        down = self._stood & ~self.closed
        self.fallen = sum(1 << square for square in chess.scan_reversed(down) if self.fell(square))

    def forget(self, switches: chess.Bitboard | None = None) -> None:
        """What the hands have done so far was no part of a move, or went unseen and left `switches`."""
        self.closed = self.closed if switches is None else self.game(switches)
        self.worked |= self.closed
        self.lifted, self.dropped, self.blinked = [-inf] * 64, [-inf] * 64, [-inf] * 64

    def blinked_since(self, moment: Millis, squares: chess.Bitboard) -> chess.Bitboard:
        """Those of the squares that are closed, and last closed after then."""
        return sum(
            1 << one for one in chess.scan_reversed(squares & self.closed) if self.dropped[one] > moment
        )

    def open_for(self, square: int) -> Millis:
        """How long a closed square was last open."""
        return self.dropped[square] - self.lifted[square]

    def handled(self, squares: chess.Bitboard) -> float:
        """From 0 to 1: how much the longest of their last blinks looks like a hand at work."""
        standing = (square for square in chess.scan_reversed(squares) if not self.fell(square))
        return min(1.0, max(map(self.open_for, standing), default=0) / BLIP_MS)

    def unchanged_since(self, moment: Millis, squares: chess.Bitboard) -> chess.Bitboard:
        for square in chess.scan_reversed(squares):
            if self.lifted[square] >= moment or self.dropped[square] >= moment:
                squares ^= 1 << square
        return squares


class Sides(dict[Orientation, SwitchHistory]):
    """The switches from each side that a hypothesis has asked for."""

    def __missing__(self, orientation: Orientation) -> SwitchHistory:
        self[orientation] = next(iter(self.values())).seen_from(orientation)
        return self[orientation]
