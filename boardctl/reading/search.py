"""The beam search over hypotheses.

Whenever the switches change, or have stood still for a while, every hypothesis pays for the squares that
disagreed with it since the last time. Each is then extended by the moves and the takeback that the board
allows, and so are those extensions. The most costly are dropped.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from heapq import heapify, heappop, heappush
from itertools import chain
from operator import attrgetter

import chess

from boardctl.basics import Millis
from boardctl.reading import inferred_moves, observed_moves, tuning
from boardctl.reading.candidate import Constraints, accept
from boardctl.reading.hypothesis import Hypothesis
from boardctl.reading.ply import Ply, Sight
from boardctl.reading.report import Expectation
from boardctl.reading.starts import Starts
from boardctl.reading.switches import Sides
from boardctl.reading.takebacks import taken_back

_rank = attrgetter("rank")


class Search:
    """Others read its fields, and change them only through its methods."""

    def __init__(
        self, hypotheses: list[Hypothesis], sides: Sides, constraints: Constraints, now: Millis
    ) -> None:
        self.constraints = constraints
        self.hypotheses = sorted(hypotheses, key=_rank)  # the cheapest first
        self.shown = self.hypotheses[0]  # what the players see; it is never dropped
        self._starts = Starts(sides)
        self._paid_until = now
        self._changed: chess.Bitboard = 0  # the latest edges, as wired
        self._called: tuple[chess.Move, ...] = ()  # the line that a partner calls for

    def begin(self, hypotheses: list[Hypothesis], now: Millis) -> None:
        """Start afresh, with a hypothesis for each side that White may sit on. The first is shown."""
        self.restart(hypotheses, hypotheses[0], now)
        self._starts.seats = tuple(dict.fromkeys(one.side for one in hypotheses))

    def constrain(self, expectation: Expectation) -> None:
        self.constraints = replace(
            self.constraints,
            takebacks=expectation.takebacks,
            guided=expectation.guided,
            binding=expectation.binding,
            illegal_may_stand=expectation.illegal_may_stand,
            odds=expectation.odds,
        )
        self._called = expectation.line
        self._follow_called_line()

    def choose_promotion(self, number: int, piece_type: chess.PieceType) -> None:
        self.constraints.promotions[number] = piece_type

    def forget_promotions(self, *, after: int) -> None:
        kept = {number: piece for number, piece in self.constraints.promotions.items() if number <= after}
        self.constraints = replace(self.constraints, promotions=kept)

    def keep_only(self, wanted: Callable[[Hypothesis], bool]) -> None:
        self.hypotheses = list(filter(wanted, self.hypotheses))

    def show(self, hypothesis: Hypothesis) -> None:
        before, self.shown = self.shown, hypothesis
        if hypothesis.ply.key != before.ply.key:
            self._follow_called_line()
            if hypothesis.ply.stands_at:
                hypothesis.ply.let_stand()  # so that taking back the replies does not renew the objection

    def add(self, hypotheses: Iterable[Hypothesis], now: Millis) -> None:
        """Let these compete with the others."""
        pool: dict[Hashable, Hypothesis] = {one.key: one for one in self.hypotheses}
        new = [one for one in hypotheses if _is_cheaper(one, pool)]
        if new:
            pool |= {one.key: one for one in sorted(new, key=_rank, reverse=True)}
            self._extend(pool, [pool[one.key] for one in new], now, still=False)
            self._prune(pool, pool[self.shown.key])

    def _follow_called_line(self) -> None:
        if line := self._called or self.constraints.line:
            played = tuple(ply.move for ply in self.shown.ply.since(0))
            on_it = line[: len(played)] == played[: len(line)]
            self.constraints = replace(self.constraints, line=self._called if on_it else ())

    def restart(self, hypotheses: Iterable[Hypothesis], shown: Hypothesis, now: Millis) -> None:
        """Go on from these hypotheses, whatever the switches have done since they were made."""
        self.shown = shown.costing(shown.cost)
        others = [one.costing(one.cost) for one in hypotheses if one.key != shown.key]
        self.hypotheses = sorted([self.shown, *others], key=_rank)
        self._paid_until = now

    def idle(self, now: Millis, changed: chess.Bitboard) -> None:
        """Take in a change without reading anything into it, or charging for it."""
        carried = {one: one.carried(now, 0, one.side.game(changed)) for one in self.hypotheses}
        self.hypotheses, self.shown = sorted(carried.values(), key=_rank), carried[self.shown]
        self._paid_until = now

    def advance(self, now: Millis, changed: chess.Bitboard = 0, *, still: bool = False) -> None:
        """Take in a change of the wired squares `changed`, which the sides have noted already."""
        stood = max(0.0, now - self._paid_until)
        self._paid_until, self._changed = self._paid_until + stood, changed
        charge = stood / (stood + tuning.HALF_CHARGE_MS)
        pool: dict[Hashable, Hypothesis] = {}
        shown = self.shown
        for old in self.hypotheses:
            new = old.carried(now, charge, old.side.game(changed))
            if new.wrong and new.ply.number >= tuning.BLAME_PLIES:
                new = new.with_switches_blamed()
            if old is self.shown:
                shown = new
            if _is_cheaper(new, pool):
                pool[new.key] = new
        self._extend(pool, list(pool.values()), now, still)
        self._prune(pool, pool[shown.key])

    def _extend(
        self, pool: dict[Hashable, Hypothesis], first: list[Hypothesis], now: Millis, still: bool
    ) -> None:
        """The cheapest go first, so that running out of work loses only the least likely."""
        best, work = min([hypothesis.rank for hypothesis in pool.values()]), 0
        queue = [(one.cost, index, one) for index, one in enumerate(first, -len(first))]
        heapify(queue)
        while queue and work < tuning.MOST_WORK:
            hypothesis = heappop(queue)[2]
            if pool[hypothesis.key] is not hypothesis or hypothesis.cost > best + tuning.BEAM:
                continue
            work += hypothesis.in_hand.bit_count()  # each one's moves have to be listed
            extensions = self._plain_extensions(hypothesis, now)
            if work < tuning.MOST_GUESSING and hypothesis.wrong:
                extensions = chain(extensions, self._guesses(hypothesis, now, best + tuning.BEAM, still))
            for new in extensions:
                work += 1
                # Judged by its cost alone, since a takeback looks bad until its piece is found elsewhere.
                if new and new.cost <= best + tuning.BEAM and _is_cheaper(new, pool):
                    pool[new.key] = new
                    heappush(queue, (new.cost, work, new))
                    best = min(best, new.rank)

    def _plain_extensions(self, hypothesis: Hypothesis, now: Millis) -> Iterator[Hypothesis | None]:
        constraints = self.constraints
        if not hypothesis.ply.number:
            yield from self._starts.before_first_move(hypothesis, now, odds=constraints.odds)
        elif constraints.odds and hypothesis.undo and not hypothesis.wrong:
            yield self._starts.usual(hypothesis)
        if not (hypothesis.wrong or hypothesis.blind or constraints.chess960):
            return
        for candidate in observed_moves.candidates(hypothesis, now, chess960=constraints.chess960):
            yield accept(hypothesis, constraints, candidate)
        yield taken_back(hypothesis, constraints)

    def _guesses(
        self, hypothesis: Hypothesis, now: Millis, limit: float, still: bool
    ) -> Iterator[Hypothesis | None]:
        """The extensions that need a switch to have failed, or a rule to have been broken."""
        constraints = self.constraints
        # One piece in the air needs no explaining, until the game goes on without it.
        puzzling = (
            (still and hypothesis.wrong) or hypothesis.extra or hypothesis.missing & hypothesis.ply.theirs
        )
        room = limit - hypothesis.rank + tuning.MISSING
        if puzzling and room > 0:
            for candidate in inferred_moves.candidates(hypothesis, now, room):
                yield accept(hypothesis, constraints, candidate)
            yield inferred_moves.closed_by_itself(hypothesis, now)
        # An illegal capture shows only as a blink.
        blinked = hypothesis.side.game(self._changed) & hypothesis.ply.theirs & ~hypothesis.missing
        if (puzzling or (blinked and hypothesis.in_hand)) and room > 0:
            for illegal in inferred_moves.illegal_moves(hypothesis, constraints, limit - hypothesis.cost):
                yield illegal
                fresh = hypothesis.ply.accepted and abs(hypothesis.ply.number - self.shown.ply.number) <= 1
                if fresh and constraints.odds and not constraints.guided and not illegal.extra:
                    yield from self._starts.excusing(illegal, hypothesis.cost)

    def _prune(self, pool: dict[Hashable, Hypothesis], shown: Hypothesis) -> None:
        ranked = sorted((_without_free_underpromotion(one, shown) for one in pool.values()), key=_rank)
        if not shown.wrong:
            # The pieces are back where they were before an illegal move, so it has been put right.
            number, key = shown.ply.number, shown.ply.key
            ranked = [one for one in ranked if one.ply.accepted or one.ply.back_to(number).key != key]
        best = ranked[0]
        kept = [one for one in ranked[: tuning.WIDTH] if one.rank <= best.rank + tuning.BEAM]
        if len(kept) > 1 and not kept[1].wrong:
            kept = _without_transpositions(kept)
        if shown.cost > best.cost + tuning.SHOWN_LAG and shown.mismatch_cost > best.mismatch_cost:
            kept = [one for one in kept if one is not shown]
            shown = shown.costing(best.cost + tuning.SHOWN_LAG)
        if shown not in kept:
            kept = sorted([*kept, shown], key=_rank)
        self.hypotheses, self.shown = kept, shown

    def rivals(self) -> list[Hypothesis]:
        """Other lines that explain the board as well as the one shown, and cost little more."""
        shown = self.shown
        if shown.wrong and not self.hypotheses[0].ply.accepted:
            return []
        return [
            one
            for one in self.hypotheses
            if one.rank < shown.rank + tuning.CLOSE
            and one.ply.key != shown.ply.key
            and one.mismatch_cost <= shown.mismatch_cost
            and one.side is shown.side
            and not (
                one.ply.caught_up
                and one.ply.position == shown.ply.position
                and _only_reorders(one.ply, shown.ply)
            )
            and (one.ply.start is shown.ply.start or one.ply.start == shown.ply.start)
        ]


def _only_reorders(one: Ply, other: Ply) -> bool:
    """Whether both lines' unseen moves lead to one position. Nobody need be asked about their order."""
    if not one.caught_up:
        return False
    ends = [
        next((ply.position for ply in line.backwards() if ply.sight is Sight.INFERRED), None)
        for line in (one, other)
    ]
    return ends[0] == ends[1]


