"""A strip on the SPI bus, which works its colours out from the bits on the wire and how long each lasts."""

from __future__ import annotations

import math
from collections.abc import Callable

from boardctl.basics import Colour, Millis
from boardctl.config import Leds

_CORE_HERTZ = 250_000_000  # SPI gets this over an even number
_ZERO_NS, _ONE_NS = 220, 580  # the least for which a WS2812B's data is high
_LATCH_NS = 280_000


class MockStrip:
    def __init__(self, leds: Leds, now: Callable[[], Millis]) -> None:
        self.shown: tuple[Millis, tuple[Colour, ...]] = now(), ((0, 0, 0),) * len(leds.order)
        """When the colours lit up, and the colours in the strip's order."""
        self.milliamps = 0.0
        self.hertz = 0.0
        self._chip, self._now = leds.chip, now

    def set_clock(self, asked: int, core_share: float = 1) -> None:
        self.hertz = _CORE_HERTZ * core_share / (2 * math.ceil(_CORE_HERTZ / asked / 2))

    def writebytes2(self, data: bytes) -> None:
        began = self._now()
        count, width = len(self.shown[1]), 4 if self._chip == "SK6812" else 3
        levels = self._clocked(data, count) if self._chip == "SK9822" else self._pulsed(data)
        if len(levels) < count * width:
            return
        leds = [levels[at : at + width] for at in range(0, count * width, width)]
        if self._chip == "SK9822":
            colours = tuple((red, green, blue) for blue, green, red in leds)
        else:
            mixed = [[min(255, level + sum(led[3:])) for level in led[:3]] for led in leds]
            colours = tuple((red, green, blue) for green, red, blue in mixed)
        self.milliamps = count + sum(map(sum, leds)) * 20 / 255
        if colours != self.shown[1]:
            self.shown = began + len(data) * 8000 / self.hertz, colours

    def close(self) -> None:
        """The strip keeps its colours."""

    def _pulsed(self, data: bytes) -> bytes:
        """Each transfer begins with a false edge, as on a Pi 5. The line then stays at its last level."""
        bit_ns, pulses = 1e9 / self.hertz, data.strip(b"\0")
        if not pulses or data[-1]:
            return b""
        high_ns = {byte: byte.bit_count() * bit_ns for byte in set(pulses)}
        if min(high_ns.values()) < _ZERO_NS:
            return b""
        digits = pulses.translate(bytes(b"01"[high_ns.get(byte, 0) >= _ONE_NS] for byte in range(256)))
        if (len(data) - len(data.lstrip(b"\0"))) * 8 * bit_ns < _LATCH_NS:
            digits = b"1" + digits[:-1]
        return int(digits, 2).to_bytes(math.ceil(len(digits) / 8))

    def _clocked(self, data: bytes, count: int) -> bytes:
        words, tail = [data[at : at + 4] for at in range(4, 4 + 4 * count, 4)], data[4 + 4 * count :]
        if (
            any(data[:4])
            or any(tail)
            or len(tail) * 8 < 32 + count / 2
            or any(word[0] < 0xE0 for word in words)
        ):
            return b""
        return bytes(level * (word[0] & 31) // 31 for word in words for level in word[1:])
