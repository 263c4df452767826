"""What one given move costs a story, and what it leaves behind."""

from __future__ import annotations

from math import inf

import chess

from boardctl.basics import Millis
from boardctl.reading import model
from boardctl.reading.events import Event
from boardctl.reading.ply import Ply, Sight
from boardctl.reading.position import Step
from boardctl.reading.story import Context, Story, Touch
from boardctl.reading.switches import KNOCK_MS
from boardctl.rules.squares import each

REPLIES_TO_STAND = 2  # plies after an illegal move
_FLIGHT_MS = 400  # for a move of which only one end was felt


def made(
    story: Story, context: Context, step: Step, event: Event, choice: float | None = None
) -> Story | None:
    """The story with that move, unless it costs too much. `choice` is the cost of choosing it."""
    line, switches = story.line, story.switches
    origin, target, blind = 1 << step.origin, 1 << step.target, story.spare | switches.ignored
    since, lifted = max(line.landed, story.went_back), (story.wrong | step.replaces) & origin
    left = max(switches.lifted[step.origin], story.went_back) if lifted else since
    sight, landed = _sight(story, step, left)
    if (step.castling and not _may_be_castling(story, step, sight)) or (
        sight is Sight.SEEN and landed == -inf
    ):
        return None
    stuck = 0 if lifted else origin & step.vacates & switches.closed & ~blind
    cost = _oddities(story, context, step, sight, since)
    if stuck:
        cost += model.STUCK if switches.lifted[step.origin] == -inf else model.STICKS
    if sight is Sight.SEEN:
        if not lifted or left == -inf:
            left = max(since, landed - _FLIGHT_MS)
        elif not origin & story.owed:
            cost += _carrying(line, context, step, landed - left)
        cost += model.early(line.landed - landed) if line.sight is Sight.SEEN else 0
        landed = max(landed, left)
    if landed == -inf:
        left = landed = context.now - context.still
    elif since > -inf and not origin & story.owed and (lifted or sight is Sight.SEEN):
        cost += _thinking(line, step, left, since)

    until = landed
    if sight is not Sight.SEEN:
        until = min(
            _reply_began(story, step, left), left + model.LONGEST_FLIGHT_MS if lifted else context.now
        )
    began = left if lifted and not step.castling else since  # a castling's rook may go first
    route, touches = _route(story, step, began, until, felt=sight is Sight.SEEN)
    cost += route + model.STAYS_UNFELT * (story.unfelt & line.position.ours & ~origin).bit_count()
    missed = [step.target] if sight is Sight.UNFELT and not target & blind else []

    # Play has gone on while these squares disagreed, so take them to hold unfelt or spare pieces.
    unfelt, spare = story.unfelt & ~step.squares, story.spare | stuck
    if others := story.wrong & ~step.squares:
        for square in each(switches.unchanged_since(left - KNOCK_MS, others)):
            if switches.closed >> square & 1:
                cost, spare = cost + parking(story, context, square), spare | 1 << square
                stuck |= (switches.dropped[square] == -inf) << square
            else:
                cost, unfelt = cost + (0 if story.owed >> square & 1 else model.BRUSH), unfelt | 1 << square
                missed.append(square)
    room = context.limit - story.paid - 1.5 * len(missed)
    if cost > room:
        return None

    if choice is None:
        choice = _choosing(story, step, left - since)
        if story.event is Event.RETAKE and origin & story.owed:  # the piece had been chosen already
            late = story.undone and story.undone[-1].parent is line
            cost += model.GOES_ON_LATE if late else -min(choice, model.LIFTED)
        if sight is not Sight.SEEN and context.still and line.position.after(step).board.is_checkmate():
            choice = min(choice, model.MATE)
    if cost + choice > room:
        return None
    if story.owed and line.step and story.owed & line.step.squares and story.went_back < line.landed:
        line = line.landing_at(left)  # a move that was left half made ends when the reply begins
    new = story.after(
        event, cost, line.then(step, left, landed, sight, choice, tuple(missed), switches.worked)
    )
    new.unfelt = unfelt | (target & ~blind if sight is Sight.UNFELT else 0)
    new.spare, new.stuck, new.touches = spare, story.stuck | stuck, touches
    new.mixed = _still_mixed(story, step, left, line.landed) if story.mixed else 0
    if switches.fallen & origin and left >= since:
        new.mixed |= step.squares | story.missing & switches.fallen
    _carry_over(story, new, step, left, since)
    if event is Event.ILLEGAL:
        new.objected, new.stands_at = story.objected or line.number + 1, line.number + 1 + REPLIES_TO_STAND
    elif context.expected.illegal_may_stand and new.line.number >= story.stands_at:
        new.objected = 0
    return new