def _is_cheaper(new: Hypothesis, pool: dict[Hashable, Hypothesis]) -> bool:
    return new.key not in pool or new.cost < pool[new.key].cost


def _without_free_underpromotion(one: Hypothesis, shown: Hypothesis) -> Hypothesis:
    """Only a move that stands can show that a pawn became no queen. Knocked pieces can seem to make one."""
    mine, other = one.ply, shown.ply
    if one.cost >= shown.cost or (mine.number, mine.ours, mine.theirs) != (
        other.number,
        other.ours,
        other.theirs,
    ):
        return one
    shared = mine.shared_with(other)
    pairs = [(a.move, b.move) for a, b in zip(mine.since(shared), other.since(shared), strict=True)]
    same_squares = all((a.from_square, a.to_square) == (b.from_square, b.to_square) for a, b in pairs)
    if same_squares and any(a != b and b.promotion == chess.QUEEN for a, b in pairs):
        return one.costing(shown.cost + tuning.UNDERPROMOTION)
    return one


def _without_transpositions(ranked: list[Hypothesis]) -> list[Hypothesis]:
    """Later play cannot tell apart lines that reach one position, so keep only those worth a question."""
    kept: dict[Hashable, list[Hypothesis]] = {}

    def is_close(one: Hypothesis) -> bool:
        future = one.ply.position, one.ply.accepted, one.side, one.broken
        alike = kept.setdefault(future, [])
        if any(
            one.cost >= other.cost + tuning.CLOSE or _only_reorders(one.ply, other.ply) for other in alike
        ):
            return False
        alike.append(one)
        return True

    return [one for one in ranked if one.wrong or is_close(one)]
