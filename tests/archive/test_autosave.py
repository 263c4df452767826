import errno
import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace

import chess
import pytest

from boardctl.archive import database, wallclock
from boardctl.archive.autosave import Autosave
from boardctl.archive.lock import lock_folder
from boardctl.archive.store import Store
from boardctl.basics import UserError
from boardctl.game.record import Partner
from tests.archive.shelf import NOON, eventually, full_disk, game, keep, mate, pgn_files, read_only

ENGINE = Partner("engine", "Computer, level 3", frozenset({chess.BLACK}), "3")


def test_every_field_of_a_game_outlives_a_restart(folder, start):
    record = game(
        "O-O Kd7",
        fen="4k3/8/8/8/8/8/8/5KR1 w K - 0 1",
        chess960=True,
        control="3+2",
        times=(181_000, 179_500),
        left=(170_250, 179_500),
        white="Zoë",
        partner=ENGINE,
        helped=True,
        turned=True,
        broken=chess.BB_H8 | chess.BB_A1,
    )
    keep(folder, record)
    assert start().latest() == record


def test_a_game_that_was_handed_over_and_flushed_outlives_a_kill(folder, start):
    script = f"""if True:
        import os, pathlib
        from boardctl.archive.autosave import Autosave
        from tests.archive.shelf import game
        autosave = Autosave(pathlib.Path({str(folder)!r}), print)
        autosave.keep(game("e4 e5 Nf3"))
        autosave.flush()
        os.kill(os.getpid(), 9)"""
    root = __file__.rsplit("/", 3)[0]
    assert subprocess.run([sys.executable, "-c", script], cwd=root, timeout=120).returncode == -9
    with read_only(folder):  # the move is only in the log, which cannot be played back into the file
        assert start().latest() == game("e4 e5 Nf3")
    assert start().latest() == game("e4 e5 Nf3")


def test_each_commit_waits_for_the_disk_and_the_schema_has_a_version(folder):
    with closing(database.open_to_write(folder)), closing(database.open_to_write(folder)) as db:
        found = [db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("synchronous", "journal_mode")]
        assert found == [2, "wal"]
        assert db.execute("PRAGMA user_version").fetchone()[0] == database.VERSION >= 1


def test_a_game_saved_many_times_is_one_game_with_one_file(folder, store, start):
    autosave = start()
    for left in range(25):
        autosave.keep(mate(control="1+0", left=(left, 0)))
        autosave.flush()
    assert store.count() == 1
    assert pgn_files(folder) == {"00001-a.pgn": store.get(1).pgn()}


def test_a_game_has_a_file_only_while_it_is_over_or_filed(folder, start):
    autosave = start()
    steps = (game("f3 e5 g4"), 0), (mate(), 1), (game("f3 e5"), 0), (game("f3 e5", filed=True), 1)
    for record, files in steps:
        autosave.keep(record)
        autosave.flush()
        assert len(pgn_files(folder)) == files
    assert autosave.latest() is None


def test_a_file_that_cannot_be_finished_leaves_the_old_one_and_is_written_later(
    folder, store, start, monkeypatch
):
    keep(folder, mate())
    before = pgn_files(folder)["00001-a.pgn"]
    with monkeypatch.context() as patch:
        patch.setattr("os.fsync", lambda _: open(folder / "no" / "disk"))  # noqa: SIM115
        keep(folder, mate(white="Ann"))
    assert pgn_files(folder)["00001-a.pgn"] == before
    start()
    assert pgn_files(folder) == {"00001-a.pgn": before.replace('White "?"', 'White "Ann"')}


def test_a_board_that_is_only_set_up_stores_nothing_and_leaves_no_gap(store, start):
    autosave = start()
    for record in game("", "a"), game("e4", "b"), game("", "b", filed=True), game("d4", "c"):
        autosave.keep(record)
        autosave.flush()
    assert [(found.id, found.key) for found in store.games()] == [(1, "c")]


def test_a_game_against_a_partner_is_resumed_before_its_first_move(folder, store, start):
    keep(folder, game("", partner=ENGINE))
    assert start().latest() == game("", partner=ENGINE)
    assert store.count() == 0


def test_an_idle_board_writes_nothing(folder, store, start):
    def disk():
        files = (path for path in folder.rglob("*") if path.is_file() and not path.name.endswith("-shm"))
        return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in files if path.stat().st_size}

    keep(folder, mate(), game("e4", "b"))
    before = disk()
    autosave = start(lambda: None)
    autosave.keep(autosave.latest())
    autosave.keep_settings({"absent": None})
    autosave.flush()
    assert store.count() == 2
    assert disk() == before


def test_settings_are_merged_and_removed(folder, start):
    autosave = start()
    autosave.keep_settings({"clock": "3+2", "strict": True})
    autosave.flush()
    autosave.keep_settings({"strict": None, "sound": False})
    autosave.flush()
    assert start().settings() == {"clock": "3+2", "sound": False}


def test_the_date_is_unknown_until_the_clock_is_synchronised(folder, store, start):
    now = None
    autosave = start(lambda: now)
    autosave.keep(mate())
    autosave.flush()
    assert '[Date "????.??.??"]' in store.get(1).pgn()
    now = NOON
    eventually(lambda: '[Date "2026.03.14"]' in (folder / "games/00001-a.pgn").read_text())


def test_games_are_in_the_order_played_whatever_the_date(folder, store):
    for key, now in ("a", NOON), ("b", None), ("c", NOON - 365 * 86400):
        keep(folder, mate(key), now=now)
    assert [(one.record.key, one.date[:4]) for one in store.all()] == [
        ("a", "2026"),
        ("b", ""),
        ("c", "2025"),
    ]


