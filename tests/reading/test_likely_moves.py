import math
import random
import statistics

import chess
import pytest

from boardctl.reading.likely_moves import describe, move_cost
from boardctl.reading.move_weights import WEIGHTS


def costs(moves="", fen=chess.STARTING_FEN, chess960=False):
    """The cost of every legal move after these, by its SAN."""
    board, last, took = chess.Board(fen, chess960=chess960), None, False
    for san in moves.split():
        last = board.parse_san(san)
        took = board.is_capture(last)
        board.push(last)
    return {
        board.san(move): move_cost(board.copy(stack=False), move, last, took) for move in board.legal_moves
    }


def random_positions(games, wits=0):
    """Chess960 games of moves drawn evenly, or with `wits` of 1 by the chances under test."""
    rng = random.Random(1)
    for _ in range(games):
        board, last, took = chess.Board.from_chess960_pos(rng.randrange(960)), None, False
        while board.ply() < 200 and (moves := list(board.legal_moves)):
            yield board.copy(stack=False), last, took
            last = rng.choices(moves, [math.exp(-wits * move_cost(board, m, last, took)) for m in moves])[0]
            took = board.is_capture(last)
            board.push(last)


@pytest.mark.parametrize(
    ("moves", "best"),
    [
        ("", "e4"),
        ("e4 d5 exd5", "Qxd5"),
        ("e4 e5 Nf3 Qh4", "Nxh4"),
        ("e4 e5 Nf3 Nc6 Bc4 Bc5", "O-O"),
    ],
)
def test_the_natural_move_is_the_cheapest(moves, best):
    cost = costs(moves)
    assert min(cost, key=cost.get) == best


def test_a_piece_seldom_goes_where_it_is_lost():
    cost = costs("e4 e5")
    assert cost["Ba6"] > cost["Bc4"] + 2
    assert cost["Qg4"] < costs("e4 d6")["Qg4"]


def test_an_attacked_piece_tends_to_move():
    assert costs("e4 e5 Nf3 Nc6 Bb5 a6")["Ba4"] < costs("e4 e5 Nf3 Nc6 Bb5 h6")["Ba4"] - 1


def test_a_promotion_is_likely_and_costs_the_same_for_every_piece():
    cost = costs(fen="8/P7/7k/8/8/8/8/4K3 w - - 0 1")
    assert cost["a8=N"] == cost["a8=Q"] == min(cost.values())


def test_en_passant_counts_as_a_capture():
    cost = costs("e4 a6 e5 f5")
    assert cost["exf6"] < cost["e6"] - 1


def test_castling_costs_the_same_however_it_is_written():
    fen = "r3k2r/pppppppp/8/8/8/8/PPPPPPPP/R3K2R b KQkq - 0 1"
    assert costs(fen=fen) == costs(fen=fen, chess960=True)


def test_both_colours_are_judged_alike():
    def mirrored(move):
        return move and chess.Move(move.from_square ^ 56, move.to_square ^ 56, move.promotion)

    for board, last, took in random_positions(1):
        other = board.mirror()
        for move in board.legal_moves:
            assert move_cost(board, move, last, took) == move_cost(
                other, mirrored(move), mirrored(last), took
            )


@pytest.mark.parametrize(
    "fen",
    [
        "4k3/8/8/8/8/8/4P3/R7 w - - 0 1",  # no king
        "4k3/8/8/8/8/8/8/K3R3 w - - 0 1",  # the king can be taken
        "4k3/8/8/8/8/8/r7/K3K3 w - - 0 1",  # two kings
        "P3k3/8/8/8/8/8/8/P3K3 w - - 0 1",  # pawns on the back ranks
        "7k/8/8/PPPPPPPP/PPPPPPPP/8/QQQQQQQ1/KQQQQQQ1 w - - 0 1",
        "4k3/8/8/8/8/8/RRBBQQNN/PPPPKPPP w - - 0 1",  # the start's squares, with other pieces on them
        "4k3/8/8/8/8/8/8/6KR w H - 0 1",  # the king castles without moving
    ],
)
def test_odd_positions_have_costs(fen):
    cost = costs(fen=fen, chess960=True)
    assert cost
    assert all(0 < each < 7 for each in cost.values())


def test_random_play_stays_in_the_tables_and_no_move_costs_too_much():
    for board, last, took in random_positions(4):
        for move in board.legal_moves:
            entries, _ = describe(board, move, last, took)
            assert all(
                0 <= entry < len(table) for entry, table in zip(entries, WEIGHTS.values(), strict=True)
            )
            assert 0 < move_cost(board, move, last, took) < 6.5


@pytest.mark.parametrize(
    "wanted",
    [lambda board: True, chess.Board.is_check, lambda board: board.occupied.bit_count() <= 10],
    ids=["all", "in check", "endings"],
)
def test_the_chances_sum_to_about_one(wanted):
    sums = [
        sum(math.exp(-move_cost(board, move, last, took)) for move in board.legal_moves)
        for board, last, took in random_positions(4, wits=1)
        if wanted(board)
    ]
    assert 0.7 < statistics.median(sums) < 1.5
