"""Games that end off the board, or whose stream never tells the end."""

import chess
import pytest

from boardctl.archive import database
from boardctl.archive.store import Store
from boardctl.game import commands as do
from boardctl.game.online.requests import TakeUpGame
from boardctl.rules.ending import Reason
from tests.lichess.tables import PROMPT, link, over, running


@pytest.fixture
def store(server, tmp_path):
    link(tmp_path, server)
    return Store(tmp_path)


def leave_after_e4(rig, server, leave=True, **terms):
    game = server.start_game(**terms)
    if not game.clock:
        rig.wait_for(lambda view: view.online.games)
        rig.send(TakeUpGame(game.id))
    rig.wait_for(lambda view: view.joined.plies == 0)
    rig.play("e4")
    rig.send(do.ConfirmMove(chess.Move.from_uci("e2e4")))
    rig.wait_for(lambda view: view.joined.plies == 1)
    if leave:
        rig.send(do.NewGame())
    rig.app.flush()
    return game


def mate_elsewhere(server, game):
    for san in ("f6", "d4", "g5", "Qh5"):
        server.move(game, san)


@pytest.mark.parametrize("clock", [None, (900, 10)])
def test_the_last_moves_and_the_result_are_fetched(server, store, clock):
    with running(server, store.data_dir, timing=PROMPT) as rig:
        game = leave_after_e4(rig, server, clock=clock)
        server.fail("game/stream", 503, times=2)
        mate_elsewhere(server, game)
        rig.wait_for(lambda _: store.get(1).record.result != "*")
    stored = store.get(1).record
    assert (list(stored.moves), stored.result, stored.reason) == (game.moves, "1-0", Reason.CHECKMATE)
    assert store.games("lichess")[0].online and not store.games("not rated")
    assert "Qh5# 1-0" in database.pgn_path(store.data_dir, 1, stored.key).read_text()


def test_a_game_that_ended_while_the_board_was_off(server, store):
    with running(server, store.data_dir, timing=PROMPT) as rig:
        game = leave_after_e4(rig, server, clock=None)
    mate_elsewhere(server, game)
    with running(server, store.data_dir, timing=PROMPT) as rig:
        rig.wait_for(lambda _: store.get(1).record.result == "1-0")
    assert list(store.get(1).record.moves) == game.moves


@pytest.mark.parametrize("left", [True, False])
def test_an_aborted_game_is_not_kept(server, store, left):
    with running(server, store.data_dir, timing=PROMPT) as rig:
        if left:
            game = leave_after_e4(rig, server)
        else:
            game = server.start_game()
            rig.wait_for(lambda view: view.joined.plies == 0)
            rig.play("e4")
            rig.wait_for(lambda _: game.moves and store.count())
        server.end(game, "aborted")
        rig.wait_for(lambda view: not store.count() and not view.record.link)
    assert not store.count() and not list(store.data_dir.rglob("*.pgn"))


@pytest.mark.parametrize("left", [True, False])
def test_a_game_that_the_server_broke_off_keeps_its_moves_and_is_marked(server, store, left):
    with running(server, store.data_dir, timing=PROMPT) as rig:
        game = leave_after_e4(rig, server, leave=left)
        server.move(game, "e5")
        server.end(game, "aborted")
        rig.wait_for(lambda _: store.get(1).record.reason)
    record, (listed,) = store.get(1).record, store.games("aborted")
    assert (len(record.moves), record.result, record.reason) == (2, "*", Reason.ABORTED)
    assert not (listed.shelved or record.on_server or store.awaiting_endings())
    assert '[Ending "aborted"]' in database.pgn_path(store.data_dir, 1, record.key).read_text()


@pytest.mark.parametrize("missed", [False, True])
def test_an_ending_that_only_the_event_stream_tells(connect, server, missed):
    face = connect(PROMPT)
    game = face.join()
    face.exchange("e4 e5")
    if missed:
        server.fail("stream/event", 503, times=10_000)
        server.close_events()
        face.hears("503")
    server.end(game, "resign", chess.WHITE, only_event=True)
    server.mend()
    assert over(face) == ("1-0", Reason.RESIGNATION)
