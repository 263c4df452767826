import io
from dataclasses import replace

import chess
import chess.pgn
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from boardctl.game.names import clean_name
from boardctl.game.record import Partner
from boardctl.pgn.export import Note, to_pgn
from boardctl.rules.ending import Reason
from tests.archive.shelf import assert_pgn_extract_accepts, game, mate, random_game, read

NAMES = [
    'Ann "Q" Lee',
    "back\\slash\\",
    "{a} (b) ;c",
    "two\nlines",
    '"]\n[Result "1-0',
    "王小明",
    "%x",
    "a [b",
]


def written(record, **options):
    """The game as python-chess reads it, once pgn-extract has accepted it."""
    text = to_pgn(record, **options)
    assert_pgn_extract_accepts(text, 1)
    found = chess.pgn.read_game(io.StringIO(text))
    assert not found.errors
    return found


def test_the_export_format():
    record = mate(white="Ann", control="3+2", times=(181_000, 180_560, 3_725_000, 99), helped=True)
    assert to_pgn(record, date="2026.03.14") == (
        '[Event "?"]\n[Site "?"]\n[Date "2026.03.14"]\n[Round "?"]\n[White "Ann"]\n[Black "?"]\n'
        '[Result "0-1"]\n[ECO "A00"]\n[Ending "checkmate"]\n[Help "used"]\n[Opening "Barnes Opening"]\n'
        '[Termination "normal"]\n[TimeControl "180+2"]\n[Variation "Fool\'s Mate"]\n\n'
        "1. f3 {[%clk 0:03:01]} 1... e5 {[%clk 0:03:00.5]} 2. g4 {[%clk 1:02:05]}\n"
        "2... Qh4# {[%clk 0:00:00]} 0-1\n\n"
    )


@pytest.mark.parametrize("reason", [None, *Reason])
def test_termination_is_one_of_the_standards_and_the_true_reason_is_beside_it(reason):
    tags = written(game(result="1/2-1/2" if reason else "*", reason=reason)).headers
    special = {None: "unterminated", Reason.FLAG: "time forfeit"}
    special |= {Reason.LEFT: "abandoned", Reason.RULING: "adjudication"}
    assert tags["Termination"] == special.get(reason, "normal")
    assert tags.get("Ending") == (reason and reason.value)
    assert (tags["Date"], tags["TimeControl"]) == ("????.??.??", "-")
    assert "FEN" not in tags


def test_a_game_from_a_position_with_black_to_move():
    record = game("Kd7 e4", fen="4k3/8/8/8/8/8/4P3/4K3 b - - 0 30")
    tags = written(record).headers
    assert (tags["SetUp"], tags["FEN"]) == ("1", record.fen)
    assert to_pgn(record).endswith("\n30... Kd7 31. e4 *\n\n")


def test_a_partner_is_named_as_a_program():
    tags = written(game(partner=Partner("engine", "Computer", frozenset({chess.BLACK})))).headers
    assert (tags["Black"], tags["BlackType"], tags.get("WhiteType")) == ("Computer", "program", None)


@pytest.mark.parametrize("chess960", [False, True])
def test_other_programs_read_back_every_move_and_clock(chess960):
    records = [random_game(seed, 150, chess960) for seed in range(12)]
    records = [replace(r, control="90+30", times=tuple(range(0, 7300 * len(r.moves), 7300))) for r in records]
    text = "".join(map(to_pgn, records))
    assert_pgn_extract_accepts(text, len(records))
    assert max(len(line) for line in text.splitlines()) < 80
    stream = io.StringIO(text)
    for record, ours in zip(records, read(text), strict=True):
        theirs = chess.pgn.read_game(stream)
        assert theirs.board().chess960 == ours.record.chess960 == chess960
        assert tuple(theirs.mainline_moves()) == ours.record.moves == record.moves
        clocks = tuple(round(node.clock() * 1000) for node in theirs.mainline())
        assert clocks == ours.record.times == record.times


@pytest.mark.parametrize("name", NAMES)
def test_names_and_comments_stay_text_for_other_programs(name):
    found = written(mate(white=name), notes={0: Note(f"{name} " * 30)})
    assert (found.headers["Result"], len(list(found.mainline_moves()))) == ("0-1", 4)
    assert read(to_pgn(mate(white=name)))[0].record.white == clean_name(name)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.text('"\\[]{}%;() a1.\n\r\0é王“”\ud800', max_size=25))
@example('[Event "x"]')
def test_any_name_or_comment_is_read_back(text):
    (found,) = read(to_pgn(mate(white=text), notes={1: Note(f"{text} " * 9)}))
    assert (found.record.white, found.record.moves) == (clean_name(text), mate().moves)


def test_notes_become_a_glyph_a_folded_comment_and_a_variation():
    notes = {2: Note("allows mate " * 20, 4, (chess.Move.from_uci("e2e4"), chess.Move.from_uci("d7d5")))}
    blunder, better = written(mate(), notes=notes).next().next().variations
    assert (blunder.nags, " ".join(blunder.comments).split()) == ({4}, ["allows", "mate"] * 20)
    assert (better.san(), better.next().san()) == ("e4", "d5")
    assert max(map(len, to_pgn(mate(), notes=notes).splitlines())) < 80
