"""The shortest legal lines to where the pieces stand, for moves made while nobody read the switches.

The search goes level by level, merges equal positions, and drops any that the remaining plies could not mend.
It is done a slice at a time, so that the loop stays free.
"""

from __future__ import annotations

from collections.abc import Generator, Hashable, Iterable, Iterator
from itertools import islice
from typing import NamedTuple

import chess

from boardctl.basics import Millis
from boardctl.reading import tuning
from boardctl.reading.candidate import Constraints
from boardctl.reading.hypothesis import Hypothesis
from boardctl.reading.ply import Ply, Sight, Step
from boardctl.rules.material import VALUES


class CaughtUp(NamedTuple):
    root: Hypothesis
    ply: Ply
    cost: float
    evident: bool  # pieces stand on new squares, in a way that only moves explain well


class CatchUp:
    def __init__(self, roots: list[Hypothesis], constraints: Constraints, now: Millis) -> None:
        """Each root's `wrong` squares are what has to be explained, and its `cost` is added to its lines'."""
        self.wake, self.done = now, False
        self._now, self._constraints = now, constraints
        self._found: dict[Hashable, CaughtUp] = {}  # by where they end
        self._news = False
        self._work = islice(self._deepen(roots), tuning.CATCH_UP_NODES)

    def run_slice(self, now: Millis) -> list[CaughtUp]:
        """Returns the lines so far, the likeliest first, if there are new ones."""
        self._news = False
        self.done = len(list(islice(self._work, tuning.CATCH_UP_SLICE))) < tuning.CATCH_UP_SLICE
        self.wake = now + tuning.CATCH_UP_GAP_MS
        if not self._news:
            return []
        return sorted(self._found.values(), key=lambda one: one.cost)

    def _deepen(self, roots: list[Hypothesis]) -> Iterator[None]:
        last = tuning.CATCH_UP_PLIES
        tries = [(root, held) for root in roots for held in _maybe_in_hand(root)]
        for plies in range(1, last + 1):
            for root, held in tries:
                spare = plies - (root.missing & ~held).bit_count()
                if root.wrong & ~held and spare <= (0 if held else tuning.CATCH_UP_SPARE) and plies <= last:
                    evident = root.wrong != root.missing and spare <= 1 + _captures(root)
                    found = yield from self._lines(root, root.ply.occupied ^ root.wrong | held, plies)
                    for cost, ply in found:
                        cost += _hanging(ply) + (tuning.HELD if held else 0)
                        end = root.side, ply.position
                        known = self._found.get(end)
                        if ply.ours & held == held and (not known or cost < known.cost):
                            self._found[end], self._news = CaughtUp(root, ply, cost, evident), True
                            last = last if held else min(last, plies + 2)

    def _lines(
        self, root: Hypothesis, goal: chess.Bitboard, plies: int
    ) -> Generator[None, None, Iterable[tuple[float, Ply]]]:
        seen = ~root.blind
        level: Iterable[tuple[float, Ply]] = [(root.cost, root.ply)]
        for left in reversed(range(plies)):
            # A level can have thousands of positions, so each is kept as a move, without a board of its own.
            following: dict[bytes, tuple[float, Ply, chess.Move]] = {}
            for cost, ply in level:
                yield None
                for step in _steps(ply, goal, seen, left):
                    if self._constraints.allow(ply, step):
                        yield None
                        new, position = cost + _unlikeliness(ply, step), self._after(ply, step).position
                        if position not in following or new < following[position][0]:
                            following[position] = new, ply, step.move
            level = (
                (cost, self._after(ply, Step(ply.board, move))) for cost, ply, move in following.values()
            )
        return level

    def _after(self, ply: Ply, step: Step) -> Ply:
        return ply.then(step, self._now, self._now, Sight.INFERRED)


def _captures(root: Hypothesis) -> int:
    return 2 * root.missing.bit_count() - root.wrong.bit_count()


def _maybe_in_hand(root: Hypothesis) -> list[chess.Bitboard]:
    """No piece, or where one is short, any that has left its square."""
    return [0, *(1 << square for square in chess.scan_forward(root.missing) if _captures(root) > 0)]


