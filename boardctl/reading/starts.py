"""Other ways in which the game may have begun: from another side, with odds, or with pieces swapped."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator
from math import inf

import chess

from boardctl.basics import Millis
from boardctl.reading import tuning
from boardctl.reading.hypothesis import Hypothesis
from boardctl.reading.mix_ups import differing
from boardctl.reading.ply import Ply
from boardctl.reading.switches import Sides, SwitchHistory
from boardctl.rules.squares import OPENING

_USUAL = chess.Board()


class Starts:
    def __init__(self, sides: Sides) -> None:
        self._sides = sides
        self.seats: tuple[SwitchHistory, ...] = ()  # the sides that White may yet turn out to sit on
        self._odds: dict[chess.Bitboard, Ply] = {}
        self._refuted: dict[Hashable, Ply] = {}  # the ply that each other start failed on

    def before_first_move(self, hypothesis: Hypothesis, now: Millis, *, odds: bool) -> Iterator[Hypothesis]:
        """The same wait from the other side, or without the pieces that are off their squares."""
        own, cost = hypothesis.side, hypothesis.cost
        if not odds or hypothesis.ply.board.turn != chess.WHITE:
            yield from (hypothesis.seen_from(side) for side in self.seats if side is not own)
            return
        cost -= tuning.ODDS * bool(OPENING & ~hypothesis.ply.occupied)
        for side in self.seats or (own,):
            broken = side.game(own.wired(hypothesis.broken))
            bare, base = (
                OPENING & ~(side.closed | broken | side.ignored),
                cost + tuning.TURNED * (side is not own),
            )
            if side is not own or hypothesis.ply.occupied != OPENING:
                yield Hypothesis(self._without(0), side, base + 0.001, broken)
            begun = side.closed & ~(OPENING | broken)
            # The pieces that were lifted last are in a hand, or are making the first moves.
            last = side.changed_at(bare) if begun else now
            bare = side.unchanged_since(last - tuning.PAUSE_MS + 1, bare) if last > -inf else bare
            if 0 < bare.bit_count() <= tuning.MOST_LEFT_OUT and not bare & _USUAL.kings:
                yield Hypothesis(self._without(bare), side, base + tuning.ODDS + 0.001, broken)
            if (
                0 < bare.bit_count() <= tuning.MOST_BROKEN
                and not broken
                and (begun or side.changed_at(bare) == -inf)
            ):
                yield Hypothesis(self._without(0), side, base + tuning.DEAD_AT_START, bare)

    def excusing(self, illegal: Hypothesis, cost: float) -> Iterator[Hypothesis]:
        """The game before its last move, an illegal one, from starts under which that may be legal.

        `cost` is what the line had cost before that move.
        """
        ply, step, before = illegal.ply, illegal.ply.step, illegal.ply.parent
        assert step and before
        side, start = illegal.side, ply.start
        recent = before.since(before.number - tuning.REREAD_PLIES)
        if sum(one.step.illegal for one in recent if one.step) > 1:
            return  # another start would have been found at the first, so this is no game at all
        if not before.number and not before.ours >> step.origin & 1:
            if len(self.seats) < 2:  # otherwise White simply sits on that side
                other = start.copy()
                other.turn = not start.turn
                first = Ply.first(other).objected(ply.stands_at)
                yield Hypothesis(first, side, cost + tuning.BLACK_FIRST, illegal.broken)
            return
        # A castling has two halves, so the move before it may have been misread too.
        shows = _shows_mirror(ply)
        # A piece that has already stepped like a king may be one, and a strict game takes nothing on trust.
        stepped = (before.board.kings & ~start.kings) >> step.origin & 1
        at_once = shows and not stepped and ply.stands_at < inf
        for earlier in filter(
            None, (before, before.parent if shows and not before.ours >> step.origin & 1 else None)
        ):
            if mirrored := self.mirrored(illegal.at(earlier)):
                line = mirrored.ply if at_once else mirrored.ply.objected(ply.stands_at)
                yield mirrored.at(line).costing(cost + (tuning.MIRRORED if shows else tuning.SWAPPED))
        for board in _swaps(start, _home_of(before, step.origin)):
            swapped = self._reread(before, board, side, lambda square: square)
            if swapped and swapped.board.is_legal(ply.move):
                yield Hypothesis(swapped.objected(ply.stands_at), side, cost + tuning.SWAPPED, illegal.broken)

    def usual(self, hypothesis: Hypothesis) -> Hypothesis | None:
        """The same moves with no pieces swapped, if the moves that showed a swap have been taken back."""
        ply, side = hypothesis.ply, hypothesis.side
        if side.orientation.mirrored:
            unmirrored = self.mirrored(hypothesis)
            return unmirrored and unmirrored.costing(hypothesis.cost - tuning.MIRRORED)
        start = self._without(OPENING & ~ply.start.occupied).board
        if not differing(start, ply.start):
            return None
        line = self._reread(ply, start, side, lambda square: square)
        return hypothesis.at(line).costing(hypothesis.cost - tuning.CLOSE) if line else None

    def mirrored(self, hypothesis: Hypothesis) -> Hypothesis | None:
        """The same moves on the wood, had the kings and queens been set up the other way round."""
        old, start = hypothesis.side, hypothesis.ply.start
        board = self._without(chess.flip_horizontal(OPENING & ~start.occupied)).board.copy()
        board.turn = start.turn
        if board.kings != _USUAL.kings or start.kings != _USUAL.kings:
            return None
        side = self._sides[old.orientation._replace(mirrored=not old.orientation.mirrored)]
        line = self._reread(hypothesis.ply, board, side, lambda square: square ^ 7)
        broken = side.game(old.wired(hypothesis.broken))
        return Hypothesis(line, side, hypothesis.cost, broken) if line else None

    def _without(self, squares: chess.Bitboard) -> Ply:
        if squares not in self._odds:
            board = _USUAL.copy()
            for square in chess.scan_forward(squares):
                board.remove_piece_at(square)
            board.castling_rights = board.clean_castling_rights()
            self._odds[squares] = Ply.first(board)
        return self._odds[squares]

    def _reread(
        self, ply: Ply, start: chess.Board, side: SwitchHistory, place: Callable[[int], int]
    ) -> Ply | None:
        line = Ply.first(start)
        variant = line.key, side
        if (refuted := self._refuted.get(variant)) and ply.back_to(refuted.number).key == refuted.key:
            return None
        for one in ply.since(0):
            following = line.repeating(one, place) if one.number <= tuning.REREAD_PLIES else None
            if not following:
                self._refuted[variant] = one
                return None
            line = following
        return line


def _shows_mirror(ply: Ply) -> bool:
    """Whether a king has moved like a queen, or a queen has castled, which no beginner does by mistake."""
    step, before = ply.step, ply.parent
    assert step and before
    board = before.board
    if board.kings >> step.origin & 1:
        undoes_castling = before.step and before.step.castling
        return not (step.castling or undoes_castling) and chess.square_distance(step.origin, step.target) > 1
    for half in filter(None, (step, before.step)):
        leapt = half.origin in (chess.D1, chess.D8) and abs(half.target - half.origin) == 2
        if leapt and ply.board.queens >> half.target & 1:
            return half is step or bool(board.rooks >> step.origin & 1 and not before.ours >> step.origin & 1)
    return False


def _home_of(ply: Ply, square: chess.Square) -> chess.Square:
    """Where the piece that is now on that square began."""
    for one in ply.backwards():
        if one.step and one.step.target == square:
            square = one.step.origin
    return square


def _swaps(start: chess.Board, home: chess.Square) -> Iterator[chess.Board]:
    """The start with that piece and a neighbour exchanged."""
    for other in chess.scan_forward(chess.BB_KING_ATTACKS[home] & chess.BB_BACKRANKS & start.occupied):
        if chess.square_rank(other) == chess.square_rank(home):
            board = start.copy()
            board.set_piece_at(home, start.piece_at(other))
            board.set_piece_at(other, start.piece_at(home))
            board.castling_rights = board.clean_castling_rights()
            yield board
