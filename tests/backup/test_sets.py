"""Sets, and what was missed in them."""

import io
from pathlib import Path

import pytest

from boardctl.archive import sets
from boardctl.archive.set_importer import import_set
from boardctl.archive.sets import Known
from boardctl.backup.restoring import restore
from boardctl.basics import UserError
from boardctl.config import Config
from tests.backup.cards import copy_over, pack, parts
from tests.coach.files import PUZZLES, REPERTOIRE

SAMPLE = Path(__file__).parent / "samples" / "backup-1-sets.zip"


def test_the_first_sets_open_whole(new, old):
    restore(new, Config(), SAMPLE)
    assert [(one.name, one.lines, one.players) for one in new.sets()] == [
        ("Openings", 4, ("Al",)),
        ("Tactics", 2, ()),
    ]
    for name, text in ("Openings", REPERTOIRE), ("Tactics", PUZZLES):
        import_set(old, io.BytesIO(text.encode()), name)
        assert sets.load(new, name) == sets.load(old, name)
    missed = next(line for line in sets.load(new, "Openings")[1].lines if line.ucis == "e2e4 c7c5 c2c3 g8f6")
    assert sets.progress(new, "Openings", "Al") == {missed.key(False): Known(0, 740_000)}


def test_of_each_line_the_later_day_counts(old, new):
    for store, days in (old, (5, 9)), (new, (7, 7)):
        import_set(store, io.BytesIO(PUZZLES.encode()), "Tactics")
        sets.note_progress(store, "Tactics", "Al", {"a": Known(2, days[0]), "b": Known(0, days[1])})
    copy_over(old, new)
    assert sets.progress(new, "Tactics", "Al") == {"a": (2, 7), "b": (0, 9)}


@pytest.mark.parametrize(("right", "wrong"), [(b"e2e4 c7c5", b"e2e4 junk"), (b"740000", b'"x"')])
def test_a_damaged_set_changes_nothing(new, tmp_path, right, wrong):
    files = parts(SAMPLE)
    pack(tmp_path / "bad.zip", files | {"notes.jsonl": files["notes.jsonl"].replace(right, wrong)})
    with pytest.raises(UserError, match="damaged, at notes"):
        restore(new, Config(), tmp_path / "bad.zip")
    assert new.sets() == ()
