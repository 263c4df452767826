"""The game in plain words. A line of the display holds about 26 letters."""

from __future__ import annotations

import chess

from boardctl.basics import BUTTONS, DISPLAY, LEDS
from boardctl.feedback.display.fitting import one_line
from boardctl.feedback.scene import Scene
from boardctl.game import partners, queries
from boardctl.game.commands import Fault
from boardctl.game.online.status import SERVER
from boardctl.game.rated import ResultDoubt, open_doubt
from boardctl.game.record import GameRecord
from boardctl.game.view import View
from boardctl.language import all_of, joined, labelled, lines, say, say_as, say_count, sentence, unspoken
from boardctl.language import chess_words as named
from boardctl.rules.ending import Reason

NAMED_SQUARES = 4  # on one line; the rest are named as these are put right

# Translators: it marks the row of a list that is chosen now.
TICK = say_as("mark", "✓ | spoken=chosen")
ON, OFF = say_as("setting", "on"), say_as("setting", "off")
LEFT_UNFINISHED = say("The current game is kept, unfinished.")
CLOCK_RUNS_ON = say("Your {server} clock runs on, so you may lose on time.", server=SERVER)
NOT_SAVED = say("Not saved! Games will be lost. First download them from the page.")
# For choices that the page's forms have too.
LABELS = {
    "new_game": say("New game"),
    "two_players": say("Two players"),
    "engine": say("Play the board"),
    "lessons": say("Lessons"),
    "level": say_as("of the computer", "Level"),
    "you_play": say("You play"),
    "players": say("Players"),
    "clock": say("Clock"),
    "no_clock": say("No clock"),
}

_OUTCOMES = {"1-0": say("White wins"), "0-1": say("Black wins"), "1/2-1/2": say_as("result", "Draw")}
_PARTS = {
    "switches": say_as("part", "switches"),
    LEDS: say_as("part", "LED controller"),
    DISPLAY: say_as("part", "display"),
    BUTTONS: say_as("part", "buttons"),
    "storage": say_as("part", "storage"),
    "speech": say_as("part", "speech"),
    "engine": say_as("part", "engine"),
    "page": say_as("part", "page"),
    "broadcast": say_as("part", "broadcast"),
    "shutdown": say_as("part", "shutdown"),
}
_DOUBTS = {
    ResultDoubt.GUESS: say("This result is a guess."),
    ResultDoubt.FLAG: say("Was the game still on?"),
    ResultDoubt.KINGS: say("Was that a real game?"),
    ResultDoubt.NAMES: say("The same players again?"),
}
_REASONS = {
    Reason.CHECKMATE: say("Checkmate"),
    Reason.STALEMATE: say("Stalemate: no legal move, and not in check"),
    Reason.DEAD_POSITION: say("Dead position: neither side can mate"),
    Reason.FIVEFOLD: say("Fivefold repetition"),
    Reason.SEVENTY_FIVE_MOVES: say("75 moves with no capture or pawn move"),
    Reason.THREEFOLD: say("Threefold repetition"),
    Reason.FIFTY_MOVES: say("50 moves with no capture or pawn move"),
    Reason.AGREEMENT: say("By agreement"),
    Reason.KINGS: say("Kings in the centre"),
    Reason.LEFT: say("A player left the game"),
    Reason.CANNOT_WIN: say("One side has too few pieces to mate"),
    Reason.ABORTED: say("Aborted by {server}", server=SERVER),
    Reason.RULING: say("Ruled by {server}", server=SERVER),
}


def leaving(view: View) -> str:
    """What comes of putting the game on the board away."""
    return CLOCK_RUNS_ON if view.record.on_server and view.clock else LEFT_UNFINISHED


def figurines(kinds: list[chess.PieceType]) -> str:
    """Many of a kind are counted, so that all fifteen fit half of the display."""
    counts = {chess.UNICODE_PIECE_SYMBOLS[chess.piece_symbol(kind)]: kinds.count(kind) for kind in kinds}
    return "".join(sign * count if count <= 2 else f"{sign}{count}" for sign, count in counts.items())


def piece_name(piece: chess.Piece, count: int = 1) -> str:
    # Translators: the title while the pieces of one kind are placed
    many = say_as("title", "{Piece:plural}", piece=named.piece(piece))
    return sentence(named.piece(piece)) if count == 1 else many


def squares(mask: chess.Bitboard, most: int = NAMED_SQUARES) -> str:
    return named.squares(mask, most)


def clear(mask: chess.Bitboard, most: int = NAMED_SQUARES) -> str:
    # Translators: take the pieces off these squares
    return say("Clear {squares}", squares=squares(mask, most))


