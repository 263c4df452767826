"""Corrections that the players make with the buttons or by touch, applied to every hypothesis."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice
from math import inf

import chess

from boardctl.basics import Millis
from boardctl.reading import tuning
from boardctl.reading.hypothesis import Hypothesis
from boardctl.reading.ply import Ply, Sight, Step
from boardctl.reading.report import Mistake, Question
from boardctl.reading.search import Search
from boardctl.reading.switches import Sides
from boardctl.reading.takebacks import is_released
from boardctl.rules.squares import OPENING


def promote(search: Search, piece_type: chess.PieceType, now: Millis) -> bool:
    """Choose the piece for the latest promotion, or for the one that is under way. False if there is none."""
    shown = search.shown
    # What is shown can lag behind the hands, as after a capture that no switch saw.
    likely = search.hypotheses[0].rank + tuning.UNSEEN_CAPTURE + tuning.CLOSE
    lines = [shown, *(one for one in search.hypotheses if one.rank < likely)]
    # Lines that differ in their unseen moves can have the same promotion at different plies.
    _, number = max(map(_latest_promotion, lines), key=lambda found: found[0])
    amended = _promoted(shown, number, piece_type)
    if not number or amended is None:
        return False
    search.choose_promotion(number, piece_type)
    cheapest: dict[object, Hypothesis] = {}
    for hypothesis in [*search.hypotheses, shown]:
        if new := _promoted(hypothesis, number, piece_type):
            cheapest.setdefault(new.key, new)
    # A button can be pressed by mistake, so later play may still show another piece.
    others = [
        other.costing(other.cost + tuning.UNDERPROMOTION)
        for piece in (chess.QUEEN, chess.ROOK, chess.BISHOP, chess.KNIGHT)
        if (other := _promoted(cheapest[amended.key], number, piece)) and other.key not in cheapest
    ]
    search.restart([*cheapest.values(), *others], cheapest[amended.key], now)
    return True


def _latest_promotion(hypothesis: Hypothesis) -> tuple[Millis, int]:
    """When its pawn left, and its ply."""
    board = hypothesis.ply.board
    if hypothesis.in_hand & board.pawns & (chess.BB_RANK_7 if board.turn else chess.BB_RANK_2):
        return hypothesis.side.changed_at(hypothesis.in_hand), hypothesis.ply.number + 1
    return next(
        ((ply.left, ply.number) for ply in hypothesis.ply.backwards() if ply.move.promotion), (-inf, 0)
    )


def _promoted(hypothesis: Hypothesis, number: int, piece_type: chess.PieceType) -> Hypothesis | None:
    plies = hypothesis.ply.since(number - 1)
    if not plies or not plies[0].move.promotion:
        return hypothesis
    ply = hypothesis.ply.back_to(number - 1).repeating(plies[0], promotion=piece_type)
    for later in plies[1:]:
        ply = ply and ply.repeating(later)
    return hypothesis.at(ply) if ply and hypothesis.ply.accepted else None


def standing_illegal(search: Search) -> list[Hypothesis]:
    """The lines that explain the board, and that only an objection keeps from being shown."""
    return [one for one in _objected(search) if one.ply.stands_at < inf]


def objected_line(search: Search) -> list[Ply]:
    """The line with an illegal move that explains the board, if any. It is stored with the game."""
    shown = search.shown
    same_game = (
        one for one in _objected(search) if one.side is shown.side and one.ply.start == shown.ply.start
    )
    return [one.ply for one in islice(same_game, 1)]


def _objected(search: Search) -> Iterator[Hypothesis]:
    """The lines that explain the board by an illegal move."""
    fitting = (one for one in search.hypotheses if one.wrong == one.unfinished_squares)
    return (one for one in fitting if not one.ply.accepted and _is_play(one, search.shown))


def _is_play(line: Hypothesis, shown: Hypothesis) -> bool:
    """Pieces that were knocked to other squares can be read as illegal moves, but they left all at once.

    So can a taken piece that is parked on the board, but then no piece has left its square.
    """
    shared, last = line.ply.shared_with(shown.ply), shown.ply
    if last.number > shared and last.sight is Sight.SEEN and not shown.missing:
        return False
    # The first piece to come down may have been shown as a move. A stored move has no time of lifting.
    plies = line.ply.since(shared - 1)
    lifts = {ply.move.from_square: ply.left for ply in plies if ply.number > shared or ply.left < ply.landed}
    lifts |= {square: shown.side.lifted[square] for square in chess.scan_forward(shown.missing)}
    together = (
        1 << one | 1 << other
        for one, other in combinations(lifts, 2)
        if abs(lifts[one] - lifts[other]) < tuning.KNOCK_MS
    )
    # Two hands lift both pieces of a capture or a castling at once.
    return all(any(ply.step and not pair & ~ply.step.squares for ply in plies) for pair in together)


def stored_line(game: Ply, line: Sequence[chess.Move], now: Millis, *, may_stand: bool) -> Ply:
    """Another line that was stored with the game. Its own illegal moves are objected to as before."""
    whole = game.along(line, now)
    ply = whole.back_to(whole.shared_with(game))
    for one in whole.since(ply.number):
        assert one.step
        ply = ply.then(one.step, now, now)
        if one.step.illegal:
            ply = ply.objected(ply.number + tuning.REPLIES_TO_STAND if may_stand else inf)
    return ply


def name_capture(search: Search, attempt: chess.Move, now: Millis) -> None:
    """The players have been told that this capture is illegal, so it is no longer taken for another."""
    number, lines = search.shown.ply.number + 1, [one for one in search.hypotheses if not one.wrong]
    named = [one for one in lines if one.ply.number == number and one.ply.move == attempt]
    legal = [one.cost for one in lines if one.ply.accepted]
    if named and legal and (cost := min(legal) - tuning.NAMED_LEAD) < named[0].cost:
        others = [one for one in search.hypotheses if one is not named[0]]
        search.restart([named[0].costing(cost), *others], search.shown, now)


def with_remedies(mistake: Mistake, search: Search) -> Mistake:
    shown, swapped = search.shown, 0
    usual, origin = shown.ply.start, 1 << mistake.attempt.from_square if mistake.attempt else 0
    for one in search.hypotheses:
        if not (swapped or one.wrong or one.ply.accepted):
            board, other = shown.ply.board, one.ply.start
            if one.side is shown.side:
                swapped = (
                    usual.knights ^ other.knights | usual.bishops ^ other.bishops | usual.kings ^ other.kings
                )
            elif origin & (board.kings | board.queens):
                swapped = (usual.kings | usual.queens) & usual.occupied_co[board.turn]
    return Mistake(mistake.attempt, bool(standing_illegal(search)), swapped)


def played_on(lines: Iterable[Hypothesis]) -> list[Hypothesis]:
    """Those that play may go on from. Their illegal moves then stand."""
    allowed = [one for one in lines if one.ply.stands_at < inf]
    for one in allowed:
        one.ply.let_stand()
    return allowed


def let_stand(search: Search, now: Millis) -> None:
    lines = played_on(standing_illegal(search))
    search.restart(lines, lines[0], now)


def answer(search: Search, number: int, move: chess.Move, now: Millis, weight: float = inf) -> None:
    """Ply `number` was this move. Hypotheses that say otherwise pay `weight`."""
    accepted = [one for one in search.hypotheses if one.ply.accepted and one.ply.number >= number]
    right = [one for one in accepted if one.ply.back_to(number).move == move]
    ply = search.shown.ply
    if not right and number == ply.number + 1 and ply.board.is_legal(move):
        left = search.shown.free_since(move.from_square)
        right = [search.shown.at(ply.then(Step(ply.board, move), left, left, Sight.UNSEEN))]
    if not right:
        return
    others = [
        one.costing(one.cost + weight) for one in search.hypotheses if one not in right and weight < inf
    ]
    # Moves after it that no switch saw, and nobody confirmed, are not shown yet.
    ply = right[0].ply
    while ply.number > number and ply.sight is Sight.UNSEEN and ply.parent:
        ply = ply.parent
    shown = next((one for one in right if one.ply.key == ply.key), right[0].at(ply))
    search.restart([*right, *others], shown, now)


def answer_by_touch(search: Search, asked: Question, touched: chess.Bitboard, now: Millis) -> None:
    """A wired square was lifted and put back. It answers if just one candidate's piece stands there."""
    side = search.shown.side
    square = side.game(touched)
    held = now - side.lifted[chess.lsb(square)]
    if search.hypotheses[0].wrong or not tuning.BLIP_MS <= held <= tuning.LONG_PAUSE_MS:
        return
    moves = set()
    for hypothesis in search.hypotheses:
        steps = [ply.step for ply in hypothesis.ply.since(asked.ply - 1) if ply.step]
        arrived = steps and steps[0].move in asked.candidates and 1 << steps[0].target == square
        if arrived and not any(later.squares & square for later in steps[1:]):
            moves.add(steps[0].move)
    if len(moves) == 1:
        # The piece may only have been straightened, so later play can still overrule this.
        ignored = search.shown.ply.number > asked.ply + tuning.FRESH_PLIES
        answer(search, asked.ply, moves.pop(), now, tuning.LATE_TOUCH if ignored else tuning.TOUCH)


