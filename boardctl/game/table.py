"""The table: switches and commands in, a view out, one game after another.

Each input first runs the timers that fell due before it, at their own times, so live play and a replayed
trace agree however late the loop was woken.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import chess

from boardctl.basics import Millis, UserError
from boardctl.game import commands as do
from boardctl.game import partners
from boardctl.game.allowed import plies_to_take_back, refusal
from boardctl.game.game import Game
from boardctl.game.keeper import Keeper
from boardctl.game.move_list import shared_length
from boardctl.game.next_game import was_only_set_up
from boardctl.game.no_game import NoGame
from boardctl.game.online.joined import JoinedGame
from boardctl.game.online.joining import plan_joining
from boardctl.game.placing import PlacingGame
from boardctl.game.record import GameRecord
from boardctl.game.seats import Seats
from boardctl.game.settings import Settings
from boardctl.game.start import Start, corrected, plan, take_up
from boardctl.game.view import View
from boardctl.language import say
from boardctl.reading.experience import Experience


@dataclass(frozen=True, slots=True)
class Shown:
    """The players are shown this move as the last one."""

    ms: Millis
    ply: int
    move: chess.Move


@dataclass(frozen=True, slots=True)
class Alert:
    ms: Millis


@dataclass(frozen=True, slots=True)
class GameChange:
    """One game was filed, and the next began. Not every game leaves a record."""

    ms: Millis
    filed: GameRecord | None


TableUpdate = Shown | Alert | GameChange


def _named(record: GameRecord, white: str, black: str) -> GameRecord:
    """A partner keeps its name, and no person takes it."""
    if partner := record.partner:
        white = record.white if chess.WHITE in partner.guided or white == partner.name else white
        black = record.black if chess.BLACK in partner.guided or black == partner.name else black
    return replace(record, white=white, black=black)


class Table:
    def __init__(
        self, now: Millis, settings: Settings, start: Start, keys: Iterator[str], ignored: chess.Bitboard = 0
    ) -> None:
        """`keys` name the games after the first. `ignored` switches, as wired, are played around."""
        self.now = now
        self.ignored = ignored
        self.faults: dict[str, do.Fault] = {}
        self._game, self._keeper = _game_for(now, start, settings, None, ignored)
        self._seats = Seats(now, start)
        self._keys = keys
        self._updates: list[TableUpdate] = []
        self._shown = self._game.moves.line
        self._view: View | None = None

    @property
    def settings(self) -> Settings:
        return self._game.settings

    @property
    def start(self) -> Start:
        return self._game.start

    @property
    def switches(self) -> int | None:
        return self._game.switches

    @property
    def wake(self) -> Millis | None:
        return min((at for at in (self._keeper.wake, self._seats.wake) if at is not None), default=None)

    @property
    def view(self) -> View:
        """The same object until something changes."""
        self._view = self._view or self._keeper.view(self.now, tuple(self.faults.values()))
        return self._view

    def record(self) -> GameRecord:
        """The game on the wood, with the clocks as of now."""
        return self._keeper.record(self.now)

    def chances(self) -> tuple[float, ...]:
        """For each move that the reader shows, the chance that it is right."""
        return self._game.chances()

    def experience(self) -> Experience:
        return self._game.experience()

    def stored_record(self) -> GameRecord:
        """The game as it should be kept. It differs while a finished game is gone over."""
        return self._keeper.stored_record(self.now)

    def take_updates(self) -> list[TableUpdate]:
        """What has happened since the last call."""
        updates, self._updates = self._updates, []
        return updates

    def advance(self, now: Millis) -> None:
        while (wake := self.wake) is not None and wake <= now:
            self.now = max(self.now, wake)
            if wake == self._seats.wake:
                self._clear_seats()
            else:
                self._follow(changed=self._keeper.tick(self.now))
        self.now = max(self.now, now)

    def scan(self, now: Millis, switches: int) -> None:
        self.advance(now)
        if not self._blinded():
            self._follow(changed=self._keeper.scan(self.now, switches))

    def forgo_catch_up(self) -> None:
        """Call it before the first scan, if no move of this game can have led to where the pieces stand."""
        self._game.forgo_catch_up()

    def handle(self, now: Millis, command: do.Command) -> None:
        """Raises UserError, and changes nothing, if the command makes no sense now."""
        self.advance(now)
        if why := refusal(self.view, command, self.now):
            raise UserError(why)
        self._obey(command)
        self._follow(changed=True)

    def _obey(self, command: do.Command) -> None:
        now, game, arbiter = self.now, self._game, self._game.arbiter
        timekeeper = arbiter.timekeeper
        game.sheet.advance(now)
        match command:
            case do.NewGame():
                self._start_next(command)
            case do.JoinGame(record):
                self._begin(plan_joining(record, game.settings, self.record(), game.standing))
            case do.TakeUp(record):
                start = take_up(record, game.switches)
                if was_only_set_up(self.record(), self.stored_record(), record, game.switches or 0):
                    game.forget_moves(now)
                self._begin(start)
            case do.Correct(record):
                self._correct(record)
            case do.JustABoard():
                self._begin(replace(self._plan(do.NewGame(practice=True)), no_game=True))
            case do.PlacePieces(standing):
                self._begin(replace(self._plan(do.NewGame(practice=True)), placing=True))
                if standing and isinstance(self._game, PlacingGame):
                    self._game.by_lifting = True
                    self._game.next_kind(back=False)
            case do.NextKind(back) if isinstance(game, PlacingGame):
                game.next_kind(back=back)
            case do.Proceed():
                game.proceed(now)
            case do.TurnBoard():
                game.turn_board(now)
            case do.TakeBack():
                game.take_back(now, plies_to_take_back(self.view))
            case do.LetStand():
                game.let_stand(now)
            case do.ConfirmPieces():
                game.confirm_pieces(now)
            case do.ChooseResult(later=True):
                game.sheet.choose_shown(game.on_wood(now))
            case do.ChooseResult() | do.KeepResult():
                game.sheet.keep(game.on_wood(now))
            case do.RestoreFlag():
                game.sheet.restore_flag(game.on_wood(now))
            case do.Pause() if timekeeper:
                timekeeper.pause(now)
            case do.Resume() if timekeeper:
                timekeeper.resume(now)
            case do.AdjustClock(color, ms) if timekeeper:
                timekeeper.adjust(now, color, ms)
            case do.OfferDraw(color):
                arbiter.offer_draw(now, color)
            case do.AnswerDraw(accept):
                arbiter.answer_draw(now, accept=accept)
            case do.ClaimDraw(move):
                arbiter.claim_draw(now, move)
            case do.Resign(color):
                arbiter.resign(now, color)
            case do.ConfirmFlag(captured=True):
                game.confirm_capture(now)
            case do.ConfirmFlag():
                arbiter.call_flag()
            case do.NamePlayers(white, black):
                named = _named(arbiter.details, white, black)
                self._seats.name(now, game, named.white, named.black)
            case do.Cue():
                game.prompter.take_cue(game.moves, command)
            case do.Remark():
                game.take_remark(command)
            case do.Fault(part, ""):
                self.faults.pop(part, None)
            case do.Fault(part):
                self.faults[part] = command
            case _:
                self._keeper.obey(now, command)
        if self._blinded():
            self._game.go_blind(now - (command.late_ms if isinstance(command, do.Fault) else 0))

    def _blinded(self) -> bool:
        return any(fault.blinding for fault in self.faults.values())

    def _plan(self, wish: do.NewGame) -> Start:
        game, old = self._game, self.record()
        return plan(
            next(self._keys),
            wish,
            game.settings,
            turned=old.turned,
            sideways=old.sideways,
            standing=None if old.mirrored else game.standing,
        )

    def _start_next(self, wish: do.NewGame | None) -> None:
        """Begin the next game. With no `wish`, it is because the pieces have been set up again."""
        self._seats.leave(self.now, self.stored_record(), practice=self.start.practice)
        start = self._seats.with_players(self._plan(wish or self._seats.rematch()), rematch=not wish)
        self._begin(replace(start, catch_up=not wish))

    def _begin(self, start: Start) -> None:
        game, old = self._game, self.stored_record()
        start = replace(start, record=replace(start.record, broken=old.broken), experience=game.experience())
        self._seats.leave(self.now, old, practice=game.start.practice)
        self._seats.begin(self.now, start)
        filed = self._keeper.last_record(self.now)
        self._game, self._keeper = _game_for(self.now, start, game.settings, game.switches, self.ignored)
        self._shown = start.record.moves
        self._updates.append(GameChange(self.now, filed))

    def _correct(self, record: GameRecord) -> None:
        game, old = self._game, self.stored_record()
        same_moves = (record.fen, record.moves) == (old.fen, old.moves)
        if same_moves and (record.result == "*" or old.result != "*"):
            details = game.arbiter.details.named_as(record)
            game.arbiter.details = replace(details, loose=record.loose)
            if old.guesses == record.guesses:
                return
        if record.result != "*":
            self._start_next(do.NewGame())
            self._updates[-1] = GameChange(self.now, replace(record, filed=True))
            return
        start = corrected(record, game.on_wood(self.now), game.switches or 0)
        start = replace(start, experience=game.experience())
        self._game, self._keeper = _game_for(self.now, start, game.settings, game.switches, self.ignored)
        self._seats.begin(self.now, start)

    def _clear_seats(self) -> None:
        self._seats.name(self.now, self._game, "", "")
        self._seats.wake = None
        if self.start.record.partner:
            self._start_next(do.NewGame())
        self._follow(changed=True)

    def _follow(self, *, changed: bool) -> None:
        before = self._game.report
        self._keeper.follow(self.now)
        self._seats.follow(self.now, self._game)
        report = self._game.report
        if not changed and (report is before or report == before):
            return
        self._view = None
        if report.mistake and not before.mistake:
            self._updates.append(Alert(self.now))
        line = self._game.arbiter.moves.line
        if line != self._shown:
            # After a takeback, the move before it is shown as the last one again.
            first = max(0, min(shared_length(line, self._shown), len(line) - 1))
            self._updates += [Shown(self.now, ply, move) for ply, move in enumerate(line[first:], first + 1)]
            self._shown = line
        if self._game.put_away:
            partner = self.start.record.partner
            self._start_next(None)
            if partner and partner.kind == partners.SET:  # the player may have meant to begin its next line
                text = say(
                    "Setting up all the pieces ended the set {name}. Start it again from the menu.",
                    name=partner.name,
                )
                self._game.take_remark(do.Remark((), text))
            self._keeper.follow(self.now)
            self._seats.follow(self.now, self._game)


def _game_for(
    now: Millis, start: Start, settings: Settings, switches: int | None, ignored: chess.Bitboard
) -> tuple[Game, Keeper]:
    kind = NoGame if start.no_game else PlacingGame if start.placing else Game
    game = kind(now, start, settings, switches, ignored)
    return game, JoinedGame(now, game) if start.record.link else game
