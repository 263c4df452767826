import itertools
from dataclasses import replace

import chess
import pytest
from click.testing import CliRunner

from boardctl import service
from boardctl.basics import Button
from boardctl.cli import doctor, main
from boardctl.config import Config, Display, I2c
from boardctl.diagnostics.access import PartAccess
from boardctl.diagnostics.doctor import examine
from boardctl.diagnostics.findings import Status
from boardctl.diagnostics.watch import Watch
from boardctl.mock.access import MockAccess
from boardctl.mock.board import MockBoard
from boardctl.mock.faults import MockFault
from tests.devices.builds import any_build, by_quadrants, by_ranks

QUADRANT = "TCA9555 at 0x20 on channel 1 (e1-h4)"
NAMED = {
    MockFault.NACK: (1, f"{QUADRANT} does not answer"),
    MockFault.UNPLUGGED: (1, f"{QUADRANT} does not answer"),
    MockFault.BROWN_OUT: (1, f"{QUADRANT} keeps resetting"),
    MockFault.LOCKED_UP: (1, f"{QUADRANT} keeps resetting or has locked up"),
    MockFault.COMMON_OFF: (1, f"none is closed on the {QUADRANT}"),
    MockFault.TIMEOUT: (1, "I2C bus         is stuck"),
    MockFault.SDA_SHORTED: (1, f"is stuck whenever the {QUADRANT} is selected"),
    MockFault.STUCK_BUS: (0, "was stuck, and works again after a reset"),
    MockFault.MUX_RESET: (1, "TCA9548A at 0x70 keeps resetting"),
    MockFault.MUX_GONE: (1, "TCA9548A at 0x70 does not answer"),
    MockFault.DISPLAY_GONE: (0, "SSD1306 at 0x3c does not answer"),
    MockFault.LEDS_UNPLUGGED: (0, "LED controller  not found"),
    MockFault.LEDS_REBOOT: (0, "LED controller  reboots"),
    MockFault.LEDS_NOISE: (0, "LED controller  sends only noise"),
}


def complaints(board, config=None, access=MockAccess):
    findings = examine(access(board), config or board.config)
    found = [each for each in findings if each.status in (Status.WARNING, Status.FAILED)]
    assert all(each.remedy for each in found)
    return [f"{each.status.value} {each.part} {each.text}. {each.remedy}" for each in found]


@pytest.fixture
def board(monkeypatch):
    """The one that `doctor --mock` examines."""
    board = MockBoard(Config())
    monkeypatch.setattr(doctor, "_access", lambda *_: MockAccess(board))
    return board


def test_a_sound_board_passes_without_troubling_the_service(monkeypatch, tmp_path):
    monkeypatch.setattr(service, "borrow_hardware", None)
    result = CliRunner().invoke(main, ["doctor", "--mock", "--data-dir", str(tmp_path / "new")])
    assert result.exit_code == 0
    assert {line.split()[0] for line in result.output.splitlines()[1:-2]} == {"ok"}
    assert "firmware 1.0" in result.output
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("fault", NAMED)
def test_each_fault_is_named_alone_with_a_remedy(board, fault):
    board.inject(fault, chip=1)
    result = CliRunner().invoke(main, ["doctor", "--mock"])
    lines = result.output.splitlines()
    [(line, remedy)] = [
        pair for pair in itertools.pairwise(lines) if pair[0].startswith(("FAILED", "warning"))
    ]
    assert result.exit_code == NAMED[fault][0]
    assert NAMED[fault][1] in line
    assert remedy.startswith(" ")


def test_a_broken_switch_is_named_by_square_chip_and_pin(board):
    board.break_switch(chess.F4, "stuck")
    board.break_switch(chess.B8, "dead")
    stuck, dead = complaints(board)
    assert "f4, on pin P15 of the TCA9555 at 0x20 on channel 1, is closed: stuck" in stuck
    assert "b8, on pin P15 of the TCA9555 at 0x20 on channel 2, is open: dead" in dead
    board.set_switches(0)
    assert complaints(board) == [stuck]


def test_a_game_in_progress_is_not_taken_for_broken_switches(board):
    board.set_switches(chess.Board("r4rk1/1pp2ppp/p1np1n2/2b1p3/2B1P3/P1NP1N2/1PP2PPP/R4RK1 w").occupied)
    assert not complaints(board)


def test_chatter_and_a_loose_contact_are_noticed(board):
    class Shaky(MockAccess):
        turns = itertools.count()

        def sleep(self, ms):
            super().sleep(ms)
            turn = next(self.turns)
            board.set_square(chess.A2, turn % 7 > 0)
            board.inject(MockFault.NACK, chip=3) if turn == 50 else board.clear()

    contact, chatter = complaints(board, access=Shaky)
    assert "channel 3 (e5-h8) failed 1 of 100 scans" in contact
    assert "a2, on pin P04 of the TCA9555 at 0x20 on channel 0, chatters" in chatter


