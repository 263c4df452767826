"""A move that the switches may have shown, and what it costs a hypothesis to accept it.

Candidates come from the state of the squares and from when each last changed, never from the order of edges.
So the same code reads a move as it lands, or late, once the move before it has been found.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

import chess

from boardctl.basics import Millis
from boardctl.reading import tuning
from boardctl.reading.hypothesis import Hypothesis, Undo
from boardctl.reading.ply import Ply, Sight, Step


@dataclass(frozen=True, slots=True)
class Constraints:
    """What the game and the players have said, which holds for every hypothesis."""

    chess960: bool
    takebacks: bool = True
    illegal_may_stand: bool = False
    odds: bool = False
    guided: frozenset[chess.Color] = frozenset()
    line: tuple[chess.Move, ...] = ()  # empty while the game shown has left it
    binding: bool = False
    promotions: dict[int, chess.PieceType] = field(default_factory=dict)  # chosen pieces, by ply

    def calls(self, ply: Ply) -> bool:
        """Whether the next move is not the player's to choose."""
        if not self.guided:
            return False
        return ply.board.turn in self.guided or (self.binding and ply.number < len(self.line))

    def allow(self, ply: Ply, step: Step) -> bool:
        if not self.calls(ply) or not ply.accepted:
            return True
        return self.line[ply.number : ply.number + 1] == (step.move,)


class Candidate(NamedTuple):
    step: Step
    left: Millis
    landed: Millis
    sight: Sight
    cost: float = 0.0  # for what the switches missed
    credit: float = 0.0  # for a blink that would otherwise be stray
    blamed: chess.Bitboard = 0  # a switch that must be broken, if this is the move


def out_of_turn(early: Millis) -> float:
    """The cost of something that was done this long before it should have been."""
    if not early > tuning.OVERLAP_MS:
        return 0.0
    return tuning.OUT_OF_TURN * min(1.0, (early - tuning.OVERLAP_MS) / tuning.OUT_OF_TURN_MS)


def accept(hypothesis: Hypothesis, constraints: Constraints, candidate: Candidate) -> Hypothesis | None:
    """The hypothesis with this move added, if it is allowed."""
    step, left, landed, sight, cost, credit, blamed = candidate
    ply = hypothesis.ply
    if landed == -inf or not constraints.allow(ply, step):
        return None
    cost += hypothesis.cost + _order_cost(hypothesis, candidate) - credit
    if step.victim and ply.step and ply.step.victim and ply.step.target == step.target:
        cost, credit = cost - tuning.RECAPTURE, credit + tuning.RECAPTURE
    chosen = constraints.promotions.get(ply.number + 1, chess.QUEEN)
    if unchosen := step.move.promotion not in (None, chosen) and not constraints.calls(ply):
        cost += tuning.UNDERPROMOTION
    if ply.unchosen and _ignores_queen(ply, step):
        cost += tuning.IGNORED_QUEEN
    undo, undone = None, hypothesis.undo
    if undone and undone.origin != step.origin and landed < undone.lifted and not step.castling:
        # It was made before the move that it replaces was taken back.
        cost, undo = cost + tuning.OUT_OF_TURN, Undo(step.origin, -inf, undone_out_of_order=True)
    unfinished_squares = hypothesis.unfinished_squares & ~step.squares
    if step.castling or step.victim != step.replaces:
        unfinished_squares |= step.squares
    if ply.step and hypothesis.unfinished_squares & ply.step.squares & ~step.squares and sight is Sight.SEEN:
        ply = ply.landing_at(left)  # a move that was left half made ends when the reply begins
    line = ply.then(step, left, landed, sight, blamed, credit)
    if unchosen and chosen == chess.QUEEN:
        line.unchosen |= 1 << step.target
    return Hypothesis(line, hypothesis.side, cost, hypothesis.broken | blamed, unfinished_squares, undo)


def _ignores_queen(ply: Ply, step: Step) -> bool:
    """Whether the move is legal only because an enemy pawn became a piece that nobody chose."""
    board = ply.board.copy(stack=False)
    for square in chess.scan_forward(ply.unchosen & ply.theirs):
        board.set_piece_at(square, chess.Piece(chess.QUEEN, not board.turn))
    return not board.is_legal(step.move) and any(board.legal_moves)


def _order_cost(hypothesis: Hypothesis, candidate: Candidate) -> float:
    """People take turns, and move one piece at a time."""
    ply, step, left = hypothesis.ply, candidate.step, candidate.left
    cost = out_of_turn(ply.landed - left) + (tuning.EAGER if left < ply.landed else 0)
    if candidate.sight < Sight.BLIND:
        cost += out_of_turn(ply.landed - candidate.landed)
    own = ply.parent.step if ply.parent else None
    if own and own.target == step.origin and left < ply.left:
        cost += tuning.MOVED_ON
    if others := hypothesis.missing & ~step.squares & ~hypothesis.unfinished_squares:
        began = max(left, hypothesis.free_since(step.origin))
        aside = hypothesis.side.unchanged_since(
            began - tuning.SECOND_HAND_MS, others & ~hypothesis.side.fallen
        )
        cost += tuning.LEFT_ASIDE * aside.bit_count()
    return cost
