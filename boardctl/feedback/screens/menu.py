"""The menu, the likeliest choice first. `choices.offered` drops those that the game would refuse."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from functools import partial

import chess

from boardctl.basics import Button
from boardctl.feedback import words
from boardctl.feedback.display.layout import Card, Promotion
from boardctl.feedback.scene import Scene
from boardctl.feedback.screens import correcting, fair_game, past_games, phone, training
from boardctl.feedback.screens.choices import (
    BACK,
    Choice,
    Confirmation,
    Listing,
    Screen,
    Then,
    as_question,
    confirmed,
    submenu,
)
from boardctl.feedback.screens.online import rows as online_menu
from boardctl.feedback.screens.position import DIAGRAM
from boardctl.feedback.screens.preferences import clock, language_row, players, settings
from boardctl.feedback.words import LABELS
from boardctl.game import commands, partners, queries, requests
from boardctl.game.allowed import refusal
from boardctl.game.move_list import shared_length
from boardctl.game.online.allowed import holds_the_board
from boardctl.game.record import GameRecord
from boardctl.game.start import is_usual
from boardctl.game.view import Phase, View
from boardctl.language import chess_words as named
from boardctl.language import lines, say, say_as, sentence
from boardctl.rules.illegal import notation

ADJUSTMENTS_MS = {
    say("+ 1 minute"): 60_000,
    say("+ 10 seconds"): 10_000,
    say("- 10 seconds"): -10_000,
    say("- 1 minute"): -60_000,
}
LISTED_GUESSES = 3
PROMOTIONS = (chess.KNIGHT, chess.BISHOP, chess.ROOK, chess.QUEEN)  # in the buttons' order


def main(scene: Scene) -> Listing:
    diagram = [] if is_usual(scene.view.record) else [DIAGRAM]
    return Listing(say_as("title", "Menu"), [*actions(scene).choices, *diagram, *_more(scene).choices])


def actions(scene: Scene) -> Listing:
    """What can be done about the game."""
    rest = _in_play(scene) if scene.view.phase is Phase.PLAYING else _between_games(scene)
    return Listing(say_as("title", "Menu"), [*_in_practice(scene.view), *online_menu.game_rows(scene), *rest])


def _more(scene: Scene) -> Listing:
    view = scene.view
    choices = (
        []
        if view.phase is Phase.OVER or view.setup.no_game
        else [Choice(say("Swap sides"), commands.TurnBoard())]
    )
    if not view.record.link:  # the server names them
        choices.append(Choice(LABELS["players"], opens=players, name="players"))
    choices += fair_game.row(scene)
    choices.append(Choice(say("Settings"), opens=settings, name="settings"))
    choices.append(language_row())
    choices += phone.row(view)
    if problems := words.problems(scene):
        choices.append(Choice(say("Problems"), opens=_problems, value=str(len(problems))))
    runs_on = view.online.playing or (view.record.on_server and view.clock)
    warning: str = words.CLOCK_RUNS_ON if runs_on else say("The game is saved first.")
    warning = words.NOT_SAVED if view.unsaved else warning
    choices.append(confirmed(scene, say("Shut down"), warning, requests.ShutDown()))
    return Listing(say("More"), choices)


MENU = Choice(say_as("button", "Menu"), opens=main)
MORE = Choice(say("More"), opens=_more)
SWAP = Choice(say_as("button that turns the board", "Swap"), commands.TurnBoard())
HINT = Choice(say_as("button", "Hint"), requests.GiveHint())
FLAG = Choice(say_as("button", "Flag"), commands.RestoreFlag())
_COUNT_FLAG = Choice(say("Count the flag"), commands.RestoreFlag())
BEST = Choice(say("Best move"), requests.ShowBestMove())


def pause(view: View) -> Choice:
    return (
        Choice(say_as("button", "Resume"), commands.Resume())
        if view.paused
        else Choice(say_as("button", "Pause"), commands.Pause())
    )


def _in_play(scene: Scene) -> Iterator[Choice]:
    view = scene.view
    if view.handling.promoting:
        yield Choice(say("Promote to"), opens=promotion)
    if view.draws.claim or view.draws.claim_moves:
        yield claim(scene, say("Claim draw"))
    yield from (pause(view), HINT, BEST, take_back(scene), _COUNT_FLAG)
    yield from submenu(scene, words.WHICH_MOVE, which_move)
    yield from correcting.in_play(scene)
    if not view.practice:
        if view.draws.offered_by is None:
            yield from submenu(scene, say("Offer draw"), _offer)
        yield from submenu(scene, say_as("title", "Resign"), _resign)
        yield from submenu(scene, say("Adjust clocks"), adjust)
    if not holds_the_board(view):
        yield new_game(view)
    if view.practice:
        yield from training.row(scene)
    if view.record.link:
        yield from online_menu.lobby_row(view)


def _in_practice(view: View) -> Iterator[Choice]:
    yield Choice(say("Play on from here"), requests.PlayOn())
    if queries.partner_kind(view) == partners.PUZZLE:
        yield Choice(say("Next puzzle"), requests.StartPuzzle())
    if queries.partner_kind(view) == partners.SET:
        yield Choice(say("Next in the set"), requests.StartPuzzle())
    if (lesson := partners.number_of(view.record, partners.LESSON)) is not None:
        if lesson + 1 < len(view.coach.lessons):
            yield Choice(say("Next lesson"), requests.StartLesson(lesson + 1))
        yield Choice(say("This lesson again"), requests.StartLesson(lesson))


def _between_games(scene: Scene) -> Iterator[Choice]:
    view = scene.view
    if view.phase is Phase.EMPTYING:
        yield proceed(scene)
    if view.handling.promoting:
        yield Choice(say("Promote to"), opens=promotion)
    if holds_the_board(view):
        return
    yield from (new_game(view), *online_menu.lobby_row(view), clock(view), HINT, BEST)
    yield from submenu(scene, LABELS["lessons"], _lessons)
    yield from training.row(scene)
    if view.coach.levels:
        yield from (
            submenu(scene, say("Puzzles"), _puzzles)
            if view.players
            else [Choice(say("Puzzles"), requests.StartPuzzle(""))]
        )
        yield Choice(say("Review last game"), requests.ReviewGame(), name="review")
    yield from past_games.row(scene)
    yield from (take_back(scene), _COUNT_FLAG)
    if view.phase is Phase.OVER:
        yield from submenu(scene, words.WHICH_MOVE, which_move)
    if view.record.moves and view.phase is not Phase.EMPTYING:
        yield from correcting.in_play(scene)
    if not view.setup.no_game:
        yield Choice(say("Just a board"), commands.JustABoard())
    if view.phase is Phase.SETUP and scene.stuck:
        yield proceed(scene)


def proceed(scene: Scene) -> Choice:
    if scene.view.phase is Phase.EMPTYING:
        question = say(
            "The board cannot tell pieces apart. Check yourself that each one left on it is right."
        )
        return confirmed(scene, say("Skip clearing"), question, commands.Proceed())
    reading = scene.view.reading
    wrong = words.squares(reading.missing | reading.extra)
    question = say(
        "Make sure that the pieces stand right. The board will then stop checking {squares}.", squares=wrong
    )
    return confirmed(scene, say("Play anyway"), question, commands.Proceed())


def take_back(scene: Scene) -> Choice:
    question = say(
        "The last move was {move}. The board will lead the pieces back.", move=words.last_move(scene.view)
    )
    return confirmed(scene, say("Take back"), question, commands.TakeBack())


def claim(scene: Scene, label: str) -> Choice:
    view = scene.view
    if view.draws.claim:
        question = say(
            "{reason}. {side} may end the game as a draw.",
            reason=words.claim(view.draws.claim),
            side=named.side(view.board.turn),
        )
        return confirmed(scene, label, question, commands.ClaimDraw())
    return Choice(label, opens=_claim_moves) if scene.outputs.display else Choice(label, commands.ClaimDraw())


def _claim_moves(scene: Scene) -> Listing:
    board = scene.view.board.copy(stack=False)
    moves = [
        Choice(named.move(board.san(move)), commands.ClaimDraw(move), value=words.path(board, move))
        for move in scene.view.draws.claim_moves
    ]
    return Listing(say("Draw by playing"), moves)


def which_move(scene: Scene) -> Listing:
    """The open question's candidates, or with none open, the latest guesses and their alternatives."""
    record, asked = scene.view.record, scene.view.reading.question
    latest = reversed(record.guesses[-LISTED_GUESSES:])
    guessed = {one.ply: record.moves[one.ply - 1 : one.ply] + one.alternatives for one in latest}
    choices = []
    for ply, moves in ({asked.ply: asked.candidates} if asked else guessed).items():
        board = queries.position(record.fen, record.chess960, record.moves[: ply - 1]).copy(stack=False)
        for move in moves:
            label = words.numbered(board.ply(), notation(board, move))
            choices.append(
                Choice(label, commands.Answer(move), then=Then.DONE, value=words.path(board, move))
            )
    return Listing(words.WHICH_MOVE, choices)


