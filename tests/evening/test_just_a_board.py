"""The wood used for something that is no game of chess."""

import chess
import pytest

from tests.evening.family import ITALIAN
from tests.feedback.face import Face

DRAUGHTS = (chess.BB_DARK_SQUARES & ~chess.BB_RANK_4 & ~chess.BB_RANK_5, "-c3 +d4 -f6 +e5")
PAWN_WAR = (chess.BB_RANK_2 | chess.BB_RANK_7, "-e2 +e4 -d7 +d5 -a2 +a4 -h7 +h5")
DIAGRAM = (0, "+e4 +c5 +g6")


def use_for(face, squares, touches):
    face.arrange(squares)
    face.touch(touches, 2000)
    face.wait(25_000)


@pytest.mark.parametrize("use", [DRAUGHTS, PAWN_WAR, DIAGRAM])
def test_it_goes_dark_and_quiet_until_the_pieces_are_set_up(use):
    face = Face()
    use_for(face, *use)
    assert "Just a board" in face.words and face.lights == {}
    face.tunes.clear()
    face.touch("+h4 -h4 +b5 -b5", 3000)
    assert face.lights == {} and not face.tunes
    face.arrange()
    face.wait(3000)
    face.play("d4 d5")
    assert face.moves == "d4 d5" and not [game for game in face.filed if game.moves]


def test_a_slow_set_up_and_a_spilt_game_keep_their_lights():
    face = Face()
    use_for(face, 0, "+a1 +b1 +c1 +d4 -d4 +d1")
    assert face.lights
    face.arrange()
    face.play(f"{ITALIAN} cxd4 Bb4+")
    use_for(face, chess.BB_RANK_1, "+a4 +h5 +g4")
    assert "Put back" in face.words and face.lights


def test_the_menu_offers_it_and_nothing_is_read_meanwhile():
    face = Face()
    face.choose("Menu", "Just a board")
    face.wait(20_000)
    face.touch("-e2 +e4 -e7 +e5 -g1 +f3", 1000)
    assert (face.moves, face.lights) == ("", {}) and "Just a board" in face.words
    face.arrange()
    face.wait(3000)
    face.play("c4")
    assert face.moves == "c4"


def test_a_diagram_is_taken_as_it_stands(switch_on):
    rig = switch_on()
    use_for(rig, *DIAGRAM)
    rig.look("just-a-board", "Just a board")
    rig.choose("Position")
    rig.look("lift-the-king", "Lift it and put it back")
    for letter in "KQRBNPkqrbnp":
        if square := {"K": "e4", "R": "c5", "k": "g6"}.get(letter):
            rig.touch(f"-{square} +{square}")
        rig.choose("Next")
    rig.choose("White")
    rig.wait(2000)
    rig.play("Rc6+")
    assert rig.moves == "Rc6+"
