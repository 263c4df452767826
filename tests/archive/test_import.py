import io
from pathlib import Path

import pytest
from click.testing import CliRunner

from boardctl.archive import importer, rows
from boardctl.archive.store import Store
from boardctl.basics import UserError
from boardctl.cli import main
from boardctl.game.record import Variation
from boardctl.pgn.export import to_pgn
from tests.archive.shelf import (
    assert_pgn_extract_accepts,
    exported,
    full_disk,
    game,
    keep,
    load,
    mate,
    pgn_files,
    random_game,
)
from tests.pgn.test_parts import moves, played

ANNOTATED = """[Event "Club"][Date "1994.??.??"][White "Ann"][Annotator "Ben"][Empty ""]
{Before} 1. e4! {Best by test} (1. d4 d5 (1... Sf6) 2. c4) c5 2. Sf3 $14 1-0
"""


def many(count):
    return "".join(f'[Round "{number}"]\n1. e4 e5 *\n' for number in range(count))


def test_tags_comments_and_variations_are_kept(folder, store):
    assert str(load(store, ANNOTATED)) == "1 game added (1)"
    text = exported(store)
    assert '[Annotator "Ben"]\n[ECO "B27"]\n[Empty ""]\n[Opening "Sicilian Defense"]' in text
    assert " ".join(text.split()).endswith(
        "{Before} 1. e4 $1 {Best by test} (1. d4 d5 (1... Nf6) 2. c4) 1... c5 2. Nf3 $14 1-0"
    )
    assert store.get(1).record.moves == game("e4 c5 Nf3").moves
    assert pgn_files(folder) == {}


def test_importing_a_file_twice_adds_nothing_however_it_is_saved(store):
    text = ANNOTATED + many(3)
    assert str(load(store, text)) == "4 games added (1 to 4)"
    assert (
        str(load(store, text.replace("Sf", "♘f").replace("\n", "\r\n"))) == "0 games added, 4 already stored"
    )
    assert load(store, text + many(4)).added == 4  # three of them repeat within the file


def test_the_boards_own_export_adds_nothing_here_and_is_whole_elsewhere(folder, store, tmp_path):
    timed = mate("c", white="Ann", control="3+2", times=(181_049, 180_560, 179_000, 99))
    keep(folder, mate("a"), mate("b"), timed, random_game(1, chess960=True), game("e4", "d"))
    load(store, ANNOTATED + "1. d4 *")
    text = exported(store)
    assert_pgn_extract_accepts(text, 7)
    assert load(store, text).known == 7
    assert load(Store(tmp_path), text).added == 7
    assert exported(Store(tmp_path)) == text


def test_a_deleted_game_can_be_imported_again(store):
    load(store, ANNOTATED)
    store.delete(1)
    assert str(load(store, ANNOTATED)) == "1 game added (2)"


def test_every_problem_is_told_but_only_the_first_are_held(store):
    told = []
    outcome = load(store, '[Event "x"] 1. e5 *\n' * 150 + many(1), on_problem=told.append)
    assert str(outcome) == "1 game added (1), 150 not read"
    assert (len(told), outcome.problems) == (150, told[:100])


def test_games_are_stored_while_the_file_is_still_being_read_and_play_goes_on(store, start):
    autosave, stored = start(), []
    text = "".join(f'[Round "{number}"]\n1. e4 {{{"word " * 200}}} *\n' for number in range(120))

    def progress(outcome):
        autosave.keep(mate(f"k{len(stored)}"))
        assert autosave.flush()
        stored.append((outcome.bytes_read, outcome.added))

    load(store, text, on_progress=progress)
    assert stored[0][0] < len(text) and stored[0][1] > 0
    assert stored[-1] == (len(text), 120)
    assert store.count() == 120 + len(stored)


def test_an_import_that_was_stopped_goes_on_where_it_was(store):
    def stop(outcome):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load(store, many(120), on_progress=stop)
    before = store.count()
    assert 0 < before < 120
    assert (load(store, many(120)).known, store.count()) == (before, 120)


def test_a_file_past_the_limit_is_refused_unread(store):
    stream = io.BytesIO(b"1. e4 *")
    with pytest.raises(UserError, match="larger than the limit of 256 MB"):
        importer.import_games(store, stream, size=256 * 2**20 + 1)
    assert stream.tell() == 0


def test_a_stream_past_the_limit_stops_there_and_keeps_the_games_before(store, monkeypatch):
    monkeypatch.setattr("boardctl.pgn.lines.MAX_FILE_BYTES", 40_000)
    with pytest.raises(UserError, match=r"larger than the limit .*; before that, 2 games added"):
        load(store, many(2) + "padding\n" * 9000)
    assert store.count() == 2


