"""A backup gives a new card all that the old one had, and no secret."""

import tempfile
from pathlib import Path

import pytest

from boardctl.archive.ratings import ratings
from boardctl.archive.store import Store
from boardctl.backup import wiring
from boardctl.backup.restoring import restore
from boardctl.backup.writing import write_backup
from boardctl.config import Config, default_text, load_config
from boardctl.game.commands import ChangeSetting, TakeUp
from boardctl.game.household import Help
from boardctl.game.requests import SetHelp
from boardctl.health import history
from boardctl.mock.rig import Rig
from tests.archive.shelf import assert_pgn_extract_accepts, exported, keep, mate, pgn_files, read_only
from tests.archive.test_old_databases import run_sample
from tests.backup.cards import backed_up, card, contents, copy_over, pack, parts
from tests.devices.builds import FOLDER
from tests.process import boardctl

SAMPLES = Path(__file__).with_name("samples")
WIRED = '[switches]\nignore = "e4"\n'


@pytest.mark.parametrize(
    "samples", ["1", "2", "2 2-more", "2 2-guesses", "2 2-off-switch", "2-edited", "2-other-ending"]
)
def test_each_releases_data(tmp_path, new, samples):
    (old := Store(tmp_path / "old")).data_dir.mkdir()
    for name in samples.split():
        run_sample(old.data_dir, name)
    copy_over(old, new)
    assert contents(new) == contents(old) and new.count()
    assert parts(backed_up(new))["notes.jsonl"] == parts(backed_up(old))["notes.jsonl"]
    assert [one.record.variations for one in new.all()] == [one.record.variations for one in old.all()]
    assert (len(pgn_files(new.data_dir)), new.warnings()) == (len(new.played(99)), [])
    assert copy_over(old, new).lines == [f"Games: {old.count()} already here."]


def test_the_first_format_opens_whole(new, tmp_path):
    restore(new, Config(), SAMPLES / "backup-1.zip", config_file=tmp_path / "config.toml")
    assert exported(new).encode() == parts(SAMPLES / "backup-1.zip")["games.pgn"]
    assert [game.id for game in new.all()] == [1, 2, 3, 5, 6, 7, 8]
    assert {player.name: player.rating for player in ratings(new)} == {"Ann": 1069, "Ben": 931}
    assert history.load(new.data_dir).games == history.load(SAMPLES.parents[1] / "health/samples").games != ()
    assert new.values("hints/b5") == {"2": True}
    assert new.values("settings")["brightness"]["chosen"] == 70
    assert load_config(tmp_path / "config.toml").ignore == 1 << 28


def test_in_mid_game_with_the_settings_and_then_taken_up(old, new):
    with Rig(old.data_dir) as rig:
        rig.send(ChangeSetting("brightness", 70))
        rig.send(SetHelp("Ann", Help(warnings=True)))
        rig.play("e4 e5 Nf3")
        rig.app.flush()
        copy_over(old, new)
        assert contents(new) == contents(old)
    assert_pgn_extract_accepts(parts(old.data_dir.with_suffix(".zip"))["games.pgn"].decode(), 4)
    with Rig(new.data_dir) as rig:
        assert (rig.view.settings.brightness, rig.view.household.help) == (70, {"ann": Help(warnings=True)})
        rig.send(TakeUp(new.shelved()[0].record))
        assert rig.moves == "e4 e5 Nf3"


def test_a_game_that_is_saved_meanwhile_is_in_no_part(old, new):
    path, before, keys = old.data_dir.with_suffix(".zip"), contents(old), iter("xyz")
    write_backup(old, Config(), path, lambda _: keep(old.data_dir, mate(next(keys), filed=True)))
    restore(new, Config(), path)
    assert old.count() == 4 and contents(new) == before


