"""What to tell the players: when a cheaper hypothesis may be shown, what to ask, and what went wrong."""

from __future__ import annotations

from math import inf

import chess

from boardctl.basics import Millis
from boardctl.reading import tuning
from boardctl.reading.hypothesis import Hypothesis
from boardctl.reading.ply import Sight
from boardctl.reading.report import Mistake, Question
from boardctl.reading.takebacks import is_released
from boardctl.rules.squares import OPENING


def to_show(
    hypotheses: list[Hypothesis], shown: Hypothesis, last_edge: Millis, now: Millis
) -> tuple[Hypothesis, Millis]:
    """The cheapest hypothesis that may be shown now, and when a cheaper one may be."""
    later = inf
    for hypothesis in hypotheses:
        if hypothesis is shown or not hypothesis.ply.accepted:
            break
        at = _showable_at(hypothesis, shown, last_edge)
        if at <= now:
            return hypothesis, later
        later = min(later, at)
        if at < inf and hypothesis.ply.sight is Sight.SEEN:
            break
    return shown, later


def before_slide(hypotheses: list[Hypothesis], shown: Hypothesis) -> Hypothesis | None:
    """The game without its last move, if that piece only passed its square on the way to an illegal one."""
    last = shown.ply
    if hypotheses[0].ply.accepted or not last.parent or not last.picked_up(shown.side) or is_released(shown):
        return None
    lines = [one for one in hypotheses if one.side is shown.side]
    went_on = any(
        not (one.wrong or one.ply.accepted)
        and (one.ply.number, one.ply.move.from_square) == (last.number, last.move.from_square)
        for one in lines
    )
    return next((one for one in lines if went_on and one.ply.key == last.parent.key), None)


def _showable_at(hypothesis: Hypothesis, shown: Hypothesis, last_edge: Millis) -> Millis:
    """When it may replace `shown` if the board stays as it is. Infinity if it must not."""
    ply, side, missing = hypothesis.ply, hypothesis.side, hypothesis.missing & ~hypothesis.unfinished_squares
    if ply.key == shown.ply.key and (side is shown.side or not ply.number):
        blamed = hypothesis.broken & ~shown.broken
        if blamed and not ply.number and ply.occupied == OPENING:
            return last_edge + tuning.GIVE_UP_MS
        return -inf if side.unchanged_since(ply.left, blamed) == blamed else inf
    if hypothesis.rewound and not hypothesis.wrong:
        return -inf
    if hypothesis.undone_out_of_order and hypothesis.wrong:
        return inf  # the pieces may be on their way home for a new game
    # What does not explain the board is never recorded.
    if missing.bit_count() > tuning.MOST_IN_HAND and (
        ply.number < shown.ply.number or side.unchanged_since(ply.landed, missing)
    ):
        return inf
    if missing & ~hypothesis.stale(2) and _denies_what_was_seen(hypothesis, shown):
        return inf
    if hypothesis.extra and (
        missing or hypothesis.extra.bit_count() > 1 or hypothesis.extra & ~hypothesis.stale(1)
    ):
        return inf
    if ply.number < shown.ply.number and shown.ply.back_to(ply.number).key == ply.key:
        undone = shown.ply.back_to(ply.number + 1).step
        assert undone
        return side.changed_at(undone.squares) + tuning.TAKEBACK_WAIT_MS
    step = ply.step
    if step is None:
        left_out = shown.ply.start.occupied & ~ply.occupied  # until then, such a piece may be in a hand
        return last_edge + (tuning.GIVE_UP_MS if left_out else tuning.TAKEBACK_WAIT_MS)
    if ply.sight is Sight.INFERRED is shown.ply.sight and not hypothesis.wrong:
        return -inf
    if ply.sight >= Sight.UNSEEN or missing >> step.target & 1:
        return inf
    if missing and (hypothesis.blind & step.squares or hypothesis.broken & ~shown.broken):
        earlier = side.unchanged_since(ply.landed - tuning.OVERLAP_MS, missing & ~hypothesis.stale(2))
        if earlier:
            return inf  # the piece that is up is likelier to have moved than the one that cannot be seen
    if ply.sight is Sight.BLIND:
        return last_edge + tuning.LONG_PAUSE_MS
    if ply.sight is Sight.DOUBTFUL:
        return ply.landed + (tuning.TAKEBACK_WAIT_MS if step.replaces else tuning.LONG_PAUSE_MS)
    if also_up := missing & ply.theirs & ~hypothesis.stale(2):
        return last_edge + (tuning.LONG_PAUSE_MS if also_up & ply.board.kings else tuning.SECOND_HAND_MS)
    return ply.landed + _slide_wait(hypothesis)


def _denies_what_was_seen(hypothesis: Hypothesis, shown: Hypothesis) -> bool:
    """Whether it drops a move whose piece was seen to land, and has not been seen to leave."""
    last = shown.ply
    if not last.step or last.sight is not Sight.SEEN or last.picked_up(shown.side):
        return False
    if shown.side.changed_at(shown.extra) - last.landed < tuning.RESTED_MS:
        return False
    same = hypothesis.ply.back_to(last.number).step
    return not same or same.squares & last.step.squares != last.step.squares


