"""The simulation is the reader's yardstick, so it is checked against the field and the measured facts."""

import random
import statistics
from dataclasses import replace
from functools import cache

import chess
import pytest

from boardctl.game.trace import parse_trace
from boardctl.mock.hands_score import invent_game, read_back
from hardware.field import along_reed
from tests.simulation.builds import BUILDS, PCB
from tests.simulation.games import lines, play
from tests.simulation.habits import HABITS, Habits
from tests.simulation.hands import Hands
from tests.simulation.reeds import Reeds, Stroke

EVEN = replace(PCB, closes=(2, 2), holds=(0.5, 0.5))


@cache
def club_plies(build):
    return [
        ply for seed, line in enumerate(lines(range(10))) for ply in play(line, "club", build, seed).plies
    ]


def reeds_with(*places):
    reeds = Reeds(EVEN, random.Random(0))
    reeds.stand(places)
    return reeds


def test_a_reed_feels_the_sum_of_the_hardwares_fields():
    places = 3.3 - 4.1j, 46 + 2j
    (reed,) = PCB.reeds
    expected = sum(along_reed(*PCB.magnet, PCB.gap, reed - at.real, at.imag) for at in places)
    assert reeds_with(*places).field(chess.A1)[0] == pytest.approx(expected, rel=0.005)


def test_a_closed_reed_holds_on_where_an_open_one_would_not_close():
    reeds = reeds_with(0j)
    assert reeds.follow(Stroke(0, 300, 0j, -16 + 0j)) == []
    assert (reeds.switches, reeds.would_close(chess.A1), reeds_with(-16 + 0j).switches) == (1, False, 0)


def test_a_piece_that_slides_over_the_reeds_middle_blinks():
    touches = reeds_with(0j).follow(Stroke(0, 600, 0j, 16 + 0j))
    assert [touch[1:] for touch in touches] == [(chess.A1, False), (chess.A1, True)]


def test_club_landings_scatter_as_measured():
    offsets = [ply.landings[0].offset for ply in club_plies("pcb")]
    axes = [part for offset in offsets for part in (offset.real, offset.imag)]
    assert statistics.pstdev(axes) == pytest.approx(0.10, abs=0.007)


@pytest.mark.parametrize(
    ("build", "least", "most"), [("pcb", 0.055, 0.105), ("hand-wired", 0.03, 0.07), ("faultless", 0, 0)]
)
def test_the_share_of_landings_too_weak_to_feel_belongs_to_the_build(build, least, most):
    assert least <= statistics.mean(ply.landings[0].weak for ply in club_plies(build)) <= most


def test_only_a_pushed_victim_often_leaves_no_blink():
    def blinks(manner):
        return [ply.blinked for ply in club_plies("pcb") if ply.manner == manner and ply.blinked is not None]

    assert 0.2 < statistics.mean(blinks("pushed")) < 0.8
    assert all(blinks("victim first"))


@pytest.mark.parametrize("build", ["weak", "staggered"])
@pytest.mark.parametrize("habits", HABITS)
def test_the_truth_agrees_with_the_trace(habits, build):
    game = play(lines([3])[0], habits, build, 3)
    scans = [step for step in parse_trace(game.trace, "simulated").steps if isinstance(step[1], int)]

    def felt(square, at):
        return bool([switches for ms, switches in scans if ms <= at][-1] >> square & 1)

    for ply in game.plies:
        assert felt(ply.landings[0].square, ply.landed) != ply.unfelt_after
        assert felt(ply.move.from_square, ply.left) != ply.unfelt_before


@pytest.mark.parametrize("start", [chess.Board(), chess.Board.from_chess960_pos(77)])
def test_no_field_is_left_behind_by_pieces_that_have_moved_or_gone(start):
    for seed in range(3):
        hands = Hands(HABITS["kids"], BUILDS["faultless"], seed, start)
        for move in invent_game(start, 150, seed):
            hands.think()
            hands.make(move)
            assert hands.reeds.switches == hands.board.occupied
        assert all(abs(hands.reeds.field(at)) < 0.5 for at in ~chess.SquareSet(hands.board.occupied))


def test_plain_play_is_read_and_a_seed_repeats():
    moves, plain = lines([1])[0][:30], Habits(pushes=0, brushes=0, straightens=0, holds=0)
    game = play(moves, plain, "faultless", 1)
    assert [list(record.moves) for record in read_back(game.start, game.performance).games] == [moves]
    assert game.trace == play(moves, plain, "faultless", 1).trace != play(moves, plain, "faultless", 2).trace


def test_games_can_come_from_a_file(tmp_path):
    (tmp_path / "games.pgn").write_text("1. e4 e5 *\n\n1. d4 *\n")
    assert [len(line) for line in lines(range(1, 4), tmp_path / "games.pgn")] == [1, 2, 1]
