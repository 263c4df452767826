"""What a release has stored opens in every later one. A sample never changes: a new schema gets another."""

import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import chess
import pytest

from boardctl.archive import database, rescue
from boardctl.archive.ratings import ratings
from boardctl.archive.store import Store
from boardctl.coach.mistakes import Puzzle
from boardctl.config import Config
from boardctl.game.record import GameRecord, Partner, Variation
from boardctl.lichess.account import Account, load_account
from boardctl.mock.board import MockBoard
from boardctl.mock.rig import Rig
from boardctl.rules.ending import Reason
from boardctl.web.pairing import Pairing
from tests.archive.shelf import (
    assert_pgn_extract_accepts,
    eventually,
    exported,
    full_disk,
    game,
    load,
    mate,
    pgn_files,
    read_only,
    settle,
)

SAMPLES = Path(__file__).with_name("samples")
ENGINE = Partner("engine", "Computer, level 3", frozenset({chess.BLACK}), "3")
DRAWN = (
    "stalemate",
    "dead position",
    "fivefold repetition",
    "75 moves",
    "threefold repetition",
    "50 moves",
    "agreement",
    "resignation",
    "flag fall",
    "kings in the centre",
)
CONTROLS = ("", "1+0", "5d3", "5b3", "90s+1", "40/90+30, 30+30", "5+0 vs 3+2", "40/120+0", "", "")
PLAYED = {
    1: mate(
        "a1",
        white="Zoë",
        black='Ben "the rook"',
        control="3+2",
        times=(181_000, 180_500, 179_000, 178_100),
        left=(179_000, 178_100),
        filed=True,
    ),
    **{
        number: game("e4", f"a{number}", control=control, result="1/2-1/2", reason=Reason(reason), filed=True)
        for number, reason, control in zip(range(2, 12), DRAWN, CONTROLS, strict=True)
    },
    14: game(
        "O-O Kd7 a8=N",
        "a14",
        fen="4k3/P7/8/8/8/8/8/5KR1 w K - 0 1",
        chess960=True,
        white="Zoë",
        partner=ENGINE,
        helped=True,
        turned=True,
        broken=chess.BB_H8,
    ),
}
IMPORTED = '[Event "Club"][White "Ann"][Annotator "Ben"] 1. e4! {Best} (1. d4) c5 1-0'


def line(ucis):
    return tuple(map(chess.Move.from_uci, ucis.split()))


SECOND = {
    1: GameRecord(  # a pinned knight moves, and the king is taken
        "b1",
        moves=line("e2e4 e7e5 f1b5 b8c6 g1f3 d7d6 b1c3 c6d4 b5e8"),
        illegal=(7, 8),
        result="1-0",
        white="Ann",
        black="Ben",
        filed=True,
    ),
    2: game(
        "e5 e4",
        "b2",
        fen="rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNB1KBNR b KQkq - 0 1",
        result="1/2-1/2",
        white="Ann",
        black="Ben",
        filed=True,
    ),
    3: mate(
        "b3",
        variations=(
            Variation(2, line("e2e4 d8d4")),
            Variation(1, line("e7e6 g2g4 d8h4"), "0-1", Reason.CHECKMATE),
        ),
        white="Cy",
        filed=True,
    ),
    5: game(
        "e4 d5 exd5",
        "b5",
        inferred=(0, 1),
        rivals=(Variation(2, line("e4e5"), on_board=True),),
        turned=True,
        mirrored=True,
        sideways=True,
    ),
}


def schema(folder):
    with closing(database.open_to_write(folder)) as db:
        names = db.execute("SELECT name FROM sqlite_master ORDER BY name").fetchall()
        return {name: list(map(tuple, db.execute(f"PRAGMA table_info({name})"))) for (name,) in names}


def run_sample(folder, name):
    with closing(sqlite3.connect(folder / "games.db")) as db:
        db.executescript((SAMPLES / f"schema-{name}.sql").read_text(encoding="utf-8"))


def unpack(folder, version):
    folder.mkdir()
    run_sample(folder, version)


@pytest.fixture
def first_release(folder):
    unpack(folder, 1)


