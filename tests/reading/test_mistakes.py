"""Takebacks, illegal moves and spills."""

import chess
import pytest

from boardctl.game.commands import TakeBack, TurnBoard
from boardctl.mock.table import MockTable
from tests.reading.people import Sitting


def attempt(table):
    return table.view.reading.mistake.attempt.uci()


@pytest.mark.parametrize(
    ("moves", "touches"),
    [
        ("e4 e5", "-e5 +e7"),
        ("e4 d5 exd5", "-d5 +e4 +d5"),
        ("e4 d5 exd5", "-d5 +d5 +e4"),
        ("e4 d5 exd5", "+e4"),
        ("e4 a6 e5 d5 exd6", "-d6 +e5 +d5"),
        ("e4 a6 e5 d5 exd6", "+d5 -d6 +e5"),
        ("e4 e5 Nf3 Nc6 Bc4 Bc5 O-O", "-g1 +e1 -f1 +h1"),
        ("e4 e5 Nf3 Nc6 Bc4 Bc5 O-O", "-f1 +h1 -g1 +e1"),
        ("e4 e5 Nf3 Nc6 Bc4 Bc5 O-O", "-f1 -g1 +h1 +e1"),
        ("f3 e5 g4 Qh4#", "-h4 +d8"),
        ("h4 g5 hxg5 a6 g6 a5 gxh7 a4 hxg8=Q", "-g8 +h7 +g8"),
    ],
)
def test_undoing_a_move_by_hand_takes_it_back(table, moves, touches):
    table.play(moves)
    table.wait(3000)
    table.touch(touches)
    table.wait(1000)
    assert table.moves.split() == moves.split()[:-1]
    assert (table.view.reading.in_step, table.view.record.result) == (True, "*")
    assert table.view.reading.taken_back_at is not None


def test_two_moves_may_be_undone_at_once(table):
    table.play("e4 e5 d4 d5")
    table.touch("-d4 -d5 +d2 +d7", gap=100)
    table.wait(1000)
    assert (table.moves, table.view.reading.in_step) == ("e4 e5", True)


@pytest.mark.parametrize("seed", range(3))
def test_a_whole_game_can_be_taken_back(seed):
    table = Sitting(seed)
    table.play_on(50)
    while table.real.move_stack:
        table.undo()
    table.wait(2000)
    assert table.is_right
    assert not table.filed


def test_a_takeback_from_the_menu_is_guided_and_adds_no_move(table):
    table.play("e4 d5 exd5")
    table.send(TakeBack())
    assert (table.view.reading.arranging, table.view.reading.missing) == (True, chess.BB_E4)
    table.touch("-d5 +e4 +d5")
    table.wait(4000)
    table.play("e5")
    assert (table.moves, table.view.reading.in_step) == ("e4 d5 e5", True)


def test_a_strict_game_allows_a_slide_but_no_second_thoughts():
    table = MockTable(strict=True)
    table.touch("-e2 +e3 -e3 +e4 -e7 +e5")
    table.wait(3000)
    table.touch("-e5 +e6")
    table.wait(8000)
    assert (table.moves, attempt(table)) == ("e4 e5", "e5e6")


def test_an_illegal_move_is_named_until_it_is_undone(table):
    table.play("e4 e5")
    table.touch("-g1 +g3")
    table.wait(1000)
    reading = table.view.reading
    assert (attempt(table), reading.missing, reading.extra) == ("g1g3", chess.BB_G1, chess.BB_G3)
    table.touch("-g3 +f3")
    assert (table.moves, table.view.reading.mistake) == ("e4 e5 Nf3", None)


def test_an_illegal_move_does_not_rewrite_the_capture_before_it(table):
    table.play("e4 d5 Nf3 Nf6 exd5 Nxd5")
    table.wait(2000)
    table.touch("-a1 +b6")
    table.wait(10_000)
    assert (table.last_move, attempt(table)) == ("Nxd5", "a1b6")


def test_an_illegal_capture_is_named_while_it_is_put_right(table):
    table.play("e4 e5 Nf3 Nc6 d3 Bb4+")
    table.touch("-f3 -e5 +e5")
    table.wait(1000)
    assert attempt(table) == "f3e5"
    table.touch("-e5 +f3")
    table.wait(4000)
    assert attempt(table) == "f3e5"
    table.touch("+e5")
    assert (table.last_move, table.view.reading.in_step) == ("Bb4+", True)


def test_a_capture_out_of_the_pieces_reach_is_a_mistake(table):
    table.play("e4 e5 Nf3 Nc6 Bc4 Nf6 Ng5 d5 exd5 Nxd5 O-O Be7")
    table.touch("-c4 -c6 +c6", gap=150)
    table.wait(8000)
    assert attempt(table) == "c4c6"


def test_black_moving_first_is_a_mistake_once_the_side_is_known(table):
    table.touch("-e7 +e5")
    table.send(TurnBoard())
    table.wait(2000)
    assert (table.moves, attempt(table)) == ("", "e7e5")


@pytest.mark.parametrize("seed", range(8))
def test_strict_play_past_an_illegal_move_adds_nothing_and_blames_no_switch(seed):
    table = Sitting(seed, strict=True)
    table.play_on(12)
    legal = table.line
    table.make_illegal_move()
    for _ in range(6):
        table.make([next(m for m in table.real.legal_moves if not table.real.kings >> m.to_square & 1)])
    table.wait(10_000)
    reading = table.view.reading
    assert (table.line, reading.in_step, reading.dead, reading.stuck) == (legal, False, 0, 0)


