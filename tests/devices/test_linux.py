"""The code that only a Pi reaches, with the kernel's side of each call stood in for."""

import ctypes
import errno
import fcntl
import os
import struct
import sys
import types
from contextlib import closing, nullcontext
from pathlib import Path

import gpiod
import pytest
from gpiod.line import Bias, Direction, Drive, Value
from smbus2 import i2c_msg, smbus2

from boardctl.basics import UserError
from boardctl.config import Config, Display, Gpio, I2c
from boardctl.devices import led_port, lines, pi, picture
from boardctl.devices.hardware import Scanned
from boardctl.devices.lines import LineRequest
from boardctl.devices.pi import Pi
from boardctl.devices.scanner import Scanner
from boardctl.devices.switches_gpio import GpioSwitches
from boardctl.mock.access import MockAccess
from boardctl.mock.board import HOME, MockBoard, MockFault
from boardctl.mock.simulation import SimulatedTime
from tests.devices.builds import ALL_BUILDS, by_quadrants, rewired
from tests.devices.test_outputs import PICTURE


class I2cDev:
    """Turns each ioctl into the bytes on the wire, as Linux's i2c-core-smbus.c does."""

    def __init__(self, wire):
        self.wire = wire

    def ioctl(self, descriptor, request, argument):
        if request == smbus2.I2C_SLAVE:
            self.address = argument
        elif request == smbus2.I2C_RDWR:
            self.wire.i2c_rdwr(*argument.msgs[: argument.nmsgs])
        elif request == smbus2.I2C_SMBUS:
            self.smbus(argument.read_write, argument.command, argument.size, argument.data.contents)

    def smbus(self, reading, command, size, data):
        length = {smbus2.I2C_SMBUS_BYTE_DATA: 1, smbus2.I2C_SMBUS_WORD_DATA: 2}.get(size, 0)
        if reading:
            question = [i2c_msg.write(self.address, [command])] if length else []
            self.wire.i2c_rdwr(*question, answer := i2c_msg.read(self.address, length or 1))
            ctypes.memmove(data.block, bytes(answer), answer.len)
        else:
            block = size == smbus2.I2C_SMBUS_I2C_BLOCK_DATA
            body = data.block[1 : 1 + data.block[0]] if block else data.block[:length]
            self.wire.i2c_rdwr(i2c_msg.write(self.address, [command, *body]))


@pytest.mark.parametrize(
    ("chip", "panel"), [("TCA9555", "SSD1306"), ("MCP23017", "SH1106"), ("PCF8575", "SSD1306")]
)
def test_the_drivers_work_through_smbus2_itself(chip, panel, tmp_path, monkeypatch):
    config, clock = by_quadrants(chip, display=Display(chip=panel), i2c=I2c(mux_reset=None)), SimulatedTime()
    board = MockBoard(config)
    kernel = I2cDev(board.bus(clock))
    monkeypatch.setattr(smbus2, "ioctl", kernel.ioctl)
    monkeypatch.setattr(fcntl, "ioctl", kernel.ioctl)
    (tmp_path / "dev").mkdir()
    (tmp_path / "dev/i2c-1").touch()
    Pi(tmp_path).require_board(config)
    reports = []
    with closing(Scanner(config, Pi(tmp_path), clock.now)) as scanner:
        scanner.obey("set_up_display", picture.setup_commands(panel))
        scanner.obey("show", picture.pack(PICTURE))
        while clock.time < 100:
            clock.time = max(clock.time, scanner.wake)
            reports += scanner.step()
        assert reports == [Scanned(reports[0].ms, HOME)]
        assert board.display.tobytes() == PICTURE.tobytes()


def test_a_chip_that_an_overlay_has_claimed_is_named(tmp_path):
    (driver := tmp_path / "pca954x").mkdir()
    (device := tmp_path / "sys/bus/i2c/devices/1-0070").mkdir(parents=True)
    (device / "driver").symlink_to(driver)
    with pytest.raises(UserError, match=r"pca954x driver has the chip at 0x70; take its dtoverlay"):
        Pi(tmp_path).open_bus(Config())


