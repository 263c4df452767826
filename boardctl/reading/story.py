"""A story of what the hands have done, where it leaves the pieces, and what it has cost."""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

import chess

from boardctl.basics import Millis
from boardctl.reading import model
from boardctl.reading.events import Event
from boardctl.reading.ply import Ply, Sight
from boardctl.reading.report import Expectation, Question
from boardctl.reading.switches import Switches
from boardctl.rules.squares import NEXT_TO, each


class Touch(NamedTuple):
    """A switch changed, and changed back. If a later move explains that, its cost is refunded."""

    square: int
    at: Millis  # when it ended
    paid: float
    woke: bool = False  # the switch closed under an unfelt piece


class Spell(NamedTuple):
    """A stretch of rearranging, in which no square is expected to agree."""

    last_edge: Millis
    recent: tuple[chess.Bitboard, chess.Bitboard] = 0, 0  # what the last moves emptied, and filled
    awaited: bool = False  # the board is leading the pieces to this line's position
    stale: chess.Bitboard = 0  # holds a wrong piece until it opens
    restored: chess.Bitboard = 0
    opened: chess.Bitboard = 0
    signal: str | None = None
    saved: float = 0  # by counting its edges as the start of a signal
    lifts: int = 0  # since a piece was last put down


class Rival(NamedTuple):
    """A story that differs only in the past from its host, the story that carries it.

    It sleeps until play bears on the difference.
    """

    lag: float  # how much more than its host it cost when it fell asleep
    changes: tuple[Ply, ...]  # its own plies, where they are not its host's
    key: frozenset[tuple[int, int, int]]  # their numbers and squares
    numbers: int  # bit n is set if it changes ply n
    squares: chess.Bitboard  # where the two differ now
    unfelt: chess.Bitboard  # where one of the two has an unfelt piece and the other has not
    cost: float  # the part of the lag that is not in its line
    line: Ply  # its line when it fell asleep; `host_key` is that of its host's line then
    host_key: int
    landings: float | None = None  # the part of the lag that its unfelt landings were last found to make


@dataclass(slots=True, eq=False)
class Context:
    """What the game and the players have said, which holds for every story."""

    expected: Expectation
    now: Millis
    still: Millis = 0  # since the last edge
    limit: float = inf  # a story that costs more is not worth making
    guess_limit: float = inf  # the same, for events that the switches did not show
    chess960: bool = False
    arranged: bool = False  # the players have said that the pieces stand ready
    asked: Question | None = None
    to_check: chess.Bitboard = 0  # the players were asked to check these after moves that nobody saw
    promotions: dict[int, chess.PieceType] = field(default_factory=dict)  # chosen pieces, by ply
    answered: tuple[int, chess.Move, Millis] | None = None  # the ply that the players last named, and when
    unmirrored: deque[int] = field(default_factory=lambda: deque(maxlen=16))  # keys of lines that cannot be

    def asked_about(self, line: Ply) -> chess.Square | None:
        """Where, in that line, the piece stands that the players have been asked to centre."""
        if not self.asked or self.asked.ply > line.number:
            return None
        asked, *later = [ply.step for ply in line.since(self.asked.ply - 1) if ply.step]
        square = asked.target
        for step in later:
            if step.victim >> square & 1:
                return None
            square = step.target if step.origin == square else square
        return square

    def called(self, line: Ply) -> chess.Move | None:
        """The move that must come next, which is a null move until it is known. None if any may."""
        expected = self.expected
        if not expected.guided:
            return None
        if line.position.board.turn in expected.guided or (
            expected.binding and line.number < len(expected.line)
        ):
            return expected.line[line.number] if line.number < len(expected.line) else chess.Move.null()
        return None


