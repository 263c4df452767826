"""From moves and edges to stays."""

import chess
import pytest

from boardctl.game.commands import NewGame
from boardctl.game.trace import parse_trace
from boardctl.health.stays import Sign, by_square
from boardctl.health.watching import Watches, replay_and_count
from boardctl.mock.table import MockTable
from tests.benchmarks.bench_health import PCB, simulated
from tests.simulation.flaws import FlawedBoard
from tests.simulation.games import lines

OPENING = "e4 e5 Nf3 Nc6 Bc4 Bc5"
MORE = "d3 d6 a3 a6 h3 h6"


class Watched(MockTable):
    def __init__(self, ignored=0, **settings):
        self.watches, self.finished = Watches(ignored), []
        super().__init__(**settings)

    def set_square(self, square, occupied):
        super().set_square(square, occupied)
        self.wait(0)

    def wait(self, ms):
        super().wait(ms)
        if watch := self.watches.follow(self.now, self.switches, self.view):
            self.finished.append(watch)

    def tally(self):
        self.send(NewGame())
        self.wait(0)
        (watch,) = self.finished
        return watch.tally()


def faults(tally):
    return {
        (chess.square_name(square), field): getattr(counts, field)
        for square, counts in enumerate(by_square([tally]))
        for field in ("missed", "late", "dropouts", "stuck")
        if getattr(counts, field)
    }


def test_a_sound_game_shows_no_fault_and_pieces_keep_their_identity():
    table = Watched()
    table.play("e4 d5 e5 f5 exf6 Nc6 fxg7 Bg4 gxh8=Q Qd7 Qxh7 O-O-O Nf3 Bxf3 Qxf3 a6")
    tally = table.tally()
    assert faults(tally) == {}
    ways = {}
    for stay in tally:
        ways.setdefault(stay.piece + chess.square_name(stay.home), []).append(
            chess.square_name(stay.squares[0])
        )
    assert ways["Pe2"] == ["e2", "e4", "e5", "f6", "g7"] and ways["e2"] == ["h8", "h7"]
    assert ways["ra8"] == ["a8", "d8"] and ways["ke8"] == ["e8", "c8"]


@pytest.mark.parametrize(("side", "wired"), [("near", "c4"), ("far", "f5")])
def test_dropouts_count_for_the_wired_square_and_a_lift_is_none(side, wired):
    table = Watched(white_side=side)
    table.play(OPENING)
    for move in MORE.split()[:4]:
        table.touch(f"-{wired} +{wired}", 40)
        table.wait(500)
        table.touch(f"-{wired} +{wired}", 600)
        table.play(move)
    table.play("h3 h6")
    assert faults(table.tally()) == {(wired, "dropouts"): 4}


@pytest.mark.parametrize(("ignored", "expected"), [(0, {("c3", "missed"): 1}), (chess.BB_C3, {})])
def test_a_landing_that_was_never_felt(ignored, expected):
    table = Watched(ignored)
    table.play(OPENING)
    table.touch("-b1", 3000)
    table.touch("-g8 +f6", 500)
    table.touch("+d5", 1500)  # only a knight on c3 could have come here
    table.play("d6 d3 a6 a3 h6 h3")
    assert "Nc3 Nf6 Nd5" in table.moves and faults(table.tally()) == expected


def test_a_nudged_landing_is_late():
    table = Watched()
    table.play(OPENING)
    table.touch("-d2", 2500)
    table.touch("+d3", 1500)
    table.play("d6 a3 a6 h3 h6")
    assert faults(table.tally()) == {("d3", "late"): 1}


def test_a_switch_that_stays_closed_is_stuck():
    table = Watched()
    table.play(OPENING)
    table.touch("+h3", 1500)
    table.touch("-g8 +f6 -h3 +h4 -h7 +h6 -h4 +h5", 600)
    table.play("a6 a3 d6 d3")
    assert "h3 Nf6 h4" in table.moves and faults(table.tally()) == {("h2", "stuck"): 1}


def test_a_short_game_counts_for_nothing():
    table = Watched()
    table.play(OPENING)
    assert table.tally() == ()


def test_the_misses_are_those_of_the_simulated_magnets():
    found = 0
    for seed, moves in enumerate(lines(range(4))):
        game = FlawedBoard(simulated(PCB), seed, thicker=6).play(moves[:40], "club", seed)
        replayed, (tally,) = replay_and_count(parse_trace(game.trace, "simulated hands"))
        if replayed.games[0].moves == game.moves:
            missed = {stay.squares[0] for stay in tally if Sign.MISSED in stay.signs}
            assert missed == {ply.move.to_square for ply in game.plies if ply.unfelt_at_end}
            found += len(missed)
    assert found
