"""Captures that no switch saw, and the questions that they raise."""

import chess
import pytest

from boardctl.game.commands import Answer
from boardctl.mock.table import MockTable
from boardctl.reading.experience import Experience
from boardctl.reading.report import Guess

NXF7, NXH7 = chess.Move.from_uci("g5f7"), chess.Move.from_uci("g5h7")


def test_the_reply_shows_an_unseen_capture_which_is_dated_from_its_lift(table):
    table.play("e4 d5")
    lifted = table.now
    table.touch("-e4")
    assert (table.moves, table.view.reading.capture_since) == ("e4 d5", lifted)
    table.touch("-g8 +f6")
    assert table.moves == "e4 d5 exd5 Nf6"
    assert table.view.reading.guesses == (Guess(3, (chess.Move.from_uci("e4e5"),)),)  # it may stand unfelt
    assert table.view.reading.moves[2].landed == lifted


def test_a_piece_held_in_thought_is_not_taken_to_have_captured(table):
    table.play("e4 d5")
    table.touch("-e4")
    table.wait(60_000)
    assert (table.moves, table.view.reading.in_step) == ("e4 d5", False)
    table.touch("+e5")
    assert (table.moves, table.view.reading.in_step) == ("e4 d5 e5", True)


def test_a_recapture_shows_which_piece_was_taken(forked):
    forked.touch("-e8 -f7 +f7")
    forked.wait(4000)
    assert (forked.view.sans[6:], forked.view.reading.in_step) == (("Nxf7", "Kxf7"), True)


def test_the_board_asks_and_play_goes_on(forked):
    forked.touch("-b7 +b6 -a2 +a3")
    forked.wait(1000)
    reading = forked.view.reading
    assert reading.question.ply == 7 and {NXF7, NXH7} <= set(reading.question.candidates)
    assert (forked.view.sans[7:], reading.in_step, reading.mistake) == (("b6", "a3"), False, None)


@pytest.mark.parametrize(("touches", "capture"), [("-f7 -d8 +d8", "Nxf7"), ("-h7 -f8 +f8", "Nxh7")])
def test_later_play_answers(forked, touches, capture):
    forked.touch("-b7 +b6 -a2 +a3 -a6 +a5")
    forked.touch(touches)
    forked.wait(4000)
    assert (forked.view.sans[6], forked.view.reading.in_step) == (capture, True)


@pytest.mark.parametrize("move", [NXF7, NXH7])
def test_a_button_answers(forked, move):
    forked.touch("-b7 +b6")
    forked.wait(1000)
    forked.send(Answer(move))
    assert (forked.view.record.moves[6], forked.last_move, forked.view.reading.in_step) == (move, "b6", True)


@pytest.mark.parametrize(("square", "move"), [("f7", NXF7), ("h7", NXH7)])
@pytest.mark.parametrize("reply", ["", "-b7 +b6"])
def test_lifting_the_capturing_piece_answers(forked, reply, square, move):
    forked.touch(reply)
    forked.wait(8000)
    forked.touch(f"-{square} +{square}")
    forked.wait(1000)
    assert (forked.view.record.moves[6], forked.view.reading.in_step) == (move, True)


def test_a_piece_held_in_thought_is_no_answer(forked):
    forked.touch("-b7 +b6 -a2 +a3")
    forked.wait(2000)
    forked.touch("-h7 +h7", gap=5000)
    assert forked.view.reading.question


def test_a_question_that_play_has_left_behind_becomes_a_guess(forked):
    forked.touch("-b7 +b6 -a2 +a3 -a6 +a5 -b2 +b3 -b6 +b5 -c2 +c3", gap=1000)
    forked.wait(4000)
    reading = forked.view.reading
    assert (reading.question, [guess.ply for guess in reading.guesses], reading.in_step) == (None, [7], False)