@pytest.mark.parametrize(("mark", "kernel"), [(False, False), (True, False), (False, True)])
def test_either_timesyncd_or_the_kernel_vouches_for_the_date(tmp_path, monkeypatch, mark, kernel):
    monkeypatch.setattr(wallclock, "_TIMESYNCD_MARK", str(tmp_path if mark else tmp_path / "absent"))
    monkeypatch.setattr(wallclock, "_kernel_is_synchronised", lambda: kernel)
    monkeypatch.setattr(wallclock, "_PCS", ())
    assert (wallclock.true_time() is not None) == (mark or kernel)
    monkeypatch.setattr(wallclock, "_PCS", (wallclock.os.uname().machine,))
    assert wallclock.true_time() is not None


def test_on_a_full_disk_games_wait_in_memory_and_are_saved_when_there_is_room(folder, store, start, troubles):
    autosave = start()
    autosave.keep(game("f3"))
    autosave.flush()
    with full_disk():
        autosave.keep(mate(filed=True))
        autosave.keep(game("d4", "b"))
        assert not autosave.flush()
        assert troubles[0].startswith("Not saved: the disk is full")
    eventually(lambda: troubles[-1] == "")
    assert [stored.record for stored in store.all()] == [mate(filed=True), game("d4", "b")]
    assert list(pgn_files(folder)) == ["00001-a.pgn"]


@pytest.mark.parametrize("trouble", [read_only, lambda _: full_disk()], ids=["read-only", "full"])
def test_a_board_that_starts_on_a_bad_disk_resumes_warns_and_saves_later(
    folder, store, start, troubles, trouble
):
    keep(folder, game("e4"))
    with trouble(folder):
        autosave = start()
        assert autosave.latest() == game("e4")
        autosave.keep(game("e4 c5"))
        assert not autosave.flush()
        assert troubles[-1].startswith("Not saved: ")
        assert store.count() == 1
    eventually(lambda: troubles[-1] == "")
    assert store.get(1).record == game("e4 c5")


def test_a_game_that_could_never_be_saved_goes_to_the_log(folder, caplog):
    folder.write_text("in the way")
    assert keep(folder, mate()) == ["Not saved: not a directory"]
    assert "1. f3 e5 2. g4 Qh4# 0-1" in caplog.text


def test_an_unfinished_game_that_the_board_never_saw_is_filed(folder, store):
    keep(folder, game("e4"))
    keep(folder, game("d4", "b"))
    assert [stored.record.filed for stored in store.all()] == [True, False]


def test_a_name_given_in_the_store_is_not_undone_by_the_next_move(store, start):
    autosave = start()
    autosave.keep(game("e4"))
    autosave.flush()
    store.rename(1, white="Ann")
    autosave.keep(game("e4 e5", black="Ben"))
    autosave.flush()
    assert store.get(1).record == game("e4 e5", white="Ann", black="Ben")


def test_a_deleted_game_is_not_stored_again(store, start):
    autosave = start()
    autosave.keep(mate())
    autosave.flush()
    store.delete(1)
    autosave.keep(replace(mate(), filed=True))
    autosave.keep(game("e4", "b"))
    autosave.flush()
    assert [found.id for found in store.games()] == [2]


def test_a_reader_does_not_hold_up_a_move(folder, store, start):
    autosave = start()
    autosave.keep(game("e4"))
    autosave.flush()
    with closing(sqlite3.connect(folder / "games.db", isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM games").fetchall()
        autosave.keep(game("e4 e5"))
        assert autosave.flush()
        assert store.get(1).pgn().endswith("\n1. e4 e5 *\n\n")


def test_a_database_from_a_newer_release_is_left_alone(folder, store):
    keep(folder, mate())
    with closing(sqlite3.connect(folder / "games.db")) as db:
        db.execute(f"PRAGMA user_version = {database.VERSION + 1}")
    before = (folder / "games.db").read_bytes()
    assert "newer boardctl" in keep(folder, mate("b"))[0]
    with pytest.raises(UserError, match="newer boardctl"):
        store.count()
    assert (folder / "games.db").read_bytes() == before


def test_a_second_board_on_one_folder_is_refused_until_the_first_stops(folder):
    with lock_folder(folder), pytest.raises(UserError, match="another boardctl"), lock_folder(folder):
        pass
    with read_only(folder), lock_folder(folder):
        assert list(folder.iterdir()) == []


def test_a_folder_that_appears_late_is_locked_then(folder, monkeypatch):
    monkeypatch.setattr("boardctl.archive.lock._RETRY_S", 0.01)

    def refused():
        try:
            with lock_folder(folder):
                return False
        except UserError:
            return True

    folder.write_text("in the way")
    with lock_folder(folder):
        folder.unlink()
        eventually(refused)


def test_a_full_disk_gives_up_old_traces_to_keep_the_game(tmp_path, monkeypatch):
    old, new = (tmp_path / "traces" / f"{name}.trace" for name in ("old", "new"))
    old.parent.mkdir()
    for age, path in enumerate((old, new)):
        path.write_text("boardctl-trace 1\n")
        os.utime(path, (age, age))
    open_to_write = database.open_to_write

    def full_until_there_is_room(folder):
        if old.exists():
            raise OSError(errno.ENOSPC, "No space left on device")
        return open_to_write(folder)

    monkeypatch.setattr(database, "open_to_write", full_until_there_is_room)
    with closing(Autosave(tmp_path, print)) as autosave:
        autosave.keep(game("e4 e5"))
        assert autosave.flush()
    assert (Store(tmp_path).count(), new.exists()) == (1, True)
