"""What becomes of a story when the players press a button, or the game tells the reader something.

A button can be pressed by mistake, so a story that disagrees is only made unlikely.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import chess

from boardctl.reading import model
from boardctl.reading.events import Event
from boardctl.reading.ply import Sight
from boardctl.reading.propose import moves, starts
from boardctl.reading.story import Context, Spell, Story


def move_was(story: Story, context: Context, number: int, move: chess.Move) -> Iterator[Story]:
    if story.line.number == number - 1 and not story.spell and story.line.position.board.is_legal(move):
        yield story.after(story.event, model.SLIP)
        story = moves.legal(story, context, move.from_square, move.to_square) or story
    if story.line.number < number or story.line.back_to(number).move != move:
        yield story.after(story.event, model.SLIP)
    elif story.line.number == number and story.line.sight is not Sight.SEEN:
        yield story.after(story.event, line=replace(story.line, sight=Sight.TOLD))
    else:
        yield story


def promotion_was(story: Story, number: int, kind: chess.PieceType) -> Iterator[Story]:
    yield starts.promoted(story, number, kind) or story.after(story.event, model.SLIP)


def let_stand(story: Story) -> Iterator[Story]:
    new = story.after(story.event, 0 if story.objected and not story.spell else 2 * model.SLIP)
    new.objected = 0
    yield new


def pieces_are(story: Story, shown: Story, squares: chess.Bitboard) -> Iterator[Story]:
    """The players say that these squares are as in `shown`. It counts for little, as it closes a card."""
    differs = story.line.position.differing(shown.line.position) & squares
    if differs or story.objected or story.switches is not shown.switches:
        yield story.after(story.event, model.UNCHECKED)
        return
    new, more = story.after(story.event), model.UNCHECKED
    new.rivals = tuple(
        one._replace(lag=one.lag + more, cost=one.cost + more) if one.squares & squares else one
        for one in story.rivals
    )
    yield new


def arranged(story: Story) -> Iterator[Story]:
    """The players say that every piece is in its place, so the switches that disagree are wrong."""
    new = story.after(Event.START, line=story.line.missing(story.missing, story.switches.worked))
    new.unfelt, new.spell = story.unfelt | story.missing, None
    new.spare, new.stuck = story.spare | story.extra, story.stuck | story.extra
    yield new


def called(story: Story, context: Context) -> Iterator[Story]:
    """A move that was made too early may be the very one that the partner now calls for."""
    while story.objected:
        ply = story.line.back_to(story.objected)
        if (
            not (ply.parent and ply.step)
            or ply.step.illegal
            or context.called(ply.parent) not in (None, ply.move)
        ):
            break
        story = story.after(story.event, min(0, model.CALLED - ply.choice))
        story.objected = ply.number + 1 if ply.number < story.line.number else 0
    yield story


def unwatched(story: Story, context: Context) -> Iterator[Story]:
    """The pieces moved while the switches were not read. Catching up may find moves that explain it."""
    new = story.after(Event.REARRANGE, model.GAP_LOST if story.line.number else model.GAP_LOST_BEFORE_PLAY)
    new.owed, new.touches = 0, ()
    new.spell = Spell(context.now, awaited=True, stale=story.spell.stale if story.spell else 0)
    new.compare()
    yield from unchecked(new) if new.missing.bit_count() > 1 else [new]


def unchecked(story: Story) -> Iterator[Story]:
    """A piece left while the switches were not read. Unless a move shows why, any piece may have changed."""
    new = story.after(story.event)
    new.mixed = chess.BB_ALL if story.line.number else 0
    yield new
