"""Which kinds of event are worth trying for a story. The search decides which stories get a turn."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

import chess

from boardctl.basics import Millis
from boardctl.reading import model, waking
from boardctl.reading.events import Event
from boardctl.reading.propose import excuses, going_back, illegal, moves, rearranging, starts, touches
from boardctl.reading.story import Context, Story
from boardctl.reading.switches import Sides
from boardctl.rules.squares import OPENING, Orientation


class Proposer:
    """Each method yields new stories, and None for a step of work that made none."""

    def __init__(self, context: Context, sides: Sides, seats: Sequence[Orientation]) -> None:
        self._context, self._sides, self._seats = context, sides, seats

    def felt(self, story: Story) -> Iterator[Story | None]:
        """The events that the switches plainly showed."""
        context = self._context
        if targets := moves.landings(story):
            explained = False
            for new in moves.seen(story, context, targets):
                explained |= bool(new and story.missing >> new.line.move.from_square & 1)
                yield new
            if story.rivals and story.focus == chess.BB_ALL:
                yield from waking.by_landing(story, targets, explained=explained)
        if story.touches and story.missing:
            yield from touches.fallen_back(story)
        if context.still and story.extra:
            yield from moves.parked(story, context)
        if not story.line.number and story.event is not Event.START and not story.wrong:
            yield from starts.seated(story, context, self._sides, self._seats)
        if going_back.is_picked_up(story) or (context.chess960 and not story.wrong):
            yield from going_back.retaken(story, context)

    def unfelt(self, story: Story, best_fit: Callable[[], float]) -> Iterator[Story | None]:
        """The events that they did not. `best_fit` gives the best rank so far with no rule broken."""
        context = self._context
        if story.rivals and story.focus == chess.BB_ALL:
            yield from waking.by_mismatch(story, every=bool(story.extra) and best_fit() > story.rank - 5)
        if not going_back.is_picked_up(story) and story.focus == chess.BB_ALL:
            yield from going_back.retaken(story, context)
        yield from moves.hidden(story, context)
        if story.focus != chess.BB_ALL:
            return
        yield from illegal.illegal(story, context, side_known=starts.is_side_known(self._seats))
        if context.still and not story.line.number and not story.extra:
            yield from starts.seated(story, context, self._sides, self._seats)
        if story.extra or (story.wrong and _may_have_captured(story)):
            yield from moves.from_stuck_switches(story, context)
            paid, restarted = story.paid - story.claimable, story.event is Event.START and story.line.number
            # If another piece is off too, a second hand has far more often begun the reply.
            one_hand = context.still or not _two_hands(story)
            if paid + model.UNDERPROMOTION < best_fit() and one_hand and not restarted:
                room = min(best_fit(), context.limit) + 2 - paid
                yield from excuses.other_pasts(story, context, self._sides, self._seats, room)

    def ends(self, story: Story) -> Iterator[Story]:
        """The ways in which its rearranging may have ended."""
        context = self._context
        if (
            story.line.number
            or story.line.start.occupied & ~OPENING
            or not (context.expected.odds or len(self._seats) > 1)
        ):
            yield from going_back.put_back(story, context)
            yield from rearranging.set_up(story, context)
            yield from rearranging.signalled(story, context)
        else:
            yield from starts.seated(story, context, self._sides, self._seats)
            if context.still and story.extra.bit_count() == story.missing.bit_count() == 1:
                yield from going_back.put_back(story, context)  # the first move may have ended it


def may_hide_events(story: Story, still: Millis) -> bool:
    """Whether it is time to try the events that the switches did not plainly show."""
    line, position = story.line, story.line.position
    # What looks like a victim in a hand may be the reply to a move that left no edge at all.
    if not story.plain or story.skipped or (story.unfelt & position.ours and story.missing & position.theirs):
        return True
    if not (still and (story.wrong or story.passed)):
        return False
    held = (
        line.landings
        and story.event is not Event.CATCH_UP
        and not (story.extra or story.touches or story.owed)
    )
    return not held or still >= (model.SETTLING_MS if line.has_missed else model.PONDERED_MS)


def _may_have_captured(story: Story) -> bool:
    return any(story.line.position.theirs >> touch.square & 1 for touch in story.touches)


def _two_hands(story: Story) -> bool:
    """Whether an enemy piece is off the board, or one piece has come down while another is still up."""
    held = story.missing.bit_count() - story.extra.bit_count()
    return bool(story.missing & story.line.position.theirs) or (held > 0 and bool(story.extra))
