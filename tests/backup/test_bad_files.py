"""A bad file gets one line and changes nothing, and a kill loses nothing."""

import itertools
import json
import os
import random
import shutil
import signal
import sys
import zipfile

import pytest

from boardctl.archive.store import Store
from boardctl.backup import layout, status
from boardctl.backup.restoring import restore
from boardctl.backup.writing import write_backup
from boardctl.basics import UserError
from boardctl.config import Config, load_config
from tests.archive.shelf import exported, full_disk, pgn_files, settle
from tests.backup.cards import backed_up, card, contents, pack, parts, with_last_game


def about(files, **changes):
    return files | {"backup.json": json.dumps(json.loads(files["backup.json"]) | changes)}


def refusal(store, path):
    with pytest.raises(UserError) as refused:
        restore(store, Config(), path, config_file=store.data_dir / "config.toml")
    assert not store.data_dir.exists() and "\n" not in str(refused.value)
    return str(refused.value).removeprefix(f"{path}: ")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda files: {"photo.jpg": b"x"}, "not a boardctl backup"),
        (lambda files: files | {"backup.json": b"[]"}, "not a boardctl backup"),
        (lambda files: files | {f"{n:0999}": b"" for n in range(1100)}, "not a boardctl backup"),
        (lambda files: about(files, boardctl_backup=2, games=None), "from a newer boardctl"),
        (lambda files: about(files, games=4), "damaged, at games.jsonl"),
        (
            lambda files: {name: files[name] for name in files if name != "notes.jsonl"},
            "notes.jsonl is missing",
        ),
        (lambda files: files | {"games.jsonl": b"1" * 2**23}, "games.jsonl, line 1"),
        (lambda files: files | {"games.jsonl": b"[" * 10**5}, "games.jsonl, line 1"),
        (lambda files: files | {"games.jsonl": files["games.jsonl"].replace(b"Ben c", b"Bob c")}, "line 3"),
        (lambda files: files | {"players.json": b'{"settings": {"brightness": 900}}'}, "brightness: 900"),
        (lambda files: files | {"players.json": b" " * 2**21}, "damaged, at players.json"),
        (lambda files: files | {"wiring.toml": b"[buzzer]\npin = 5"}, "wiring.toml"),
        (lambda files: with_last_game(files, key="../../x"), "line 3"),
        (lambda files: with_last_game(files, moves="e2e5 e7e5 a2a3 a7a6"), "line 3"),
        (lambda files: with_last_game(files, white="\ud800"), "line 3"),
        (lambda files: with_last_game(files, id=2**70), "line 3"),
        (lambda files: with_last_game(files, former_names="7"), "line 3"),
    ],
)
def test_a_bad_backup(old, new, change, words):
    pack(path := backed_up(old), change(parts(path)))
    assert words in refusal(new, path)


def test_other_files(old, new, tmp_path, monkeypatch):
    path = backed_up(old)
    assert refusal(new, tmp_path / "none.zip") == "No such file or directory"
    assert "a folder" in refusal(new, tmp_path)
    assert "`boardctl import`" in refusal(new, next(old.data_dir.glob("games/*")))
    assert refusal(new, old.data_dir / "games.db") == "not a boardctl backup"
    with monkeypatch.context() as patch:
        patch.setattr(layout, "MOST_UNPACKED_BYTES", 100)
        assert "unpacks to more than" in refusal(new, path)
    pack(path, parts(path), zipfile.ZIP_BZIP2)
    assert "unusual method" in refusal(new, path)
    os.truncate(path, 2**31)
    assert refusal(new, path) == "larger than the limit of 1 GB"


def test_a_cut_or_a_changed_byte_is_refused_or_harmless(old, new):
    whole, dice = (path := backed_up(old)).read_bytes(), random.Random(1)
    for length in 0, *range(40, len(whole), 97):
        path.write_bytes(whole[:length])
        assert "cut short" in refusal(new, path)
    for at in dice.sample(range(len(whole)), 40):
        path.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << dice.randrange(8)]) + whole[at + 1 :])
        try:
            restore(new, Config(), path)
        except UserError:
            assert not new.data_dir.exists()
        else:
            assert exported(new) == exported(old)
            shutil.rmtree(new.data_dir)


def test_a_full_disk(old, new, monkeypatch):
    whole = (path := backed_up(old)).read_bytes()
    with full_disk(), pytest.raises(UserError, match=r"old\.zip: File too large"):
        backed_up(old)
    assert path.read_bytes() == whole and not list(path.parent.glob(".*"))
    monkeypatch.setattr("boardctl.backup.restoring._ROOM_BYTES", 2**60)
    with pytest.raises(UserError, match="MB free"):
        restore(new, Config(), path)
    assert not new.count()


def killed(work, at):
    """SIGKILL before its so-manieth call that may write. False if it ended first."""
    if not (child := os.fork()):
        calls = itertools.count()
        writes = {"fsync", "replace", "unlink", "execute", "__exit__", "write"}

        def watch(frame, event, called):
            if event == "c_call" and called.__name__ in writes and next(calls) == at:
                os.kill(os.getpid(), signal.SIGKILL)

        try:
            sys.setprofile(watch)
            work()
            os._exit(0)
        finally:
            os._exit(1)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return bool(code)


def test_a_kill_during_a_backup_leaves_the_earlier_one(old):
    earlier = (path := backed_up(old)).read_bytes()
    before, kills = contents(card(old.data_dir, "d")), 0
    while killed(lambda: write_backup(old, Config(), path), 3 * kills):
        kills += 1
        assert path.read_bytes() == earlier or parts(path)["games.pgn"].decode() == before[0]
    assert kills > 15 and contents(old) == before and not list(path.parent.glob(".*"))


@pytest.mark.parametrize("own", [(), ("z",)], ids=["new card", "merge"])
def test_a_kill_during_a_restore_loses_nothing_and_a_second_one_ends_it(old, tmp_path, monkeypatch, own):
    monkeypatch.setattr("boardctl.backup.restoring._BATCH_ITEMS", 1)
    pack(path := backed_up(old), parts(path) | {"wiring.toml": '[switches]\nignore = "e4"'})
    first = card(tmp_path / "first", *own)
    (first.data_dir / "config.toml").write_text('[engine]\ncommand = "mine"')

    def work(store):
        config = store.data_dir / "config.toml"
        restore(store, load_config(config), path, config_file=config, rewire=True)

    work(whole := Store(shutil.copytree(first.data_dir, tmp_path / "whole")))
    counts = set()
    for at in itertools.count(0, 17):
        store = Store(shutil.copytree(first.data_dir, tmp_path / str(at)))
        if not killed(lambda store=store: work(store), at):
            break
        assert settle(store.data_dir) == "" and exported(store).startswith(exported(first))
        assert load_config(store.data_dir / "config.toml").engine.command == ("mine",)
        counts.add(added := store.count() - len(own))
        assert status.describe(store)["warning"] or added in (0, 3)
        work(store)
        assert (contents(store), pgn_files(store.data_dir)) == (contents(whole), pgn_files(whole.data_dir))
        assert not status.describe(store)["warning"]
    assert counts == {0, 1, 2, 3}
