"""Other pasts that would make a seemingly illegal move legal.

Switches cannot tell pieces apart, nor which square a piece on a border stands on. Such pasts are too many to
carry along, so they are looked for only when no legal move fits.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import repeat

import chess

from boardctl.reading import model
from boardctl.reading.events import Event
from boardctl.reading.ply import Ply, Sight
from boardctl.reading.propose.starts import (
    REREAD_PLIES,
    accepting,
    is_side_known,
    mirrored,
    objected_to,
    odds_cost,
    odds_start,
    promoted,
    reread,
)
from boardctl.reading.story import Context, Story, Touch
from boardctl.reading.switches import Sides
from boardctl.rules.squares import NEXT_TO, OPENING, Orientation, each


def other_pasts(
    story: Story, context: Context, sides: Sides, seats: Sequence[Orientation], room: float
) -> Iterator[Story | None]:
    """Stories with another past, in which the seemingly illegal move was legal."""
    line, board = story.line, story.line.position.board
    for ply in line.backwards() if board.promoted else ():
        if ply.move.promotion and context.called(ply.parent or ply) is None:
            for kind in chess.QUEEN, chess.KNIGHT, chess.ROOK, chess.BISHOP:
                if kind != ply.move.promotion and (other := promoted(story, ply.number, kind)):
                    ended_game = ply is line and line.position.is_over
                    shown_by_enemy = not (story.missing & board.promoted or ended_game)
                    other.cost += model.UNDERPROMOTION * (ply.move.promotion == chess.QUEEN)
                    other.cost += model.AFTER_THE_END * (shown_by_enemy and line.position.is_over)
                    other.cost += model.SLIP * (ply.number in context.promotions)
                    other.cost += model.UNNOTICED_QUEEN * shown_by_enemy + 0.1 * (kind == chess.BISHOP)
                    yield other
                    yield from repeat(None, line.number - ply.number)
    if line.misses and story.extra:
        for square in each(story.missing):
            yield from _stood_beside(story, context, square)
    if not context.expected.odds or context.expected.guided or line.number > REREAD_PLIES:
        return
    if not line.number:
        if is_side_known(seats) and board.turn == chess.WHITE and story.missing & line.position.theirs:
            start = board.copy()
            start.turn = chess.BLACK
            first = line.other_start(start, line.choices + model.BLACK_FIRST)
            yield objected_to(story.after(Event.START, line=first))
        return
    yield from _not_left_out(story)
    # An illegal move in the line may prove legal too.
    room += model.WILD * any(ply.illegal for ply in line.backwards())
    if room > model.MIRRORED and (other := mirrored(story, context, sides)):
        other.cost += model.KING_HAD_STEPPED * bool(story.missing & board.kings & ~line.start.board.kings)
        yield from (other, *repeat(None, line.number))  # each ply read again is a step of work
    for origin in each(story.missing & line.position.ours if story.extra and room > model.SWAPPED else 0):
        for start in _swaps(line.start.board, _home_of(line, origin)):
            first = line.other_start(start, line.back_to(0).choices + model.SWAPPED)
            if swapped := reread(line.since(0), first, story.switches):
                yield from (accepting(story.after(Event.START, line=swapped)), *repeat(None, line.number))


def _not_left_out(story: Story) -> Iterator[Story | None]:
    """A piece that seemed to be given as odds has stood unfelt from the start."""
    line, first = story.line, story.line.back_to(0)
    left_out = OPENING & ~line.start.occupied
    for square in each(left_out if line.start.board.turn else 0):
        rest = left_out ^ 1 << square
        # The start keeps its other costs, such as that of a piece which was felt before it vanished.
        choices = first.choices - odds_cost(left_out) + odds_cost(rest)
        start = Ply.first(odds_start(rest), max(0, choices), (*first.missed, square), line.earlier)
        if other := reread(line.since(0), start, story.switches):
            # It pays what it would have paid in the beam, for standing unfelt and for never being chosen.
            cost = model.STAYS_UNFELT * line.number / 2 + _choosing(other) - _choosing(line)
            new = story.after(Event.START, cost, other)
            new.unfelt |= 1 << square
            new.rivals = tuple(rival._replace(host_key=0) for rival in story.rivals)
            yield accepting(new)
        yield from repeat(None, 2 * line.number)


def _choosing(line: Ply) -> float:
    return sum(
        ply.parent.position.cost(ply.step)
        for ply in line.backwards()
        if ply.parent and ply.step and not ply.illegal
    )


def _stood_beside(story: Story, context: Context, square: chess.Square) -> Iterator[Story | None]:
    """The piece that has left that switch had really landed on the next square, far off centre."""
    line, switches = story.line, story.switches
    ply = next((ply for ply in line.backwards() if ply.step and ply.step.fills >> square & 1), None)
    if (
        not (ply and ply.step and ply.parent and ply.sight is Sight.SEEN)
        or ply.step.victim
        or ply.step.castling
        or context.called(ply.parent) is not None
    ):
        return
    before, origin = ply.parent.position, ply.step.origin
    for target in each(NEXT_TO[square] & before.reach(origin) & ~before.occupied):
        step = before.step(origin, target, ply.move.promotion)
        if step.illegal or step.victim:
            continue
        first = ply.parent.then(
            step, ply.left, ply.landed, Sight.UNFELT, before.cost(step), (target,), switches.worked
        )
        if other := reread(line.since(ply.number), first, switches):
            new = story.after(story.event, model.ASTRIDE, other)
            new.unfelt |= 1 << target
            new.rivals = tuple(one for one in story.rivals if not one.squares & (step.squares | 1 << square))
            if switches.closed >> target & 1:
                new.touches += (Touch(target, switches.dropped[target], 0),)
            yield new
        yield from repeat(None, line.number - ply.number)


def _home_of(line: Ply, square: chess.Square) -> chess.Square:
    """Where the piece that is now on that square began."""
    for ply in line.backwards():
        if ply.step and ply.step.target == square:
            square = ply.step.origin
    return square


def _swaps(start: chess.Board, home: chess.Square) -> Iterator[chess.Board]:
    """The start with that piece and a neighbour exchanged."""
    for other in chess.scan_forward(chess.BB_KING_ATTACKS[home] & chess.BB_BACKRANKS & start.occupied):
        if chess.square_rank(other) == chess.square_rank(home):
            board = start.copy()
            board.set_piece_at(home, start.piece_at(other))
            board.set_piece_at(other, start.piece_at(home))
            board.castling_rights = board.clean_castling_rights()
            yield board
