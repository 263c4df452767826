"""Signs that pieces may have changed places, for `doubts.py`."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import combinations, pairwise

import chess

from boardctl.basics import Millis
from boardctl.reading import tuning
from boardctl.reading.catch_up import CaughtUp
from boardctl.reading.hypothesis import Hypothesis
from boardctl.reading.ply import Ply, Sight


def long_off(shown: Hypothesis, still: Millis) -> bool:
    """Whether pieces have been off the board for longer than a hand usually holds them."""
    missing = (shown.missing & ~shown.unfinished_squares).bit_count()
    return missing > 0 and still >= (tuning.LONG_PAUSE_MS if missing > 1 else tuning.STILL_MS[-1])


def disputed(shown: Hypothesis, unseen: list[Ply], lines: list[CaughtUp]) -> chess.Bitboard:
    """The squares on which some other line may have another piece."""
    board, squares = unseen[-1].board, 0
    steps = [ply.step for ply in unseen if ply.step]
    if any(step.victim for step in steps):
        if len(steps) > tuning.SURE_PLIES:
            return chess.BB_ALL
        squares = int(chess.SquareSet(step.target for step in steps))
    for line in lines:
        other = line.ply.board
        if line.root.side is shown.side and not other.occupied & ~board.occupied:
            squares |= differing(board, other)
    return squares


def knocked(shown: Hypothesis, old: Ply, opened: chess.Bitboard, *, astray: bool) -> chess.Bitboard:
    """The pieces that left their squares at one blow, unless the hands that made a move would do the same."""
    side, new = shown.side, shown.ply
    if not opened or old.pace < tuning.FAST_PACE_MS:
        return 0  # fast players have moved on before they could be told
    lifts = (side.lifted[square] for square in chess.scan_forward(opened & old.occupied))
    since = min(lifts, default=side.changed_at(opened)) - tuning.FALLEN_MS
    if old.parent and old.landed > since:
        old = old.parent  # the first piece to come down looked like a whole move
    left = [square for square in chess.scan_forward(old.occupied) if side.lifted[square] > since]
    moves, found = new.since(new.shared_with(old)), 0
    hasty = not astray and all(ply.sight is Sight.SEEN for ply in moves)
    for one, other in combinations(left, 2):
        pair = 1 << one | 1 << other
        if pair & opened and abs(side.lifted[one] - side.lifted[other]) < tuning.KNOCK_MS:
            lifted, apart = pair & ~blips(shown, pair), chess.square_distance(one, other) > 1
            # A hand may brush a second piece, and elsewhere a switch may be loose or a reply hasty.
            movers = [moves] if apart and hasty else [[ply] for ply in moves]
            if (
                lifted
                and (lifted == pair or not apart)
                and all(lifted & ~squares_of(each) for each in movers)
            ):
                found |= pair
    return found


def is_legal_capture(ply: Ply) -> bool:
    return bool(ply.step and ply.step.victim and not ply.step.illegal)


def blips(shown: Hypothesis, squares: chess.Bitboard) -> chess.Bitboard:
    return sum(1 << at for at in chess.scan_forward(squares) if 0 < shown.side.open_for(at) < tuning.BLIP_MS)


def in_turn(moves: list[Ply]) -> bool:
    return all(later.left > earlier.landed - tuning.OVERLAP_MS for earlier, later in pairwise(moves))


def squares_of(moves: Iterable[Ply]) -> chess.Bitboard:
    squares = 0
    for ply in moves:
        squares |= ply.step.squares if ply.step else 0
    return squares


def several_kinds(ply: Ply, squares: chess.Bitboard) -> bool:
    """Whether there is more than one kind of piece on them."""
    return len({ply.board.piece_at(square) for square in chess.scan_forward(squares & ply.occupied)}) > 1


def differing(one: chess.Board, other: chess.Board) -> chess.Bitboard:
    """Of the squares that are full on both boards, it has those whose pieces differ."""
    squares = one.occupied_co[chess.WHITE] ^ other.occupied_co[chess.WHITE]
    for kind in "pawns", "knights", "bishops", "rooks", "queens":
        squares |= getattr(one, kind) ^ getattr(other, kind)
    return squares
