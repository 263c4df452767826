"""Exporting games that did not go by the book."""

import io
import random
from dataclasses import replace

import chess
import chess.pgn
import pytest

from boardctl.game.record import GameRecord, Variation
from boardctl.pgn.export import lay_out, movetext, to_pgn
from boardctl.pgn.tree import is_playable
from boardctl.rules.ending import Reason
from boardctl.rules.illegal import is_illegal, push_any
from tests.archive.shelf import assert_pgn_extract_accepts, read


def moves(text):
    return tuple(map(chess.Move.from_uci, text.split()))


def played(text, key="a", **fields):
    board, illegal = chess.Board(), []
    for ply, move in enumerate(moves(text)):
        illegal += [ply] * is_illegal(board, move)
        push_any(board, move)
    return GameRecord(key, moves=moves(text), illegal=tuple(illegal), **fields)


def flat(record):
    return " ".join(movetext(record, {}).split())


def check(records):
    text = "".join(map(to_pgn, records))
    assert_pgn_extract_accepts(text, sum(len(record.parts()) for record in records))
    stream = io.StringIO(text)
    for record, ours in zip(records, read(text), strict=True):
        for part in record.parts():
            theirs = chess.pgn.read_game(stream)
            followed = part.moves if is_playable(theirs.board()) else ()
            assert (theirs.errors, tuple(theirs.mainline_moves())) == ([], followed)
        assert (ours.record.moves, ours.record.illegal) == (record.moves, record.illegal)
        assert ours.record.times == record.times
        assert lay_out(ours.tags, ours.movetext) == to_pgn(record)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("e2e4 f7f6 d1h5 a7a6 g1f3 g7g6", "Black's illegal move a7-a6 stood"),
        ("e2e4 f7f6 d1h5 a7a6 h5e8 d8e8 d2d4 e8h5", "White's illegal move Qh5xe8 (it took the king)"),
        ("e2e4 f7f6 d1h5 a7a6 h5e8 a6a5 d2d4", "the moves were: 3... a5 [%move a6a5] [%clk 0:00:05] 4. d4"),
        ("e2e4 d2d4 e7e5 d4e5", "White's illegal move d2-d4 (out of turn)"),
        ("e2e4 b7b6 g2g3 c8a6 f1g2 h7h6 g1f3 h6h5 e1g1 a6f1", "White's illegal move O-O"),
        ("a2a3 a7a6 a1a2 a6a5 a3a1 h7h6 a2a4 h6h5 a1a3", "5. a3 [%move a1a3]"),
        ("e2e5", "White's illegal move e2-e5"),
        ("f2f3 e7e5 g2g4 d8h4 a2a3 h4h5", "White's illegal move a2-a3"),
    ],
)
def test_an_illegal_move_is_told_and_every_move_is_kept(text, said):
    record = played(text, control="3+2", times=tuple(range(0, 1000 * len(text.split()), 1000)))
    assert said in flat(record)
    check([record])


@pytest.mark.parametrize(
    ("text", "ucis"),
    [
        ("1. e4 f6 2. Qh5+ a6 3. Nf3 g6", "e2e4 f7f6 d1h5 a7a6 g1f3 g7g6"),
        ("1. e4 f6 2. Dh5+ a6 3. Sf3 Sc6 4. Dxe8", "e2e4 f7f6 d1h5 a7a6 g1f3 b8c6 h5e8"),
        ("1. d4 e6 2. a4 Bb4+ 3. h3 h6 4. c3", "d2d4 e7e6 a2a4 f8b4 h2h3 h7h6 c2c3"),
    ],
)
def test_a_check_that_another_board_ignored_is_stored_as_our_own_would_be(text, ucis):
    *notes, found = read(text + " 1-0")
    own = played(ucis, result="1-0")
    assert (found.record.moves, found.record.illegal) == (own.moves, own.illegal)
    assert " ".join(found.movetext.split()).replace("} {", " ") == flat(own)
    assert [note.kept for note in notes] == [True] * len(own.illegal)
    assert read(lay_out(found.tags, found.movetext)) == [found]


def test_such_a_game_keeps_its_clocks_comments_and_variations():
    words = ["1. e4", "f6 (1... e5)", "2. Qh5+", "a6 {Oops}", "3. d3 (3. d4)", "g6"]
    _, found = read(" ".join(f"{word} {{[%clk 0:00:0{at}]}}" for at, word in enumerate(words)) + " *")
    assert found.record.times == (0, 1000, 2000, 3000, 4000, 5000)
    assert all(text in found.movetext for text in ("(1... e5)", "{Oops}", "(3. d4+)"))
    assert_pgn_extract_accepts(lay_out(found.tags, found.movetext), 2)


def wander(dice, board, plies):
    for _ in range(plies):
        legal = list(board.legal_moves)
        origin = dice.choice(list(chess.SquareSet(board.occupied)))
        free = chess.SquareSet(~board.occupied_co[board.color_at(origin)] & chess.BB_ALL)
        move = (
            dice.choice(legal)
            if legal and dice.random() < 0.9
            else chess.Move(origin, dice.choice(list(free)))
        )
        push_any(board, move)
        yield move


def wild_game(seed):
    dice = random.Random(seed)
    record = played(" ".join(map(str, wander(dice, chess.Board(), 60))))
    forks = [dice.randint(0, 60) for _ in range(4)]
    variations = tuple(Variation(ply, tuple(wander(dice, record.board(ply), 4))) for ply in forks)
    board = record.board()
    return replace(record, variations=variations, result="*" if any(board.legal_moves) else board.result())


def test_random_games_with_illegal_moves_and_variations():
    check([wild_game(seed) for seed in range(25)])


def test_undone_lines_are_merged_into_a_tree():
    variations = (
        Variation(0, moves("f2f3 e7e5 g2g4 d8h4"), "0-1", Reason.CHECKMATE),
        Variation(0, moves("f2f3 e7e5 e2e4 a8a4 d2d3")),
        Variation(0, moves("e2e4 c7c5")),
        Variation(2, moves("g1f3")),
    )
    record = played("e2e4 e7e5", variations=variations, inferred=(0,))
    assert flat(record) == (
        "1. e4 {Inferred: the board did not see this move.} "
        "(1. f3 e5 2. g4 (2. e4 {Also played from here: Ra8-a4 (illegal) d3.}) "
        "2... Qh4# {Also played. That line ended 0-1 (checkmate).}) "
        "1... e5 (1... c5 {Also played.}) (1... e5 2. Nf3 {Also played.}) *"
    )
    check([record])


def test_the_opening_is_named_by_the_moves_before_an_illegal_one():
    assert '[Opening "King\'s Pawn Game"]' in to_pgn(played("e2e4 d2d4 e7e6 d7d5"))


def test_a_part_is_not_joined_to_a_game_that_it_does_not_follow():
    first, second = (to_pgn(played(text)).split("[Event")[1:] for text in ("e2e5 a7a6", "d2d5 a7a6"))
    found = read(f"[Event{first[0].replace('{', '1. h3 {')}[Event{second[1]}")
    assert [len(game.record.moves) for game in found] == [1, 1]
