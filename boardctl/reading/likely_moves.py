"""How likely a person is to play a given legal move.

A move picks one weight from each of a few tables, and their sum is the log of the odds that it is played.
The other legal moves are never listed, which would take too long. Instead some tables stand for the
competition, such as a recapture that is waiting, so the chances of a position's moves sum to roughly 1.
Where several pieces hang at once, as in random play, they sum to more.
`tests/counting/moves.py` counts the weights from real games.
"""

from math import exp, log
from operator import getitem

import chess
from chess import (
    BB_BACKRANKS,
    BB_DIAG_ATTACKS,
    BB_DIAG_MASKS,
    BB_FILE_ATTACKS,
    BB_FILE_MASKS,
    BB_KING_ATTACKS,
    BB_KNIGHT_ATTACKS,
    BB_PAWN_ATTACKS,
    BB_RANK_ATTACKS,
    BB_RANK_MASKS,
    BB_SQUARES,
)

from boardctl.reading.move_weights import WEIGHTS
from boardctl.rules.squares import each

# The share of moves picked at random, as by a small child. It bounds the cost of the worst blunder.
AT_RANDOM = 0.08

# Kinds of piece, from 0 so that they can index a table.
_PAWN, _KNIGHT, _BISHOP, _ROOK, _QUEEN, _KING = range(6)
# The danger on a square: not attacked; no more attackers than guards; more; attacked by a cheaper piece.
_SAFE, _GUARDED, _LOOSE, _HIT_BY_LESSER = range(4)
_MOST_CHOICES = 45
_FROM_EDGE = (0, 1, 2, 3, 3, 2, 1, 0)
_TABLES = tuple(tuple(tenths / 10 for tenths in table) for table in WEIGHTS.values())
_DISTANCE = tuple(bytes(min(chess.square_distance(a, b), 4) for b in chess.SQUARES) for a in chess.SQUARES)


def move_cost(board: chess.Board, move: chess.Move, last: chess.Move | None, last_took: bool) -> float:
    """About -ln of the chance that a person plays this legal move. Always above 0.

    `last` is the move that led to the position, and `last_took` says whether it captured.
    A promotion costs the same whatever the new piece.
    """
    entries, choices = describe(board, move, last, last_took)
    log_odds: float = sum(map(getitem, _TABLES, entries))
    return -log((1 - AT_RANDOM) / (1 + exp(-log_odds)) + AT_RANDOM / choices)


def describe(
    board: chess.Board, move: chess.Move, last: chess.Move | None, last_took: bool
) -> tuple[tuple[int, ...], int]:
    """The move's entry in each table of weights, and a rough count of the position's legal moves."""
    turn, occupied, pawns = board.turn, board.occupied, board.pawns
    ours, theirs = board.occupied_co[turn], board.occupied_co[not turn]
    origin, target = move.from_square, move.to_square
    kind = (board.piece_type_at(origin) or 1) - 1
    victim = board.piece_type_at(target) or 0
    castles = kind == _KING and (ours & BB_SQUARES[target] != 0 or _DISTANCE[origin][target] > 1)
    if castles:
        # Chess960 writes castling as the king taking its own rook.
        victim, target = 0, origin & 56 | (6 if target > origin else 2)
    elif victim == chess.KING:
        victim = chess.QUEEN
    elif kind == _PAWN and not victim and (origin ^ target) & 7:
        victim = chess.PAWN
    takes = victim > 0

    officers = ours & ~pawns  # the king is one of them
    light = pawns | board.knights | board.bishops
    lesser = (0, pawns, pawns, light, light | board.rooks, 0)[kind]
    others = occupied ^ BB_SQUARES[origin]
    danger_before = _danger(_attackers(board, origin, others), ours, theirs, lesser)
    danger = _SAFE  # a king's legal move always is
    if kind != _KING:
        danger = _danger(_attackers(board, target, others), ours & others, theirs, lesser)
    risky = danger > _GUARDED

    # What the piece attacks from its new square: nothing, a pawn, a piece, a greater piece, or the king.
    hit = _reach(kind, turn, target, others) & theirs
    if not hit & ~pawns:
        threat = 1 if hit else 0
    elif hit & board.kings:
        threat = 4
    else:
        no_greater = pawns if kind == _PAWN else light if kind < _ROOK else lesser | board.rooks
        threat = 3 if kind < _QUEEN and hit & ~no_greater else 2

    # The piece that has just moved may be there for the taking, and may attack something.
    nearness, offer, pressure, flees = 4, 0, 0, False
    if last and theirs & BB_SQUARES[last.to_square]:
        nearness = _DISTANCE[last.to_square][target]
        around = _attackers(board, last.to_square, occupied)
        if around & ours:
            offer = 1 + (not around & theirs) + 2 * last_took
        if pressed := board.attacks_mask(last.to_square) & officers:
            pressure = 2 if pressed & ~light or pawns & BB_SQUARES[last.to_square] else 1
            flees = pressed & BB_SQUARES[origin] != 0
    answer = 2 if nearness == 0 else 1 if flees else 0

    check, choices = _choices(board, ours, theirs)
    # From few choices (an ending, or a check) to the opening, when most officers are on a back rank.
    phase = 0 if choices < 16 else 1 if choices < 28 else 2 + ((officers & BB_BACKRANKS).bit_count() > 5)
    distance = _DISTANCE[origin][target]
    if not turn:
        origin, target = origin ^ 56, target ^ 56
    advance = (target >> 3) - (origin >> 3)
    heading = 0 if advance > 0 else 1 if advance == 0 else 2
    first_move = kind <= _KNIGHT and ours == (0xFFFF if turn else 0xFFFF << 48)

    entries = (
        (kind + (kind == _KING and phase < 2)) * 64 + target,  # late in a game the king comes out
        kind * 32 + (origin >> 3) * 4 + _FROM_EDGE[origin & 7],
        72 + (target & 7 == 6) if castles else (kind * 3 + heading) * 4 + distance - 1,
        (kind * 4 + phase) * 3 + heading,
        (kind * 6 + victim) * 4 + danger,
        (kind * 4 + danger_before) * 3 + (2 if takes else risky),
        (kind * 5 + threat) * 2 + risky,
        (nearness * 2 + takes) * 2 + last_took,
        ((offer * 3 + pressure) * 3 + answer) * 2 + (check > 0),
        check * 3 + (2 if takes else kind == _KING),
        choices // 2,
        1 + (2 if kind else distance - 1) * 8 + (target & 7) if first_move else 0,
    )
    return entries, choices


