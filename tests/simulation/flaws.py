"""One board over many games: its reeds keep their thresholds, and it may have a flaw."""

import random
from dataclasses import dataclass, replace

import chess
import numpy as np

from tests.simulation.builds import Build
from tests.simulation.games import PlayedGame
from tests.simulation.habits import HABITS
from tests.simulation.hands import Hands
from tests.simulation.reeds import Reeds


@dataclass(frozen=True)
class FlawedBoard:
    build: Build
    seed: int  # of its reeds
    square: chess.Square | None = None  # its reeds feel only `share` of the field
    piece: chess.Piece | None = None  # one of this kind has a magnet with only `share` of the strength
    share: float = 1
    thicker: float = 0  # the top, in mm

    def play(self, moves, habits, seed):
        """Pieces of one kind are set up in any order, so the weak one begins on any of their squares."""
        hands = _Hands(self, HABITS[habits], seed)
        for ply, move in enumerate(moves, 1):
            hands.think()
            hands.make(move, notices=True if ply == len(moves) else None)
        return PlayedGame(chess.Board(), tuple(hands.plies), hands.performance())


class _Hands(Hands):
    def __init__(self, board, habits, seed):
        homes = [at for at, piece in chess.Board().piece_map().items() if piece == board.piece]
        self._flawed = _Reeds(board, random.Random(seed).choice(homes) if homes else None)
        super().__init__(habits, board.build, seed)

    def _set_up(self):
        self.reeds = self._flawed
        super()._set_up()


class _Reeds(Reeds):
    def __init__(self, board, home):
        super().__init__(replace(board.build, gap=board.build.gap + board.thicker), random.Random(board.seed))
        self._share, self._home, self._weak = board.share, home, None
        if board.square is not None:
            self._closes[self._of(board.square)] /= board.share
            self._opens[self._of(board.square)] /= board.share

    def stand(self, places):
        self._standing = True
        super().stand(places)
        self._standing = False

    def _fields(self, places, heights, middles):
        """At set-up each row is another magnet. Afterwards the rows follow one magnet along its stroke."""
        fields = super()._fields(places, heights, middles)
        if self._home is None:
            return fields
        if self._standing:
            row = np.argmin(abs(places - self.centre(self._home)))
            fields[row] *= self._share
            self._weak = places[row]
        elif abs(places[0] - self._weak) < 1e-6:
            fields *= self._share
            self._weak = places[-1]
        return fields