ANSWER = Choice(say_as("button", "Pick"), opens=which_move)


def which_result(scene: Scene) -> Listing:
    view = scene.view
    first, now = view.counted, view.record
    endings = (
        # Translators: the result that the game had first, and the one that the pieces show now
        (say("First: {result}", result=words.outcome(first.result)), first, now),
        (say("Now: {result}", result=words.outcome(now.result)), now, first),
    )
    apart = first.result != now.result or words.last_number(first) != words.last_number(now)
    choices = [
        Choice(
            label,
            commands.ChooseResult(record is view.record),
            then=Then.DONE,
            value=say("move {number}", number=words.last_number(record))
            if apart
            else _parting_move(record, other),
        )
        for label, record, other in endings
        if view.verdict.contested
    ]
    return Listing(say("Which result counts?"), choices, say_as("button", "Later"))


def _parting_move(record: GameRecord, other: GameRecord) -> str:
    """The first move that `other` does not have, or if there is none, how the game ended."""
    ply = shared_length(record.moves, other.moves)
    if ply == len(record.moves):
        return words.reason(record)
    board = queries.position(record.fen, record.chess960, record.moves[:ply]).copy(stack=False)
    return words.numbered(board.ply(), notation(board, record.moves[ply]))


def promotion(scene: Scene) -> Screen:
    view = scene.view
    move = queries.last_move(view)
    pieces = [chess.Piece(kind, not view.board.turn) for kind in PROMOTIONS]
    chosen = pieces[PROMOTIONS.index(move.promotion if move and move.promotion else chess.QUEEN)]
    # With no display there is no menu to correct a wrong press in, so the choice stays on the buttons.
    then = Then.DONE if scene.outputs.display else Then.STAY
    keys = {}
    for button, piece in zip(Button, pieces, strict=True):
        label, sends = sentence(named.piece(piece.piece_type)), commands.Promote(piece.piece_type)
        keys[button] = Choice(label, sends, then=then, current=piece == chosen, piece=piece.symbol())
    return Screen(Promotion(say("Promote to"), "".join(map(str, pieces)), chosen.symbol()), keys)


