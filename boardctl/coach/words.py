"""Moves and mistakes in plain words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import chess

from boardctl.coach import tactics
from boardctl.coach.engine import Analysis, mate_in
from boardctl.rules.material import balance
from boardctl.rules.names import side_name

EVEN_CP = 50
CLEAR_EDGE_CP = 150  # an advantage worth the name
SHORT_MATE = 5  # moves; a longer mate is no lesson
PAWN_EXPLAINS_CP = 250  # a greater fall than this is not about a lost pawn
_NUMBERS = {2: "two", 3: "three", 4: "four"}


def numbered(board: chess.Board, move: chess.Move) -> str:
    """As in "14...Nf6"."""
    return f"{board.fullmove_number}{'.' if board.turn else '...'}{board.san(move)}"


def kind_on(board: chess.Board, square: chess.Square) -> str:
    return chess.piece_name(board.piece_type_at(square) or chess.PAWN)


def piece_on(board: chess.Board, square: chess.Square) -> str:
    """As in "the bishop on b4"."""
    return f"the {kind_on(board, square)} on {chess.square_name(square)}"


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def either(choices: Sequence[str]) -> str:
    return " or ".join(filter(None, [", ".join(choices[:-1]), choices[-1]]))


def spelt_out(board: chess.Board, move: chess.Move) -> str:
    """For people who do not read notation: "the pawn on f4 takes on e5"."""
    if board.is_castling(move):
        return f"castle on the {'king' if board.is_kingside_castling(move) else 'queen'}'s side"
    deed = "takes on" if board.is_capture(move) else "goes to"
    text = f"{piece_on(board, move.from_square)} {deed} {chess.square_name(move.to_square)}"
    return f"{text} and becomes a {chess.piece_name(move.promotion)}" if move.promotion else text


def standing(color: chess.Color, score: int) -> str:
    """Who stands better, given that side's score."""
    leader = side_name(color if score > 0 else not color)
    if moves := mate_in(score):
        return f"{leader} mates in {moves}"
    if abs(score) < EVEN_CP:
        return "The game is even"
    return f"{leader} is {abs(score) / 100:.1f} pawns ahead"


def what_went_wrong(
    board: chess.Board, move: chess.Move, best: Analysis, reply: Analysis, *others: Analysis
) -> str:
    """The rest of a sentence that starts with the move.

    `reply` is the opponent's best line after it. A piece is called lost only if `others`, from other searches
    of that position, lose it too.
    """
    later = tactics.after(board, move)
    if not reply.moves:
        return "gave stalemate, which is a draw" if later.is_stalemate() else "let the game end in a draw"
    answer = later.san(reply.moves[0])
    if reply.score > 0 and (moves := mate_in(reply.score)) and moves <= SHORT_MATE:
        return f"allowed mate {'with' if moves == 1 else f'in {moves}, starting with'} {answer}"
    if best.score > 0 and (moves := mate_in(best.score)) and moves <= SHORT_MATE:
        return "missed a checkmate" if moves == 1 else f"missed a mate in {moves} moves"

    outcome, ideal = tactics.settled(later, reply.moves), tactics.forced_outcome(board, best.moves)
    # What the move takes for a pawn at most, if the better one gains as much, is neither missed nor traded.
    won = tactics.won_by(board, move)
    matched = max(
        tactics.won_by(board, best.moves[0]), balance(ideal, board.turn) - balance(board, board.turn)
    )
    base = later if won <= matched and tactics.exchange(board, move) >= max(1, won - 1) else board
    now, kept, possible = (balance(position, board.turn) for position in (base, outcome, ideal))
    lost = min(now, possible) - kept
    fall = best.score + reply.score
    # A pawn that is offered somewhere in either line must not hide a piece that simply goes.
    given = all(tactics.gives_piece_away(board, move, line.moves) for line in (reply, *others))
    if given := given and possible >= now - 1 and fall >= tactics.PIECE_CP:
        lost = max(lost, 2)
    lasting = all(now - tactics.kept_lead(later, line.moves, board.turn) >= 2 for line in (reply, *others))
    explained = lasting and fall >= tactics.PIECE_CP if lost >= 2 else lost == 1 and fall <= PAWN_EXPLAINS_CP
    if (given or explained) and possible - now <= lost + 1:
        if plain := _plain_loss(board, move, reply.moves, lost, won if base is board else 0):
            return plain
        if tactics.taken(board, outcome, later.turn)[chess.QUEEN] < 0:
            return f"let {side_name(later.turn)} make a new queen"
        soon = tactics.settled(later, reply.moves, tactics.SOON_PLIES)
        trade = _trade(base, soon, board.turn)
        if now - balance(soon, board.turn) >= min(lost, 2) and trade == _trade(base, outcome, board.turn):
            return f"lost {'a pawn' if lost == 1 else trade}, after {answer}"
    if possible >= max(now, tactics.kept_lead(later, reply.moves, board.turn)) + 2:
        turned = min(best.score, reply.score) >= CLEAR_EDGE_CP
        return _missed(board, move, best.moves[0], base, ideal) + (
            f", and put {side_name(later.turn)} on top" if turned else ""
        )
    if reply.score >= CLEAR_EDGE_CP:
        gift = "further ahead" if best.score <= -CLEAR_EDGE_CP else "the upper hand"
        return f"let {side_name(later.turn)} get {gift} with {answer}"
    if best.score < CLEAR_EDGE_CP:
        return f"allowed the strong reply {answer}"
    return "gave away part of the advantage" if -reply.score >= EVEN_CP else "let the advantage slip"