@pytest.mark.parametrize(
    ("labels", "header"),
    [
        ({0: "pinctrl-bcm2835", 1: "raspberrypi-exp-gpio"}, 0),
        ({0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, 4),
        ({11: "gpio-brcmstb@107d517c00", 15: "pinctrl-rp1"}, 15),
        ({}, None),
    ],
)
def test_the_headers_gpio_chip_is_found_by_its_label(labels, header, tmp_path, monkeypatch):
    for number, label in labels.items():
        (tmp_path / f"gpiochip{number}").write_bytes(b"gpiochip".ljust(32, b"\0") + label.encode())
    monkeypatch.setattr(lines.fcntl, "ioctl", lambda chip, request, room: chip.read().ljust(len(room), b"\0"))
    assert lines.header_chip(tmp_path) == header


@pytest.mark.parametrize(("library", "module"), [("lgpio", "lgpio"), ("RPi.GPIO", "rpigpio")])
def test_lgpio_and_its_shim_get_a_folder_to_write_in_and_the_headers_chip(library, module, monkeypatch):
    folders = []

    class Library(types.ModuleType):
        def __getattr__(self, name):
            if not name.endswith("Factory"):
                raise AttributeError(name)
            folders.append((Path.cwd(), os.access(".", os.W_OK)))
            return lambda chip=None: chip or int(os.environ["RPI_LGPIO_CHIP"])

    monkeypatch.setitem(sys.modules, f"gpiozero.pins.{module}", Library(module))
    monkeypatch.setattr(pi, "header_chip", lambda devices: 15)
    monkeypatch.setattr(os, "environ", {})
    monkeypatch.chdir("/")  # as under systemd
    assert Pi().pin_factory(Config(gpio=Gpio(library))) == 15
    [(folder, writable)] = folders
    assert writable and not folder.exists() and Path.cwd() == Path("/")


class Kernel:
    """Stands in for Linux and for gpiod's part in C, and joins its lines to the mock board's."""

    chip_name, fd = "gpiochip0", 99

    def __init__(self, board, clock, monkeypatch):
        self._ports, self.settings = board.ports.on(clock), {}
        monkeypatch.setattr(lines, "header_chip", lambda devices: 0)
        monkeypatch.setattr(fcntl, "ioctl", self.ioctl)
        monkeypatch.setattr(gpiod.chip._ext, "Chip", lambda path: self)
        monkeypatch.setattr(gpiod.chip._ext, "LineConfig", lambda: self)
        monkeypatch.setattr(gpiod.chip, "_line_settings_to_ext", lambda settings: settings)
        monkeypatch.setattr(lines.GpiodLines, "pause", lambda _, us: self._lines.pause(us))

    def add_line_settings(self, offsets, settings):
        self.settings |= dict.fromkeys(offsets, settings)

    def request_lines(self, *_):
        self.offsets = list(self.settings)
        self._inputs = [gpio for gpio, each in self.settings.items() if each.direction is Direction.INPUT]
        self._outputs = {
            gpio: each.output_value for gpio, each in self.settings.items() if gpio not in self._inputs
        }
        pull_up = self.settings[self._inputs[0]].bias is Bias.PULL_UP
        self._lines = self._ports.open_lines(
            LineRequest(self._inputs, [*self._outputs], self._levels(), pull_up)
        )
        return self

    def ioctl(self, descriptor, request, values):
        """With a `gpio_v2_line_values`, as linux/gpio.h has it."""
        assert descriptor == self.fd
        bits, mask = struct.unpack("QQ", values)
        chosen = {gpio: bit for bit, gpio in enumerate(self.offsets) if mask >> bit & 1}
        assert chosen
        if request == 0xC010B40F:
            assert chosen.keys() <= self._outputs.keys()
            self._outputs |= {gpio: Value(bits >> bit & 1) for gpio, bit in chosen.items()}
            self._lines.write(self._levels())
        else:
            assert request == 0xC010B40E
            levels = self._lines.read()
            bits = sum((levels >> self._inputs.index(gpio) & 1) << bit for gpio, bit in chosen.items())
            struct.pack_into("Q", values, 0, bits)

    def get_info(self):
        return types.SimpleNamespace(num_lines=54)

    def _levels(self):
        return sum(value.value << bit for bit, value in enumerate(self._outputs.values()))

    def __getattr__(self, name):
        return lambda *_: None


@pytest.mark.parametrize("name", ["matrix", "high rows", "Hall rows", "hc4067", "hc165"])
def test_the_gpio_drivers_work_through_gpiod_itself_and_drive_no_idle_row(name, monkeypatch):
    config, clock = rewired(ALL_BUILDS[name], 0), SimulatedTime()
    kernel = Kernel(MockBoard(config), clock, monkeypatch)
    with closing(GpioSwitches(config, Pi(), clock.now)) as switches:
        assert not switches.scan(check=True)
    assert switches.closed == HOME
    rows = {"matrix": (Drive.OPEN_DRAIN, Bias.DISABLED), "high rows": (Drive.OPEN_SOURCE, Bias.PULL_DOWN)}
    outputs = [each for each in kernel.settings.values() if each.direction is Direction.OUTPUT]
    assert {(each.drive, each.bias) for each in outputs} == {rows.get(name, (Drive.PUSH_PULL, Bias.DISABLED))}


def test_a_gpio_chip_that_is_not_a_pis_is_left_alone(tmp_path):
    (tmp_path / "dev").mkdir()
    (tmp_path / "dev/gpiochip0").touch()
    [failure] = GpioSwitches(ALL_BUILDS["matrix"], Pi(tmp_path), lambda: 0).scan()
    assert str(failure) == "Switches: there is no GPIO here; this needs a Raspberry Pi"


def pi_called(model, root, boot=""):
    for path, text in {
        "sys/firmware/devicetree/base/model": f"Raspberry Pi {model} Rev 1.0\0",
        "boot/firmware/config.txt": f"#core_freq_min=500\n{boot}",
        "proc/meminfo": "MemTotal:  426000 kB\nMemAvailable:  200000 kB\n",
    }.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text)
    return Pi(root)


