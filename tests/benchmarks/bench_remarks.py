"""Is what a review says true? Each kind of remark is put to the board, by code that is not the coach's.

    python -m tests.benchmarks.bench_remarks FILE.pgn [GAMES [quick]]

Of a claim about a longer line, the board shows only a part: that the pieces and moves named are there, and
that the move played did not do the very thing that it is said to have missed. So a lost piece is also put to
`bench_warnings`' judge. "quick" leaves that out, and reviews with a fraction of the usual search.
"""

import itertools
import re
import sys
from collections import Counter

import chess

from boardctl.coach import review
from boardctl.coach.engine import Effort, UciEngine
from tests.benchmarks.bench_warnings import BORNE_OUT, UNHURRIED_S, borne_out, games_in, open_judge

PIECE = "(pawn|knight|bishop|rook|queen|king)"
SQUARE, SIDE = "([a-h][1-8])", "(White|Black)"
PIECE_LOST = re.compile(r"(left|put|gave up|lost|let \w+'s \w+ take) (the|a|two) (knight|bishop|rook|queen)")
QUICK_NODES = 3000, 15_000
NUMBERS = {"a": 1, "the": 1, "two": 2, "three": 3, "four": 4}


def after(board, move):
    later = board.copy(stack=False)
    later.push(move)
    return later


def kind(board, square):
    return board.piece_type_at(square) and chess.piece_name(board.piece_type_at(square))


def takers(board, square, victim):
    """The kinds of piece that can take that one now."""
    captures = board.generate_legal_captures(to_mask=chess.BB_SQUARES[square])
    return {kind(board, move.from_square) for move in captures} if kind(board, square) == victim else set()


def listed(text):
    found = re.findall(rf"(\w+) {PIECE}", text)
    return Counter({name: NUMBERS.get(count) or int(count) for count, name in found})


def army(board, color):
    return Counter(kind(board, square) for square in chess.SquareSet(board.occupied_co[color]))


def attacks_both(board, move, text):
    later = after(board, move)
    targets = later.attacks(move.to_square) & later.occupied_co[later.turn]
    return listed(text) <= Counter(kind(later, square) for square in targets) and listed(text).total() == 2


def can_be_traded(board, loser, text):
    lost, _, won = text.partition(" for ")
    return bool(listed(lost)) and listed(lost) <= army(board, loser) and listed(won) <= army(board, not loser)


def checks(board, move, better):
    later, mover = after(board, move), board.turn
    other, to, at = "Black" if mover else "White", move.to_square, chess.parse_square

    def legal(san):
        return san in map(later.san, later.legal_moves)

    def undefended(name, square):
        return takers(later, at(square), name) and not later.attackers(mover, at(square)) and at(square) != to

    def missed_taking(name, square):
        return takers(board, at(square), name) and better.to_square == at(square) != to

    def missed_winning(text):
        did_it = board.is_capture(move) and listed(text) == Counter([kind(board, to)])
        return can_be_traded(board, not mover, text) and not did_it

    return {
        "gave stalemate, which is a draw": later.is_stalemate,
        "let the game end in a draw": lambda: (
            later.is_game_over(claim_draw=True) or later.halfmove_clock >= 8
        ),
        r"allowed mate with (\S+)": lambda san: (
            legal(san) and after(later, later.parse_san(san)).is_checkmate()
        ),
        r"allowed mate in \d, starting with (\S+)": lambda san: legal(san) and "#" not in san,
        "missed a checkmate": lambda: after(board, better).is_checkmate() and not later.is_checkmate(),
        r"missed a mate in \d moves": lambda: (
            not (after(board, better).is_game_over() or later.is_checkmate())
        ),
        f"left the {PIECE} on {SQUARE} undefended": undefended,
        f"let {other}'s {PIECE} take the {PIECE} on {SQUARE}": (
            lambda taker, name, square: taker in takers(later, at(square), name)
        ),
        f"gave up the {PIECE} for a {PIECE}": lambda own, won: (
            takers(later, to, own) and kind(board, to) == won
        ),
        f"put the {PIECE} where {other}'s {PIECE} can take it": lambda own, taker: (
            taker in takers(later, to, own)
        ),
        r"allowed (\S+), attacking (.+) at once": lambda san, pair: attacks_both(
            later, later.parse_san(san), pair
        ),
        f"let {other} make a new queen": lambda: later.pieces(chess.PAWN, not mover),
        r"lost (.+), after (\S+)": lambda text, san: (
            legal(san)
            and can_be_traded(later, mover, text.partition(" for ")[0])
            and can_be_traded(board, mover, text)
        ),
        f"missed taking the {PIECE} on {SQUARE}": missed_taking,
        "missed a way to attack (.+) at once": lambda pair: attacks_both(board, better, pair),
        "missed a way to make a new queen": lambda: (
            board.pieces(chess.PAWN, mover) and move.promotion != chess.QUEEN
        ),
        "missed a way to win (.*)": missed_winning,
        rf"let {other} get (?:further ahead|the upper hand) with (\S+)": legal,
        "gave away part of the advantage": lambda: move != better,
        "let the advantage slip": lambda: move != better,
        r"allowed the strong reply (\S+)": legal,
    }


def check(board, move, better, text):
    """The remark's kind, and whether the board agrees. `text` is without the move."""
    text = re.sub(f", and put {SIDE} on top$", "", text)
    for pattern, holds in checks(board, move, better).items():
        if found := re.fullmatch(pattern, text):
            name = re.sub(r"\(.*?\)|\\d|White|Black", "_", pattern)
            return name, bool(holds(*found.groups()))
    return "unknown", False


def main(path, count=200, quick=False):
    nodes = QUICK_NODES if quick else (review.QUICK_SEARCH.nodes, review.DEEP_SEARCH.nodes)
    review.QUICK_SEARCH, review.DEEP_SEARCH = (Effort(UNHURRIED_S, limit) for limit in nodes)
    made, true, losses = Counter(), Counter(), []
    with UciEngine() as engine, open_judge() as judge:
        for record in itertools.islice(games_in(path), int(count)):
            for point in review.review_with(engine, record, lambda done, total: None).turning_points:
                board, text = record.board(point.ply), point.text.partition(" ")[2]
                name, holds = check(board, point.move, point.better, text)
                made[name] += 1
                true[name] += holds
                if not holds:
                    print(f"  false: {point.text} in {point.fen}", flush=True)
                if PIECE_LOST.match(text) and not quick:
                    losses.append(borne_out(judge, board, point.move))
    for name, times in made.most_common():
        print(f"{true[name]:4} of {times:4}  {name}")
    print(f"{sum(losses)} of {len(losses)} lost pieces borne out (target {BORNE_OUT:.0%})")
    return 0 if true == made and sum(losses) >= BORNE_OUT * len(losses) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
