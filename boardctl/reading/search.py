"""The beam of stories. It alone holds belief: others tell it what was observed, and read its chances.

At each edge every story pays for what the edge ends, and is then extended by the events that could explain
what is still wrong. The cheapest go first, so that running out of work loses only the least likely. The work
is done a slice at a time, so that the loop stays free, and later edges wait their turn.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import count, islice, repeat
from math import inf
from operator import attrgetter

import chess

from boardctl.basics import Millis
from boardctl.reading import model, rivals, waking
from boardctl.reading.propose import rearranging, touches
from boardctl.reading.propose.proposer import Proposer, may_hide_events
from boardctl.reading.story import Context, Story
from boardctl.reading.switches import Edge, Sides
from boardctl.rules.squares import Orientation

BEAM = 13.0  # a story that costs this much more than the best is dropped
GUESS_BEAM = 9.0  # a story that costs this much more is extended only by events that were felt
REST_LAG = 7.0
SPELL_BEAM = 12.0
LOST = 25.0  # play is followed until it costs this much more than rearranging
WIDTH = 40
MOST_SPELLS = 6
# Work is counted in steps, each of which tries one move or one story.
MOST_WORK = 800  # for one observation
SLICE_WORK = 40
SLICE_GAP_MS: Millis = 40  # about what one slice takes on a Pi Zero 2
# An edge that another follows this soon is a piece in passing. If the other is waiting, the work is put off.
OVERTAKEN_MS: Millis = 100
REFRESH_PLIES = 4  # sleeping rivals are weighed again after so many

_rank = attrgetter("rank")


class Search:
    def __init__(
        self, stories: Iterable[Story], sides: Sides, seats: Sequence[Orientation], context: Context
    ) -> None:
        self._sides, self._context = sides, context
        self._proposer = Proposer(context, sides, seats)
        self._last_edge = context.now
        self._tried_until = context.now  # the last edge after which every story had its turn
        self._refreshed = 0
        self._best = self._best_play = inf
        self._best_fit = inf  # the best of the stories in which no rule was broken
        self._pool: dict[Hashable, Story] = {}
        self._stories: list[Story] = []
        # The stories to extend, first by what was felt and then by what was not.
        self._queue: list[tuple[float, bool, int, Story]] = []
        self._order = count(1)
        self._waiting: deque[Millis] = deque()  # when each edge came that has yet to be taken in
        self._overrun = 0  # steps of work that were done inside another step, and are still to be counted
        self._jobs = deque([self._advance(list(stories))])  # one for each observation
        self.run_slice()

    @property
    def stories(self) -> Sequence[Story]:
        """The cheapest first. Read them, and never change them."""
        return self._stories

    @property
    def at_rest(self) -> bool:
        """Whether stillness could change no chance that matters."""
        best = self._stories[0]
        return self._is_settled() and not (best.rivals and (not self._context.still or self._is_stale(1)))

    def _is_stale(self, plies: int) -> bool:
        return abs(self._stories[0].line.number - self._refreshed) >= plies

    def _is_settled(self) -> bool:
        best = self._stories[0]
        return not (best.wrong or best.spell or best.passed) and all(
            story.rank > best.rank + REST_LAG or (story.extra and not story.spell)
            for story in self._stories[1:]
        )

    def observe_edges(self, now: Millis, edges: list[Edge]) -> None:
        self._waiting.append(edges[0].at)
        self._jobs.append(self._after_edges(now, edges))
        self.run_slice()

    def observe_stillness(self, now: Millis, lasted: Millis) -> None:
        self._context.now, self._context.still = now, lasted
        best = self._stories[0]
        fresh = any(rival.changes[-1].number >= best.line.number - 2 for rival in best.rivals)
        if best.rivals and not best.wrong and self._is_stale(1 if fresh or lasted >= 7000 else REFRESH_PLIES):
            self._refreshed = best.line.number
            self._jobs.append(self._advance(self._stories, rivals.refresh(best)))
        elif not self._is_settled():
            self._jobs.append(self._advance(self._stories))
        self.run_slice()

    def observe(self, now: Millis, said: Callable[[Story], Iterable[Story]], *, about: int = 0) -> None:
        """Take in something that is no edge. `said` gives what becomes of each story."""
        self.finish()
        self._context.now, self._context.limit = now, inf
        stories = list(self._stories)
        for story in self._stories if about else ():
            stories += filter(None, rivals.wake(story, lambda rival: rival.numbers >> about & 1))
        for story in stories:
            story.weigh(now)
            story.tried = None
        self._jobs.append(self._advance([new for story in stories for new in said(story)] or stories))
        self.run_slice()

    def add(self, now: Millis, caught_up: list[Story]) -> None:
        """Stories of what happened while the switches were not read."""
        self.finish()
        self._context.now = now
        self._jobs.append(self._advance([*self._stories, *caught_up]))
        self.run_slice()

    @property
    def busy(self) -> bool:
        """Whether `run_slice` has work to do. Until then `stories` are only the best found so far."""
        return bool(self._jobs)

    def run_slice(self) -> None:
        steps = SLICE_WORK
        while self._jobs and steps:
            steps -= len(list(islice(self._jobs[0], steps)))
            if steps:
                self._jobs.popleft()
        if self._pool:
            self._stories = sorted(self._pool.values(), key=_rank)[: WIDTH // 2]

    def finish(self) -> None:
        while self._jobs:
            self.run_slice()

    def _after_edges(self, now: Millis, edges: list[Edge]) -> Iterator[None]:
        context, stories = self._context, list(self._stories)
        self._waiting.popleft()
        if edges[0].at - self._last_edge >= model.SAME_TOUCH_MS:
            for story in self._stories[:4]:
                resting = not story.wrong or (context.still and (story is stories[0] or not story.extra))
                if resting and not story.spell and story.rank < stories[0].rank + 4:
                    stories.append(rearranging.begun(story, edges[0].at))
        context.now, context.still = now, 0
        for story in self._stories:
            for woken in waking.by_edges(story, edges, context) if story.rivals and not story.spell else ():
                if woken:
                    woken.weigh(now)
                    stories.append(woken)
                yield None
        for edge in edges:
            for switches in self._sides.values():
                switches.note(edge)
            for story in stories:
                if story.spell:
                    rearranging.feel(story, edge)
                else:
                    touches.feel(story, edge, context)
            self._last_edge = max(self._last_edge, edge.at)
        yield from self._advance(stories)

    def _advance(self, stories: list[Story], first: Iterable[Story | None] = ()) -> Iterator[None]:
        """`first` are proposals to begin with."""
        context = self._context
        self._best = self._best_play = self._best_fit = context.limit = inf
        self._pool, self._queue = {}, []
        for story in stories:
            story.focus = chess.BB_ALL
            story.weigh(context.now)
            if self._admit(story) and (story.wrong or story.spell or story.touches or not story.line.number):
                heappush(self._queue, (story.rank, False, -len(self._queue), story))
        # Each None is one step of work. Weighing the stories and pruning the pool count by their size.
        yield from repeat(None, len(stories) // 3)
        yield from self._try(first)
        yield from islice(self._extend(), MOST_WORK)
        yield from repeat(None, len(self._pool) // 2)
        if self._is_overtaken():
            for *_, story in self._queue:
                story.skipped = not story.spell and may_hide_events(story, 0) and self._is_near(story)
        else:
            self._tried_until = self._last_edge
            for story in stories:
                story.skipped = False
        yield from self._prune()
        self._pool = {}

    def _try(self, proposals: Iterable[Story | None]) -> Iterator[None]:
        for new in proposals:
            if new:
                new.weigh(self._context.now)
                if self._admit(new) and (new.wrong or new.touches) and not new.spell:
                    heappush(self._queue, (new.rank, False, next(self._order), new))
            yield None
            while self._overrun:
                self._overrun -= 1
                yield None

    def _is_overtaken(self) -> bool:
        return bool(self._waiting) and self._waiting[0] - self._last_edge < OVERTAKEN_MS

    def _extend(self) -> Iterator[None]:
        context, queue = self._context, self._queue
        while queue and not self._is_overtaken():
            _, guessing, _, story = heappop(queue)
            if (story.rank - story.claimable > context.limit and not story.skipped) or (
                (guessing or not story.touches) and self._pool.get(story.future) is not story
            ):
                continue
            if guessing:
                proposals = self._guesses(story)
            elif story.spell:
                proposals = self._proposer.ends(story)
            else:
                proposals = self._proposer.felt(story)
                if may_hide_events(story, context.still):
                    heappush(queue, (story.rank + 1000, True, next(self._order), story))
            yield from self._try(proposals)
            yield None

    def _is_near(self, story: Story) -> bool:
        return story.skipped or story.best_case(self._tried_until) <= self._best_play + GUESS_BEAM

    def _guesses(self, story: Story) -> Iterator[Story | None]:
        """The events that the switches did not plainly show."""
        tried = story.wrong, story.touches, bool(self._context.still)
        explained = story.plain and story.extra and self._best_fit < story.rank
        if self._is_near(story) and tried != story.tried and (story.skipped or not explained):
            yield from self._proposer.unfelt(story, lambda: self._best_fit)
            story.tried = tried

    def _admit(self, story: Story) -> bool:
        """Offer a story to the beam.

        True if it is the cheapest of those that later edges cannot tell apart.
        """
        limit = self._context.limit
        if (
            story.rank > limit
            and not (story.spell or story.skipped)
            and story.best_case(self._tried_until) > limit
        ):
            return False
        future = story.future
        other = self._pool.get(future)
        if other:
            host, loser = (story, other) if story.rank < other.rank else (other, story)
            if host.line.key != loser.line.key or (loser.rivals and loser.rivals is not host.rivals):
                self._overrun += len(list(rivals.fold(host, [loser])))
            if host is other:
                return False
        self._pool[future] = story
        # `_best_fit` is the highest of the three, so a story of play that does not beat it changes none.
        if story.rank < (self._best if story.spell else self._best_fit):
            self._note_best(story)
        return True

    def _note_best(self, story: Story) -> None:
        self._best = min(self._best, story.rank)
        if not story.spell:
            self._best_play = min(self._best_play, story.rank)
            self._context.guess_limit = self._best_play + GUESS_BEAM
            if not (story.objected or story.extra):
                self._best_fit = story.rank
        self._context.limit = min(self._best_play + BEAM, self._best + LOST)

    def _awaits_its_turn(self, story: Story) -> bool:
        """Whether a move that there was no time to try could yet bring it back into the beam."""
        return story.skipped or (
            story.focus == chess.BB_ALL and story.best_case(self._tried_until) <= self._context.limit
        )

    def _prune(self) -> Iterator[None]:
        kept: list[Story] = []
        groups: dict[Hashable, list[Story]] = {}
        ranked, spells = sorted(self._pool.values(), key=_rank), 0
        for story in ranked:
            if story.spell:
                spells += 1
                near = spells <= MOST_SPELLS and story.rank <= self._best_play + SPELL_BEAM
                if not (story.line.number or story.spell.awaited):
                    near = rearranging.keeps_no_game(ranked[0], near=near)
                if near and story.rank <= self._best + LOST:
                    kept.append(story)
            elif story.rank <= self._context.limit or self._awaits_its_turn(story):
                group = groups.setdefault(_present(story), [])
                if group and not group[0].line.position.differing(story.line.position) & story.wrong:
                    group.append(story)
                elif len(kept) < WIDTH:
                    kept.append(story)
                    group += [] if group else [story]
        for group in groups.values():
            if len(group) > 1:
                yield from rivals.fold(group[0], group[1:])
        self._stories = kept


def _present(story: Story) -> Hashable:
    """A key that is equal for stories that differ only in unfelt landings and unseen captures."""
    line = story.line
    last = line.step and (-1 if line.hidden else line.step.target)
    return line.number, last, line.start, story.switches, story.spare, story.objected, story.wrong, story.owed
