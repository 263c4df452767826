"""What arrives at the mock LED strip, display and buzzer, through the real drivers."""

import itertools
from dataclasses import replace

import chess
import pytest

from boardctl.config import Config
from boardctl.mock.board import MockBoard
from boardctl.mock.faults import MockFault
from boardctl.mock.rig import Rig
from tests.feedback.face import BACK, DOWN, OK, UP
from tests.feedback.pixels import find, shows
from tests.feedback.scenes import NEVER_ON_E4

# At the default brightness of 40%.
BLUE, WHITE, AMBER, RED = (0, 16, 102), (102, 102, 102), (102, 44, 0), (102, 0, 0)
FAINT_WHITE, FAINT_AMBER, FAINT_RED = (20, 20, 20), (20, 9, 0), (20, 0, 0)
PARTS = ("leds", "display", "buttons", "buzzer")


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path, clock="5+0") as rig:
        yield rig


def leds(rig):
    """Every colour that each lit square takes in a second."""
    found = {}
    for _ in range(10):
        for square, colour in enumerate(rig.board.leds):
            found.setdefault(chess.square_name(square), set()).add(colour)
        rig.wait(100)
    return {name: colours for name, colours in found.items() if colours != {(0, 0, 0)}}


def steady(colour, squares):
    return {name: {colour} for name in squares.split()}


def built_without(*parts):
    config = Config()
    return replace(config, **{part: replace(getattr(config, part), enabled=False) for part in parts})


def test_set_up_lights_the_bare_squares_and_reminds_the_players(tmp_path):
    board = MockBoard(Config())
    for square in chess.D1, chess.A7, chess.B7:
        board.set_square(square, False)
    board.set_square(chess.G4, True)
    with Rig(tmp_path, board=board) as rig:
        assert leds(rig) == steady(BLUE, "d1 a7 b7") | {"g4": {AMBER, FAINT_AMBER}}
        assert shows(board.display, "Set up · 4 to go", inverted=True)
        for line in "Light corner on your right.", "Queens on their own colour.", "White moves first.":
            assert shows(board.display, line)
        rig.touch("-g4 +d1 +a7 +b7")
        assert leds(rig) == {}
        assert shows(board.display, "Ready", inverted=True)


def test_a_lift_lights_its_squares_and_captures_in_another_colour(rig):
    rig.play("e4 e5 Nf3 Nc6")
    assert leds(rig) == steady(FAINT_WHITE, "b8 c6")
    rig.touch("-f3")
    assert leds(rig) == steady(BLUE, "d4 g1 g5 h4") | {"f3": {WHITE}, "e5": {AMBER, FAINT_AMBER}}
    assert shows(rig.board.display, "2… Nc6") and shows(rig.board.display, "White to move")


def test_the_clocks_are_large_and_the_running_one_is_lit(rig):
    rig.play("e4")
    rig.wait(1000)
    assert shows(rig.board.display, "5:00", "clock")[0] < 64
    assert shows(rig.board.display, "4:58", "clock", inverted=True)[0] > 64
    assert find(rig.board.display, ["####....####"] * 16), "the two sides of a 0, four pixels thick"


def test_check_shows_the_king_and_its_attacker(rig):
    rig.play("e4 f5 Qh5+")
    assert leds(rig) == {"e8": {RED, FAINT_RED}, "h5": {WHITE}}
    assert shows(rig.board.display, "2. Qh5+") and shows(rig.board.display, "Black in check!")
    assert shows(rig.board.display, "CHECK", inverted=True)


def test_an_illegal_move_gets_its_reason_and_the_way_back(rig):
    rig.play("e4 e5 Nf3 Nc6")
    rig.board.sounds.clear()
    rig.touch("-f3 +f5")
    rig.wait(2000)
    assert leds(rig) == {"f5": {RED, FAINT_RED}, "f3": {BLUE}}
    display = rig.board.display
    assert shows(display, "Illegal move", inverted=True) and shows(display, "Knight on f3 can't go there")
    assert shows(display, "Back to f3", "large") and shows(display, "N", "piece")
    assert [round(hertz) for _, hertz in rig.board.sounds] == [880, 880]
    rig.touch("-f5 +f3")
    assert leds(rig) == steady(FAINT_WHITE, "b8 c6")
    assert not shows(rig.board.display, "Illegal move", inverted=True)


