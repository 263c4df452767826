"""The screen of a game in progress, and the parts of it that other screens keep."""

from __future__ import annotations

import math
from dataclasses import replace

import chess

from boardctl.basics import Button, Millis
from boardctl.feedback import notices, words
from boardctl.feedback.display.fitting import heading_or_all
from boardctl.feedback.display.layout import Card, Play, PlayerPanel
from boardctl.feedback.notices import NoticeKind
from boardctl.feedback.scene import Scene
from boardctl.feedback.screens import menu, remarks
from boardctl.feedback.screens.choices import Choice, Screen, confirmed
from boardctl.feedback.screens.online import playing as online
from boardctl.feedback.times import is_low, time_text
from boardctl.game import commands, partners, queries
from boardctl.game.view import Phase, View
from boardctl.language import chess_words as named
from boardctl.language import joined, lines, say, say_as
from boardctl.rules import material

SIDE_PLIES = 2  # how long the display says which side it takes for White

# No screen but a list gives this button another job, so a press meant for something else never resigns.
RESIGN_BUTTON = Button.DOWN


def screen(scene: Scene) -> Screen:
    view = scene.view
    keys = {Button.BACK: menu.pause(view), Button.OK: menu.MENU}
    note, more = online.news(scene) or _news(scene)
    sides = _side(scene, chess.WHITE), _side(scene, chess.BLACK)
    turn = chess.WHITE not in view.record.guided if view.joined.unsent else view.board.turn
    if view.reading.half_made:
        turn = not turn  # the clock of whoever began the move is still running
    play = Play(*sides, turn, words.last_move(view), _status(view), note)
    return Screen(play, keys | more)


def unfinished(scene: Scene) -> Screen | None:
    """A running clock keeps the display, and has a line for it."""
    card = rest_of_move(scene.view)
    hidden = queries.is_ticking(scene.view) and scene.lit
    return Screen(card, {Button.OK: menu.MENU}) if card and not hidden else None


def low_on_time(scene: Scene) -> str:
    return say("{side} is low on time", side=named.side(bool(scene.about)))


def rest_of_move(view: View) -> Card | None:
    """What a castling or an en passant still lacks."""
    reading, move = view.reading, queries.last_move(view)
    if not move or not reading.unfinished:
        return None
    if view.board.piece_type_at(move.to_square) == chess.PAWN:
        victim = chess.Piece(chess.PAWN, view.board.turn).symbol()
        return Card(say("En passant"), say("Take this pawn off."), words.squares(reading.extra), victim)
    rook = chess.Piece(chess.ROOK, not view.board.turn).symbol()
    path = named.way(words.squares(reading.extra, 1), words.squares(reading.missing, 1))
    return Card(say("Castling"), say("Now move the rook."), path, rook)


def corner(view: View, now: Millis, cue_shown: bool) -> str:
    """The text for the title bar's corner, which no other screen may hide."""
    cue = "" if cue_shown else words.cue_in_short(view)
    if urgent := joined(" ", [cue, online.countdown(view, now)]):
        return urgent
    # A server's clock runs on while the pieces are led to a position.
    if view.clock and (view.phase is Phase.PLAYING or view.clock.running is not None):
        return " | ".join(time_text(view.clock.left(color, now)) for color in (chess.WHITE, chess.BLACK))
    return online.mark(view) if view.on_air and view.phase is Phase.READY else ""


def resting_text(view: View) -> str:
    if any(fault.blinding for fault in view.faults):
        return say("Switches lost")
    if view.verdict.first_ending:
        text = words.outcome(view.verdict.first_ending.result)
    elif view.reading.mistake or (view.reading.arranging and view.record.moves):
        text = say("Put the pieces back")
    elif view.prompts.cue:
        text = words.cue_in_short(view)
    elif view.joined.unsent:
        text = online.NOT_SENT
    elif view.phase is Phase.PLAYING or (view.in_play and view.record.link):
        text = _status(view)
    elif view.phase is Phase.OVER:
        text = words.outcome(view.record.result)
    else:
        text = say("Ready to play") if view.phase is Phase.READY else say("Set up the pieces")
    text = words.alert(text) if view.faults else text
    return lines(online.mark(view), text)


def _status(view: View) -> str:
    if view.paused:
        return say("Paused")
    if view.joined.unsent:
        return say_as("it is your turn", "Your move")
    if view.joined.sent:
        return say("Sending…")
    if view.reading.half_made:
        return say("Not done yet")
    if (remark := view.prompts.remark) and remark.kind in remarks.DONE:
        return remarks.TITLES[remark.kind]
    if view.board.is_check():
        return say("{side} in check!", side=named.side(view.board.turn))
    return (
        say("Thinking…") if view.prompts.thinking else say("{side} to move", side=named.side(view.board.turn))
    )


