"""The event and the site of the games to come."""

import io

from click.testing import CliRunner

from boardctl.archive import occasion
from boardctl.archive.importer import import_games
from boardctl.archive.store import Store
from boardctl.cli import main
from boardctl.game.edits import SetTags
from boardctl.mock.rig import Rig
from tests.archive.shelf import exported


def test_a_game_keeps_the_event_that_it_began_under(tmp_path):
    store = Store(tmp_path)
    given = CliRunner().invoke(main, ["event", "--data-dir", str(tmp_path), 'Club "A"', "--site", "Oslo"])
    assert given.stdout == 'Event: Club "A"\nSite: Oslo\n'
    with Rig(tmp_path) as rig:
        for moves in "f3 e5", "g4 Qh4#":
            rig.play(moves)
            rig.app.flush()
            occasion.give(store, {"Event": ""})
        rig.arrange()
        rig.play("e4")
        rig.app.flush()
        assert dict(store.get(2).record.tags) == {"Site": "Oslo"}
        store.edit(2, SetTags((("Site", ""),)))
        rig.play("e5")
        rig.app.flush()
    assert store.get(1).pgn().startswith('[Event "Club \\"A\\""]\n[Site "Oslo"]')
    assert (store.get(2).record.tags, len(store.get(2).record.moves)) == ((), 2)
    assert [game.id for game in store.games("club")] == [1]
    assert import_games(store, io.BytesIO(exported(store).encode())).known == 2
