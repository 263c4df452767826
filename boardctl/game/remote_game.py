"""A game that a server keeps. The wood follows the server's moves, and adds one: the player's next.

That move is *unsent* while it can still be changed, and *sent* once it is sure. Every move that the server
has, or has been sent, is binding, whoever made it: it is cued until it stands, and again if undone.
"""

from __future__ import annotations

from dataclasses import replace

import chess

from boardctl.basics import Millis, UserError
from boardctl.game.arbiter import Arbiter
from boardctl.game.commands import Fault, NewGame, ServerState
from boardctl.game.game import Game
from boardctl.game.move_list import shared_length
from boardctl.game.online import Doubt, Sent, Unsent
from boardctl.game.record import GameRecord, Line
from boardctl.game.settings import Settings
from boardctl.game.start import Start, plan
from boardctl.game.sure import SHORT_WAIT_MS, Lifts, Pace, judge
from boardctl.game.view import View
from boardctl.reading.report import Expectation, Report, TimedMove
from boardctl.rules.clock import Clock
from boardctl.rules.ending import Ending, Reason
from boardctl.rules.timecontrol import parse_control


def plan_joining(
    record: GameRecord, settings: Settings, last: GameRecord, standing: chess.Board | None
) -> Start:
    """The player sits where White does by the settings. `standing` is what the `last` game has left."""
    if not record.link or len(record.guided) != 1:
        raise UserError("A joined game needs a link, and an opponent for one side")
    if record.control:
        parse_control(record.control)
    turned = (chess.WHITE in record.guided) != (settings.white_side == "far")
    wish = NewGame(record.fen, record.chess960, record.moves, record.partner)
    facing = replace(settings, white_side="far" if turned else "near")
    known = None if last.mirrored else standing
    start = plan(record.key, wish, facing, turned=last.turned, sideways=last.sideways, standing=known)
    return replace(start, record=replace(record, turned=turned, sideways=last.sideways, broken=last.broken))


class _ServersArbiter(Arbiter):
    """It keeps no time, and knows no ending but the one that it is given."""

    def __init__(self, record: GameRecord, now: Millis) -> None:
        super().__init__(replace(record, control=""), now)
        self._given: Ending | None = None

    @property
    def ending(self) -> Ending | None:
        return self._given

    @property
    def decided(self) -> bool:
        return self._given is not None

    def follow(self, now: Millis, report: Report) -> None:
        if not self._given:
            super().follow(now, report)

    def put(self, now: Millis, line: Line, ending: Ending | None = None) -> None:
        timed = self.moves.timed[: shared_length(self.moves.line, line)]
        self.moves.revise((*timed, *(TimedMove(move, now) for move in line[len(timed) :])))
        self._given = ending


