"""Pieces that are put back can look like moves, and a real repetition can look like putting them back."""

import chess
import pytest

from boardctl.mock.table import MockTable

OPENING = "e4 e5 Nf3 Nc6"


def sans(variation):
    board = chess.Board()
    for san in OPENING.split():
        board.push_san(san)
    return " ".join(map(board.san_and_push, variation.moves))


@pytest.mark.parametrize(
    ("tried", "going_back"),
    [
        pytest.param("Bc4 Bc5 h3", "-h3 +h2 -c4 +f1 -c5 +f8", id="a takeback, then two legal moves"),
        pytest.param("Bc4 Nf6 Bxf7+", "-f7 +f1 -f6 +g8 +f7", id="the victim comes back last"),
        pytest.param("Bc4 Bc5 Nc3 Nf6", "-c4 +f1 -c5 +f8 -c3 +b1 -f6 +g8", id="four legal moves"),
        pytest.param("h3 Nf6 a3", "-a3 +a2 -f6 +g8 -h3 +h2", id="in order"),
        pytest.param("Bc4 Nf6 d3 Nxe4 dxe4", "+g8 +d2 -c4 +f1", id="like takes the place of like"),
    ],
)
def test_pieces_that_go_back_in_one_go_make_no_moves(table, tried, going_back):
    table.play(f"{OPENING} {tried}", think=6000)
    table.wait(4000)
    table.touch(going_back, gap=700)
    table.wait(4000)
    table.play("d4 exd4", think=6000)
    table.wait(8000)
    assert (table.moves, table.view.reading.in_step) == (f"{OPENING} d4 exd4", True)
    (variation,) = table.view.record.variations
    assert sans(variation) == tried


def test_a_quick_reply_that_repeats_the_position_is_a_move(table):
    table.play(f"{OPENING} Bc4 Bc5 Bf1", think=6000)
    table.play("Bf8", think=800)
    table.wait(8000)
    assert table.moves == f"{OPENING} Bc4 Bc5 Bf1 Bf8"


def test_a_repetition_that_follows_a_takeback_and_some_thought_is_played(table):
    table.play(f"{OPENING} Bc4 Bc5 Bxf7+", think=6000)
    table.wait(4000)
    table.touch("-f7 +c4 +f7", gap=700)
    table.play("Bf1 Bf8", think=8000)
    table.wait(8000)
    assert table.moves == f"{OPENING} Bc4 Bc5 Bf1 Bf8"


def test_a_promotion_is_chosen_soon_after_going_back():
    table = MockTable("6k1/1P5p/8/r7/8/8/R4N1P/6K1 w - - 0 1")
    table.play("Kg2 Kg7 h3 h6 Ng4 Rb5", think=6000)
    table.wait(4000)
    table.touch("-h3 +h2 -b5 +a5 -g4 +f2 -h6 +h7", gap=700)
    table.wait(4000)
    table.play("Rb2 Kg6 b8=N", think=6000)
    table.wait(8000)
    assert (table.moves, table.view.reading.in_step) == ("Kg2 Kg7 Rb2 Kg6 b8=N", True)


def test_going_back_that_feels_like_a_second_thought_is_a_guess(table):
    table.play(f"{OPENING} Nc3 Bc5 Nb1 h6", think=6000)
    table.wait(4000)
    table.touch("-h6 +h7 -c5 +f8", gap=700)
    table.play("d4 exd4", think=6000)
    table.wait(8000)
    assert [guess.ply for guess in table.view.reading.guesses] == [5]


def test_pieces_that_go_back_slowly_are_followed_though_they_seemed_to_play_on(table):
    table.play(f"{OPENING} d4 d6 Bg5 Qd7 dxe5 h6", think=6000)
    table.wait(4000)
    table.touch("-e5 +d4 -d7 +d8 -g5 +c1 -d6 +d7 -h6 +h7 +e5", gap=2500)
    table.play("exd4", think=6000)
    table.wait(8000)
    assert (table.moves, table.view.reading.in_step) == (f"{OPENING} d4 exd4", True)


def test_pieces_that_go_back_slowly_add_no_moves_to_the_variation(table):
    table.play(f"{OPENING} Bc4 Bc5 Nxe5 Nxe5", think=6000)
    table.wait(4000)
    table.touch("-c4 +f1 -e5 +c6 +f3 -c5 +f8 +e5", gap=3000)
    assert [sans(one) for one in table.view.record.variations] == ["Bc4 Bc5 Nxe5 Nxe5"]


def test_a_retreat_that_is_taken_back_in_order_stays_in_the_variation(table):
    table.play(f"{OPENING} Bc4 h6 Bf1", think=6000)
    table.wait(4000)
    table.touch("-f1 +c4 -h6 +h7 -c4 +f1", gap=1500)
    assert [sans(one) for one in table.view.record.variations] == ["Bc4 h6 Bf1"]


def test_an_illegal_move_to_an_earlier_position_that_is_put_right_erases_no_repetition():
    table = MockTable("8/6k1/8/8/p7/P7/B7/K7 b - - 0 1")
    played = "Kh6 Bg8 Kg5 Ba2 Kf6 Bg8 Kg7 Ba2 Kf6 Bg8 Kg7 Bb3 Kf6 Ba2"
    table.play(played, think=6000)
    table.wait(4000)
    table.touch("-f6 +h6", gap=700)
    table.wait(4000)
    table.touch("-h6 +f6", gap=700)
    table.wait(8000)
    assert table.moves == played


def test_a_knock_just_after_a_repetition_is_no_going_back(table):
    table.play(f"{OPENING} Bc4 Bc5 Bf1", think=5000)
    table.play("Bf8", think=1500)
    table.touch("-h7 -g7", gap=60)
    table.wait(1000)
    table.touch("+h7 +g7", gap=700)
    table.play("d4 exd4", think=5000)
    table.wait(8000)
    assert (table.moves, table.view.reading.in_step) == (f"{OPENING} Bc4 Bc5 Bf1 Bf8 d4 exd4", True)


def test_a_king_that_walks_back_over_the_centre_is_not_going_back():
    table = MockTable("8/8/8/4k3/8/2P4p/8/K4R2 w - - 0 1")
    table.play("Rf2 Ke4 Rf7 Ke5 Rf2", think=4000)
    table.wait(3000)
    table.touch("-e5 +d4", gap=20)
    table.touch("-d4 +e4", gap=200)
    table.play("Rh2", think=4000)
    table.wait(8000)
    assert (table.moves, table.view.reading.in_step) == ("Rf2 Ke4 Rf7 Ke5 Rf2 Ke4 Rh2", True)
