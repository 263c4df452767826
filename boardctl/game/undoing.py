"""Tells a line that the players undid from one that the reader corrected, or a piece only passed through."""

from __future__ import annotations

from math import inf
from typing import NamedTuple

import chess

from boardctl.basics import Millis
from boardctl.game.move_list import completes, shared_length
from boardctl.game.record import GameRecord
from boardctl.reading.report import Report, TimedMove
from boardctl.rules.illegal import push_any

STOOD_MS = 2000  # a piece may slide through a move, or a mate
CHANCE_PLIES = 4  # pieces that are being put back can look like an illegal move and a few replies
CERTAIN_MS = 5000  # an ending that stood this long, with no question open, was not misread


class Undone(NamedTuple):
    line: tuple[chess.Move, ...]  # as far as it stood
    ended: GameRecord | None  # the game as it ended on that line


class _Left(NamedTuple):
    """A line that is no longer shown."""

    at: Millis
    moves: tuple[TimedMove, ...]
    ended: GameRecord | None
    stood: bool
    sure_plies: int
    certain: bool  # it cannot have been misread


class Undoing:
    def __init__(self) -> None:
        self.moves: tuple[TimedMove, ...] = ()  # the line that is shown
        self.ended: GameRecord | None = None  # the game on the wood, if it has an ending
        self.ended_at: Millis = inf
        self._fitted_until, self._fits = -inf, False  # when the board last agreed with the moves
        self._was_sure = False  # no question was open then
        self._sure_plies = 0  # how many of the moves have been shown in step
        self._taken_back_at: Millis | None = None
        self._doubted = 0, chess.BB_EMPTY  # the last ply at which squares were in doubt, and those
        # Pieces on their way back can look like another line, so a correction counts once it has stood.
        self._left: _Left | None = None

    def lost_ending(self, ended: GameRecord | None) -> GameRecord | None:
        """The ending that stood until now, unless `ended` is the same."""
        return None if ended and self.ended and ended.moves == self.ended.moves else self.ended

    def follow(self, now: Millis, report: Report, ended: GameRecord | None) -> Undone | None:
        self._fitted_until = now if self._fits else self._fitted_until
        lost, undone = self.lost_ending(ended), None
        left = self._left if self._left and self._fitted_until - self._left.at < STOOD_MS else None
        if not left and self.moves and report.moves is not self.moves:
            stood = self._fitted_until - self.moves[-1].landed >= STOOD_MS
            certain = bool(lost) and self._was_sure and self._fitted_until - self.ended_at >= CERTAIN_MS
            certain = certain and not _has_same_squares(report, self.moves)
            left = _Left(now, self.moves, lost, stood, self._sure_plies, certain)
        self._left = None
        if left and (kept := shared_length(_line(left.moves), _line(report.moves))) < len(left.moves):
            by_hand = report.taken_back_at != self._taken_back_at or _is_replaced(left.moves, report, kept)
            if by_hand or left.certain:
                undone = self._what_stood(left, kept)
            if left.stood and not by_hand:
                self._left = left._replace(certain=False)
        if report.in_step and not report.stuck:  # a taken piece that is put back can pass for a stuck switch
            self._sure_plies = len(report.moves)
        elif report.moves is not self.moves:
            self._sure_plies = min(self._sure_plies, shared_length(_line(self.moves), _line(report.moves)))
        self.ended_at = now if lost or not self.ended else self.ended_at
        self.moves, self.ended, self._taken_back_at = report.moves, ended, report.taken_back_at
        self._fits = not (report.missing or report.extra)
        if self._fits:
            self._was_sure = report.in_step
            self._doubted = (len(report.moves), report.doubtful) if report.doubtful else self._doubted
        return undone

    def _what_stood(self, left: _Left, kept: int) -> Undone | None:
        moves = left.moves
        if not left.certain:
            moves = moves if left.stood else moves[:-1]
            recent = range(max(kept, len(moves) - CHANCE_PLIES), len(moves))
            moves = moves[: next((ply for ply in recent if moves[ply].illegal), len(moves))]
            moves = moves[: left.sure_plies] if left.sure_plies in recent else moves
        ended = left.ended if left.ended and len(left.ended.moves) <= len(moves) else None
        # Exchanging two pieces that are in doubt looks like a capture and its takeback.
        ply, doubtful = self._doubted
        exchanged = ply == kept and not any(squares & ~doubtful for squares in _squares(moves[kept:]))
        return Undone(_line(moves), ended) if ended or (len(moves) > kept and not exchanged) else None


def without_going_back(start: chess.Board, line: tuple[chess.Move, ...], kept: int) -> tuple[chess.Move, ...]:
    """An undone line without its last moves, if they only took pieces to where they stood after `kept`."""
    board, end = start.copy(stack=False), kept
    for move in line[:kept]:
        push_any(board, move)
    earlier = board.copy(stack=False)
    for count, move in enumerate(line[kept:], kept + 1):
        piece = board.piece_at(move.from_square)
        homeward = piece == earlier.piece_at(move.to_square) and not board.piece_at(move.to_square)
        end = end if homeward and not board.pawns >> move.from_square & 1 else count
        push_any(board, move)
    return line[:end]


def _is_replaced(moves: tuple[TimedMove, ...], report: Report, kept: int) -> bool:
    """Whether another move was made in their place, well after the last of them."""
    last, new = moves[-1], report.moves[kept : kept + 1]
    return any(one.landed - last.landed >= STOOD_MS and not completes(one, last) for one in new)


def _has_same_squares(report: Report, moves: tuple[TimedMove, ...]) -> bool:
    """Another piece for a promotion can show that an ending was misread, however long it stood."""
    return _squares(report.moves[: len(moves)]) == _squares(moves)


def _line(moves: tuple[TimedMove, ...]) -> tuple[chess.Move, ...]:
    return tuple([timed.move for timed in moves])


def _squares(moves: tuple[TimedMove, ...]) -> list[chess.Bitboard]:
    return [1 << timed.move.from_square | 1 << timed.move.to_square for timed in moves]