def _sight(story: Story, step: Step, left: Millis) -> tuple[Sight, Millis]:
    """How the move's landing is known, and when it came."""
    switches, closed = story.switches, story.switches.closed & 1 << step.target
    if closed & story.wrong:
        return Sight.SEEN, switches.dropped[step.target]
    if step.castling and step.origin == step.target and step.fills & story.extra:
        return Sight.SEEN, switches.changed_at(step.fills)  # in Chess960 the rook alone may move
    blink = next((touch for touch in story.touches if touch.square == step.target), None)
    if closed and blink and blink.at > left - model.SAME_TOUCH_MS:
        recapture = blink.at >= _reply_began(story, step, left) + model.SAME_TOUCH_MS
        return (Sight.UNSEEN, left) if recapture else (Sight.SEEN, blink.at)
    return Sight.UNSEEN if closed else Sight.UNFELT, left


def _reply_began(story: Story, step: Step, left: Millis) -> Millis:
    """When the other side first lifted a piece that is still missing. What came after that is its doing."""
    theirs = story.missing & story.line.position.theirs & ~step.squares
    lifts = [story.switches.lifted[square] for square in each(theirs)]
    return min([at for at in lifts if at > left], default=inf)


def _oddities(story: Story, context: Context, step: Step, sight: Sight, since: Millis) -> float:
    line, switches, target = story.line, story.switches, 1 << step.target
    cost = model.SWAP_ONLY * (step.replaces == step.squares)
    if story.unfelt >> step.origin & 1 and not step.replaces >> step.origin & 1:
        cost += model.UNHEEDED * (step.origin == context.asked_about(line))
    if (fallen := switches.fallen & step.squares) & line.position.occupied:
        cost += model.FROM_FALLEN * (switches.changed_at(fallen) > since)
    if sight is not Sight.SEEN and target & story.spare:
        cost += model.ONTO_SPARE * (not target & story.stuck)
    elif sight is Sight.UNSEEN and step.castling and target & step.replaces:
        cost += model.UNSEEN_CASTLING
    number, answer, at = context.answered or (0, None, -inf)
    if number == line.number + 1 and step.move != answer and switches.changed_at(step.squares) < at:
        cost += model.SLIP
    if story.objected and retreating(line, step) < inf:
        cost += model.RETREAT_WHILE_OBJECTED
    return cost


def _carrying(line: Ply, context: Context, step: Step, took: Millis) -> float:
    if took < 0:
        return model.arriving_first(-took) / (3 if step.move.promotion else 1)
    return model.holding(took) / (1 if context.asked and context.asked.ply > line.number else 2)


def _thinking(line: Ply, step: Step, left: Millis, since: Millis) -> float:
    own = line.parent
    # If nothing of the last move was felt, the thinking time is split between it and this move.
    unseen_turn = line.hidden and own is not None and line.left == own.landed
    cost = model.thinking((left - since) / (1 + unseen_turn) - line.flight, line.pace)
    if own and own.step and own.step.target == step.origin and left - own.landed < model.PASSING_MS:
        replied = line.sight is Sight.SEEN and own.landed < line.left < line.landed < left
        cost += 0 if replied else model.ASIDE  # that piece was only passing
    return cost


def _choosing(story: Story, step: Step, thought: Millis) -> float:
    line = story.line
    # Between slow players, a hasty move that carries a piece home is more likely a takeback.
    hasty = story.went_back > line.landed or (thought < line.pace / 4 and line.pace > model.SLOW_PACE_MS)
    return min(
        line.position.cost(step),
        model.CASTLING if step.castling else inf if hasty else retreating(line, step),
    )


def _still_mixed(story: Story, step: Step, left: Millis, last_landed: Millis) -> chess.Bitboard:
    """The squares that may still hold a wrong piece.

    A move clears them, unless it may be part of the mix-up.
    """
    mixed, switches = story.mixed, story.switches
    if mixed == chess.BB_ALL:
        return 0
    if step.replaces and not step.squares & ~mixed and switches.dropped[step.origin] > last_landed:
        return mixed  # exchanging two mixed-up pieces begins like a capture
    return mixed | step.squares if mixed & step.squares and switches.changed_at(mixed) > left else 0


