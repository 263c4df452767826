"""After each change to the search: which hypothesis is shown, what is said of it, and when to look again."""

from __future__ import annotations

from math import inf

import chess

from boardctl.basics import Millis
from boardctl.reading import corrections, gestures, rewind, show_policy, tuning
from boardctl.reading.doubts import Doubts
from boardctl.reading.hypothesis import Hypothesis
from boardctl.reading.report import Mistake, Question
from boardctl.reading.search import Search
from boardctl.reading.shown_history import ShownHistory
from boardctl.reading.states import StateMachine, Trigger
from boardctl.reading.stillness import Stillness


class Assessment:
    def __init__(self, search: Search, machine: StateMachine, stillness: Stillness, now: Millis) -> None:
        self._search, self._machine, self._stillness = search, machine, stillness
        self._rewinds = rewind.Rewinds(search.shown)
        self._about_to_show = False
        self._fitted = False  # every switch agreed with the line shown, at the last look
        self.due: Millis = inf
        self.history, self.doubts = ShownHistory(search.shown.ply, search.shown.side, now), Doubts()
        self.clearing = False
        self.rivals: list[Hypothesis] = []
        self.signal: str | None = None
        self.mistake: Mistake | None = None
        self.question: Question | None = None
        self.taken_back_at: Millis | None = None

    def wake_at(self, moment: Millis, now: Millis) -> None:
        if now < moment < self.due:
            self.due = moment

    def note_edge(self, at: Millis, changed: chess.Bitboard) -> None:
        """Those wired squares have changed, and the search has yet to take that in."""
        if self._fitted and (lasted := at - self._stillness.since) >= tuning.FAST_PACE_MS:
            shown = self._search.shown
            self._rewinds.note_rest(shown, lasted)
            if shown.rewound:
                self._search.keep_only(lambda one: not rewind.is_superseded(one, shown))
        self.doubts.opened(changed, at - self._stillness.since)
        self._stillness.restart(at)
        self.history.disturbed(at)

    def look_back(self, now: Millis) -> None:
        """The board is still. Let the earlier positions that it fits compete."""
        search = self._search
        if search.constraints.takebacks:
            search.add(self._rewinds.earlier_positions(search.hypotheses, search.shown), now)

    def run(self, now: Millis) -> None:
        search = self._search
        if not self._machine.state.searching:
            restored = (one for one in search.hypotheses if one.ply.accepted and not one.wrong)
            if found := next(restored, None):
                self._show(found)
                search.restart(search.hypotheses, found, now)
                self._machine.fire(Trigger.RESTORED, now)
            elif now - self._machine.entered < tuning.GLITCH_MS and not self.signal:
                self.resume_if_near(now)
        if named := self.doubts.put_right(search.shown):
            search.restart([], named, now)
        best = search.hypotheses[0]
        out_of_order = best.undone_out_of_order or not best.ply.accepted
        if out_of_order or self.mistake or search.shown.extra.bit_count() > 1:
            self.history.strayed = True
        if self._machine.state.searching:
            self._show_cheapest(now)
        shown = search.shown
        agrees = not shown.wrong or (not shown.extra and shown.wrong == shown.stale(2))
        if agrees:
            self.signal = self.mistake = None
            self.clearing = False
            if not self._stillness.pauses and self._rewinds.may_be_misread(shown):
                self.wake_at(self._stillness.next_pause, now)
        else:
            self.wake_at(self._stillness.next_pause, now)
            if signal := gestures.kings_signal(shown, self.history):
                self._assess_signal(signal, now)
            else:
                self._assess_disagreement(now)
            agrees = signal is not None
        shown, self._fitted = search.shown, not search.shown.wrong
        self.history.shown(shown.ply, shown.side, self.signal, self._stillness.since, agrees=agrees)
        objects = bool(self.mistake or self.clearing)
        self.doubts.follow(shown, self._stillness.paused_for, objects=objects, fits=agrees)
        self._assess_question(now)

    def _show_cheapest(self, now: Millis) -> None:
        search = self._search
        new, look_again = show_policy.to_show(search.hypotheses, search.shown, self._stillness.since, now)
        self.wake_at(look_again, now)
        best = search.hypotheses[0]
        self._about_to_show = (
            look_again < inf and not best.wrong and best.ply.number > search.shown.ply.number
        )
        if new is search.shown and self._stillness.pauses:
            new = show_policy.before_slide(search.hypotheses, new) or new
        self._show(new)

    def _show(self, new: Hypothesis) -> None:
        old = self._search.shown
        self._search.show(new)
        if new.ply.key != old.ply.key:
            self.mistake = None
            if new.rewound:
                self.history.rewinding()
            if new.rewound or (new.ply.number < old.ply.number and show_policy.undone_by_hand(old, new)):
                self.taken_back_at = self._stillness.since
                self._search.forget_promotions(after=new.ply.number)

    def _assess_signal(self, signal: gestures.Signal, now: Millis) -> None:
        counts_at = self._stillness.since + signal.wait
        self.wake_at(counts_at, now)
        if counts_at <= now:
            self.signal, self.mistake = signal.result, None
            search, number = self._search, signal.game.ply.number
            search.restart([one for one in search.hypotheses if one.ply.number == number], signal.game, now)
            self._machine.fire(Trigger.KINGS_IN_CENTRE, now)

    def _assess_disagreement(self, now: Millis) -> None:
        search, stillness, shown = self._search, self._stillness, self._search.shown
        if self._machine.state.searching and search.hypotheses[0].in_disorder:
            self._machine.fire(Trigger.DISORDER, now)
        if not self._machine.state.searching:
            if shown.in_disorder and not self.clearing:
                self.wake_at(self._machine.entered + tuning.GLITCH_MS, now)
                self.clearing = now >= self._machine.entered + tuning.GLITCH_MS
            if self.clearing and shown.swept:
                self.leave_out_clearing(now)
        elif stillness.pauses:
            self.clearing |= shown.missing.bit_count() > tuning.MOST_IN_HAND + shown.extra.bit_count()
            found = (
                None
                if self._about_to_show
                else show_policy.mistake(shown, stillness.paused_for, self.doubts.squares)
            )
            # Putting a mistake right passes through positions that would be misnamed.
            if found and (not self.mistake or (found.attempt and shown.extra)):
                self.mistake = found
                if found.attempt and not shown.extra:
                    corrections.name_capture(search, found.attempt, now)

    def _assess_question(self, now: Millis) -> None:
        search = self._search
        rivals = search.rivals() if len(search.hypotheses) > 1 and self._machine.state.searching else []
        asked = show_policy.question(search.shown, rivals) if rivals else None
        self.rivals = rivals
        if asked and not (self.question and self.question.ply == asked.ply):
            # The next edge usually settles it, and a piece in the air is usually just being thought about.
            ask_at = self._stillness.since + (tuning.STILL_MS[-1] if search.shown.wrong else tuning.PAUSE_MS)
            self.wake_at(ask_at, now)
            asked = asked if ask_at <= now else None
        self.question = asked

    def resume_if_near(self, now: Millis) -> None:
        """Play may have gone on before every piece was seen back in its place."""
        search = self._search
        hypotheses, shown = search.hypotheses, search.shown
        if shown.wrong.bit_count() > tuning.RESTORED_SQUARES or shown.swept:
            return
        if gestures.kings_signal(shown, self.history):
            return
        search.restart(hypotheses, shown, now)
        search.advance(now)
        if self.signal and search.hypotheses[0].wrong:
            search.restart(hypotheses, shown, now)
        else:
            self._machine.fire(Trigger.RESTORED, now)

    def leave_out_clearing(self, now: Millis) -> None:
        """The pieces are being put away, so go back to before whatever they seemed to do on the way."""
        search, before = self._search, self.history.before_clearing()
        if before.ply.key != search.shown.ply.key:
            shown = search.shown if before.side is search.shown.side else search.shown.seen_from(before.side)
            search.restart(search.hypotheses, shown.at(before.ply), now)
        self.signal = before.signal
        self.history = ShownHistory(before.ply, search.shown.side, now, before.signal)
