"""The side that White sits on, kings in the centre, and setting up again."""

import chess
import pytest

from boardctl.game.commands import NewGame
from boardctl.mock.table import MockTable
from tests.reading.people import Sitting


def filed(table):
    return [(list(game.moves), game.result) for game in table.filed]


def test_the_first_move_shows_that_white_sits_on_the_far_side(table):
    table.touch("-d7 +d5 -d2 +d4 -e8 +a4")
    assert (table.moves, table.view.reading.turned) == ("e4 e5 Qh5", True)


def test_taking_the_first_move_back_leaves_the_side_open(table):
    table.touch("-d7 +d5 -d5 +d7 -e2 +e4", gap=1000)
    assert (table.moves, table.view.reading.turned) == ("e4", False)


def test_a_setting_fixes_the_side():
    table = MockTable(white_side="near")
    table.touch("-d7 +d5", gap=1000)
    assert table.moves == ""
    assert table.view.reading.mistake


@pytest.mark.parametrize(
    ("touches", "result"),
    [
        ("-e1 +e4 -e8 +d5", "1-0"),
        ("-e8 +e4 -e1 +d5", "1-0"),
        ("-e1 -e8 +d4 +e5", "0-1"),
        ("-e1 +e4 -e8 +e5", "1/2-1/2"),
    ],
)
def test_kings_in_the_centre_give_the_result_with_no_alert(table, touches, result):
    table.play("Nf3 Nf6 g3 g6")
    for touch in touches.split():
        table.touch(touch, gap=1200)
        assert table.view.reading.mistake is None
    assert (table.moves, table.view.record.result, table.view.reading.in_step) == (
        "Nf3 Nf6 g3 g6",
        result,
        True,
    )


def test_kings_may_push_other_pieces_off_the_centre(table):
    table.play("e4 d5")
    table.touch("-e4 -d5 -e1 +e4 -e8 +d5")
    table.wait(4000)
    assert (table.moves, table.view.record.result) == ("e4 d5", "1-0")


@pytest.mark.parametrize(("delay", "moves"), [(1000, "a4 f6"), (5000, "a4 f6 Ke4")])
def test_a_legal_king_step_is_part_of_the_signal_if_the_other_follows_soon(delay, moves):
    table = MockTable("8/5k2/8/8/8/4K3/P7/8 w - - 0 1")
    table.play("a4 Kf6")
    table.touch("-e3 +e4")
    table.wait(delay)
    table.touch("-f6 +d5")
    table.wait(1000)
    assert (table.moves, table.view.record.result) == (moves.replace("f6", "Kf6"), "1-0")


def test_putting_the_kings_back_undoes_the_signal(table):
    table.play("Nf3 Nf6")
    table.touch("-e1 +e4 -e8 +d5 -d5 +e8 -e4 +e1", gap=1000)
    table.play("g3")
    assert (table.moves, table.view.record.result) == ("Nf3 Nf6 g3", "*")


def test_the_signal_outlasts_setting_up_again_kings_first(table):
    table.play("Nf3 Nf6 g3 g6")
    moves = list(table.view.record.moves)
    table.touch("-e1 +e4 -e8 +d5", gap=1000)
    table.touch("-e4 +e1 -d5 +e8 -g6 +g7 -f3 +g1 -g3 +g2 -f6 +g8")
    assert filed(table) == [(moves, "1-0")]


@pytest.mark.parametrize("how", [Sitting.sweep_and_set_up, Sitting.put_each_piece_home])
@pytest.mark.parametrize("plies", [8, 15, 40, 90])
def test_setting_up_again_files_the_game_as_it_stood_and_starts_the_next(how, plies):
    table = Sitting(plies)
    table.play_on(plies)
    moves = table.line
    how(table)
    table.play_on(2)
    assert [line for line, _ in filed(table)] == [moves]
    assert table.is_right


@pytest.mark.parametrize(
    ("moves", "touches"),
    [
        ("e4 e5 Nf3 Nc6", "-f3 +g1 -c6 +b8 -e4 +e2 -e5 +e7"),  # two legal moves, by chance
        ("e4 e5 Nf3 Nc6", "-c6 +b8 -f3 +g1 -e4 +e2 -e5 +e7"),  # two takebacks
        ("Nh3 Nc6 c3 d6", "-c3 +c2 -d6 +d7 -h3 +g1 -c6 +b8"),
        ("e4 e5", "-e4 +e2 -e5 +e7"),
        ("f3 e5 g4 Qh4#", "-f3 -g4 -h4 -e5 +f2 +g2 +e7 +d8"),
        ("f3 e5 g4 Qh4#", "-h4 +d8 -e5 +e7 -g4 +g2 -f3 +f2"),
    ],
)
def test_a_short_game_is_not_lost_when_its_pieces_go_home(table, moves, touches):
    table.play(moves)
    table.wait(3000)
    record = table.view.record
    table.touch(touches)
    table.wait(1000)
    assert filed(table) == [(list(record.moves), record.result)]


def test_knights_that_come_home_have_not_set_up_again(table):
    table.play("Nf3 Nf6 Ng1 Ng8")
    table.wait(10_000)
    assert (table.moves, table.filed) == ("Nf3 Nf6 Ng1 Ng8", [])


def test_a_board_cleared_before_any_move_is_the_same_game():
    table = Sitting()
    table.sweep_and_set_up()
    assert (table.filed, table.view.reading.in_step) == ([], True)


def test_setting_up_another_position_reads_no_move(table):
    table.play("e4 e5")
    table.send(NewGame("4k3/8/8/8/8/8/4P3/4K2R w K - 0 1"))
    table.set_up()
    assert (table.moves, table.view.reading.in_step, table.switches.bit_count()) == ("", True, 4)
    assert table.view.board.piece_type_at(chess.H1) == chess.ROOK


@pytest.mark.parametrize("touches", ["-f3 +e4", "-f3 +f4 -f4 +e4"])
@pytest.mark.parametrize("origin", ["4K3/8/8", "8/4K3/8"])
def test_the_king_that_moved_last_may_begin_the_signal(origin, touches):
    table = MockTable(f"k7/p7/8/8/{origin}/8 w - - 0 1")
    table.play("Kf3")
    table.wait(3000)
    table.touch(touches + " -a8 +d5")
    assert (table.moves, table.view.record.result) == ("Kf3", "1-0")


def test_a_king_dragged_to_the_centre_makes_no_move_on_its_way():
    table = MockTable("k7/p7/8/8/8/8/P7/4K3 w - - 0 1")
    table.play("a3 a6")
    table.touch("-e1 +e2 -e2 +e3 -e3 +e4 -a8 +d5")
    assert (table.moves, table.view.record.result) == ("a3 a6", "1-0")
