"""One game on the wood: a reader, an arbiter and a prompter, kept in step.

    EMPTYING ─▶ SETUP ─▶ READY ─▶ PLAYING ⇄ OVER
                  ▲                  │
                  └──────────────────┘  a guided takeback, or pieces that moved while the switches were lost

The phase is never stored: it derives from the reader's report and the arbiter's result. To lead the pieces
to a position, the game drops its reader: a new one reads no move until the pieces stand there.
"""

from __future__ import annotations

from dataclasses import replace

import chess

from boardctl.basics import Millis, UserError
from boardctl.game import commands as do
from boardctl.game import partners, viewing
from boardctl.game.arbiter import Arbiter
from boardctl.game.commands import Fault
from boardctl.game.move_list import MoveList, shared_length
from boardctl.game.next_game import NextGame, is_left_over
from boardctl.game.other_use import OtherUse
from boardctl.game.prompter import Prompter
from boardctl.game.record import GameRecord, Variation
from boardctl.game.scoresheet import EARLY_PLIES, Scoresheet
from boardctl.game.settings import Settings
from boardctl.game.start import Start, is_usual
from boardctl.game.touch_move import FallenKing, TouchMove
from boardctl.game.view import Handling, Phase, Prompts, Setup, View
from boardctl.language import say
from boardctl.reading.experience import Experience
from boardctl.reading.reader import Reader
from boardctl.reading.report import Expectation, Report
from boardctl.rules.explain import why_illegal
from boardctl.rules.squares import OPENING, seats


