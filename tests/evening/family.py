"""The rig as a family has it: pieces, four buttons, and a display to read."""

import os
from contextlib import suppress
from pathlib import Path

import chess

from boardctl.archive.store import Store
from boardctl.feedback.display.draw import draw
from boardctl.game.replay import replay
from boardctl.game.trace import parse_trace
from boardctl.mock.rig import Rig
from boardctl.mock.table import touches_for
from tests.coach.company import CoachedRig
from tests.feedback.face import Face

PATIENCE_S = 30
SCHOLARS_MATE = "e4 e5 Bc4 Nc6 Qh5 Nf6 Qxf7#"
ITALIAN = "e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6 d4 exd4"


class AtTheBoard:
    words, keys, rows, choose = Face.words, Face.keys, Face.rows, Face.choose

    @property
    def layout(self):
        return self.app._layout

    @property
    def names(self):
        return self.view.record.white, self.view.record.black

    def close(self):
        """Once, however often it is asked."""
        if not getattr(self, "closed", False):
            self.closed = True
            super().close()

    def look(self, name, *words):
        """The display says all that. With PICTURES set to a folder, it is also drawn there."""
        with suppress(TimeoutError):  # ratings and past games come from another thread
            self.wait_for(lambda view: all(each in self.words for each in words), seconds=PATIENCE_S)
        assert [each for each in words if each not in self.words] == [], self.words
        if folder := os.environ.get("PICTURES"):
            draw(self.layout).save(Path(folder) / f"{name}.png")

    def spell(self, side, name):
        self.choose("Menu", "Players", side, "New name", *name, "Done", "Back", "Back")

    def sit_down(self, white="Ann", black="Ben"):
        self.spell("White", white)
        self.spell("Black", black)

    def play_from_far_side(self, moves):
        first, *rest = moves.split()
        for square, occupied in touches_for(chess.Board(), chess.Board().parse_san(first)):
            self.set_square(63 - square, occupied)
            self.wait(700)
        self.play(" ".join(rest))

    def put_away(self):
        """Every piece that has moved goes in the box, and all are set up again."""
        self.wait(5000)
        self.arrange(self.switches & chess.BB_BACKRANKS & ~chess.BB_FILE_E & ~chess.BB_FILE_D)
        self.arrange()

    def stored(self, data_dir):
        self.app.flush()
        return [game.record for game in Store(data_dir).all()]


class Family(AtTheBoard, Rig):
    pass


class CoachedFamily(AtTheBoard, CoachedRig):
    pass


def replayed(data_dir, key):
    path = Store(data_dir).trace_path(key)
    return replay(parse_trace(path.read_text(), path.name)).games
