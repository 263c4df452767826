"""Guesses in the store and in PGN, and the results that rest on them."""

import json
import shutil
from contextlib import closing
from dataclasses import replace

import chess
import pytest
from click.testing import CliRunner

from boardctl.archive.ratings import ratings
from boardctl.cli import main
from boardctl.game.rated import ResultDoubt, open_doubt
from boardctl.game.requests import SetResult
from boardctl.game.view import Phase, View
from boardctl.mock.rig import Rig
from boardctl.pgn import guesses
from boardctl.reading.report import Guess
from boardctl.rules.ending import Reason
from boardctl.runtime.household import HouseholdKeeper
from tests.archive.shelf import (
    assert_pgn_extract_accepts,
    eventually,
    exported,
    game,
    keep,
    load,
    outline,
    pgn_files,
    settle,
)
from tests.archive.test_old_databases import SAMPLES, line, run_sample, unpack

MATED = game(
    "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#",
    "g1",
    result="1-0",
    reason=Reason.CHECKMATE,
    white="Ann",
    black="Ben",
    filed=True,
    guesses=(Guess(3, ()), Guess(7, line("h5h7 h5e5"))),
)
CONFIRMED = replace(MATED, key="g2", confirmed=True)
KNIGHT_WENT_ON = "e4 e5 Nf3 Nc6 Ng5 a6 Nxf7 b6 Nxh8 {} Qh5+ g6"


@pytest.mark.parametrize(
    ("record", "rests"),
    [
        (MATED, True),
        (replace(MATED, guesses=(Guess(3, line("f1b5")),)), True),  # the bishop still stands there
        (replace(MATED, guesses=(Guess(5, line("d1f3")),)), False),  # the queen has moved on
        (game(KNIGHT_WENT_ON.format("a5"), reason=Reason.THREEFOLD, guesses=(Guess(7, line("g5h7")),)), True),
        (
            game(KNIGHT_WENT_ON.format("h6"), reason=Reason.THREEFOLD, guesses=(Guess(7, line("g5h7")),)),
            False,
        ),
        *((replace(MATED, reason=why), False) for why in (Reason.RESIGNATION, Reason.FLAG, Reason.KINGS)),
        (CONFIRMED, False),
    ],
)
def test_which_results_rest_on_a_guess(record, rests):
    assert (open_doubt(record) is ResultDoubt.GUESS) == rests


def test_the_export_names_the_alternatives_and_imports_whole(folder, store, tmp_path):
    keep(folder, MATED)
    text = exported(store)
    assert outline(text) == [
        "1. e4 e5 2. Bc4 {A guess: it may not have been played. [%guess 3]} 2... Nc6 3. Qh5 Nf6 "
        "4. Qxf7# {A guess: it may have been Qxh7 or Qxe5+. [%guess 7 h5h7 h5e5]} 1-0"
    ]
    assert_pgn_extract_accepts(text, 1)
    store.correct_result(1, "1-0")
    assert "[Unconfirmed " in text and "[Unconfirmed " not in exported(store)
    assert load(store, text).known == 1


def test_marks_that_do_not_fit_the_game_are_dropped():
    assert guesses.read("[%guess 0] [%guess 7 a1a8\nh5h7] [%guess 8]", MATED) == (Guess(7, line("h5h7")),)


def test_it_is_unrated_until_the_command_confirms_it(folder, store):
    keep(folder, replace(MATED, filed=False))
    assert ratings(store) == [] and "rests on a guess" in store.games()[0].unrated == store.get(1).unrated
    said = CliRunner().invoke(main, ["result", "--data-dir", str(folder), "white"]).output
    assert said == "Game 1: Ann against Ben, 1-0 (confirmed)\nIt counts in the ratings.\n"
    keep(folder, MATED)  # the board files it, and knows of no confirmation
    assert store.get(1).record == replace(MATED, confirmed=True)
    assert [player.name for player in ratings(store)] == ["Ann", "Ben"]


def test_the_board_confirms_a_past_game(folder, store):
    keep(folder, MATED)
    with Rig(folder) as rig:
        rig.wait_for(lambda view: view.household.games)
        rig.send(SetResult("g1", "1-0"))
        rig.wait_for(lambda view: view.household.rating("Ann"))
        assert rig.view.household.game("g1").confirmed
    assert store.get(1).unrated == ""


def test_the_game_on_the_board_stays_confirmed_when_the_store_is_read_again(store, start):
    record, autosave = replace(MATED, filed=False), start()
    view = View(Phase.OVER, record, record.board())
    autosave.keep(record)
    with closing(HouseholdKeeper(store, autosave, lambda: None)) as keeper:
        keeper.follow(0, view, None)
        keeper.request(SetResult("g1", "1-0"))
        assert keeper.complete(view).record.confirmed
        keeper.read_if_stale(0)
        eventually(lambda: keeper.follow(0, view, None) or keeper.known.rating("Ann"))
        assert keeper.complete(view).record.confirmed


def test_the_sample_rows_open_whole(folder, store):
    unpack(folder, 2)
    run_sample(folder, "2-guesses")
    assert [store.by_key(key).record for key in ("g1", "g2")] == [MATED, CONFIRMED]


def test_the_sample_files_are_read_back_with_what_was_confirmed(folder, store):
    shutil.copytree(SAMPLES / "guesses", folder, dirs_exist_ok=True)
    assert settle(folder) == "Recovered games 1-2"
    assert [one.record for one in store.all()] == [MATED, CONFIRMED]
    store.correct_result(1, "1-0")
    first, second = pgn_files(folder).values()
    assert first == second and store.get(1).unrated == ""


def test_replay_says_which_plies_are_guesses(tmp_path):
    touches = "-e2 +e4 -e7 +e5 -g1 +f3 -b8 +c6 -f3 +g5 -a7 +a6 -g5 -b7 +b6"
    lines = ["boardctl-trace 1", f"0 board {chess.Board().occupied:016x}"]
    for step, touch in enumerate(touches.split(), 1):
        lines.append(f"{step * 1500} {'lift' if touch[0] == '-' else 'drop'} {touch[1:]}")
    sure, unsure = tmp_path / "sure.trace", tmp_path / "unsure.trace"
    sure.write_text("\n".join([*lines[:-3], "40000 end\n"]))
    unsure.write_text("\n".join([*lines, "40000 end\n"]))
    reports = CliRunner().invoke(main, ["replay", "--json", str(sure), str(unsure)]).stdout.splitlines()
    assert [json.loads(report)["games"][0].get("unsure") for report in reports] == [None, [7]]
    done = CliRunner().invoke(main, ["replay", str(unsure)])
    assert "game 1: unsure of ply 7" in done.stderr and "A guess: it may have been Nx" in done.stdout
