"""The request to centre a piece, and guesses, as the players see them."""

from dataclasses import replace

import chess
import pytest

from boardctl.feedback.display.layout import Play, sheets
from boardctl.feedback.spoken import phrases
from boardctl.feedback.topics import Topic
from boardctl.game import commands as do
from boardctl.game.allowed import refusal
from boardctl.game.requests import GiveHint, SetResult
from boardctl.game.view import Handling
from boardctl.reading.report import Question
from tests.feedback import scenes
from tests.feedback.face import DOWN, OK, UP
from tests.feedback.pixels import shows
from tests.feedback.scenes import CAPTURES, KNIGHT_OUT, after, guessing, reported


def asked(ply, ucis):
    return Question(ply, tuple(map(chess.Move.from_uci, ucis.split())))


def after_the_capture(**options):
    return reported(after(f"{KNIGHT_OUT} Nxf7", **options), question=Question(7, CAPTURES))


def pressed(face, *buttons):
    face.press(*buttons[:-1])
    return face.presenter.press(buttons[-1], face.view, face.now)


@pytest.mark.parametrize("without", ["", "buttons", "leds"])
def test_the_request_names_the_piece_and_its_likely_squares(without):
    said = "Centre the knight {}, then centre it on its square. Likely on f7 or h7."
    assert after_the_capture(without=without).words == said.format("Lift the knight")
    assert scenes.question(without=without).words == said.format("If the knight has moved, lift it")


def test_it_is_steady_and_is_sounded_and_spoken_once():
    face = after_the_capture()
    spoken = set(phrases(face.output.situation, face.now))
    assert "Centre the knight" in spoken
    for _ in range(8):
        assert face.lights == {"amber": "f7 h7"}
        face.wait(5000)
        assert set(phrases(face.output.situation, face.now)) == spoken
    assert face.tunes[-1] == Topic.QUESTION.traits.tune and face.tunes.count(face.tunes[-1]) == 1


def test_a_running_clock_keeps_the_display():
    face = scenes.question(clock="5+0")
    face.wait(40_000)
    assert face.layout.body.white.time and face.layout.body.note == "Lift the knight"
    assert face.lights["amber"] == "f7 h7"
    reported(face, question=asked(7, "g5f3 g5h3"))  # sliding a piece that has captured would show nothing
    assert face.layout.body.note == "Centre the knight"


def test_six_squares_fit_beside_a_paused_clock():
    face = after("e4 e5 Bc4 a6", clock="90+30")
    face.send(do.Pause())
    reported(face, question=asked(5, "c4f7 c4e6 c4d5 c4b5 c4a6 c4b3"))
    (lines,) = sheets(face.layout.body)
    assert "f7, e6, d5, b5, a6 or b3." in " ".join(lines)
    assert shows(face.picture, "Centre bishop", inverted=True)


def test_pieces_of_two_kinds_are_not_named():
    face = reported(after("e4 d5 Nc3 a6 exd5"), question=asked(5, "e4d5 c3b5"))
    assert face.words.startswith("Centre the piece") and face.lights == {"amber": "b5 d5"}


def test_moves_that_end_on_one_square_are_named_and_not_centred():
    face = reported(after("e4 d5 Nc3 a6 exd5"), question=asked(5, "e4d5 c3d5"))
    assert face.words == "Which move? e4→d5 or c3→d5"
    assert pressed(face, UP, DOWN, OK) == [do.Answer(chess.Move.from_uci("c3d5"))]
    face = reported(after("e4 d5 Nc3 a6 exd5", clock="5+0"), question=asked(5, "e4d5 c3d5"))
    assert face.layout.body.note == "Which move?"


def test_with_no_buttons_a_hand_is_asked_if_it_can_answer_and_else_the_phone():
    question = asked(7, "g5f7 g5h7")
    face = after(f"{KNIGHT_OUT} Nxf7", without="buttons")
    reported(face, question=replace(question, gone=chess.BB_H7))
    assert face.words.startswith("Centre the knight")
    reported(face, question=replace(question, gone=chess.BB_F7))
    assert face.words == "Which move? g5→f7 or g5→h7 Answer on the phone."


def test_with_no_display_the_lights_and_buttons_name_the_move():
    face = reported(after("e4 d5 Nc3 a6 exd5", without="display"), question=asked(5, "e4d5 c3d5"))
    face.press(DOWN)
    assert face.lights == {"amber": "d5", "white": "c3"} and Topic.QUESTION.traits.tune in face.tunes
    assert pressed(face, OK) == [do.Answer(chess.Move.from_uci("c3d5"))]


def test_the_request_stays_when_its_move_is_read():
    face = scenes.question()
    read = after_the_capture().view
    face.tell(**{name: getattr(read, name) for name in ("record", "board", "sans", "reading")})
    assert face.words.startswith("Centre the knight Lift the knight")


def test_the_buttons_can_pick_the_move():
    assert pressed(scenes.question(), UP, DOWN, OK) == [do.Answer(CAPTURES[1])]
    face = after_the_capture(without="display")
    face.press(DOWN)
    assert face.lights == {"amber": "h7", "faint amber": "f7", "white": "g5"}
    assert pressed(face, OK) == [do.Answer(CAPTURES[1])]


def test_a_king_that_is_not_felt_is_asked_for_and_can_still_resign():
    face = scenes.settled(after("e4 e5", "-e1"), 10_000)
    reported(face, question=asked(3, "e1e2"))
    face.tell(handling=Handling(fallen_king=chess.WHITE))
    assert face.words.startswith("Centre the king")
    assert pressed(face, DOWN) == [do.Resign(chess.WHITE)]


def test_an_old_guess_changes_nothing_but_the_menu():
    plain = after(f"{KNIGHT_OUT} Nxf7 b6 a3", coaching=True)
    face = guessing(after(f"{KNIGHT_OUT} Nxf7 b6 a3", coaching=True), 7, "g5h7")
    assert isinstance(face.layout.body, Play)
    assert (face.layout, face.lights, face.tunes) == (plain.layout, plain.lights, plain.tunes)
    assert [refusal(face.view, each, face.now) for each in (do.TakeBack(), GiveHint())] == ["", ""]
    face.choose("Menu", "Which move?")
    assert face.rows == ["4. Nxf7", "4. Nxh7"]


def test_a_guessed_mate_says_so_and_one_press_confirms_it():
    face = scenes.guessed_mate()
    assert "This result is a guess. Confirm it" in face.words and "White wins" in face.words
    face.choose("Confirm")
    assert face.requests == [SetResult(face.view.record.key, "1-0")]
    face.tell(record=replace(face.view.record, confirmed=True))
    assert "guess" not in face.words and "Confirm" not in face.keys.values()


def test_an_open_question_does_not_hide_the_result():
    face = reported(scenes.guessed_mate(), question=asked(7, "h5f7 h5h7"))
    assert "This result is a guess. Lift the queen White wins" in face.words
    assert face.lights == {"amber": "f7 h7"}
    face = scenes.question(clock="1+0")
    face.wait(70_000)
    if face.view.verdict.flag_pending:
        face.choose("No")
    assert "Black wins" in face.words and "Centre" not in face.words and "amber" not in face.lights
