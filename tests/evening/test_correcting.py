"""Correcting games with the four buttons, and edits from elsewhere of the game on the board."""

import chess
import pytest

from boardctl.archive.store import Store
from boardctl.game import commands as do
from boardctl.game.edits import Splice, Undo
from boardctl.game.requests import ReadGames
from boardctl.runtime import household
from tests.evening.family import ITALIAN, SCHOLARS_MATE, replayed


def line(text):
    return tuple(map(chess.Move.from_uci, text.split()))


def becomes(rig, moves):
    rig.wait_for(lambda view: rig.moves == moves, seconds=20)


def test_that_was_not_my_move_in_mid_game_with_no_piece_put_back(switch_on, tmp_path):
    rig = switch_on()
    rig.play("e4 d5 Nc3 Nf6 Bb5+ c6 a3 h6")
    rig.play("Nxd5 a6")  # the knight really took nothing, and stands off its switch
    rig.choose("Menu", "Not my move")
    rig.look("which-was-wrong", "5… a6", "5. Nxd5")
    rig.choose("5. Nxd5")
    rig.look("not-this-but", "Not 5. Nxd5")
    rig.choose("Another move", "Knight on c3", "5. Na4")
    becomes(rig, "e4 d5 Nc3 Nf6 Bb5+ c6 a3 h6 Na4 a6")
    rig.wait(3000)
    assert rig.view.in_play and not rig.view.reading.missing | rig.view.reading.extra
    rig.play("exd5")
    assert rig.moves.endswith("Na4 a6 exd5")
    (game,) = rig.stored(tmp_path)
    assert game.moves == rig.view.record.moves and not game.variations
    rig.close()
    assert replayed(tmp_path, game.key)[0].moves == game.moves


def test_an_undo_keeps_the_moves_played_since(switch_on):
    rig = switch_on()
    rig.play("e4 d5 Nc3 Nf6 Nxd5")
    rig.choose("Menu", "Not my move", "3. Nxd5", "Another move", "Knight on c3", "3. Na4")
    becomes(rig, "e4 d5 Nc3 Nf6 Na4")
    rig.play("h6")
    rig.choose("Menu", "Undo change", "Yes")
    becomes(rig, "e4 d5 Nc3 Nf6 Nxd5 h6")


def test_an_undo_keeps_a_result_given_since(switch_on, tmp_path):
    rig = switch_on()
    rig.play(ITALIAN)
    rig.app.flush()
    Store(tmp_path).rename(1, white="Ann")
    rig.send(do.Resign(chess.BLACK))
    rig.put_away()
    rig.app.flush()
    game = Store(tmp_path).edit(1, Undo()).record
    assert (game.white, game.result) == ("", "1-0")


def test_each_edit_of_the_last_game(switch_on, tmp_path):
    rig, store = switch_on(), Store(tmp_path)
    rig.sit_down()
    rig.play(SCHOLARS_MATE)
    rig.put_away()
    rig.look("before", "1040")
    first = store.get(1).pgn()

    def change(*labels):
        edits = rig.view.household.edits
        rig.choose("Menu", "Past games", "Ann v Ben", *labels)
        rig.wait_for(lambda view: view.household.edits > edits, seconds=20)
        return store.get(1).record

    assert change("Correct a move", "2… Nc6", "Another move", "Knight on b8", "2… Na6").result == "1-0"
    assert change("Correct a move", "2… Na6", "Remove it", "Yes").unplaced == line("d1h5 g8f6 h5f7")
    assert change("Correct a move", "Add a move", "Pawn on a7", "2… a6").result == "1-0"
    assert change("Correct a move", "4. Qxf7#", "End before it", "Yes").result == "*"
    assert change("Another line", "4. Qxf7#", "Yes").result == "1-0"
    assert change("Do not rate").unrated and not rig.view.household.ratings
    rig.look("a-past-game", "Do not rate")
    rig.choose("Delete", "Yes")
    rig.wait_for(lambda view: view.household.deleted, seconds=20)
    assert store.count() == 0
    rig.choose("Menu", "Past games", "Undo delete")
    rig.wait_for(lambda view: view.household.undoable, seconds=20)
    for _ in range(6):
        change("Undo change", "Yes")
    assert store.get(1).pgn() == first
    rig.look("after", "1040")


@pytest.mark.parametrize("told", [True, False])
def test_an_edit_in_the_store_reaches_the_game_in_play(switch_on, tmp_path, told):
    rig = switch_on()
    rig.play("e4 d5 Nc3 Nf6 Nxd5")
    rig.app.flush()
    Store(tmp_path).edit(1, Splice(4, line("c3d5"), line("c3a4")))
    if told:
        rig.send(ReadGames())
    rig.play("h6")
    becomes(rig, "e4 d5 Nc3 Nf6 Na4 h6")
    assert rig.stored(tmp_path)[0].moves == rig.view.record.moves


def test_the_wood_cannot_undo_an_edit_of_a_finished_game(switch_on, tmp_path):
    rig = switch_on()
    rig.play(SCHOLARS_MATE)
    rig.wait(6000)
    rig.app.flush()
    fixed = Store(tmp_path).edit(1, Splice(3, line("b8c6"), line("b8a6"))).record
    rig.send(ReadGames())
    rig.wait_for(lambda view: view.record.key != fixed.key, seconds=20)
    rig.put_away()
    assert [(game.moves, game.result, game.filed) for game in rig.stored(tmp_path)] == [
        (fixed.moves, "1-0", True)
    ]


def test_the_names_on_offer_follow_a_rename(switch_on, tmp_path):
    rig = switch_on()
    rig.sit_down("An", "Ben")
    rig.play(SCHOLARS_MATE)
    rig.put_away()
    rig.look("rated", "1040")
    rig.send(do.NamePlayers("BEN", ""))
    Store(tmp_path).rename(1, white="Ann")
    rig.send(ReadGames())
    rig.wait_for(lambda view: view.players == ("BEN", "Ann"), seconds=20)


def test_an_idle_press_works_out_no_ratings(switch_on, monkeypatch):
    rig, counted = switch_on(), []
    rig.play(ITALIAN)
    rig.put_away()
    keeper = rig.app._session.household
    rig.wait_for(lambda view: not (keeper._stale or keeper._reading))
    monkeypatch.setattr(household, "ratings", lambda store: counted.append(store) or [])
    rig.wait(20_000)
    rig.choose("Later")
    assert keeper._read_at >= rig.now - 1000
    rig.wait_for(lambda view: not keeper._reading)
    assert not counted
