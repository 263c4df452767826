"""The three promised routes of the simulated board, on the real process."""

import io
import re

import chess
from PIL import Image

from boardctl.config import Config
from boardctl.mock.board import HOME, MockBoard
from boardctl.mock.table import touches_for
from tests.process import RunningBoard
from tests.web.served import until


def test_a_lifted_pawn_lights_its_squares_and_a_move_reaches_the_display(running):
    def lit():
        leds = running.ask("GET", "/api/mock/leds")
        assert len(leds) == 64 and all(re.fullmatch("#[0-9a-f]{6}", led) for led in leds)
        return {name for name, led in zip(chess.SQUARE_NAMES, leds, strict=True) if led != "#000000"}

    def display():
        return Image.open(io.BytesIO(running.ask("GET", "/api/mock/display.png")))

    running.play("d4")
    before = until(lambda: (picture := display()).getbbox() and picture)
    assert before.size == (128, 64)
    running.set_square(chess.E7, False)
    until(lambda: lit() == {"e7", "e6", "e5"})
    running.set_square(chess.E5, True)
    running.until(lambda state: state["moves"] == ["d2d4", "e7e5"])
    until(lambda: display().tobytes() != before.tobytes())


def test_bad_touches_are_refused(serve):
    mock = MockBoard(Config())
    served = serve(mock=mock)
    assert served.ask("PUT", "/api/mock/squares/e9", {"occupied": False}).refuses(404, "a1 to h8")
    assert served.ask("PUT", "/api/mock/squares/e2", {"occupied": 0}).refuses(400, "true or false")
    assert served.ask("PUT", "/api/mock/squares/e2").refuses(400, "occupied: missing")
    assert mock.switches == HOME
    assert served.ask("PUT", "/api/mock/squares/E2", {"occupied": False}).status == 200
    assert mock.switches == HOME ^ chess.BB_E2


def test_a_script_need_not_wait_for_the_start_or_between_touches(tmp_path):
    board, moves = chess.Board(), ["e2e4", "d7d5", "e4d5", "d8d5", "b1c3", "d5a5", "g1f3", "g8f6", "f1c4"]
    with RunningBoard(tmp_path) as running:
        for move in map(chess.Move.from_uci, moves):
            for square, occupied in touches_for(board, move):
                running.set_square(square, occupied)
            board.push(move)
        running.until(lambda state: state["moves"] == moves and state["in_step"])
        running.stop()
    with RunningBoard(tmp_path) as running:
        assert running.state()["moves"] == moves
