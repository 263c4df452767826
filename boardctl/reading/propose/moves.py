"""Legal moves, and what any move costs for the edges that it left.

A move is proposed from the state of the squares and from when each last changed, never from the order of
edges. So the same code reads a move as it lands, or late, once the move before it has been found.
"""

from __future__ import annotations

from collections.abc import Iterator

import chess

from boardctl.reading import model
from boardctl.reading.events import Event
from boardctl.reading.propose.making import made, parking, retreating
from boardctl.reading.story import Context, Story
from boardctl.rules.squares import each

_DRAWN_PLIES = 150  # with no capture or pawn move (FIDE 9.6.2), which bounds the length of a line
_DOUBLE_GUESS = 3.0  # a woken rival is a guess already, so only its likelier moves are tried
_NEVER_CLOSED = 64  # stands for any square whose switch has never closed


def landings(story: Story) -> chess.Bitboard:
    """Where a piece may have been felt to land: on an empty square, or on one that blinked."""
    position, blinked = story.line.position, 0
    for touch in story.touches:
        blinked |= 1 << touch.square & (position.theirs | position.ours & chess.BB_BACKRANKS)
    return (story.wrong | blinked) & story.switches.closed


def seen(story: Story, context: Context, targets: chess.Bitboard) -> Iterator[Story | None]:
    """Moves that were felt to land on one of the `targets`."""
    position, switches = story.line.position, story.switches
    movers = (story.wrong & ~switches.closed | story.unfelt | story.stuck | switches.ignored) & position.ours
    for origin in each(movers):
        for target in each(position.reach(origin) & targets):
            yield legal(story, context, origin, target)
    if targets & chess.BB_BACKRANKS:
        for step in position.castlings():
            if targets & step.squares:
                yield legal(story, context, step.origin, step.move.to_square)


def hidden(story: Story, context: Context) -> Iterator[Story | None]:
    """Moves that were not felt to land, and perhaps not to leave."""
    line, position, switches = story.line, story.line.position, story.switches
    movers = story.missing & position.ours
    if story.missing & position.theirs or (not movers and (story.extra or story.passed)):
        movers |= (story.unfelt | story.stuck | switches.ignored) & position.ours
    if not movers:
        return
    # Most of these cost too much, which is quicker to find out before a move is looked at.
    room = context.guess_limit - story.paid + story.claimable - _DOUBLE_GUESS * (story.focus != chess.BB_ALL)
    room -= model.LIFTED * (story.missing.bit_count() > bool(story.missing & movers))
    may_hide = switches.closed | switches.ignored  # a landing there costs no miss
    for square in line.missed:
        may_hide |= 1 << square & ~switches.worked
    miss = line.cost_of_miss(_NEVER_CLOSED, switches.worked)
    for origin in each(movers):
        for target in each(position.reach(origin) & ~story.extra):
            least = 1 if may_hide >> target & 1 else miss
            if least >= room or not (1 << origin | 1 << target | chess.between(origin, target)) & story.focus:
                continue
            if (step := position.step(origin, target)).illegal:
                continue
            choice = 0 if context.expected.guided else min(position.cost(step), retreating(line, step))
            cheap = least + choice < room + context.still / 1000
            yield legal(story, context, origin, target) if cheap else None
    if movers & position.board.kings or (story.wrong & position.board.castling_rights and movers):
        for step in position.castlings():
            yield legal(story, context, step.origin, step.move.to_square)


def from_stuck_switches(story: Story, context: Context) -> Iterator[Story | None]:
    """Moves that were felt to land, from a switch that did not open."""
    position, landings = story.line.position, story.extra
    if story.paid - story.claimable + model.STUCK < context.limit:
        for touch in story.touches:
            landings |= 1 << touch.square & position.theirs & story.switches.closed
        for move in position.board.generate_legal_moves(story.switches.closed & ~story.spare, landings):
            if move.promotion in (None, chess.QUEEN):
                yield legal(story, context, move.from_square, move.to_square)


def legal(story: Story, context: Context, origin: int, target: int) -> Story | None:
    line, position = story.line, story.line.position
    called = None if story.objected else context.called(line)
    chosen = context.promotions.get(line.number + 1, chess.QUEEN)
    step = position.step(origin, target, called.promotion or chosen if called else chosen)
    if step.illegal or position.board.halfmove_clock >= _DRAWN_PLIES:
        return None
    if called is None:
        return made(story, context, step, Event.MOVE)
    if called == step.move:
        return made(story, context, step, Event.MOVE, model.CALLED)
    return made(story, context, step, Event.ILLEGAL, model.NOT_CALLED)


def parked(story: Story, context: Context) -> Iterator[Story]:
    if (extra := story.extra & ~story.owed) and not extra & (extra - 1) and not story.missing:
        new = story.after(Event.PARK, parking(story, context, chess.lsb(extra)))
        new.spare |= extra
        yield new
