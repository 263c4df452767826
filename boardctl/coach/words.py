"""Moves and mistakes in plain words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import chess

from boardctl import language
from boardctl.coach import tactics
from boardctl.coach.engine import Analysis, mate_in
from boardctl.language import Text, all_of, decimal, say, say_as, say_count, side, square
from boardctl.rules.illegal import notation
from boardctl.rules.material import balance

EVEN_CP = 50
CLEAR_EDGE_CP = 150  # an advantage worth the name
SHORT_MATE = 5  # moves; a longer mate is no lesson
PAWN_EXPLAINS_CP = 250  # a greater fall than this is not about a lost pawn
_Trade = tuple[Counter[chess.PieceType], Counter[chess.PieceType]]  # what one side loses, and what it wins


def written(board: chess.Board, move: chess.Move) -> Text:
    return language.move(notation(board, move))


def numbered(board: chess.Board, move: chess.Move) -> Text:
    """As in "14...Nf6"."""
    return language.move(board.san(move), board.ply(), tight=True)


def kind_on(board: chess.Board, at: chess.Square) -> Text:
    return language.piece(board.piece_type_at(at) or chess.PAWN)


def spelt_out(board: chess.Board, move: chess.Move) -> Text:
    """For people who do not read notation: "the pawn on f4 takes on e5"."""
    if board.is_kingside_castling(move):
        return say("castle on the king's side")
    if board.is_castling(move):
        return say("castle on the queen's side")
    way = {"origin": square(move.from_square), "target": square(move.to_square)}
    if move.promotion:
        new = language.piece(move.promotion)
        if board.is_capture(move):
            return say("the pawn on {origin} takes on {target} and becomes a {piece}", piece=new, **way)
        return say("the pawn on {origin} goes to {target} and becomes a {piece}", piece=new, **way)
    piece = kind_on(board, move.from_square)
    if board.is_capture(move):
        return say("the {piece} on {origin} takes on {target}", piece=piece, **way)
    return say("the {piece} on {origin} goes to {target}", piece=piece, **way)


def standing(color: chess.Color, score: int) -> Text:
    """Who stands better, given that side's score."""
    leader = side(color if score > 0 else not color)
    if moves := mate_in(score):
        return say_count("{side} mates in {count}.", "{side} mates in {count}.", moves, side=leader)
    if abs(score) < EVEN_CP:
        return say("The game is even.")
    # Translators: {lead} always has a fraction, as in 1.5
    return say("{side} is {lead} pawns ahead.", side=leader, lead=decimal(abs(score) / 100))


def what_went_wrong(
    name: Text, board: chess.Board, move: chess.Move, best: Analysis, reply: Analysis, *others: Analysis
) -> Text:
    """A sentence about the move, which is called `name`. It has no full stop.

    `reply` is the opponent's best line after it. A piece is called lost only if `others`, from other searches
    of that position, lose it too.
    """
    later = tactics.after(board, move)
    if not reply.moves:
        if later.is_stalemate():
            return say("{move} gave stalemate, which is a draw", move=name)
        return say("{move} let the game end in a draw", move=name)
    answer, other = written(later, reply.moves[0]), side(later.turn)
    if reply.score > 0 and (moves := mate_in(reply.score)) and moves <= SHORT_MATE:
        if moves == 1:
            return say("{move} allowed mate with {reply}", move=name, reply=answer)
        return say_count(
            "{move} allowed mate in {count}, starting with {reply}",
            "{move} allowed mate in {count}, starting with {reply}",
            moves,
            move=name,
            reply=answer,
        )
    if best.score > 0 and (moves := mate_in(best.score)) and moves <= SHORT_MATE:
        if moves == 1:
            return say("{move} missed a checkmate", move=name)
        return say_count(
            "{move} missed a mate in {count} move", "{move} missed a mate in {count} moves", moves, move=name
        )

    outcome, ideal = tactics.settled(later, reply.moves), tactics.forced_outcome(board, best.moves)
    # Material that the move wins cheaply is not called missed or traded, if the best move gains as much.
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
        if plain := _plain_loss(name, board, move, reply.moves, lost, won if base is board else 0):
            return plain
        if tactics.taken(board, outcome, later.turn)[chess.QUEEN] < 0:
            return say("{move} let {side} make a new queen", move=name, side=other)
        soon = tactics.settled(later, reply.moves, tactics.SOON_PLIES)
        trade = _trade(base, soon, board.turn)
        if now - balance(soon, board.turn) >= min(lost, 2) and trade == _trade(base, outcome, board.turn):
            material = _material((Counter([chess.PAWN]), Counter()) if lost == 1 else trade)
            # Translators: {material} is "a rook", "2 pawns" or "the queen for a rook"
            return say("{move} lost {material}, after {reply}", move=name, material=material, reply=answer)
    if possible >= max(now, tactics.kept_lead(later, reply.moves, board.turn)) + 2:
        missed = _missed(name, board, move, best.moves[0], base, ideal)
        if min(best.score, reply.score) < CLEAR_EDGE_CP:
            return missed
        # Translators: {mistake} is a sentence such as "Nf3 missed taking the rook on d5"
        return say("{mistake}, and put {side} on top", mistake=missed, side=other)
    if reply.score >= CLEAR_EDGE_CP and best.score <= -CLEAR_EDGE_CP:
        return say("{move} let {side} get further ahead with {reply}", move=name, side=other, reply=answer)
    if reply.score >= CLEAR_EDGE_CP:
        return say("{move} let {side} get the upper hand with {reply}", move=name, side=other, reply=answer)
    if best.score < CLEAR_EDGE_CP:
        return say("{move} allowed the strong reply {reply}", move=name, reply=answer)
    if -reply.score >= EVEN_CP:
        return say("{move} gave away part of the advantage", move=name)
    return say("{move} let the advantage slip", move=name)


