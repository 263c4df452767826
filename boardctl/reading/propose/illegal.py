"""Moves that break the rules. A line with one is not shown until it stands."""

from __future__ import annotations

from collections.abc import Iterator

import chess

from boardctl.reading import model
from boardctl.reading.events import Event
from boardctl.reading.position import Position, Step
from boardctl.reading.propose.making import made
from boardctl.reading.story import Context, Story
from boardctl.rules.squares import each

_MOST_OBJECTED = 16  # plies, so that a line which never stands cannot grow for ever


def illegal(story: Story, context: Context, *, side_known: bool) -> Iterator[Story | None]:
    line, position, switches = story.line, story.line.position, story.switches
    if story.missing.bit_count() > 3 or (story.objected and line.number - story.objected > _MOST_OBJECTED):
        return
    touched = 0
    for touch in story.touches:
        touched |= 1 << touch.square & switches.closed
    for origin in each(story.missing or (story.unfelt if story.extra else 0)):
        # Not a move out of turn: before the first move it only shows where White sits, and a piece that left
        # before the last move landed was knocked over.
        if position.theirs >> origin & 1 and not (
            (line.number or side_known) and (not story.missing or switches.lifted[origin] > line.landed)
        ):
            continue
        enemies = position.theirs if position.ours >> origin & 1 else position.ours
        for target in each(story.extra | touched & enemies):
            step = position.step(origin, target)
            if step.illegal and switches.dropped[target] > switches.lifted[origin] - model.OVERLAP_MS:
                # A check that has been let stand may be ignored again, or the king taken.
                again = _goes_on_in_check(story, step)
                cost = (
                    position.cost(step) + model.IGNORED_AGAIN * bool(story.objected)
                    if again
                    else _cost(position, step)
                )
                if cost > model.IGNORED_CHECK and step.victim:
                    late = switches.lifted[target] - switches.lifted[origin] > model.PONDERED_MS
                    cost += model.LATE_VICTIM if late else -model.TEMPTING
                cost += model.AFTER_THE_END * position.is_over
                if line.step and line.step.target == origin and not again and context.expected.takebacks:
                    cost += model.SAME_PIECE_AGAIN
                yield made(story, context, step, Event.MOVE if again else Event.ILLEGAL, cost)


def _goes_on_in_check(story: Story, step: Step) -> bool:
    line, board = story.line, story.line.position.board
    for ply in line, line.parent:
        if ply and ply.illegal and ply.position.board.was_into_check():
            return board.is_pseudo_legal(step.move) and (ply is line or board.is_check())
    return False


def _cost(position: Position, step: Step) -> float:
    board, target = position.board, 1 << step.target
    if not position.ours >> step.origin & 1:
        return (
            model.OUT_OF_TURN
            if board.attacks_mask(step.origin) & target or _is_push(board, step)
            else model.WILD + 2
        )
    if step.castling or position.reach(step.origin) & target:
        return model.IGNORED_CHECK
    if board.kings >> step.origin & 1:
        return model.FLYING_KING
    beside = board.attacks_mask(step.origin) & (chess.BB_KING_ATTACKS[step.target] | target)
    straight = chess.BB_RANK_ATTACKS[step.origin][0] | chess.BB_FILE_ATTACKS[step.origin][0]
    sliders = board.queens | (board.rooks if straight & target else board.bishops)
    jumps = chess.BB_RAYS[step.origin][step.target] and sliders >> step.origin & 1
    return model.NEAR_MISS if beside or jumps else model.WILD


def _is_push(board: chess.Board, step: Step) -> bool:
    ahead = (step.target - step.origin) * (-1 if board.turn else 1)
    return bool(board.pawns >> step.origin & 1) and ahead in (8, 16)
