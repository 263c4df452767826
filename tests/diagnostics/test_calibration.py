import contextlib
import os
import queue
from dataclasses import replace
from functools import partial
from pathlib import Path

import chess
import pytest
from click.testing import CliRunner

from boardctl import service
from boardctl.basics import Button, UserError
from boardctl.cli import calibrate as command
from boardctl.cli import main
from boardctl.config import Config, Display, Expander, Leds, default_text, load_config, parse_config
from boardctl.config.save import save_wiring
from boardctl.config.source import comments
from boardctl.diagnostics import access
from boardctl.diagnostics.calibration import PromptKind, calibrate
from boardctl.diagnostics.mapping import DWELL_MS
from boardctl.mock.access import MockAccess, MockBuilder
from boardctl.mock.board import HOME, MockBoard
from boardctl.mock.faults import MockFault
from boardctl.mock.rig import Rig
from tests.devices.builds import any_build, by_ranks

SCRAMBLED = replace(by_ranks("TCA9555"), leds=any_build(0).leds)
GAME = "e4 d5 exd5 Nf6 Bb5+ c6 dxc6 Qb6 Nf3 Qxb5 Nc3 Nxc6"


class Clumsy(MockBuilder):
    """Does something else the first time that each of some questions is asked."""

    def __init__(self, board, blunders=None):
        self.said, self.board, self.blunders = [], board, blunders or {}
        super().__init__(board, self.said.append)

    def respond(self, question):
        self.question = question
        self.blunders.pop((question.stage, question.number), lambda _: self.obey())(self)

    def obey(self):
        super().respond(self.question)

    def put(self, *squares):
        self.board.set_switches(int(chess.SquareSet(squares)))

    def heard(self, words):
        return sum(words in line for line in self.said)


def learn(board, blunders=None, notes=None, config=None):
    builder = Clumsy(board, blunders)
    learnt = calibrate(MockAccess(board), config or Config(), builder, notes)
    assert not builder.blunders
    return learnt, builder


def essence(config):
    chips = {
        (each.channel, each.address, each.chip.replace("PCA", "TCA"), each.squares)
        for each in config.expanders
    }
    return chips, config.i2c, config.closed, config.leds, config.display, config.ignore


def interrupt(builder):
    raise KeyboardInterrupt


@pytest.mark.parametrize("seed", range(50))
def test_any_wiring_is_recovered_and_then_plays(seed, tmp_path):
    built = any_build(seed)
    board = MockBoard(built)
    save_wiring(tmp_path / "config.toml", default_text(), learn(board)[0])
    saved = load_config(tmp_path / "config.toml")
    assert essence(saved) == essence(built)
    board.set_switches(HOME)
    hardware = board.simulated_hardware
    board.simulated_hardware = partial(hardware, saved)
    with Rig(tmp_path, saved, board) as rig:
        rig.play(GAME)
        assert rig.moves == GAME
        rig.touch("-a2")
        assert {chess.A3, chess.A4} <= {square for square, colour in enumerate(board.leds) if any(colour)}
        assert not rig.view.faults


SLIPS = {
    "onto a square already done": {(PromptKind.SQUARE, chess.E2): lambda hand: hand.put(chess.E1)},
    "onto the next square": {(PromptKind.SQUARE, chess.C1): lambda hand: hand.put(chess.D1)},
    "onto a far square": {(PromptKind.SQUARE, chess.C1): lambda hand: hand.put(chess.C7)},
    "between two squares": {(PromptKind.SQUARE, chess.C1): lambda hand: hand.put(chess.C1, chess.D1)},
    "at the very last": {(PromptKind.SQUARE, chess.A8): lambda hand: hand.put(chess.B8)},
    "beside the lit square": {(PromptKind.LED, 5): lambda hand: hand.put(SCRAMBLED.leds.order[40])},
    "called dead too soon": {(PromptKind.SQUARE, chess.D4): lambda hand: hand.type_line("\n")},
    "seen, and taken back": {
        (PromptKind.SQUARE, chess.C1): lambda hand: hand.put(chess.C7),
        (PromptKind.SQUARE, chess.D1): lambda hand: hand.board.press(Button.BACK),
    },
    "a start afresh": {(PromptKind.LED, 3): lambda hand: hand.type_line("R\n")},
    "a stray key": {(PromptKind.SQUARE, chess.D1): lambda hand: hand.type_line("xyzzy")},
    "a slide over another square": {
        (PromptKind.SQUARE, chess.C1): lambda hand: (
            hand.put(chess.C2),
            hand.later(DWELL_MS / 2, hand.put),
            hand.later(DWELL_MS, hand.obey),
        )
    },
    "a cable knocked out": {
        (PromptKind.SQUARE, chess.C1): lambda hand: (
            hand.board.inject(MockFault.UNPLUGGED),
            hand.obey(),
            hand.later(1500, hand.board.clear),
        )
    },
}


