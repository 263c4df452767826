"""Going back to a stored game at the board: review it, retry a move, step through it, or play on."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import chess

from boardctl.archive.store import Store
from boardctl.basics import UserError
from boardctl.coach import opponent, tactics, words
from boardctl.coach.context import JobContext
from boardctl.coach.engine import Effort, UciEngine
from boardctl.coach.levels import LEVELS
from boardctl.coach.review import DEEP_SEARCH, SLIP, TurningPoint, expectation, review_with
from boardctl.game import partners
from boardctl.game.commands import NewGame, Remark, RemarkKind
from boardctl.game.online.allowed import NO_RESULT
from boardctl.game.record import GameRecord, Partner
from boardctl.game.requests import PlayOn, ReplayGame, RetryMove, StoredPosition
from boardctl.game.view import Phase, View
from boardctl.rules.illegal import notation
from boardctl.rules.laws import automatic_ending
from boardctl.rules.names import side_name
from boardctl.rules.positions import parse_position

JUDGE = Effort(seconds=2.0, nodes=DEEP_SEARCH.nodes)
PROGRESS_STEP = 10  # per cent; each step redraws the display


@dataclass(slots=True)
class _Reviewed:
    record: GameRecord
    points: tuple[TurningPoint, ...]
    shown: int = -1


def no_game_has_begun(then: View, now: View) -> bool:
    """A review goes on while the pieces are put back, and stops for a new game."""
    playing = now.unfinished_game and not now.going_over
    return not playing and (now.record.key == then.record.key or not now.record.partner)


class PastGames:
    """`note` and `prepare` are for the loop. The rest are jobs, which may read the disk."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._view: View | None = None
        self._last: GameRecord | None = None  # kept here, since it may not be on disk yet
        self._reviewed: _Reviewed | None = None
        self._replayed: tuple[str, GameRecord, int] | None = None
        self.reviewing = False

    def note(self, view: View) -> None:
        self._view = view
        if (record := view.first_ending or view.record).moves and not view.practice:
            self._last = record
        elif self._last and self._last.key == view.record.key:
            self._last = None  # all its moves were taken back

    def prepare(self, request: RetryMove | ReplayGame | PlayOn, view: View) -> Callable[[JobContext], object]:
        if request.at or isinstance(request, PlayOn):
            return lambda context: context.send(self._open(request, request.at or self._reached(view)[1]))
        reviewed = self._reviewed
        if not reviewed or reviewed.shown < 0:
            raise UserError("Review a game first")
        game = _retry(reviewed.record, reviewed.points[reviewed.shown].ply)
        return lambda context: context.send(game)

    def review(self, context: JobContext) -> None:
        record = self._last_game()
        reviewed = self._reviewed = self._reviewed_as(record) or _Reviewed(
            record, self.turning_points(context, record)
        )
        if not reviewed.points:
            self.say(context, "No move stands out as a mistake in that game.")
            return
        reviewed.shown = (reviewed.shown + 1) % len(reviewed.points)
        point, place = reviewed.points[reviewed.shown], f"{reviewed.shown + 1}/{len(reviewed.points)}"
        self.say(context, f"{point.text}. Better: {point.better_text} ({place})", RemarkKind.REVIEW)

    def step(self, context: JobContext) -> None:
        """Cue the stored game's next move."""
        view = context.view
        stored, at = self._reached(view)
        ply = at.ply or 0
        if ply >= len(stored.moves):
            result = {"1-0": "White won", "0-1": "Black won", "1/2-1/2": "It was drawn"}.get(stored.result)
            context.say_once(f"That was the last move. {result or 'The game was not finished'}.")
        elif not view.in_play:
            context.say_once("By the laws the game ends here, although its players went on.")
        elif view.awaiting_partner and ply in stored.illegal:
            self._step_over(context, stored, at)
        elif view.awaiting_partner:
            context.cue(stored.moves[ply])

    def _step_over(self, context: JobContext, stored: GameRecord, at: StoredPosition) -> None:
        """No illegal move can be cued, so the pieces are led to the next position that the laws allow."""
        ply = at.ply or 0
        said = f"Next came {notation(stored.board(ply), stored.moves[ply])}, an illegal move that stood."
        for later in range(ply + 1, len(stored.moves)):
            with suppress(UserError):
                game = self._open(ReplayGame(at), StoredPosition(at.game, later))
                break
        else:
            context.say_once(f"{said} The rest cannot be shown.")
            return
        context.say_once(f"{said} The lights will lead on.")
        context.pause_until(context.pace.read)
        context.send(game)

    def _reached(self, view: View) -> tuple[GameRecord, StoredPosition]:
        """The game that is being stepped through, and how far. Past an illegal move it began afresh."""
        game_id = partners.number_of(view.record, partners.REPLAY) or 0
        if not self._replayed or self._replayed[0] != view.record.key:
            stored = self._store.get(game_id).record
            later = range(stored.illegal[0] + 1, len(stored.moves)) if stored.illegal else ()
            began = next((ply for ply in later if stored.board(ply).fen() == view.record.fen), 0)
            self._replayed = view.record.key, stored, began
        _, stored, began = self._replayed
        return stored, StoredPosition(game_id, began + len(view.record.moves))

    def _last_game(self) -> GameRecord:
        last = self._last
        with suppress(UserError):  # a failed disk does not stop a review from memory
            if last and self._store.was_deleted(last.key):
                last = None
            elif last and (stored := self._store.by_key(last.key)) and stored.record.revision > last.revision:
                last = stored.record
        if last:
            return last
        if stored := self._store.last_played():
            return stored.record
        raise UserError("There is no game to review")

    def _reviewed_as(self, record: GameRecord) -> _Reviewed | None:
        last = self._reviewed
        return last if last and (last.record.key, last.record.moves) == (record.key, record.moves) else None

    def turning_points(self, context: JobContext, record: GameRecord) -> tuple[TurningPoint, ...]:
        if reviewed := self._reviewed_as(record):
            return reviewed.points
        shown = -1

        def progress(done: int, total: int) -> None:
            nonlocal shown
            percent = 100 * done // total // PROGRESS_STEP * PROGRESS_STEP
            if percent != shown and done < total:
                shown = percent
                self.say(context, f"Reviewing the game: {percent}%")

        self.reviewing = True
        try:
            return context.think(lambda engine: review_with(engine, record, progress)).turning_points
        except BaseException:
            self.say(context, "")
            raise
        finally:
            self.reviewing = False

    def say(self, context: JobContext, text: str, kind: RemarkKind = RemarkKind.PROGRESS) -> None:
        """About a past game, so it holds wherever the pieces have got to since the job began."""
        assert self._view
        context.send(Remark(self._view.record.moves, text, kind=kind))

    def _open(self, request: RetryMove | ReplayGame | PlayOn, at: StoredPosition) -> NewGame:
        game_id, record, playing_on = at.game, self._store.get(at.game).record, isinstance(request, PlayOn)
        ply = len(record.moves) if at.ply is None and playing_on else at.ply or 0
        if not 0 <= ply < len(record.moves) + playing_on:
            raise UserError(f"Game {game_id} has only {words.counted(len(record.moves), 'half-move')}")
        if record.on_server and not isinstance(request, ReplayGame):
            raise UserError(NO_RESULT)
        if isinstance(request, RetryMove):
            return _retry(record, ply)
        if isinstance(request, ReplayGame):
            partner = Partner(partners.REPLAY, f"Game {game_id}", frozenset(chess.COLORS), str(game_id))
            return replace(_game_at(record, ply), partner=partner, practice=True)
        game = _game_at(record, ply)
        if automatic_ending(record.board(ply)):
            raise UserError(f"Game {game_id} is over at that move")
        return replace(game, partner=record.partner) if partners.belongs_to_coach(record) else game


