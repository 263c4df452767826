"""Moves in SAN, checked and played on immutable positions.

A `chess.Board` takes as long to read, make and write a move as all the rest of an import. So a plain move of
the one piece that can reach its square is made here, with python-chess's tables. Whatever is not, or seems
illegal, is left to a `chess.Board`.
"""

from __future__ import annotations

import functools
import re
from typing import NamedTuple

import chess
from chess import (
    BB_DIAG_ATTACKS,
    BB_DIAG_MASKS,
    BB_FILE_ATTACKS,
    BB_FILE_MASKS,
    BB_KING_ATTACKS,
    BB_KNIGHT_ATTACKS,
    BB_PAWN_ATTACKS,
    BB_RANK_ATTACKS,
    BB_RANK_MASKS,
    Bitboard,
)

_PLAIN = re.compile(r"([KQRBN]?)([a-h]?)([1-8]?)([a-h][1-8])")
_BACK_RANKS = chess.BB_RANK_8, chess.BB_RANK_1  # by colour
_DOUBLE_STEPS = chess.BB_RANK_5, chess.BB_RANK_4

_DIAGONALS = [attacks[0] for attacks in BB_DIAG_ATTACKS]  # on an empty board
_STRAIGHTS = [rank[0] | file[0] for rank, file in zip(BB_RANK_ATTACKS, BB_FILE_ATTACKS, strict=True)]


class Snapshot(NamedTuple):
    pawns: Bitboard
    knights: Bitboard
    diagonal: Bitboard  # bishops and queens
    straight: Bitboard  # rooks and queens
    kings: Bitboard
    own: Bitboard  # the pieces of the side to move
    other: Bitboard
    turn: chess.Color
    castling_rights: Bitboard
    ep_square: chess.Square | None
    halfmove_clock: int
    fullmove_number: int
    chess960: bool

    @classmethod
    def of(cls, board: chess.Board) -> Snapshot:
        return cls(
            board.pawns,
            board.knights,
            board.bishops | board.queens,
            board.rooks | board.queens,
            board.kings,
            board.occupied_co[board.turn],
            board.occupied_co[not board.turn],
            board.turn,
            board.clean_castling_rights(),
            board.ep_square,
            board.halfmove_clock,
            board.fullmove_number,
            board.chess960,
        )

    def board(self) -> chess.Board:
        board = chess.Board(None, chess960=self.chess960)
        board.pawns, board.knights, board.kings = self.pawns, self.knights, self.kings
        board.queens = self.diagonal & self.straight
        board.bishops, board.rooks = self.diagonal ^ board.queens, self.straight ^ board.queens
        board.occupied_co[self.turn], board.occupied_co[not self.turn] = self.own, self.other
        board.occupied = self.own | self.other
        board.turn, board.castling_rights, board.ep_square = self.turn, self.castling_rights, self.ep_square
        board.halfmove_clock, board.fullmove_number = self.halfmove_clock, self.fullmove_number
        return board

    def fen(self) -> str:
        return chess.STARTING_FEN if self == START else self.board().fen()


START = Snapshot.of(chess.Board())


class Step(NamedTuple):
    move: chess.Move
    san: str  # as the standard writes it
    after: Snapshot


# A named tuple's own constructor is Python code, and would take a fifth of a move's time.
_snapshot, _step = functools.partial(tuple.__new__, Snapshot), functools.partial(tuple.__new__, Step)


def play(before: Snapshot, san: str) -> Step:
    """`san` has no "x", "+" or "#". Raises as `parse_san` does, and for a pass in check or a king taken."""
    return play_plain(before, san) or _play_on_board(before, san)


def _play_on_board(before: Snapshot, san: str) -> Step:
    board = before.board()
    move = board.parse_san(san)
    if (before.kings & before.other) >> move.to_square & 1 if move else board.is_check():
        raise chess.IllegalMoveError(san)
    return Step(move, board.san_and_push(move), Snapshot.of(board))


