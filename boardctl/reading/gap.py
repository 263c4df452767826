"""A time in which the switches were not read: before the first scan, or during a fault."""

from __future__ import annotations

from collections.abc import Iterable
from math import inf

import chess

from boardctl.reading import model
from boardctl.reading.events import Event
from boardctl.reading.ply import Ply
from boardctl.reading.propose import catch_up, starts
from boardctl.reading.search import SLICE_GAP_MS
from boardctl.reading.story import Context, Story
from boardctl.reading.switches import Sides
from boardctl.rules.squares import OPENING, seats

_MOST_EDGES = 4  # a move may have been under way, so catching up is tried again after up to so many


class Gap:
    def __init__(self, before: Iterable[Story], sides: Sides, context: Context) -> None:
        """`before` are the stories that play may have gone on from, the likeliest first."""
        self._before = [story.after(Event.CATCH_UP) for story in before]
        self._sides, self._context = sides, context
        self._opening = Ply.first(chess.Board(), model.NEW_GAME + self._before[0].paid)
        self._search: catch_up.CatchUp | None = None
        self.wake = context.now
        self.edges = 0  # since the switches came back
        self.fits_new_game = False

    @property
    def open_stories(self) -> list[Story]:
        """The stories from before the gap, unless so much has been felt since that it is settled."""
        return self._before if self.edges <= _MOST_EDGES else []

    def retry(self) -> None:
        if self.edges and self.open_stories:
            self._search, self.wake = None, self._context.now

    def run(self) -> list[Story]:
        """Go on catching up, when `wake` is due. Returns the stories so far if there are new ones."""
        self._search = self._search or catch_up.CatchUp(self._roots(), self._context)
        found = self._search.run_slice()
        self.wake = inf if self._search.done else self._context.now + SLICE_GAP_MS
        self.fits_new_game = bool(found) and self._is_new_game(found[0])
        return [story for story in found if story.line.start is not self._opening.start]

    def _is_new_game(self, story: Story) -> bool:
        if story.line.start is not self._opening.start:
            return False
        story.weigh(self._context.now)
        away = (story.switches.closed ^ OPENING).bit_count()
        # A line that fits only if a piece is in a hand may be a coincidence.
        return bool(story.switches.closed & ~OPENING) and (
            not story.wrong or away < self._before[0].wrong.bit_count()
        )

    def _roots(self) -> list[Story]:
        roots, old = list(self._before), self._before[0]
        old.weigh(self._context.now)
        if old.line.position.occupied != OPENING and old.wrong.bit_count() > 2:
            for seat in seats(None):
                roots.append(starts.seen_from(old, self._sides[seat], self._opening))
                roots[-1].cost, roots[-1].unfelt, roots[-1].rivals = 0, 0, ()
        for root in roots:
            root.spell = None
            root.weigh(self._context.now)
        return roots
