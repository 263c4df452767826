"""Once an ending has stood, nothing but a person changes the stored game."""

import os
import random

import chess
import pytest

from boardctl.archive.ratings import ratings
from boardctl.archive.store import Store
from boardctl.config import Config
from boardctl.game import commands as do
from boardctl.mock.table import Players, touches_for
from boardctl.rules.ending import Reason
from boardctl.rules.squares import OPENING
from boardctl.runtime.session import Session

SEEDS = int(os.environ.get("FINAL_SEEDS", "2"))
OPENED = "e4 e5 Nf3 Nc6 Bc4 Bc5 d3 d6 Nc3 Nf6"
SHUFFLE = " Ng1 Ng8 Nf3 Nf6"
STALEMATE = "e3 a5 Qh5 Ra6 Qxa5 h5 h4 Rah6 Qxc7 f6 Qxd7+ Kf7 Qxb7 Qd3 Qxb8 Qh7 Qxc8 Kg6 Qe6"
# How each is reached: from which position, by which moves, and by what then.
ENDINGS = {
    "fools mate": (Reason.CHECKMATE, "", "f3 e5 g4 Qh4#", ()),
    "mate": (Reason.CHECKMATE, "", "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#", ()),
    "stalemate": (Reason.STALEMATE, "", STALEMATE, ()),
    "dead": (Reason.DEAD_POSITION, "4k3/8/8/8/8/8/3r4/4K1N1 b - - 0 1", "Ke7 Kxd2", ()),
    "fivefold": (Reason.FIVEFOLD, "", OPENED + SHUFFLE * 4, ()),
    "75 moves": (Reason.SEVENTY_FIVE_MOVES, "4k3/8/8/8/8/8/8/R3K3 w - - 148 90", "Ra2 Ke7", ()),
    "threefold": (Reason.THREEFOLD, "", OPENED + SHUFFLE * 2, (do.ClaimDraw(),)),
    "50 moves": (Reason.FIFTY_MOVES, "4k3/8/8/8/8/8/8/R3K3 w - - 98 90", "Ra2 Ke7", (do.ClaimDraw(),)),
    "agreement": (Reason.AGREEMENT, "", OPENED, (do.OfferDraw(True), do.AnswerDraw(True))),
    "resignation": (Reason.RESIGNATION, "", OPENED, (do.Resign(True),)),
    "flag": (Reason.FLAG, "", OPENED, ()),
    "kings": (Reason.KINGS, "", "Nf3 Nf6 g3 g6 Bg2 Bg7 b3 b6 Bb2 Bb7", ()),
}


class Evening(Players):
    """The table and the store, with no chips between."""

    def __init__(self, folder):
        self.folder, self.now, self.closed = folder, 0.0, OPENING
        self.switch_on()

    def switch_on(self):
        self.session = Session(self.now, Config(), self.folder, {"clock": "3+2"}, print, lambda: None)
        self.session.scan(self.now, self.closed)
        self.wait(1000)

    @property
    def view(self):
        return self.session.table.view

    @property
    def switches(self):
        return self.closed

    def set_square(self, square, occupied):
        self.closed = self.closed & ~(1 << square) | occupied << square
        if self.session:
            self.session.scan(self.now, self.closed)

    def wait(self, ms):
        self.now += ms
        if self.session:
            self.session.advance(self.now)
            self.session.save()

    def send(self, command):
        self.session.handle(self.now, command)

    def stored(self):
        self.session.flush()
        return [game.record for game in Store(self.folder).all()]

    def toy(self, rng, game):
        """Go to a position near the end, make a legal move, or shift any piece."""
        gap, kind = rng.choice([150, 600, 2500]), rng.random()
        if kind < 0.4:
            wanted = game.board(max(2, len(game.moves) - rng.randint(0, 3))).occupied
            touches = [
                (square, bool(wanted >> square & 1)) for square in chess.SquareSet(wanted ^ self.closed)
            ]
            rng.shuffle(touches)
        elif kind < 0.7 and self.session and (moves := list(self.view.board.legal_moves)):
            touches = touches_for(self.view.board, rng.choice(moves))
        else:
            full, empty = chess.SquareSet(self.closed), ~chess.SquareSet(self.closed)
            touches = [(rng.choice(list(full)), False)] * (len(full) > 2) + [(rng.choice(list(empty)), True)]
        for square, occupied in touches:
            self.set_square(square, occupied)
            self.wait(gap)
        self.wait(rng.choice([0, 1000, 7000]))


@pytest.mark.parametrize("seed", range(SEEDS))
@pytest.mark.parametrize("name", ENDINGS)
def test_no_mix_of_edges_outages_and_restarts_changes_a_finished_game(tmp_path, name, seed):
    reason, fen, moves, commands = ENDINGS[name]
    rng, evening = random.Random(f"{name} {seed}"), Evening(tmp_path)
    if fen:
        evening.send(do.NewGame(fen))
        evening.set_up()
    evening.send(do.NamePlayers("Ann", "Ben"))
    evening.play(moves, think=3000)
    for command in commands:
        evening.send(command)
    if reason is Reason.KINGS:
        evening.touch("-e1 -e8 +e4 +d5")
    evening.wait(300_000 if reason is Reason.FLAG else 6000)
    (ended,), rated = evening.stored(), ratings(Store(tmp_path))
    assert ended.reason is reason
    plies = len(ended.moves)

    def check():
        game, *others = evening.stored()
        assert others == []
        went_on = len(game.moves) > plies and game.moves[:plies] == ended.moves
        if went_on and reason is Reason.DEAD_POSITION:
            assert (game.times[:plies], game.result) == (ended.times, ended.result)
        elif not (went_on and reason is Reason.KINGS):
            assert (game.moves, game.times, game.result) == (ended.moves, ended.times, ended.result)
            assert ratings(Store(tmp_path)) == rated
        return not (went_on and reason is Reason.KINGS)

    try:
        for _ in range(8):
            trouble = rng.choice(["", "", "", "outage", "restart"])
            if trouble == "outage":
                evening.send(do.Fault("switches", "No answer", blinding=True))
            elif trouble == "restart":
                evening.session.close()
                evening.session = None
            evening.toy(rng, ended)
            if trouble == "outage":
                evening.send(do.Fault("switches"))
                evening.session.scan(evening.now, evening.closed)
            elif trouble == "restart":
                evening.switch_on()
            evening.wait(rng.choice([100, 6000]))
            if not check():
                return  # the kings went back and play went on
        evening.arrange()
        evening.wait(10_000)
        check()
    finally:
        evening.session.close()
