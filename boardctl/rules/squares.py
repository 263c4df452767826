"""Sets of squares, and the ways in which a game can lie on the switches."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

import chess

T = TypeVar("T")

OPENING = chess.BB_RANK_1 | chess.BB_RANK_2 | chess.BB_RANK_7 | chess.BB_RANK_8
# For each square, those that share a side with it.
NEXT_TO = [
    chess.BB_KING_ATTACKS[at] & (chess.BB_FILES[at & 7] | chess.BB_RANKS[at >> 3]) for at in chess.SQUARES
]


@lru_cache(maxsize=1024)
def each(squares: chess.Bitboard) -> tuple[chess.Square, ...]:
    """The squares of a set, from h8 down. It is cached, since the same few sets keep coming."""
    return tuple(chess.scan_reversed(squares))


def castling_targets(king: chess.Square, *, short: bool) -> tuple[chess.Square, chess.Square]:
    """Where the king and the rook end, in Chess960 too."""
    rank = chess.square_rank(king)
    return chess.square(6 if short else 2, rank), chess.square(5 if short else 3, rank)


class Orientation(NamedTuple):
    """One of the board's eight symmetries. It maps the game's squares to the squares as wired, and back."""

    turned: bool = False  # White sits on the far side
    mirrored: bool = False  # the kings began on the players' d-file, so the files count from the other end
    sideways: bool = False  # the players sit at the wired a-file and h-file

    def wired_square(self, square: chess.Square) -> chess.Square:
        return chess.lsb(self.wired(chess.BB_SQUARES[square]))

    def game_square(self, wired: chess.Square) -> chess.Square:
        return chess.lsb(self.game(chess.BB_SQUARES[wired]))

    def wired(self, squares: chess.Bitboard) -> chess.Bitboard:
        squares = self._flipped(squares)
        return chess.flip_diagonal(chess.flip_horizontal(squares)) if self.sideways else squares

    def game(self, wired: chess.Bitboard) -> chess.Bitboard:
        return self._flipped(chess.flip_horizontal(chess.flip_diagonal(wired)) if self.sideways else wired)

    def in_wired_order(self, values: Sequence[T]) -> tuple[T, ...]:
        """Reorder a value for each of the game's squares into one for each wired square."""
        return (
            tuple(values[self.game_square(wired)] for wired in chess.SQUARES) if any(self) else tuple(values)
        )

    def _flipped(self, squares: chess.Bitboard) -> chess.Bitboard:
        if squares and self.turned:
            squares = chess.flip_vertical(squares)
        return chess.flip_horizontal(squares) if squares and self.turned != self.mirrored else squares


def seats(turned: bool | None) -> list[Orientation]:
    """Where White may sit at the start, as far as the occupied squares can show."""
    sides = (False, True) if turned is None else (turned,)
    return [Orientation(one, sideways=sideways) for sideways in (False, True) for one in sides]
