import random

import chess
import pytest

from boardctl.pgn.snapshots import Snapshot, play, play_plain
from tests.archive.shelf import random_game


def outcome(before, san):
    try:
        move, written, after = play(before, san)
    except ValueError as error:
        return type(error)
    return move, written, after


def expected(board, san):
    board = board.copy(stack=False)
    try:
        move = board.parse_san(san)
    except ValueError as error:
        return type(error)
    return move, board.san_and_push(move), Snapshot.of(board)


@pytest.mark.parametrize("seed", range(8))
def test_right_and_wrong_moves_are_judged_made_and_written_as_python_chess_does(seed):
    record, dice = random_game(seed, 120, chess960=seed % 2), random.Random(seed)
    board, plain = record.start(), 0
    for move in record.moves:
        before = Snapshot.of(board)
        assert before.fen() == board.fen()
        for tried in move, *dice.choices(list(board.pseudo_legal_moves), k=4):
            letter = board.piece_at(tried.from_square).symbol().upper().strip("P")
            origin, target = map(chess.square_name, (tried.from_square, tried.to_square))
            other = dice.choice(["", *"KQRBN", *"abcdefgh"])
            for start in letter, letter + origin[0], letter + origin[1], other:
                if start not in chess.RANK_NAMES:
                    assert outcome(before, start + target) == expected(board, start + target), board.fen()
        plain += bool(play_plain(before, board.san(move).strip("+#").replace("x", "")))
        board.push(move)
    assert plain > len(record.moves) * 0.7


@pytest.mark.parametrize(
    ("fen", "san", "written"),
    [
        ("6k1/5ppp/8/8/8/8/8/R3K3 w Q - 0 1", "Ra8", "Ra8#"),
        ("4k3/8/8/8/8/8/4N3/K3R3 w - - 0 1", "Nc3", "Nc3+"),
        ("4r1k1/8/8/8/8/8/4N3/1N2K3 w - - 0 1", "Nbc3", "Nc3"),
        ("8/8/6pp/7k/5p1p/5P1K/6P1/8 w - - 0 1", "g4", "g4+"),  # only en passant saves Black
    ],
)
def test_checks_mates_and_pins(fen, san, written):
    assert play(Snapshot.of(chess.Board(fen)), san).san == written
