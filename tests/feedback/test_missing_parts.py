"""What one part would have said, another says."""

import chess

from boardctl.feedback.display.layout import Address
from boardctl.game import commands as do
from tests.feedback import scenes
from tests.feedback.face import BACK, DOWN, OK, UP
from tests.feedback.scenes import ITALIAN, SCENES, after


def test_with_no_display_the_promoted_piece_blinks_on_its_home_square():
    face = scenes.promotion(without="display")
    assert face.lights == {"blue": "b8", "blinking white": "d1"}
    face.press(BACK)
    assert face.lights["blinking white"] == "b1"
    face.press(DOWN)
    assert face.last_move == "b8=R"


def test_with_no_display_the_kind_to_set_up_blinks_on_its_home_square():
    assert scenes.one_kind(without="display").lights == {"blue": "a6 e3 e6", "blinking white": "a7"}


def test_with_no_display_a_spill_is_put_right_one_kind_at_a_time():
    assert scenes.spill(without="display").lights == {"blinking blue": "e1", "blinking red": "c3 d4"}


def test_with_no_display_the_clock_still_pauses_and_warns():
    face = after(ITALIAN, clock="1+0", without="display")
    face.send(do.Fault("storage", "The disk is full"))
    assert face.lights == {"blinking red": "a1 a8 h1 h8"}
    face.press(BACK)
    face.wait(8000)
    assert face.view.paused and face.lights == {"white": "d4 d5 e4 e5"}
    face.press(BACK)
    face.wait(face.view.clock.left(chess.WHITE, face.now) - 9500)
    assert face.lights == {"blinking amber": "a1 h1"}


def test_with_no_display_a_game_can_be_claimed_and_resigned():
    face = scenes.claim(without="display")
    assert face.lights == {"amber": "e1 e8"}
    face.press(UP)
    assert face.view.record.result == "1/2-1/2"
    face = scenes.fallen_king(without="display")
    assert face.lights["blinking white"] == "e8"
    face.press(DOWN)
    assert face.view.record.result == "1-0"


def test_with_no_display_no_menu_opens():
    face = after(ITALIAN, without="display")
    face.press(OK, OK, OK)
    assert face.moves == ITALIAN


def test_with_no_lights_the_display_names_the_squares():
    for options in {"without": "leds"}, {"brightness": 0}:
        assert "Black pawns: c7 d7 e7…" in scenes.set_up(**options).words
        assert "Take off b1 c1" in scenes.clearing(**options).words
        assert "h1→f1" in scenes.castling(clock="5+0", **options).words


def test_lights_that_fail_are_done_without():
    face = scenes.set_up()
    face.send(do.Fault("LED controller", "It is unplugged"))
    face.wait(9000)
    assert "Black pawns" in face.words and "blue" not in face.words


def test_with_no_buttons_none_is_labelled():
    for name, make in SCENES.items():
        assert make(without="buttons").layout.keys == (), name


def test_with_no_buttons_the_qr_code_takes_turns_with_the_reminders():
    face = scenes.ready(without="buttons")
    face.wait(11_000)
    assert isinstance(face.layout.body, Address)
    face.wait(10_000)
    assert "White moves first" in face.words
