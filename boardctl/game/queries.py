"""What both the lights and the words need to know about a position."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import chess

from boardctl.game import partners
from boardctl.game.record import GameRecord
from boardctl.game.start import is_usual
from boardctl.game.view import Phase, View
from boardctl.rules.illegal import push_any
from boardctl.rules.squares import OPENING

# The order in which pieces are called for: the kings first, since the others are easier to place beside them.
_PIECES = tuple(
    chess.Piece(kind, color) for kind in reversed(chess.PIECE_TYPES) for color in (chess.WHITE, chess.BLACK)
)


def wanted(board: chess.BaseBoard, squares: chess.Bitboard) -> list[tuple[chess.Piece, chess.Bitboard]]:
    """The pieces that belong on those squares, kind by kind."""
    found = ((piece, squares & board.pieces_mask(piece.piece_type, piece.color)) for piece in _PIECES)
    return [(piece, places) for piece, places in found if places]


def is_person(view: View, color: chess.Color) -> bool:
    """Whether that side decides for itself."""
    return color not in view.record.guided


def is_guided(view: View) -> bool:
    """Whether the partner calls the next move."""
    return not is_person(view, view.board.turn)


def partner_kind(view: View) -> str:
    return view.record.partner.kind if view.record.partner else ""


def shows_legal_squares(view: View) -> bool:
    """A lesson teaches by them, whatever the settings."""
    wanted = view.help_for(view.board.turn).legal_squares and not view.strict
    return wanted or partner_kind(view) == partners.LESSON


def cannot_move(view: View, square: chess.Square) -> bool:
    return not any(view.board.generate_legal_moves(chess.BB_SQUARES[square]))


def is_ticking(view: View) -> bool:
    """While a clock runs, the display keeps showing it, and lesser topics get only a line."""
    return view.clock is not None and view.clock.running is not None


def is_being_set_up(view: View) -> bool:
    """Pieces that leave the opening position before any move are not a mistake, but a set-up to finish."""
    mistake = view.reading.mistake
    disturbed = view.reading.clearing or (mistake is not None and mistake.attempt is None)
    return view.phase is Phase.SETUP or (view.phase is Phase.READY and disturbed and is_usual(view.record))


def still_to_fill(view: View) -> chess.Bitboard:
    """The bare squares of the opening position, while a finished game is cleared away."""
    standing = view.board.occupied & ~view.reading.missing | view.reading.extra
    return OPENING & ~standing


def last_move(view: View) -> chess.Move | None:
    return view.record.moves[-1] if view.record.moves else None


def has_left_ending(view: View) -> bool:
    """The game has its result, and other moves are being tried on the pieces."""
    on_wood = tuple(timed.move for timed in view.reading.moves)
    return view.going_over or (view.phase is Phase.OVER and on_wood != view.record.moves)


def move_numbers(record: GameRecord) -> list[int]:
    """For each move, what `chess.Board.ply` counts before it. A side that moves twice skips one."""
    numbers: list[int] = []
    for part in record.parts():
        first = position(part.fen, record.chess960).ply()
        numbers += range(first - bool(part.ply), first + len(part.moves))
    return numbers


@lru_cache(maxsize=2)
def labels(
    fen: str, chess960: bool, moves: tuple[chess.Move, ...], label: Callable[[chess.Board, chess.Move], str]
) -> list[str]:
    """What `label` makes of each move, and the position before it."""
    board, found = chess.Board(fen, chess960=chess960), []
    for move in moves:
        found.append(label(board, move))
        push_any(board, move)
    return found


def landing(board: chess.Board, move: chess.Move) -> chess.Square:
    """Where the piece ends. In Chess960 a castling is written as the king taking its rook."""
    if not board.is_castling(move):
        return move.to_square
    return chess.square(6 if board.is_kingside_castling(move) else 2, chess.square_rank(move.from_square))


class ToCentre(NamedTuple):
    """The piece that the open question is about."""

    piece: chess.Piece | None  # None if it may be of several kinds
    squares: tuple[chess.Square, ...]  # where it may stand, the likeliest first
    shown: bool  # its move is in the record; otherwise it has only left its square, and may be in a hand
    may_have_captured: bool  # its switch would then never have opened, and only lifting it would show it


def to_centre(view: View) -> ToCentre | None:
    """The piece to centre, if any. None once people or a flag have given the result, or while clearing."""
    question, record = view.reading.question, view.record
    if (
        not question
        or view.verdict.decided
        or (view.phase is Phase.OVER and (record.confirmed or view.reading.clearing))
    ):
        return None
    board = position(record.fen, record.chess960, record.moves[: question.ply - 1])
    pieces = {board.piece_at(move.from_square) for move in question.candidates}
    squares = tuple(dict.fromkeys(landing(board, move) for move in question.candidates))
    piece, shown = pieces.pop() if len(pieces) == 1 else None, question.ply <= len(record.moves)
    return ToCentre(piece, squares, shown, any(map(board.piece_at, squares if shown else squares[:1])))


def asks_which_move(view: View, *, buttons: bool) -> bool:
    """Whether the players are asked to name the move, since centring its piece may not settle it."""
    question = view.reading.question
    if not question or question.centring_settles or not to_centre(view):
        return False
    return buttons or not question.centring_may_help


def misplayed_cue(view: View) -> chess.Square | None:
    """Where the partner's piece should go, if it alone has moved, and to the wrong square."""
    reading, cue = view.reading, view.prompts.cue
    if cue and reading.missing == chess.BB_SQUARES[cue.from_square] and reading.extra.bit_count() == 1:
        # A capture or a castling takes more than sliding the piece over, so it starts again from its square.
        plain = not view.board.is_capture(cue) and not view.board.is_castling(cue)
        return cue.to_square if plain and reading.extra != chess.BB_SQUARES[cue.to_square] else None
    return None


