"""Squares that are rightly full, but may hold the wrong piece."""

import itertools

import chess
import pytest

from boardctl.game.commands import ConfirmPieces, Fault
from boardctl.game.start import Start
from boardctl.game.table import Table
from boardctl.mock.hands import STYLES, perform
from boardctl.mock.hands_score import invent_game
from boardctl.mock.table import MockTable
from tests.reading.test_departures import carry, outage


def unverified(table):
    return " ".join(map(chess.square_name, chess.scan_forward(table.view.reading.unverified)))


def calm(moves, **settings):
    table = MockTable(**settings)
    table.play(moves, think=4000)
    table.wait(4000)
    return table


def restart(table):
    start = Start(table.table.stored_record(), resumed=True, catch_up=True)
    table.table = Table(table.now, table.table.settings, start, map(str, itertools.count(2)))
    table.table.scan(table.now, table.switches)
    table.wait(5000)


@pytest.mark.parametrize(
    ("knock", "after", "last", "squares"),
    [
        ("-a1 -b1", "+a1 +b1", "e5", "a1 b1"),
        ("-a2 -b2", "+a2 +b2", "e5", ""),  # one pawn is as good as another
        ("-g1 -f2", "+f2 +f3", "Nf3", "f2 f3"),
        ("-g1 -f2 -g2", "+f3 +f2 +g2", "Nf3", "f2 g2 f3"),
    ],
)
def test_pieces_that_were_knocked_together_are_unverified_until_the_next_move(knock, after, last, squares):
    table = calm("e4 e5")
    table.touch(knock, gap=50)
    table.wait(100)
    table.touch(after)
    table.wait(2000)
    assert (table.last_move, unverified(table)) == (last, squares)
    table.play("d4" if last == "e5" else "d5")
    assert not unverified(table)


def test_a_brushed_neighbour_and_a_castling_with_both_hands_are_no_knock():
    table = calm("e4 e5 Nf3 Nc6 Bc4 Bc5")
    table.touch("-e1 -h1 +g1 +f1", gap=120)
    assert (table.last_move, unverified(table)) == ("O-O", "")
    table.wait(3000)
    table.touch("-g8 -g7 +g7", gap=40)
    table.touch("+f6")
    assert (table.last_move, unverified(table)) == ("Nf6", "")


@pytest.mark.parametrize("style", ["club", "slider"])
def test_ordinary_hands_leave_nothing_unverified(style, table):
    game = invent_game(chess.Board(), 60, 0)
    for at, square, closed in perform(chess.Board(), game, STYLES[style], 0).touches:
        table.wait(max(0, at - table.now))
        assert not unverified(table)
        table.set_square(square, closed)
    table.wait(1000)
    assert list(table.view.record.moves) == game


def test_a_spill_cannot_be_let_stand():
    table = calm("e4 e5")
    table.touch("-g1 -f2 +g4 +h5", gap=50)
    table.wait(4000)
    assert not table.view.reading.mistake.may_stand


def test_unverified_squares_outlast_a_move_that_ends_the_way_back():
    table = calm("e4 d5", strict=True)
    carry(table, "g1g7 e4d5", gap=4000)
    table.touch("+g1")
    table.wait(2000)
    assert "g7" in unverified(table)


def test_a_long_outage_with_a_capture_leaves_every_piece_unverified():
    table = calm("e4 e5")
    outage(table, "g1f3 b8c6 f1b5 a7a6 b5c6 g8f6")
    assert table.view.record.inferred and table.view.reading.unverified == table.view.board.occupied


def test_exchanging_unverified_pieces_leaves_no_variation():
    table = calm("e4 d5")
    table.touch("-e4 -d5", gap=3500)
    table.touch("+e4 +d5", gap=1000)
    table.touch("-e4 -d5 +d5 +e4", gap=2500)
    assert (table.moves, table.view.record.variations) == ("e4 d5", ())


def test_a_capture_that_was_called_illegal_is_not_taken_for_another():
    table = calm("e4 e5 a3 d5")
    table.touch("-e4")
    table.touch("-e5 +e5", gap=150)
    table.wait(8000)
    assert table.view.reading.mistake.attempt.uci() == "e4e5" and not table.view.reading.question
    carry(table, "b8c6 h2h3")
    assert (table.moves, table.view.reading.in_step) == ("e4 e5 a3 d5 e4xe5 Nc6 h3", True)


