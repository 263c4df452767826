"""An undo takes back its own change, and nothing that has happened since."""

from dataclasses import replace

import chess
import pytest

from boardctl.archive.ratings import ratings
from boardctl.game.edits import EndAt, Rewrite, SetTags, Splice, Undo
from boardctl.game.record import Variation
from boardctl.reading.report import Guess
from boardctl.rules.ending import Reason
from tests.archive.shelf import game, keep, read

KNIGHT = Splice(1, game("e4 e5").moves[1:], game("e4 Nc6").moves[1:])
EDITS = KNIGHT, SetTags((("Event", "Cup"),))


def line(text):
    return tuple(map(chess.Move.from_uci, text.split()))


@pytest.mark.parametrize("edit", EDITS)
def test_names_help_and_the_date_stay(folder, store, edit):
    keep(folder, game("e4 e5"), now=None)
    record = store.edit(1, edit).record
    ended = {"result": "1-0", "reason": Reason.RESIGNATION, "filed": True}
    keep(folder, replace(record, white="Ann", black="Ben", helped=True, **ended))
    undone = store.edit(1, Undo())
    assert undone.record == game("e4 e5", white="Ann", black="Ben", helped=True, revision=2, **ended)
    assert undone.date == "2026.03.14" and not ratings(store)


@pytest.mark.parametrize("edit", EDITS)
def test_illegal_moves_guesses_and_variations_stay(folder, store, edit):
    keep(folder, game("e4 e5"))
    record, later = store.edit(1, edit).record, line("g1g3 d7d6 d2d3 a7a6")
    since = {
        "illegal": (2,),
        "guesses": (Guess(5, line("d2d4")),),
        "variations": (Variation(5, line("h7h6")),),
    }
    keep(folder, replace(record, moves=record.moves + later, **since))
    assert store.edit(1, Undo()).record == replace(game(), moves=game().moves + later, revision=2, **since)


def test_moves_played_from_an_earlier_end_become_a_variation(folder, store):
    keep(folder, game("e4 e5 Nf3 Nc6"))
    record = store.edit(1, EndAt(2)).record
    keep(folder, replace(record, moves=game("e4 e5 a3 a6").moves))
    undone = store.edit(1, Undo()).record
    assert undone.moves == game("e4 e5 Nf3 Nc6").moves
    assert undone.variations == (Variation(2, line("a2a3 a7a6")),)


def test_a_game_from_a_file_is_exported_with_a_date_that_came_later(folder, store):
    keep(folder, game("e4 e5"), now=None)
    (given,) = read(store.get(1).pgn())
    store.edit(1, Rewrite(given.record, tuple(given.tags.items()), given.movetext))
    keep(folder, game("e4 e5"))
    assert '[Date "2026.03.14"]' in store.get(1).pgn()