def _offer(scene: Scene) -> Listing:
    offers = [
        Choice(say("{side} offers", side=named.side(color)), commands.OfferDraw(color))
        for color in chess.COLORS
    ]
    return Listing(say("Offer draw"), offers)


def _resign(scene: Scene) -> Listing:
    sides = [
        confirmed(
            scene,
            say("{side} resigns", side=named.side(color)),
            say("This ends the game."),
            commands.Resign(color),
        )
        for color in chess.COLORS
    ]
    return Listing(say_as("title", "Resign"), sides)


def adjust(scene: Scene) -> Listing:
    sides: list[Choice] = []
    for color in chess.COLORS:
        sides += submenu(scene, say("{side}'s clock", side=named.side(color)), partial(_adjust_side, color))
    return Listing(say("Adjust clocks"), sides)


def _adjust_side(color: chess.Color, scene: Scene) -> Listing:
    steps = [
        Choice(label, commands.AdjustClock(color, ms), then=Then.STAY) for label, ms in ADJUSTMENTS_MS.items()
    ]
    return Listing(say("{side}'s clock", side=named.side(color)), steps)


def new_game(view: View, label: str = LABELS["new_game"]) -> Choice:
    asking = Confirmation(
        Card(as_question(label), words.leaving(view)), Choice(say_as("button", "Yes"), opens=_new_games)
    )
    return Choice(label, opens=asking if view.unfinished_game else _new_games, name="new-game")


def _new_games(scene: Scene) -> Listing:
    choices = [
        Choice(LABELS["two_players"], commands.NewGame()),
        Choice(LABELS["engine"], opens=_levels),
        *online_menu.lobby_row(scene.view),
        Choice(say("Chess960"), _chess960(scene), name="chess960"),
        Choice(say("Any position"), commands.PlacePieces()),
        *submenu(scene, LABELS["lessons"], _lessons),
        Choice(say("Just a board"), commands.JustABoard()),
    ]
    return Listing(LABELS["new_game"], choices)


def _chess960(scene: Scene) -> commands.NewGame:
    # The time of the press picks the position, since the core has no source of random numbers.
    number = zlib.crc32(repr(scene.now).encode()) % 960
    return commands.NewGame(chess.Board.from_chess960_pos(number).fen(), chess960=True)


def _levels(scene: Scene) -> Screen | Listing:
    if why := refusal(scene.view, requests.PlayEngine(1, chess.WHITE), scene.now):
        return Screen(Card(say("No engine"), sentence(why)), {Button.BACK: BACK})
    levels = [
        Choice(name, opens=partial(_colours, level), value=str(level))
        for level, name in enumerate(scene.view.coach.levels, start=1)
    ]
    return Listing(
        LABELS["level"], [Choice(say("Keeps level with you"), opens=partial(_colours, None)), *levels]
    )


def _colours(level: int | None, scene: Scene) -> Listing:
    colours = [Choice(named.side(color), requests.PlayEngine(level, color)) for color in chess.COLORS]
    return Listing(LABELS["you_play"], colours)


def _lessons(scene: Scene) -> Listing:
    """The list of lessons. During a lesson, the cursor starts on the next."""
    lesson = partners.number_of(scene.view.record, partners.LESSON)
    lessons = [
        Choice(sentence(name), requests.StartLesson(row), current=row - 1 == lesson)
        for row, name in enumerate(scene.view.coach.lessons)
    ]
    return Listing(LABELS["lessons"], lessons)


LESSONS = Choice(say_as("button", "Lessons"), opens=_lessons)


def _puzzles(scene: Scene) -> Listing:
    names = [Choice(name, requests.StartPuzzle(name)) for name in scene.view.players]
    return Listing(say("Whose games?"), [*names, Choice(say("Anyone's"), requests.StartPuzzle(""))])


def _problems(scene: Scene) -> Screen:
    return Screen(
        Card(say("Problems"), lines(*words.problems(scene)) or say("None now.")), {Button.BACK: BACK}
    )