@pytest.mark.parametrize(
    ("built", "expected"),
    [
        (by_quadrants("MCP23017"), "is really a MCP23017"),
        (Config(i2c=I2c(mux=0x74)), "One answers at 0x74"),
        (by_ranks("PCF8575"), "The expanders answer without one"),
        (Config(display=Display(address=0x3D, channel=4)), "One answers at 0x3d on channel 4"),
        (Config(closed="high"), 'Set closed = "high"'),
        (
            Config(expanders=(*Config().expanders[:3], replace(Config().expanders[3], channel=7))),
            "A chip answers at 0x20 on channel 7",
        ),
    ],
)
def test_a_board_that_is_not_as_its_config_says(built, expected):
    board = MockBoard(built)
    board.set_switches(0)
    assert expected in complaints(board, Config())[0]


@pytest.mark.parametrize("seed", range(6))
def test_any_sound_build_passes(seed):
    assert not [line for line in complaints(MockBoard(any_build(seed))) if "GPA7" not in line]


def test_a_locked_up_chip_that_has_no_registers_is_named():
    board = MockBoard(by_ranks("PCF8575"))
    board.inject(MockFault.LOCKED_UP, chip=1)
    [line] = complaints(board)
    assert "all are closed on the PCF8575 at 0x21 (a3-h4)" in line


def test_no_quadrant_is_blamed_for_a_stuck_bus_that_a_reset_does_not_free():
    board = MockBoard(Config(i2c=I2c(mux_reset=None)))
    board.inject(MockFault.SDA_SHORTED, chip=1)
    [line] = complaints(board)
    assert line.startswith("FAILED I2C bus is stuck. ")


def test_lesser_ills():
    board = MockBoard(by_ranks("MCP23017", ignore=chess.BB_E4), hertz=100_000)
    board.hold(Button.DOWN, True)
    board.led_controller.firmware = replace(board.led_controller.firmware, protocol=9, major=7)
    expected = "GPA7", "runs at 100 kHz", "playing without e4", "firmware 7.0", "down, on GPIO 13, is held"
    for line, words in zip(complaints(board), expected, strict=True):
        assert line.startswith("warning") and words in line


def test_a_computer_that_is_no_pi(tmp_path):
    class Desktop(PartAccess):
        def pin_factory(self, config):
            raise ImportError

    config = replace(Config(), leds=replace(Config().leds, port=str(tmp_path / "tty")))
    bus, leds, buttons, buzzer = complaints(None, config, lambda _: Desktop(tmp_path))
    assert bus.startswith("FAILED") and "raspi-config" in bus and "--mock" in bus
    assert "tty not found" in leds
    assert "needs a Raspberry Pi" in buttons and "python3-lgpio" in buzzer


def test_a_data_folder_that_cannot_keep_games(tmp_path):
    (tmp_path / "games.db").write_text("not a database" * 100)
    [damaged], [file] = doctor.check_data_dir(tmp_path), doctor.check_data_dir(tmp_path / "games.db" / "x")
    assert (damaged.status, file.status) == (Status.WARNING, Status.WARNING)
    assert "damaged" in damaged.text and "is not a folder" in file.text
    assert (tmp_path / "games.db").read_text() == "not a database" * 100


def test_watching_a_half_built_board(board):
    board.set_switches(0)
    for chip in 1, 2, 3:
        board.inject(MockFault.UNPLUGGED, chip)
    access = MockAccess(board)
    watch = Watch(access, Config())
    assert len(watch.step()) == 3
    board.set_square(chess.B2, True)
    board.press(Button.OK)
    assert watch.step() == ["b2 closed: pin P05 of the TCA9555 at 0x20 on channel 0", "Button ok pressed"]
    for _ in range(5):
        access.sleep(10)
        watch.step()
    assert watch.unseen.bit_count() == 48
    assert [square for square, colour in enumerate(board.leds) if any(colour)] == [chess.B2]
    assert not watch.chatter


def test_watch_counts_chatter_and_not_moves(board, monkeypatch):
    touches = {100: (chess.E2, False), 300: (chess.E4, True), 302: (chess.E4, False), 304: (chess.E4, True)}
    turns, sleep = itertools.count(), MockAccess.sleep

    def fidget(access, ms):
        sleep(access, ms)
        if (turn := next(turns)) in touches:
            board.set_square(*touches[turn])
        if turn == 400:
            raise KeyboardInterrupt

    monkeypatch.setattr(MockAccess, "sleep", fidget)
    result = CliRunner().invoke(main, ["doctor", "--mock", "--watch"])
    assert result.exit_code == 0
    assert "e2 opened" in result.output
    assert result.output.endswith("\n\ne4 chattered 2 times: pin P14 of the TCA9555 at 0x20 on channel 1\n")
