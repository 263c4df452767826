"""Ports for an empty board on GPIO or PCF8575s, which cost the CPU what a Pi's would, with no mock's share.

A GPIO call and the wait for a line to settle keep the CPU busy. During an I2C transfer it is free.
"""

import ctypes
import time

from boardctl.devices.lines import GpiodLines
from boardctl.mock.sensors import CALL_US


class BarePorts:
    def open_bus(self, build):
        return self

    def open_lines(self, claim):
        self._open = (1 << len(claim.inputs)) - 1
        return self

    def read(self):
        self.write(0)
        return self._open

    def write(self, levels):
        until = time.perf_counter() + CALL_US / 1e6
        while time.perf_counter() < until:
            pass

    def i2c_rdwr(self, message):
        ctypes.memset(message.buf, 0xFF, message.len)

    def write_byte(self, *_):
        pass

    pause = GpiodLines.pause
    write_i2c_block_data = close = write_byte
