"""The scanner's real process, in real time."""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import closing
from pathlib import Path

import chess
import pytest

from boardctl.basics import Button, UserError
from boardctl.config import Config
from boardctl.devices import i2c, realtime
from boardctl.devices.hardware import Pressed, Scanned, Trouble
from boardctl.devices.pi import Pi, anything_answers
from boardctl.mock.board import HOME, MockBoard, MockFault
from boardctl.mock.simulation import SimulatedTime
from tests.devices.builds import EXAMPLES
from tests.devices.test_outputs import PICTURE

PATIENCE_S = 60


class Live:
    def __init__(self, config=None):
        self.board = MockBoard(config or Config())
        self.hardware = self.board.open_hardware()
        self.events = []

    def until(self, happened):
        deadline = time.monotonic() + PATIENCE_S
        while not happened():
            assert time.monotonic() < deadline, self.events
            self.events += self.hardware.wait(self.hardware.now() + 20)

    def expect(self, kind, **fields):
        def found():
            while self.events:
                event = self.events.pop(0)
                if isinstance(event, kind) and all(getattr(event, name) == fields[name] for name in fields):
                    return True
            return False

        self.until(found)


@pytest.fixture
def running():
    running = Live()
    with closing(running.hardware):
        running.expect(Scanned, switches=HOME)
        yield running


def alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def test_everything_passes_between_the_processes(running):
    board, hardware = running.board, running.hardware
    threading.Thread(target=board.set_square, args=(chess.E2, False)).start()
    running.expect(Scanned, switches=HOME ^ chess.BB_E2)
    threading.Thread(target=board.press, args=(Button.UP,)).start()
    running.expect(Pressed, button=Button.UP)
    hardware.show_picture(PICTURE)
    hardware.show_lights(((1, 2, 3),) * 64)
    running.until(lambda: board.display.tobytes() == PICTURE.tobytes() and board.leds[0] == (1, 2, 3))
    assert hardware.scanning()
    assert board.take_scans()
    hardware.close()
    assert not alive(hardware.scanner_pid)
    assert not board.display.getbbox()


def test_faults_come_and_go_in_real_time(running):
    running.board.inject(MockFault.UNPLUGGED, chip=2)
    running.expect(Trouble, text="Switches a5-d8: TCA9555 at 0x20 on channel 2 does not answer")
    running.board.clear()
    running.expect(Scanned, switches=HOME)
    running.board.inject(MockFault.STUCK_BUS)
    running.expect(Trouble, text="Switches: the I2C bus is stuck")
    running.expect(Scanned, switches=HOME)


@pytest.mark.parametrize("fate", [signal.SIGKILL, signal.SIGSTOP])
def test_a_scanner_that_dies_or_hangs_is_replaced(running, fate, monkeypatch):
    monkeypatch.setattr(realtime, "SILENCE_MS", 2000)
    running.hardware.show_picture(PICTURE)
    first = running.hardware.scanner_pid
    os.kill(first, fate)
    running.until(lambda: running.events)
    lost = running.events[0]
    assert (lost.text, lost.blinding) == ("Switches: the scanner has stopped", True)
    assert (lost.late_ms >= 2000) == (fate == signal.SIGSTOP)
    running.expect(Trouble, part="switches", text="")
    running.expect(Scanned, switches=HOME)
    running.until(lambda: running.board.display.tobytes() == PICTURE.tobytes())
    assert not alive(first)


@pytest.mark.parametrize("name", ["matrix", "serial", "spi-leds", "ht16k33"])
def test_other_builds_run_in_the_scanners_process(name):
    running = Live(EXAMPLES[name])
    with closing(running.hardware):
        running.expect(Scanned, switches=HOME)
        running.board.set_square(chess.E2, False)
        running.expect(Scanned, switches=HOME ^ chess.BB_E2)
        running.hardware.show_lights(((0, 0, 9),) * 64)
        running.until(lambda: all(map(any, running.board.leds)))


NOT_NEEDED_TO_PLAY = (
    *("PIL", "luma", "gpiozero", "aiohttp", "asyncio", "ssl", "hashlib", "statistics", "importlib.metadata"),
    *("chess.pgn", "chess.engine", "boardctl.pgn.parse", "boardctl.diagnostics"),
    *("boardctl.coach", "boardctl.web", "boardctl.lichess", "boardctl.dgt", "boardctl.speech"),
)


