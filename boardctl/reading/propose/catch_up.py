"""The shortest legal lines to where the pieces stand, for moves made while nobody read the switches.

The search goes level by level, merges equal positions, and drops any that the remaining plies could not mend.
It is done a slice at a time, so that the loop stays free.
"""

from __future__ import annotations

from collections.abc import Generator, Hashable, Iterable, Iterator
from itertools import islice

import chess

from boardctl.reading import model
from boardctl.reading.events import Event
from boardctl.reading.ply import Ply, Sight
from boardctl.reading.position import Position, Step
from boardctl.reading.story import Context, Story

MOST_PLIES = 8
_SPARE_PLIES = 3  # beyond one for each square that was left
_MOST_LINES = 24
# Work is counted in nodes. Each is a position, a move that fits, or several moves that were tried.
_MOST_NODES = 16_000
_SLICE_NODES = 80
_TRIES_A_NODE = 10


class CatchUp:
    def __init__(self, roots: list[Story], context: Context) -> None:
        """`roots` are the stories to go on from. Their `wrong` squares are what has to be explained."""
        self.done = False
        self._now, self._context = context.now, context
        self._found: dict[Hashable, Story] = {}  # by where they end
        self._news = False
        goals = [(root, root.switches.closed) for root in roots if root.missing.bit_count() <= MOST_PLIES + 2]
        self._work = islice(self._deepen(goals), _MOST_NODES)

    def run_slice(self) -> list[Story]:
        """Returns the stories so far, the likeliest first, if there are new ones."""
        self._news = False
        self.done = len(list(islice(self._work, _SLICE_NODES))) < _SLICE_NODES
        found = sorted(self._found.values(), key=lambda story: story.paid) if self._news else []
        return [story.after(Event.CATCH_UP) for story in found[:_MOST_LINES]]

    def _deepen(self, goals: list[tuple[Story, chess.Bitboard]]) -> Iterator[None]:
        last = MOST_PLIES
        tries = [(root, closed, held) for root, closed in goals for held in _maybe_in_hand(root, closed)]
        for plies in range(1, last + 1):
            for root, closed, held in tries:
                spare = plies - (root.wrong & ~closed & ~held).bit_count()
                if root.wrong & ~held and spare <= (0 if held else _SPARE_PLIES) and plies <= last:
                    for line in (yield from self._lines(root, closed | held, plies)):
                        self._keep(root, line, closed, held)
                        last = last if held else min(last, plies + 2)

    def _keep(self, root: Story, line: Ply, closed: chess.Bitboard, held: chess.Bitboard) -> None:
        story = root.after(Event.CATCH_UP, model.HELD_IN_GAP if held else 0, line)
        steps = [ply.step for ply in line.since(root.line.number) if ply.step]
        moved = root.line.position.differing(line.position)
        story.unfelt = (root.unfelt | moved) & line.position.occupied & ~closed & ~held
        story.rivals = tuple(rival for rival in root.rivals if not rival.squares & moved)
        story.owed, story.touches, story.objected, story.mixed = 0, (), 0, 0
        if any(step.victim for step in steps):
            story.mixed = (
                chess.BB_ALL if len(steps) > model.SURE_PLIES else sum({1 << step.target for step in steps})
            )
        end = root.switches, line.position.key
        if end not in self._found or story.paid < self._found[end].paid:
            self._found[end], self._news = story, True

    def _lines(self, root: Story, goal: chess.Bitboard, plies: int) -> Generator[None, None, Iterable[Ply]]:
        seen = ~(root.unfelt & ~goal | root.spare | root.switches.ignored)
        level: Iterable[Ply] = [root.line]
        for left in reversed(range(plies)):
            following: dict[Hashable, Ply] = {}
            for line in level:
                yield None
                called = self._context.called(line)
                for step in _steps(line.position, goal, seen, left):
                    yield None
                    if step and called in (None, step.move):
                        cost = model.CALLED if called else line.position.cost(step)
                        new = line.then(
                            step, self._now, self._now, Sight.INFERRED, cost, (), root.switches.worked
                        )
                        known = following.setdefault(new.position.key, new)
                        if new.cost < known.cost:
                            following[new.position.key] = new
            level = following.values()
        return level


def _maybe_in_hand(root: Story, closed: chess.Bitboard) -> list[chess.Bitboard]:
    """The squares whose piece may be in a hand: none, or any emptied one if the board is a piece short."""
    missing = root.wrong & ~closed
    short = missing.bit_count() > (root.wrong & closed).bit_count()
    return [0, *(1 << square for square in chess.scan_forward(missing) if short)]


def _steps(
    position: Position, goal: chess.Bitboard, seen: chess.Bitboard, left: int
) -> Iterator[Step | None]:
    """The moves after which `left` more could fill just the squares of `goal`, and None for other work."""
    board, occupied = position.board, position.occupied
    to_leave, to_fill = occupied & ~goal & seen, goal & ~occupied & seen
    captures = to_leave.bit_count() - to_fill.bit_count() + (~seen & chess.BB_ALL).bit_count()
    # A castling empties two squares in one move, and so does en passant.
    rights, home = board.castling_rights & to_leave, chess.BB_RANK_1 if board.turn else chess.BB_RANK_8
    our_moves, their_moves = left // 2 + bool(left > 1 and rights & home), (left + 1) // 2
    their_moves += bool(left and rights & ~home)
    spare = our_moves + their_moves + 1 - to_leave.bit_count() + bool(rights & home or board.ep_square)
    if spare < 0:
        return
    origins = chess.BB_ALL if spare else to_leave | ~seen & occupied
    targets = chess.BB_ALL if spare else to_fill | position.theirs | rights | ~seen & chess.BB_ALL
    for tried, move in enumerate(board.generate_pseudo_legal_moves(origins, targets & ~board.kings), 1):
        if not tried % _TRIES_A_NODE:
            yield None
        if captures <= 0 and position.theirs >> move.to_square & 1:
            continue
        step = Step(board, move, illegal=False)
        mine, others = position.ours & ~step.vacates | step.fills, position.theirs & ~step.victim
        ours, theirs = (mine & ~goal & seen).bit_count(), (others & ~goal & seen).bit_count()
        taken = captures - bool(step.victim)
        # A piece that cannot leave in time must be taken there, and its taker must leave.
        beyond = max(0, ours - our_moves) + max(0, theirs - their_moves)
        unfilled = (goal & ~(mine | others) & seen).bit_count()
        fits = max(ours + theirs, unfilled) <= our_moves + their_moves and beyond <= taken
        if fits and move.promotion in (None, chess.QUEEN) and not board.is_into_check(move):
            yield step
