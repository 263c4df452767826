"""A bug in one part must not cost the game."""

import pytest

from boardctl.archive.store import Store
from boardctl.basics import Button, UserError
from boardctl.companion import Companion
from boardctl.feedback.display import draw
from boardctl.feedback.presenter import Presenter
from boardctl.game import requests as ask
from boardctl.mock.rig import Rig
from boardctl.reading.reader import Reader


def bug(*_):
    raise ZeroDivisionError


class Broken(Companion):
    show = request = close = bug


class Witness(Companion):
    closed = False

    def show(self, view):
        self.sans = view.sans

    def close(self):
        self.closed = True


def test_a_broken_companion_stops_neither_the_game_nor_the_others(tmp_path, caplog):
    with Rig(tmp_path) as rig:
        rig.app.companions += [Broken(), witness := Witness()]
        rig.play("e4 e5")
        with pytest.raises(UserError, match="not available"):
            rig.send(ask.ShutDown())
    assert (witness.sans, witness.closed) == (("e4", "e5"), True)
    assert len(Store(tmp_path).newest().record.moves) == 2
    assert [record.message for record in caplog.records] == ["A bug in Broken"]


@pytest.mark.parametrize(("owner", "name"), [(draw, "draw"), (Presenter, "render"), (Presenter, "press")])
def test_play_goes_on_when_nothing_can_be_drawn_and_the_display_catches_up(
    tmp_path, monkeypatch, owner, name
):
    with Rig(tmp_path) as rig:
        ready = rig.board.display.tobytes()
        with monkeypatch.context() as patch:
            patch.setattr(owner, name, bug)
            rig.press(Button.DOWN)
            rig.play("e4 e5")
        rig.wait(2000)
        assert rig.moves == "e4 e5"
        assert rig.board.display.tobytes() != ready


def test_a_bug_in_the_reader_leaves_the_game_and_its_trace_on_the_disk(tmp_path, monkeypatch):
    with pytest.raises(ZeroDivisionError), Rig(tmp_path) as rig:
        rig.play("e4 e5")
        monkeypatch.setattr(Reader, "tick", bug)
        rig.touch("-g1")
    store = Store(tmp_path)
    record = store.newest().record
    assert len(record.moves) == 2
    *_, last_touch, end = store.trace_path(record.key).read_text().splitlines()
    assert last_touch.endswith("lift g1") and end.endswith("end")