@pytest.mark.parametrize(
    ("model", "share"), [("Zero 2 W", 0.625), ("3 Model B", 0.625), ("400", 0.5), ("5 Model B", 1)]
)
def test_a_strip_is_sent_nothing_until_the_core_clock_is_pinned(model, share, tmp_path, monkeypatch):
    spidev = types.SimpleNamespace(SpiDev=lambda *numbers: types.SimpleNamespace(numbers=numbers))
    monkeypatch.setitem(sys.modules, "spidev", spidev)
    config, unpinned = ALL_BUILDS["spi-leds"], pi_called(model, tmp_path)
    assert (unpinned.idle_share(), unpinned.available_mb()) == (share, 204)
    assert unpinned.open_strip(ALL_BUILDS["SK9822"], 1000)
    with pytest.raises(OSError, match="not pinned") if share < 1 else nullcontext():
        unpinned.open_strip(config, 1000)
    spi = pi_called(model, tmp_path, "\n".join(pi.boot_lines(config))).open_strip(config, 1000)
    assert vars(spi) == {"numbers": (0, 0), "mode": 0, "max_speed_hz": 1000}
    (tmp_path / "run").mkdir()
    (tmp_path / pi.MUST_REBOOT).touch()
    assert Pi(tmp_path).idle_share() == share


@pytest.mark.parametrize(
    ("model", "boot", "share"),
    [
        ("3 Model B", "[pi4] core_freq_min=500", 0.625),
        ("3 Model B", "[pi4] core_freq_min=500 [all] core_freq=250", 1),
        ("3 Model B", "[pi3+] force_turbo=1", 0.625),
        ("3 Model B Plus", "[pi3+] force_turbo=1", 1),
        ("3 Model B", "force_turbo=1 force_turbo=0", 0.625),
        ("3 Model B", "core_freq_min=300", 0.75),
        ("Zero 2 W", "[pi4] arm_boost=1 [pi02] core_freq=250", 1),
        ("Zero W", "[pi02] core_freq=250", 0.625),
        ("4 Model B", "[cm5] core_freq_min=500", 0.5),
        ("4 Model B", "[none] core_freq_min=500", 0.5),
        ("4 Model B", "[gpio4=1] [pi4] core_freq_min=500", 0.5),
        ("Compute Module 4", "[pi4] core_freq_min=500", 1),
    ],
)
def test_only_the_boot_lines_for_this_model_pin_the_core_clock(model, boot, share, tmp_path):
    assert pi_called(model, tmp_path, "\r\n".join(boot.split())).idle_share() == share


def test_a_pi_5_with_a_stuck_bus_resets_the_mux_and_starts():
    board = MockBoard(Config(), stuck_errno=errno.EREMOTEIO)
    board.inject(MockFault.STUCK_BUS)
    MockAccess(board).require_board(Config())
    board.inject(MockFault.MUX_GONE)
    board.inject(MockFault.DISPLAY_GONE)
    with pytest.raises(UserError, match="none of the board's chips answers"):
        MockAccess(board).require_board(Config())


def test_the_leds_never_take_the_port_of_the_switches(monkeypatch):
    nanos = [types.SimpleNamespace(device=f"/dev/ttyUSB{n}", vid=0x1A86, pid=0x7523) for n in range(2)]
    monkeypatch.setattr(led_port.list_ports, "comports", lambda: nanos)
    assert led_port.find_port(taken="/dev/ttyUSB0") == "/dev/ttyUSB1"
