"""Correcting stored games, and undoing that."""

import contextlib
import os
import random
import shutil
import signal
import sqlite3
from dataclasses import replace
from pathlib import Path

import chess
import pytest
from click.testing import CliRunner

from boardctl.archive import history, queries
from boardctl.archive.ratings import ratings
from boardctl.archive.store import Store
from boardctl.basics import UserError
from boardctl.cli import main
from boardctl.game.edits import Delete, EndAt, MakeMain, SetRated, SetTags, Splice, Undo, UsualStart, edited
from boardctl.reading.report import Guess
from boardctl.rules.ending import Reason
from tests.archive.shelf import (
    eventually,
    exported,
    game,
    keep,
    load,
    mate,
    pgn_files,
    random_game,
    read,
    settle,
)
from tests.process import RunningBoard

NAMES = {"white": "Ann", "black": "Ben", "filed": True}


def line(text):
    return tuple(map(chess.Move.from_uci, text.split()))


def run(folder, *words):
    return CliRunner().invoke(main, ["edit", "--data-dir", str(folder), *map(str, words)])


def test_later_moves_keep_their_times_and_guesses():
    guesses = Guess(3, line("g1h3")), Guess(4, line("b8a6"))
    old = game("e4 e5 Nf3 Nc6 d4", control="5+0", times=(9, 8, 7, 6, 5), guesses=guesses)
    new = edited(old, Splice(2, line("g1f3"), line("g1h3")))
    assert new == replace(old, moves=game("e4 e5 Nh3 Nc6 d4").moves, guesses=guesses[1:])


def test_moves_that_an_edit_breaks_wait_for_the_next_and_a_mate_comes_back():
    half = edited(mate(), Splice(2, (), line("a2a3")))
    assert (half.result, half.unplaced) == ("*", line("g2g4 d8h4"))
    whole = edited(half, Splice(3, (), line("a7a6")))
    assert (whole.moves, whole.reason) == (game("f3 e5 a3 a6 g4 Qh4#").moves, Reason.CHECKMATE)
    assert edited(edited(whole, Splice(2, line("a2a3"))), Splice(2, line("a7a6"))) == mate()


def test_a_game_that_is_ended_early_keeps_the_rest_as_a_variation():
    short = edited(mate(), EndAt(2))
    assert (len(short.moves), short.result, short.variations[0].result) == (2, "*", "0-1")
    assert edited(short, MakeMain(mate().moves)) == mate()


def test_a_game_that_was_taken_for_odds_gets_the_usual_start_and_is_rated(folder, store):
    keep(folder, mate(fen=chess.STARTING_FEN.replace("RNBQKBNR w KQ", "1NBQKBNR w K"), **NAMES))
    assert store.get(1).unrated
    fixed = store.edit(1, UsualStart())
    assert fixed.record == mate(**NAMES, revision=1) and not fixed.unrated


def test_a_resignation_outlasts_a_corrected_move():
    old = game("e4 e5 Nf3", result="1-0", reason=Reason.RESIGNATION)
    assert edited(old, Splice(2, line("g1f3"), line("g1h3"))).ending == old.ending


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        (Splice(1, line("e7e5"), line("e7e4")), "not legal"),
        (Splice(1, line("d7d5"), line("e7e6")), "have changed"),
        (EndAt(0), "no move"),
        (MakeMain(line("e4e5")), "not a line"),
        (SetTags((("Date", "14 March"),)), "date"),
        (Undo(), "no change to undo"),
    ],
)
def test_an_edit_that_does_not_fit_changes_nothing(folder, store, edit, why):
    keep(folder, mate(**NAMES))
    before = exported(store)
    with pytest.raises(UserError, match=f"game 1: .*{why}"):
        store.edit(1, edit)
    assert exported(store) == before


def test_a_result_set_by_mistake_does_not_forget_the_mate(folder, store):
    keep(folder, mate(**NAMES))
    store.correct_result(1, "1-0")
    assert store.correct_result(1, "0-1").record.reason is Reason.CHECKMATE


def test_tags_and_not_rating_reach_the_copy_and_come_back_from_it(folder, store):
    keep(folder, mate(**NAMES))
    store.edit(1, SetTags((("Date", "2020-02-03"), ("Event", "Tea"), ("Site", "https://home.example"))))
    store.edit(1, SetRated(False))
    assert not ratings(store) and store.games("tea")[0].date == "2020.02.03"
    before = exported(store)
    assert list(pgn_files(folder).values()) == [before]
    for path in folder.glob("games.db*"):
        path.unlink()
    settle(folder)
    assert exported(store) == before and "chose not to rate" in store.get(1).unrated


def test_games_copied_from_another_folder_are_rated(folder, store, tmp_path_factory):
    keep(folder, mate("own", **NAMES))
    keep(earlier := tmp_path_factory.mktemp("earlier"), mate("old", **NAMES))
    shutil.copytree(earlier / "games", folder / "games", dirs_exist_ok=True)
    settle(folder)
    assert [player.games for player in ratings(store)] == [2, 2]


def test_an_imported_game_keeps_its_comments(store):
    load(store, '[Event "Study"]\n\n1. e4 {Best} e5 2. Nf3 {Develops} Nc6 {Guards} (2... d6 3. d4) *')
    text = " ".join(store.edit(1, Splice(2, line("g1f3"), line("g1h3"))).pgn().split())
    assert all(part in text for part in ("Study", "{Best}", "2. Nh3", "{Guards}", "Develops", "d6 3. d4"))
    text = store.edit(1, EndAt(2)).pgn()
    assert read(text)[0].record.moves == line("e2e4 e7e5") and "Guards" in text


