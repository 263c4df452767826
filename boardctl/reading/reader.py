"""Switch scans in, a report of the game out. `states.py` has the state machine that this drives."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

import chess

from boardctl.basics import Millis
from boardctl.reading import corrections, tuning
from boardctl.reading.assessment import Assessment
from boardctl.reading.candidate import Constraints
from boardctl.reading.gap import Gap
from boardctl.reading.hypothesis import Hypothesis
from boardctl.reading.mix_ups import differing
from boardctl.reading.ply import Ply, Sight, Step
from boardctl.reading.report import Expectation, Report, TimedMove
from boardctl.reading.reporter import Reporter
from boardctl.reading.search import Search
from boardctl.reading.setup import Setup
from boardctl.reading.shown_history import ShownHistory
from boardctl.reading.states import ReaderState, StateMachine, Trigger
from boardctl.reading.stillness import Stillness
from boardctl.reading.switches import Debouncer, Edge, Sides, SwitchHistory
from boardctl.rules.squares import Orientation


class Reader:
    """Reads a game from the position after `history`, which takebacks by hand may undo.

    `switches` and the other sets of squares are as wired. `ignored` switches are never believed; `broken`
    ones, found in an earlier game, are believed again once they change; `stale` squares hold a wrong piece.
    White may sit at any of the `orientations`. With `catch_up`, moves may have been made before the first
    scan. Call `tick` at `wake`, and read `report` after any call.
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
        stale: chess.Bitboard = 0,
        rivals: Sequence[Sequence[chess.Move]] = (),
        catch_up: bool = False,
    ) -> None:
        ply = Ply.first(start)
        for timed in history:
            sight = Sight.INFERRED if timed.inferred else Sight.SEEN
            ply = ply.then(Step(ply.board, timed.move, timed.illegal), timed.landed, timed.landed, sight)
        self._machine = StateMachine(now)
        self._ignored = ignored
        self._debouncer = Debouncer(switches & ~ignored)
        self._stillness = Stillness(now)
        self._sides = Sides({orientations[0]: SwitchHistory(orientations[0], switches, ignored)})
        sides = [self._sides[one] for one in orientations]
        wanted = [Hypothesis(ply, side, 0, side.game(broken & ~ignored)) for side in sides]
        self._expected = expected or Expectation()
        self._search = Search(wanted, self._sides, Constraints(start.chess960), now)
        self._search.constrain(self._expected)
        may_stand = self._expected.illegal_may_stand
        others = [corrections.stored_line(ply, line, now, may_stand=may_stand) for line in rivals]
        objected = [one for one in map(wanted[0].at, others) if not (one.ply.accepted or one.wrong)]
        rival_plies = [one for one in others if one.accepted] + [one.ply for one in objected]
        for one in objected:
            stale |= one.side.wired(differing(ply.board, one.ply.board) & ply.occupied)
        self._setup = Setup(wanted, rival_plies, stale & switches & ~(ignored | broken))
        self._assessment = Assessment(self._search, self._machine, self._stillness, now)
        self._reporter = Reporter(self._search, self._assessment, tuple(history))
        self._gap: Gap | None = None
        self._last_change: chess.Bitboard = 0
        self._report: Report | None = None
        self._may_turn = 0, True  # for the ply with that key
        if objected:
            # An illegal move is still on the board. The players may put it back, or play on.
            self._search.begin([wanted[0].costing(tuning.SHOWN_LAG), *objected], now)
            self._machine.fire(Trigger.NEARLY_ARRANGED, now)
        else:
            if catch_up and not self._setup.stands:
                self._open_gap([*wanted, *corrections.played_on(map(wanted[0].at, others))], now)
            self._consider_trial(now)
        self._update(now)

    @property
    def state(self) -> ReaderState:
        return self._machine.state

    @property
    def wake(self) -> Millis | None:
        due = min(self._assessment.due, self._debouncer.wake, self._gap.wake if self._gap else inf)
        return None if due == inf or self._expected.blind else due

    @property
    def report(self) -> Report:
        self._report = self._report or self._reporter.report(
            self.state, self._expected, self._setup, self._gap
        )
        return self._report

    def scan(self, now: Millis, switches: int) -> None:
        while (due := self.wake) is not None and due <= now:
            self.tick(due)
        self._debouncer.scan(now, switches & ~self._ignored)

    def scan_after_gap(self, now: Millis, switches: int, lasted: Millis) -> None:
        """The first scan after a loss of the switches."""
        if edges := self._debouncer.settle(inf):
            self._take(edges)
        search, switches = self._search, switches & ~self._ignored
        changed = search.shown.side.wired(search.shown.side.closed) ^ switches
        few = changed.bit_count() < (tuning.BUSY_SQUARES if lasted <= tuning.BRIEF_MS else 2)
        self._stillness.restart(now)
        if few or self.state.arranging or self.state is ReaderState.SIGNALLED:
            if few and changed and lasted > tuning.BRIEF_MS:
                self._assessment.doubts.left_unwatched()
            self._debouncer.scan(now, switches)
            self._update(now)
            return
        before = [search.shown, *(one for one in self._assessment.rivals if one.ply.accepted)]
        before += corrections.played_on(corrections.standing_illegal(search))
        if (last := search.shown.ply).parent and now - lasted - last.landed < tuning.RELEASED_MS:
            before.append(search.shown.at(last.parent).costing(search.shown.cost + tuning.TAKEBACK))
        self._debouncer = Debouncer(switches)
        for side in self._sides.values():
            side.forget(switches)
        search.idle(now, changed)
        self._setup = Setup([search.shown], [one.ply for one in self._assessment.rivals if one.ply.accepted])
        self._assessment.mistake = self._assessment.question = None
        self._machine.fire(Trigger.MOVED_UNSEEN, now)
        self._open_gap(before, now)
        self._update(now)

    def tick(self, now: Millis) -> None:
        if edges := self._debouncer.settle(now):
            self._take(edges)
        elif self._gap and self._gap.wake <= now:
            if not self._catch_up(self._gap, now):
                return
        elif self._assessment.due > now:
            return
        elif self._stillness.next_pause <= now:
            self._stillness.pauses += 1
            self._pause(now)
        self._update(now)

    def expect(self, now: Millis, expectation: Expectation) -> None:
        if expectation == self._expected:
            return
        before, self._expected, self._report = self._expected, expectation, None
        if expectation.rules == before.rules:
            return
        self._search.constrain(expectation)
        if self.state.searching:
            # What was not allowed a moment ago may be the very move that is now called for.
            self._search.keep_only(lambda one: one.ply.accepted)
            self._search.advance(now, still=self._stillness.pauses > 0)
            self._update(now)

    def promote(self, now: Millis, piece_type: chess.PieceType) -> bool:
        """The players chose this piece for the latest promotion. False if there is none that it fits."""
        chosen = not self.state.arranging and corrections.promote(self._search, piece_type, now)
        if chosen:
            self._update(now)
        return chosen

    def answer(self, now: Millis, move: chess.Move) -> None:
        """The players chose this candidate of the open question, or say that it was just made unseen."""
        search, asked = self._search, self._assessment.question
        number = asked.ply if asked and move in asked.candidates else search.shown.ply.number + 1
        corrections.answer(search, number, move, now)
        self._assessment.question = None
        self._update(now)

    def let_stand(self, now: Millis) -> None:
        corrections.let_stand(self._search, now)
        self._assessment.mistake = None
        self._update(now)

    def may_turn(self) -> bool:
        shown = self._search.shown
        if self._may_turn[0] != shown.ply.key:
            # No further move makes a line possible from the other side.
            ruled_out = shown.ply.parent and self._may_turn == (shown.ply.parent.key, False)
            early = shown.ply.number <= tuning.REREAD_PLIES and not ruled_out
            self._may_turn = shown.ply.key, early and bool(corrections.from_other_side(shown, self._sides))
        return self._may_turn[1]

    def turn(self, now: Millis) -> None:
        """White sits on the other side."""
        search = self._search
        search.begin(corrections.from_other_side(search.shown, self._sides), now)
        self._assessment.history = ShownHistory(search.shown.ply, search.shown.side, now)
        self._stillness.restart(now)
        self._update(now)

    def proceed(self, now: Millis) -> None:
        """End the arranging, and play around the switches that disagree."""
        self._setup.start_search(self._search, now)
        self._search.show(next(one for one in self._search.hypotheses if not one.wrong))
        self._machine.fire(Trigger.ARRANGED, now)
        self._update(now)

    def leave_out_clearing(self, now: Millis) -> None:
        if not self.state.arranging:
            self._assessment.leave_out_clearing(now)
            self._report = None

    def _take(self, edges: list[Edge]) -> None:
        search, changed = self._search, 0
        at = max([edge.at for edge in edges])
        for edge in edges:
            for side in self._sides.values():
                side.note(edge)
            changed |= (not edge.faint) << edge.square
        if changed:
            self._assessment.note_edge(at, changed)
            if self._gap:
                self._gap.edges += 1
        if self.state.arranging:
            self._setup.note(at, changed)
        if not self.state.searching:
            search.idle(at, changed)
            return
        if not search.constraints.takebacks:
            corrections.forbid_takeback(search)
        search.advance(at, changed)
        if self._assessment.question and changed and changed == self._last_change:
            corrections.answer_by_touch(search, self._assessment.question, changed, at)
        self._last_change = changed or self._last_change

    def _pause(self, now: Millis) -> None:
        """The board has stood still for the next of STILL_MS."""
        long = self._stillness.paused_for >= tuning.LONG_PAUSE_MS
        if self._gap and self._stillness.pauses == 1:
            explained = any(one.ply.accepted and not one.extra for one in self._search.hypotheses)
            if self.state.arranging or not explained:
                self._gap.retry(now)
        if self.state.searching:
            if self._search.shown.missing.bit_count() > tuning.MOST_IN_HAND:
                self._search.shown.side.note_falls()
            if self._assessment.mistake and long:
                self._assessment.history.halted(now)
            self._search.advance(now, still=True)
        elif self.state.arranging:
            self._consider_trial(now)
        elif long:
            self._assessment.resume_if_near(now)
        if not self.state.arranging:
            self._assessment.look_back(now)

    def _open_gap(self, before: list[Hypothesis], now: Millis) -> None:
        cheapest = min(one.cost for one in before)
        self._gap = Gap([one.costing(one.cost - cheapest) for one in before], self._sides, now)
        self._assessment.doubts.unwatched(self._setup.nearest)

    def _catch_up(self, gap: Gap, now: Millis) -> bool:
        """Work on the moves that were made during the gap. Whether that has changed anything."""
        search, found = self._search, gap.run(self._search.constraints, now)
        if not found:
            return gap.fits_new_game or gap.wake == inf
        self._assessment.doubts.caught_up(found)
        found = found[: tuning.CATCH_UP_LINES]
        cost = search.hypotheses[0].cost - found[0].cost
        lines = [Hypothesis(one.ply, one.root.side, cost + one.cost, one.root.broken) for one in found]
        if self.state.arranging and found[0].evident and not gap.fits_new_game:
            search.begin(lines, now)
            search.advance(now)
            self._machine.fire(Trigger.ARRANGED, now)
        elif self.state is ReaderState.ARRANGING:
            # Pieces are only missing, so they may have been knocked off. The next move will show.
            search.begin([self._setup.nearest.costing(cost + found[0].cost), *lines], now)
            search.show(search.hypotheses[0])
            self._machine.fire(Trigger.NEARLY_ARRANGED, now)
        elif self.state.searching:
            fits = any(
                ply.sight is Sight.INFERRED for ply in search.shown.ply.since(found[0].root.ply.number)
            )
            search.add([one.costing(one.cost + (0 if fits else tuning.UNSEEN_CAPTURE)) for one in lines], now)
        return True

    def _consider_trial(self, now: Millis) -> None:
        if self._setup.nearly_stands(odds=self._expected.odds):
            self._setup.start_search(self._search, now)
            self._machine.fire(Trigger.NEARLY_ARRANGED, now)

    def _update(self, now: Millis) -> None:
        """Decide what the players are shown, and when to look again."""
        self._assessment.due, self._report = inf, None
        if self.state.arranging:
            self._assess_setup(now)
        if not self.state.arranging:
            self._assessment.run(now)

    def _assess_setup(self, now: Millis) -> None:
        if self._setup.stands:
            self._setup.start_search(self._search, now)
            self._gap = None
            self._machine.fire(Trigger.ARRANGED, now)
            return
        self._assessment.wake_at(self._stillness.next_pause, now)
        if self.state is ReaderState.ON_TRIAL:
            best = self._search.hypotheses[0]
            ends = self._setup.trial_ends(best, self._stillness.since)
            self._assessment.wake_at(ends, now)
            if ends <= now:
                self._search.show(best)
                self._machine.fire(Trigger.ARRANGED, now)
            elif min(one.wrong.bit_count() for one in self._search.hypotheses) > tuning.MOST_IN_HAND + 1:
                self._machine.fire(Trigger.DISORDER, now)
