"""Whatever a line in the list of games shows finds that game."""

import time

import chess
import pytest
from click.testing import CliRunner

from boardctl.archive.store import Store
from boardctl.cli import games
from boardctl.game.record import Partner
from boardctl.rules.ending import Reason
from tests.archive.shelf import game, keep, load, mate

IMPORTS = """
[White "Wojtaszek, Radosław"][Black "Bjørn Sæther"][Date "2019.09.20"] 1. e4 c5 1-0
[White "Jan Radoslaw"][Black "OKelly"][Site "https://lichess.org/abcd1234"][Event "Played here"] 1. e4 e5 0-1
"""


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    online = Partner("lichess", "Rival", frozenset({chess.BLACK}), "abcd1234")
    resigned = {"result": "1-0", "reason": Reason.RESIGNATION}
    keep(
        folder,
        game("d4 d5 c4 e6 Nc3", "a", white="Ann", black="Ben", **resigned),
        mate("b", helped=True),
        now=time.mktime((2027, 1, 2, 12, 0, 0, 0, 0, -1)),
    )
    keep(folder, game("e4", "c", white="ann77", black="Rival", partner=online, link="/abcd1234", **resigned))
    load(Store(folder), IMPORTS)
    return Store(folder)


@pytest.mark.parametrize(
    ("found", "searches"),
    [
        ([2, 1], ["Jan 2027", "2 Jan 2027", "Jan 2, 2027", "January 2nd"]),
        ([], ["Jan 20, 2027", "Feb 2027", "Ann vs Rado", "ueens", "adoslaw", "vs"]),
        ([5, 2, 1], ["Jan"]),
        ([4], ["20 Sept 2019", "sep", "bjorn saether", "Bjørn Sæther", "imported 1-0"]),
        ([1], ["Ann vs Ben", "Ben v. Ann", "Ann – Ben", "Ann - Ben", "Ben vs", "3 moves"]),
        ([1], ["queens gambit", "Queen's Gambit Declined", "queen’s gambit", "ben resignation"]),
        ([5, 4], ["radoslaw", "Radosław", "imported"]),
        ([5], ["O'Kelly"]),
        ([5, 3], ["lichess"]),
        ([3, 2, 1], ["played here"]),
        ([2], ["White – Black", "with help", "2 moves · checkmate", "not rated checkmate"]),
        ([3, 2], ["not rated"]),
    ],
)
def test_a_game_is_found_by_what_the_list_shows(shelf, found, searches):
    for search in searches:
        assert ([each.id for each in shelf.games(search)], shelf.count(search)) == (found, len(found)), search


@pytest.mark.parametrize("search", ["'", "’ ` ,", "[a-", "a\\ ^]", "jan ²", "th" * 100, "50 moves " * 40])
def test_odd_text_is_only_text(shelf, search):
    assert shelf.count(search) == len(shelf.games(search)) < 5


def test_the_command_says_which_games_are_from_lichess(tmp_path):
    keep(tmp_path, mate("a"), mate("lichess-abcd1234"))
    listed = CliRunner().invoke(games.command, ["--data-dir", str(tmp_path)]).stdout.splitlines()
    assert ["checkmate, Lichess" in line for line in listed[1:]] == [False, True]
