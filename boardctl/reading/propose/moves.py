"""Legal moves, and what any move costs for the edges that it left.

A move is proposed from the state of the squares and from when each last changed, never from the order of
edges. So the same code reads a move as it lands, or late, once the move before it has been found.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import inf

import chess

from boardctl.basics import Millis
from boardctl.reading import model
from boardctl.reading.events import Event
from boardctl.reading.ply import Ply, Sight
from boardctl.reading.position import Step
from boardctl.reading.story import Context, Story, Touch
from boardctl.reading.switches import KNOCK_MS

REPLIES_TO_STAND = 2  # plies after an illegal move
_DRAWN_PLIES = 150  # with no capture or pawn move (FIDE 9.6.2), which bounds the length of a line
_NEVER_CLOSED = 64  # stands for any such square
_FLIGHT_MS = 400  # for a move of which only one end was felt
_LONGEST_FLIGHT_MS = 2500


def seen(story: Story, context: Context) -> Iterator[Story | None]:
    """Moves that were felt to land."""
    position, switches = story.line.position, story.switches
    landings = story.wrong & switches.closed
    for touch in story.touches:
        landings |= (
            1 << touch.square & switches.closed & (position.theirs | position.ours & chess.BB_BACKRANKS)
        )
    movers = (story.wrong & ~switches.closed | story.unfelt | story.stuck | switches.ignored) & position.ours
    if not landings:
        return
    for origin in chess.scan_reversed(movers):
        for target in chess.scan_reversed(position.reach(origin) & landings):
            yield legal(story, context, origin, target)
    if landings & chess.BB_BACKRANKS:
        for step in position.castlings():
            if landings & step.squares:
                yield legal(story, context, step.origin, step.move.to_square)


def hidden(story: Story, context: Context) -> Iterator[Story | None]:
    """Moves that were not felt to land, and perhaps not to leave."""
    line, position, switches = story.line, story.line.position, story.switches
    movers = story.missing & position.ours
    if story.missing & position.theirs or (story.extra and not movers):
        movers |= (story.unfelt | story.stuck | switches.ignored) & position.ours
    if not movers:
        return
    # Most of these cost too much, which is quicker to find out before a move is looked at.
    room = context.guess_limit - story.paid + story.claimable
    room -= model.LIFTED * (story.missing.bit_count() > bool(story.missing & movers))
    suspects = switches.ignored | sum({1 << square for square in line.missed}) & ~switches.worked
    miss = line.cost_of_miss(_NEVER_CLOSED, switches.worked)
    for origin in chess.scan_reversed(movers):
        for target in chess.scan_reversed(position.reach(origin) & ~story.extra):
            if not (1 << origin | 1 << target | chess.between(origin, target)) & story.focus:
                continue
            least = 1 if (switches.closed | suspects) >> target & 1 else miss
            step = position.step(origin, target) if least < room else None
            if (
                step
                and not step.illegal
                and (
                    context.expected.guided
                    or least + min(position.cost(step), _retreating(line, step)) < room + context.still / 1000
                )
            ):
                yield legal(story, context, origin, target)
    if movers & position.board.kings or (story.wrong & position.board.castling_rights and movers):
        for step in position.castlings():
            yield legal(story, context, step.origin, step.move.to_square)


def from_stuck_switches(story: Story, context: Context) -> Iterator[Story | None]:
    """Moves that were felt to land, from a switch that did not open."""
    position, landings = story.line.position, story.extra
    if story.paid + model.STUCK < context.limit:
        for touch in story.touches:
            landings |= 1 << touch.square & position.theirs & story.switches.closed
        for move in position.board.generate_legal_moves(story.switches.closed & ~story.spare, landings):
            if move.promotion in (None, chess.QUEEN):
                yield legal(story, context, move.from_square, move.to_square)


def legal(story: Story, context: Context, origin: int, target: int) -> Story | None:
    line, position = story.line, story.line.position
    called = None if story.objected else context.called(line)
    chosen = context.promotions.get(line.number + 1, chess.QUEEN)
    step = position.step(origin, target, called.promotion or chosen if called else chosen)
    if step.illegal or position.board.halfmove_clock >= _DRAWN_PLIES:
        return None
    if called is None:
        return made(story, context, step, Event.MOVE)
    if called == step.move:
        return made(story, context, step, Event.MOVE, model.CALLED)
    return made(story, context, step, Event.ILLEGAL, model.NOT_CALLED)


def made(
    story: Story, context: Context, step: Step, event: Event, choice: float | None = None
) -> Story | None:
    """The story with that move, unless it costs too much. `choice` is the cost of choosing it."""
    line, position, switches = story.line, story.line.position, story.switches
    origin, target = 1 << step.origin, 1 << step.target
    closed, blind = switches.closed, story.spare | switches.ignored
    since = max(line.landed, story.went_back)
    lifted = story.wrong & origin or step.replaces & origin
    left = max(switches.lifted[step.origin], story.went_back) if lifted else since
    cost, stuck = 0.0, 0
    if not lifted and origin & step.vacates & closed & ~blind:
        cost, stuck = model.STUCK, origin
    elif origin & story.unfelt and step.origin == context.asked_about(line):
        cost = model.UNHEEDED

    if (
        switches.fallen & step.squares & position.occupied
        and switches.changed_at(switches.fallen & step.squares) > since
    ):
        cost += model.FROM_FALLEN
    blink = next((touch for touch in story.touches if touch.square == step.target), None)
    if target & story.wrong & closed:
        sight, landed = Sight.SEEN, switches.dropped[step.target]
    elif step.castling and step.origin == step.target and step.fills & story.extra:
        sight, landed = Sight.SEEN, switches.changed_at(step.fills)  # in Chess960 the rook alone may move
    elif target & closed and blink and blink.at > left - model.SAME_TOUCH_MS:
        sight, landed = Sight.SEEN, blink.at
    else:
        sight, landed = Sight.UNSEEN if target & closed else Sight.UNFELT, left
        cost += (
            model.ONTO_SPARE
            if target & story.spare
            else model.UNSEEN_CASTLING
            if step.castling and target & closed & step.replaces
            else 0
        )
    if story.objected and _retreating(line, step) < inf:
        cost += model.SLIP  # far more likely, the objection is being put right
    cost += model.SWAP_ONLY * (step.replaces == step.squares)
    if step.castling and not _may_be_castling(story, step, sight):
        return None
    if sight is Sight.SEEN:
        if landed == -inf:
            return None  # it stood there before the switches were read
        if not lifted or left == -inf:
            left = max(since, landed - _FLIGHT_MS)
        elif not origin & story.owed:
            cost += (
                model.holding(landed - left) / (1 if context.asked and context.asked.ply > line.number else 2)
                if landed >= left
                else model.arriving_first(left - landed) / (3 if step.move.promotion else 1)
            )
        cost += model.early(line.landed - landed) if line.sight is Sight.SEEN else 0
        landed = max(landed, left)
    if landed == -inf:
        left = landed = context.now - context.still
    elif since > -inf and not origin & story.owed and (lifted or sight is Sight.SEEN):
        # A move of which nothing was felt has had its share of the time.
        unseen_turn = line.hidden and line.parent is not None and line.left == line.parent.landed
        cost += model.thinking((left - since) / (1 + unseen_turn) - line.flight, line.pace)
        own = line.parent
        if own and own.step and own.step.target == step.origin and left - own.landed < model.PASSING_MS:
            replied = line.sight is Sight.SEEN and own.landed < line.left < line.landed < left
            cost += 0 if replied else model.ASIDE  # that piece was only passing

    until = landed if sight is Sight.SEEN else left + _LONGEST_FLIGHT_MS if lifted else context.now
    route, touches = _route(story, step, left if lifted else since, until, felt=sight is Sight.SEEN)
    cost += route + model.STAYS_UNFELT * (story.unfelt & position.ours & ~origin).bit_count()
    missed = [step.target] if sight is Sight.UNFELT and not target & blind else []

    # Play has gone on without the squares that were wrong before this move, so they are as they are.
    unfelt, spare = story.unfelt & ~step.squares, story.spare | stuck
    if others := story.wrong & ~step.squares:
        for square in chess.scan_reversed(switches.unchanged_since(left - KNOCK_MS, others)):
            if closed >> square & 1:
                cost, spare = cost + parking(story, square), spare | 1 << square
                stuck |= (switches.dropped[square] == -inf) << square
            else:
                cost, unfelt = cost + (0 if story.owed >> square & 1 else model.BRUSH), unfelt | 1 << square
                missed.append(square)
    if story.paid + cost + (choice or 0) + 1.5 * len(missed) > context.limit:
        return None

    if choice is None:
        # Pieces that go home in one go, between players who think, are being put back.
        in_one_go = story.went_back > line.landed or (
            left - since < line.pace / 4 and line.pace > model.SLOW_PACE_MS
        )
        most = model.CASTLING if step.castling else inf if in_one_go else _retreating(line, step)
        choice = min(position.cost(step), most)
        if story.event is Event.RETAKE and origin & story.owed:
            late = story.undone and story.undone[-1].parent is line
            cost += (
                model.GOES_ON_LATE if late else -min(choice, model.LIFTED)
            )  # the piece had been chosen already
        if sight is not Sight.SEEN and context.still and position.after(step).board.is_checkmate():
            choice = min(choice, model.MATE)
    if story.owed and line.step and story.owed & line.step.squares and story.went_back < line.landed:
        line = line.landing_at(left)  # a move that was left half made ends when the reply begins
    new = story.after(
        event, cost, line.then(step, left, landed, sight, choice, tuple(missed), switches.worked)
    )
    new.unfelt = unfelt | (target & ~blind if sight is Sight.UNFELT else 0)
    new.spare, new.stuck, new.touches = spare, story.stuck | stuck, touches
    new.owed = story.owed & ~step.squares | (
        step.squares & ~target if step.castling or step.victim & ~target else 0
    )
    new.mixed = story.mixed & step.squares and story.mixed | step.squares if _in_one_go(story, left) else 0
    if (
        step.replaces
        and story.mixed != chess.BB_ALL
        and not step.squares & ~story.mixed
        and switches.dropped[step.origin] > line.landed
    ):
        new.mixed = story.mixed  # exchanging two pieces in doubt begins like a capture
    if switches.fallen & origin and left >= since:
        new.mixed |= step.squares | story.missing & switches.fallen
    new.touched = story.owed if story.event is Event.RETAKE else 0
    if story.touches:
        new.touched |= sum(1 << touch.square for touch in story.touches if touch.at > since)
        new.fidgets += sum(
            touch.paid > model.CENTRE and touch.at < left - model.SAME_TOUCH_MS for touch in story.touches
        )
    if event is Event.ILLEGAL:
        new.objected, new.stands_at = story.objected or line.number + 1, line.number + 1 + REPLIES_TO_STAND
    elif context.expected.illegal_may_stand and new.line.number >= story.stands_at:
        new.objected = 0
    if story.rivals:
        crossed = step.squares | chess.between(step.origin, step.target)
        new.rivals = tuple(rival for rival in story.rivals if not rival.squares & crossed)
    return new


def _retreating(line: Ply, step: Step) -> float:
    """People repeat moves more often than the position alone would suggest."""
    own = line.parent.step if line.parent else None
    if not (own and own.squares == step.squares) or line.sight is Sight.INFERRED:
        return inf
    theirs = line.back_to(line.number - 2).step
    return model.REPETITION if theirs and line.step and theirs.squares == line.step.squares else model.RETREAT


def parking(story: Story, square: int) -> float:
    """The cost of that switch being closed by a spare piece, or by one that stands on the next square."""
    line, switches = story.line, story.switches
    beside = line.sight is Sight.UNFELT and chess.square_manhattan_distance(line.move.to_square, square) == 1
    if beside and 0 < switches.dropped[square] - line.left < _LONGEST_FLIGHT_MS:
        return model.ASTRIDE if len(line.missed) > 1 else model.FIRST_ASTRIDE
    in_the_way = any(step.target == square for step in line.position.castlings())
    cost = model.PARK if in_the_way or (0 < square & 7 < 7 and 8 <= square < 56) else model.PARK_AT_EDGE
    if line.start.occupied.bit_count() - line.position.occupied.bit_count() <= story.spare.bit_count():
        cost += model.PARK_FROM_NOWHERE
    at, recent = switches.dropped[square], line.since(line.number - 3)
    in_flight = any(
        ply.left < at < (ply.left + _LONGEST_FLIGHT_MS if ply.hidden else ply.landed) for ply in recent
    )
    if not any(ply.step and ply.step.victim for ply in recent):
        cost += model.PARK_LATE
    if in_flight or switches.unchanged_since(switches.dropped[square], story.missing & ~story.owed):
        cost += model.PARK_WHILE_HOLDING
    return cost


def parked(story: Story, context: Context) -> Iterator[Story]:
    if (extra := story.extra & ~story.owed) and not extra & (extra - 1) and not story.missing:
        new = story.after(Event.PARK, parking(story, chess.lsb(extra)))
        new.spare |= extra
        yield new


def _in_one_go(story: Story, left: Millis) -> bool:
    return story.mixed not in (0, chess.BB_ALL) and story.switches.changed_at(story.mixed) > left


def _may_be_castling(story: Story, step: Step, sight: Sight) -> bool:
    """The king must have left. In Chess960 it may stay, or change places with its rook."""
    switches = story.switches
    if step.vacates & 1 << step.origin & switches.closed & ~step.replaces & ~story.spare:
        return (
            sight is Sight.SEEN and not step.replaces and bool(step.fills >> step.target & 1)
        )  # from a stuck switch
    if not step.fills >> step.target & 1:
        return bool(step.fills & story.extra and step.vacates & ~switches.closed)
    if step.replaces == step.squares:
        lifts, drops = (
            [times[at] for at in chess.scan_reversed(step.squares)]
            for times in (switches.lifted, switches.dropped)
        )
        return max(story.line.landed, story.went_back) < min(lifts) and max(lifts) < min(drops)
    return sight is Sight.SEEN or not step.vacates & ~step.replaces & switches.closed


def _route(
    story: Story, step: Step, left: Millis, until: Millis, *, felt: bool
) -> tuple[float, tuple[Touch, ...]]:
    """What the touches made during a move cost, beyond what was paid for them, and the touches left over."""
    if not story.touches:
        return 0, ()
    path = chess.between(step.origin, step.target)
    around_origin, around_target = chess.BB_KING_ATTACKS[step.origin], chess.BB_KING_ATTACKS[step.target]
    cost, passed, later = 0.0, 0, []
    for touch in story.touches:
        bit = 1 << touch.square
        if touch.at < left - model.SAME_TOUCH_MS:
            cost += (
                max(0, model.WANDERING - touch.paid) if not bit & story.line.position.occupied else 0
            )  # no move came of it
            continue
        if touch.at > until and not (felt and bit & step.replaces):
            later.append(touch)
            continue
        if touch.square == step.target and not (felt and bit & step.replaces):
            role = model.SETTLED_ON_TARGET if felt else model.BRUSHED_TARGET
        elif bit & step.squares:
            role = model.WOKEN_ORIGIN if touch.square == step.origin and not bit & step.replaces else 0
        elif bit & path:
            role, passed = model.ALSO_ON_PATH if passed else model.DRAGGED, passed | bit
        elif bit & story.line.position.occupied:
            later.append(touch)
            continue
        elif bit & around_origin & around_target and story.line.position.board.knights >> step.origin & 1:
            role = model.UNDER_KNIGHT
        elif bit & story.line.position.reach(step.origin) and not bit & around_origin:
            role = model.WANDERING
        else:
            role = (
                model.BESIDE if bit & (around_origin | around_target) else max(touch.paid, model.STRAY_BLIP)
            )
        cost += role - touch.paid
    if passed:
        skipped = model.SKIPPED * (path & ~passed).bit_count()
        # A piece that is carried can still be felt as it takes off, or lands.
        cost += (
            skipped
            if passed & ~(around_origin | around_target)
            else min(skipped, model.UNDER_KNIGHT * passed.bit_count())
        )
    return cost, tuple(later)
