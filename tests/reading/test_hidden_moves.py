"""Moves that were not felt to land, and what the touches around them show."""

import chess
import pytest

from boardctl.mock.table import MockTable
from boardctl.reading import search
from boardctl.reading.experience import Experience
from boardctl.rules.squares import OPENING
from tests.reading.test_landings import steps

# A board that misses one landing in ten, and the blink of every other capture.
MISSING = Experience(landings=40, unfelt=4, captures=10, unseen=5)


def after(moves, think=3000):
    table = MockTable(experience=MISSING)
    table.play(moves, think=think)
    table.wait(think)
    return table


@pytest.mark.parametrize("slice_work", [2, 5, 10, search.SLICE_WORK])
def test_a_search_that_falls_behind_finds_two_unseen_captures_before_a_fast_slide(slice_work, monkeypatch):
    table = after("e4 d5 a4 a6 Ra3 h6", think=1000)
    monkeypatch.setattr(search, "SLICE_WORK", slice_work)
    table.touch("-e4 -d8", gap=800)
    table.touch("-a3 +b3 +c3 -b3 +d3 -c3 +e3 -d3 +f3 -e3 +g3 -f3", gap=20)
    table.wait(1000)
    table.touch("-g8 +f6")
    table.wait(30_000)
    assert table.moves == "e4 d5 a4 a6 Ra3 h6 exd5 Qxd5 Rg3 Nf6"


def test_slides_that_close_each_switch_before_the_last_one_opens_leave_no_doubt():
    table = after("a4 a5 Ra3 Ra6 h4 h5")
    white = "+b3 -a3 +c3 -b3 +d3 -c3", "+e3 -d3 +f3 -e3", "+e3 -f3 +d3 -e3 +c3 -d3"
    black = "+b6 -a6 +c6 -b6", "+d6 -c6 +e6 -d6", "+f6 -e6 +g6 -f6"
    for pair in zip(white, black, strict=True):
        for slide in pair:
            table.touch(slide, gap=40)
            table.wait(700)
    table.wait(3000)
    assert table.moves.endswith("Rd3 Rc6 Rf3 Re6 Rc3 Rg6") and table.view.reading.in_step


def test_a_piece_that_was_dragged_towards_its_victim_is_not_taken_to_be_in_a_hand():
    table = after("e4 Nh6 Bc4 a6")
    table.touch("-c4 +d5 -d5 +e6 -e6", gap=60)
    table.wait(4000)
    assert table.last_move == "Bxf7+"


def test_a_piece_that_stood_unfelt_is_felt_only_on_its_way_to_its_victim():
    table = MockTable(switches=OPENING & ~chess.BB_A1, experience=MISSING)
    table.play("a4 b5 axb5 h6", think=3000)
    table.wait(3000)
    table.touch("+a3 -a3 +a4 -a4 +a5 -a5 +a6 -a6", gap=60)
    table.wait(15_000)
    assert table.last_move == "Rxa7"


def test_a_victim_that_is_shoved_aside_shows_which_piece_was_taken():
    for shove, move in ("+c6 -c6", "exd5"), ("+g6 -g6", "exf5"):
        table = after("e4 d5 Nc3 f5")
        table.touch(f"-e4 {shove}", gap=150)
        table.wait(3000)
        steps(table, "-a7 +a6")
        assert table.view.sans[4] == move and table.table.chances()[4] > 0.8


def test_a_rival_is_kept_when_it_blocks_only_the_likelier_reading_of_a_later_move():
    table = after("d4 e6 c4")
    steps(table, "-c7", "-b1 +c3", "-f8", "-c1 +d2", "-g8 +f6", "+c5", "+e7")
    assert table.moves == "d4 e6 c4 c5 Nc3 Be7 Bd2 Nf6"


def test_a_pawn_moves_unfelt_though_the_likelier_reading_has_a_piece_in_its_way():
    table = after("e4 e5")
    steps(table, "-g1", "-b8 +c6")
    assert table.moves == "e4 e5 Nf3 Nc6"
    table.touch("-f2", gap=2000)
    assert {move.uci() for move in table.view.reading.question.candidates} == {"f2f3", "f2f4"}


def test_a_game_that_stops_where_one_more_move_may_have_left_no_edge_ends_in_a_guess():
    table = after("e4 g6 d4 Bg7")
    steps(table, "-c2", "-a7 +a6", "-a2 +a3")
    table.touch("-g7", gap=1900)
    table.touch("-d4 +d4", gap=800)  # the bishop's landing, or the unfelt pawn's recapture
    table.wait(15_000)
    assert table.last_move == "Bxd4" and table.view.record.guesses[-1].ply == 8