@pytest.mark.parametrize("slip", SLIPS)
def test_a_slip_does_no_harm(slip):
    assert essence(learn(MockBoard(SCRAMBLED), dict(SLIPS[slip]))[0]) == essence(SCRAMBLED)


@pytest.mark.parametrize("fault", ["dead", "stuck"])
def test_one_broken_square_keeps_its_pin_and_play_goes_on_without_it(fault, tmp_path):
    board = MockBoard(SCRAMBLED)
    board.break_switch(chess.E4, fault)
    learnt, _ = learn(board)
    assert essence(learnt) == essence(replace(SCRAMBLED, ignore=chess.BB_E4))
    board.set_switches(HOME)
    board.simulated_hardware = partial(board.simulated_hardware, learnt)
    with Rig(tmp_path, learnt, board) as rig:
        rig.play("d4 d5 Nf3")
        assert rig.moves == "d4 d5 Nf3"


def test_several_dead_squares_and_a_dark_led():
    board = MockBoard(SCRAMBLED)
    for square in chess.A1, chess.E4, chess.H7:
        board.break_switch(square, "dead")
    learnt, _ = learn(board, {(PromptKind.LED, 9): lambda hand: hand.board.press(Button.OK)})
    assert learnt.ignore == chess.BB_A1 | chess.BB_E4 | chess.BB_H7
    assert learnt.leds == SCRAMBLED.leds
    assert learnt.expanders[0].squares[:2] == (None, chess.B1)


def test_a_board_that_is_mostly_dead_is_not_saved_and_can_be_tried_again(tmp_path):
    board = MockBoard(SCRAMBLED)
    board.set_switches(0)
    board.inject(MockFault.COMMON_OFF, chip=1)
    with pytest.raises(UserError, match="more than 8 squares are dead"):
        learn(board, notes=tmp_path / "notes")
    board.clear()
    assert essence(learn(board, notes=tmp_path / "notes")[0]) == essence(SCRAMBLED)


def test_a_missing_quadrant_is_reported_before_any_work():
    board = MockBoard(Config())
    board.inject(MockFault.UNPLUGGED, chip=2)
    with pytest.raises(UserError, match="found 3 of the 4 expanders"):
        learn(board)


@pytest.mark.parametrize("built", [Config(), SCRAMBLED])
def test_a_low_data_line_is_not_taken_for_a_chip_at_every_address(built):
    board = MockBoard(built)
    board.inject(MockFault.SDA_SHORTED, chip=2)
    with pytest.raises(UserError, match="the I2C bus is stuck"):
        learn(board)


def test_five_mcp23017s_through_the_real_access(monkeypatch, caplog):
    squares = iter(range(64))
    pins = [tuple(None if pin % 8 == 7 else next(squares, None) for pin in range(16)) for _ in range(5)]
    chips = tuple(Expander("MCP23017", None, 0x20 + n, each) for n, each in enumerate(pins))
    board = MockBoard(replace(SCRAMBLED, expanders=chips))
    monkeypatch.setattr(access.Pi, "open_bus", lambda pi, config: board.bus(board.simulate()))
    monkeypatch.setattr(access, "RealtimeHardware", lambda config, *_: board.simulated_hardware(config))
    assert calibrate(access.PartAccess(), Config(), Clumsy(board), None).expanders == chips
    assert not caplog.records


