"""What the running board writes down, and when."""

import random

import chess
import pytest

from boardctl.archive import trace_writer
from boardctl.archive.store import Store
from boardctl.archive.trace_writer import TraceWriter
from boardctl.game.commands import AdjustClock, NamePlayers, NewGame, Pause, Resign, TakeBack
from boardctl.game.replay import replay
from boardctl.game.trace import parse_trace
from boardctl.mock.demo import OPERA_GAME
from boardctl.mock.hands import STYLES, perform
from boardctl.mock.rig import Rig
from boardctl.runtime.session import CLOCK_SAVE_MS


def replayed(data_dir, key):
    path = Store(data_dir).trace_path(key)
    return replay(parse_trace(path.read_text(), path.name)).games


def files(data_dir):
    return {
        path: (path.stat().st_mtime_ns, path.stat().st_size) for path in data_dir.rglob("*") if path.is_file()
    }


@pytest.mark.parametrize("style", ["club", "blitz", "kids", "worn"])
def test_a_live_games_trace_replays_to_the_same_record(tmp_path, style):
    with Rig(tmp_path, clock="10+5") as rig:
        rig.send(NamePlayers('a "name" # {x}', "ü"))
        rig.perform(perform(chess.Board(), OPERA_GAME.moves, STYLES[style], style))
        live = rig.view.record
    assert live.moves == OPERA_GAME.moves
    assert replayed(tmp_path, live.key) == [live]


@pytest.mark.parametrize("seed", range(4))
def test_so_does_a_game_of_fumbles_and_commands(tmp_path, seed):
    rng = random.Random(seed)
    with Rig(tmp_path, clock="5+1") as rig:
        rig.play("e4 d5 exd5 Qxd5")
        rig.send(AdjustClock(chess.BLACK, 15_000))
        rig.send(TakeBack())
        rig.set_up()
        rig.send(Pause())
        for _ in range(30):
            square = rng.choice(chess.SQUARES[8:56])
            for _ in range(rng.choice([2, 2, 2, 1])):
                rig.set_square(square, not rig.switches >> square & 1)
                rig.wait(rng.choice([1, 5, 30, 300, 2000]))
        rig.send(Resign(chess.WHITE))
        live = rig.view.record
    assert replayed(tmp_path, live.key) == [live]


def test_a_resumed_game_has_a_trace_for_each_run(tmp_path):
    with Rig(tmp_path) as first:
        first.play("e4 e5")
    with Rig(tmp_path, board=first.board) as rig:
        rig.play("Nf3")
    key = rig.view.record.key
    assert [len(replayed(tmp_path, name)[0].moves) for name in (f"{key}.1", key)] == [2, 3]


def test_a_running_clock_is_saved_without_a_move(tmp_path):
    with Rig(tmp_path, clock="5") as rig:
        rig.play("e4")
        rig.wait(61_000)
        rig.app._session._autosave.flush()  # not `app.flush`, which would save the clock itself
        saved = Store(tmp_path).newest().record.left[1]
        assert 0 <= saved - rig.view.clock.left(chess.BLACK, rig.now) <= CLOCK_SAVE_MS + 1


@pytest.mark.parametrize(("clock", "moves"), [("5", ""), ("", "e4 e5"), ("5", "f3 e5 g4 Qh4#")])
def test_an_idle_board_writes_nothing(tmp_path, clock, moves):
    with Rig(tmp_path, clock=clock) as first:
        first.play(moves)
    with Rig(tmp_path, board=first.board, clock=clock) as rig:
        rig.app.flush()
        before = files(tmp_path)
        rig.wait(600_000)
        rig.app.flush()
        assert files(tmp_path) == before


def test_play_goes_on_without_a_disk_and_the_game_is_saved_when_it_returns(tmp_path):
    data_dir = tmp_path / "card" / "data"
    data_dir.parent.write_text("in the way")
    with Rig(data_dir) as rig:
        rig.play("e4 e5")
        rig.send(NewGame())
        rig.set_up()
        rig.play("d4")
        rig.wait_for(lambda view: view.faults)
        assert rig.view.faults[0].text.startswith("Not saved") and rig.view.unsaved
        data_dir.parent.unlink()
        rig.app.flush()
        rig.wait_for(lambda view: not view.faults)
        assert [len(game.record.moves) for game in Store(data_dir).all()] == [2, 1]


def test_play_after_a_flag_fall_leaves_one_game(tmp_path):
    with Rig(tmp_path, clock="1") as rig:
        rig.play("e4")
        rig.wait(61_000)
        rig.touch("-e7 +e5 -g1 +f3 -b8 +c6")
    assert [(len(game.record.moves), game.record.result) for game in Store(tmp_path).all()] == [(1, "1-0")]


def test_playing_on_past_an_illegal_move_keeps_the_legal_part_and_the_trace(tmp_path):
    with Rig(tmp_path) as rig:
        rig.play("e4 e5 a3 a6")  # after fewer, the rest would look like a diagram that is being set up
        rig.touch("-g1 +g4 -b8 +b5 -f1 +f4 -c8 +c5 -d1 +h4", gap=1500)
        assert not rig.view.reading.in_step
    stored = Store(tmp_path).newest().record
    assert [move.uci() for move in stored.moves] == ["e2e4", "e7e5", "a2a3", "a7a6"]
    assert replayed(tmp_path, stored.key)[0].moves == stored.moves


def test_a_deleted_games_trace_does_not_come_back(tmp_path):
    with Rig(tmp_path) as rig:
        rig.play("f3 e5 g4 Qh4#")
        rig.app.flush()
        store = Store(tmp_path)
        trace = store.trace_path(rig.view.record.key)
        rig.wait_for(lambda view: trace.exists())
        store.delete(store.newest().id)
        rig.touch("-h4")
    assert not trace.exists()


def test_old_traces_make_room_for_new_ones(tmp_path, monkeypatch):
    monkeypatch.setattr(trace_writer, "FOLDER_BYTES", 5000)
    monkeypatch.setattr(trace_writer, "TRACE_BYTES", 1000)
    for game in range(12):
        writer = TraceWriter(tmp_path)
        writer.begin(str(game), ["boardctl-trace 1"])
        for _ in range(100):
            writer.add(["x" * 49])
        writer.close()
    sizes = {path.stem: path.stat().st_size for path in (tmp_path / "traces").iterdir()}
    assert "11" in sizes and "0" not in sizes
    assert max(sizes.values()) < 1200
    assert sum(sizes.values()) < 5200