def test_the_first_releases_database_opens_whole(first_release, folder, store, start, troubles):
    assert {one.id: one.record for one in store.all() if not one.imported} == PLAYED
    assert store.get(1).date == "2026.03.14"
    assert store.get(13).pgn().endswith("\n1. e4 $1 {Best} (1. d4) 1... c5 1-0\n\n")
    assert store.get(13).tags["Annotator"] == "Ben"
    assert [found.id for found in store.games("zoe")] == [14, 1]
    assert [player.name for player in ratings(store)] == ['Ben "the rook"', "Zoë"]
    assert load(store, IMPORTED).known == 1

    autosave = start()
    assert autosave.latest() == PLAYED[14]
    assert autosave.settings() == {"clock": {"chosen": "3+2", "configured": ""}}
    assert list(pgn_files(folder)) == ["00001-a1.pgn"]  # it was still due
    autosave.keep(mate("a12"))  # it was deleted
    autosave.keep(mate("new"))
    autosave.flush()
    assert (store.by_key("a12"), store.by_key("new").id, troubles) == (None, 15, [])
    assert_pgn_extract_accepts(exported(store), 14)


@pytest.mark.parametrize("trouble", [read_only, lambda _: full_disk()], ids=["read-only", "full"])
def test_it_opens_on_a_disk_that_refuses_the_migration(first_release, folder, store, start, trouble):
    with trouble(folder):
        assert (store.count(), start().latest()) == (13, PLAYED[14])


def test_it_is_rescued_whole_before_it_was_ever_migrated(first_release, folder, store):
    rescue.report_damage(folder)
    settle(folder)
    assert {one.id: one.record for one in store.all() if not one.imported} == PLAYED


def test_the_second_schema_opens_whole(folder, store, start):
    unpack(folder, 2)
    assert {one.id: one.record for one in store.all()} == SECOND
    assert [(found.id, found.unrated[:18]) for found in store.games("ann")] == [
        (2, "It began with odds"),
        (1, ""),
    ]
    assert [(player.name, player.rating) for player in ratings(store)] == [("Ann", 1040), ("Ben", 960)]
    assert store.values("help") == {"ann": {"hints": 3}}
    autosave = start()
    assert autosave.latest() == SECOND[5]
    autosave.keep(replace(SECOND[2], result="*"))  # its result was set afterwards
    autosave.flush()
    rescue.report_damage(folder)
    autosave.flush()
    eventually(lambda: {one.id: one.record for one in store.all()} == SECOND)
    assert store.values("help") == {"ann": {"hints": 3}}


def test_an_online_game_hints_and_puzzles_open_whole(folder, store, tmp_path):
    unpack(folder, 2)
    run_sample(folder, "2-more")
    online = store.get(6).record
    assert (online.link, online.ratings) == ("https://lichess.example/game0001", (1510, 1620))
    assert (online.reason, online.partner.detail) == (Reason.LEFT, "game0001")
    assert [Puzzle("b3", *row)[2:] for row in store.values("puzzles/b3")["unsolved"]] == [(False, "g2g4")]
    with Rig(tmp_path) as other:
        other.arrange(SECOND[5].orientation.wired(SECOND[5].board().occupied), gap=40)
    with Rig(folder, board=other.board) as rig:
        rig.wait_for(lambda view: view.household.hinted)
        assert rig.view.household.hinted == {(chess.WHITE, 2)}


def test_a_game_with_an_unfelt_and_a_parked_piece_is_resumed(folder, store):
    unpack(folder, 2)
    run_sample(folder, "2-off-switch")
    record = game("d4 d5 c4 dxc4 e3 Nf6 Bxc4", "u1", off_switch=chess.BB_F6 | chess.BB_H5)
    assert store.by_key("u1").record == record
    board = MockBoard(Config())
    board.set_switches(record.board().occupied ^ record.off_switch)
    with Rig(folder, board=board) as rig:
        rig.wait(5000)
        reading = rig.view.reading
        assert (rig.view.record.key, reading.unfelt, reading.spare) == ("u1", chess.BB_F6, chess.BB_H5)
        assert reading.in_step