def test_a_full_disk_is_named_and_harms_nothing(store):
    load(store, ANNOTATED)
    with full_disk(), pytest.raises(UserError, match="the disk is full"):
        load(store, to_pgn(mate()))
    assert store.count() == 1


def test_a_download_is_known_after_a_renaming(folder, store):
    keep(folder, mate(white="Zoë"))
    load(store, ANNOTATED)
    for name in "Åsa", "Ben", "":
        download = exported(store)
        store.rename(1, white=name, black="Cy")
        store.rename(2, white=name, black="Cy")
        assert str(load(store, download)) == "0 games added, 2 already stored"
    assert load(store, download.replace("Ben", "Dan")).added == 2


def test_a_game_with_illegal_moves_is_one_game_here_and_elsewhere(folder, store, tmp_path):
    undone = Variation(0, moves("d2d4"))
    keep(folder, played("e2e4 f7f6 d1h5 a7a6 h5e8 a6a5", variations=(undone,), inferred=(1,)))
    keep(folder, played("", "undone", variations=(undone,), filed=True))
    text = exported(store)
    assert str(load(store, text)) == "0 games added, 2 already stored"
    elsewhere = Store(tmp_path)
    assert (load(elsewhere, text).added, load(elsewhere, text).added) == (2, 0)
    assert exported(elsewhere) == text


@pytest.mark.parametrize(("encoding", "name"), [("windows-1251", "Пётр Ильин"), ("CP1250", "Paweł Dvořák")])
def test_a_code_page_gets_a_note_and_naming_it_corrects_the_game(folder, store, encoding, name):
    def run(*flags):
        text = f'[White "{name}"]\n1. e4 {{{name}}} *'.encode(encoding)
        return CliRunner().invoke(main, ["import", "--data-dir", str(folder), *flags, "-"], input=text)

    note = run().stderr
    assert (
        "note: line 1: this is not Unicode, so it was read as Windows-1252" in note and "--encoding" in note
    )
    assert run("--encoding", encoding).output == "-: 0 games added, 1 corrected\n"
    assert (store.count(), store.get(1).record.white, store.get(1).movetext) == (
        1,
        name,
        f"1. e4 {{{name}}} *",
    )
    assert "encoding 'rot13' is not known" in run("--encoding", "rot13").stderr


def test_a_renamed_game_is_known_under_both_its_names_and_no_others(store):
    load(store, ANNOTATED)
    for name in "Anne", "Annie", "Anna", "Nan", "":
        store.rename(1, white=name, black="Ben")
        assert load(store, ANNOTATED).added == load(store, exported(store)).added == 0
    assert load(store, ANNOTATED.replace('"Ann"', '"Cy"')).added == 1


def test_the_page_is_told_of_its_own_menu_and_of_no_flag(store):
    [note] = importer.import_games(store, io.BytesIO("1. e4 {ход} *".encode("cp1251"))).problems
    with pytest.raises(UserError) as refusal:
        importer.import_games(store, io.BytesIO(b"1. e4 {\xff\xfe\x98} *"), encoding="utf-8")
    page = (Path(importer.__file__).parents[1] / "web/page/upload.js").read_text()
    for text in str(note), str(refusal.value):
        _, label, _ = text.split('"')
        assert f'"{label}"' in page and "--" not in text


def test_a_player_named_with_a_question_mark_makes_no_new_game(folder, store):
    keep(folder, mate(white="?", black="Ben"))
    load(store, ANNOTATED)
    store.rename(2, white="?", black="Cy")
    download = exported(store)
    assert str(load(store, download)) == "0 games added, 2 already stored"
    for game_id in 1, 2:
        store.rename(game_id, white="Dee")
    assert str(load(store, download)) == "0 games added, 2 already stored"


def test_a_game_with_an_ignored_check_is_added_once(store):
    text = '[White "Ann"] [Result "1-0"] [PlyCount "6"] 1. e4 f6 2. Qh5+ a6 3. d3 g6'
    assert (load(store, text).added, load(store, text).added, load(store, exported(store)).added) == (1, 0, 0)
    assert (store.get(1).record.illegal, store.get(1).record.result) == ((3,), "1-0")


def test_an_imported_game_has_the_columns_that_its_record_would_get(store):
    sicilian = game("e4 c5 Nf3").board().fen()
    records = [
        *(random_game(seed, 12) for seed in range(10)),
        random_game(0, chess960=True),
        game("Nf3 Nf6 Ng1 Ng8"),
        game("", fen=sicilian),
        game("h5", fen=sicilian),
        played("e2e4 d2d4 e7e6 d7d5"),
    ]
    load(store, "".join(map(to_pgn, records)))
    with store.reading() as db:
        found = db.execute("SELECT * FROM games").fetchall()
    assert len(found) == len(records) and sum(bool(row["eco"]) for row in found) > 10
    for row in found:
        assert rows.columns(rows.record_of(row)).items() <= dict(row).items()