def _slide_wait(hypothesis: Hypothesis) -> Millis:
    """A piece that is being dragged, and could go further, has not landed just because it touched down."""
    ply, side = hypothesis.ply, hypothesis.side
    step, parent = ply.step, ply.parent
    assert step and parent
    if step.victim or step.castling or not chess.BB_RAYS[step.origin][step.target]:
        return 0
    stride = (step.target - step.origin) // chess.square_distance(step.origin, step.target)
    behind, beyond = step.target - stride, step.target + stride
    if side.lifted[behind] < ply.left:
        return 0
    pace = min(side.dropped[step.target] - side.lifted[behind], tuning.SLOWEST_SLIDE_MS)
    if behind != step.origin:
        pace = max(pace, side.lifted[behind] - side.dropped[behind])
    elif pace > tuning.SLIDE_STEP_MS and side.lifted[step.target] < ply.left:
        return 0
    if not any(other.target == beyond for other in parent.steps(step.origin)) and not (
        parent.board.kings >> step.origin & 1 and any(other.target == beyond for other in parent.castlings())
    ):
        return 0
    return tuning.SLIDE_WAIT_MS if pace <= tuning.SLIDE_STEP_MS else tuning.SLOWEST_SLIDE_MS


def question(shown: Hypothesis, rivals: list[Hypothesis]) -> Question | None:
    """The earliest move on which the hypotheses differ. Its rival may be no move, or an illegal one."""
    if _is_capturing(shown):
        return None
    shared = min(shown.ply.shared_with(rival.ply) for rival in rivals)
    lines = [one.ply for one in sorted([shown, *rivals], key=lambda one: one.rank)]
    plies = [ply.back_to(shared + 1) for ply in lines if ply.number > shared]
    moves = tuple(dict.fromkeys(ply.move for ply in plies if ply.accepted))
    return Question(shared + 1, moves) if moves else None


def _is_capturing(shown: Hypothesis) -> bool:
    """Whether all that is wrong is that a piece is up, and so is one that it can take."""
    held = shown.in_hand
    steps = shown.ply.steps(chess.lsb(held)) if held.bit_count() == 1 else []
    return any(step.victim and held | step.victim == shown.wrong for step in steps)


def mistake(shown: Hypothesis, still: Millis, doubtful: chess.Bitboard) -> Mistake | None:
    """What is wrong with a board that has stood still for so long, if that is more than a lifted piece.

    The players have been asked to check the `doubtful` squares, so a blink there is no capture.
    """
    ply, side = shown.ply, shown.side
    stale = shown.stale(1)
    missing, extra = shown.missing & ~shown.unfinished_squares, shown.extra & ~stale
    if missing.bit_count() > 1:
        missing &= ~stale
    if not any(ply.board.legal_moves):
        return None
    kings_only = not missing & ~ply.board.kings and not extra & ~chess.BB_CENTER
    if missing and kings_only and still < tuning.KING_FOLLOWS_MS:
        return None  # half a signal
    if still < tuning.LONG_PAUSE_MS:
        castling = missing & ply.board.kings and missing.bit_count() > 1
        if not missing or (
            castling and any(not (missing | extra) & ~(one.squares | one.replaces) for one in ply.castlings())
        ):
            return None  # a new queen is put down before its pawn is lifted, or the rook before the king
    if extra:
        if missing.bit_count() == extra.bit_count() == 1:
            return Mistake(chess.Move(chess.lsb(missing), chess.lsb(extra)))
        return Mistake()
    if missing.bit_count() != 1 or missing & stale:
        return None
    # An illegal capture leaves only a missing piece, and a blink where it went.
    origin = chess.lsb(missing)
    enemies = ply.theirs if missing & ply.ours else ply.ours
    touched = side.blinked_since(max(side.lifted[origin], ply.landed), enemies & ~doubtful)
    if touched.bit_count() != 1:
        return None
    attempt = chess.Move(origin, chess.lsb(touched))
    if ply.board.attacks_mask(origin) & touched:
        legal = any(step.target == attempt.to_square for step in ply.steps(origin))
        return None if legal else Mistake(attempt)
    at_once = side.dropped[attempt.to_square] - side.lifted[origin] < tuning.LONG_PAUSE_MS
    return Mistake(attempt) if at_once and still >= tuning.LONG_PAUSE_MS else None


def undone_by_hand(old: Hypothesis, new: Hypothesis) -> bool:
    """Whether a move that is no longer shown was really made, and then taken back."""
    undone = old.ply.back_to(new.ply.number + 1)
    if undone.step is None or undone.parent is None or undone.parent.key != new.ply.key:
        return False
    if old.blind >> undone.step.target & 1:
        return undone is not old.ply
    side, step = old.side, undone.step
    began = side.changed_at(step.squares)
    # A piece that was straightened, or swapped for a queen, went on standing there.
    stood_again = side.closed >> step.target & 1 and began - side.dropped[step.target] >= tuning.RELEASED_MS
    if undone.picked_up(side) and not stood_again:
        began = side.lifted[step.target]
    return began - undone.landed >= tuning.RESTED_MS


def piece_in_hand(shown: Hypothesis) -> tuple[chess.Square | None, Millis | None]:
    """The piece that the side to move holds, and since when if it may have captured unseen."""
    held = shown.in_hand & ~shown.unfinished_squares
    if held.bit_count() > 1:
        held &= ~shown.stale(1)
    if held.bit_count() != 1:
        return None, None
    square = chess.lsb(held)
    hidden = shown.ply.theirs | shown.blind
    may_have_moved = any(hidden >> step.target & 1 for step in shown.ply.steps(square))
    return square, max(shown.side.lifted[square], shown.ply.landed) if may_have_moved else None
