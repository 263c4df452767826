"""`doctor` and `calibrate` on every example config, and among chips that are not theirs."""

import errno
from dataclasses import replace

import chess
import pytest
from click.testing import CliRunner

from boardctl.cli import main
from boardctl.config import Config, Display, Expander, I2c, Leds, load_config
from boardctl.config.save import save_wiring
from boardctl.diagnostics.doctor import examine
from boardctl.diagnostics.watch import Watch
from boardctl.mock.access import MockAccess
from boardctl.mock.board import MockBoard
from boardctl.mock.chips import MockUnlistedChip
from boardctl.mock.faults import MockFault, faults_of
from tests.devices.builds import ALL_BUILDS, EXAMPLES, FOLDER, by_ranks, rewired
from tests.diagnostics.test_calibration import learn
from tests.diagnostics.test_doctor import complaints

NAMES = {
    MockFault.NACK: "does not answer",
    MockFault.UNPLUGGED: "does not answer",
    MockFault.TIMEOUT: "I2C bus is stuck",
    MockFault.SDA_SHORTED: "I2C bus is stuck",
    MockFault.STUCK_BUS: "was stuck",
    MockFault.MUX_RESET: "mux TCA9548A at 0x70 keeps resetting",
    MockFault.MUX_GONE: "mux TCA9548A at 0x70 does not answer",
    MockFault.BROWN_OUT: "keeps resetting",
    MockFault.LOCKED_UP: "locked up",
    MockFault.COMMON_OFF: "the wire that its switches share has come off",
    MockFault.DISPLAY_GONE: "display",
    MockFault.LEDS_UNPLUGGED: "LED",
    MockFault.LEDS_REBOOT: "LED controller reboots",
    MockFault.LEDS_NOISE: "LED controller sends only noise",
    MockFault.INTERRUPT_LOW: "stays low",
    MockFault.INPUT_SHORTED: "short",
    MockFault.SLOW_SENSORS: "longer to settle",
    MockFault.GPIO_BUSY: "a GPIO is in use",
    MockFault.SENSORS_UNPLUGGED: "/dev/ttyACM0 not found",
    MockFault.SENSORS_HUNG: "microcontroller says nothing",
    MockFault.SENSORS_NOISE: "microcontroller sends only noise",
    MockFault.SENSORS_REBOOT: "microcontroller keeps restarting",
    MockFault.SPI_OFF: "SPI is off",
    MockFault.CORE_CLOCK: "core clock is not pinned",
}


def names_it(config, fault):
    """Whether `doctor` has that one complaint. A PCF8575's zeros show only where no pieces stand."""
    board = MockBoard(config)
    board.inject(fault, chip=int(fault is MockFault.LOCKED_UP))
    found = [line for line in complaints(board) if "GPA7" not in line]
    return len(found) == 1 and NAMES[fault] in found[0]


def recovers(name, seed, folder):
    """Whether calibration from the example saves a config that is the rewired board's."""
    built, path = rewired(EXAMPLES[name], seed), folder / f"{name}.toml"
    save_wiring(path, (FOLDER / path.name).read_text(), learn(MockBoard(built), config=EXAMPLES[name])[0])
    return load_config(path) == built


@pytest.mark.parametrize("name", EXAMPLES)
def test_doctor_passes_each_example(name, tmp_path):
    options = ["--mock", "--config", str(FOLDER / f"{name}.toml"), "--data-dir", str(tmp_path)]
    run = CliRunner().invoke(main, ["doctor", *options])
    assert run.exit_code == 0, run.output
    assert all("GPA7" in line for line in run.output.splitlines() if line.startswith("warning"))


@pytest.mark.parametrize("name", EXAMPLES)
def test_doctor_names_each_fault_alone(name):
    assert not [fault for fault in faults_of(EXAMPLES[name]) if not names_it(EXAMPLES[name], fault)]


def test_every_fault_belongs_to_an_example():
    assert {fault for config in EXAMPLES.values() for fault in faults_of(config)} == set(MockFault)


