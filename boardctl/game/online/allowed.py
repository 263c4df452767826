"""The part of `game/allowed.py` that concerns a server: its games, its limits, and fair play."""

from __future__ import annotations

import re

import chess

from boardctl.game import commands as do
from boardctl.game import requests as ask
from boardctl.game.online import requests as online
from boardctl.game.online.requests import GameAction, GameTerms
from boardctl.game.online.status import FINISH_FIRST, SERVER
from boardctl.game.start import is_usual
from boardctl.game.view import Phase, View

NO_HELP = "No engine or review while an online game is on"
NO_RESULT = "The board never saw that online game end, so no engine may look at it"

# A game's speed is its time for 40 moves. Strangers need rapid, and all others blitz.
_RAPID_S, _BLITZ_S = 480, 180
_ABORT_PLIES = 2
_HELP = ask.GiveHint | ask.ShowBestMove | ask.ReviewGame | ask.RetryMove | ask.StartPuzzle | ask.PlayEngine
_SERVERS_OWN = (
    *(do.TakeBack, do.LetStand, do.Pause, do.Resume, do.AdjustClock, do.NamePlayers),
    *(do.OfferDraw, do.AnswerDraw, do.ClaimDraw, do.Resign, do.Cue),
)


def refusal(view: View, asked: do.Command | ask.ServiceRequest) -> str:
    if isinstance(asked, _HELP | ask.PlayOn) and view.help_barred:
        return NO_HELP
    match asked:
        case ask.StartLesson(number) if number in view.drills and view.help_barred:
            return NO_HELP
        case ask.StartLesson() | ask.ReplayGame() if holds_the_board(view):
            return FINISH_FIRST
        # The coach works in a thread of its own, so what it found for the game before can arrive late.
        case do.Remark() if view.record.on_server and (asked.help or asked.kind is not do.RemarkKind.COMMENT):
            return NO_HELP
        case do.ServerState(key) if key != view.record.key or not view.record.link:
            return "That game is not on the board"
        case do.ConfirmMove(move) if move != view.cue:
            board = awaited(view)
            return "" if board and board.is_legal(move) else "That move cannot be sent now"
        case do.JoinGame(record) if record.key == view.record.key:
            return "That game is on the board"
        case do.Promote() if view.record.link and not view.promoting:
            return "No promotion is waiting to be sent"
        case online.OnlineRequest():
            return _request(view, asked)
    return (
        f"{SERVER} decides that in an online game" if view.record.link and type(asked) in _SERVERS_OWN else ""
    )


def holds_the_board(view: View) -> bool:
    """Leaving this game would lose it on time."""
    return view.record.on_server and bool(view.clock) and view.online.playing and not view.online.trouble


def awaited(view: View) -> chess.Board | None:
    """The position in which the server waits for the player's move, if the pieces have reached it."""
    record, plies = view.record, view.joined.plies
    if plies is None or plies > len(record.moves) or view.joined.sent or view.cue or not view.in_play:
        return None
    board = record.board(plies)
    return None if board.turn in record.guided else board


def _request(view: View, asked: online.OnlineRequest) -> str:
    status = view.online
    if not status.account:
        return "No account is linked"
    match asked:
        case online.AskServer(action):
            return _action(view, action)
        case online.StopWaiting():
            return "" if status.waiting else "No seek or challenge is waiting"
        case _ if status.trouble:
            return status.trouble
        case online.SeekGame(terms):
            return _terms(terms, _RAPID_S) or _cannot_begin(view, timed=not terms.days)
        case online.SendChallenge(name) if not re.fullmatch(
            rf"[\w-]{{2,{online.LONGEST_USER_NAME}}}", name, re.A
        ):
            return f"A user name has 2 to {online.LONGEST_USER_NAME} letters, digits, - or _"
        case online.ChallengeComputer(level) if level not in online.COMPUTER_LEVELS:
            return f"The computer has levels 1 to {online.COMPUTER_LEVELS[-1]}"
        case online.SendChallenge(_, terms) | online.ChallengeComputer(_, terms):
            return _terms(terms, _BLITZ_S) or _cannot_begin(view, timed=not terms.days)
        case online.AnswerChallenge(wanted, accept):
            found = next((each for each in status.challenges if each.id == wanted), None)
            if not found:
                return "That challenge is gone"
            return (found.unplayable or _cannot_begin(view, timed=found.timed)) if accept else ""
        case online.TakeUpGame(wanted):
            if view.record.link and view.record.partner and view.record.partner.detail == wanted:
                return "That game is on the board"
            if holds_the_board(view):
                return FINISH_FIRST
            return next((each.unplayable for each in status.games if each.id == wanted), "That game is over")
    return ""


def _terms(terms: GameTerms, shortest_s: int) -> str:
    if terms.days:
        return "" if terms.days in online.DAYS else f"A move may take {', '.join(map(str, online.DAYS))} days"
    if not (1 <= terms.minutes <= 180 and 0 <= terms.increment <= 60):
        return "A clock has 1 to 180 minutes, and up to 60 seconds a move"
    if terms.minutes * 60 + terms.increment * 40 < shortest_s:
        return f"Too fast for a board: it needs {shortest_s // 60} minutes for 40 moves"
    return ""


def _cannot_begin(view: View, *, timed: bool) -> str:
    if holds_the_board(view) or (timed and view.online.playing):
        return FINISH_FIRST
    # The server gives only seconds for the first move, which is too few to set up in.
    ready = view.phase is Phase.READY and is_usual(view.record) and not view.reading.clearing
    return "Set up the pieces first" if timed and not ready else ""


def _action(view: View, action: GameAction) -> str:
    if not view.record.on_server:
        return "No online game is on the board"
    if view.joined.over:
        return "The game is over"
    offers, begun = view.online.offers, (view.joined.plies or 0) >= _ABORT_PLIES
    match action:
        case GameAction.ABORT:
            return "Both players have moved" if begun else ""
        case GameAction.ACCEPT_DRAW | GameAction.NO_DRAW if offers.draw not in view.record.guided:
            return "No draw is on offer"
        case GameAction.GRANT_TAKEBACK | GameAction.NO_TAKEBACK if offers.takeback not in view.record.guided:
            return "No takeback is asked for"
        case GameAction.CLAIM_WIN | GameAction.CLAIM_DRAW if not offers.may_claim:
            return "The opponent has not been away long enough"
    return "" if begun else "Both players must move first"