def test_two_unseen_captures_on_one_square_in_fast_play(table):
    table.play("e4 e5 Nf3 Nc6 Bb5 Nf6 d3 Bc5", think=400)
    table.touch("-b5 -b7 -h2 +h3 -h7 +h6", gap=450)
    table.wait(2000)
    assert (table.view.sans[8:], table.view.reading.in_step) == (("Bxc6", "bxc6", "h3", "h6"), True)


@pytest.mark.parametrize(("moves", "lifts"), [("e4 d5", "-e4 -d5"), ("e4 e5 Nf3 Nc6 Bb5 a6", "-b5 -c6")])
def test_a_slow_hand_may_hold_both_pieces_of_a_capture_and_put_them_back(table, moves, lifts):
    table.play(moves)
    table.touch(lifts, gap=10_000)
    assert not table.view.reading.mistake
    table.touch(lifts.replace("-", "+"))
    table.wait(2000)
    assert (table.moves, table.view.reading.question, table.view.record.variations) == (moves, None, ())


@pytest.mark.parametrize("guard", ["k7", "3k4"])
def test_a_likely_capture_waits_for_the_reply_unasked(guard):
    misses_often = Experience(landings=40, unfelt=4, captures=10, unseen=5)
    table = MockTable(f"{guard}/3q3p/8/8/8/8/7P/K2R4 w - - 0 1", experience=misses_often)
    table.play("h3 h6", think=3000)
    table.wait(2000)
    table.touch("-d1")
    for _ in range(10):
        table.wait(1000)
        assert not table.view.reading.question
    assert table.last_move.startswith("Rxd7")


@pytest.mark.parametrize(("victims", "asked"), [("3p4", False), ("3p1p2", True)])
def test_a_capture_with_no_blink_is_asked_about_only_if_it_would_be_a_guess(victims, asked):
    no_misses = Experience(landings=40, captures=10, unseen=5)
    table = MockTable(f"k7/7p/8/{victims}/4P3/8/7P/K7 w - - 0 1", experience=no_misses)
    table.play("h3 h6", think=3000)
    table.wait(2000)
    table.touch("-e4", gap=1000)
    table.touch("-h6 +h5")
    table.wait(4000)
    assert (bool(table.view.reading.question), bool(table.view.reading.guesses)) == (asked, asked)


def test_a_jog_beside_a_moving_pawn_is_no_capture(table):
    table.play("e4 d5 a3 a6", think=4000)
    table.wait(3000)
    table.touch("-e4", gap=500)
    table.touch("-d5 +d5", gap=40)
    table.wait(200)
    table.touch("+e5")
    table.wait(4000)
    assert table.last_move == "e5"


def missing_landings(moves):
    table = MockTable(experience=Experience(40, 4, 10, 5))
    table.play(moves, think=3000)
    table.wait(3000)
    return table


def test_a_piece_that_may_have_been_taken_since_is_asked_about_by_its_move():
    table = missing_landings("Nf3 a6 a3")
    table.touch("-g7")
    table.wait(2500)
    table.touch("-f3 +g5")
    table.wait(2000)
    question = table.view.reading.question
    assert (question.ply, question.centring_settles) == (4, False)
    table.send(Answer(chess.Move.from_uci("g7g5")))
    assert (table.moves, table.view.reading.in_step) == ("Nf3 a6 a3 g5 Nxg5", True)


@pytest.mark.parametrize("held_ms", [400, 1000, 2000, 4000, 6000])
def test_a_piece_that_is_lifted_as_asked_makes_no_second_move(held_ms):
    table = missing_landings("e4 e5 Be2 Qh4 b3")
    table.touch("-h4")
    table.wait(1200)
    table.touch("-a2 +a3")
    table.wait(2000)
    assert table.view.reading.question.ply == 6
    table.touch("-e4")
    table.wait(held_ms)
    table.touch("+e4")
    table.wait(5000)
    assert table.view.sans[5:] == ("Qxe4", "a3")
    assert table.view.reading.in_step == (held_ms < 3000)  # a longer hold may have been thought
