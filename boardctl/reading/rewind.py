"""The pieces may have been put back, in any order, to a position that this game has had.

Pieces on their way back often look like moves. But one hand puts them back in one go, and seldom in turn, so
what counts is how the moves that were read differ from the lines that the board has rested on.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Hashable, Iterator
from itertools import chain
from math import inf

from boardctl.basics import Millis
from boardctl.reading import tuning
from boardctl.reading.hypothesis import Hypothesis, Undo
from boardctl.reading.ply import Ply, Sight
from boardctl.rules.squares import OPENING

_REWOUND = Undo(0, -inf, undone_out_of_order=False, rewound=True)


class Rewinds:
    def __init__(self, first: Hypothesis) -> None:
        self._rested = first  # the latest line that the board agreed with, and rested on
        self._undone: deque[Hypothesis] = deque(maxlen=tuning.UNDONE_LINES)  # earlier ones, the latest first
        self._settled_at = 0  # the ply at which any going back was last seen to be over

    def note_rest(self, shown: Hypothesis, lasted: Millis) -> None:
        before, self._rested = self._rested, shown
        fork = shown.ply.shared_with(before.ply)
        if not _same_start(before, shown):
            self._undone.clear()
        elif fork < before.ply.number and not _is_reread(before.ply, shown.ply):
            self._undone.appendleft(before)
            self._settled_at = min(self._settled_at, fork - 1)
        if shown.rewound or lasted >= shown.ply.pace:  # they think as long as they do in play
            self._settled_at = shown.ply.number

    def may_be_misread(self, shown: Hypothesis) -> bool:
        """Whether pieces that were being put back could have been read as its last few moves."""
        ply, since = shown.ply, shown.ply.number - tuning.REWIND_PLIES
        return (
            self._rested.rewound
            or ply.number < self._rested.ply.number
            or any(one.occupied == ply.occupied or _is_odd(one) for one in ply.since(since)[:-1])
            or _is_odd(ply)
            or bool(_stuck(shown))
            or shown.undone_out_of_order
            or self._in_one_go(ply)
        )

    def earlier_positions(self, hypotheses: list[Hypothesis], shown: Hypothesis) -> list[Hypothesis]:
        """Those that fit the switches, on a line that the board rested on or has plainly followed since."""
        found: dict[Hashable, Hypothesis] = {}
        for line in (*self._lines_like(shown), *self._played_since_rest(shown)):
            for ply, later in _fitting(line):
                unseen, known = _victims_not_put_back(line, ply, later), found.get(ply.position)
                cost = self._cost(hypotheses, ply, unseen) + tuning.STRAY_BLINK * unseen
                if cost < (known.cost if known else inf):
                    broken = line.side.unchanged_since(later[0].left if later else inf, line.broken)
                    found[ply.position] = Hypothesis(ply, line.side, cost, broken, undo=_REWOUND)
        # Where several fit, the latest is the likeliest.
        return [one.costing(one.cost + index) for index, one in enumerate(found.values())]

    def _lines_like(self, shown: Hypothesis) -> list[Hypothesis]:
        return [one for one in (self._rested, *self._undone) if _same_start(one, shown)]

    def _played_since_rest(self, shown: Hypothesis) -> list[Hypothesis]:
        """The line shown without its last move, if the board has had no rest in it."""
        rested, ply = self._rested, shown.ply.back_to(shown.ply.number - 1)
        if not _same_start(rested, shown):
            return [shown.at(ply)]
        odd = next(filter(_is_odd, ply.since(rested.ply.number)), None)
        ply = odd.back_to(odd.number - 1) if odd else ply
        return [rested.at(ply)] if ply.back_to(rested.ply.number).key == rested.ply.key else []

    def _cost(self, hypotheses: list[Hypothesis], ply: Ply, unseen: int) -> float:
        """It is measured against the lines that read the same switches as play."""
        best = hypotheses[0]
        if best.wrong:
            return best.cost + tuning.REWIND
        if self._rested.rewound and self._undone and ply is self._undone[0].ply and best.ply.key != ply.key:
            # The pieces are at once back where they were, so that was only an illegal move, now put right.
            return best.cost - tuning.REWIND_GAIN
        close = (one for one in hypotheses if one.rank < best.rank + tuning.CLOSE and not one.wrong)
        for other in close if best.ply.key == ply.key else [best]:
            if other.ply.landed != ply.landed and not unseen and self._is_going_back(other, ply):
                return other.cost - tuning.REWIND_GAIN
        # The next move tells the two apart, unless they are the very same position.
        alike = best.ply.position == ply.position or best.ply.landed == ply.landed
        return inf if alike else best.cost + tuning.REWIND_GAIN

    def _is_going_back(self, play: Hypothesis, ply: Ply) -> bool:
        """Whether what `play` has as moves since that ply is likelier to be pieces that were put back."""
        if self._rested.ply.back_to(play.ply.number).key == play.ply.key and not _stuck(play):
            return False  # it has read no moves, so a repetition in it was really played
        shared = play.ply.shared_with(ply)
        after = max(shared, self._settled_at, play.ply.number - tuning.ONE_GO_PLIES)
        return (
            play.undone_out_of_order
            or _assumes_a_fault(play, ply, shared)
            or self._in_one_go(play.ply)
            or any(_undoes_much(play.ply, one.ply, after) for one in self._lines_like(play))
        )

    def _in_one_go(self, ply: Ply) -> bool:
        """Whether slow players have, since they last rested, both undone and made moves, or made several."""
        rested = self._rested.ply
        fork = ply.shared_with(rested)
        made, undone = ply.since(fork), rested.since(fork)
        if not made or rested.pace <= tuning.SLOW_PACE_MS:
            return False
        if undone:
            # A piece may rest on one square, and then go on to another.
            return len(made) + len(undone) > 2 or made[0].move.from_square != undone[0].move.from_square
        # A perpetual check is played quickly too.
        return len(made) >= tuning.ONE_GO_PLIES and not any(one.board.is_check() for one in made)


def is_superseded(other: Hypothesis, rewound: Hypothesis) -> bool:
    """Whether it read the going back as moves, in a way that later play could neither show nor refute."""
    since = other.ply.since(other.ply.shared_with(rewound.ply))
    return bool(since) and (
        other.ply.position == rewound.ply.position or any(one.step and one.step.illegal for one in since)
    )


def _same_start(one: Hypothesis, other: Hypothesis) -> bool:
    start = one.ply.start
    return one.side is other.side and (start is other.ply.start or start == other.ply.start)


def _is_reread(old: Ply, new: Ply) -> bool:
    """Whether the new line has the old one's last landing too, so only corrects what led to it."""
    return any(one.landed == old.landed for one in new.since(new.shared_with(old)))


