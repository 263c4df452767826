"""Lines of play as linked plies, so that hypotheses share their past and a long game costs no more."""

from __future__ import annotations

import copy
import enum
import struct
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from math import inf

import chess

from boardctl.basics import Millis
from boardctl.reading.report import TimedMove
from boardctl.reading.switches import SwitchHistory
from boardctl.reading.tuning import FAST_PACE_MS, FLEETING, FLEETING_MS, SLOW_PACE_MS
from boardctl.rules.illegal import castling_rook, is_illegal, push_illegal
from boardctl.rules.squares import castling_targets

_DRAWN_PLIES = 150  # with no capture or pawn move (FIDE 9.6.2), which bounds the length of a line
_PLIES_AFTER_ILLEGAL = 16  # kept after an illegal move that does not stand, for takebacks


class Sight(enum.IntEnum):
    """How much of a move the switches saw, the most first."""

    SEEN = enum.auto()
    DOUBTFUL = enum.auto()  # it landed, on thin evidence
    BLIND = enum.auto()  # it went to a switch that is known not to work
    UNSEEN = enum.auto()  # only the next move can show that it was made
    INFERRED = enum.auto()  # it was made while the switches were not read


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
    ours: chess.Bitboard  # the mover's pieces afterwards
    theirs: chess.Bitboard
    squares: chess.Bitboard  # all that it changes

    def __init__(self, board: chess.Board, move: chess.Move, illegal: bool = False) -> None:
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
        self.ours = ours & ~origin | target
        self.theirs = theirs & ~self.victim
        self.squares = origin | target | self.victim