def _steps(ply: Ply, goal: chess.Bitboard, seen: chess.Bitboard, left: int) -> Iterator[Step]:
    """The moves after which `left` more could fill just the squares of `goal`."""
    board, occupied = ply.board, ply.occupied
    to_leave, to_fill = occupied & ~goal & seen, goal & ~occupied & seen
    captures = to_leave.bit_count() - to_fill.bit_count() + (~seen & chess.BB_ALL).bit_count()
    # A castling empties two squares in one move, and so does en passant.
    rights, home = board.castling_rights & to_leave, chess.BB_RANK_1 if board.turn else chess.BB_RANK_8
    our_moves, their_moves = left // 2 + bool(left > 1 and rights & home), (left + 1) // 2
    their_moves += bool(left and rights & ~home)
    spare = our_moves + their_moves + 1 - to_leave.bit_count() + bool(rights & home or board.ep_square)
    if spare < 0:
        return
    origins = chess.BB_ALL if spare or ~seen & occupied else to_leave
    targets = chess.BB_ALL if spare or ~seen & chess.BB_ALL else to_fill | ply.theirs | rights
    for move in board.generate_pseudo_legal_moves(origins, targets & ~board.kings):
        if captures <= 0 and ply.theirs >> move.to_square & 1:
            continue
        step = Step(board, move)
        ours, theirs = (step.ours & ~goal & seen).bit_count(), (step.theirs & ~goal & seen).bit_count()
        taken = captures - bool(step.victim)
        # A piece that cannot leave in time must be taken there, and its taker must leave.
        beyond = max(0, ours - our_moves) + max(0, theirs - their_moves)
        unfilled = (goal & ~(step.ours | step.theirs) & seen).bit_count()
        fits = max(ours + theirs, unfilled) <= our_moves + their_moves and beyond <= taken
        if fits and move.promotion in (None, chess.QUEEN) and not board.is_into_check(move):
            yield step


def _unlikeliness(ply: Ply, step: Step) -> float:
    """People take back what was taken, castle, and go forwards. In the opening they follow its principles."""
    board, cost = ply.board, tuning.UNSEEN_MOVE
    piece = board.piece_type_at(step.origin)
    if step.victim and ply.step and ply.step.target == step.target:
        given_away = ply.sight is Sight.INFERRED and not board.pawns & step.victim
        return cost - (2.5 if ply.step.victim else 1.5 - tuning.HANGS * given_away)
    if step.victim:
        return cost - 1.5
    if step.castling:
        return cost - 2
    ahead = ((step.target >> 3) - (step.origin >> 3)) * (1 if board.turn else -1)
    cost += 0.7 * (ahead < 0) + 0.7 * (piece == chess.KING and bool(board.queens))
    own = ply.parent.step if ply.parent else None
    cost += 1.5 * bool(
        own and own.target == step.origin and ply.sight is Sight.INFERRED and piece == chess.PAWN
    )
    if ply.number < 12:
        # The order decides nothing later, so a small weight puts the likelier move first.
        central = piece == chess.PAWN and chess.BB_CENTER >> step.target & 1
        cost += (0 if central else 0.2 if piece == chess.KNIGHT else 0.4) * (1 - ply.number / 12)
    return cost


def _hanging(ply: Ply) -> float:
    """People seldom leave the piece that has just moved to be taken for less than it is worth."""
    board, step = ply.board, ply.step
    assert step and ply.parent
    attackers = [board.piece_type_at(square) for square in board.attackers(board.turn, step.target)]
    if not attackers:
        return 0
    loss = VALUES.get(board.piece_type_at(step.target) or 0, 0)
    loss -= VALUES.get(ply.parent.board.piece_type_at(step.target) or 0, 0)
    if board.is_attacked_by(not board.turn, step.target):
        loss -= min(VALUES.get(kind or 0, 99) for kind in attackers)
    return tuning.HANGS if loss >= 2 else 0
