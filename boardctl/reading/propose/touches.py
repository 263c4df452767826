"""What an edge does to a story in which no event begins: a piece is straightened, centred or just passing."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import chess

from boardctl.basics import Millis
from boardctl.reading import model
from boardctl.reading.ply import Sight
from boardctl.reading.story import Context, Story, Touch
from boardctl.reading.switches import KNOCK_MS, Edge
from boardctl.rules.squares import each

_MOST_TOUCHES = 10


def feel(story: Story, edge: Edge, context: Context) -> None:
    """Apply an edge to a story.

    Its switches have noted the edge already, but its `wrong` squares have not.
    """
    square = story.switches.squares[edge.square]
    bit = 1 << square
    if edge.faint:
        landing = story.line.move.to_square == square and edge.at - story.line.landed < model.SAME_TOUCH_MS
        if bit & story.line.position.occupied and not landing:
            _touch(story, square, edge.at, model.FAINT_BLINK)
        return
    if bit & story.unfelt:
        story.unfelt ^= bit
        answers = square == context.asked_about(story.line) and not story.missing & story.line.position.ours
        cost = model.ASKED_TOUCH if answers else model.CENTRE
        _touch(story, square, edge.at, min(cost, _blink(story, square, edge.at, context)), woke=True)
        _note_shown(story, square)
    elif bit & story.spare:
        story.spare, story.stuck = story.spare ^ bit, story.stuck & ~bit
        story.cost += model.WOKEN_ORIGIN if chess.BB_KING_ATTACKS[square] & story.unfelt else model.CENTRE
        story.wrong |= bit & story.line.position.occupied
    elif not bit & story.wrong:
        story.wrong |= bit
    else:
        story.wrong ^= bit
        if not context.expected.takebacks:
            story.cost += _breaks_touch_move(story, square, edge)
        if bit & story.owed:
            story.owed ^= bit
            if context.chess960 and edge.closed:
                _touch(story, square, edge.at, 0)  # king and rook may have changed places
            if edge.closed and edge.at - story.switches.lifted[square] < model.HANDLED_MS:
                story.cost += model.LOOSE
            if (step := story.line.step) and bit & step.squares and story.went_back < story.line.landed:
                story.line = story.line.landing_at(edge.at)  # a move lands with its last part
        elif edge.closed:
            _touch(story, square, edge.at, _blink(story, square, edge.at, context))
            if _answers(story, square, edge.at, context):
                _note_shown(story, square)
            if not story.switches.fallen & bit:
                story.cost += model.holding(edge.at - story.switches.lifted[square]) * 0.7
            _note_knock(story, square)
        else:
            story.cost += model.dwelling(edge.at - story.switches.dropped[square])
            _touch(story, square, edge.at, _blip(story, square))


def fallen_back(story: Story) -> Iterator[Story]:
    """A passing magnet can lend an unfelt piece enough field to close its switch for a moment."""
    for touch in story.touches:
        brief = story.switches.lifted[touch.square] - touch.at < 2 * model.SAME_TOUCH_MS
        if touch.woke and brief and story.missing >> touch.square & 1:
            new = story.after(story.event)
            new.unfelt |= 1 << touch.square
            yield new


def _note_shown(story: Story, square: int) -> None:
    """A hand has shown that a piece stands on that square, so a move that went there is no longer hidden."""
    if story.line.hidden and story.line.step and story.line.step.target == square:
        story.line = replace(story.line, sight=Sight.TOLD)


def _breaks_touch_move(story: Story, square: int, edge: Edge) -> float:
    """In a strict game a piece that was let go of may not go home again, nor go on much later (FIDE 4.7)."""
    switches, ours = story.switches, story.line.position.ours
    if edge.closed:
        return 2 * model.SLIP * (ours >> square & 1 and switches.lifted[square] < story.let_go)
    stood = edge.at - switches.dropped[square]
    if stood > model.PASSING_MS and any(
        story.line.position.reach(at) >> square & 1 for at in each(story.missing & ours)
    ):
        story.let_go = edge.at
        return 2 * model.SLIP * (stood > model.STOOD_MS)
    return 0


def _answers(story: Story, square: int, at: Millis, context: Context) -> bool:
    """Whether the piece that was asked about has just been lifted and put down."""
    holding = story.missing & story.line.position.ours & ~story.owed
    by_hand = model.HANDLED_MS <= at - story.switches.lifted[square] < model.PONDERED_MS
    return by_hand and not holding and square == context.asked_about(story.line)


def _blink(story: Story, square: int, at: Millis, context: Context) -> float:
    """A piece's switch was open, and has closed."""
    line, lifted = story.line, story.switches.lifted[square]
    holding = story.missing & line.position.ours & ~story.owed
    if _answers(story, square, at, context):
        return model.ASKED_TOUCH
    # A long hold may be a slow answer or a move being thought about, so it favours none of the candidates.
    slow = model.PONDERED_MS <= at - lifted < model.ANSWERING_MS and not holding
    if slow and context.asked and context.asked.targets >> square & 1:
        return model.SLOW_ANSWER
    fell_together = at - lifted > model.SAME_TOUCH_MS and story.mixed >> square & 1
    if (story.switches.fallen | context.to_check) >> square & 1 or fell_together:
        return model.FALLEN
    if (
        line.step
        and line.step.target == square
        and (not holding or line.move.promotion or at - line.landed < model.HANDLED_MS)
    ):
        began = at if lifted < line.left else lifted
        if began - line.landed < model.SETTLING_MS * (2 if line.hidden else 1):
            return model.SETTLE
    # A hand that lifts one piece may brush the next.
    beside = at - story.switches.changed_at(holding & chess.BB_KING_ATTACKS[square]) < model.SAME_TOUCH_MS
    in_flight = 1.5 * line.carry if line.hidden else model.SAME_TOUCH_MS * (at - lifted > model.SAME_TOUCH_MS)
    busy = (holding and not beside) or context.asked or 0 < lifted - line.landed < in_flight
    cost = model.STRAIGHTEN
    if at - lifted < model.HANDLED_MS:
        moving = story.wrong | (
            line.step.fills if line.step and at - line.landed < model.SAME_TOUCH_MS else 0
        )
        cost = model.LOOSE - model.JOGGED * bool(moving & chess.BB_KING_ATTACKS[square])
    return cost - model.fidgeting(story.fidgets, line.landings) + (model.WHILE_HOLDING if busy else 0)


