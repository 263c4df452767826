"""A topic as a screen, with a job for each button."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import cast

import chess

from boardctl.basics import Button
from boardctl.feedback import words
from boardctl.feedback.display.font import clipped, width
from boardctl.feedback.display.layout import WIDTH, Card
from boardctl.feedback.screens import (
    centring,
    fair_game,
    just_a_board,
    menu,
    past_games,
    phone,
    placing,
    players,
    playing,
    preferences,
    way_back,
)
from boardctl.feedback.screens.choices import CLOSE, Choice, Listing, Screen, Then, confirmed, offered
from boardctl.feedback.screens.menu import MENU
from boardctl.feedback.screens.online import playing as online
from boardctl.feedback.topics import Scene, Topic
from boardctl.game import commands, partners, queries, requests
from boardctl.game.allowed import allows
from boardctl.game.commands import RemarkKind
from boardctl.game.rated import is_unconfirmed, rests_on_guess, why_unrated
from boardctl.game.start import is_usual
from boardctl.game.view import Phase, View
from boardctl.rules.names import side_name

FEW_SQUARES = 4  # with no more than these wrong, set-up may be stuck on a bad switch

_REMINDERS = "Light corner on your right.\nQueens on their own colour.\nWhite moves first."
_TITLES = {
    RemarkKind.HINT: "Hint",
    RemarkKind.CAUTION: "Careful!",
    RemarkKind.EVALUATION: "Best move",
    RemarkKind.SOLVED: "Solved!",
    RemarkKind.FINISHED: "Done",
}
_SHUTTING_DOWN = Card("Shutting down", "Once the display is dark, wait 15 seconds and then pull the plug.")
_DISMISS = {Button.BACK: CLOSE, Button.OK: Choice("OK", then=Then.BACK)}

# With no display, nobody knows that these are up, so they must not swallow a press.
_ONLY_WORDS = frozenset(
    {Topic.REPLY, Topic.PAIRING, Topic.FAULT, Topic.SWITCH, Topic.TOUCHED, Topic.DOUBTFUL, Topic.WHICH_RESULT}
    | {Topic.WHO_WON, Topic.SHELVED, Topic.WIFI}
)


def screen_for(topic: Topic, scene: Scene) -> Screen | Listing | None:
    """None leaves the display to the next topic."""
    if not scene.outputs.display and topic in _ONLY_WORDS:
        return None
    make = _SCREENS.get(topic)
    found = make(scene) if make else None
    return found and offered(scene, found)


def _ready(scene: Scene) -> Screen:
    view = scene.view
    if view.record.link:
        return online.beginning(scene)
    text = _REMINDERS if is_usual(view.record) else f"{side_name(view.board.turn)} moves first."
    if scene.notices:
        text = "\n".join(scene.notices)
    if view.first_ending:
        text = words.kept(view.first_ending)
    elif view.awaiting_partner:
        text = "The board is thinking…"
    elif view.record.white or view.record.black:
        lines = players.before_game(view)
        if fair_game.suggestion(view):
            lines.append("Uneven? Menu, Fair game.")
        # People who have played before need no reminders.
        rated = view.household.rating(view.record.white) and view.household.rating(view.record.black)
        known = text == _REMINDERS and (rated or view.household.evening)
        text = "\n".join(lines if known else [text, clipped(words.pairing(view.record), WIDTH)])
    text = online.game_elsewhere(view) or text
    if view.faults:
        text += "\n" + clipped("! " + words.fault(view.faults[0]), WIDTH)
    elif view.address and width(words.host(view.address)) <= WIDTH:
        line = f"Phone: {words.host(view.address)}"
        text += "\n" + (line if width(line) <= WIDTH else words.host(view.address))
    keys = {
        Button.BACK: Choice(words.LABELS["clock"], opens=preferences.clocks),
        Button.UP: menu.new_game(view, "Opponent"),
        Button.OK: MENU,
    }
    if scene.outputs.display:
        keys |= players.keys(view)
        if (clear := keys.get(Button.DOWN)) and clear.sends:
            keys[Button.DOWN] = confirmed(scene, clear.label, "The players' names are removed.", clear.sends)
    title = f"Ready · {view.clock.control if view.clock else 'no clock'}"
    return Screen(Card(title, text), keys)


def _emptying(scene: Scene) -> Screen:
    left = scene.view.reading.extra
    text = "Take the lit pieces off." if scene.lit else f"Take off {words.squares(left, 12)}"
    text += "\nThe board will then ask for each kind in turn."
    if scene.view.record.on_server:
        text = f"{online.GAME_IS_ON}\n{text}"
    return Screen(Card(f"Clear · {left.bit_count()} to go", text), {Button.OK: MENU} | _way_on(scene))


def _way_on(scene: Scene) -> dict[Button, Choice]:
    """A bad switch must not hold up the game, but a piece on its way needs no such offer."""
    view = scene.view
    wrong = (view.reading.missing | view.reading.extra).bit_count()
    return {Button.UP: menu.proceed(scene)} if scene.stuck and 0 < wrong <= FEW_SQUARES else {}


def _setup(scene: Scene) -> Screen:
    view, reading = scene.view, scene.view.reading
    wrong = (reading.missing | reading.extra).bit_count()
    keys = {Button.OK: MENU} | _way_on(scene)
    title = f"Set up · {wrong} to go"
    if view.by_kind and (kinds := queries.wanted(view.board, reading.missing)):
        piece, places = kinds[0]
        text = words.piece_name(piece, places.bit_count())
        few = places.bit_count() <= 3
        if not few:
            text += "\n" + words.squares(places, 10)
        if reading.extra:
            text += f"\nClear {words.squares(reading.extra)}"
        return Screen(Card(title, text, words.squares(places) if few else "", piece.symbol()), keys)
    if not is_usual(view.record):
        if reading.catching_up:
            return Screen(Card("One moment", "Working out the moves.\nLeave the pieces there."), keys)
        if view.by_kind:
            return Screen(Card(title, f"Clear {words.squares(reading.extra, 12)}"), keys)
        card = way_back.lead_back(view, "Put back") if wrong <= FEW_SQUARES else way_back.spilt(view)
        return way_back.with_diagram(card, _way_on(scene))
    steps = words.way_back(view, 2) if wrong <= 2 or not scene.lit else _by_the_lights(view)
    reminders = f"{online.GAME_IS_ON}\n{online.own_side(view)}" if view.record.link else _REMINDERS
    return Screen(Card(title, "\n".join([reminders, *steps])), online.swap_key(view) | keys)


def _by_the_lights(view: View) -> list[str]:
    steps = (view.reading.missing, "Fill the blue squares."), (view.reading.extra, "Clear the blinking ones.")
    return [step for squares, step in steps if squares]


def _unfinished(scene: Scene) -> Screen | None:
    """A running clock keeps the display, and has a line for it."""
    card = playing.rest_of_move(scene.view)
    hidden = queries.is_ticking(scene.view) and scene.lit
    return Screen(card, {Button.OK: MENU}) if card and not hidden else None


def _partner(scene: Scene) -> Screen | None:
    view, move = scene.view, scene.view.cue
    piece = move and view.board.piece_at(move.from_square)
    if not move or not piece:
        return None
    if view.record.link and not view.record.moves:
        return online.beginning(scene)
    text = words.sentence(words.deed(view.board, move))
    card = Card(f"Move for {side_name(piece.color)}", text, words.path(view.board, move), piece.symbol())
    before_game = players.keys(view) if view.phase is Phase.READY and scene.outputs.display else {}
    # A stray press must not wipe the lit move, so here each takes a second one.
    before_game = {
        button: confirmed(scene, choice.label, "The lit move is given up.", choice.sends)
        for button, choice in before_game.items()
        if choice.sends
    }
    return Screen(card, {Button.OK: MENU} | before_game | online.send_keys(view))


def _remark(scene: Scene) -> Screen:
    view = scene.view
    remark = cast(commands.Remark, scene.about)
    keys = {Button.BACK: CLOSE, Button.OK: MENU}
    if remark.kind in (RemarkKind.REVIEW, RemarkKind.PROGRESS):
        if remark.kind is RemarkKind.REVIEW:
            keys[Button.UP] = Choice("Retry", requests.RetryMove())
        if allows(view, requests.ReviewGame(), scene.now):
            keys[Button.OK] = Choice("Next", requests.ReviewGame())
        return Screen(Card("Review", remark.text), keys)
    title = "Coach"
    if queries.partner_kind(view) == partners.LESSON and view.record.partner:
        # A lesson cannot be followed without its text, so that cannot be closed.
        title, keys[Button.BACK] = view.record.partner.name, menu.LESSONS
    kind, done = queries.partner_kind(view), remark.kind in (RemarkKind.SOLVED, RemarkKind.FINISHED)
    if view.record.partner and kind in (partners.PUZZLE, partners.SET, partners.REPLAY):
        title = view.record.partner.name
    # Within a line this button closes a comment, so it must not skip the line.
    if done or kind == partners.PUZZLE:
        keys[Button.BACK] = Choice("Next", requests.StartPuzzle())
    if remark.kind is RemarkKind.PUZZLE and not remark.warning:
        keys[Button.UP] = menu.HINT
    about_a_move = remark.warning and (view.practice or remark.help)
    mine = queries.is_person(view, not view.board.turn) or view.phase is Phase.OVER
    if about_a_move and mine and allows(view, commands.TakeBack(), scene.now):
        keys[Button.UP] = Choice("Undo", commands.TakeBack())
    elif remark.help:
        keys[Button.UP] = menu.HINT
    return Screen(Card(_TITLES.get(remark.kind, title), words.sentence(remark.body) or remark.text), keys)


def _result(scene: Scene) -> Screen:
    view = scene.view
    keys = {Button.BACK: menu.new_game(view, "New"), Button.OK: MENU}
    if view.levels and not view.practice:
        keys[Button.UP] = Choice("Review", requests.ReviewGame(), name="review")
    outcome = words.outcome(view.record.result)
    if view.reading.clearing:
        outcome = words.outcome((view.first_ending or view.record).result)
        title = f"Set up · {queries.still_to_fill(view).bit_count()} to go"
        return Screen(Card(title, f"{_REMINDERS}\nLast game: {outcome}"), keys)
    last = clipped("! " + words.fault(view.faults[0]), WIDTH) if view.faults else "Set up to play again."
    if not view.faults:
        last = view.health_line or "\n".join(players.after_game(view)) or last
    if view.first_ending:
        last = words.kept(view.first_ending)
    elif queries.has_left_ending(view):
        last, keys[Button.UP] = "This result is kept.", replace(menu.BEST, label="Best")
    confirming = requests.SetResult(view.record.key, view.record.result)
    if view.result_in_doubt:
        keys[Button.UP] = Choice("Change", opens=menu.which_result)
    elif _asks_to_confirm(view) and allows(view, confirming, scene.now):
        how = "Confirm it, if it is right." if scene.outputs.buttons else "Confirm it on the page."
        last = f"{words.doubt(view.record)}\n{words.centre(view) or how}"
        keys[Button.UP] = Choice("Confirm", confirming)
    elif view.record.ignored_flag:
        last, keys[Button.UP] = "A flag was ignored.", menu.FLAG
    elif request := words.centre(view):
        last, keys[Button.UP] = request, menu.ANSWER
    score, why = words.score(view.record.result), words.reason(view.record, words.last_move(view))
    title = "This line" if view.going_over else "Game over"
    return Screen(Card(f"{title} · {score}", f"{why}\n{last}".strip(), outcome), keys)


def _asks_to_confirm(view: View) -> bool:
    """A guess matters to the moves. The other doubts matter only to a rating."""
    record = view.record
    rated = not why_unrated(replace(record, confirmed=True))
    return not view.going_over and is_unconfirmed(record) and (rated or rests_on_guess(record))


def _fallen_king(scene: Scene) -> Screen | None:
    if not scene.outputs.buttons or queries.is_ticking(scene.view):
        return None
    color = cast(chess.Color, scene.about)
    home = words.squares(scene.view.board.pieces_mask(chess.KING, color))
    text = f"{side_name(color)}'s king is off the board. Put it back on {home} to play on, or resign."
    keys = {playing.RESIGN_BUTTON: Choice("Resign", commands.Resign(color)), Button.OK: MENU}
    return Screen(Card("Resign?", text, piece=chess.Piece(chess.KING, color).symbol()), keys)


def _flag(scene: Scene) -> Screen:
    text = f"Did {side_name(scene.view.board.turn)} finish a capture before the time ran out?"
    if not scene.outputs.buttons:
        text += " If so, play on."
    keys = {
        Button.BACK: Choice("No", commands.ConfirmFlag(False)),
        Button.OK: Choice("Yes", commands.ConfirmFlag(True)),
    }
    return Screen(Card("Time is up", text), keys)


def _touched(scene: Scene) -> Screen | None:
    square = scene.view.touched
    if square is None:
        return None
    text = "This piece was touched first, so it had to be played."
    return Screen(Card("Touch-move", text, chess.square_name(square)), _DISMISS)


def _blind(scene: Scene) -> Screen:
    faults = [words.fault(fault) for fault in scene.view.faults if fault.blinding]
    text = "\n".join([*faults, "Play goes on when it is back."])
    return Screen(Card("Switches lost", text), {Button.OK: MENU})


def _switch(scene: Scene) -> Screen:
    return Screen(Card(*words.played_around(scene.view, cast(chess.Square, scene.about))), _DISMISS)


def _pairing(scene: Scene) -> Screen:
    code = words.code(scene.view.pairing_code)
    return Screen(Card("Pairing code", "Type it on the phone.", code), _DISMISS)


_SCREENS: dict[Topic, Callable[[Scene], Screen | Listing | None]] = {
    Topic.REPLY: lambda scene: Screen(cast(Card, scene.about), _DISMISS),
    Topic.SHUTTING_DOWN: lambda scene: Screen(_SHUTTING_DOWN),
    Topic.PAIRING: _pairing,
    Topic.BLIND: _blind,
    Topic.FLAG: _flag,
    Topic.FALLEN_KING: _fallen_king,
    Topic.FAULT: lambda scene: Screen(
        Card("Problem", words.fault(cast(commands.Fault, scene.about))), _DISMISS
    ),
    Topic.SWITCH: _switch,
    Topic.WIFI: phone.news,
    Topic.PLACING: placing.screen,
    Topic.SHELVED: past_games.offer,
    Topic.WHO_WON: past_games.who_won,
    Topic.JUST_A_BOARD: just_a_board.screen,
    Topic.EMPTYING: _emptying,
    Topic.SETUP: _setup,
    Topic.WAY_BACK: way_back.screen,
    Topic.ASTRAY: lambda scene: (
        None if queries.is_ticking(scene.view) and scene.lit else way_back.screen(scene)
    ),
    Topic.DOUBTFUL: way_back.doubtful,
    Topic.LONG_LIFT: way_back.long_lift,
    Topic.UNFINISHED: _unfinished,
    Topic.PROMOTION: lambda scene: menu.promotion(scene) if scene.outputs.buttons else None,
    Topic.QUESTION: centring.screen,
    Topic.TOUCHED: _touched,
    Topic.REMARK: _remark,
    Topic.WHICH_RESULT: lambda scene: menu.which_result(scene) if scene.outputs.buttons else None,
    Topic.RESULT: _result,
    Topic.CUE: _partner,
    Topic.READY: _ready,
    Topic.PLAY: playing.screen,
    **online.SCREENS,
}