def _fitting(line: Hypothesis) -> Iterator[tuple[Ply, list[Ply]]]:
    """The positions of the line that fit the switches, the latest first, each with the plies after it."""
    side, met = line.side, set[Hashable]()
    for ply in chain(line.ply.backwards(), [line.ply.back_to(0)]):
        wrong = ((ply.ours | ply.theirs) ^ side.closed) & ~side.ignored
        if wrong & ~line.broken or not ply.accepted or ply.occupied == OPENING or ply.position in met:
            continue
        met.add(ply.position)
        later = line.ply.since(ply.number)
        # A switch that has changed since then was not at fault.
        unchanged = side.unchanged_since(later[0].left if later else inf, wrong)
        if wrong == unchanged and not any(one.blamed & wrong for one in later):
            yield ply, later


def _is_odd(ply: Ply) -> bool:
    return bool(ply.step and (ply.step.illegal or ply.sight in (Sight.DOUBTFUL, Sight.UNSEEN)))


def _stuck(hypothesis: Hypothesis) -> int:
    return hypothesis.broken & hypothesis.side.closed & ~hypothesis.ply.occupied


def _assumes_a_fault(play: Hypothesis, ply: Ply, shared: int) -> bool:
    """Whether it needs an illegal or unseen move, or takes a piece that was put back for a stuck switch."""
    stuck, since, known = _stuck(play), play.ply.since(shared), play.broken
    for one in since:
        known &= ~one.blamed
    # Around a switch that was known not to work, unseen moves are usual.
    odd = any(one.step and one.step.illegal if known else _is_odd(one) for one in since)
    return odd or stuck != play.side.unchanged_since(ply.landed, stuck)


def _undoes_much(line: Ply, rested: Ply, after: int) -> bool:
    """Nobody takes back a capture, or two moves, on the way to a repetition."""
    fork = line.shared_with(rested)
    undone = rested.since(fork) if fork > after else []
    return len(undone) > 1 or any(one.step and one.step.victim for one in undone)


def _victims_not_put_back(line: Hypothesis, ply: Ply, later: list[Ply]) -> int:
    """A piece that was taken cannot be back unless its square has opened since, or holds its like."""
    taken = {one.step.target: one.landed for one in later if one.step and one.step.replaces & ply.occupied}
    now, then = line.ply.board, ply.board
    return sum(
        line.side.dropped[square] <= landed and now.piece_at(square) != then.piece_at(square)
        for square, landed in taken.items()
    )