@dataclass(slots=True, init=False, eq=False, repr=False)
class Ply:
    """A position, with the move that led to it and what was assumed to read that move."""

    parent: Ply | None
    step: Step | None
    number: int
    key: int  # the same for the same moves, whatever their times
    ours: chess.Bitboard  # the pieces of the side to move
    theirs: chess.Bitboard
    start: chess.Board
    stands_at: float  # the ply from which the illegal moves up to here stand; infinite if they never will
    accepted: bool  # they do, or there are none
    caught_up: bool  # a move up to here was inferred
    objected_plies: int  # how many in a row before this one are not accepted
    left: Millis
    landed: Millis
    sight: Sight
    blamed: chess.Bitboard  # switches first taken for broken in order to read this move
    credit: float  # what was taken off the cost for the blinks that the move explains
    had_unseen_capture: bool  # a capture up to here went unseen
    unchosen: chess.Bitboard  # pawns that are only assumed to have become something less than a queen
    pace: Millis  # how long the last few moves have taken
    _board: chess.Board | None
    _steps: dict[int, list[Step]]
    _castlings: list[Step] | None

    @classmethod
    def first(cls, start: chess.Board) -> Ply:
        ply = cls()
        ply.parent = ply.step = ply._castlings = None
        ply.number = ply.blamed = ply.stands_at = ply.unchosen = 0
        ply.credit, ply.pace = 0, (FAST_PACE_MS + SLOW_PACE_MS) / 2
        ply.ours, ply.theirs = start.occupied_co[start.turn], start.occupied_co[not start.turn]
        ply.left = ply.landed = -inf
        ply.sight, ply.accepted, ply.had_unseen_capture = Sight.SEEN, True, False
        ply.start = ply._board = start.copy(stack=False)
        ply._steps, ply.objected_plies, ply.caught_up = {}, 0, False
        ply.key = hash((ply.ours, ply.theirs, start.knights, start.bishops, start.rooks, start.queens))
        return ply

    def then(
        self,
        step: Step,
        left: Millis,
        landed: Millis,
        sight: Sight = Sight.SEEN,
        blamed: chess.Bitboard = 0,
        credit: float = 0.0,
    ) -> Ply:
        ply = Ply()
        ply.parent, ply.step, ply.number = self, step, self.number + 1
        ply.key = hash((self.key, step.origin, step.move.to_square, step.move.promotion or 0))
        ply.ours, ply.theirs = step.theirs, step.ours
        ply.left, ply.landed = left, max(landed, self.landed)
        ply.sight, ply.blamed, ply.start = sight, blamed, self.start
        ply.stands_at, ply.accepted = self.stands_at, ply.number >= self.stands_at
        ply.had_unseen_capture = self.had_unseen_capture or (
            sight is Sight.UNSEEN and bool(step.replaces) and not blamed
        )
        ply.unchosen = self.unchosen & ~step.squares
        if self.unchosen >> step.origin & 1 and chess.BB_RAYS[step.origin][step.target]:
            ply.unchosen |= 1 << step.target  # a queen could have made that move too
        took = min(ply.landed - self.landed, 2 * SLOW_PACE_MS) if self.landed > -inf else self.pace
        ply.credit, ply.pace = credit, self.pace if sight is Sight.INFERRED else (3 * self.pace + took) / 4
        ply._board = ply._castlings = None
        ply._steps, ply.caught_up = {}, self.caught_up or sight is Sight.INFERRED
        ply.objected_plies = 0 if self.accepted else self.objected_plies + 1
        if not ply.accepted and ply.objected_plies >= _PLIES_AFTER_ILLEGAL:
            # Only the position matters by now, and the line must not grow for ever.
            ply._board, ply.stands_at = ply.board, inf
            ply.parent = next((one for one in self.backwards() if one.accepted), self.back_to(0))
            ply.number, ply.objected_plies = ply.parent.number + 1, 0
        return ply

    def objected(self, stands_at: float) -> Ply:
        """The same, but not to be shown until the line has reached that ply."""
        ply = copy.copy(self)
        ply.stands_at = max(stands_at, self.stands_at)
        ply.accepted = ply.number >= ply.stands_at
        return ply

    def let_stand(self) -> None:
        for ply in (*self.backwards(), self.back_to(0)):
            ply.stands_at, ply.accepted = 0, True

    def landing_at(self, landed: Millis) -> Ply:
        ply = copy.copy(self)
        ply.landed = max(landed, self.landed)
        return ply

    def along(self, line: Sequence[chess.Move], landed: Millis) -> Ply:
        """Another line from the same start, which shares what it can with this one."""
        own = self.since(0)
        ply = self.back_to(next((n for n, one in enumerate(own) if line[n : n + 1] != (one.move,)), len(own)))
        for move in line[ply.number :]:
            ply = ply.then(Step(ply.board, move, is_illegal(ply.board, move)), landed, landed)
        return ply

    def repeating(self, like: Ply, place: Callable[[int], int] = int, promotion: int = 0) -> Ply | None:
        """This line and then the move of `like`, with its squares put in another `place`.

        None if it is illegal here and was not there, or if the switches would have seen something else.
        """
        assert like.step
        origin, target = (chess.SQUARES[place(at)] for at in (like.move.from_square, like.move.to_square))
        move = chess.Move(
            origin, target, chess.PIECE_TYPES[promotion - 1] if promotion else like.move.promotion
        )
        illegal = is_illegal(self.board, move)
        if illegal and not (like.step.illegal and self.occupied >> origin & 1):
            return None
        step = Step(self.board, move, illegal)
        # What was taken for a castling whose rook has yet to follow may have been a queen's whole move.
        queen = like.step.castling and self.board.queens >> origin & 1
        if step.squares.bit_count() != like.step.squares.bit_count() and not queen:
            return None
        return self.then(step, like.left, like.landed, like.sight, like.blamed, like.credit)

    @property
    def board(self) -> chess.Board:
        """The position, without the moves before it. Most plies are dropped before it is needed."""
        if self._board is None:
            assert self.parent and self.step
            self._board = self.parent.board.copy(stack=False)
            (push_illegal if self.step.illegal else chess.Board.push)(self._board, self.move)
            self._board.clear_stack()
        return self._board

    @property
    def move(self) -> chess.Move:
        return self.step.move if self.step else chess.Move.null()

    @property
    def exposed(self) -> bool:
        """Whether the move left its own king in check."""
        return bool(self.step and self.step.illegal and self.board.was_into_check())

    @property
    def timed(self) -> TimedMove:
        return TimedMove(
            self.move, self.landed, bool(self.step and self.step.illegal), self.sight is Sight.INFERRED
        )

    @property
    def occupied(self) -> chess.Bitboard:
        return self.ours | self.theirs

    @property
    def position(self) -> bytes:
        """Equal for equal positions. It is packed, since a search keeps thousands."""
        board = self.board
        pieces = board.pawns, board.knights, board.bishops, board.rooks, board.queens
        en_passant = board.has_legal_en_passant() and board.ep_square
        return struct.pack("8QB", self.ours, self.theirs, *pieces, board.castling_rights, en_passant)

    def steps(self, origin: int) -> list[Step]:
        """The moves of one piece that draw no objection, but for castling."""
        if origin not in self._steps:
            board = self.board
            steps = [Step(board, move) for move in board.generate_legal_moves(1 << origin, ~board.kings)]
            if self.exposed or (self.parent and self.parent.exposed and board.is_check()):
                # A check that has been let stand may be ignored again, or the king taken.
                moves = board.generate_pseudo_legal_moves(1 << origin)
                steps = [Step(board, move, is_illegal(board, move)) for move in moves]
            going_on = board.halfmove_clock < _DRAWN_PLIES or not self.accepted
            self._steps[origin] = [step for step in steps if going_on and not step.castling]
        return self._steps[origin]

    def castlings(self) -> list[Step]:
        if self._castlings is None:
            board = self.board
            self._castlings = [Step(board, move) for move in board.generate_castling_moves()]
        return self._castlings

    def picked_up(self, side: SwitchHistory) -> bool:
        """Whether the piece that made the move was seen to land, and then to leave."""
        return (
            self.step is not None and self.sight < Sight.BLIND and side.lifted[self.step.target] > self.landed
        )

    def fleeting(self, side: SwitchHistory) -> float:
        """What the move costs for how soon its piece left again."""
        if not self.step or not self.picked_up(side):
            return 0
        return FLEETING * max(0, 1 - (side.lifted[self.step.target] - self.landed) / FLEETING_MS)

    def back_to(self, number: int) -> Ply:
        ply = self
        while ply.number > number and ply.parent:
            ply = ply.parent
        return ply

    def backwards(self) -> Iterator[Ply]:
        """The plies that have a move, the last first."""
        ply = self
        while ply.parent:
            yield ply
            ply = ply.parent

    def since(self, number: int) -> list[Ply]:
        """The plies after that one, in order."""
        plies, ply = [], self
        while ply.number > number and ply.parent:
            plies.append(ply)
            ply = ply.parent
        return plies[::-1]

    def shared_with(self, other: Ply) -> int:
        """How many moves the two lines have in common."""
        ply, other = self.back_to(other.number), other.back_to(self.number)
        while ply.key != other.key and ply.parent and other.parent:
            ply, other = ply.parent, other.parent
        return ply.number

    def timed_moves(self, other: Ply, others: tuple[TimedMove, ...]) -> tuple[TimedMove, ...]:
        """The whole line, made from that of another ply. It is the same object if nothing differs."""
        ply, other = self.back_to(other.number), other.back_to(self.number)
        while ply is not other and ply.parent and other.parent:
            ply, other = ply.parent, other.parent
        tail = tuple([one.timed for one in self.since(ply.number)])
        return others if tail == others[ply.number :] else others[: ply.number] + tail
