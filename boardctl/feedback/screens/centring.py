"""The reader's question as the players see it: one quiet request, mostly to centre the piece that moved."""

from __future__ import annotations

from boardctl.basics import Button
from boardctl.feedback import words
from boardctl.feedback.display.layout import Card
from boardctl.feedback.scene import Scene
from boardctl.feedback.screens import menu, playing
from boardctl.feedback.screens.choices import CLOSE, Choice, Listing, Screen
from boardctl.game import commands, queries
from boardctl.game.view import Phase
from boardctl.language import chess_words as named
from boardctl.language import lines, one_of, say, say_as


def screen(scene: Scene) -> Screen | Listing | None:
    view, asked = scene.view, queries.to_centre(scene.view)
    # The request needs a whole screen if a lit move would hide its line, or if an online move waits on it.
    pressing = view.prompts.cue or view.record.link
    if not asked or view.phase is Phase.OVER or (queries.is_ticking(view) and not pressing):
        return None  # the result, or a running clock, keeps the display and has a line for the request
    if view.reading.unverified and not scene.outputs.buttons:
        return None  # the pieces come first, and no button could put the request away to show them
    if not scene.outputs.display and view.handling.fallen_king is None:
        return menu.which_move(scene)
    keys = {Button.BACK: CLOSE, Button.UP: menu.ANSWER, Button.OK: menu.MENU}
    if queries.asks_which_move(view, buttons=scene.outputs.buttons):
        return Screen(_which_move(scene), keys)
    # A king that is laid down feels the same as one that is off centre.
    if (color := view.handling.fallen_king) is not None:
        del keys[Button.UP]
        keys[playing.RESIGN_BUTTON] = Choice(say_as("button", "Resign"), commands.Resign(color))
    piece = named.piece(asked.piece.piece_type if asked.piece else None)
    text = lines(
        say("Lift the {piece}, then centre it on its square.", piece=piece)
        if asked.shown
        else say("If the {piece} has moved, lift it, then centre it on its square.", piece=piece),
        say("Likely on {squares}.", squares=one_of(map(named.square, asked.squares))),
    )
    title = words.centre(view, short=bool(playing.corner(view, scene.now, cue_shown=False)))
    return Screen(Card(title, text, piece=asked.piece.symbol() if asked.piece else ""), keys)


def _which_move(scene: Scene) -> Card:
    record, question = scene.view.record, scene.view.reading.question
    assert question
    board = queries.position(record.fen, record.chess960, record.moves[: question.ply - 1])
    moves = one_of(words.path(board, move) for move in question.candidates)
    text = moves if scene.outputs.buttons else lines(moves, say("Answer on the phone."))
    return Card(words.WHICH_MOVE, text)
