"""Switch scans in, a report of the game out. `docs/reading.md` explains the model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf

import chess

from boardctl.basics import Millis
from boardctl.reading import answers, model, rivals
from boardctl.reading.events import Event
from boardctl.reading.experience import NO_EXPERIENCE, Experience
from boardctl.reading.gap import Gap
from boardctl.reading.ply import Ply, Sight
from boardctl.reading.policy import STILL_MS, Policy
from boardctl.reading.propose import starts
from boardctl.reading.report import Expectation, Guess, Report, TimedMove
from boardctl.reading.reporter import Reporter
from boardctl.reading.search import SLICE_GAP_MS, Search
from boardctl.reading.story import Context, Spell, Story
from boardctl.reading.switches import Debouncer, Edge, Sides, Switches
from boardctl.rules.squares import OPENING, Orientation

_BRIEF_MS = 5000
_BUSY_SQUARES = 4  # in so brief a gap, fewer changes are read as if they had been seen
_NEARLY_SET_UP = 8  # squares; the two ways of sitting differ in 32
_KNOWN_DEAD = 4  # a switch that was dead in an earlier game counts as having missed so many landings


class Reader:
    """Reads a game from the position after `history`, which takebacks by hand may undo.

    `switches` and the other sets of squares are as wired. `ignored` switches are never believed; `broken`
    ones, found in an earlier game, are believed again once they change; `stale` squares hold a wrong piece;
    `off_switch` ones held an unfelt or a spare piece when they were last read.
    White may sit at any of the `orientations`. `guesses` and `objected` lines are those of a stored game.
    With `catch_up`, moves may have been made before the first scan.
    Call `tick` at `wake`, and read `report` after any call.
    """

    def __init__(
        self,
        start: chess.Board,
        history: Sequence[TimedMove],
        switches: int,
        now: Millis,
        *,
        orientations: Sequence[Orientation] = (Orientation(),),
        expected: Expectation | None = None,
        ignored: chess.Bitboard = 0,
        broken: chess.Bitboard = 0,
        off_switch: chess.Bitboard = 0,
        stale: chess.Bitboard = 0,
        guesses: Sequence[Guess] = (),
        objected: Sequence[Sequence[chess.Move]] = (),
        catch_up: bool = False,
        experience: Experience = NO_EXPERIENCE,
    ) -> None:
        self._ignored, self._expected = ignored, expected or Expectation()
        self._debouncer = Debouncer(switches & ~ignored)
        self._sides = Sides({orientations[0]: Switches(orientations[0], switches, ignored)})
        self._context = Context(self._expected, now, still=STILL_MS[0], chess960=start.chess960)
        self._last_edge, self._pauses = now, 0
        self._due: Millis = inf
        self._gap: Gap | None = None
        self._report: Report | None = None
        stories = [
            _awaited(start, history, self._sides[one], broken & ~ignored, off_switch, experience.faded(), now)
            for one in orientations
        ]
        # Pieces that are far from any start say nothing of where the players sit.
        seated = [
            story
            for story, one in zip(stories, orientations, strict=True)
            if one.sideways == orientations[0].sideways or story.wrong.bit_count() <= _NEARLY_SET_UP
        ]
        stories = seated + [story for story in stories if catch_up and story not in seated]
        first = min(seated, key=lambda story: story.wrong.bit_count())
        first.rivals = rivals.stored(first.line, guesses, first.switches.closed)
        others = [other for line in objected if (other := _stored_objection(first, line, now))]
        stale = first.switches.game(stale)
        for other in others:
            stale |= first.line.position.differing(other.line.position) & first.line.position.occupied
        first.spell = Spell(now, awaited=True, stale=stale & first.switches.closed & ~first.spare)
        if catch_up and first.wrong and not others:
            self._gap = Gap([first, *stories] if len(stories) > 1 else stories, self._sides, self._context)
            stories = [new for story in stories for new in answers.unwatched(story, self._context)]
        self._search = Search([*stories, *others], self._sides, orientations, self._context)
        self._policy = Policy(first, self._context)
        self._may_turn = first.line.back_to(0), True  # a line, and whether it fits the other side too
        self._reporter = Reporter(self._policy, tuple(history))
        self._update(now)

    @property
    def wake(self) -> Millis | None:
        due = self._debouncer.wake if self._debouncer.wake < self._due else self._due
        due = min(due, self._gap.wake) if self._gap else due
        return None if due == inf or self._expected.blind else due

    @property
    def report(self) -> Report:
        self._report = self._report or self._reporter.report(self._search.stories, self._expected, self._gap)
        return self._report

    def chances(self) -> tuple[float, ...]:
        """For each move of the report, the chance that it is right."""
        readings, plies = self._policy.readings, range(1, self._policy.shown.line.number + 1)
        return tuple(1 - sum(readings[ply].values()) if ply in readings else 1 for ply in plies)

    def experience(self) -> Experience:
        """For the next reader on this board."""
        return self._policy.shown.line.experience(self._policy.shown.switches.worked)

    def scan(self, now: Millis, switches: int) -> None:
        while (due := self.wake) is not None and due <= now:
            self.tick(due)
        self._debouncer.scan(now, switches & ~self._ignored)

    def scan_after_gap(self, now: Millis, switches: int, lasted: Millis) -> None:
        """The first scan after a loss of the switches."""
        if edges := self._debouncer.settle(inf):
            self._take(now, edges)
        shown, switches = self._policy.shown, switches & ~self._ignored
        changed = shown.switches.wired(shown.switches.closed) ^ switches
        self._last_edge, self._pauses = now, 0
        few = changed.bit_count() < (_BUSY_SQUARES if lasted <= _BRIEF_MS else 2)
        if few or self._policy.arranging or self._policy.signal:
            if few and changed and lasted > _BRIEF_MS:
                self._search.observe(now, answers.unchecked)
            self._debouncer.scan(now, switches)
        else:
            self._debouncer, self._context.now = Debouncer(switches), now
            self._search.finish()
            passing = list(filter(_is_passing, _likely_play(self._search.stories)))
            self._search.observe(now - lasted, lambda story: [] if _is_passing(story) else [story])
            before = _likely_play(self._search.stories)[:4] or [self._search.stories[0]]
            # The piece that had just come down may have gone on to another square.
            before += [story.after(story.event, model.RETAKE) for story in passing[:1]]
            if self._gap and self._no_move_seen:
                before += self._gap.open_stories
            self._gap = Gap(before, self._sides, self._context)
            for side in self._sides.values():
                side.jump_to(switches)
            self._search.observe(now, lambda story: answers.unwatched(story, self._context))
            self._policy.arranging, self._context.arranged = True, False
        self._update(now)

    def tick(self, now: Millis) -> None:
        if edges := self._debouncer.settle(now):
            self._take(now, edges)
        elif self._gap and self._gap.wake <= now:
            self._context.now = now
            if found := self._gap.run():
                self._search.add(now, found)
            elif self._gap.wake < inf and not self._gap.fits_new_game:
                return
        elif self._due > now:
            return
        elif self._search.busy:
            self._search.run_slice()
        elif self._next_pause <= now:
            self._pause(now)
        if self._context.still and self._search.busy:
            self._due = now + SLICE_GAP_MS  # nothing is urgent, so the players hear only the outcome
        else:
            self._update(now)

    def expect(self, now: Millis, expectation: Expectation) -> None:
        if expectation == self._expected:
            return
        before, self._expected, self._report = self._expected, expectation, None
        self._follow_called_line()
        if expectation.rules != before.rules:
            self._search.observe(now, lambda story: answers.called(story, self._context))
            self._update(now)

    def promote(self, now: Millis, piece_type: chess.PieceType) -> bool:
        """The players chose this piece for the latest promotion. False if there is none that it fits."""
        shown = self._policy.shown
        stories = [
            shown,
            *(one for one in self._search.stories if one.rank < self._search.stories[0].rank + 6),
        ]
        _, number = max(map(_latest_promotion, stories), key=lambda found: found[0])
        if self._policy.arranging or not number or not starts.promoted(shown, number, piece_type):
            return False
        self._context.promotions[number] = piece_type
        self._search.observe(now, lambda story: answers.promotion_was(story, number, piece_type))
        self._update(now, at_once=True)
        return True

    def answer(self, now: Millis, move: chess.Move) -> None:
        """The players say that this move was made: one that is in question, a guess, or the next."""
        line, asked = self._policy.shown.line, self._policy.question
        guessed = (
            one.ply for one in self._policy.guesses if move in (line.back_to(one.ply).move, *one.alternatives)
        )
        number = asked.ply if asked and move in asked.candidates else max(guessed, default=line.number + 1)
        self._search.finish()
        self._context.answered = number, move, now
        self._search.observe(
            now, lambda story: answers.move_was(story, self._context, number, move), about=number
        )
        self._policy.question = None
        self._update(now, at_once=True)

    def let_stand(self, now: Millis) -> None:
        self._search.observe(now, answers.let_stand)
        self._update(now, at_once=True)

    def confirm_pieces(self, now: Millis) -> None:
        """The players say that the unverified squares hold what is shown."""
        shown = self._policy.shown
        if squares := self._policy.unverified.squares(shown):
            self._search.observe(now, lambda story: answers.pieces_are(story, shown, squares))
            self._update(now)

    def may_turn(self) -> bool:
        shown, (tried, possible) = self._policy.shown, self._may_turn
        # If a line was impossible from the other side, so are all that go on from it.
        if shown.line.back_to(shown.line.number if possible else tried.number).key != tried.key:
            early = shown.line.number <= starts.REREAD_PLIES
            self._may_turn = shown.line, early and any(starts.from_other_side(shown, self._sides))
        return self._may_turn[1]

    def turn(self, now: Millis) -> None:
        """White sits on the other side."""
        self._search.finish()  # so that no edge is left waiting
        stories = list(starts.from_other_side(self._policy.shown, self._sides))
        self._search = Search(stories, self._sides, [stories[0].switches.orientation], self._context)
        self._update(now, at_once=True)

    def proceed(self, now: Millis) -> None:
        """End the arranging, and play around the switches that disagree."""
        self._context.arranged, self._gap = True, None
        number = self._policy.shown.line.number

        def said(story: Story) -> Iterator[Story]:
            return answers.arranged(story) if story.line.number == number else iter(())

        self._search.observe(now, said)
        self._update(now, at_once=True)

    @property
    def _next_pause(self) -> Millis:
        return self._last_edge + STILL_MS[self._pauses] if self._pauses < len(STILL_MS) else inf

    @property
    def _no_move_seen(self) -> bool:
        """Whether the game has yet to go on after a gap, so that what happened in it is open."""
        shown = self._policy.shown
        return self._policy.arranging or bool(shown.spell) or shown.line.sight is Sight.INFERRED

    def _take(self, now: Millis, edges: list[Edge]) -> None:
        if solid := [edge.at for edge in edges if not edge.faint]:
            self._last_edge, self._pauses = max(solid), 0
            if self._gap:
                self._gap.edges += 1
        self._search.observe_edges(now, edges)

    def _pause(self, now: Millis) -> None:
        self._search.observe_stillness(now, STILL_MS[self._pauses])
        self._pauses += 1
        best, shown = self._search.stories[0], self._policy.shown
        if self._pauses == 1 and not best.line.has_missed:
            self._pauses += (
                1  # the second pause is for asking, which a board that has missed nothing puts off
            )
        # A piece that was in a hand when the switches came back may have been put down since.
        misfit = best.spell or best.extra or best.objected or best.event is Event.PARK
        if self._gap and self._context.still == STILL_MS[0] and self._no_move_seen and misfit:
            self._gap.retry()
        unfelt_at_start = shown.line.position.occupied == OPENING and not shown.line.number and not best.spell
        if self._policy.arranging and self._pauses == len(STILL_MS) and unfelt_at_start:
            self.proceed(now)

    def _update(self, now: Millis, *, at_once: bool = False) -> None:
        """Decide what the players are shown, and when to look again. A button's effect is shown `at_once`."""
        policy, stories, before = self._policy, self._search.stories, self._policy.taken_back_at
        policy.run(stories, now, -inf if at_once else self._last_edge, busy=self._search.busy)
        self._report = None
        if not self._is_being_centred(now):
            self._context.asked = policy.question
        if policy.shown.line.sight is Sight.INFERRED:
            self._context.to_check |= policy.unverified.squares(policy.shown)
        else:
            self._context.to_check = 0
        if policy.taken_back_at != before:
            chosen, number = self._context.promotions, policy.shown.line.number
            self._context.promotions = {ply: piece for ply, piece in chosen.items() if ply <= number}
        if self._expected.guided:
            self._follow_called_line()
        at_rest = self._search.at_rest and not policy.shown.wrong
        self._due = min(
            policy.due, now + SLICE_GAP_MS if self._search.busy else inf if at_rest else self._next_pause
        )

    def _is_being_centred(self, now: Millis) -> bool:
        """Whether a piece that was asked about has just been lifted. Its return is then still the answer."""
        asked, switches = self._context.asked, self._policy.shown.switches
        lifted = asked.targets & ~switches.closed if asked else 0
        return now - switches.changed_at(lifted) < model.ANSWERING_MS

    def _follow_called_line(self) -> None:
        """Have the partner's called moves apply only while the game shown is the one that they answer."""
        expected = self._expected
        played = tuple(ply.move for ply in self._policy.shown.line.since(0)) if expected.line else ()
        on_it = expected.line[: len(played)] == played[: len(expected.line)]
        self._context.expected = expected if on_it else replace(expected, line=())