@pytest.mark.parametrize(
    ("before", "after", "moves"),
    [
        ("g1g3", "b8c6 a2a3", "Ng1-g3 Nc6 a3"),
        ("g1g3 b8c6", "a2a3", "Ng1-g3 Nc6 a3"),
        ("e4e5 b8c6", "a2a3", "e4xe5 Nc6 a3"),
        ("g1g3 b8c6", "c6b8 g3g1 d2d4", "d4"),
    ],
)
def test_an_objection_survives_a_restart(before, after, moves):
    table = calm("e4 e5")
    carry(table, before, gap=4000)
    restart(table)
    restart(table)
    assert (table.moves, table.view.reading.in_step) == ("e4 e5", False)
    carry(table, after)
    assert (table.moves, table.view.reading.in_step) == (f"e4 e5 {moves}", True)


@pytest.mark.parametrize("strict", [False, True])
def test_after_a_restart_an_illegal_capture_is_put_back_with_its_victim(strict):
    table = calm("e4 e5", strict=strict)
    carry(table, "e4e5", gap=4000)
    restart(table)
    table.touch("+e4", gap=2000)
    assert "e5" in unverified(table)
    table.touch("-e5 +e5")
    table.play("d4")
    assert (table.moves, table.view.reading.in_step) == ("e4 e5 d4", True)


def test_an_illegal_move_stands_if_play_goes_on_in_an_outage():
    table = calm("e4 e5")
    carry(table, "g1g3")
    outage(table, "b8c6 d2d4")
    assert (table.moves, table.view.record.inferred) == ("e4 e5 Ng1-g3 Nc6 d4", (3, 4))


def test_a_piece_that_moved_up_in_an_outage_is_unverified_when_another_is_led_back():
    table = calm("Nf3 a6")
    outage(table, "f3g1 c7c6 g1f3 d8c7")
    table.touch("-c6 +d8")
    assert table.moves == "Nf3 a6" and "c7" in unverified(table)


def test_a_swap_at_set_up_is_forgotten_with_the_moves_that_showed_it():
    table = calm("f4 e5")
    carry(table, "g1e3 d7d6 f1g3 a7a6 a2a3")
    assert table.view.record.fen != chess.STARTING_FEN
    carry(table, "a3a2 a6a7 g3f1 d6d7 e3g1")
    assert (table.moves, table.view.record.fen) == ("f4 e5", chess.STARTING_FEN)


def test_a_piece_that_left_in_an_outage_is_unverified_unless_it_is_making_a_move():
    table = calm("e4 d5 a3")
    outage(table, "g8f6 e4d5 f6g8")
    table.touch("+e4", gap=2000)
    assert table.last_move == "a3" and "d5" in unverified(table)
    table = calm("e4 d5")
    table.send(Fault("mux", "No answer", blinding=True))
    table.touch("-g1", gap=9000)
    table.send(Fault("mux"))
    table.table.scan(table.now, table.switches)
    table.touch("-g1 +f3")
    assert (table.last_move, unverified(table)) == ("Nf3", "")


def test_exchanging_pieces_as_the_board_asks_does_not_change_its_mind():
    table = calm("e4 e6 Qg4 f5 Qxf5")
    outage(table, "d8e7 f5e6 e7e6 e1e2 g7g5", wait=10_000)
    shown = table.view.board.fen()
    assert {"e6", "g5"} <= set(unverified(table).split())
    table.touch("-g5 -e6 +g5 +e6")
    table.wait(5000)
    assert table.view.board.fen() == shown


def test_saying_that_the_pieces_are_right_counts_against_the_other_readings():
    table = calm("c4 c5 Qb3 Qa5 Qxb7 d5 Qxc8+ Qd8 Qd7+ Kxd7 Nf3")
    outage(table, "d5c4 h2h4 c4c3 e2e4 c3b2", wait=10_000)
    assert table.last_move == "cxb2"
    table.send(ConfirmPieces())
    carry(table, "f1d3", gap=3000)
    assert table.view.sans[-2:] == ("cxb2", "Bd3")


def test_a_square_that_closes_again_at_once_in_a_spill_is_unverified_too():
    table = calm("e4 e5")
    table.touch("-f2 -g2 -h2 -g1 +g1", gap=50)  # a pawn may have rolled onto it
    table.wait(5000)
    table.touch("+f2 +g2 +h2")
    table.wait(2000)
    assert unverified(table) == "g1 f2 g2 h2"
