"""The mock chips against their datasheets, and the drivers against chips left in a strange state."""

import errno

import chess
import pytest
from smbus2 import i2c_msg

from boardctl.config import Config
from boardctl.devices.expanders import driver_for
from boardctl.devices.wiring import Wiring
from boardctl.diagnostics.survey import identify
from boardctl.mock.board import HOME, MockBoard, MockFault
from boardctl.mock.simulation import SimulatedTime
from tests.devices.builds import by_ranks

CHIPS = "TCA9555", "MCP23017", "PCF8575"


def bus_of(config, switches=chess.BB_A1 | chess.BB_B2):
    board = MockBoard(config)
    board.set_switches(switches)
    return board.bus(SimulatedTime())


def test_a_channel_opens_only_after_a_stop():
    bus = bus_of(Config())
    with pytest.raises(OSError) as refusal:
        bus.i2c_rdwr(i2c_msg.write(0x70, [1]), i2c_msg.read(0x20, 2))
    assert refusal.value.errno == 121
    assert bus.read_word_data(0x20, 0) == 0xFFDE


def test_the_bus_refuses_what_a_pi_refuses():
    bus = bus_of(Config())
    with pytest.raises(OSError) as refusal:
        bus.i2c_rdwr(i2c_msg.read(0x70, 1), i2c_msg.write(0x70, [1]))
    assert refusal.value.errno == errno.EOPNOTSUPP
    with pytest.raises(ValueError):
        bus.write_i2c_block_data(0x3C, 0x40, [0] * 33)


def test_a_time_out_takes_a_second():
    board, clock = MockBoard(Config()), SimulatedTime()
    board.inject(MockFault.TIMEOUT)
    with pytest.raises(TimeoutError):
        board.bus(clock).read_byte(0x70)
    assert clock.time == 1000


def test_tca9555_registers():
    bus = bus_of(by_ranks("TCA9555"))
    assert [bus.read_word_data(0x20, register) for register in (0, 2, 4, 6)] == [0xFDFE, 0xFFFF, 0, 0xFFFF]
    bus.write_byte_data(0x20, 4, 0xFF)
    assert bus.read_i2c_block_data(0x20, 1, 3) == [0xFD, 0x01, 0xFD]


def test_mcp23017_pins_float_until_they_are_pulled_up():
    bus = bus_of(by_ranks("MCP23017"))
    assert bus.read_i2c_block_data(0x20, 0, 14) == [0xFF, 0xFF] + [0] * 12
    assert len({bus.read_word_data(0x20, 0x12) for _ in range(5)}) > 1
    bus.write_word_data(0x20, 0x0C, 0xFFFF)
    assert {bus.read_word_data(0x20, 0x12) for _ in range(5)} == {0xFDFE}


@pytest.mark.parametrize(
    ("chip", "writes"),
    [
        ("TCA9555", [(6, 0x00), (2, 0x00), (5, 0xFF)]),
        ("MCP23017", [(0x02, 0xFF), (0x00, 0x00), (0x0A, 0x20)]),
        ("MCP23017", [(0x03, 0xFF), (0x0A, 0x80)]),  # BANK=1
        ("PCF8575", [(0x00, 0x00)]),
    ],
)
def test_a_driver_undoes_what_another_program_left(chip, writes):
    config = by_ranks(chip)
    bus = bus_of(config)
    for register, value in writes:
        bus.write_byte_data(0x20, register, value)
    driver = driver_for(bus, Wiring.of(config).chips[0])
    driver.start()
    driver.check()
    assert driver.closed() == chess.BB_A1 | chess.BB_B2


@pytest.mark.parametrize("chip", CHIPS)
@pytest.mark.parametrize("switches", [0, 0x1234, 0x00FF])
def test_a_chip_is_known_by_its_behaviour(chip, switches):
    assert identify(bus_of(by_ranks(chip), switches), 0x20) == chip


@pytest.mark.parametrize(("chip", "direction"), [("TCA9555", 6), ("MCP23017", 0)])
@pytest.mark.parametrize("mistaken_for", CHIPS)
def test_no_mistake_about_a_chip_makes_its_pins_outputs(chip, direction, mistaken_for):
    bus = bus_of(by_ranks(chip), HOME)
    driver_for(bus, Wiring.of(by_ranks(mistaken_for)).chips[0]).start()
    identify(bus, 0x20)
    assert bus.read_word_data(0x20, direction) == 0xFFFF


def test_the_pieces_stay_where_they_were_put(tmp_path):
    MockBoard(Config(), keep=tmp_path / "wood").set_square(chess.H8, False)
    assert MockBoard(Config(), keep=tmp_path / "wood").switches == HOME ^ chess.BB_H8


def test_wood_needs_no_disk(tmp_path):
    (tmp_path / "wood").write_bytes(b"\xff junk")
    for keep in tmp_path / "wood", tmp_path / "nowhere" / "wood":
        board = MockBoard(Config(), keep=keep)
        board.set_square(chess.E4, True)
        assert board.switches == HOME | chess.BB_E4