def clearing(left: chess.Bitboard) -> str:
    # Translators: a title, with the number of pieces that are still to be taken off
    return say("Clear · {number} to go", number=left.bit_count())


def setting_up(left: int) -> str:
    # Translators: a title, with the number of squares that are not right yet
    return say("Set up · {number} to go", number=left)


def numbered(ply: int, san: str) -> str:
    """`ply` counts from 0 at White's first move."""
    return named.move(san, ply)


def last_move(view: View) -> str:
    return numbered(view.board.ply() - 1, view.sans[-1]) if view.sans else ""


def labels(view: View) -> list[str]:
    """Every move with its number."""
    return list(map(numbered, queries.move_numbers(view.record), view.sans))


WHICH_MOVE = say("Which move?")


def request(view: View, *, buttons: bool) -> str:
    """What an open question asks for, where there is room for only one line."""
    if queries.asks_which_move(view, buttons=buttons):
        return WHICH_MOVE
    if (asked := queries.to_centre(view)) and asked.may_have_captured:
        # Translators: pick it up for a moment, so that the board feels it
        return say("Lift the {piece}", piece=named.piece(asked.piece.piece_type if asked.piece else None))
    return centre(view)


def centre(view: View, *, short: bool = False) -> str:
    """The request to centre a piece, if a question is open."""
    if not (asked := queries.to_centre(view)):
        return ""
    piece = named.piece(asked.piece.piece_type if asked.piece else None)
    if short:
        # Translators: as "Centre the {piece}", where the clocks leave it half a line
        return say("Centre {piece}", piece=piece)
    # Translators: set it in the middle of its square, so that the board feels it
    return say("Centre the {piece}", piece=piece)


def cue_in_short(view: View) -> str:
    if not view.prompts.cue:
        return ""
    move = path(view.board, view.prompts.cue)
    if view.board.is_castling(view.prompts.cue):
        move = named.move("O-O" if view.board.is_kingside_castling(view.prompts.cue) else "O-O-O")
    # Translators: a move to make for the computer, in the corner of the display. Keep it very short.
    return say("Play {move}", move=move)


def arrow(move: chess.Move) -> str:
    return named.path(move.from_square, move.to_square)


def path(board: chess.Board, move: chess.Move) -> str:
    return arrow(chess.Move(move.from_square, queries.landing(board, move)))


def deed(board: chess.Board, move: chess.Move) -> str:
    """What the move does, such as "Knight takes pawn"."""
    if board.is_castling(move):
        return say("Castle kingside") if board.is_kingside_castling(move) else say("Castle queenside")
    if board.is_en_passant(move):
        return say("Pawn takes en passant")
    mover, new = named.piece(board.piece_type_at(move.from_square)), named.piece(move.promotion)
    if not (kind := board.piece_type_at(move.to_square)):
        return say("Pawn becomes a {piece}", piece=new) if move.promotion else sentence(mover)
    if move.promotion:
        return say("Pawn takes {piece}, becomes a {new_piece}", piece=named.piece(kind), new_piece=new)
    return say("{Piece} takes {other_piece}", piece=mover, other_piece=named.piece(kind))


def outcome(result: str) -> str:
    return _OUTCOMES.get(result) or say("No result")


def score(result: str) -> str:
    return result.replace("1/2", "½")


def player(record: GameRecord, color: chess.Color) -> str:
    """That side's name, if it has one. The computer's is stored in English."""
    partner = record.partner
    if not partner or color not in partner.guided or partner.kind not in (partners.ENGINE, partners.RETRY):
        return record.name_of(color)
    level = partners.number_of(record, partners.ENGINE)
    name = say("Computer") if level is None else say("Computer level {level}", level=level)
    return name if name == record.name_of(color) else record.name_of(color)


def pairing(record: GameRecord) -> str:
    white, black = (player(record, color) or named.side(color) for color in (chess.WHITE, chess.BLACK))
    # Translators: two players' names
    return say("{white} v {black} | spoken={white} against {black}", white=white, black=black)


def reason(record: GameRecord, last: str = "") -> str:
    """`last` is the last move, which is named after a checkmate."""
    result, why = record.result, record.reason
    if why is None:
        return ""
    if why is Reason.CHECKMATE and last:
        return say("Checkmate: {move}", move=last)
    if why in _REASONS:
        return _REASONS[why]
    loser, drawn = named.side(result == "0-1"), result == "1/2-1/2"
    if why is Reason.FLAG:
        return (
            say("One side ran out of time, but the other cannot mate")
            if drawn
            else say("{side} ran out of time", side=loser)
        )
    return (
        say("One side resigned, but the other cannot mate") if drawn else say("{side} resigned", side=loser)
    )