def test_mate_rings_the_winner_and_says_why(rig):
    rig.play("f3 e5 g4 Qh4#")
    assert leds(rig) == steady(BLUE, "d7 e7 f7 d8 e8 f8") | {"h4": {WHITE}, "e1": {RED, FAINT_RED}}
    display = rig.board.display
    assert shows(display, "Black wins", "large") and shows(display, "Checkmate: 2… Qh4#")
    assert shows(display, "Game over · 0-1", inverted=True)
    capital_b = ["######..", "#######.", "##...###", "##....##", "##....##", "##...###", "#######."]
    assert find(display, capital_b) == (0, 15)


def test_lights_follow_a_turned_board(rig):
    rig.touch("-d7 +d5")
    rig.wait(2000)
    assert rig.moves == "e4"
    assert leds(rig) == steady(FAINT_WHITE, "d7 d5")
    assert shows(rig.board.display, "White is on the far side")


def test_a_whole_game_needs_only_the_four_buttons(tmp_path):
    with Rig(tmp_path) as rig:
        rig.press(BACK, DOWN, DOWN, DOWN, OK)
        assert shows(rig.board.display, "Ready · 3+2", inverted=True)
        rig.play("a4 b5 axb5 a6 bxa6 Bb7 axb7 Nc6 bxa8=Q")
        assert shows(rig.board.display, "Promote to", inverted=True)
        rig.press(BACK)
        assert rig.last_move == "bxa8=N"
        rig.press(BACK)
        assert rig.view.paused and shows(rig.board.display, "Paused")
        rig.press(BACK)
        rig.play("Qxa8")
        rig.press(OK, DOWN, DOWN, DOWN, DOWN, OK, OK)
        assert shows(rig.board.display, "White resigns?", inverted=True)
        rig.press(OK)
        assert rig.view.record.result == "0-1" and shows(rig.board.display, "White resigned")


def test_a_bad_switch_gets_words_about_pieces_and_its_pin_is_under_problems(rig):
    rig.board.break_switch(chess.E4, "dead")
    for touches in NEVER_ON_E4:
        rig.touch(touches)
        rig.wait(1500)
    assert rig.moves == "e4 Nf6 Nc3 Nxe4 Nxe4 d5 Ng3"
    assert shows(rig.board.display, "No piece is felt on e4") and not shows(rig.board.display, "TCA9555")
    rig.press(OK, OK, UP, UP, OK)
    for words in "never closes", "P14", "TCA9555", "0x20":
        assert shows(rig.board.display, words), words


def test_lost_switches_cross_the_board_out_and_name_the_chip(rig):
    rig.play("e4 e5")
    rig.board.inject(MockFault.UNPLUGGED, chip=2)
    rig.wait(1000)
    assert leds(rig) == steady(RED, "a1 b2 c3 d4 e5 f6 g7 h8 a8 b7 c6 d5 e4 f3 g2 h1")
    assert shows(rig.board.display, "Switches lost", inverted=True) and shows(rig.board.display, "TCA9555")


def test_buttons_steer_no_menu_on_a_display_that_has_gone(rig):
    rig.play("e4 e5 Nf3")
    rig.press(OK)
    rig.board.inject(MockFault.DISPLAY_GONE)
    rig.wait(3000)
    rig.press(OK, DOWN, DOWN, DOWN, OK, OK, OK, UP)
    assert (rig.moves, rig.view.record.result, rig.view.paused) == ("e4 e5 Nf3", "*", False)
    rig.board.clear()
    rig.wait(5000)
    assert shows(rig.board.display, "Black to move")


@pytest.mark.parametrize("missing", [*itertools.combinations(PARTS, 1), PARTS], ids="-".join)
def test_a_board_built_without_a_part_still_plays(tmp_path, missing):
    with Rig(tmp_path, built_without(*missing)) as rig:
        rig.play("f3 e5 g4 Qh4#")
        assert (rig.view.record.result, rig.view.faults) == ("0-1", ())
        assert bool(leds(rig)) == ("leds" not in missing)
        assert bool(shows(rig.board.display, "Black wins", "large")) == ("display" not in missing)
        assert bool(shows(rig.board.display, "Menu")) == (not {"display", "buttons"} & set(missing))
        assert bool(rig.board.sounds) == ("buzzer" not in missing)