def test_there_is_a_way_back_from_far_past_an_illegal_move(table):
    table.play("e4 e5 Nf3")
    table.touch("-b8 +b6 -d2 +d4 -d7 +d5 -a2 +a3 -a7 +a6", gap=1200)
    assert table.view.record.illegal == (3,)
    table.touch("-d4 +d2 -a6 +a7 -b6 +b8 -a3 +a2 -d5 +d7", gap=1200)
    assert (table.moves, table.view.reading.in_step) == ("e4 e5 Nf3", True)


@pytest.mark.parametrize("count", [3, 6, 12, 30])
def test_a_spill_is_guided_back_and_changes_nothing(count):
    table = Sitting(count, gap=(300, 4000))
    table.play_on(30)
    fallen = table.spill(count)
    assert table.view.reading.clearing
    while fallen:
        assert (table.line, table.view.reading.missing) == (table.real.move_stack, chess.SquareSet(fallen))
        table.do((fallen.pop(), True))
    assert table.is_right
    assert not table.view.reading.clearing


def test_a_rank_that_flickers_in_the_middle_of_a_move_loses_nothing(table):
    table.play("e4 e5")
    table.touch("-g1")
    table.touch(" ".join(f"+{file}6" for file in "abcdefgh"), gap=0)
    table.touch("+f3", gap=200)
    table.touch(" ".join(f"-{file}6" for file in "abcdefgh"), gap=0)
    table.touch("-b8 +c6")
    table.wait(3000)
    assert (table.moves, table.view.reading.in_step) == ("e4 e5 Nf3 Nc6", True)


def test_an_illegal_move_and_its_reply_may_be_undone_first_move_first(table):
    table.play("e4 e5 d4 Bb4+")
    table.touch("-g1 +f3 -b8 +c6", gap=1200)
    table.touch("-f3 +g1 -c6 +b8", gap=1200)
    table.play("c3")
    assert (table.moves, table.view.reading.in_step) == ("e4 e5 d4 Bb4+ c3", True)


@pytest.mark.parametrize("touches", ["-e1 +g1 -h1 +f1", "-e1 -h1 +g1 +f1"])
def test_castling_through_check_is_a_mistake(touches):
    table = MockTable("4kr2/8/8/8/8/8/6PP/4K2R w K - 0 1")
    table.touch(touches)
    table.wait(8000)
    assert (table.moves, bool(table.view.reading.mistake)) == ("", True)


@pytest.mark.parametrize("outage", [100, 5000])
@pytest.mark.parametrize("reads", [0, chess.BB_ALL])
def test_a_board_that_reads_all_alike_for_a_while_loses_no_move(table, reads, outage):
    table.play("e4 d5 exd5 Qxd5")
    table.table.scan(table.now, reads)
    table.wait(outage)
    table.table.scan(table.now, table.switches)
    table.wait(20)
    table.play("Nc3")
    assert (table.moves, table.view.reading.in_step) == ("e4 d5 exd5 Qxd5 Nc3", True)


def test_a_board_put_right_is_in_step_although_illegal_moves_could_have_led_there(table):
    table.play("e4 e5", think=3000)
    table.wait(3000)
    table.touch("-g2 +b5 -g8 -a2 -b5 +g2 +a2 +g8", gap=4000)
    assert (table.moves, table.view.reading.in_step) == ("e4 e5", True)


def test_a_game_given_up_over_a_quick_illegal_reply_keeps_its_last_move(table):
    table.play("e4 e5 Nf3")
    moves = table.view.record.moves
    table.touch("-b8 +b6")
    table.wait(5000)
    table.arrange()
    assert [game.moves for game in table.filed] == [moves]


def test_a_new_queens_check_that_is_overlooked_is_no_under_promotion():
    table = MockTable("8/1P5k/p7/8/8/8/8/4K3 w - - 0 1")
    table.play("b8=Q a5 Qc7+")
    table.touch("-a5 +a4", gap=2000)
    assert (table.moves, attempt(table)) == ("b8=Q a5 Qc7+", "a5a4")


def test_two_pieces_that_are_knocked_to_other_squares_are_no_moves_to_let_stand(table):
    table.play("e4 e5 Nf3 Nc6", think=4000)
    table.touch("-f1 -g2", gap=50)
    table.touch("+e2 +h4", gap=1500)
    assert not table.view.reading.mistake.may_stand


def test_white_begins_after_a_first_move_by_black_is_put_back():
    table = MockTable(white_side="near")
    table.touch("-e7 +e5", gap=1000)
    assert table.view.reading.mistake
    table.touch("-e5 +e7 -e2 +e4 -d7 +d5", gap=1000)
    assert (table.moves, table.view.record.fen, table.view.reading.in_step) == (
        "e4 d5",
        chess.STARTING_FEN,
        True,
    )


def test_a_mate_is_not_undone_by_making_an_earlier_queen_a_knight():
    table = MockTable("4R3/2P5/8/6p1/6k1/6p1/6K1/8 w - - 0 1")
    table.play("c8=Q+ Kh4 Rh8#", think=3000)
    table.wait(6000)
    table.touch("-h4 +g4")
    table.wait(3000)
    assert table.view.sans[0] == "c8=Q+"
