"""From raw scans to clean edges, and what each square has done lately."""

from __future__ import annotations

from collections.abc import Callable
from math import inf
from typing import NamedTuple

import chess

from boardctl.basics import Millis
from boardctl.rules.squares import Orientation, each

DEBOUNCE_MS: Millis = 8
KNOCK_MS: Millis = 160  # pieces that leave this close together were knocked over


class Edge(NamedTuple):
    at: Millis  # the first contact, before any bounce
    square: int
    closed: bool
    faint: bool  # the switch opened, and had closed again by the time that it settled


class Debouncer:
    """A switch has changed once it has kept its new state for DEBOUNCE_MS."""

    def __init__(self, switches: chess.Bitboard) -> None:
        self._raw = self._settled = switches
        # For each switch that is bouncing, its first contact, and when it will have settled.
        self._began: dict[int, Millis] = {}
        self._due: dict[int, Millis] = {}
        self.wake: Millis = inf

    def scan(self, now: Millis, switches: chess.Bitboard) -> None:
        changed, self._raw = self._raw ^ switches, switches
        if changed:
            for square in each(changed)[::-1]:
                self._began.setdefault(square, now)
                self._due[square] = now + DEBOUNCE_MS
            self.wake = min(self._due.values())

    def settle(self, now: Millis) -> list[Edge]:
        edges: list[Edge] = []
        if now < self.wake:
            return edges
        self.wake = inf
        for square, due in list(self._due.items()):
            if due > now:
                self.wake = min(self.wake, due)
                continue
            del self._due[square]
            first = self._began.pop(square)
            change = (self._raw ^ self._settled) & 1 << square
            self._settled ^= change
            closed = bool(self._raw >> square & 1)
            if change or closed:
                edges.append(Edge(first, square, closed, not change))
        return edges


class Switches:
    """The switches as seen from one side of the table, so in the squares of a game played from there."""

    def __init__(self, orientation: Orientation, switches: chess.Bitboard, ignored: chess.Bitboard) -> None:
        self.orientation = orientation
        self.game: Callable[[int], int] = orientation.game if any(orientation) else int
        self.wired: Callable[[int], int] = orientation.wired if any(orientation) else int
        self.ignored = self.game(ignored)
        self.closed = self.game(switches) & ~self.ignored
        self.worked = self.closed  # has been closed at some time
        self.fallen = 0  # last opened at one blow with several others
        self._falling: list[int] = []
        self.lifted = [-inf] * 64  # when each square last opened
        self.dropped = [-inf] * 64
        self.squares = [orientation.game_square(wired) for wired in chess.SQUARES]  # by wired square

    def seen_from(self, orientation: Orientation) -> Switches:
        other = Switches(orientation, self.wired(self.closed), self.wired(self.ignored))
        other.worked = other.game(self.wired(self.worked))
        for own, theirs in zip(self.squares, other.squares, strict=True):
            other.lifted[theirs], other.dropped[theirs] = self.lifted[own], self.dropped[own]
        return other

    def note(self, edge: Edge) -> None:
        square = self.squares[edge.square]
        if not edge.closed:
            self.closed &= ~(1 << square)
            self.lifted[square] = edge.at
            self.fallen &= ~(1 << square)
            if edge.at - self.dropped[square] > 2 * KNOCK_MS:
                self._falling = [
                    at
                    for at in self._falling
                    if edge.at - self.lifted[at] < KNOCK_MS and not self.closed >> at & 1
                ]
                self._falling.append(square)
                if len(self._falling) > 2:
                    self.fallen |= sum(1 << at for at in self._falling)
        elif not edge.faint:
            self.closed |= 1 << square
            self.worked |= 1 << square
            self.dropped[square] = edge.at
            if square in self._falling and edge.at - self.lifted[square] < 2 * KNOCK_MS:
                # Nobody stands a piece up so fast.
                self.fallen &= ~sum(1 << at for at in (self._falling if len(self._falling) < 4 else [square]))
                self._falling.remove(square)

    def jump_to(self, switches: chess.Bitboard) -> None:
        """The switches came to this while they were not read."""
        self.closed = self.game(switches)
        self.worked |= self.closed
        self.lifted, self.dropped = [-inf] * 64, [-inf] * 64

    def changed_at(self, squares: chess.Bitboard) -> Millis:
        """The time of the latest edge on any of the squares."""
        latest = -inf
        for square in each(squares):
            at = self.dropped[square] if self.closed >> square & 1 else self.lifted[square]
            latest = at if at > latest else latest
        return latest

    def unchanged_since(self, moment: Millis, squares: chess.Bitboard) -> chess.Bitboard:
        for square in each(squares):
            if self.lifted[square] >= moment or self.dropped[square] >= moment:
                squares ^= 1 << square
        return squares


class Sides(dict[Orientation, Switches]):
    """The switches from each side that a story has asked for."""

    def __missing__(self, orientation: Orientation) -> Switches:
        self[orientation] = next(iter(self.values())).seen_from(orientation)
        return self[orientation]
