"""Whole games by hands that never look at the board: the trace, and the truth behind it."""

import functools
import itertools
import random
from dataclasses import dataclass
from pathlib import Path

import chess

from boardctl.basics import UserError
from boardctl.mock.hands import Performance
from boardctl.mock.hands_score import invent_game, trace_of
from boardctl.pgn.parse import Problem, read_games
from tests.simulation.builds import BUILDS
from tests.simulation.habits import HABITS
from tests.simulation.hands import Hands
from tests.simulation.truth import TruePly

PLIES = (40, 120)
MOST_READ = 2000  # games of a PGN file


@dataclass(frozen=True)
class PlayedGame:
    start: chess.Board
    plies: tuple[TruePly, ...]
    performance: Performance

    @property
    def moves(self):
        return tuple(ply.move for ply in self.plies)

    @property
    def trace(self):
        return trace_of(self.start, self.performance)

    @property
    def unfelt_at_start(self):
        return self.start.occupied & ~self.performance.switches


def play(moves, habits, build, seed, start=None):
    """`habits` and `build` may be names. The players wait for the last move to show, so it ends felt."""
    start, moves = start or chess.Board(), list(moves)
    hands = Hands(HABITS.get(habits, habits), BUILDS.get(build, build), seed, start)
    for ply, move in enumerate(moves, 1):
        hands.think()
        hands.make(move, notices=True if ply == len(moves) else None)
    return PlayedGame(start, tuple(hands.plies), hands.performance())


def lines(seeds, pgn=None):
    """For each seed, the moves of a game from the usual start: invented, or picked from a PGN file."""
    if pgn is None:
        return [invent_game(chess.Board(), random.Random(seed).randint(*PLIES), seed) for seed in seeds]
    games = _usual_games(pgn)
    return [games[seed % len(games)] for seed in seeds]


@functools.cache
def _usual_games(pgn):
    with Path(pgn).open("rb") as file:
        records = (found.record for found in read_games(file) if not isinstance(found, Problem))
        usual = (one for one in records if one.fen == chess.STARTING_FEN and one.moves and not one.illegal)
        games = [list(one.moves) for one in itertools.islice(usual, MOST_READ)]
    if not games:
        raise UserError(f"{pgn} has no game from the usual start")
    return games
