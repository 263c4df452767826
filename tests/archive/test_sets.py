"""Files as sets."""

import io
import itertools

import chess
import pytest

from boardctl.archive import sets
from boardctl.archive.set_importer import import_set
from boardctl.archive.store import Store
from boardctl.basics import UserError
from boardctl.game.household import TrainingSet
from boardctl.pgn.puzzle_csv import Wanted
from tests.coach.files import FORK, HEADER, MATE, PUZZLES, REPERTOIRE


def add(folder, text, **wanted):
    raw = text if isinstance(text, bytes) else text.encode()
    return import_set(Store(folder), io.BytesIO(raw), "mine.pgn", "Mine", Wanted(**wanted))


def lines(folder):
    return [(line.ucis, line.side) for line in sets.load(Store(folder), "Mine")[1].lines]


BOTH = [("b7b6 e1e8", chess.WHITE), ("h2h3 b4c2 e1d2 c2a1", chess.BLACK)]


@pytest.mark.parametrize(
    "text",
    [
        PUZZLES,
        MATE + FORK,
        PUZZLES + MATE,
        PUZZLES.replace("1450", "1.45E+03").replace("fork short", '"fork\nshort"'),
        "My puzzles\n\n" + PUZZLES.replace(",", ";").replace("\n", "\r\n").replace("1450", "1.450"),
        PUZZLES.replace(",", "\t").encode("utf-16"),
        "".join(",".join(reversed(row.split(",")[1:4])) + "\n" for row in PUZZLES.splitlines()),
    ],
)
def test_the_puzzle_csv_begins_with_the_opponents_move(tmp_path, text):
    assert add(tmp_path, text, rating="600-1500").problems == []
    assert lines(tmp_path) == BOTH


@pytest.mark.parametrize(
    ("wanted", "at"), [({"count": 1}, 0), ({"rating": "1400"}, 1), ({"themes": "Mate in 1"}, 0)]
)
def test_puzzles_are_taken_by_number_rating_and_theme(tmp_path, wanted, at):
    add(tmp_path, PUZZLES, **wanted)
    assert lines(tmp_path) == [BOTH[at]]


def test_an_endless_csv_is_read_only_until_there_are_enough(tmp_path):
    class Endless:
        rows = itertools.chain([HEADER], itertools.repeat(MATE * 100 + FORK))

        def read(self, size):
            return next(self.rows).encode()

    import_set(Store(tmp_path), Endless(), "", "Mine", Wanted(3, themes="fork"))
    assert lines(tmp_path) == BOTH[1:]


def test_a_bad_row_is_named_and_the_others_are_taken(tmp_path):
    added = add(tmp_path, HEADER + MATE.replace("e1e8", "e1d8") + FORK + FORK[:55])
    assert added.problems == [
        "line 2: 'e1d8' is not a legal move there",
        "line 4: it has too few columns for a puzzle",
    ]
    assert lines(tmp_path) == BOTH[1:]


@pytest.mark.parametrize(
    ("text", "wanted", "words"),
    [
        (PUZZLES, {"themes": "pin"}, "no puzzle in it"),
        (PUZZLES, {"rating": "hard"}, "not a range"),
        (PUZZLES, {"count": 0}, "count: must be"),
        (REPERTOIRE, {"rating": "1500"}, "not Lichess's puzzle CSV"),
        ("1. e4 e5 2. Ke3 *", {}, "game 1, line 1"),
        (b"\x28\xb5\x2f\xfd\0\0", {}, "unpack it first"),
    ],
)
def test_a_refused_file_leaves_the_set_as_it_was(tmp_path, text, wanted, words):
    add(tmp_path, PUZZLES)
    with pytest.raises(UserError, match=words):
        add(tmp_path, text, **wanted)
    assert lines(tmp_path) == BOTH


def test_a_study_gives_its_name_and_side_and_is_no_game(tmp_path):
    store, tags = Store(tmp_path), '[StudyName "French"]\n[Orientation "black"]\n\n'
    import_set(store, io.BytesIO(f"{tags}1. e4 e6 *\n\n{tags}1. e4 e6 2. d4 d5 *".encode()), "x.pgn")
    assert store.sets() == (TrainingSet("French", 1, (None, chess.WHITE, chess.BLACK), ()),)
    assert (sets.load(store, "french")[1].lines[0].side, store.count()) == (chess.BLACK, 0)


def test_a_new_edition_keeps_what_was_learnt_and_removing_forgets_it(tmp_path):
    store = Store(tmp_path)
    add(tmp_path, HEADER + FORK)
    key = sets.load(store, "Mine")[1].lines[0].key(chess.BLACK)
    sets.note_progress(store, "Mine", "Al", {key: sets.Known(0, 9)})
    assert add(tmp_path, PUZZLES).summary == 'the set "Mine" now has 2 puzzles'
    assert sets.progress(store, "Mine", "al") == {sets.load(store, "Mine")[1].lines[1].key(False): (0, 9)}
    sets.remove(store, "MINE")
    assert (store.sets(), sets.progress(store, "Mine", "Al")) == ((), {})


def test_long_titles_that_differ_only_at_their_ends_are_two_sets(tmp_path):
    summaries = [
        import_set(Store(tmp_path), io.BytesIO(b"1. e4 e5 *"), f"{'long ' * 15}{side}.pgn").summary
        for side in ("White", "Black", "White")
    ]
    assert ["now has" in summary for summary in summaries] == [False, False, True]
