"""Undoing: the last move by picking its piece up again, or any number by rearranging the pieces."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf

import chess

from boardctl.basics import Millis
from boardctl.reading import model
from boardctl.reading.events import Event
from boardctl.reading.ply import Ply
from boardctl.reading.story import Context, Story, Touch
from boardctl.rules.squares import each

MOST_UNDONE = 50  # lines that a story keeps
_RETURNED_TO = 12  # of those, the latest that the pieces may come back to
_MOST_ASTRAY = 4  # squares that may still be wrong when rearranging ends


def is_picked_up(story: Story) -> bool:
    """Whether the piece that made the last move had come to rest, and is off its square again."""
    step = story.line.step
    if not step or not (story.missing & ~story.owed) >> step.target & 1:
        return False
    return story.switches.lifted[step.target] - story.line.landed > model.PASSING_MS


def retaken(story: Story, context: Context) -> Iterator[Story]:
    """The story without its last move. The piece may go home, or on to another square."""
    line, switches, step = story.line, story.switches, story.line.step
    if not (step and line.parent):
        return
    touched = sum(1 << touch.square for touch in story.touches if touch.at > line.landed) & step.squares
    if step.replaces == step.squares:  # a Chess960 castling, in which king and rook changed places
        if touched != step.squares or story.wrong:
            return
    elif not story.wrong & (step.fills | ~story.owed) & step.squares and not (touched and story.extra):
        return
    lifts = [switches.lifted[square] for square in each(step.fills)]
    began = min((at for at in lifts if at > line.landed), default=switches.changed_at(step.squares))
    stood = began - line.landed
    going_on = stood < model.STOOD_MS and not switches.closed >> step.origin & 1
    if not (context.expected.takebacks or story.objected or line.hidden or going_on):
        return
    if began < story.went_back or (story.event is Event.RETAKE and story.owed & ~step.fills):
        return  # out of order, which is rearranging
    if step.illegal or story.objected == line.number:
        cost = model.RETAKE_ILLEGAL
    elif story.event is Event.RETAKE:
        cost = model.RETAKE_AGAIN
    else:
        cost = (
            model.RETAKE
            + min(model.LATE_RETAKE, model.pausing(stood / 2))
            + (model.HASTY_RETAKE if line.pace < model.FAST_PACE_MS else 0)
        )
    if switches.unchanged_since(began, story.missing & line.position.ours & ~story.owed):
        cost += model.WHILE_HOLDING + model.VICTIM  # the reply had begun
    if switches.fallen & step.fills:
        cost += model.FROM_FALLEN
    victim_unseen = step.replaces & switches.closed & ~touched and not line.hidden
    cost += model.VICTIM_UNSEEN if victim_unseen else 0
    cost -= sum(touch.paid for touch in story.touches if touched >> touch.square & 1)
    parent = line.parent
    if context.expected.odds and not parent.number and parent.position.board.turn == chess.BLACK:
        start = parent.position.board.copy()
        start.turn = chess.WHITE  # Black's beginning is undone with its move
        parent = parent.other_start(start, 0)
    new = _back_at(story, parent, Event.RETAKE, cost, began, stood=0 if line.hidden else stood)
    both_off = (line.hidden or line.missed[-1:] == (step.target,)) and step.victim & (
        touched | ~switches.closed
    )
    new.owed = story.owed | step.squares
    new.mixed = story.mixed | (step.squares if victim_unseen or both_off else 0)
    new.let_go = story.let_go if story.objected or line.hidden else began
    new.touches = tuple(touch for touch in story.touches if not touched >> touch.square & 1)
    yield new


def put_back(story: Story, context: Context) -> Iterator[Story]:
    """The rearranging ends at a position that the game has had, or nearly, if the board is still."""
    spell, switches, line = story.spell, story.switches, story.line
    assert spell
    if spell.stale:
        return
    most: float = _MOST_ASTRAY if context.still else 0
    room = context.limit - story.paid - model.PUT_RIGHT
    if story.wrong.bit_count() <= most + (most and spell.awaited):
        missing, extra = story.missing.bit_count(), story.extra.bit_count()
        affordable = model.OWED * missing + model.PASSING * extra <= room + spell.awaited
        # A new move may have begun since the pieces went back.
        moved = missing and not story.wrong & ~spell.opened
        if affordable and extra <= (bool(moved) if spell.awaited else 2):
            yield _ended_at(story, line, 0 if spell.awaited else model.PUT_RIGHT, context)
    if spell.awaited or (story.rank > context.limit - 5 and not context.still):
        return
    earliest = 1 if context.expected.takebacks else story.objected - 1 if story.objected else line.number
    # A square that no hand has touched is as it was, felt or not.
    blind = (story.unfelt | story.spare) & ~spell.opened | switches.ignored
    met, most = {line.position.key}, min(most, room / model.OWED)
    most_pieces = (switches.closed | blind).bit_count() + most
    for tip in line, *reversed(story.undone[-_RETURNED_TO:]):
        fork = earliest if tip is line else max(earliest, tip.shared_with(line) + 1)
        for ply in tip.backwards():
            occupied = ply.position.occupied
            if ply.number < fork or occupied.bit_count() > most_pieces:
                break
            wrong = (occupied ^ switches.closed) & ~blind
            if wrong.bit_count() <= most and ply.position.key not in met and ply.start is line.start:
                met.add(ply.position.key)
                changed, filled = line.position.differing(ply.position), line.position.occupied & occupied
                unseen = changed & filled & ~spell.opened
                cost = model.GO_BACK + max(0, spell.saved) + min(2.0, 0.1 * abs(line.number - ply.number))
                cost += model.VICTIM_UNSEEN * unseen.bit_count()
                cost += model.HANDLED_OTHERS * bool(spell.opened & filled & ~changed)
                new = _ended_at(story, ply, cost, context)
                new.mixed = unseen and unseen | spell.opened
                yield new


def _ended_at(story: Story, ply: Ply, cost: float, context: Context) -> Story:
    spell = story.spell
    assert spell
    if ply is story.line:
        new = story.after(Event.GO_BACK, cost)
        new.mixed |= 0 if spell.awaited else spell.opened
    else:
        new = _back_at(story, ply, Event.GO_BACK, cost, spell.last_edge, stood=inf)
        new.unfelt = story.unfelt & ply.position.occupied
    new.spell, new.owed = None, chess.BB_ALL & ~story.switches.closed
    new.touches = ()
    if not spell.awaited and (ply.position.occupied ^ story.switches.closed) & ~story.unfelt & ~story.spare:
        # A new move may have been made since the pieces went back. If it captured, only a blink shows it.
        blinked = spell.opened & ply.position.theirs & story.switches.closed
        new.touches = tuple(Touch(at, spell.last_edge, 0) for at in each(blinked))
    return new


def _back_at(story: Story, ply: Ply, event: Event, cost: float, at: Millis, *, stood: Millis) -> Story:
    line = story.line
    # The story keeps the cost of the undone moves, since the hands did make them.
    new = story.after(event, cost + line.cost - ply.cost, ply)
    changed = line.position.differing(ply.position)
    new.unfelt, new.went_back, new.mixed = story.unfelt & ~changed, at, 0
    new.objected = story.objected if story.objected <= ply.number else 0
    new.rivals = tuple(rival for rival in story.rivals if rival.changes[-1].number <= ply.shared_with(line))
    left = line.back_to(story.objected - 1) if story.objected else line
    while event is Event.GO_BACK and left.parent and left.number > ply.number and _is_way_back(left, ply):
        left = left.parent
    exchanged = changed and not changed & ~story.mixed
    if stood >= model.STOOD_MS and not exchanged and left.number > left.shared_with(ply):
        new.undone = (*story.undone[-MOST_UNDONE:], left)
    return new


def _is_way_back(last: Ply, goal: Ply) -> bool:
    """Whether that move only put a piece where it stands in the position that was gone back to."""
    step = last.step
    return bool(step and not step.victim and not last.position.differing(goal.position) & step.fills)
