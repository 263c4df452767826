"""Data folders, for the tests of backups."""

import json
import zipfile

from boardctl.archive import rows
from boardctl.archive.ratings import ratings
from boardctl.archive.store import Store
from boardctl.backup.restoring import restore
from boardctl.backup.writing import write_backup
from boardctl.config import Config
from tests.archive.shelf import exported, keep, mate


def card(folder, *keys):
    """Ann has lost a game to Ben under each key."""
    keep(folder, *(mate(key, white="Ann", black=f"Ben {key}", filed=True) for key in keys))
    return Store(folder)


def backed_up(store, config=None):
    path = store.data_dir.with_suffix(".zip")
    write_backup(store, config or Config(), path)
    return path


def copy_over(old, new):
    return restore(new, Config(), backed_up(old))


def contents(store):
    return exported(store), ratings(store), [game.id for game in store.all()]


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pack(path, files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", method) as archive:
        for name, raw in files.items():
            archive.writestr(name, raw)


def with_last_game(files, **changes):
    """Under a checksum that fits."""
    *earlier, last = files["games.jsonl"].splitlines()
    row = json.loads(last) | changes
    row["checksum"] = rows.checksum(row)
    return files | {"games.jsonl": b"\n".join([*earlier, json.dumps(row).encode()])}
