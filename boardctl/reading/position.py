"""Positions and their moves, each worked out once however many stories pass through it."""

from __future__ import annotations

import struct
import weakref
from collections.abc import Callable
from dataclasses import dataclass

import chess

from boardctl.reading.likely_moves import move_cost
from boardctl.rules.illegal import castling_rook, is_illegal, push_illegal
from boardctl.rules.squares import castling_targets

_pack = struct.Struct("8Q").pack  # bytes keep their hash, which a tuple works out each time


def _no_position() -> None:
    return None


@dataclass(slots=True, init=False, eq=False)
class Step:
    """A move as the switches would see it."""

    move: chess.Move
    origin: chess.Square
    target: chess.Square
    illegal: bool
    castling: bool
    victim: chess.Bitboard
    replaces: chess.Bitboard  # squares that hold one piece before the move and another after it
    vacates: chess.Bitboard
    fills: chess.Bitboard
    squares: chess.Bitboard  # all that it changes
    cost: float | None  # of choosing it; see `Position.cost`
    after: Callable[[], Position | None]  # a weak reference, so that positions go with their last line

    def __init__(self, board: chess.Board, move: chess.Move, illegal: bool) -> None:
        self.move, self.illegal = move, illegal
        self.origin = move.from_square
        self.target = move.to_square
        origin, target = 1 << self.origin, 1 << self.target
        color = bool(board.occupied_co[chess.WHITE] & origin) if illegal else board.turn
        ours, theirs = board.occupied_co[color], board.occupied_co[not color]
        self.victim = theirs & target
        self.replaces = self.victim
        self.castling = bool(
            origin & board.kings and (castling_rook(board, move) if illegal else board.is_castling(move))
        )
        if self.castling:
            rank, short = self.origin & 56, self.target > self.origin
            rook = target if target & ours else 1 << rank + (7 if short else 0)
            self.target, rook_target = castling_targets(self.origin, short=short)
            king_to, rook_to = 1 << self.target, 1 << rook_target
            self.replaces = origin & rook_to | rook & king_to
            # In Chess960 either piece may already stand where it belongs.
            origin = origin & ~king_to | rook & ~rook_to
            target = king_to & ~(1 << self.origin) | rook_to & ~rook
        elif self.target == board.ep_square and origin & board.pawns and not illegal:
            self.victim = target >> 8 if board.turn else target << 8
        self.vacates, self.fills = origin, target
        self.squares = origin | target | self.victim
        self.cost, self.after = None, _no_position

    @property
    def crossed(self) -> chess.Bitboard:
        """The squares that it changes or passes over."""
        return self.squares | chess.between(self.origin, self.target)


class Position:
    __slots__ = (
        "__weakref__",
        "_castlings",
        "_last",
        "_over",
        "_reach",
        "_steps",
        "board",
        "key",
        "occupied",
        "ours",
        "theirs",
    )

    def __init__(self, board: chess.Board, last: Step | None = None) -> None:
        self.board, self.occupied, self._last = board, board.occupied, last
        self.ours = board.occupied_co[board.turn]  # the pieces of the side to move
        self.theirs = board.occupied ^ self.ours
        kinds = board.pawns, board.knights, board.bishops, board.rooks, board.kings
        self.key = _pack(self.ours, self.theirs, *kinds, board.castling_rights)
        self._steps: dict[tuple[int, int, int | None], Step] = {}
        self._castlings: list[Step] | None = None
        self._reach: dict[int, chess.Bitboard] = {}
        self._over: bool | None = None

    @property
    def is_over(self) -> bool:
        """Whether no move is legal."""
        if self._over is None:
            self._over = not any(self.board.generate_legal_moves())
        return self._over

    def step(self, origin: int, target: int, promotion: int | None = chess.QUEEN) -> Step:
        """Carrying the piece on `origin` to `target`, legal or not. Only a pawn heeds `promotion`."""
        if not (self.board.pawns >> origin & chess.BB_BACKRANKS >> target & 1):
            promotion = None
        step = self._steps.get((origin, target, promotion))
        if not step:
            move = chess.Move(origin, target, promotion)
            step = Step(self.board, move, self._is_illegal(move))
            self._steps[origin, target, promotion] = step
        return step

    def _is_illegal(self, move: chess.Move) -> bool:
        """Most moves that are tried are within their piece's reach, which leaves only checks to test."""
        origin, board = move.from_square, self.board
        if self.ours >> origin & (self.reach(origin) & ~board.kings) >> move.to_square & 1:
            return board.is_into_check(move)
        return is_illegal(board, move)

    def castlings(self) -> list[Step]:
        if self._castlings is None:
            moves = self.board.generate_castling_moves() if self.board.castling_rights & self.ours else ()
            self._castlings = [self.step(move.from_square, move.to_square) for move in moves]
        return self._castlings

    def reach(self, origin: int) -> chess.Bitboard:
        """Where that piece could go, if checks did not matter."""
        if origin not in self._reach:
            self._reach[origin] = self._find_reach(origin)
        return self._reach[origin]

    def _find_reach(self, origin: int) -> chess.Bitboard:
        board, piece = self.board, 1 << origin
        attacked = board.attacks_mask(origin)
        if not piece & board.pawns:
            return attacked & ~self.ours
        free = ~self.occupied
        if board.turn:
            ahead = piece << 8 & free
            ahead |= ahead << 8 & free & chess.BB_RANK_4
        else:
            ahead = piece >> 8 & free
            ahead |= ahead >> 8 & free & chess.BB_RANK_5
        return ahead | attacked & (self.theirs | (1 << board.ep_square if board.ep_square else 0))

    def is_attacked(self, square: int) -> bool:
        return bool(self.board.attackers_mask(self.board.turn, chess.SQUARES[square]))

    def cost(self, step: Step) -> float:
        """The cost of a player choosing that legal move."""
        if step.cost is None:
            last, took = (self._last.move, bool(self._last.victim)) if self._last else (None, False)
            step.cost = move_cost(self.board, step.move, last, took)
        return step.cost

    def after(self, step: Step) -> Position:
        position = step.after()
        if position is None:
            board = self.board.copy(stack=False)
            (push_illegal if step.illegal else chess.Board.push)(board, step.move)
            board.clear_stack()
            position = Position(board, step)
            step.after = weakref.ref(position)
        return position

    def differing(self, other: Position) -> chess.Bitboard:
        """The squares that do not hold the same piece in both positions."""
        a, b = self.board, other.board
        sides = a.occupied ^ b.occupied | a.occupied_co[chess.WHITE] ^ b.occupied_co[chess.WHITE]
        minor = a.pawns ^ b.pawns | a.knights ^ b.knights | a.bishops ^ b.bishops
        return sides | minor | a.rooks ^ b.rooks | a.kings ^ b.kings
