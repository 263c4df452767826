import pytest

from boardctl.archive.store import Store
from tests.backup.cards import card


@pytest.fixture
def old(tmp_path):
    return card(tmp_path / "old", "a", "b", "c")


@pytest.fixture
def new(tmp_path):
    return Store(tmp_path / "new")
