"""One game's result, from its moves, its clock and what the players declare.

The reader may revise its moves at any time, so mate and the automatic draws come and go with them. A declared
ending (a flag, a resignation, a claim, an agreement) is final, and only moves that landed before it can still
be corrected. `allowed.py` has already refused whatever makes no sense.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import chess

from boardctl.basics import Millis
from boardctl.game.draws import Draws
from boardctl.game.move_list import MoveList, completes, shared_length
from boardctl.game.record import GameRecord
from boardctl.game.timekeeper import Timekeeper
from boardctl.reading.reader import Reader
from boardctl.reading.report import Report, TimedMove
from boardctl.rules import laws
from boardctl.rules.clock import Clock
from boardctl.rules.ending import Ending, Reason

# A move that landed in time may still be on its way through the reader.
FLAG_GRACE_MS = 400
# A move that is changed after standing this long counts as a takeback, so the time since is not charged.
SECOND_THOUGHTS_MS = 5000
DRAW = "1/2-1/2"


@dataclass(frozen=True, slots=True)
class _Declared:
    ending: Ending
    at: Millis
    closed: bool  # people gave the ending, so no unseen capture can reopen it


class Arbiter:
    def __init__(self, record: GameRecord, now: Millis) -> None:
        self.details = record  # all but the moves, the guesses, the times and the result
        self.moves = MoveList(record.start())
        flags = ((ply in record.illegal, ply in record.inferred) for ply in range(len(record.moves)))
        self.moves.revise(
            tuple(TimedMove(move, now, *flag) for move, flag in zip(record.moves, flags, strict=True))
        )
        self.guesses = tuple(one for one in record.guesses if one.ply <= len(self.moves))
        self.draws = Draws(self.moves)
        self.timekeeper = Timekeeper(record, self.moves.movers, now) if record.control else None
        self.flag_pending = False
        self._pending_flag_ply: int | None = None  # where the board asked about a flag, and got no answer
        self._declared: _Declared | None = None
        self._signal: str | None = None
        self._taken_back_at = now
        self._half_made = self._played_on = False
        self._landing = False  # a piece stands where no move has yet been read to

    @property
    def ending(self) -> Ending | None:
        if self._declared:
            return self._declared.ending
        return self.moves.ending or (Ending(self._signal, Reason.KINGS) if self._signal else None)

    @property
    def decided(self) -> bool:
        """The game has an ending that no change of the moves can undo."""
        return self._declared is not None

    @property
    def may_reopen(self) -> bool:
        """Whether a pending flag was settled only by later moves, which may be pieces being put away."""
        return self._pending_flag_ply is not None and self._declared is not None and not self._declared.closed

    @property
    def clock(self) -> Clock | None:
        if not self.timekeeper:
            return None
        clock, ended_at = self.timekeeper.clock, self._ended_at
        return clock if ended_at is None else clock.paused(ended_at)

    @property
    def wake(self) -> Millis | None:
        clock = self.clock
        if not clock or clock.flag_at is None or self.flag_pending or self._played_on:
            return None
        return clock.flag_at + FLAG_GRACE_MS

    @property
    def _ended_at(self) -> Millis | None:
        if self._declared:
            return self._declared.at
        return self.moves.timed[self.moves.counted - 1].landed if self.moves.ending else None

    def record(self, now: Millis) -> GameRecord:
        ending, clock = self.ending, self.clock
        result, reason = (ending.result, ending.reason) if ending else ("*", None)
        moves = self.moves
        record = replace(
            self.details,
            moves=moves.line,
            illegal=moves.illegal,
            inferred=moves.inferred,
            guesses=self.guesses,
            confirmed=False,  # what was confirmed of a stored game does not hold for how it goes on
            result=result,
            reason=reason,
        )
        if not (self.timekeeper and clock):
            return record
        times = tuple(self.timekeeper.time_after(*pair) for pair in enumerate(self.moves.movers, 1))
        left = round(clock.left(chess.WHITE, now)), round(clock.left(chess.BLACK, now))
        return replace(record, times=times, left=left)

    def follow(self, now: Millis, report: Report) -> None:
        """Take in the reader's latest report."""
        before = self.moves.line
        self._follow_moves(now, report)
        # Pieces that are being led into place, or put away after the game, say nothing of how it went.
        # But a move never comes without its doubt.
        in_play = not report.arranging and not (report.clearing and self.ending)
        if in_play or len(self.moves) > shared_length(before, self.moves.line):
            self._follow_guesses(report)

    def _follow_guesses(self, report: Report) -> None:
        """Take the reader's guesses for the moves that it shares with this game, and keep the others.

        The two can differ, since the pieces may have left a game that has ended.
        """
        if report.guesses != self.guesses:
            shared = shared_length(tuple(timed.move for timed in report.moves), self.moves.line)
            self.guesses = (
                *(guess for guess in report.guesses if guess.ply <= shared),
                *(guess for guess in self.guesses if guess.ply > shared),
            )

    def _follow_moves(self, now: Millis, report: Report) -> None:
        self._signal = report.signal if report.moves else None
        moves, own, self._landing = report.moves, self.moves.timed, bool(report.extra)
        before = self._taken_back_at
        self._taken_back_at = max(before, report.taken_back_at or before)
        changed = report.half_made != self._half_made
        self._half_made, self._played_on = report.half_made, report.played_on
        if declared := self._declared:
            in_time = tuple(move for move in moves if move.landed <= declared.at)
            if self._taken_back_at > declared.at or len(in_time) < len(own) or in_time == own:
                return
            if declared.closed and len(in_time) > len(own):
                return
            if declared.ending.reason is Reason.FLAG and not declared.closed:
                self._declared = None
            else:
                moves = in_time
        if moves is not own or changed:
            self._revise(now, moves, self._taken_back_at if self._taken_back_at > before else None)
        self._watch_flag(now, report.capture_since)

    def restart_from(self, now: Millis, fen: str) -> None:
        """The game began from another position than was thought. Call `follow` next."""
        turn, self.details = (
            self.moves.start.turn,
            replace(self.details, fen=fen, moves=(), times=(), left=None),
        )
        self.moves = MoveList(self.details.start())
        self.draws = Draws(self.moves)
        if self.timekeeper and self.moves.start.turn != turn:
            self.timekeeper = Timekeeper(self.details, (), now)
        self._revise(now, ())

    def reopen_flag(self, plies: int) -> None:
        """Withdraw the ending that followed a pending flag.

        The moves after the first `plies` have turned out to be the pieces being put away.
        """
        if plies == self._pending_flag_ply and self.may_reopen:
            self._declared = None

    def take_back(self, now: Millis, plies: int) -> None:
        self._half_made = False
        self._revise(now, self.moves.timed[:-plies], taken_back_at=now)

    def hold_clock(self, now: Millis, held: bool) -> None:
        """Stop the clock while nobody can play, and start it again afterwards."""
        if self.timekeeper and not self._declared and not self.flag_pending:
            ended_at = self._ended_at  # another promotion or a takeback may yet reopen the game
            self.timekeeper.hold(now if ended_at is None else ended_at, held or ended_at is not None)

    def confirm_capture(self, now: Millis, reader: Reader) -> None:
        board, report = self.moves.board, reader.report
        captures = list(board.generate_legal_captures(report.missing, board.occupied))
        if len({move.to_square for move in captures}) != 1:
            self._excuse_flag(report.capture_since or now, None)  # the reader asks which it was
            return
        reader.answer(now, captures[0])
        if len(moves := reader.report.moves) > len(self.moves):
            # The opponent never saw their clock run, so it must not lose them the game.
            self._excuse_flag(moves[-1].landed, now)

    def _excuse_flag(self, since: Millis, until: Millis | None) -> None:
        """A capture was made in time, at `since`. No clock runs from then to `until`, or the next move."""
        assert self.timekeeper
        self.timekeeper.refund_time(since, until)
        self.flag_pending, self._pending_flag_ply = False, None

    def call_flag(self) -> None:
        assert self.timekeeper
        self._flag(self.timekeeper.plies, self.timekeeper.clock, closed=self.flag_pending)

    def offer_draw(self, now: Millis, color: chess.Color) -> None:
        if self.draws.offered_by == (not color):
            self.answer_draw(now, accept=True)
        else:
            self.draws.offer(color)

    def answer_draw(self, now: Millis, *, accept: bool) -> None:
        self.draws.offered_by = None
        if accept:
            self._declare(Ending(DRAW, Reason.AGREEMENT), now)

    def claim_draw(self, now: Millis, move: chess.Move | None) -> None:
        if reason := laws.open_claim(self.moves.board):
            self._declare(Ending(DRAW, reason), now)
            return
        self.draws.claim_with_next_move()
        if move:
            self._revise(now, (*self.moves.timed, TimedMove(move, now)))

    def resign(self, now: Millis, color: chess.Color) -> None:
        self._declare(laws.loss(self.moves.board, color, Reason.RESIGNATION), now)

    def _declare(self, ending: Ending, at: Millis, *, closed: bool = True) -> None:
        self._declared = _Declared(ending, at, closed and not self._landing)
        self.draws.offered_by, self.flag_pending = None, False

    def _revise(self, now: Millis, timed: tuple[TimedMove, ...], taken_back_at: Millis | None = None) -> None:
        old, moves = self.moves.timed, self.moves
        kept = moves.revise(timed)
        self.guesses = tuple(guess for guess in self.guesses if guess.ply <= kept)
        undone = kept < len(old)
        late = undone and kept < len(timed) and timed[kept].landed - old[-1].landed >= SECOND_THOUGHTS_MS
        completed = undone and kept < len(timed) and completes(timed[kept], old[kept])
        if late and not completed:
            taken_back_at = timed[kept].landed
        if self.timekeeper and kept <= moves.counted:
            # A move of several parts is on its maker's clock until the last, unless it has ended the game.
            clocked = moves.counted - (self._half_made and len(moves) == len(timed) and not moves.ending)
            was_clocked = completed and self.timekeeper.plies > kept
            kept = min(kept, clocked, self.timekeeper.plies)
            if undone and taken_back_at is not None:
                self.timekeeper.take_back(taken_back_at, kept)
            self.timekeeper.follow(
                kept, [(moves.timed[ply].landed, moves.movers[ply]) for ply in range(kept, clocked)]
            )
            if was_clocked and self.timekeeper.overrun and clocked == len(old) == kept + 1:
                # Rook-first castling stopped the mover's clock early. Do not flag them for time that they
                # never saw run.
                self.timekeeper.follow(kept, [(old[kept].landed, moves.movers[kept])])
        if (claim := self.draws.follow()) and not self.ending:
            self._declare(Ending(DRAW, claim), now)

    def _watch_flag(self, now: Millis, capture_since: Millis | None) -> None:
        if not self.timekeeper or self._declared:
            return
        self.flag_pending = False
        if self.timekeeper.overrun:
            self._flag(*self.timekeeper.overrun)
        elif (wake := self.wake) is not None and now >= wake:
            if capture_since is not None and capture_since <= wake - FLAG_GRACE_MS:
                self.flag_pending, self._pending_flag_ply = True, len(self.moves)
            else:
                self.call_flag()

    def _flag(self, ply: int, clock: Clock, *, closed: bool = False) -> None:
        assert clock.flag_at is not None
        self._half_made = False
        self._revise(clock.flag_at, self.moves.timed[:ply])
        self._declare(laws.loss(self.moves.board, clock.turn, Reason.FLAG), clock.flag_at, closed=closed)
