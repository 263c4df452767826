"""The reader's question as the players see it: one quiet request, mostly to centre the piece that moved."""

from __future__ import annotations

from boardctl.basics import Button
from boardctl.feedback import words
from boardctl.feedback.display.layout import Card
from boardctl.feedback.scene import Scene
from boardctl.feedback.screens import menu, playing
from boardctl.feedback.screens.choices import CLOSE, Choice, Listing, Screen
from boardctl.game import commands, queries
from boardctl.game.view import Phase, View
from boardctl.language import chess_words as named
from boardctl.language import lines, one_of, say, say_as

_KEYS = {Button.BACK: CLOSE, Button.UP: menu.ANSWER, Button.OK: menu.MENU}


def which_move(scene: Scene) -> Screen | None:
    view, question = scene.view, queries.to_pick(scene.view)
    if not (question and scene.outputs.buttons and _takes_the_screen(view)):
        return None
    board = queries.position(view.record.fen, view.record.chess960, view.record.moves[: question.ply - 1])
    return Screen(
        Card(menu.WHICH_MOVE, one_of(words.path(board, move) for move in question.candidates)), _KEYS
    )


def screen(scene: Scene) -> Screen | Listing | None:
    view, asked = scene.view, queries.to_centre(scene.view)
    if not (asked and _takes_the_screen(view)):
        return None
    if view.reading.unverified and not scene.outputs.buttons:
        return None  # the pieces come first, and no button could put the request away to show them
    if not scene.outputs.display and view.handling.fallen_king is None:
        return menu.which_move(scene)
    keys = dict(_KEYS)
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


def _takes_the_screen(view: View) -> bool:
    """The result, or a running clock, keeps the display and has a line for the request.

    That will not do if a lit move would hide the line, or if an online move waits on the answer.
    """
    pressing = view.prompts.cue or view.record.link
    return view.phase is not Phase.OVER and bool(pressing or not queries.is_ticking(view))
