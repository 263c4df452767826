"""What may have happened when no move that was seen explains the board.

`room` is the most that an explanation may cost and still be kept, so more costly ones are not looked for.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import inf

import chess

from boardctl.basics import Millis
from boardctl.reading import observed_moves, tuning
from boardctl.reading.candidate import Candidate, Constraints, out_of_turn
from boardctl.reading.hypothesis import Hypothesis
from boardctl.reading.ply import Ply, Sight, Step
from boardctl.rules.squares import OPENING

_HOME = chess.BaseBoard()


def candidates(hypothesis: Hypothesis, now: Millis, room: float) -> Iterator[Candidate]:
    """Moves that a switch failed to see."""
    ply, side, blind = hypothesis.ply, hypothesis.side, hypothesis.blind
    may_blame = room >= tuning.BROKEN and not hypothesis.suspicious()
    replying, capture = hypothesis.missing & ply.theirs, _unseen_capture(ply)
    for origin in chess.scan_reversed(ply.ours & (hypothesis.missing | (blind if replying else 0))):
        unlifted = blind >> origin & 1
        left = ply.landed if unlifted else hypothesis.free_since(origin)
        if left == -inf:
            left = side.changed_at(replying) if replying else now
        vanished = may_blame and not unlifted and now - left >= tuning.VANISHED_MS
        # Listing moves is slow. While every switch works, only a capture can go unseen.
        if not (blind or vanished or (capture <= room and ply.board.attacks_mask(origin) & ply.theirs)):
            continue
        own_cost = tuning.UNSEEN_CAPTURE if unlifted else tuning.KNOCKED * side.fell(origin)
        touched = 0 if unlifted else side.blinked_since(max(left, ply.landed), ply.theirs)
        for step in ply.steps(origin):
            target = 1 << step.target
            cost = own_cost + (tuning.OTHER_VICTIM * side.handled(touched & ~target) if touched else 0)
            if target & blind:
                yield Candidate(
                    step, left, left, Sight.UNSEEN if unlifted else Sight.BLIND, cost + tuning.BLIND
                )
                continue
            # An open square may have been taken unseen, and be about to be taken again.
            if (
                step.replaces
                and capture <= room
                and (target & side.closed or side.lifted[step.target] > left)
            ):
                yield Candidate(step, left, left, Sight.UNSEEN, cost + capture)
            blame = cost + tuning.BROKEN + (tuning.ONCE_WORKED if target & side.worked else 0)
            if vanished and not target & side.closed and blame <= room:
                yield Candidate(step, left, left, Sight.UNSEEN, blame, blamed=target)
    if may_blame and hypothesis.extra.bit_count() <= 1 and not hypothesis.in_hand and ply.sight < Sight.BLIND:
        yield from _from_stuck_switches(hypothesis)


def _unseen_capture(ply: Ply) -> float:
    if ply.pace < tuning.FAST_PACE_MS:
        return tuning.HASTY_UNSEEN_CAPTURE
    calm = ply.pace > tuning.SLOW_PACE_MS and not ply.had_unseen_capture
    return tuning.CALM_UNSEEN_CAPTURE if calm else tuning.UNSEEN_CAPTURE


def _from_stuck_switches(hypothesis: Hypothesis) -> Iterator[Candidate]:
    """Moves that arrived with no lift before them."""
    ply, side = hypothesis.ply, hypothesis.side
    may_be_up = 1 if ply.landed > -inf else 0  # the piece of a hasty reply, once play has begun
    if hypothesis.missing.bit_count() > may_be_up:
        return  # a piece that is off its square is likelier to be the one that arrived
    for move in ply.board.generate_legal_moves(
        side.closed & ~hypothesis.blind, hypothesis.extra | side.blinked_since(ply.landed, ply.theirs)
    ):
        step = Step(ply.board, move)
        never_opened = side.lifted[step.origin] < ply.landed + tuning.OVERLAP_MS or not ply.step
        # A piece that was up before the arrival is a better explanation, even if it makes the move illegal.
        up_before = side.unchanged_since(side.dropped[step.target] - tuning.OVERLAP_MS, hypothesis.missing)
        if step.castling or up_before or not never_opened:
            continue
        if found := observed_moves.arrival(hypothesis, step, unlifted=True):
            yield found._replace(sight=Sight.UNSEEN, cost=found.cost + tuning.BROKEN, blamed=1 << step.origin)


def closed_by_itself(hypothesis: Hypothesis, now: Millis) -> Hypothesis | None:
    """The same line, if all that is wrong is one switch that closed with no piece up."""
    extra, side = hypothesis.extra, hypothesis.side
    if extra.bit_count() != 1 or hypothesis.missing or hypothesis.suspicious():
        return None
    if now - side.changed_at(extra) < tuning.VANISHED_MS:
        return None
    parked = hypothesis.ply.occupied == OPENING
    cost = hypothesis.cost + (tuning.PARKED if parked else tuning.BROKEN + tuning.ONCE_WORKED)
    return Hypothesis(hypothesis.ply, side, cost, hypothesis.broken | extra, hypothesis.unfinished_squares)


def illegal_moves(hypothesis: Hypothesis, constraints: Constraints, room: float) -> Iterator[Hypothesis]:
    """A line with one is not shown until it stands. Meanwhile it keeps less likely lines from being shown."""
    ply, side = hypothesis.ply, hypothesis.side
    if room < tuning.ILLEGAL - tuning.STRAY_BLINK or hypothesis.missing.bit_count() > tuning.MOST_IN_HAND:
        return
    origins = hypothesis.missing & ~hypothesis.unfinished_squares
    if (last := ply.step) and constraints.takebacks and not (last.victim or last.castling):
        origins &= ~(1 << last.target)  # a piece that goes on has made one move, from where it began
    for origin in chess.scan_reversed(origins):
        left, in_turn = hypothesis.free_since(origin), ply.ours >> origin & 1
        # One king seems to take the other when the queens, set up in their places, are exchanged.
        spared = 0 if ply.board.kings >> origin & 1 else ply.board.kings
        enemies = (ply.theirs if in_turn else ply.ours) & ~spared
        targets = hypothesis.extra | side.blinked_since(max(left, ply.landed), enemies)
        if in_turn and targets:
            for step in *ply.steps(origin), *ply.castlings():
                if step.origin == origin and constraints.allow(ply, step):
                    targets &= ~(1 << step.target)
        for target in chess.scan_reversed(targets):
            landed = side.dropped[target]
            cost = tuning.ILLEGAL + out_of_turn(ply.landed - left if in_turn else inf)
            credit = tuning.STRAY_BLINK if enemies >> target & 1 else 0
            if cost - credit <= room and landed > left and not side.fell(origin):
                piece = ply.board.piece_at(origin)
                assert piece
                promotes = piece.piece_type == chess.PAWN and chess.BB_BACKRANKS >> target & 1
                step = Step(ply.board, chess.Move(origin, target, chess.QUEEN if promotes else None), True)
                # A piece that goes to its own first square may be on its way to the next game.
                replies = tuning.REPLIES_TO_STAND * (2 if _HOME.piece_at(target) == piece else 1)
                stands_at = ply.number + 1 + replies if constraints.illegal_may_stand else inf
                line = ply.then(step, left, landed, credit=credit).objected(stands_at)
                unfinished = hypothesis.unfinished_squares | (step.squares if step.castling else 0)
                yield Hypothesis(line, side, hypothesis.cost + cost - credit, hypothesis.broken, unfinished)