def _awaited(
    start: chess.Board,
    history: Sequence[TimedMove],
    switches: Switches,
    broken: int,
    off_switch: int,
    earlier: Experience,
    now: Millis,
) -> Story:
    """The story in which the pieces are on their way to the position after `history`."""
    broken, off_switch = switches.game(broken), switches.game(off_switch)
    missed = _KNOWN_DEAD * tuple(chess.scan_forward(broken & ~switches.closed))
    missed += tuple(chess.scan_forward(off_switch & ~broken & ~switches.closed))
    line = Ply.first(start, 0, missed, earlier)
    for timed in history:
        step = line.position.step(timed.move.from_square, timed.move.to_square, timed.move.promotion)
        line = line.then(step, timed.landed, timed.landed, Sight.INFERRED if timed.inferred else Sight.TOLD)
    story = Story(line, switches, cost=-line.cost, spell=Spell(now, awaited=True))
    story.unfelt, story.stuck = broken | off_switch, broken & switches.closed
    story.spare = broken | off_switch & ~line.position.occupied
    story.weigh(now)
    return story


def _likely_play(stories: Sequence[Story]) -> list[Story]:
    """The likely stories in which the game goes on, all from the same side of the table."""
    playing = [story for story in stories if not story.spell and story.rank < stories[0].rank + 4]
    return [story for story in playing if story.switches is playing[0].switches]


def _is_passing(story: Story) -> bool:
    """Whether it takes a piece that has come down to be still on its way."""
    return bool(story.extra & ~story.owed) and not story.spell and story.plain


def _stored_objection(game: Story, moves: Sequence[chess.Move], now: Millis) -> Story | None:
    """An illegal move was on the board when the game was stored. The players may put it back, or play on."""
    story = game.after(game.event, line=game.line.along(moves, now))
    story.spell, story.rivals = None, ()
    plies = story.line.since(story.line.shared_with(game.line))
    story.objected = next((ply.number for ply in plies if ply.illegal), 0)
    return story if story.objected else None


def _latest_promotion(story: Story) -> tuple[Millis, int]:
    """The latest promotion: when its pawn left, and its ply."""
    board = story.line.position.board
    if (
        held := story.missing
        & board.pawns
        & story.line.position.ours
        & (chess.BB_RANK_7 if board.turn else chess.BB_RANK_2)
    ):
        return story.switches.changed_at(held), story.line.number + 1
    return next(((ply.left, ply.number) for ply in story.line.backwards() if ply.move.promotion), (-inf, 0))