class Game:
    """Call `follow` after each other method that changes something."""

    def __init__(
        self, now: Millis, start: Start, settings: Settings, switches: int | None, ignored: chess.Bitboard
    ) -> None:
        self.sheet = Scoresheet(start.record)
        record = self.sheet.on_board
        self.start = start
        self.settings = settings
        self.switches = switches
        self.arbiter = Arbiter(record, now)
        self.prompter = Prompter(record)
        self.report = Report(**record.orientation._asdict(), arranging=True, in_step=False)
        self._reader: Reader | None = None
        self._orientation = record.orientation
        self._given_fen = record.fen  # the start that the reader was given
        self._catch_up = start.catch_up
        self._objected_lines = [record.moves[: one.ply] + one.moves for one in record.rivals]
        self._stale = 0  # wired squares where a takeback has left the wrong piece
        self._ignored = ignored
        self._broken, self._off_switch = record.broken, record.off_switch
        self._experience = start.experience  # as of the last reader that was dropped
        self._blind_since: Millis | None = None
        self._side_known = start.side_known
        self._to_empty = start.to_empty
        self._by_kind = not is_usual(record) and not start.resumed
        self._usual_start = record.fen == chess.STARTING_FEN and not record.chess960
        self._guided = record.guided
        self._binding = bool(record.link)  # every called move must be made, by either side
        self._touch, self._king = TouchMove(), FallenKing()
        self._next_game = NextGame()
        self._other_use = OtherUse()

    @property
    def wake(self) -> Millis | None:
        timers = self._reader.wake if self._reader else None, *self._timers
        return min((timer for timer in timers if timer is not None), default=None)

    @property
    def moves(self) -> MoveList:
        return self.arbiter.moves

    @property
    def put_away(self) -> bool:
        """The pieces stand ready for the next game."""
        return self._next_game.due

    @property
    def standing(self) -> chess.Board | None:
        """The position on the wood, if it is known."""
        report = self.report
        known = report.in_step and not report.arranging and not report.signal
        return self.moves.board if known and report.moves == self.moves.timed else None

    @property
    def disagreeing(self) -> chess.Bitboard:
        """The wired squares that differ from the game at this instant, before any debouncing."""
        wanted = self.report.orientation.wired(self.moves.board.occupied)
        return (wanted ^ (self.switches or 0)) & ~(self.untrusted | self._off_switch)

    @property
    def by_kind(self) -> bool:
        """The position has yet to be set up, one kind of piece at a time."""
        return self._by_kind

    @property
    def untrusted(self) -> chess.Bitboard:
        return self._ignored | self._broken

    @property
    def _strict(self) -> bool:
        return self.settings.strict and not self.start.practice

    @property
    def _ended(self) -> bool:
        """The line on the wood has an ending. A lesson's mate is there to be taken back."""
        return self.arbiter.decided or bool(self.arbiter.ending and not self.start.practice)

    @property
    def _timers(self) -> tuple[Millis | None, ...]:
        return self.arbiter.wake, self._king.wake, self._next_game.wake, self._other_use.wake

    def chances(self) -> tuple[float, ...]:
        return self._reader.chances() if self._reader else (1.0,) * len(self.report.moves)

    def experience(self) -> Experience:
        return self._reader.experience() if self._reader else self._experience

    def last_record(self, now: Millis) -> GameRecord | None:
        """What is filed. A lesson leaves nothing, and nor does a position that never stood on the wood."""
        if self.start.practice or self._by_kind:
            return None
        return self.sheet.stored(self.on_wood(now), filed=True)

    def stored_record(self, now: Millis) -> GameRecord:
        return self.sheet.stored(self.on_wood(now), filed=False)

    def record(self, now: Millis) -> GameRecord:
        return self.sheet.shown(self.on_wood(now))[0]

    def tick(self, now: Millis) -> bool:
        """Run the timer that is due. False if it was only the reader's."""
        wake = self._reader.wake if self._reader else None
        if self._reader and wake is not None and wake <= now:
            self._reader.tick(now)
            return any(timer is not None and timer <= now for timer in self._timers)
        return True

    def go_blind(self, since: Millis) -> None:
        if self._blind_since is None:
            self._blind_since = since
            self.arbiter.hold_clock(since, True)

    def scan(self, now: Millis, switches: int) -> bool:
        """Take in a scan. True if it is the first since the switches were lost."""
        changed = (switches if self.switches is None else self.switches) ^ switches
        self._broken, self._off_switch = self._broken & ~changed, self._off_switch & ~changed
        self.switches = switches
        blind_since, self._blind_since = self._blind_since, None
        if self._reader and blind_since is not None:
            self._reader.scan_after_gap(now, switches, now - blind_since)
        elif self._reader:
            self._reader.scan(now, switches)
        return blind_since is not None

    def follow(self, now: Millis) -> None:
        """Bring everything into line with the reader."""
        before = self.report
        self._take_report(now)
        if self._next_game.due and self._reader and not self.sheet.is_final:
            self.arbiter.reopen_flag(len(self._reader.report.moves))
            self._take_report(now)
        report = self.report
        self._broken |= (report.dead | report.stuck) & ~(before.dead | before.stuck)
        if not (report.arranging or report.missing or report.extra):
            self._broken &= report.dead | report.stuck  # a takeback may have cleared a switch of blame
            self._off_switch = report.orientation.wired(report.unfelt | report.spare)
        self._by_kind &= report.arranging
        self._touch.follow(now, self.moves, report.lifted)
        self._king.follow(now, self.moves.board, report)
        free = not (self._by_kind or self._to_empty or self.start.record.link)
        in_earnest = len(self.moves) >= EARLY_PLIES and not self._ended and not self.sheet.is_final
        lost = free and (report.arranging or report.clearing)
        closed = report.orientation.game((self.switches or 0) & ~self.untrusted)
        self._other_use.follow(now, closed, self.moves.board.occupied, lost=lost, in_earnest=in_earnest)
        blocked = (
            self.sheet.is_gone_over or report.arranging or report.clearing or self._blind_since is not None
        )
        # A partner is never timed: a slow or crashed engine must not cost anyone the game.
        self.arbiter.hold_clock(now, blocked or bool(report.signal) or self.moves.board.turn in self._guided)

    def obey(self, now: Millis, command: do.Command) -> None:
        match command:
            case do.Promote(piece):
                self.promote(now, piece)
            case do.Answer(move):
                self.answer(now, move)
            case do.ChangeSetting(name, value):
                self.change_settings(now, self.settings.changed({name: value}))

    def forgo_catch_up(self) -> None:
        self.start, self._catch_up = replace(self.start, catch_up=False), False

    def proceed(self, now: Millis) -> None:
        if not self._to_empty:
            self._reading().proceed(now)
        self._to_empty = 0

    def promote(self, now: Millis, piece: chess.PieceType) -> None:
        if not self._reading().promote(now, piece):
            raise UserError(say("No pawn has promoted"))
        self.sheet.reopen()

    def answer(self, now: Millis, move: chess.Move) -> None:
        self._reading().answer(now, move)
        self.sheet.reopen()

    def let_stand(self, now: Millis) -> None:
        self._reading().let_stand(now)

    def confirm_pieces(self, now: Millis) -> None:
        self._reading().confirm_pieces(now)

    def turn_board(self, now: Millis) -> None:
        if not self.moves or self.report.arranging:
            self._face(turned=not self._orientation.turned)
        else:
            self._reading().turn(now)
            self.sheet.reopen()
            self.sheet.start_afresh()

    def take_back(self, now: Millis, plies: int) -> None:
        before, occupied = self.moves.board.piece_map(), self.moves.board.occupied
        self.arbiter.take_back(now, plies)
        self.sheet.reopen()
        self.sheet.drop_reader()
        board, self._objected_lines = self.moves.board, []
        changed = (at for at, piece in board.piece_map().items() if before.get(at, piece) != piece)
        stale = (self.report.extra if self.report.arranging else 0) | int(chess.SquareSet(changed))
        self._stale = self.report.orientation.wired(stale & board.occupied)
        self._off_switch &= ~self.report.orientation.wired(occupied ^ board.occupied | stale)
        self._experience, self._reader, self._next_game = self.experience(), None, NextGame()

    def forget_moves(self, now: Millis) -> None:
        """Take back every move, and keep none as a variation."""
        self.take_back(now, len(self.moves))
        self.sheet.start_afresh()

    def confirm_capture(self, now: Millis) -> None:
        """The piece that was missing when the flag fell had captured in time."""
        self.arbiter.confirm_capture(now, self._reading())

    def change_settings(self, now: Millis, settings: Settings) -> None:
        before, self.settings = self.settings, settings
        if self.moves or self.start.practice:
            return
        if settings.clock != before.clock:
            self.arbiter = Arbiter(replace(self.on_wood(now), control=settings.clock, left=None), now)
        if settings.white_side != before.white_side and settings.white_side != "auto":
            self._face(turned=settings.white_side == "far")

    def swap_players(self, now: Millis) -> None:
        """Unequal times go with the players, while no clock has run."""
        details = self.arbiter.details
        self.arbiter.details = details = replace(details, white=details.black, black=details.white)
        control = " vs ".join(reversed(details.control.split(" vs ")))
        if control != details.control and len(self.moves) <= 1 and not self.start.record.moves:
            self.settings = replace(self.settings, clock=control)
            self.arbiter = Arbiter(replace(details, control=control, left=None), now)
            self.follow(now)

    def catch_up(self) -> None:
        """Look again for called moves that were made while the switches were not read."""
        self._experience, self._reader, self._catch_up = self.experience(), None, True

    def give_up(self) -> None:
        """The game has ended elsewhere. Nobody need set it up, and what only the wood shows is not kept."""
        self._to_empty, self._by_kind = 0, False
        self.sheet.drop_reader()

    def play_around(self, squares: chess.Bitboard) -> None:
        """Start a new reader after moves that were given, not read.

        These wired squares may disagree with them.
        """
        self.sheet.drop_reader()
        self._off_switch |= self.disagreeing & squares
        self._experience, self._reader, self._objected_lines = self.experience(), None, []

    def take_remark(self, remark: do.Remark) -> None:
        if self.prompter.take_remark(self.moves, remark) and remark.help:
            self.arbiter.details = replace(self.arbiter.details, helped=True)

    def view(self, now: Millis, faults: tuple[Fault, ...]) -> View:
        arbiter, report, phase, wood = self.arbiter, self.report, self._phase(), self.on_wood(now)
        record, first = self.sheet.shown(wood)
        board = self.moves.board.copy(stack=1)
        partner_to_move = board.turn in wood.guided and phase in (Phase.READY, Phase.PLAYING)
        cue = self.prompter.cue(self.moves) if partner_to_move else None
        attempt = report.mistake.attempt if report.mistake else None
        may_resign = phase is Phase.PLAYING and not self.start.practice
        return View(
            phase,
            record,
            board,
            tuple(self.moves.sans),
            report,
            self.settings,
            practice=self.start.practice,
            clock=arbiter.clock,
            paused=viewing.clock_is_stopped(arbiter, record) and not partner_to_move and not first,
            faults=faults,
            setup=Setup(self._by_kind, may_turn=self._may_turn(first), just_a_board=self._other_use.plain),
            handling=Handling(
                why_illegal=self._why_illegal(board, attempt) if attempt else "",
                promoting=viewing.is_promoting(arbiter, record, report, wood.guided),
                touched=self._touch.broken if self._strict else None,
                fallen_king=self._king.color if may_resign and self._king.color not in self._guided else None,
            ),
            draws=viewing.open_draws(arbiter, phase),
            verdict=viewing.verdict(arbiter, self.sheet, first),
            prompts=Prompts(
                cue,
                awaiting_partner=partner_to_move and not cue and not report.question,
                remark=self.prompter.remark(record.moves),
            ),
        )

    def on_wood(self, now: Millis) -> GameRecord:
        line = self.moves.line
        objected = tuple(
            Variation(ply := shared_length(one, line), one[ply:]) for one in self._objected_lines
        )
        return replace(
            self.arbiter.record(now),
            **self._orientation._asdict(),
            broken=self._broken,
            off_switch=self._off_switch,
            rivals=objected,
        )

    def _face(self, *, turned: bool) -> None:
        if self._to_empty and turned != self._orientation.turned:
            self._to_empty = chess.BB_ALL
        self._orientation = self._orientation._replace(turned=turned)
        self._side_known, self._reader, self._stale = True, None, 0
        self.sheet.drop_reader()
        self._objected_lines = self._objected_lines if self.moves else []

    def _may_turn(self, first_ending: GameRecord | None) -> bool:
        if self.report.arranging or not self._reader:
            return True
        moved_since = self.arbiter.decided and self.report.moves != self.moves.timed
        return not first_ending and not moved_since and self._reader.may_turn()

    def _reading(self) -> Reader:
        if not self._reader:
            raise UserError(say("The pieces are not set up"))
        return self._reader

    def _take_report(self, now: Millis) -> None:
        next_game, sheet = self._next_game, self.sheet
        sheet.advance(now)
        report = self._read(now)
        same_start = (report.fen or self._given_fen) == self.arbiter.details.fen
        # Once a game is over, a reading from another start or side is dropped, and not kept as a variation.
        same_side = report.orientation == self._orientation
        if (same_start and same_side) if sheet.is_final else (same_start or not self.arbiter.decided):
            self._take_moves(now, report)
        else:
            self.report = report
        if self.switches is not None:
            next_game.scan(now, self.switches, self.untrusted)
        if self._to_empty:
            next_game.follow_emptying(now, self.moves.board.occupied)
            return
        report = self.report
        if report.fits_new_game and is_left_over(self.switches or 0, sheet.fillings()):
            report = report._replace(fits_new_game=False)
        next_game.follow_play(
            now, report, self.moves.board.occupied, ended=self._ended, had_ended=sheet.is_final
        )

    def _take_moves(self, now: Millis, report: Report) -> None:
        arbiter, sheet, fen = self.arbiter, self.sheet, report.fen or self._given_fen
        if fen != arbiter.details.fen or report.mirrored != self._orientation.mirrored:
            sheet.start_afresh()
        if fen != arbiter.details.fen:
            arbiter.restart_from(now, fen)
        if not arbiter.decided and shared_length(report.moves, self.moves.timed) < len(self.moves):
            sheet.leave(self.on_wood(now), now - self.moves.timed[-1].landed)
        if not (arbiter.decided and sheet.is_final):
            arbiter.follow(now, report)
        self.report = report = self._read(now)  # the game may have ended, or reopened
        self._orientation, self._objected_lines = report.orientation, list(report.objected_lines)
        sheet.follow(now, report, self.on_wood(now) if self._ended else None, may_reopen=arbiter.may_reopen)
        if not self._strict and not self.start.record.partner and sheet.set_flag_aside():
            self.arbiter = Arbiter(replace(arbiter.details, moves=(), control="", times=(), left=None), now)
            self._take_moves(now, report)

    def _read(self, now: Millis) -> Report:
        moves, expected = self.moves, self._expectation()
        if self._reader:
            self._reader.expect(now, expected)
            return self._reader.report
        left = self._to_empty & (self.switches or 0) & ~self.untrusted
        if left or self.switches is None:
            waiting = Report(moves.timed, extra=self._orientation.game(left), arranging=True, in_step=False)
            return waiting._replace(**self._orientation._asdict(), objected_lines=tuple(self._objected_lines))
        orientations = [self._orientation]
        if not moves and moves.start.occupied == OPENING and not self._by_kind and not expected.binding:
            orientations = seats(self._orientation.turned if self._side_known else None)
            orientations.sort(key=lambda one: one.sideways != self._orientation.sideways)
        self._given_fen = self.arbiter.details.fen
        self._reader = Reader(
            moves.start,
            moves.timed,
            self.switches,
            now,
            orientations=orientations,
            expected=expected,
            ignored=self._ignored,
            broken=self._broken,
            off_switch=self._off_switch,
            stale=self._stale,
            guesses=self.arbiter.guesses,
            objected=self._objected_lines,
            catch_up=self._catch_up,
            experience=self._experience,
        )
        self._to_empty, self._stale, self._catch_up = 0, 0, False
        return self._reader.report

    def _expectation(self) -> Expectation:
        record = self.start.record
        free = not record.partner or record.partner.kind == partners.ENGINE
        settled = self.sheet.start_is_settled
        return Expectation(
            takebacks=not self._strict or self._binding,
            binding=self._binding,
            guided=self._guided,
            line=self.prompter.script,
            illegal_may_stand=not self._strict and not record.partner,
            odds=free and self._usual_start and not settled,
            final=self.moves.board.occupied if self.arbiter.ending else None,
            blind=self._blind_since is not None,
        )

    def _phase(self) -> Phase:
        if self._to_empty:
            return Phase.EMPTYING
        if self.arbiter.ending:
            return Phase.OVER
        if self.report.arranging:
            return Phase.SETUP
        return Phase.PLAYING if self.moves else Phase.READY

    def _why_illegal(self, board: chess.Board, attempt: chess.Move) -> str:
        return self.prompter.objection(self.moves, attempt) or why_illegal(board, attempt)
