"""A hypothesis without its last move. The piece may go home, or on to another square."""

from __future__ import annotations

from math import inf

import chess

from boardctl.reading import tuning
from boardctl.reading.candidate import Constraints, out_of_turn
from boardctl.reading.hypothesis import Hypothesis, Undo
from boardctl.reading.ply import Ply, Sight, Step


def taken_back(hypothesis: Hypothesis, constraints: Constraints) -> Hypothesis | None:
    ply, side = hypothesis.ply, hypothesis.side
    step, parent = ply.step, ply.parent
    if step is None or parent is None or (not constraints.takebacks and is_released(hypothesis)):
        return None
    lifted = side.lifted[step.target] if ply.picked_up(side) else -inf
    if _swapped_back(hypothesis, step):
        cost, lifted, undone_out_of_order = -tuning.STRAY_BLINK, side.changed_at(step.squares), False
    elif _is_in_doubt(hypothesis, step, parent):
        # The credit for the victim's blink stays if the capture was undone, but not if it was misread.
        back_home = (side.closed & ~hypothesis.blind) >> step.origin & 1
        blink_was_its_own = step.victim and back_home and (lifted > -inf or not step.replaces)
        cost, undone_out_of_order = (
            (0 if blink_was_its_own else ply.credit) - ply.fleeting(side),
            hypothesis.undone_out_of_order,
        )
        if back_home and step.replaces and ply.sight is Sight.SEEN and lifted == -inf:
            lifted = side.dropped[step.origin]  # it was in the hand until then, so no other piece was
        if later := hypothesis.undo:
            picked_up = side.lifted[step.target]
            in_order = side.closed >> later.origin & 1 and picked_up >= later.lifted
            early = out_of_turn(side.dropped[later.origin] - picked_up if in_order else inf)
            cost, undone_out_of_order = (
                cost + tuning.FURTHER_TAKEBACK + early,
                undone_out_of_order or early == tuning.OUT_OF_TURN,
            )
        else:
            cost += tuning.HASTY_TAKEBACK if ply.pace < tuning.FAST_PACE_MS else tuning.TAKEBACK
    else:
        return None
    broken, unfinished_squares = (
        hypothesis.broken & ~ply.blamed,
        hypothesis.unfinished_squares & ~step.squares,
    )
    return Hypothesis(
        parent,
        side,
        hypothesis.cost + cost,
        broken,
        unfinished_squares,
        Undo(step.origin, lifted, undone_out_of_order),
    )


def _is_in_doubt(hypothesis: Hypothesis, step: Step, parent: Ply) -> bool:
    """Whether the board gives any cause to think again about the last move."""
    if hypothesis.wrong & ~hypothesis.unfinished_squares & step.squares:
        return True
    if hypothesis.extra and (step.replaces or hypothesis.ply.sight >= Sight.BLIND):
        return True  # the piece may only have been thought to have landed
    if not (
        hypothesis.missing & hypothesis.ply.theirs & chess.BB_BACKRANKS and step.squares & chess.BB_BACKRANKS
    ):
        return False
    return any(
        one.squares >> step.origin & 1 and one.squares & hypothesis.missing for one in parent.castlings()
    )


def _swapped_back(hypothesis: Hypothesis, step: Step) -> bool:
    """In Chess960 king and rook may have changed places. Have both been up at once since then?"""
    if step.replaces != step.squares:
        return False
    side, squares = hypothesis.side, list(chess.scan_forward(step.squares))
    lifts, drops = [side.lifted[one] for one in squares], [side.dropped[one] for one in squares]
    return hypothesis.ply.landed < min(lifts) and max(lifts) < min(drops)


def is_released(hypothesis: Hypothesis) -> bool:
    """Whether undoing the last move would be a takeback, and more than the rest of a slide (FIDE 4.7)."""
    ply, side = hypothesis.ply, hypothesis.side
    if not ply.step or ply.sight is not Sight.SEEN:
        return False
    went_home = side.dropped[ply.step.origin] > ply.landed
    stood = side.lifted[ply.step.target] - ply.landed
    return stood > (tuning.FLEETING_MS if went_home else tuning.RELEASED_MS)