def claim(why: Reason) -> str:
    return _REASONS.get(why, why.value)


def kept(record: GameRecord) -> str:
    if record.result == "*":
        return say("Game kept to move {number}", number=last_number(record))
    return say("Result kept: {result}", result=outcome(record.result))


def last_number(record: GameRecord) -> int:
    """The number of its last move."""
    return max(queries.move_numbers(record), default=0) // 2 + 1


def ending(record: GameRecord) -> str:
    """Where and how it ends, to tell it from another ending of the same game."""
    number = last_number(record)
    if record.reason is Reason.FLAG:
        # Translators: the game was lost on time at that move
        return say("Move {number}, on time", number=number)
    if record.result == "*":
        return say("Move {number}, stopped", number=number)
    return say("Move {number}, {score}", number=number, score=score(record.result))


def doubt(record: GameRecord) -> str:
    found = open_doubt(record)
    return _DOUBTS[found] if found else ""


def places(board: chess.BaseBoard, mask: chess.Bitboard, most: int) -> list[str]:
    """The pieces that belong on those squares, a kind a line."""
    steps: list[str] = []
    for piece, where in queries.wanted(board, mask):
        kind, there = named.piece(piece), squares(where, most)
        if where.bit_count() == 1:
            steps.append(say_as("put it there", "{Piece} on {square}", piece=kind, square=there))
        else:
            steps.append(say("{Piece:plural}: {squares}", piece=kind, squares=there))
    return steps


def way_back(view: View, most: int) -> list[str]:
    """What to do, a step a line, naming the piece for each square."""
    bare, wrong = view.reading.missing, view.reading.extra | queries.wrongly_taken(view)
    if home := queries.strayed(view):
        steps: list[str] = [labelled(piece_name(queries.wanted(view.board, bare)[0][0]), arrow(home))]
    else:
        steps = ([clear(wrong, 6)] if wrong else []) + places(view.board, bare, 3)
    steps += places(view.board, queries.to_verify(view), 3)
    return steps if len(steps) <= most else [*steps[: most - 1], say("and more…")]


def swapped(view: View) -> str:
    """The slip at set-up that would make a refused move legal."""
    homes = view.reading.mistake.swapped if view.reading.mistake else chess.BB_EMPTY
    start = queries.position(view.record.fen, view.record.chess960)
    names = [
        say_as(
            "one of the swapped pieces",
            "{piece} {square}",
            piece=named.piece(start.piece_type_at(home)),
            square=named.square(home),
        )
        for home in chess.scan_forward(homes)
    ]
    # Translators: {pieces} is such as "bishop f1 and knight g1"
    return say("Were {pieces} set up swapped?", pieces=all_of(names)) if names else ""


def played_around(view: View, wired: chess.Square) -> tuple[str, str]:
    """A title and a text for the players, who are far likelier to be the cause than the switch is."""
    square, play_on = named.square(view.reading.orientation.game_square(wired)), say("You can play on.")
    if view.reading.dead & chess.BB_SQUARES[wired]:
        text = say("No piece is felt on {square}. If one is there, centre it.", square=square)
        return say("Missing piece?"), lines(text, play_on)
    text = say("If something on {square} is not in the game, take it off.", square=square)
    return say("Spare piece?"), lines(text, play_on)


def switch(scene: Scene, wired: chess.Square) -> str:
    reading = scene.view.reading
    square = named.square(reading.orientation.game_square(wired))
    if reading.dead & chess.BB_SQUARES[wired]:
        return say("If the pieces stand right, the switch under {square} never closes.", square=square)
    return say("If the pieces stand right, the switch under {square} never opens.", square=square)


def wire(scene: Scene, wired: chess.Square) -> str:
    """For whoever built the board."""
    return sentence(scene.outputs.wiring.get(wired, ""))


def seconds(count: int) -> str:
    return say_count("{count} s | spoken={count} second", "{count} s | spoken={count} seconds", count)


def code(digits: str) -> str:
    return f"{digits[:3]} {digits[3:]}"


def fault(trouble: Fault) -> str:
    if trouble.names_part:
        return sentence(trouble.text)
    return sentence(labelled(_PARTS.get(trouble.part, trouble.part), trouble.text))


def alert(text: str) -> str:
    return joined(" ", [unspoken("!"), text])


def first_fault(view: View) -> str:
    """On one line. The menu has the whole of it."""
    return one_line(alert(fault(view.faults[0])))


def problems(scene: Scene) -> list[str]:
    view = scene.view
    broken = chess.scan_forward(view.reading.dead | view.reading.stuck)
    return [
        *map(fault, view.faults),
        *(joined(" ", [switch(scene, wired), wire(scene, wired)]) for wired in broken),
    ]