def _plain_loss(
    name: Text, board: chess.Board, move: chess.Move, line: Sequence[chess.Move], pawns: int, paid: int
) -> Text | None:
    """A capture or a fork on the very next move, which costs `pawns` although the move won `paid`."""
    later = tactics.after(board, move)
    answer, at = line[0], line[0].to_square
    gain = tactics.exchange(later, answer) - paid
    traded = pawns == 1 and later.piece_type_at(at) != chess.PAWN  # the piece is all but paid for
    if later.piece_at(at) and not traded and min(gain, 2) == min(pawns, 2):
        loss = {"move": name, "piece": kind_on(later, at)}
        taker = {"side": side(later.turn), "taking_piece": kind_on(later, answer.from_square)}
        if at != move.to_square and not later.is_attacked_by(board.turn, at):
            return say("{move} left the {piece} on {square} undefended", square=square(at), **loss)
        if at != move.to_square:
            return say(
                "{move} let {side}'s {taking_piece} take the {piece} on {square}",
                square=square(at),
                **loss,
                **taker,
            )
        if paid and board.piece_at(at):
            return say("{move} gave up the {piece} for a {won_piece}", won_piece=kind_on(board, at), **loss)
        return say("{move} put the {piece} where {side}'s {taking_piece} can take it", **loss, **taker)
    fork = tactics.forked(later, answer)
    if pawns >= 2 and len(line) > 2 and line[2].from_square == at and line[2].to_square in fork:
        reply, pair = written(later, answer), _pair(later, fork)
        return say("{move} allowed {reply}, attacking {pair} at once", move=name, reply=reply, pair=pair)
    return None


def _missed(
    name: Text,
    board: chess.Board,
    move: chess.Move,
    better: chess.Move,
    base: chess.Board,
    ideal: chess.Board,
) -> Text:
    at = better.to_square
    if (
        board.color_at(at) == (not board.turn)
        and at != move.to_square
        and tactics.exchange(board, better) >= 2
    ):
        piece = kind_on(board, at)
        return say("{move} missed taking the {piece} on {square}", move=name, piece=piece, square=square(at))
    if fork := tactics.forked(board, better):
        return say("{move} missed a way to attack {pair} at once", move=name, pair=_pair(board, fork))
    if tactics.taken(base, ideal, board.turn)[chess.QUEEN] < 0:
        return say("{move} missed a way to make a new queen", move=name)
    material = _material(_trade(base, ideal, not board.turn))
    return say("{move} missed a way to win {material}", move=name, material=material)


def _trade(before: chess.Board, later: chess.Board, loser: chess.Color) -> _Trade:
    """What each side loses, without equal exchanges, and without pawns if a piece is lost too."""
    net = tactics.taken(before, later, loser)
    net.subtract(tactics.taken(before, later, not loser))
    while net[chess.KNIGHT] * net[chess.BISHOP] < 0:
        for kind in chess.KNIGHT, chess.BISHOP:
            net[kind] -= 1 if net[kind] > 0 else -1
    lost, won = +net, -net
    for counts in lost, won:
        if len(counts) > 1:
            del counts[chess.PAWN]
    return lost, won


def _material(trade: _Trade) -> Text:
    """As in "the queen for a rook"."""
    lost, won = (all_of(_some(*each) for each in sorted(counts.items(), reverse=True)) for counts in trade)
    # Translators: what is won or lost in a trade, as in "the queen for a rook"
    return say("{more} for {less}", more=lost, less=won) if lost and won else lost or won


def _some(kind: chess.PieceType, count: int) -> Text:
    piece = language.piece(kind)
    if count == 2:
        # Translators: material that is won or lost. If "two" has genders, spell it out for the voice.
        return say_as("material", "2 {piece:plural}", piece=piece)
    if count > 2:
        # Translators: material that is won or lost. It is the object of its sentence.
        return say_count("{count} {piece}", "{count} {piece:plural}", count, piece=piece)
    if kind == chess.QUEEN:
        # Translators: material that is won or lost. It is the object of its sentence.
        return say_as("material", "the queen")
    # Translators: material that is won or lost. It is the object of its sentence.
    return say_as("material", "a {piece}", piece=piece)


def _pair(board: chess.Board, squares: Sequence[chess.Square]) -> Text:
    first, second = (kind_on(board, at) for at in squares[:2])
    if board.piece_type_at(squares[0]) == board.piece_type_at(squares[1]):
        # Translators: the {pair} that a fork attacks. It is the object of its sentence.
        return say_as("fork", "two {piece:plural}", piece=first)
    # Translators: the {pair} that a fork attacks. It is the object of its sentence.
    return say_as("fork", "the {first_piece} and the {second_piece}", first_piece=first, second_piece=second)