@functools.lru_cache(maxsize=2048)
def _parse(san: str) -> tuple[str, Bitboard, chess.Square, str] | None:
    """The piece's letter, where it may come from, and its target's number and name."""
    if not (found := _PLAIN.fullmatch(san)):
        return None
    letter, file, rank, name = found.groups()
    origins = chess.BB_FILES[chess.FILE_NAMES.index(file)] if file else chess.BB_ALL
    origins &= chess.BB_RANKS[int(rank) - 1] if rank else chess.BB_ALL
    if not letter and (rank or name[1] in "18"):
        return None
    if not letter and not file:
        origins = chess.BB_FILES[chess.FILE_NAMES.index(name[0])]
    return letter, origins, chess.parse_square(name), name


def play_plain(before: Snapshot, san: str) -> Step | None:
    """None unless the move is both plain and legal."""
    pawns, knights, diagonal, straight, kings, own, other, turn, rights, _, clock, number, chess960 = before
    if not (parsed := _parse(san)):
        return None
    letter, allowed, to, name = parsed
    target, occupied = 1 << to, own | other
    if target & (own | kings) or (kings & own).bit_count() != 1 or kings.bit_count() != 2:
        return None
    captures, passed = target & other, None

    if not letter and captures:
        origin = BB_PAWN_ATTACKS[not turn][to] & pawns & allowed
    elif not letter:
        behind = -8 if turn else 8
        origin = 1 << to + behind
        if not origin & occupied and target & _DOUBLE_STEPS[turn]:
            origin, passed = 1 << to + 2 * behind, to + behind
        origin &= pawns
    elif letter == "N":
        origin = BB_KNIGHT_ATTACKS[to] & knights
    elif letter == "B":
        origin = _diagonals(to, occupied) & diagonal & ~straight
    elif letter == "R":
        origin = _straights(to, occupied) & straight & ~diagonal
    elif letter == "Q":
        origin = (_diagonals(to, occupied) | _straights(to, occupied)) & diagonal & straight
    else:
        origin = BB_KING_ATTACKS[to] & kings
    origin &= own
    if origin.bit_count() != 1 or not origin & allowed:
        return None
    start, path = origin.bit_length() - 1, origin | target

    if captures:
        rest = ~target
        pawns, knights, diagonal, straight = pawns & rest, knights & rest, diagonal & rest, straight & rest
        other &= rest
        name = f"{letter or chess.FILE_NAMES[start & 7]}x{name}"
    else:
        name = letter + name
    if not letter:
        pawns ^= path
    elif letter == "N":
        knights ^= path
    elif letter == "K":
        kings ^= path
        rights &= ~_BACK_RANKS[turn]
    else:
        diagonal ^= path if letter != "R" else 0
        straight ^= path if letter != "B" else 0
    own ^= path
    rights &= ~path
    clock = clock + 1 if letter and not captures else 0
    number += not turn

    occupied = own | other
    for color, enemies in (turn, other), (not turn, own):
        king = (kings & ~enemies).bit_length() - 1
        if (
            enemies & (BB_PAWN_ATTACKS[color][king] & pawns | BB_KNIGHT_ATTACKS[king] & knights)
            or (BB_KING_ATTACKS[king] & kings)
            or (_DIAGONALS[king] & diagonal & enemies and _diagonals(king, occupied) & diagonal & enemies)
            or (_STRAIGHTS[king] & straight & enemies and _straights(king, occupied) & straight & enemies)
        ):
            if color == turn:
                return None
            name += "+"
    after = _snapshot(
        (
            pawns,
            knights,
            diagonal,
            straight,
            kings,
            other,
            own,
            not turn,
            rights,
            passed,
            clock,
            number,
            chess960,
        )
    )
    if name[-1] == "+" and not any(after.board().generate_legal_moves()):
        name = name[:-1] + "#"
    return _step((chess.Move(start, to), name, after))


def _diagonals(square: chess.Square, occupied: Bitboard) -> Bitboard:
    return BB_DIAG_ATTACKS[square][BB_DIAG_MASKS[square] & occupied]


def _straights(square: chess.Square, occupied: Bitboard) -> Bitboard:
    return (
        BB_RANK_ATTACKS[square][BB_RANK_MASKS[square] & occupied]
        | BB_FILE_ATTACKS[square][BB_FILE_MASKS[square] & occupied]
    )