def wrongly_taken(view: View) -> chess.Bitboard:
    """The square of an illegal capture. Its switch is rightly closed, but by the wrong piece."""
    attempt = view.reading.mistake and view.reading.mistake.attempt
    if not attempt or not view.reading.missing & chess.BB_SQUARES[attempt.from_square]:
        return chess.BB_EMPTY
    if view.reading.clearing:
        return chess.BB_EMPTY  # refilling a square after a spill feels the same
    return chess.BB_SQUARES[attempt.to_square] & view.board.occupied & ~view.reading.missing


def to_verify(view: View) -> chess.Bitboard:
    """The squares that are rightly full, but may hold the wrong piece."""
    return (view.reading.unverified & ~view.reading.extra | wrongly_taken(view)) & view.board.occupied


def astray(view: View) -> chess.Bitboard:
    """The squares that disagree with the game, unless a move is being made or asked about."""
    reading = view.reading
    if reading.question or reading.unfinished or not reading.missing | reading.extra:
        return chess.BB_EMPTY
    if view.prompts.cue:
        after = view.board.copy(stack=False)
        after.push(view.prompts.cue)
        touched = (after.occupied ^ view.board.occupied) | chess.BB_SQUARES[view.prompts.cue.to_square]
        in_hand = reading.missing & (touched | chess.BB_SQUARES[view.prompts.cue.from_square])
    else:
        in_hand = reading.lifted is not None and not is_guided(view)
    return chess.BB_EMPTY if in_hand else reading.missing | reading.extra


def strayed(view: View) -> chess.Move | None:
    """The move that puts it back, if one piece alone is out of place."""
    missing, wrong = view.reading.missing, view.reading.extra | wrongly_taken(view)
    if missing.bit_count() == wrong.bit_count() == 1 and not to_verify(view) & ~wrong:
        return chess.Move(chess.lsb(wrong), chess.lsb(missing))
    return None


@lru_cache(maxsize=16)
def position(fen: str, chess960: bool, moves: tuple[chess.Move, ...] = ()) -> chess.Board:
    """A cached board that callers share, so never change it."""
    board = chess.Board(fen, chess960=chess960)
    for move in moves:
        push_any(board, move)
    return board
