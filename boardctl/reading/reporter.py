"""Builds the report from the reader's parts."""

from __future__ import annotations

from math import inf

from boardctl.reading import corrections, show_policy
from boardctl.reading.assessment import Assessment
from boardctl.reading.gap import Gap
from boardctl.reading.report import Expectation, Guess, Report, TimedMove
from boardctl.reading.search import Search
from boardctl.reading.setup import Setup
from boardctl.reading.states import ReaderState


class Reporter:
    def __init__(self, search: Search, assessment: Assessment, history: tuple[TimedMove, ...]) -> None:
        """`history` holds the moves of the line that is shown."""
        self._search, self._assessment = search, assessment
        self._moves, self._moves_of = history, search.shown.ply
        self._start = search.shown.ply.start

    def report(self, state: ReaderState, expected: Expectation, setup: Setup, gap: Gap | None) -> Report:
        assessment = self._assessment
        arranging, final = state.arranging, expected.final
        shown = setup.nearest if arranging else self._search.shown
        ply, side = shown.ply, shown.side
        if ply is not self._moves_of:
            self._moves, self._moves_of = ply.timed_moves(self._moves_of, self._moves), ply
        playing = state is ReaderState.FOLLOWING
        wrong, moved_on = shown.wrong, final not in (None, ply.occupied)
        if final and moved_on:
            wrong = final ^ side.closed if assessment.clearing else 0
        lifted, capture_since = show_policy.piece_in_hand(shown) if playing and not moved_on else (None, None)
        # A switch is named once no other hypothesis is left that would clear it.
        broken = 0 if playing and assessment.rivals and shown.suspicious() else shown.broken
        best, asked = self._search.hypotheses[0], assessment.rivals if assessment.question else []
        rivals = setup.rivals if arranging else [one.ply for one in asked if one.ply.accepted]
        if assessment.mistake and not (arranging or final):
            rivals = [*rivals, *corrections.objected_line(self._search)]
        fits = assessment.signal is not None or not (shown.wrong or assessment.rivals)
        return Report(
            moves=self._moves,
            **side.orientation._asdict(),
            missing=wrong & ~side.closed,
            extra=wrong & side.closed | (side.game(setup.stale) if arranging else 0),
            arranging=arranging,
            lifted=lifted,
            unfinished=bool(shown.unfinished_squares) and not moved_on,
            mistake=corrections.with_remedies(assessment.mistake, self._search)
            if assessment.mistake and not final
            else None,
            question=None if moved_on else assessment.question,
            guesses=tuple(
                Guess(one.ply, tuple(move for move in one.candidates if move != ply.back_to(one.ply).move))
                for one in filter(None, [assessment.question])
                if one.ply <= ply.number
            ),
            capture_since=capture_since,
            taken_back_at=assessment.taken_back_at,
            signal=assessment.signal,
            clearing=assessment.clearing,
            strayed=bool(shown.wrong or (assessment.history.may_be_clearing and not arranging)),
            fen="" if ply.start is self._start or ply.start == self._start else ply.start.fen(),
            doubtful=0 if final else assessment.doubts.squares & (side.closed | shown.broken) & ply.occupied,
            doubts_raised=assessment.doubts.raised,
            half_made=bool(ply.step and shown.unfinished_squares & ply.step.squares),
            played_on=playing and best.ply.number + 1 == best.ply.stands_at,
            rivals=tuple(tuple(one.move for one in rival.since(0)) for rival in rivals),
            catching_up=arranging and bool(gap and gap.wake < inf and not gap.edges),
            fits_new_game=bool(gap and gap.fits_new_game),
            dead=side.wired(broken & ~side.closed),
            stuck=side.wired(broken & side.closed),
            in_step=fits and not arranging and not expected.blind,
        )