def _choices(board: chess.Board, ours: int, theirs: int) -> tuple[int, int]:
    """The sort of check that the mover is in (0 for none), and a rough count of the legal moves."""
    steps = 0
    if kings := board.kings & ours:
        king = kings.bit_length() - 1
        room = BB_KING_ATTACKS[king] & ~ours
        if checkers := _attackers(board, king, board.occupied) & theirs:
            others = board.occupied ^ kings
            steps = sum(not _attackers(board, step, others) & theirs for step in each(room))
            gap = chess.between(king, checkers.bit_length() - 1).bit_count()
            blocks = min(gap * (ours & ~board.pawns & ~kings).bit_count() + 3, 12) // 4
            return 1 + min(steps, 4) * 4 + blocks, 1 + steps + blocks
        steps = room.bit_count() * 2 // 3
    pawns = board.pawns & ours
    pushes = (pawns << 8 if board.turn else pawns >> 8) & ~board.occupied
    # A queen counts as a rook and a bishop.
    reach = (
        4 * ((board.knights | board.bishops | board.queens) & ours).bit_count()
        + 6 * ((board.rooks | board.queens) & ours).bit_count()
    )
    return 0, min(1 + steps + pushes.bit_count() + reach, _MOST_CHOICES)


def _danger(attackers: int, ours: int, theirs: int, lesser: int) -> int:
    """How a piece of ours fares on a square that these pieces, of both sides, attack."""
    if not attackers & theirs:
        return _SAFE
    if attackers & theirs & lesser:
        return _HIT_BY_LESSER
    return _GUARDED if (attackers & ours).bit_count() >= (attackers & theirs).bit_count() else _LOOSE


def _attackers(board: chess.Board, square: int, occupied: int) -> int:
    """The pieces that attack a square. python-chess would need a call for each side."""
    black, white = board.occupied_co[chess.BLACK], board.occupied_co[chess.WHITE]
    straight = (
        BB_RANK_ATTACKS[square][BB_RANK_MASKS[square] & occupied]
        | BB_FILE_ATTACKS[square][BB_FILE_MASKS[square] & occupied]
    )
    return (
        straight & (board.rooks | board.queens)
        | BB_DIAG_ATTACKS[square][BB_DIAG_MASKS[square] & occupied] & (board.bishops | board.queens)
        | BB_KNIGHT_ATTACKS[square] & board.knights
        | BB_KING_ATTACKS[square] & board.kings
        | (BB_PAWN_ATTACKS[chess.WHITE][square] & black | BB_PAWN_ATTACKS[chess.BLACK][square] & white)
        & board.pawns
    )


def _reach(kind: int, color: bool, square: int, occupied: int) -> int:
    """The squares that a piece would attack from a square where it does not stand yet."""
    if kind == _PAWN:
        return BB_PAWN_ATTACKS[color][square]
    if kind == _KNIGHT:
        return BB_KNIGHT_ATTACKS[square]
    if kind == _KING:
        return BB_KING_ATTACKS[square]
    reach = 0 if kind == _ROOK else BB_DIAG_ATTACKS[square][BB_DIAG_MASKS[square] & occupied]
    if kind != _BISHOP:
        reach |= BB_RANK_ATTACKS[square][BB_RANK_MASKS[square] & occupied]
        reach |= BB_FILE_ATTACKS[square][BB_FILE_MASKS[square] & occupied]
    return reach