def _blip(story: Story, square: int) -> float:
    """An empty square's switch was closed, and has opened."""
    position = story.line.position
    for origin in each((story.missing | story.unfelt) & position.ours):
        if position.reach(origin) >> square & 1:
            dragged = story.touches and story.touches[-1].paid <= model.PASSING
            return model.ALSO_ON_PATH if dragged else model.PASSING
    if story.missing & position.ours and story.missing & position.theirs:
        return model.UNDER_KNIGHT + model.PASSING  # it may be the reply that is on its way
    return model.STRAY_BLIP


def _touch(story: Story, square: int, at: Millis, cost: float, *, woke: bool = False) -> None:
    others, paid = [], 0.0
    for touch in story.touches[-_MOST_TOUCHES:]:
        if touch.square != square:
            others.append(touch)
        elif story.switches.changed_at(1 << square) - touch.at < model.SAME_TOUCH_MS:
            paid, cost = touch.paid, 0
    story.cost += cost
    story.touches = (*others, Touch(square, at, paid + cost, woke))


def _note_knock(story: Story, square: int) -> None:
    """Pieces that fell together may be stood up on each other's squares."""
    switches = story.switches
    lifted, dropped = switches.lifted[square], switches.dropped[square]
    if dropped - lifted >= model.HANDLED_MS:
        if (step := story.line.step) and abs(story.line.left - lifted) < KNOCK_MS:
            story.mixed |= 1 << square | step.squares
        for other in each(story.missing & ~story.owed):
            if abs(switches.lifted[other] - lifted) < KNOCK_MS or dropped - lifted > model.PONDERED_MS:
                story.mixed |= 1 << square | 1 << other
