"""The screens that lead the pieces back to the game's position."""

from __future__ import annotations

import chess

from boardctl.basics import Button
from boardctl.feedback import notices, words
from boardctl.feedback.display.font import wrapped
from boardctl.feedback.display.layout import CARD_LINES, WIDTH, Card
from boardctl.feedback.scene import Scene
from boardctl.feedback.screens.choices import Choice, Screen, Then
from boardctl.feedback.screens.menu import MENU, SWAP
from boardctl.feedback.screens.position import DIAGRAM
from boardctl.game import commands, queries
from boardctl.game.online.allowed import holds_the_board
from boardctl.game.start import is_usual
from boardctl.game.view import View
from boardctl.language import chess_words as named
from boardctl.language import lines, say, say_as

LET_STAND = Choice(say_as("button", "Let it stand"), commands.LetStand())


def screen(scene: Scene) -> Screen:
    view, reading = scene.view, scene.view.reading
    target = queries.misplayed_cue(view)
    piece = view.prompts.cue and view.board.piece_at(view.prompts.cue.from_square)
    keys = {Button.UP: LET_STAND} if reading.mistake and reading.mistake.may_stand else {}
    if target is not None and piece:
        onward = words.arrow(chess.Move(chess.lsb(reading.extra), target))
        text = say(
            "The {piece} belongs on {square}.",
            piece=named.piece(piece.piece_type),
            square=named.square(target),
        )
        card = Card(say("Wrong square"), text, onward, piece.symbol())
    elif reading.clearing:
        card = spilt(view)
    elif reading.mistake and reading.mistake.attempt:
        mover = view.board.color_at(reading.mistake.attempt.from_square)
        title = say("Wrong move") if view.prompts.cue else say("Illegal move")
        if view.prompts.awaiting_partner and mover == view.board.turn:
            title = say("Put back")  # the move may well be legal, but nobody has called it
        card = lead_back(view, title, view.handling.why_illegal)
        if mover == chess.BLACK and is_usual(view.record) and view.settings.white_side == "auto":
            keys = {Button.UP: SWAP}  # the board may have the sides wrong
    else:
        card = lead_back(view, say("Put back"))
    return with_diagram(card, keys)


def astray(scene: Scene) -> Screen | None:
    """A running clock keeps the display, if the lights can show the way."""
    return None if queries.is_ticking(scene.view) and scene.lit else screen(scene)


def with_diagram(card: Card, keys: dict[Button, Choice]) -> Screen:
    """Add a button for the diagram, unless the card already shows one piece large.

    Three labels do not fit, so the menu's button may lose its label.
    """
    if card.big:
        return Screen(card, keys | {Button.OK: MENU})
    return Screen(
        card, keys | {Button.BACK: DIAGRAM, Button.OK: Choice("", opens=MENU.opens) if keys else MENU}
    )


def lead_back(view: View, title: str, why: str = "") -> Card:
    """One piece out of place is drawn large. More are listed."""
    home, swapped = queries.strayed(view), words.swapped(view)
    piece = home and view.board.piece_at(home.to_square)
    if home and piece and not queries.to_verify(view) and not swapped:
        origin = named.square(home.from_square)
        if why:
            # Translators: "it" is a piece of any kind
            text = lines(why, say("Lift it off {square}.", square=origin))
        else:
            text = say("{Piece}, from {square}", piece=named.piece(piece), square=origin)
        return Card(title, text, say("Back to {square}", square=named.square(home.to_square)), piece.symbol())
    room = CARD_LINES - len(wrapped(lines(why, swapped), WIDTH))
    return Card(title, lines(why, swapped, *words.way_back(view, max(2, room))))


def spilt(view: View) -> Card:
    other_way = say("Or resign in the menu.") if holds_the_board(view) else say("Or set up a new game.")
    return Card(say("Put back"), lines(*words.way_back(view, CARD_LINES - 1), other_way))


def long_lift(scene: Scene) -> Screen:
    steps = words.way_back(scene.view, CARD_LINES - 1)
    return with_diagram(Card(say("Still in hand?"), lines(say("If not, put back:"), *steps)), {})


def unverified(scene: Scene) -> Screen:
    """Name every unverified square, even over many sheets: no switch will show when they are right."""
    view = scene.view
    text = lines(
        notices.caught_up(view.record),
        *words.places(view.board, view.reading.unverified | view.reading.missing, 64),
        say("Then {side} moves.", side=named.side(view.board.turn)),
    )
    card = Card(say("Check the pieces"), text)
    confirm = Choice(say_as("button", "All right"), commands.ConfirmPieces(), then=Then.BACK)
    return Screen(card, {Button.BACK: DIAGRAM, Button.OK: confirm})