def test_the_command_replaces_a_game_and_undoes_that(folder, store, tmp_path):
    keep(folder, mate(**NAMES))
    before, file = exported(store), tmp_path / "fixed.pgn"
    file.write_text(before.replace("g4", "g5"))
    refused = run(folder, 1, file)
    assert refused.exit_code == 1 and "g5" in refused.output and exported(store) == before
    file.write_text(before.replace("f3", "f4 {Bold}").replace('Event "?"', 'Event "Tea"'))
    assert "It counts in the ratings" in run(folder, 1, file).output
    assert "1. f4 {Bold}" in exported(store) and store.games("tea")[0].id == 1
    assert [player.games for player in ratings(store)] == [1, 1]
    assert run(folder, 1, "--undo").exit_code == 0 and exported(store) == before


def test_the_command_refuses_a_pass_in_a_played_game(folder, store, tmp_path):
    keep(folder, game("d4 e5 c4 a6", **NAMES))
    before = exported(store)
    (file := tmp_path / "game.pgn").write_text(before.replace("e5", "--"))
    assert "a side passes, which is not legal" in run(folder, 1, file).output
    assert exported(store) == before


def test_a_game_in_play_can_be_resigned_after_the_command(folder, store, tmp_path):
    keep(folder, game("e4 e5"))
    (file := tmp_path / "fixed.pgn").write_text("1. e4 e6 *")
    run(folder, 1, file)
    keep(folder, replace(store.get(1).record, result="1-0", reason=Reason.RESIGNATION))
    assert store.get(1).record.result == "1-0"


def test_a_deletion_can_be_undone_for_an_hour(folder, store, monkeypatch):
    keep(folder, mate(**NAMES))
    before = pgn_files(folder)
    store.edit(1, Delete())
    assert (store.count(), pgn_files(folder)) == (0, {})
    assert run(folder, 1, "--undo").exit_code == 0 and pgn_files(folder) == before
    store.edit(1, Delete())
    monkeypatch.setattr(history, "BIN_SECONDS", 0)
    assert "no such game" in run(folder, 1, "--undo").output


def random_change(dice, store, game_id):
    record = store.get(game_id).record
    ply = dice.randint(0, len(record.moves))
    old = (record.moves + record.unplaced)[ply : ply + 1]
    new = tuple(dice.sample(moves := list(record.board(ply).legal_moves), min(1, len(moves))))
    edits = [Splice(ply, old, new), Splice(ply, (), new), Splice(ply, old), EndAt(ply), Delete()]
    edits += [MakeMain(record.moves[: one.ply] + one.moves) for one in record.variations]
    edits += [SetRated(dice.random() < 0.5), SetTags((("Round", str(ply)), ("Date", "2001.??.??")))]
    match dice.randrange(8):
        case 0:
            store.rename(game_id, white=f"Cy {ply}")
        case 1:
            store.correct_result(game_id, dice.choice(["1-0", "*"]))
        case _:
            store.edit(game_id, dice.choice(edits))


@pytest.mark.parametrize("seed", range(6))
def test_any_edits_can_all_be_undone(folder, store, seed):
    dice = random.Random(seed)
    keep(folder, mate(**NAMES), replace(random_game(seed, 30, chess960=seed % 2 == 1), **NAMES))
    load(store, "1. d4 {A} d5 (1... Nf6 2. c4) 2. c4 e6 {B} 3. Nc3 1-0")
    first = exported(store), ratings(store), pgn_files(folder)
    for _ in range(25):
        with contextlib.suppress(UserError):
            random_change(dice, store, dice.choice([1, 2, 2, 3]))
        assert [found.record.moves for found in read(exported(store) or "1. e4 *")] == [
            stored.record.moves for stored in store.all()
        ] or not store.count()
    assert exported(store) != first[0]
    for game_id in 1, 2, 3:
        with pytest.raises(UserError, match="no change to undo"):
            while True:
                store.edit(game_id, Undo())
    assert (exported(store), ratings(store), pgn_files(folder)) == first


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize(
    ("module", "name", "done"),
    [(history, "remember", False), (history, "count_edit", False), (queries, "write_atomically", True)],
)
def test_a_kill_during_an_edit_leaves_the_old_game_or_the_new(folder, store, module, name, done):
    keep(folder, mate(**NAMES))
    if not (child := os.fork()):
        try:
            setattr(module, name, lambda *_: os.kill(os.getpid(), signal.SIGKILL))
            Store(folder).edit(1, Splice(0, line("f2f3"), line("f2f4")))
        finally:
            os._exit(0)
    assert os.WIFSIGNALED(os.waitpid(child, 0)[1])
    settle(folder)
    assert store.get(1).record.moves[:1] == line("f2f4" if done else "f2f3")
    assert list(pgn_files(folder).values()) == [exported(store)]
    assert bool(store.undoable(["a"])) == done


def test_a_stored_edit_opens_and_can_be_undone(folder, store):
    folder.mkdir(exist_ok=True)
    with contextlib.closing(sqlite3.connect(folder / "games.db")) as db:
        db.executescript((Path(__file__).parent / "samples" / "schema-2-edited.sql").read_text())
    record = store.get(1).record
    assert (record.tags, record.unrated, record.unplaced) == ((("Event", "Tea"),), True, line("g2g4 d8h4"))
    assert store.edit(1, Undo()).record.ending == mate().ending


def test_the_command_reaches_the_running_board(folder, tmp_path):
    with RunningBoard(folder) as board:
        board.play("e4 d5 exd5", step_s=0.1)
        eventually(lambda: (stored := Store(folder).newest()) and len(stored.record.moves) == 3)
        (file := tmp_path / "fixed.pgn").write_text("1. e4 d5 2. e5 *")
        assert run(folder, 1, file).exit_code == 0
        assert board.until(lambda state: state["moves"][-1] == "e4e5" and state["in_step"])["edits"] == 1
