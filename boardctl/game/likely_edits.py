"""Which moves a player probably means, for a list that four buttons must go through."""

from __future__ import annotations

from functools import lru_cache

import chess

from boardctl.game.record import GameRecord, Line
from boardctl.rules.illegal import is_illegal


def replacements(record: GameRecord, ply: int) -> tuple[chess.Move, ...]:
    """The legal moves in place of the one after `ply` others: first those that keep the most later moves."""
    guessed = next((guess.alternatives for guess in record.guesses if guess.ply == ply + 1), ())
    whole = record.moves + record.unplaced
    return _ranked(record.board(ply).fen(), record.chess960, whole[ply:], guessed)


@lru_cache(maxsize=4)
def _ranked(fen: str, chess960: bool, rest: Line, guessed: Line) -> tuple[chess.Move, ...]:
    start, old = chess.Board(fen, chess960=chess960), rest[0] if rest else chess.Move.null()

    def rank(move: chess.Move) -> tuple[int, int, bool, bool, str]:
        board, broken = start.copy(stack=False), len(rest) - 1
        board.push(move)
        for later in rest[1:]:
            if is_illegal(board, later):
                break
            board.push(later)
            broken -= 1
        # The switches seldom miss the lift, so it is mostly the right piece that went to a wrong square.
        place = guessed.index(move) if move in guessed else len(guessed)
        return place, broken, move.from_square != old.from_square, move.to_square != old.to_square, move.uci()

    return tuple(sorted((move for move in start.legal_moves if move != old), key=rank))