def test_leds_that_the_config_leaves_out_are_not_passed_over_in_silence():
    _, builder = learn(MockBoard(Config()), config=Config(leds=Leds(enabled=False)))
    assert builder.heard("set enabled = true under [leds]")


def test_parts_that_are_not_fitted_are_switched_off():
    learnt, builder = learn(MockBoard(Config(leds=Leds(enabled=False), display=Display(enabled=False))))
    assert not learnt.leds.enabled and not learnt.display.enabled
    assert not builder.heard("lit square")


@pytest.mark.parametrize("notes", [b"", b"[1, 2", b"[[], [[0, 1]], []]", b"null", b"\xff"])
def test_damaged_notes_are_passed_over(notes, tmp_path):
    (tmp_path / "notes").write_bytes(notes)
    with pytest.raises(KeyboardInterrupt):
        learn(MockBoard(SCRAMBLED), {(PromptKind.SQUARE, chess.A1): interrupt}, tmp_path / "notes")


def test_the_notes_that_a_release_has_left_are_gone_on_from(tmp_path):
    sample = Path(__file__).parents[1] / "archive/samples/calibrating"
    (notes := tmp_path / "notes").write_bytes(sample.read_bytes())
    learnt, builder = learn(MockBoard(SCRAMBLED), notes=notes)
    assert (builder.heard("put the piece on"), builder.heard("lit square")) == (0, 54)
    assert essence(learnt) == essence(SCRAMBLED)


def test_the_command_borrows_the_board_and_goes_on_after_ctrl_c(tmp_path, monkeypatch):
    board, path, loans = MockBoard(SCRAMBLED), tmp_path / "config.toml", []
    path.write_text(default_text())

    @contextlib.contextmanager
    def borrow():
        try:
            yield
        finally:
            loans.append(load_config(path).leds.order)

    monkeypatch.setattr(service, "borrow_hardware", borrow)
    monkeypatch.setattr(access, "PartAccess", lambda: MockAccess(board))
    first, second = Clumsy(board, {(PromptKind.LED, 10): interrupt}), Clumsy(board)
    monkeypatch.setattr(command, "Keyboard", iter([first, second]).__next__)
    assert CliRunner().invoke(main, ["calibrate", "--config", str(path)]).exit_code == 130
    assert path.read_text() == default_text()
    assert CliRunner().invoke(main, ["calibrate", "--config", str(path)]).exit_code == 0
    assert (second.heard("put the piece on"), second.heard("lit square")) == (0, 54)
    assert essence(load_config(path)) == essence(SCRAMBLED)
    assert comments(path.read_text()) == comments(default_text())
    assert loans == [Config().leds.order, SCRAMBLED.leds.order]
    assert sorted(os.listdir(tmp_path)) == ["config.toml", "config.toml.bak"]


def test_a_mock_calibration_saves_only_to_a_file_that_it_is_given(tmp_path, monkeypatch):
    path, text = tmp_path / "config.toml", "# Mine.\n[i2c]\nmux = false  # none\n"
    path.write_text(text)
    monkeypatch.setenv("BOARDCTL_CONFIG", str(path))
    assert "Nothing was saved" in CliRunner().invoke(main, ["calibrate", "--mock"]).output
    assert path.read_text() == text
    assert "Saved" in CliRunner().invoke(main, ["calibrate", "--mock", "--config", str(path)]).output
    assert path.read_text().startswith(text)
    assert [chip.address for chip in parse_config(path.read_text()).expanders] == [0x20, 0x21, 0x22, 0x23]


def test_the_keyboard_passes_lines_on():
    (ours, theirs), lines = os.pipe(), queue.SimpleQueue()
    command.Keyboard(ours).attend(None, lines.put)
    os.write(theirs, b"\nb\n")
    assert [lines.get(timeout=60), lines.get(timeout=60)] == ["\n", "b\n"]
    os.close(theirs)
