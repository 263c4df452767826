"""How each kind of player handles the pieces. It is a model: only the scatter of landings was measured."""

from dataclasses import dataclass

Span = tuple[float, float]


@dataclass(frozen=True)
class Habits:
    """A span holds nine in ten values, and a plain number is a chance unless it says otherwise."""

    scatter: float = 0.10  # of a landing along each axis, in squares
    think_ms: Span = (1500, 10_000)
    carry_ms: Span = (400, 950)  # for a move of two squares
    arc_mm: Span = (10, 55)  # where nothing stands in the way
    drags: float = 0.15  # the same
    pushes: float = 0.6  # captures with one hand, which shoves the victim off with the capturing piece
    swaps_pawn: float = 0.7  # for the piece that it becomes
    holds: float = 0.03  # a piece in the air while thinking
    straightens: float = 0.08  # some piece, before a move
    brushes: float = 0.025  # a neighbour, during a move
    notices: float = 0.5  # that a landing was not felt, and nudges the piece
    checks_set_up: float = 0.8  # and nudges each unfelt piece before the game


HABITS = {
    "careful": Habits(
        scatter=0.07,
        carry_ms=(450, 1100),
        drags=0.1,
        pushes=0.45,
        brushes=0.01,
        notices=0.9,
        checks_set_up=0.95,
    ),
    "club": Habits(),
    "blitz": Habits(
        scatter=0.115,
        think_ms=(200, 1800),
        carry_ms=(190, 470),
        arc_mm=(4, 28),
        drags=0.35,
        pushes=0.9,
        swaps_pawn=0.5,
        holds=0.01,
        straightens=0.03,
        brushes=0.05,
        notices=0.1,
        checks_set_up=0.6,
    ),
    "kids": Habits(
        scatter=0.12,
        think_ms=(1500, 14_000),
        carry_ms=(550, 2000),
        arc_mm=(7, 85),
        drags=0.4,
        pushes=0.4,
        holds=0.08,
        brushes=0.08,
        notices=0.2,
        checks_set_up=0.6,
    ),
}