def test_play_begins_before_slow_modules_are_loaded_and_moves_made_meanwhile_are_read(tmp_path):
    program = """
import pathlib, sys, time
from boardctl.runtime.head_start import start_scanning
early = start_scanning(["--mock", "--data-dir=" + sys.argv[1]])
world, closed = early.mock_ports.world, early.mock_ports.world.closed
for square in None, 12, 28, 52, 36:  # e4 e5
    if square:
        closed ^= 1 << square
        early.mock_ports.set_closed(closed, 0)
    scans = world.scan_count
    while world.scan_count < scans + 100:
        time.sleep(0.01)
assert "chess" not in sys.modules
import boardctl.cli.run
from boardctl.config import Config, Web
from boardctl.runtime.assembly import assemble
loaded = []
playing = lambda app: loaded.extend(name for name in sys.argv[2:] if name in sys.modules)
config, folder = Config(web=Web(enabled=False)), pathlib.Path(sys.argv[1])
with assemble(config, folder, {}, mock=True, head_start=early, on_playing=playing) as running:
    while len(running.app.view.sans) < 2:
        running.app.turn(running.app.hardware.now() + 100)
    print(*running.app.view.sans, running.app.hardware.scanner_pid == early.scanner.pid, loaded)
"""
    command = [sys.executable, "-c", program, tmp_path, *NOT_NEEDED_TO_PLAY]
    done = subprocess.run(command, capture_output=True, timeout=PATIENCE_S)
    assert done.stdout == b"e4 e5 True []\n", done.stderr


def test_an_interrupt_ends_the_next_wait(running):
    until = running.hardware.now() + PATIENCE_S * 1000
    running.hardware.interrupt()
    running.hardware.wait(until)
    assert running.hardware.now() < until


def test_the_scanner_dies_with_a_killed_parent_and_the_pieces_stay(tmp_path):
    program = """
import os, pathlib, sys
from boardctl.config import Config
from boardctl.mock.board import MockBoard
board = MockBoard(Config(), keep=pathlib.Path(sys.argv[1]))
bench = board.open_hardware()
while not bench.scanning():
    bench.wait(bench.now() + 20)
board.set_square(0, False)
print(bench.scanner_pid, flush=True)
os.kill(os.getpid(), 9)
"""
    command = [sys.executable, "-c", program, tmp_path / "wood"]
    pid = int(subprocess.run(command, stdout=subprocess.PIPE, timeout=PATIENCE_S).stdout)
    deadline = time.monotonic() + PATIENCE_S
    while alive(pid):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    assert MockBoard(Config(), keep=tmp_path / "wood").switches == HOME ^ 1


def test_the_scanner_loads_nothing_heavy():
    modules = "boardctl.runtime.head_start, boardctl.devices.pi, boardctl.mock.ports, boardctl.mock.sensors"
    program = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "smbus2" in loaded
    assert not {"chess", "click", "PIL", "luma", "gpiozero", "serial"} & set(loaded)


def test_with_no_bus_it_says_what_to_do(tmp_path):
    with pytest.raises(UserError, match=r"dev/i2c-1: no I2C bus here; .*raspi-config.*--mock"):
        Pi(tmp_path).require_board(Config())


def test_a_bus_has_one_owner(tmp_path, monkeypatch):
    monkeypatch.setattr(i2c.SMBus, "_get_funcs", lambda bus: 0)  # a plain file stands in for the device
    (tmp_path / "dev").mkdir()
    (tmp_path / "dev/i2c-1").touch()
    pi = Pi(tmp_path, patience_s=0)
    with closing(pi.open_bus(Config())), pytest.raises(UserError, match="another boardctl"):
        pi.open_bus(Config())
    with pytest.raises(UserError, match=r"none of the board's chips answers.*doctor.*--mock"):
        pi.require_board(Config())


def test_a_board_with_any_chip_that_answers_is_started():
    board = MockBoard(Config())
    bus = board.bus(SimulatedTime())
    board.inject(MockFault.MUX_GONE)
    assert anything_answers(bus, Config())
    board.inject(MockFault.DISPLAY_GONE)
    assert not anything_answers(bus, Config())


def test_the_speed_of_the_bus_is_read_from_the_device_tree(tmp_path):
    assert Pi(tmp_path).bus_hertz(Config()) is None
    node = tmp_path / "sys/bus/i2c/devices/i2c-1/of_node"
    node.mkdir(parents=True)
    (node / "clock-frequency").write_bytes(bytes.fromhex("00061a80"))
    assert Pi(tmp_path).bus_hertz(Config()) == 400_000