def _side(scene: Scene, color: chess.Color) -> PlayerPanel:
    view, clock = scene.view, scene.view.clock
    name = words.player(view.record, color) or named.side(color)
    if queries.partner_kind(view) == partners.ENGINE and not queries.is_person(view, color):
        name = say("Computer")  # its level would not fit
    extra = captured = ""
    if view.settings.material:
        lead = material.balance(view.board, color)
        extra = f"+{lead}" if lead > 0 else ""
        record, board = view.record, view.board
        if any(move.promotion for move in record.moves):  # only the whole game tells what a pawn became
            board = queries.position(record.fen, record.chess960, record.moves)
        start = queries.position(record.fen, record.chess960)
        captured = words.figurines(material.captured(start, board)[not color])
    if not clock:
        return PlayerPanel(name, extra=extra, captured=captured)
    if color == view.board.turn and view.paused:
        extra = say_as("beside a clock", "PAUSE")
    elif color == view.board.turn and view.board.is_check():
        extra = say_as("beside a clock", "CHECK")
    elif is_low(clock, color, scene.now):
        # Translators: little time is left
        extra = say_as("beside a clock", "LOW")
    if color not in view.record.guided:
        extra = online.countdown(view, scene.now) or extra
    if clock.running == color and (delay := clock.delay_left(scene.now)):
        name, extra = say_as("beside a clock", "Delay"), str(math.ceil(delay / 1000))
    return PlayerPanel(name, time_text(clock.left(color, scene.now)), extra, captured)


def _news(scene: Scene) -> tuple[str, dict[Button, Choice]]:
    """The line under the move, and the buttons that go with it. Several lines take turns."""
    view, record = scene.view, scene.view.record
    if (color := view.handling.fallen_king) is not None and scene.outputs.buttons:
        note = words.centre(view) or say("{side}'s king is off", side=named.side(color))
        return note, {RESIGN_BUTTON: Choice(say_as("button", "Resign"), commands.Resign(color))}
    if view.reading.half_made and (rest := rest_of_move(view)):
        return rest.text, {}
    if view.draws.offered_by is not None:
        answers = {
            Button.BACK: Choice(say_as("button", "Decline"), commands.AnswerDraw(False)),
            Button.UP: Choice(say_as("button", "Accept"), commands.AnswerDraw(True)),
        }
        by_hand = queries.is_person(view, not view.draws.offered_by)
        return say("{side} offers a draw", side=named.side(view.draws.offered_by)), answers if by_hand else {}
    if view.draws.claiming:
        return say("Make the move that draws"), {}
    if (view.draws.claim or view.draws.claim_moves) and not queries.is_guided(view):
        note = say("A draw can be claimed") if view.draws.claim else say("A move can claim a draw")
        return note, {Button.UP: menu.claim(scene, say_as("button", "Claim"))}
    if view.paused:
        return say("A move also resumes"), {Button.UP: Choice(say_as("button", "Adjust"), opens=menu.adjust)}
    if view.handling.promoting and scene.outputs.buttons:
        kind = named.piece(record.moves[-1].promotion or chess.QUEEN)
        return say("Promoted to a {piece}", piece=kind), {
            Button.UP: Choice(say_as("button", "Change"), opens=menu.promotion)
        }
    if request := words.request(view, buttons=scene.outputs.buttons):
        return request, {Button.UP: menu.ANSWER}
    if view.verdict.first_ending:
        return lines(words.kept(view.verdict.first_ending), scene.notice_lines), {Button.UP: menu.BEST}
    if scene.has_notice(NoticeKind.FLAG_IGNORED):
        return notices.FLAG_IGNORED, {Button.UP: menu.FLAG}
    if scene.has_notice(NoticeKind.MIRRORED):  # the switches feel the same as when Black moves first
        return scene.notice_lines, {Button.UP: replace(menu.SWAP, label=say_as("button", "Black began"))}
    guessed = view.settings.white_side == "auto" and record.fen == chess.STARTING_FEN and not record.partner
    early = len(record.moves) <= SIDE_PLIES and not view.page.pairing_code
    question = say("White sits on the other side. The moves so far are read again, or taken back.")
    swap = confirmed(scene, say_as("button that turns the board", "Swap"), question, commands.TurnBoard())
    if scene.notices:
        return scene.notice_lines, {Button.UP: swap if early else menu.HINT}
    if guessed and early and not view.reading.sideways:
        return say("White is on the far side") if view.reading.turned else say("White is on the near side"), {
            Button.UP: swap
        }
    return _aside(view), {Button.UP: menu.HINT}


def _aside(view: View) -> str:
    lifted = view.reading.lifted
    if view.page.pairing_code and queries.is_ticking(view):
        return say("Pairing code {code}", code=words.code(view.page.pairing_code))
    if lifted is not None and queries.shows_legal_squares(view) and queries.cannot_move(view, lifted):
        kind = named.piece(view.board.piece_type_at(lifted))
        return say("{Piece} on {square} can't move", piece=kind, square=named.square(lifted))
    if view.faults:
        return words.first_fault(view)
    if view.record.link and not view.clock:
        return online.mark(view)  # whoever passes must not take it for a game at home
    if view.settings.material and view.board.occupied.bit_count() < 32:
        return ""  # the captured pieces have this line
    return heading_or_all(view.opening)