def test_it_holds_no_secret_and_no_deleted_game(old, tmp_path):
    for name in "lichess-token", "lichess-broadcast", "paired-devices", "address", "some-later-key":
        (old.data_dir / name).write_text("SECRET")
    old.keep_values("broadcast SECRET", {"a": 1})
    old.rename(2, white="SECRET")
    old.delete(2)
    (config := tmp_path / "config.toml").write_text(
        f'{WIRED}# SECRET\n[engine]\ncommand = "ssh SECRET"\n[lichess]\nurl = "https://SECRET.example"\n'
        '[backup]\nfolder = "/mnt/SECRET"\n'
    )
    files = parts(backed_up(old, load_config(config)))
    assert b"secret" not in b"".join(files.values()).lower()
    assert files["wiring.toml"].decode() == WIRED


def test_a_card_that_has_turned_read_only_gives_its_backup(new, tmp_path):
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o777)
        old = card(Path(name, "old"), "a")
        backed_up(old)  # all is imported while the packages can be reached
        with read_only(old.data_dir):
            write_backup(old, Config(), path := Path(name, "last.zip"))
        restore(new, Config(), path)
        assert contents(new) == contents(old)


def test_one_that_was_unpacked_and_packed_again(old, new):
    files = parts(path := backed_up(old))
    files = {
        f"backup/{name}": b"\xef\xbb\xbf" + raw.replace(b"\n", b"\r\n\r\n")
        for name, raw in files.items()
        if raw
    }
    pack(
        path,
        files
        | {"backup/notes.jsonl": b"", "backup/wiring.toml": b"", "__MACOSX/backup/._backup.json": b"\0"},
    )
    restore(new, Config(), path)
    assert contents(new) == contents(old)


@pytest.mark.parametrize("example", sorted(FOLDER.glob("*.toml")), ids=lambda path: path.stem)
def test_each_builds_wiring_reaches_a_new_card(old, new, tmp_path, example):
    (config := tmp_path / "config.toml").write_text(default_text())
    restore(new, load_config(config), backed_up(old, load_config(example)), config_file=config)
    assert wiring.same(load_config(config), load_config(example))


def test_wiring_alone_is_restored_and_the_old_file_is_kept(old, new, tmp_path):
    own = '# mine\n[engine]\ncommand = "mine"\n[leds]\nenabled = false\n'
    (config := tmp_path / "config.toml").write_text(own)
    theirs = (
        f'{WIRED}[engine]\ncommand = "theirs"\n[gpio]\nlibrary = "RPi.GPIO"\n[web]\nanyone_may_watch = true\n'
    )
    pack(path := backed_up(old), parts(path) | {"wiring.toml": theirs})

    assert "stays" in restore(new, load_config(config), path, config_file=config).wiring
    assert config.read_text() == own
    restore(new, load_config(config), path, config_file=config, rewire=True)
    now = load_config(config)
    assert (now.engine.command, now.gpio, now.web) == (("mine",), Config().gpio, Config().web)
    assert (now.ignore, now.leds.enabled, "# mine" in config.read_text()) == (1 << 28, True, True)
    assert (tmp_path / "config.toml.before-restore-1").read_text() == own


def test_a_board_that_has_read_games_keeps_its_wiring_and_a_port_is_a_device(old, tmp_path):
    used, config = card(tmp_path / "used", "z"), tmp_path / "config.toml"
    pack(path := backed_up(old), parts(path) | {"wiring.toml": '[leds]\nport = "/dev/../etc/motd"'})
    assert "stays" in restore(used, Config(), path, config_file=config).wiring
    assert "not a device" in restore(used, Config(), path, config_file=config, rewire=True).wiring
    assert not config.exists() and used.count() == 4


def test_the_commands(old, new, tmp_path):
    (config := tmp_path / "config.toml").touch()
    path = tmp_path / "all.zip"

    def run(command, store, file=path):
        done = boardctl(command, "--config", config, "--data-dir", store.data_dir, file)
        assert (done.returncode != 0) == bool(done.stderr)
        return done.stdout + done.stderr

    assert run("backup", old) == f"{path}: 3 games\n"
    assert "not a backup to replace" in run("backup", old, old.data_dir / "games.db")
    assert "nothing is stored there" in run("backup", new)
    card(new.data_dir, "z")
    assert "holds more games than this board" in run("backup", new)
    assert run("restore", new) == "Games: 3 added.\n"
