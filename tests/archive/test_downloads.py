"""Exports of a search, and of what is new."""

import re

from click.testing import CliRunner

from boardctl.archive.store import Store
from boardctl.cli import main
from tests.archive.shelf import keep, mate
from tests.coach.company import shelve


def test_only_what_a_download_held_stops_being_new(tmp_path):
    def whites(*flags):
        done = CliRunner().invoke(main, ["export", "--data-dir", str(tmp_path), *flags])
        assert done.exit_code == 0
        return re.findall(r'\[White "(.*)"', done.stdout)

    keep(tmp_path, mate("a", white="Ann", filed=True), mate("b", white="Ben", filed=True))
    shelve(tmp_path, '[White "Cy"]\n\n1. e4 *', '[White "Di"]\n\n1. d4 *')
    assert (whites("--search", "ben"), whites("--search", "di"), whites("1")) == (["Ben"], ["Di"], ["Ann"])
    assert (whites("--new"), whites("--new")) == (["Ann", "Cy"], [])
    Store(tmp_path).rename(2, white="Bea")
    keep(tmp_path, mate("c", white="Eve", filed=True))
    assert whites("--new", "--search", "eve") == ["Eve"]
    assert (whites("--new"), len(whites())) == (["Bea"], 5)
