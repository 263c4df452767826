"""What the simulated hands really did, to check a reader against, or to count its chances from."""

from dataclasses import dataclass

import chess

from boardctl.mock.hands_switches import Touch


@dataclass(frozen=True)
class Landing:
    """A piece came to rest."""

    square: chess.Square
    at: float
    offset: complex  # from the square's centre, in squares
    felt: bool  # the switch was closed afterwards
    weak: bool  # the field would not close an open switch, though one that closed on the way may hold


@dataclass(frozen=True)
class Handling:
    """A piece was touched, and stayed on its square."""

    kind: str  # "nudge", "straighten", "brush", "hold" or "replace"
    since: float
    felt_before: bool
    landing: Landing
    touches: tuple[Touch, ...]  # with no bounce; those of a brush are only its own square's


@dataclass(frozen=True)
class TruePly:
    move: chess.Move
    # "carried", "dragged" or "held"; for a capture "pushed", "victim first" or "mover first"; for castling
    # "king first", "rook first" or "together". En passant, and a pawn that is taken off where it stands to
    # be promoted, go by how the piece travelled.
    manner: str
    began: float  # a hand began to move any piece of the move, such as the victim
    left: float  # the hand began to move the piece, or the king
    landed: float  # the last part of the move was done, nudges aside
    unfelt_before: bool  # the piece that moved, so that it left with no lift
    victim_unfelt: bool | None  # None if nothing was taken
    blink_ms: (
        float | None
    )  # the longest that the target's switch was open between victim and mover; 0 if never
    swapped: bool  # a promoted pawn made way for another piece
    landings: tuple[Landing, ...]  # before any nudge: the piece's, and in castling then the rook's
    unfelt_at_end: bool  # the piece, after the nudges that the players made unasked
    touches: tuple[Touch, ...]  # of the move alone, with no bounce
    handlings: tuple[Handling, ...]  # since the last ply, in order, this ply's own nudges included

    @property
    def unfelt_after(self):
        return not self.landings[0].felt

    @property
    def blinked(self):
        """None unless a felt victim's square was then closed by the piece that took it."""
        return None if self.blink_ms is None else self.blink_ms > 0

    @property
    def nudges(self):
        return tuple(handling for handling in self.handlings if handling.kind == "nudge")