def from_other_side(shown: Hypothesis, sides: Sides) -> list[Hypothesis]:
    """The same moves on the wood with the colours exchanged, the likeliest first. There may be none."""
    old, plies = shown.side.orientation, shown.ply.since(0)
    side = sides[old._replace(turned=not old.turned, mirrored=False)]
    black_first, broken = shown.ply.start.copy(), side.game(shown.side.wired(shown.broken))
    black_first.turn = not black_first.turn

    def place(square: int) -> int:
        return side.orientation.game_square(old.wired_square(chess.SQUARES[square]))

    # Either Black began, or each pair of moves was made in the wrong order.
    in_order: Ply | None = Ply.first(black_first) if black_first.occupied == OPENING else None
    for ply in plies:
        in_order = in_order and in_order.repeating(ply, place)
    in_pairs: Ply | None = None if old.mirrored else shown.ply.back_to(0)
    for white, black in zip(plies[1::2], plies[::2], strict=False):
        first = in_pairs and in_pairs.repeating(white, place)
        in_pairs = first and first.repeating(black, place)
    if in_pairs and in_order:
        in_order = in_order.objected(len(plies) + 1)
    lines = filter(None, (in_pairs, in_order))
    return [Hypothesis(ply, side, cost, broken) for cost, ply in enumerate(lines)]


def forbid_takeback(search: Search) -> None:
    """Once a piece that was let go of is picked up again, forget the hypotheses in which it never moved."""
    if is_released(search.shown):
        search.keep_only(lambda one: one.ply.number >= search.shown.ply.number)