def _plain_loss(
    board: chess.Board, move: chess.Move, line: Sequence[chess.Move], pawns: int, paid: int
) -> str | None:
    """A capture or a fork on the very next move, which costs `pawns` although the move won `paid`."""
    later = tactics.after(board, move)
    answer, square = line[0], line[0].to_square
    gain = tactics.exchange(later, answer) - paid
    traded = pawns == 1 and later.piece_type_at(square) != chess.PAWN  # the piece is all but paid for
    if later.piece_at(square) and not traded and min(gain, 2) == min(pawns, 2):
        victim = piece_on(later, square)
        taker = f"{side_name(later.turn)}'s {kind_on(later, answer.from_square)}"
        if square != move.to_square and not later.is_attacked_by(board.turn, square):
            return f"left {victim} undefended"
        if square != move.to_square:
            return f"let {taker} take {victim}"
        if paid and board.piece_at(square):
            return f"gave up the {kind_on(later, square)} for a {kind_on(board, square)}"
        return f"put the {kind_on(later, square)} where {taker} can take it"
    fork = tactics.forked(later, answer)
    if pawns >= 2 and len(line) > 2 and line[2].from_square == square and line[2].to_square in fork:
        return f"allowed {later.san(answer)}, attacking {_pair(later, fork)} at once"
    return None


def _missed(
    board: chess.Board, move: chess.Move, better: chess.Move, base: chess.Board, ideal: chess.Board
) -> str:
    victim = board.color_at(better.to_square) == (not board.turn) and better.to_square != move.to_square
    if victim and tactics.exchange(board, better) >= 2:
        return f"missed taking {piece_on(board, better.to_square)}"
    if fork := tactics.forked(board, better):
        return f"missed a way to attack {_pair(board, fork)} at once"
    if tactics.taken(base, ideal, board.turn)[chess.QUEEN] < 0:
        return "missed a way to make a new queen"
    return f"missed a way to win {_trade(base, ideal, not board.turn)}"


def _trade(before: chess.Board, later: chess.Board, loser: chess.Color) -> str:
    """As in "the queen for a rook". Like for like is left out, and so are pawns beside a piece."""
    net = tactics.taken(before, later, loser)
    net.subtract(tactics.taken(before, later, not loser))
    while net[chess.KNIGHT] * net[chess.BISHOP] < 0:
        for kind in chess.KNIGHT, chess.BISHOP:
            net[kind] -= 1 if net[kind] > 0 else -1
    return " for ".join(filter(None, [_listed(+net), _listed(-net)]))


def _listed(counts: Counter[chess.PieceType]) -> str:
    names = []
    for kind in sorted(counts.keys() - {chess.PAWN} or counts, reverse=True):
        count, name = counts[kind], chess.piece_name(kind)
        one = "the queen" if kind == chess.QUEEN else f"a {name}"
        names.append(one if count == 1 else f"{_NUMBERS.get(count, count)} {name}s")
    return " and ".join(names)


def _pair(board: chess.Board, squares: Sequence[chess.Square]) -> str:
    first, second = (kind_on(board, square) for square in squares[:2])
    return f"two {first}s" if first == second else f"the {first} and the {second}"