def _carry_over(story: Story, new: Story, step: Step, left: Millis, since: Millis) -> None:
    """What is still to be done after the move, what its hand touched, and the rivals that it leaves."""
    other_parts = step.squares & ~(1 << step.target)
    new.owed = story.owed & ~step.squares | (other_parts if step.castling or step.victim & other_parts else 0)
    new.touched = story.owed if story.event is Event.RETAKE else 0
    for touch in story.touches:
        new.touched |= (touch.at > since) << touch.square
        new.fidgets += touch.paid > model.CENTRE and touch.at < left - model.SAME_TOUCH_MS
    if story.rivals:
        crossed = step.crossed
        new.rivals = tuple([rival for rival in story.rivals if not rival.squares & crossed])


def retreating(line: Ply, step: Step) -> float:
    """The cost of a move that undoes its side's last one.

    People repeat moves more often than the position alone would suggest.
    """
    own = line.parent.step if line.parent else None
    if not (own and own.squares == step.squares) or line.sight is Sight.INFERRED:
        return inf
    theirs = line.back_to(line.number - 2).step
    return model.REPETITION if theirs and line.step and theirs.squares == line.step.squares else model.RETREAT


def parking(story: Story, context: Context, square: int) -> float:
    """The cost of that switch being closed by a spare piece, or by one that stands on the next square."""
    line, switches = story.line, story.switches
    astride = story.astride(square)
    if astride < (inf if context.expected.illegal_may_stand else model.FIRST_ASTRIDE):
        return astride
    in_the_way = any(step.target == square for step in line.position.castlings())
    cost = model.PARK if in_the_way or (0 < square & 7 < 7 and 8 <= square < 56) else model.PARK_AT_EDGE
    if line.start.occupied.bit_count() - line.position.occupied.bit_count() <= story.spare.bit_count():
        cost += model.PARK_FROM_NOWHERE
    at, recent = switches.dropped[square], line.since(line.number - 3)
    in_flight = any(
        ply.left < at < (ply.left + model.LONGEST_FLIGHT_MS if ply.hidden else ply.landed) for ply in recent
    )
    if not any(ply.step and ply.step.victim for ply in recent):
        cost += model.PARK_LATE
    if in_flight or switches.unchanged_since(switches.dropped[square], story.missing & ~story.owed):
        cost += model.PARK_WHILE_HOLDING
    return cost


def _may_be_castling(story: Story, step: Step, sight: Sight) -> bool:
    """Whether the switches allow this castling.

    The king must have left, except that in Chess960 it may stay, or change places with its rook.
    """
    switches = story.switches
    if step.vacates & 1 << step.origin & switches.closed & ~step.replaces & ~story.spare:
        # Its switch may be stuck.
        return sight is Sight.SEEN and not step.replaces and bool(step.fills >> step.target & 1)
    if not step.fills >> step.target & 1:
        return bool(step.fills & story.extra and step.vacates & ~switches.closed)
    if step.replaces == step.squares:
        lifts, drops = (
            [times[at] for at in each(step.squares)] for times in (switches.lifted, switches.dropped)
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
    near, cost, passed, later = around_origin | around_target, 0.0, 0, []
    for touch in story.touches:
        bit = 1 << touch.square
        if touch.at < left - model.SAME_TOUCH_MS:  # no move came of it
            cost += 0 if bit & story.line.position.occupied else max(0, model.WANDERING - touch.paid)
            continue
        # A dragged piece reaches its square before the one behind it opens. A victim is shoved after that.
        empty = bit & ~story.line.position.occupied & ~step.squares
        began = story.switches.dropped[touch.square] if empty else touch.at
        shoved = step.victim and empty & around_target
        if began > until + model.SAME_TOUCH_MS * bool(shoved) and not (felt and bit & step.replaces):
            later.append(touch)
            continue
        if step.castling and not bit & story.line.position.occupied and touch.square >> 3 == step.origin >> 3:
            role = model.DRAGGED
        elif touch.square == step.target and not (felt and bit & step.replaces):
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
        elif shoved:
            role = model.SHOVED
        elif bit & story.line.position.reach(step.origin) and not bit & around_origin:
            role = model.WANDERING
        else:
            role = max(touch.paid, model.STRAY_BLIP)
        cost += role - touch.paid
    if passed:
        skipped = model.SKIPPED * (path & ~passed).bit_count()
        # A piece that is carried can still be felt as it takes off, or lands.
        cost += skipped if passed & ~near else min(skipped, model.UNDER_KNIGHT * passed.bit_count())
    return cost, tuple(later)
