"""Lines of play as linked plies, so that stories share their past and a long game costs no more."""

from __future__ import annotations

import copy
import enum
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import inf

import chess

from boardctl.basics import Millis
from boardctl.reading import model
from boardctl.reading.experience import NO_EXPERIENCE, Experience
from boardctl.reading.position import Position, Step
from boardctl.reading.report import TimedMove


class Sight(enum.IntEnum):
    """How a move is known."""

    SEEN = enum.auto()  # it was felt to land
    TOLD = enum.auto()  # by the players, or by the stored game
    UNFELT = enum.auto()  # it landed off the switch
    UNSEEN = enum.auto()  # it landed on a switch that stayed closed
    INFERRED = enum.auto()  # it was made while the switches were not read


_STRIDE = 8  # so that an early ply is found quickly in a long game
_HIDDEN = Sight.UNFELT, Sight.UNSEEN
_NOT_BY_THE_SWITCHES = Sight.TOLD, Sight.INFERRED


@dataclass(slots=True, eq=False, repr=False)
class Ply:
    """A position, the move that led to it, and what the line has shown of this board and these hands."""

    position: Position
    start: Position
    parent: Ply | None = None
    step: Step | None = None
    move: chess.Move = field(default_factory=chess.Move.null)  # the step's
    number: int = 0
    key: int = 0  # the same for the same moves, whatever their times
    left: Millis = -inf
    landed: Millis = -inf
    sight: Sight = Sight.TOLD
    pace: Millis = model.USUAL_PACE_MS  # how long the players have lately thought
    carry: Millis = model.USUAL_CARRY_MS  # how long they have lately taken to carry a piece
    landings: int = 0
    missed: tuple[int, ...] = ()  # the square of each landing that was not felt
    captures: int = 0
    unseen_captures: int = 0
    choices: float = 0  # the cost of the start, and of choosing each move
    cost: float = 0  # `choices`, plus the cost of what the switches missed
    earlier: Experience = NO_EXPERIENCE  # from before the line began
    milestone: Ply | None = None  # the last one before it whose number is a multiple of `_STRIDE`

    @classmethod
    def first(
        cls,
        start: chess.Board,
        cost: float = 0,
        missed: tuple[int, ...] = (),
        earlier: Experience = NO_EXPERIENCE,
    ) -> Ply:
        position = Position(start.copy(stack=False))
        total = cost + model.landings(0, missed, 0, earlier) + model.captures(0, 0, earlier)
        return cls(position, position, missed=missed, choices=cost, cost=total, earlier=earlier)

    def other_start(self, start: chess.Board, cost: float) -> Ply:
        """The first ply of another start, which keeps this line's experience of the board."""
        return Ply.first(start, cost, self.back_to(0).missed, self.earlier)

    def then(
        self,
        step: Step,
        left: Millis,
        landed: Millis,
        sight: Sight,
        choice: float = 0,
        missed: tuple[int, ...] = (),
        worked: chess.Bitboard = 0,
    ) -> Ply:
        """This line with one more move.

        `choice` is the cost of choosing the move. `worked` has the switches that have ever closed.
        """
        watched = sight not in _NOT_BY_THE_SWITCHES
        pace, landings, missed = self.pace, self.landings + watched, self.missed + missed
        if watched and left > self.landed > -inf:
            pace = pace**0.8 * (min(left - self.landed, 4 * pace) + 300) ** 0.2
        carry = self.carry
        if sight is Sight.SEEN and landed > left:
            carry = carry**0.8 * min(landed - left + 100, 3 * carry) ** 0.2
        captures, unseen = self.captures, self.unseen_captures
        if watched and step.replaces and not step.castling:
            captures, unseen = captures + 1, unseen + (sight is Sight.UNSEEN)
        choices, earlier = self.choices + choice, self.earlier
        cost = (
            choices
            + model.landings(landings, missed, worked, earlier)
            + model.captures(captures, unseen, earlier)
        )
        key = hash((self.key, step.origin, step.move.to_square, step.move.promotion or 0))
        return Ply(
            self.position.after(step), self.start, self, step, step.move, self.number + 1, key,
            left, max(landed, self.landed), sight, pace, carry,
            landings, missed, captures, unseen, choices, cost, earlier,
            self.milestone if self.number % _STRIDE else self,
        )  # fmt: skip

    def cost_of_miss(self, square: int, worked: chess.Bitboard) -> float:
        """The cost of the next landing being on that square, and not felt."""
        before = self.cost_of_landings(self.missed, worked)
        return model.landings(self.landings + 1, (*self.missed, square), worked, self.earlier) - before

    def cost_of_landings(self, missed: tuple[int, ...], worked: chess.Bitboard) -> float:
        """What this line's landings would cost, had the unfelt ones been on the `missed` squares."""
        return model.landings(self.landings, missed, worked, self.earlier)

    def like(self, other: Ply, step: Step, choice: float, worked: chess.Bitboard) -> Ply:
        """This line and then `step`, felt just as the move of `other` was."""
        assert other.parent
        missed = other.missed[len(other.parent.missed) :]
        return self.then(step, other.left, other.landed, other.sight, choice, missed, worked)

    def along(self, line: Sequence[chess.Move], at: Millis) -> Ply:
        """Another stored line from the same start, which shares what it can with this one."""
        own = self.since(0)
        ply = self.back_to(next((n for n, one in enumerate(own) if line[n : n + 1] != (one.move,)), len(own)))
        for move in line[ply.number :]:
            ply = ply.then(
                ply.position.step(move.from_square, move.to_square, move.promotion), at, at, Sight.TOLD
            )
        return ply

    def playable(self, others: Sequence[chess.Move]) -> tuple[chess.Move, ...]:
        """Of other moves for this ply, those that move a piece of its side. The rest are of other lines."""
        board = (self.parent or self).position.board
        own = board.occupied_co[bool(board.color_at(self.move.from_square))]
        return tuple(move for move in others if own >> move.from_square & 1)

    def landing_at(self, landed: Millis) -> Ply:
        ply = copy.copy(self)
        ply.landed = max(landed, self.landed)
        return ply

    def missing(self, squares: chess.Bitboard, worked: chess.Bitboard) -> Ply:
        """This ply, with the pieces on these squares standing unfelt."""
        ply = copy.copy(self)
        ply.missed += tuple(chess.scan_forward(squares))
        ply.cost += self.cost_of_landings(ply.missed, worked) - self.cost_of_landings(self.missed, worked)
        return ply

    @property
    def illegal(self) -> bool:
        return bool(self.step and self.step.illegal)

    @property
    def choice(self) -> float:
        return self.choices - (self.parent.choices if self.parent else 0)

    @property
    def hidden(self) -> bool:
        """Whether its move was not felt to land."""
        return self.sight in _HIDDEN

    @property
    def misses(self) -> int:
        """The landings that the board is known to have missed, in earlier play too."""
        return len(self.missed) + self.earlier.unfelt

    @property
    def has_missed(self) -> bool:
        """Whether the board has yet failed to feel a landing or a capture."""
        return bool(self.missed or self.unseen_captures or self.earlier.unfelt or self.earlier.unseen)

    def experience(self, worked: chess.Bitboard) -> Experience:
        """What this line has shown of the board.

        A switch that has never closed counts once, as it may be dead.
        """
        counts, earlier = Counter(self.missed[len(self.back_to(0).missed) :]), self.earlier
        unfelt = sum(count if worked >> square & 1 else 1 for square, count in counts.items())
        return Experience(
            earlier.landings + self.landings,
            earlier.unfelt + unfelt,
            earlier.captures + self.captures,
            earlier.unseen + self.unseen_captures,
        ).faded()

    @property
    def flight(self) -> Millis:
        """How long after `landed` its piece may really have come down."""
        return min(400, self.pace / 8) if self.hidden else 0

    def back_to(self, number: int) -> Ply:
        ply = self
        while ply.milestone and ply.milestone.number >= number:
            ply = ply.milestone
        while ply.number > number and ply.parent:
            ply = ply.parent
        return ply

    def backwards(self) -> Iterator[Ply]:
        """This ply and each before it, down to the start."""
        ply: Ply | None = self
        while ply:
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
        """The moves of this line, reusing `others`, which are those of the line `other`.

        If nothing differs, `others` itself is returned.
        """
        ply, other = self.back_to(other.number), other.back_to(self.number)
        while ply is not other and ply.parent and other.parent:
            ply, other = ply.parent, other.parent
        tail = tuple(
            TimedMove(one.step.move, one.landed, one.step.illegal, one.sight is Sight.INFERRED)
            for one in self.since(ply.number)
            if one.step
        )
        return others if tail == others[ply.number :] else others[: ply.number] + tail