@dataclass(slots=True, eq=False, repr=False)
class Story:
    line: Ply
    switches: Switches
    event: Event = Event.START  # the latest
    cost: float = 0  # all that the line's own cost leaves out
    unfelt: chess.Bitboard = 0  # a piece stands here, and the switch is open
    spare: chess.Bitboard = 0  # the switch is closed, whether or not a piece of the game stands here
    stuck: chess.Bitboard = 0  # the `spare` squares that no spare piece accounts for
    owed: chess.Bitboard = 0  # a hand is on its way to put these right, as with a castling's rook
    mixed: chess.Bitboard = 0  # squares that may now hold a wrong piece
    touches: tuple[Touch, ...] = ()
    touched: chess.Bitboard = 0  # by the hand that made the last move, and after it
    fidgets: int = 0  # how many touches have been no part of a move
    objected: int = 0  # the first illegal ply that does not stand yet
    stands_at: int = 0  # the ply from which it will
    undone: tuple[Ply, ...] = ()  # lines that stood, and were gone back on
    went_back: Millis = -inf
    let_go: Millis = -inf  # when a piece last rested on a square on its way
    spell: Spell | None = None
    rivals: tuple[Rival, ...] = ()
    # `weigh` sets the rest.
    wrong: chess.Bitboard = 0  # the switches that it has yet to explain
    plain: bool = True  # the `wrong` squares are no more than a move in the making
    rank: float = 0  # its cost so far, plus what it can expect to pay for the `wrong` squares
    focus: chess.Bitboard = chess.BB_ALL  # unfelt moves are guessed only on or across these squares
    tried: Hashable = None  # what was wrong when guesses were last made from it
    skipped: bool = False  # guesses were due, and there was no time for them

    def after(self, event: Event, cost: float = 0, line: Ply | None = None) -> Story:
        return Story(
            line or self.line, self.switches, event, self.cost + cost, self.unfelt, self.spare, self.stuck,
            self.owed, self.mixed, self.touches, self.touched, self.fidgets, self.objected, self.stands_at,
            self.undone, self.went_back, self.let_go, self.spell, self.rivals,
        )  # fmt: skip

    @property
    def paid(self) -> float:
        return self.cost + self.line.cost

    @property
    def claimable(self) -> float:
        """The most that a move could be refunded by explaining this story's touches."""
        return sum([touch.paid for touch in self.touches]) if self.touches else 0

    def best_case(self, since: Millis) -> float:
        """Its lowest possible rank, if a move explains its touches since then, or what it was woken for."""
        if self.focus != chess.BB_ALL:
            return self.paid - self.claimable + model.OWED * 2
        if not self.touches:
            return self.rank
        return self.rank - sum([touch.paid for touch in self.touches if touch.at > since])

    @property
    def passed(self) -> chess.Bitboard:
        """The empty squares on which a piece was felt in passing, in a move that it has yet to explain."""
        blips = 0
        for touch in self.touches:
            blips |= (touch.paid <= model.PASSING) << touch.square
        return blips & ~self.line.position.occupied

    @property
    def missing(self) -> chess.Bitboard:
        return self.wrong & ~self.switches.closed

    @property
    def extra(self) -> chess.Bitboard:
        return self.wrong & self.switches.closed

    @property
    def future(self) -> Hashable:
        """A key that is equal for stories which no later edge could tell apart."""
        line = self.line
        state = (
            line.position.key,
            line.number,
            self.switches,
            self.unfelt,
            self.spare,
            self.owed,
            self.objected,
        )
        return (
            (state, line.key, self.spell.signal, self.spell.awaited, self.event is Event.SET_UP)
            if self.spell
            else state
        )

    def compare(self) -> chess.Bitboard:
        """Find its `wrong` squares, with the switches as they are now."""
        occupied, closed = self.line.position.occupied, self.switches.closed
        self.unfelt &= occupied & ~closed
        self.spare &= closed
        self.wrong = (occupied ^ closed) & ~(self.unfelt | self.spare | self.switches.ignored)
        self.owed &= self.wrong
        return self.wrong

    def weigh(self, now: Millis) -> None:
        line, wrong = self.line, self.compare()
        self.rank, self.plain = self.cost + line.cost, True
        if spell := self.spell:
            if self.event is not Event.SET_UP and self.event is not Event.SIGNAL:
                self.rank += model.OWED * (wrong.bit_count() + 0.5) if spell.awaited else model.GO_BACK
                self.rank += model.pausing(now - spell.last_edge)
            return
        if wrong:
            self.rank += self._unexplained(now)
        elif now - line.landed > line.pace and line.parent and not line.position.is_over:
            self.rank += model.waiting(now - line.landed, line.pace)
        if self.touches and now - self.touches[-1].at >= model.SETTLING_MS and (passed := self.passed):
            # By now a piece on its way would have come down. One hand may have taken it up again.
            self.rank += (model.WANDERING - model.PASSING) * (1 if self.missing else passed.bit_count())

    def _unexplained(self, now: Millis) -> float:
        line, switches, position = self.line, self.switches, self.line.position
        wrong = self.wrong & ~self.owed
        cost = model.OWED * self.owed.bit_count()
        if self.owed and self.event is Event.RETAKE:
            cost += model.holding(now - self.went_back)
        missing, reach = wrong & ~switches.closed, 0
        if fallen := missing & switches.fallen:
            cost, missing = cost + model.FALLEN * fallen.bit_count(), missing ^ fallen
            self.plain = False
        if wrong & (wrong - 1) and missing & (position.board.castling_rights | position.board.kings):
            for castling in position.castlings():
                if not wrong & ~castling.squares:
                    cost += model.LIFTED + 2 * model.PASSING
                    return cost + model.holding(now - switches.changed_at(wrong))
        if held := self.wrong & ~switches.closed & position.ours & ~fallen:
            origin, *others = each(held)
            origin = max(origin, *others, key=switches.lifted.__getitem__) if others else origin
            reach, left = position.reach(origin), max(switches.lifted[origin], self.went_back)
            left = line.landed if left == -inf else left
            for touch in self.touches:
                if touch.square == origin and left - touch.at < model.SAME_TOUCH_MS:
                    cost += model.WOKEN_ORIGIN - touch.paid  # it was felt again as it set off
            if missing >> origin & 1:
                missing ^= 1 << origin
                cost += model.LIFTED if reach else model.CENTRE
                cost += model.still_holding(now - left, line.carry)
                if line.landed > -inf and line.sight is not Sight.INFERRED:
                    cost += model.thinking(left - line.landed - line.flight, line.pace)
        takeable = reach
        for square in each(missing & position.theirs):
            lifted = switches.lifted[square]
            if takeable >> square & 1 or (not (held or takeable) and position.is_attacked(square)):
                cost += model.VICTIM + model.holding(now - lifted) + (0 if held else model.LIFTED)
                self.plain &= not held or abs(lifted - left) < line.pace / 2
                takeable, missing = 1 << square, missing ^ 1 << square
            elif held and left < lifted > now - model.SAME_TOUCH_MS:
                # The reply has begun a little early.
                cost += model.LIFTED + model.early(now - lifted)
                self.plain, missing = False, missing ^ 1 << square
                reach |= position.board.attacks_mask(square) | chess.BB_FILES[square & 7]
            passing = line.step and line.step.target == square and lifted - line.landed < model.SAME_TOUCH_MS
            if passing and not missing >> square & 1:
                cost += model.ASIDE
        if missing:
            cost, self.plain = cost + model.ASIDE * missing.bit_count(), False
        for square in each(wrong & switches.closed):
            reachable = bool(reach >> square & 1)
            stray = model.PASSING if reachable else model.ASTRAY
            cost += min(stray + model.dwelling(now - switches.dropped[square]), self.astride(square))
            self.plain &= reachable
        return cost

    def astride(self, square: int) -> float:
        """The cost of that switch being closed by the piece that has just moved to the next square."""
        line, dropped = self.line, self.switches.dropped[square]
        beside = line.step.fills & NEXT_TO[square] if line.step else 0
        if not beside or not line.left < dropped < line.landed + model.LONGEST_FLIGHT_MS:
            return inf
        if beside & self.switches.closed:
            together = abs(dropped - line.landed) < 2 * model.SAME_TOUCH_MS
            return model.ON_BOTH + model.OVERSHOT * (dropped > line.landed) if together else inf
        return model.ASTRIDE if line.misses > 1 else model.FIRST_ASTRIDE