@pytest.mark.parametrize("code", [errno.EREMOTEIO, errno.EIO])
@pytest.mark.parametrize(
    ("fault", "text"),
    [
        (MockFault.STUCK_BUS, "I2C bus was stuck"),
        (MockFault.SDA_SHORTED, "is stuck whenever the TCA9555 at 0x20 on channel 1"),
    ],
)
def test_the_mux_is_not_blamed_for_a_stuck_bus(code, fault, text):
    board = MockBoard(Config(), stuck_errno=code)
    board.inject(fault, chip=1)
    [line] = complaints(board)
    assert text in line


def test_an_idle_pis_bus_speed_and_short_memory_are_told(monkeypatch):
    monkeypatch.setattr(MockAccess, "idle_share", lambda access: 0.625)
    monkeypatch.setattr(MockAccess, "available_mb", lambda access: 230)
    board = MockBoard(Config())
    assert "set to 400 kHz, which falls to 250 kHz" in next(examine(MockAccess(board), Config())).text
    assert [line[:26] for line in complaints(board)] == ["warning memory 230 MB free"]


@pytest.mark.parametrize("name", ["matrix", "serial", "ht16k33", "spi-leds"])
def test_watching_names_the_wire_and_lights_the_square(name):
    board = MockBoard(EXAMPLES[name])
    board.set_switches(0)
    access = MockAccess(board)
    watch = Watch(access, board.config)
    watch.step()
    board.set_square(chess.B2, True)
    assert watch.step() == [f"b2 closed: {watch.wiring.trace(chess.B2)}"]
    access.sleep(20)
    watch.step()
    access.sleep(20)
    assert [square for square, colour in enumerate(board.leds) if any(colour)] == [chess.B2]
    watch.close()


def test_watching_tells_of_an_interrupt_line_that_does_not_fall():
    board = MockBoard(Config())
    watch = Watch(MockAccess(board), Config(i2c=I2c(interrupt=4)))
    watch.step()
    board.set_square(chess.B2, False)
    assert "interrupt line did not fall" in watch.step()[1]


@pytest.mark.parametrize("name", EXAMPLES)
def test_calibration_recovers_a_random_wiring(name, tmp_path):
    assert recovers(name, 0, tmp_path)


@pytest.mark.parametrize("name", ["two chains", "RGBW corners", "one HT16K33"])
def test_calibration_also_learns_the_polarity_and_leds_that_are_not_where_the_config_has_them(name):
    start = ALL_BUILDS[name]
    if name == "one HT16K33":
        built = replace(start, leds=replace(start.leds, order=(*[None] * 40, *range(64))))
    else:
        built = rewired(start, 1)
    assert learn(MockBoard(built), config=replace(start, closed="low"))[0] == built


def test_calibration_first_tries_an_ht16k33_as_eight_by_eight():
    order = ALL_BUILDS["one HT16K33"].leds.order
    assert [order.index(square) for square in (chess.A1, chess.H1, chess.A2, chess.H8)] == [0, 7, 16, 119]


@pytest.mark.parametrize("address", [0x20, 0x27])
def test_calibration_writes_nothing_to_a_chip_that_has_no_switches(address):
    chips = tuple(
        Expander("TCA9555", None, 0x21 + n, chip.squares) for n, chip in enumerate(Config().expanders)
    )
    board, lcd = MockBoard(Config(i2c=I2c(mux=None, mux_reset=None), expanders=chips)), MockUnlistedChip()
    board.ports.unlisted.append((None, address, lcd))
    learnt, builder = learn(board)
    assert learnt.expanders == chips
    assert builder.heard(f"A chip at {address:#04x}") and not lcd.written


def test_looking_for_the_mux_leaves_an_ht16k33_lit():
    board = MockBoard(by_ranks("TCA9555", leds=Leds(driver="ht16k33"), display=Display(enabled=False)))
    bus = board.bus(board.simulate())
    bus.write_i2c_block_data(0x70, 0, [1 << row // 2 for row in range(16)])
    bus.write_byte(0x70, 0x21)
    bus.write_byte(0x70, 0x81)
    before = board.leds
    assert learn(board, config=Config(leds=Leds(enabled=False)))[0].i2c.mux is None
    assert board.leds == before and any(map(any, before))
