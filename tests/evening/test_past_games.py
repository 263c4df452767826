"""Results that were only spoken, and games that are taken up again."""

from dataclasses import replace

import chess
import pytest

from boardctl.archive.store import Store
from boardctl.game.requests import ReadGames
from boardctl.game.view import Phase
from boardctl.rules.ending import Reason
from tests.evening.family import ITALIAN, SCHOLARS_MATE, replayed
from tests.feedback.face import OK


def shelve(rig):
    rig.sit_down()
    rig.play(ITALIAN)
    rig.put_away()
    rig.look("who-won", "Who won?", "Not finished ✓", "Ann (White)", "Ben (Black)")


def test_the_question_holds_nobody_up_and_a_press_out_of_habit_changes_nothing(switch_on, tmp_path):
    rig = switch_on()
    shelve(rig)
    rig.play("d4 d5")
    assert "Who won?" not in rig.words
    rig.put_away()
    rig.press(OK)
    assert "Ready" in rig.words
    assert [game.result for game in rig.stored(tmp_path)] == ["*", "*"]


def test_a_handshake_with_the_clock_left_running(switch_on, tmp_path):
    rig = switch_on(clock="1+0")
    rig.sit_down()
    rig.play(ITALIAN)
    rig.wait(90_000)
    rig.put_away()
    rig.look("who-won-flag", "Who won?", "Ben (Black) on time")
    rig.choose("Draw")
    rig.look("ready-draw", "Ann 1000 (+0)", "Ann ½, Ben ½")
    assert [(game.result, game.reason) for game in rig.stored(tmp_path)] == [("1/2-1/2", Reason.AGREEMENT)]


def test_a_flag_that_falls_in_a_scramble_is_not_asked_about(switch_on):
    rig = switch_on(clock="10s")
    rig.play("e4 e5 Nf3 Nc6")
    rig.wait(15_000)
    assert rig.view.record.reason is Reason.FLAG
    rig.put_away()
    assert "Ready" in rig.words


def test_a_result_is_corrected_while_the_game_stands_and_after(switch_on, tmp_path):
    rig = switch_on()
    rig.sit_down()
    rig.play(ITALIAN)
    rig.choose("Menu", "Resign", "White resigns", "Yes")
    rig.choose("Menu", "Past games")
    rig.look("past-games", "Ann v Ben 0-1")
    rig.choose("Ann v Ben", "Who won?", "Ann (White)")
    rig.look("corrected", "White wins", "Black resigned", "Ann +40, Ben -40")
    Store(tmp_path).correct_result(1, "1/2-1/2")
    rig.send(ReadGames())
    rig.look("corrected-elsewhere", "Draw", "Ann ½, Ben ½")
    rig.put_away()
    assert [game.result for game in rig.stored(tmp_path)] == ["1/2-1/2"]
    rig.choose("Menu", "Past games", "Ann v Ben", "Who won?", "Ben (Black)")
    rig.look("corrected-later", "Ben 1040 (+40)")
    assert [game.result for game in rig.stored(tmp_path)] == ["0-1"]


@pytest.mark.parametrize("how", ["menu", "near", "far"])
def test_a_shelved_game_goes_on_with_its_names_and_clocks(switch_on, tmp_path, how):
    rig = switch_on(clock="10+0")
    shelve(rig)
    rig.choose("Later", "Clear", "Yes")
    rig.play(SCHOLARS_MATE)
    rig.put_away()
    shelved = rig.stored(tmp_path)[0]
    rig = switch_on()
    rig.wait_for(lambda view: view.household.games)
    if how == "menu":
        rig.choose("Menu", "Past games")
        rig.look("past-games-shelved", "Ann v Ben move 6")
        rig.choose("Ann v Ben")
        rig.look("shelved-game", "Play on")
        rig.choose("Play on", "Yes")
        rig.set_up()
    else:
        rig.arrange(shelved.orientation._replace(turned=how == "far").wired(shelved.board().occupied))
        rig.look("shelved-offer", "Play on?", "Ann v Ben", "Move 6, White to play", "9:5")
        rig.choose("Yes")
        rig.wait(3000)
    assert (rig.view.phase, rig.names, rig.view.record.left) == (Phase.PLAYING, ("Ann", "Ben"), shelved.left)
    rig.play("cxd4 Bb4+")
    live = rig.view.record
    assert [len(game.moves) for game in rig.stored(tmp_path)] == [12, 7]
    rig.close()
    assert [replace(game, left=live.left) for game in replayed(tmp_path, live.key)] == [live]
    assert switch_on().moves == f"{ITALIAN} cxd4 Bb4+"


def test_playing_the_same_moves_afresh_is_a_new_game(switch_on):
    rig = switch_on()
    shelve(rig)
    rig.play(ITALIAN)
    rig.wait(5000)
    assert "Play on?" not in rig.words


def test_a_game_whose_set_up_is_given_up_stays_shelved(switch_on, tmp_path):
    rig = switch_on()
    shelve(rig)
    before = rig.stored(tmp_path)
    rig.choose("Later", "Menu", "Past games", "Ann v Ben", "Play on", "Yes")
    rig.arrange(chess.BB_RANK_1)
    rig.choose("Menu", "New game", "Yes", "Two players")
    rig.arrange()
    rig.wait_for(lambda view: view.household.games)
    assert rig.stored(tmp_path) == before
