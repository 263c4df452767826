"""Chess960 castling, some of which leaves the same squares filled."""

import itertools

import chess
import pytest

from boardctl.game.commands import NewGame
from boardctl.mock.hands import STYLES, perform
from boardctl.mock.hands_score import read_back
from boardctl.mock.table import MockTable

SWAP = "4k3/pppp4/8/8/8/8/4PPPP/5KR1 w G - 0 1"
KING_TO_ROOK = "4k3/pppp4/8/8/8/8/4PPPP/4K1R1 w G - 0 1"


def every_castling():
    for king, rook in itertools.permutations(range(8), 2):
        if 0 < king < 7:
            board = chess.Board("4k3/pppppppp/8/8/8/8/PPPPPPPP/8 w - - 0 1", chess960=True)
            board.set_piece_at(king, chess.Piece.from_symbol("K"))
            board.set_piece_at(rook, chess.Piece.from_symbol("R"))
            board.castling_rights = 1 << rook
            yield board, chess.Move(king, rook)


@pytest.mark.parametrize("style", ["tidy", "blitz", "kids"])
def test_every_castling_is_read(style):
    for start, castling in every_castling():
        moves = [castling, chess.Move.from_uci("a7a6"), chess.Move.from_uci("a2a3")]
        read = read_back(start, perform(start, moves, STYLES[style], start.fen()))
        assert list(read.games[0].moves) == moves, start.fen()
        # From fidgeting hands, a rook's step beside a straightened king feels the same, so it is a guess.
        assert read.in_step or style == "kids", start.fen()


def test_a_swap_of_king_and_rook_is_castling_and_can_be_taken_back():
    table = MockTable(SWAP, chess960=True)
    table.touch("-f1 -g1 +g1 +f1", gap=700)
    assert (table.moves, table.view.reading.in_step) == ("O-O", True)
    table.touch("-f1 -g1 +g1 +f1", gap=700)
    table.wait(2000)
    assert (table.moves, table.view.reading.in_step) == ("", True)


def test_straightening_king_and_rook_in_turn_is_not_castling():
    table = MockTable(SWAP, chess960=True)
    table.touch("-f1 +f1 -g1 +g1")
    assert table.moves == ""


def test_the_next_move_shows_that_king_and_rook_were_only_knocked():
    table = MockTable(SWAP, chess960=True)
    table.touch("-f1 -g1 +g1 +f1 -e2 +e4")
    table.wait(2000)
    assert table.moves == "e4"


@pytest.mark.parametrize(("touches", "move"), [("-e1 +f1", "Kf1"), ("-g1 +f1 -e1 +g1", "O-O")])
def test_a_blink_tells_castling_from_a_king_step(touches, move):
    table = MockTable(KING_TO_ROOK, chess960=True)
    table.touch(touches)
    table.wait(2000)
    assert (table.moves, table.view.reading.in_step) == (move, True)


def test_setting_the_pieces_down_is_not_castling(table):
    table.send(NewGame(SWAP, chess960=True))
    table.set_up()
    assert (table.moves, table.view.reading.in_step) == ("", True)
