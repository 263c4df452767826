"""What counts as right in a stored game and in a set."""

import io

import chess
import pytest

from boardctl.archive import sets, wallclock
from boardctl.archive.set_importer import import_set
from boardctl.archive.store import Store
from boardctl.game import requests as ask
from boardctl.game.commands import Promote, RemarkKind, TakeBack
from tests.coach.company import shelve, with_engine
from tests.coach.files import FORK, HEADER, REPERTOIRE


@pytest.fixture
def train(open_table, tmp_path):
    def start(text, side=None, engine="no-such-engine"):
        import_set(Store(tmp_path), io.BytesIO(text.encode()), "", "Mine")
        table = open_table(with_engine(engine))
        table.ask(ask.StartPuzzle("Al", "mine", side))
        table.follow_lights()
        return table

    return start


def levels(tmp_path):
    return sorted(known.level for known in sets.progress(Store(tmp_path), "Mine", "AL").values())


def test_a_stored_game_hides_one_side_takes_its_variations_and_shows_its_comments(open_table, tmp_path):
    shelve(tmp_path, "1. e4 {Best by test.} e5 2. Nf3 (2. f4 {Bold.} exf4) Nc6 1-0")
    table = open_table(with_engine("no-such-engine"))
    table.ask(ask.ReplayGame(ask.StoredPosition(1), chess.WHITE))
    table.follow_lights()
    assert (table.view.cue, table.said) == (None, "Find White's move.")
    table.ask(ask.GiveHint())
    assert table.lit == "e2"
    table.move("e4")
    assert table.said == "Best by test."
    table.obey()
    table.move("f4")
    assert table.said == "Bold."
    table.obey()
    assert table.said == "That variation ends here. Take it back, to go on."
    table.send(TakeBack())
    table.follow_lights()
    table.move("Nf3")
    table.obey()
    assert table.said == "That was the last move. White won."


def test_a_variation_that_is_marked_as_a_mistake_is_a_miss(train, tmp_path):
    table = train(REPERTOIRE, chess.BLACK)
    for move in "c5", "Qa5":
        table.obey()
        table.move(move)
    assert (table.said, table.view.cue) == ("Qa5 is a mistake. Take it back. Too early.", None)
    assert levels(tmp_path) == [0]


def test_a_move_from_another_chapter_counts_after_another_order_of_moves(train):
    table = train("1. d4 Nf6 2. c4 e6 3. Nc3 *\n\n1. c4 e6 2. d4 Nf6 3. g3 d5 *", chess.WHITE)
    for move in "d4", "c4", "g3":
        table.move(move)
        table.obey()
    assert (table.moves, table.view.remark.kind) == ("d4 Nf6 c4 e6 g3 d5", RemarkKind.SOLVED)


def test_a_hint_that_was_asked_for_brings_the_line_back(train, tmp_path):
    table = train(HEADER + FORK)
    table.obey()
    table.ask(ask.GiveHint())
    table.move("Nc2+")
    table.obey()
    table.move("Nxa1")
    assert (table.view.remark.kind, levels(tmp_path)) == (RemarkKind.FINISHED, [0])


def test_an_underpromotion_is_no_miss_while_it_is_read_as_a_queen(train, tmp_path):
    table = train('[FEN "8/2q1P1k1/8/8/8/8/P7/K7 w - - 0 1"]\n\n1. e8=N+ *')
    table.move("e8=Q")
    assert table.said.startswith("The right square") and levels(tmp_path) == []
    table.send(Promote(chess.KNIGHT))
    table.listen()
    assert table.view.remark.kind is RemarkKind.SOLVED


def test_a_position_with_no_moves_is_judged_by_the_engine(train, stockfish, hasty_reviews):
    table = train('[FEN "6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1"]\n\n{Mate in one.} *', engine=stockfish)
    assert table.said == "Mate in one."
    table.move("Ra8#")
    assert table.said == "Yes! Ra8# is the best move. That is all for today."


def test_the_next_position_is_the_nearest_to_the_wood(train):
    fens = [
        "4k3/pppppppp/8/8/8/8/PPPPPPPP/R3K3",
        "k7/8/8/8/8/8/8/5RRK",
        "4k3/ppppppp1/8/8/8/8/PPPPPPPP/R3K3",
    ]
    games = (f'[FEN "{fen} w - - 0 1"]\n\n1. Rb1 *\n\n' for fen in fens)
    table = train("".join(games))
    table.move("Rb1")
    table.ask(ask.StartPuzzle())
    assert table.view.board.board_fen() == fens[2]


def test_with_no_date_each_sitting_counts_as_a_day(train, tmp_path, monkeypatch):
    monkeypatch.setattr(wallclock, "true_time", lambda: None)
    table, seen = train("1. e4 *", chess.WHITE), []
    table.ask(ask.GiveHint())
    for _ in range(4):
        table.move("e4")
        seen += levels(tmp_path)
        table.ask(ask.StartPuzzle("Al", "Mine", chess.WHITE))
        table.follow_lights()
    assert seen == [0, 1, 2, 2]