def _game_at(record: GameRecord, ply: int) -> NewGame:
    """With the moves that led there, unless one was illegal. Raises UserError for an impossible position."""
    if not record.illegal or record.illegal[0] >= ply:
        return NewGame(record.fen, record.chess960, record.moves[:ply])
    return NewGame(parse_position(record.board(ply).fen(), record.chess960).fen(), record.chess960)


def _retry(record: GameRecord, ply: int) -> NewGame:
    game, guided = _game_at(record, ply), frozenset({not record.board(ply).turn})
    partner = Partner(partners.RETRY, "Computer", guided, f"{len(game.moves)} {record.moves[ply].uci()}")
    return replace(game, partner=partner, practice=True)


def judge_retry(context: JobContext) -> None:
    """Say how the new try compares, and then play on as the opponent."""
    view = context.view
    assert view.record.partner
    number, uci = view.record.partner.detail.split()
    ply, played, made = int(number), chess.Move.from_uci(uci), len(view.record.moves)
    board = view.record.board(ply)
    if made == ply and view.in_play and board.color_at(played.from_square) == board.turn:
        context.say_once(task(board, played))
    elif made == ply + 1:
        tried = view.record.moves[ply]
        good, text = context.think_until_done(lambda engine: compare(engine, board, tried, played))
        context.pause_until(context.pace.settle)
        context.say_once(f"{text} Play on." if good else text, warning=not good)
        if view.awaiting_partner and view.phase is Phase.PLAYING:
            later = view.record.board()
            reply = context.think_until_done(lambda engine: engine.best(later, JUDGE)).moves[0]
            context.cue(reply, context.pace.read)
    else:
        opponent.play_on(context, LEVELS[-1])


def task(board: chess.Board, played: chess.Move) -> str:
    return f"{side_name(board.turn)} played {notation(board, played)} here. Find a better move."


def compare(engine: UciEngine, board: chess.Board, tried: chess.Move, played: chess.Move) -> tuple[bool, str]:
    san, best = board.san(tried), engine.best(board, JUDGE)
    if tried == best.moves[0]:
        return True, f"Yes! {san} is the best move."
    reply = engine.best(tactics.after(board, tried), JUDGE)
    if expectation(best.score) - expectation(-reply.score) < SLIP:
        return True, f"Good: {san} works too."
    if tried == played:
        return False, f"{san} is the move from the game. Take it back, and look for another."
    return False, f"{san} {words.what_went_wrong(board, tried, best, reply)}. Take it back."