@pytest.mark.parametrize("version", [1, 2])
def test_a_game_with_no_move_yet_is_resumed(folder, start, version):
    unpack(folder, version)
    run_sample(folder, f"{version}-unstarted")
    record = start().latest()
    assert (record.partner, record.control, record.moves) == (ENGINE, "5+3", ())


@pytest.mark.parametrize(("rows", "caught_up"), [("", "e4 e5 Nf3"), ("2-practice", "")])
def test_a_practice_position_is_still_known_for_one(folder, rows, caught_up):
    if rows:
        unpack(folder, 2)
        run_sample(folder, rows)
    board = MockBoard(Config())
    board.set_switches(game("e4 e5 Nf3").board().occupied)
    with Rig(folder, board=board) as rig:
        rig.wait(5000)
        assert rig.moves == caught_up


def test_a_rescue_goes_on_where_it_stopped(folder, store):
    unpack(folder, 2)
    rescue.set_aside(folder)
    database.open_to_write(folder).close()
    run_sample(folder, "2-rescue")
    settle(folder)
    assert {one.id: one.record for one in store.all()} == {3: SECOND[3], 5: SECOND[5]}


def test_an_unreadable_file_is_not_named_again(folder):
    settle(folder)
    run_sample(folder, "2-rescue")
    (folder / "games").mkdir()
    for name in "00001-b1.pgn", "00002-b2.pgn":
        (folder / "games" / name).write_text("1. e4")
    assert settle(folder) == "Lost game 2"


def test_the_pgn_files_of_both_releases_are_read_back(folder, store):
    shutil.copytree(SAMPLES / "games", folder / "games")
    assert settle(folder) == "Recovered games 1, 3-7"
    assert [one.pgn() for one in store.all()] == list(pgn_files(SAMPLES).values())
    back = {one.id: one.record for one in store.all()}
    assert (back[1].white, back[1].reason, back[1].times[-1]) == ("Zoë", Reason.CHECKMATE, 181_200)
    assert (back[3].chess960, back[3].moves) == (True, PLAYED[14].moves)
    assert back[4].guided == {chess.BLACK}
    assert (back[5].moves, back[5].illegal, back[6].fen) == (SECOND[1].moves, (7, 8), SECOND[2].fen)


def test_a_paired_device_stays_paired():
    assert Pairing(SAMPLES, print).knows("nSPtKpVLWXftOxvWc1jwWIFjomGk23FELdrzuIbDIr0")


def test_the_mock_boards_pieces_stay_where_they_were(tmp_path):
    board = MockBoard(Config(), keep=shutil.copy(SAMPLES / "mock-board", tmp_path / "mock-board"))
    assert board.switches == game("e4 e5 Nf3").board().occupied


def test_a_linked_account_stays_linked():
    url = "https://lichess.example"
    assert load_account(SAMPLES, url) == Account(url, "player", "lip_sample")


def test_an_old_database_ends_with_the_schema_of_a_new_one(first_release, folder, tmp_path):
    assert schema(folder) == schema(tmp_path)


def test_every_schema_has_a_sample():
    assert {path.name for path in SAMPLES.glob("schema-?.sql")} == {
        f"schema-{version + 1}.sql" for version in range(database.VERSION)
    }


def test_a_step_that_fails_changes_nothing_and_one_that_works_keeps_the_games(
    first_release, folder, store, monkeypatch
):
    steps, add = database._STEPS, "ALTER TABLE games ADD COLUMN stars INTEGER"
    monkeypatch.setattr(database, "VERSION", len(steps) + 1)
    monkeypatch.setattr(database, "_STEPS", (*steps, (add, "not SQL")))
    with pytest.raises(sqlite3.OperationalError):
        database.open_to_write(folder)
    monkeypatch.setattr(database, "_STEPS", (*steps, (add,)))
    assert store.get(1).record == PLAYED[1]
    assert schema(folder)["games"][-1][1] == "stars"


def test_a_game_with_another_ending_opens(tmp_path):
    with closing(sqlite3.connect(tmp_path / database.FILE_NAME)) as db:
        db.executescript((SAMPLES / "schema-2-other-ending.sql").read_text())
    record = Store(tmp_path).last_played().record
    flag = record.ignored_flag
    assert (len(record.moves), record.seated, len(flag.moves), flag.times) == (4, True, 2, (60000, 58000))
