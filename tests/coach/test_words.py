"""All that the coach says can be translated. `conftest.py` checks the remarks of every other test too."""

import dataclasses
import io

import chess
import pytest

from boardctl import translations
from boardctl.archive.set_importer import import_set
from boardctl.archive.store import Store
from boardctl.basics import UserError
from boardctl.coach import words
from boardctl.coach.engine import MATE
from boardctl.coach.lessons import LESSONS
from boardctl.coach.levels import LEVELS
from boardctl.language import ENGLISH, Language
from boardctl.language.pseudo import PSEUDO, english_in
from boardctl.pgn import openings
from boardctl.pgn.opening_titles import FAMILIES, titled
from tests.coach.files import HEADER
from tests.coach.files import MATE as PUZZLE


def english(*texts):
    return [word for text in texts for word in english_in(PSEUDO.shown(text))]


@pytest.mark.parametrize("named", [*LESSONS, *LEVELS], ids=lambda named: named.name)
def test_lessons_and_levels(named):
    fields = [getattr(named, field.name) for field in dataclasses.fields(named) if field.name != "fen"]
    steps = [text for _, text in getattr(named, "steps", ())]
    assert english(*steps, *(field for field in fields if isinstance(field, str))) == []


def test_a_voice_spells_a_lessons_squares():
    assert ENGLISH.spoken(LESSONS[5].steps[0][1]).endswith("play Eva 2 to Eva 4.")


def test_every_kind_of_move_and_of_standing():
    board = chess.Board("1n2k3/P7/8/3p4/4P3/8/8/R3K2R w KQ - 0 1")
    moves = [words.spelt_out(board, move) for move in board.legal_moves]
    assert english(*moves, *(words.standing(chess.WHITE, score) for score in (0, -230, MATE - 3))) == []


@pytest.mark.parametrize(
    "text",
    [
        HEADER + PUZZLE + "1,2\n" + PUZZLE.replace("e1e8", "e1d8"),
        "1. e4 e5 2. Ke3 *\n\n1. e4 } *\n\n1. d4 (1. e5) d5 *\n\n1. e4 (1. d4",
        "1. e4 d5 2. exd5 Nf6 3. Bb5+ Nxd5 4. Nf3 c6 1-0",
    ],
)
def test_the_notes_of_an_import(tmp_path, text):
    added = import_set(Store(tmp_path), io.BytesIO(text.encode()), "1")
    assert added.problems and set(english(added.summary, *added.problems)) <= {"Ke", "Nxd"}


@pytest.mark.parametrize("raw", [b"%PDF-1.4", b"Dear Ann", b"\x89PNG"])
def test_a_file_that_is_refused(tmp_path, raw):
    with pytest.raises(UserError) as refused:
        import_set(Store(tmp_path), io.BytesIO(raw), "1")
    assert english(str(refused.value)) == []


def test_an_opening_is_named_with_no_english_in_another_language():
    german = Language("de", {("opening", "Sicilian Defense"): ("Sizilianisch",)})
    assert german.shown(titled("Sicilian Defense: Najdorf Variation")) == "Sizilianisch"
    assert titled("Sicilian Defense: Najdorf Variation") == "Sicilian Defense: Najdorf Variation"
    assert german.shown(titled("A Later Book's Opening")) == ""
    assert set(FAMILIES) == {opening.family for opening in openings.load()[0].values()}


def test_a_csv_with_no_rows_blames_no_rating(tmp_path):
    with pytest.raises(UserError, match="it has no moves and no positions"):
        import_set(Store(tmp_path), io.BytesIO(HEADER.encode()), "1")


@pytest.mark.parametrize(
    ("code", "kind", "shown", "spoken"),
    [
        ("ru", chess.PAWN, "2 пешки", "две пешки"),
        ("ru", chess.BISHOP, "2 слона", "два слона"),
        ("pt", chess.ROOK, "2 torres", "duas torres"),
        ("pt", chess.PAWN, "2 peões", "dois peões"),
    ],
)
def test_a_spoken_two_agrees_with_its_piece(code, kind, shown, spoken):
    language, two = translations.load(code), words._some(kind, 2)
    assert (language.shown(two), language.spoken(two)) == (shown, spoken)
