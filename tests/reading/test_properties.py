"""What holds for any stream of edges."""

import contextlib
import gc
import random

import chess
import pytest
from hypothesis import Phase, assume, given, settings
from hypothesis import strategies as st

from boardctl.basics import UserError
from boardctl.game import commands
from boardctl.mock.hands import STYLES, perform
from boardctl.mock.hands_score import Score, invent_game, read_back
from boardctl.mock.table import MockTable, touches_for
from boardctl.reading.ply import Ply
from boardctl.reading.reader import Reader
from boardctl.reading.search import SLICE_GAP_MS
from boardctl.rules.illegal import is_illegal, push_any
from boardctl.rules.squares import seats

seeded = settings(derandomize=True, deadline=None, database=None, phases=[Phase.generate])

STARTS = [
    (chess.STARTING_FEN, False),
    ("r3k2r/1P4P1/8/3pP3/8/8/1p4p1/R3K2R w KQkq d6 0 1", False),
    ("1rk4r/pppp2pp/8/8/8/8/PP1P2PP/2R2KR1 w GChb - 0 1", True),
    ("8/8/8/3k4/8/3K4/7R/8 w - - 140 90", False),
]
COMMANDS = [
    commands.TakeBack(),
    commands.TurnBoard(),
    commands.Proceed(),
    commands.LetStand(),
    commands.ConfirmPieces(),
    commands.Promote(chess.KNIGHT),
    commands.Promote(chess.QUEEN),
]
gaps = st.sampled_from([0, 3, 20, 150, 400, 1000, 4000, 25_000])
actions = st.tuples(
    st.sampled_from(["flip", "move", "move", "part", "stray", "undo", "answer", "command"]),
    st.integers(0, 4095),
    gaps,
)


def act(table, kind, number, gap):
    board, touches = table.view.board, []
    moves = list(board.legal_moves)
    if kind == "flip":
        touches = [(number % 64, not table.switches >> number % 64 & 1)]
    elif kind == "stray":
        pieces = list(chess.SquareSet(board.occupied))
        touches = [(pieces[number % len(pieces)], False), (number // 64, False), (number // 64, True)]
    elif kind == "undo" and board.move_stack:
        board = board.copy()
        move = board.pop()
        touches = [(square, not closed) for square, closed in reversed(touches_for(board, move))]
    elif kind in ("move", "part") and moves:
        touches = touches_for(board, moves[number % len(moves)])[: 1 + number % 2 if kind == "part" else None]
    elif kind == "answer" and (question := table.view.reading.question):
        table.send(commands.Answer(question.candidates[number % len(question.candidates)]))
    elif kind == "command":
        with contextlib.suppress(UserError):
            table.send(COMMANDS[number % len(COMMANDS)])
    wired = table.view.reading.orientation.wired_square
    for square, closed in touches:
        table.set_square(wired(square), closed)
        table.wait(gap)


def check_stream(start, strict, stream):
    table = MockTable(start[0], chess960=start[1], strict=strict)
    for action in stream:
        act(table, *action)
        table.wait(10)
        report, board = table.view.reading, table.view.record.start()
        for timed in report.moves:
            assert timed.illegal == is_illegal(board, timed.move)
            assert not (timed.illegal and strict)
            push_any(board, timed.move)
        times = [timed.landed for timed in report.moves]
        assert times == sorted(times)
        assert all(0 <= time <= table.now for time in times)
        working = (wake := table.table.wake) is not None and wake <= table.now + SLICE_GAP_MS
        if report.in_step and not (table.view.record.reason or report.signal or working):
            switches = report.orientation.game(table.switches)
            assert switches == board.occupied & ~report.unfelt | report.spare


@settings(seeded, max_examples=120)
@given(st.sampled_from(STARTS), st.booleans(), st.lists(actions, min_size=10, max_size=40))
def test_illegal_moves_are_marked_and_in_step_means_that_it_explains_the_board(start, strict, stream):
    check_stream(start, strict, stream)


@settings(seeded, max_examples=25)
@given(st.integers(), st.sampled_from(sorted(STYLES)), st.none() | st.integers(0, 959))
def test_no_style_of_play_is_misread_in_silence(seed, style, chess960):
    start = chess.Board() if chess960 is None else chess.Board.from_chess960_pos(chess960)
    moves = invent_game(start, 50, seed)
    assume(not start.is_castling(moves[0]))  # before play, that feels just like two pieces being straightened
    performance, score = perform(start, moves, STYLES[style], seed), Score()
    score.add(moves, performance, read_back(start, performance))
    assert not score.silent


def chatter(rng):
    while True:
        yield rng.choice([chess.E2, chess.E4, chess.D7, chess.D5]), rng.choice([3, 30, 300, 3000])


def hail(rng):
    while True:
        yield rng.randrange(64), rng.choice([3, 30, 300, 3000])


def shuffling(rng):
    while True:
        for name in ["g1", "f3", "g8", "f6", "f3", "g1", "f6", "g8"]:
            yield chess.parse_square(name), 500


def shuffling_after_an_illegal_move(rng):
    yield from [(chess.A2, 500), (chess.A5, 500), (chess.H7, 500), (chess.H6, 500)]
    yield from shuffling(rng)


@pytest.mark.parametrize("stream", [chatter, hail, shuffling, shuffling_after_an_illegal_move])
def test_no_stream_of_edges_makes_memory_grow(stream):
    def plies_alive():
        return sum(type(thing) is Ply for thing in gc.get_objects())

    gc.collect()
    before, switches, now = plies_alive(), chess.Board().occupied, 0
    reader, edges = (
        Reader(chess.Board(), (), switches, now, orientations=seats(None)),
        stream(random.Random(1)),
    )
    for _ in range(3):
        for _, (square, gap) in zip(range(600), edges, strict=False):
            now, switches = now + gap, switches ^ 1 << square
            reader.scan(now, switches)
        assert plies_alive() - before < 450  # three lines, each drawn after 150 plies
