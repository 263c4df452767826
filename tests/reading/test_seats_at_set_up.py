"""Where the players sit is not guessed from the pieces that a game has left."""

import random
from dataclasses import replace

import chess
import pytest

from boardctl.game.commands import NewGame
from boardctl.game.settings import Settings
from boardctl.game.start import plan
from boardctl.game.table import Table
from boardctl.game.view import Phase
from boardctl.mock.table import MockTable, touches_for
from boardctl.rules.squares import OPENING, Orientation

BYRNE_FISCHER = "1Q6/5pk1/2p3p1/1p2N2p/1b5P/1bn5/2r3P1/2K5 w - - 16 42"
LEFT_OVER = chess.Board(BYRNE_FISCHER).occupied


def after_new_game(sideways, left_over):
    table = MockTable()
    table.arrange(Orientation(sideways=sideways).wired(OPENING))
    table.play("e4 e5 Nf3")
    table.arrange(left_over)
    table.send(NewGame())
    return table


@pytest.mark.parametrize("sideways", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_the_lights_call_the_pieces_to_the_seats_of_the_game_before(sideways, seed):
    left_over = Orientation(sideways=sideways).wired(LEFT_OVER)
    table, wanted = after_new_game(sideways, left_over), Orientation(sideways=sideways).wired(OPENING)
    squares = list(chess.SquareSet(left_over ^ wanted))
    random.Random(seed).shuffle(squares)
    for square in squares:
        assert table.view.reading.sideways == sideways
        table.set_square(square, bool(wanted >> square & 1))
        table.wait(3000 if square % 8 == 0 else 500)
    table.play("d4")
    assert (table.moves, table.view.reading.sideways) == ("d4", sideways)


def test_pieces_that_are_set_up_at_the_other_sides_still_turn_the_game():
    table = after_new_game(False, LEFT_OVER)
    table.arrange(Orientation(sideways=True).wired(OPENING))
    assert (table.view.phase, table.view.reading.sideways) == (Phase.READY, True)


def test_nor_is_it_guessed_when_the_board_starts_with_them_on_it():
    start = replace(plan("1", NewGame(), Settings(), turned=False), catch_up=True)
    table = Table(0, Settings(), start, iter("23"))
    table.scan(0, LEFT_OVER)
    table.advance(60_000)
    assert (table.view.phase, table.view.reading.sideways) == (Phase.SETUP, False)


@pytest.mark.parametrize("moves", ["e5 e4 Nf6 Nf3 Nc6 Bc4", "e6 e4 b6 d4"])
def test_a_first_move_that_is_not_felt_is_not_odds_from_the_other_side(moves):
    table = MockTable()
    table.wait(5000)
    table.touch("-b1")
    table.wait(2200)
    board = chess.Board()
    board.push_san("Nc3")
    for san in moves.split():
        for square, occupied in touches_for(board, board.parse_san(san)):
            table.set_square(square, occupied)
            table.wait(350)
        board.push_san(san)
        table.wait(3000)
    assert list(table.view.record.moves) == board.move_stack
