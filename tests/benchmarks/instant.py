"""Ports that answer at once, as an empty board on GPIO or PCF8575s would: what is left is boardctl's cost."""

import ctypes


class InstantPorts:
    def open_bus(self, build):
        return self

    def open_lines(self, claim):
        self._open = (1 << len(claim.inputs)) - 1
        return self

    def read(self):
        return self._open

    def i2c_rdwr(self, message):
        ctypes.memset(message.buf, 0xFF, message.len)

    def write(self, value):
        pass

    def write_byte(self, *_):
        pass

    pause = write
    write_i2c_block_data = close = write_byte
