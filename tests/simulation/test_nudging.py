"""The players of bench_nudges act on what the board shows, and on nothing else."""

from dataclasses import replace

import chess

from boardctl.feedback.display.layout import Card, Layout
from boardctl.feedback.palette import AMBER, OFF
from tests.simulation.builds import BUILDS
from tests.simulation.games import lines
from tests.simulation.habits import HABITS
from tests.simulation.nudging import MOST_TRIES, NudgingPlayers


def shown(players, body, lit=()):
    """From now on the board shows only this."""
    frame = tuple(AMBER if square in lit else OFF for square in chess.SQUARES)
    players.table.output = replace(players.table.output, layout=Layout(body), frame=frame)
    players.table.render = lambda: None
    players.table._render_at = None


def test_they_never_nudge_unasked():
    players = NudgingPlayers(HABITS["club"], BUILDS["weak"], 1)
    shown(players, None)
    players.play(lines([1])[0][:30])
    assert any(ply.unfelt_at_end for ply in players.hands.plies)
    assert (players.requests, players.nudges) == (0, 0)


def test_they_lift_the_piece_on_a_lit_square_though_another_has_moved_since():
    players = NudgingPlayers(HABITS["club"], BUILDS["faultless"], 1)
    for uci in "g1f3", "b8c6":
        players.make(chess.Move.from_uci(uci))
    shown(players, Card("Centre the knight", "Lift it and put it down."), [chess.F3, chess.H3])
    before = len(players.hands.touches)
    players.watch(10_000)
    assert {square for _, square, _ in players.hands.touches[before:]} == {chess.F3}
    assert (players.requests, players.nudges) == (1, MOST_TRIES)