class RemoteGame(Game):
    arbiter: _ServersArbiter

    def __init__(
        self, now: Millis, start: Start, settings: Settings, switches: int | None, ignored: chess.Bitboard
    ) -> None:
        super().__init__(now, start, settings, switches, ignored)
        record = start.record
        self.arbiter = _ServersArbiter(record, now)
        self._server: ServerState | None = None  # nothing is sent before it has been heard from
        self._times = record.times
        self._clock = self._new_clock(record.left, len(record.moves))
        self._pace, self._lifts, self._still_since = Pace(), Lifts(), now
        self._disturbed = False  # pieces were astray since they last stood as the server has them
        self._rested_on = record.moves
        self._touched = chess.BB_EMPTY  # wired squares, since the pieces first stood in that position
        self._unsent: Unsent | None = None
        self._sent: Sent | None = None
        self._refused: Line | None = None
        self._stored: Line | None = record.moves  # any doubt about its last move was lost with the power
        self._confirmed: Line | None = None
        self._look_again: Millis | None = None

    @property
    def _timers(self) -> tuple[Millis | None, ...]:
        return *super()._timers, self._look_again

    def take_state(self, now: Millis, state: ServerState) -> None:
        board = self.start.record.start()
        for ply, move in enumerate(state.moves, 1):
            if not board.is_legal(move):
                raise UserError(f"ply {ply}: {move} is not legal")
            board.push(move)
        first, before = not self._server, self._server.moves if self._server else ()
        self._server = state
        if self._sent and (state.refused or state.result != "*" or state.moves != self._sent.line[:-1]):
            self._refused, self._sent = self._sent.line if state.refused else None, None
        self._script = self._sent.line if self._sent else state.moves
        self._keep_time(now, state, board.turn)
        if first and self.start.resumed and self.report.arranging:
            self._reader, self._catch_up = None, True  # what was made while the board was off can now be read

        wood = self.moves.line
        kept = shared_length(wood, self._script)
        own_next = kept == len(self._script) == len(wood) - 1 and board.turn not in self._guided
        taken_back = before[: len(wood)] == wood
        if kept < len(wood) and state.result == "*" and (taken_back or not own_next):
            self.take_back(now, len(wood) - kept)

    def confirm(self, now: Millis, move: chess.Move) -> None:
        wood, cued = self.moves.line, self._cue() is not None
        line = (*(wood if cued else self._script), move)
        if wood == self._script and not self._wired_ends(move) & (
            self._touched | self._wrong() | self._untrusted
        ):
            self._send(now, line)  # it was said before it was made, so it is lit like any other
            return
        if wood == line[:-1]:
            self._reading().answer(now, move)
        read = self._reading().report
        if tuple(timed.move for timed in read.moves[: len(line)]) != line or read.question or read.extra:
            self._overrule_switches(now, line)
        if not cued:
            self._send(now, line)

    def promote(self, now: Millis, piece: chess.PieceType) -> None:
        super().promote(now, piece)
        pawn = self.moves.line[-1]
        self._confirmed = (*self._script, chess.Move(pawn.from_square, pawn.to_square, piece))

    def answer(self, now: Millis, move: chess.Move) -> None:
        super().answer(now, move)
        self._confirmed = (*self._script, move)

    def turn_board(self, now: Millis) -> None:
        self._face(turned=not self._orientation.turned)

    def change_settings(self, now: Millis, settings: Settings) -> None:
        self.settings = settings

    def scan(self, now: Millis, switches: int) -> bool:
        before = switches if self.switches is None else self.switches
        self._still_since = self._still_since if before == switches else now
        self._touched |= before ^ switches
        self._lifts.scan(now, before, switches)
        return super().scan(now, switches)

    def follow(self, now: Millis) -> None:
        super().follow(now)
        state, report, wood = self._server, self.report, self.moves.line
        self._unsent = self._look_again = None
        if not state or self.arbiter.ending:
            return
        if state.result != "*":
            # A mate is shown once it has been made on the wood, if the pieces have reached the game.
            by_a_move = state.reason in (Reason.CHECKMATE, Reason.STALEMATE)
            if self._by_kind or not (by_a_move and wood == state.moves[:-1]):
                self._to_empty, self._by_kind = 0, False  # nobody need set up a game that is over
                self.sheet.drop_reader()  # a move that was never sent is no variation
                self.arbiter.put(now, state.moves, Ending(state.result, state.reason or Reason.RULING))
                super().follow(now)
            return
        self._disturbed |= bool(report.mistake or report.clearing or report.arranging or report.doubtful)
        if not (report.arranging or report.clearing or report.signal):
            self._consider_sending(now)
        if self._script[: len(wood)] == wood and not self._wrong():
            self._disturbed = False
            if moved := len(wood) == len(self._rested_on) + 1:
                self._pace.note(report.landing)
            self._lifts.rest(self.switches or 0, moved=moved)
            if wood != self._rested_on:
                self._touched = chess.BB_EMPTY
            self._rested_on, self._refused, self._confirmed, self._stored = wood, None, None, None

    def stored_record(self, now: Millis) -> GameRecord:
        """A restart goes on from the wood. Once there is a result, the server's game is all that counts."""
        over = self._server is not None and self._server.result != "*"
        return self._servers_record(now, filed=False) if over else self.on_wood(now)

    def last_record(self, now: Millis) -> GameRecord | None:
        return self._servers_record(now, filed=True)

    def view(self, now: Millis, faults: tuple[Fault, ...]) -> View:
        view = super().view(now, faults)
        return replace(
            view,
            clock=self._clock,
            cue=self._cue() if view.in_play else None,
            promoting=bool(self._unsent and self._unsent.doubt is Doubt.PROMOTION),
            claim_moves=(),
            fallen_king=None,
            touched=None,
            may_turn=not self.moves or self.report.arranging,
            unsent=self._unsent,
            sent=self._sent,
            server_plies=len(self._server.moves) if self._server else None,
        )

    def on_wood(self, now: Millis) -> GameRecord:
        record, clock = super().on_wood(now), self._clock
        if not clock:
            return record
        left = round(clock.left(chess.WHITE, now)), round(clock.left(chess.BLACK, now))
        times = self._times[: len(record.moves)]
        return replace(record, control=self.start.record.control, times=times, left=left)

    def _servers_record(self, now: Millis, *, filed: bool) -> GameRecord:
        if self.arbiter.ending:
            return self.sheet.stored(self.on_wood(now), filed=filed)
        record, state = (
            replace(self.on_wood(now), filed=filed, rivals=(), inferred=(), guesses=()),
            self._server,
        )
        if not state:
            return record
        times = self._times[: len(state.moves)]
        return replace(record, moves=state.moves, times=times, result=state.result, reason=state.reason)

    def _expectation(self) -> Expectation:
        return replace(super()._expectation(), takebacks=True, binding=True)

    def _cue(self) -> chess.Move | None:
        wood = self.moves.line
        return self._script[len(wood)] if self._script[:-1][: len(wood)] == wood != self._script else None

    def _why_illegal(self, board: chess.Board, attempt: chess.Move) -> str:
        wood, cue = self.moves.line, self._cue()
        if board.turn in self._guided:
            moved_again = (
                wood and wood[-1].to_square == attempt.from_square and wood == self._script[: len(wood)]
            )
            return "A sent move is final" if moved_again else super()._why_illegal(board, attempt)
        return "The lit move has been played" if cue else super()._why_illegal(board, attempt)

    def _overrule_switches(self, now: Millis, line: Line) -> None:
        """The player has said the last move, so any switch of it that disagrees is played around."""
        self.arbiter.put(now, line)
        self.sheet.drop_reader()
        before = self.moves.board.copy(stack=1)
        before.pop()
        # A castling and en passant change more squares than the move's two ends.
        changed = self.report.orientation.wired(before.occupied ^ self.moves.board.occupied)
        self._off_switch |= self._wrong() & (changed | self._wired_ends(line[-1]))
        self._reader, self._rivals = None, []

    def _wired_ends(self, move: chess.Move) -> chess.Bitboard:
        return self.report.orientation.wired(
            chess.BB_SQUARES[move.from_square] | chess.BB_SQUARES[move.to_square]
        )

    def _wrong(self) -> chess.Bitboard:
        """The wired squares that disagree with the game at this instant, before any debouncing."""
        wanted = self.report.orientation.wired(self.moves.board.occupied)
        return (wanted ^ (self.switches or 0)) & ~(self._untrusted | self._off_switch)

    def _consider_sending(self, now: Millis) -> None:
        report, board, wood = self.report, self.moves.board, self.moves.line
        long_wait = self._pace.long_wait(report.landing)
        if wood == self._script and board.turn not in self._guided:
            if report.lifted is not None and self._has_stood(now, long_wait):
                moves = board.generate_legal_moves(chess.BB_SQUARES[report.lifted])
                ranked = tuple(sorted(moves, key=lambda move: not board.is_capture(move)))
                self._unsent = Unsent(ranked, Doubt.VANISHED) if ranked else None
        elif report.question:
            return
        elif wood and wood[:-1] == self._script and board.turn in self._guided:
            landing = replace(report.landing, sure=False) if wood == self._stored else report.landing
            unsent = judge(board, landing, self._lifts, report.orientation, disturbed=self._disturbed)
            if wood == self._refused:
                unsent = replace(unsent, doubt=Doubt.REFUSED)
            elif wood == self._confirmed:
                unsent = Unsent((wood[-1],))
            if report.missing or report.extra or self._wrong():
                # Hands are still at work, unless it stays so.
                if self._has_stood(now, long_wait):
                    self._unsent = replace(
                        unsent, doubt=unsent.doubt or (Doubt.UNSEEN if report.unfinished else Doubt.DISORDER)
                    )
            elif unsent.doubt:
                self._unsent = unsent
            elif self._has_stood(now, long_wait if unsent.slow else SHORT_WAIT_MS):
                self._send(now, wood)
            else:
                self._unsent = unsent

    def _has_stood(self, now: Millis, wait: Millis) -> bool:
        until = round(self._still_since + wait, 1)
        self._look_again = until if now < until else None
        return now >= until

    def _send(self, now: Millis, line: Line) -> None:
        self._script, self._sent, self._unsent = line, Sent(line, now), None
        self._refused = None
        super().follow(now)

    def _new_clock(self, left: tuple[int, int] | None, plies: int) -> Clock | None:
        record = self.start.record
        turn = record.start().turn ^ bool(plies % 2)
        return Clock.new(parse_control(record.control), turn, left, plies) if record.control else None

    def _keep_time(self, now: Millis, state: ServerState, turn: chess.Color) -> None:
        clock = self._new_clock(state.left, len(state.moves))
        self._clock = clock.resumed(now) if clock and state.running else clock
        self._times = self._times[: len(state.moves)]
        # The server tells only the times as they are now, so moves made during an outage have none.
        if clock and state.left and len(self._times) == len(state.moves) - 1:
            self._times += (state.left[turn],)
