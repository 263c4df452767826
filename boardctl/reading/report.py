"""What the game tells the reader, and what the reader answers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import chess

from boardctl.basics import Millis
from boardctl.rules.squares import Orientation


@dataclass(frozen=True, slots=True)
class TimedMove:
    move: chess.Move
    landed: Millis  # never before the previous move's; an unseen capture is dated from its lift
    illegal: bool = False
    inferred: bool = False  # made while the switches were not read


@dataclass(frozen=True, slots=True)
class Expectation:
    """What the game allows, beyond the laws."""

    takebacks: bool = True
    # A guided side may play only the move that `line` gives, and only while the game so far is `line`.
    guided: frozenset[chess.Color] = frozenset()
    line: tuple[chess.Move, ...] = ()
    binding: bool = False  # every move of `line` is called, whichever side makes it
    illegal_may_stand: bool = False
    odds: bool = False  # pieces may have been left out of the usual start
    final: chess.Bitboard | None = None  # the game is over, and its pieces stood on these squares
    blind: bool = False  # the switches cannot be read

    @property
    def rules(self) -> object:
        """The part that bears on which moves are read."""
        return self.takebacks, self.guided, self.line, self.binding, self.illegal_may_stand, self.odds


@dataclass(frozen=True, slots=True)
class Question:
    """The moves that `ply`, counted from 1, may have been."""

    ply: int
    candidates: tuple[chess.Move, ...]  # the likeliest first
    gone: chess.Bitboard = 0  # a piece that went to one of these squares has since moved on, or been taken

    @property
    def targets(self) -> chess.Bitboard:
        return sum({1 << move.to_square for move in self.candidates})

    @property
    def centring_may_help(self) -> bool:
        """Whether the piece of the likeliest move still stands, on a square that tells it from the others."""
        likeliest, *others = (move.to_square for move in self.candidates)
        return not self.gone >> likeliest & 1 and set(others) != {likeliest}

    @property
    def centring_settles(self) -> bool:
        return self.centring_may_help and not self.gone & self.targets


@dataclass(frozen=True, slots=True)
class Guess:
    """A move that is only the likeliest of several, since the switches did not settle it."""

    ply: int  # counted from 1
    alternatives: tuple[chess.Move, ...]  # the likeliest first; none if the only other reading is no move


@dataclass(frozen=True, slots=True)
class Landing:
    """How the last move was made. It is filled in only if `Expectation.binding` is set, as it is online."""

    sure: bool = False  # it was felt to land, and nothing else is at all likely
    took: Millis = 0
    touched: chess.Bitboard = 0  # the squares touched besides the move's own
    handled: chess.Bitboard = 0  # other pieces that were lifted and put back while it was made, or since
    flickered: bool = False  # another piece's switch opened meanwhile, too briefly for a hand
    brief: bool = False  # the move is a capture, and the victim's switch opened too briefly for a hand


@dataclass(frozen=True, slots=True)
class Mistake:
    """A position that is not legal has stood long enough to say so."""

    # The move that seems to have been tried, where one piece explains it.
    attempt: chess.Move | None = None
    may_stand: bool = False  # an illegal move explains the board, and the game allows one
    swapped: chess.Bitboard = 0  # it would be legal had the pieces that began here been swapped


class Report(NamedTuple):  # one is made at each edge, and a frozen dataclass takes three times as long
    """The story that is shown. Squares are the game's, so already turned, except where noted."""

    moves: tuple[TimedMove, ...] = ()  # the same object for as long as nothing in it changes
    turned: bool = False  # White sits by the squares wired as ranks 7 and 8
    missing: chess.Bitboard = 0  # the position has a piece here, and a working switch says not
    # A switch is closed where the position has no piece, or a wrong piece is known to stand.
    extra: chess.Bitboard = 0
    unfelt: chess.Bitboard = 0  # a piece is taken to stand here, though the switch is open
    spare: chess.Bitboard = 0  # the switch is taken to be closed by something that is no part of the game
    arranging: bool = False  # the pieces have yet to reach the position that reading starts from
    lifted: chess.Square | None = None  # the piece of the side to move that is in a hand
    unfinished: bool = False  # the last move still lacks its rook's half, or its en passant victim
    mistake: Mistake | None = None
    question: Question | None = None
    guesses: tuple[Guess, ...] = ()  # in the order of `moves`
    landing: Landing = Landing()
    capture_since: Millis | None = None  # the mover's piece left then, and may have captured unseen
    taken_back_at: Millis | None = None  # the latest takeback by hand; a corrected misreading is none
    undone: tuple[tuple[chess.Move, ...], ...] = ()  # lines that stood on the wood, and were gone back on
    signal: str | None = None  # the result that the kings in the centre show
    clearing: bool = False  # so much has moved that the game is being put away, or was spilt
    dead: chess.Bitboard = 0  # switches, as wired, that were found never to close
    stuck: chess.Bitboard = 0  # switches, as wired, that were found never to open
    in_step: bool = True  # the moves explain the board, and none is a guess
    strayed: bool = False  # neither moves nor takebacks led the pieces to where they are
    fen: str = ""  # where `moves` start, if the reader has found another start than it was given
    half_made: bool = False  # it is the last move that is `unfinished`
    played_on: bool = False  # an illegal move has had its reply, so it is about to stand
    objected_lines: tuple[tuple[chess.Move, ...], ...] = ()  # the line with the illegal move of `mistake`
    fits_new_game: bool = False  # after a loss of the switches, the pieces stand as early in another game
    mirrored: bool = False
    sideways: bool = False
    catching_up: bool = False  # it is still working out whether moves led to where the pieces stand
    # Full squares that opened while pieces were astray, so may hold a wrong one.
    unverified: chess.Bitboard = 0
    times_unverified: int = 0  # it grows whenever squares become unverified, even the same ones again

    @property
    def orientation(self) -> Orientation:
        return Orientation(self.turned, self.mirrored, self.sideways)
