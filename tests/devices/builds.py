"""Boards built in other ways, and a bench to try them on."""

import random
from dataclasses import replace
from pathlib import Path

from boardctl.config import Config, Display, Expander, I2c, Leds, load_config, parse_config
from boardctl.config.model import EXPANDER_CHIPS
from boardctl.devices.hardware import Scanned, Trouble
from boardctl.mock.board import MockBoard

FOLDER = Path(__file__).parents[2] / "hardware/examples"
EXAMPLES = {path.stem: load_config(path) for path in sorted(FOLDER.glob("*.toml"))}
_MATRIX = 'driver = "matrix"\ninputs = [18, 23, 24, 25, 8, 7, 16, 20]'
_595 = f"{_MATRIX}\ndata = 17\nclock = 27\nlatch = 22"
_ROWS = f"{_MATRIX}\nrows = [4, 17, 27, 22, 10, 9, 11, 26]"
_MUXES = 'driver = "hc4067"\nchannel_pins = [17, 27, 22, 23'
# The other ways that the examples' comments give.
VARIANTS = {
    name: parse_config(text)
    for name, text in {
        "74HC595": f"[switches]\n{_595}",
        "Hall rows": f'[switches]\n{_595}\nselected = "high"\nsettle_us = 300',
        "high rows": f'[switches]\n{_ROWS}\nselected = "high"',
        "four inputs": f"[switches]\n{_MUXES}]\ninputs = [4, 24, 25, 16]",
        "five muxes": f"[switches]\n{_MUXES}, 24, 25]\ninputs = [4]",
        "two chains": '[switches]\ndriver = "hc165"\nload = 4\nclock = 7\ninputs = [8, 9]\nclosed = "high"',
        "RGBW corners": '[leds]\ndriver = "spi"\nchip = "SK6812"\nlayout = "corners"',
        "SK9822": '[leds]\ndriver = "spi"\nchip = "SK9822"',
        "one HT16K33": '[leds]\ndriver = "ht16k33"\naddresses = [0x71]\nchannel = 5',
    }.items()
}
ALL_BUILDS = EXAMPLES | VARIANTS


def rewired(config, seed):
    """The same parts, with their switches and LEDs in any order."""
    chance = random.Random(seed)

    def shuffled(places):
        return tuple(chance.sample(places, len(places)))

    pins = shuffled([square for chip in config.expanders for square in chip.squares])
    chips = tuple(
        replace(chip, squares=pins[16 * n : 16 * n + 16]) for n, chip in enumerate(config.expanders)
    )
    sensors = config.sensors if chips else replace(config.sensors, squares=shuffled(config.sensors.squares))
    order = shuffled(config.leds.order)
    while config.leds.driver == "ht16k33" and order[-1] is None:
        order = order[:-1]
    return replace(config, expanders=chips, sensors=sensors, leds=replace(config.leds, order=order))


def by_ranks(chip, **changes):
    """Four chips with no mux, two ranks to each."""
    expanders = tuple(Expander(chip, None, 0x20 + n, tuple(range(16 * n, 16 * n + 16))) for n in range(4))
    return Config(i2c=I2c(mux=None, mux_reset=None), expanders=expanders, **changes)


def by_quadrants(chip, **changes):
    return Config(expanders=tuple(replace(each, chip=chip) for each in Config().expanders), **changes)


def any_build(seed):
    chance = random.Random(seed)
    count = chance.choice([4, 4, 5, 6])
    mux = chance.choice([None, 0x70, chance.randrange(0x70, 0x78)])
    addresses = chance.sample(range(0x20, 0x28), count)
    if mux is None:
        places = [(None, address) for address in addresses]
    else:
        behind = [(channel, address) for channel in range(8) for address in addresses[1:3]]
        places = chance.sample([(None, addresses[0])] * (seed % 2) + behind, count)
    pins = [*range(64), *[None] * (16 * count - 64)]
    chance.shuffle(pins)
    closed = chance.choice(["low", "low", "low", "high"])
    kinds = [kind for kind in EXPANDER_CHIPS if closed == "low" or kind != "PCF8575"]
    return Config(
        i2c=I2c(mux=mux, mux_reset=17 if mux else None),
        closed=closed,
        expanders=tuple(
            Expander(chance.choice(kinds), channel, address, tuple(pins[16 * n : 16 * n + 16]))
            for n, (channel, address) in enumerate(places)
        ),
        leds=Leds(order=tuple(chance.sample(range(64), 64))),
        display=Display(
            address=chance.choice([0x3C, 0x3D]), channel=chance.choice([None, 5]) if mux else None
        ),
    )


class Trial:
    """A mock board on simulated time, and all that its bench has reported since it came to rest."""

    def __init__(self, config=None, board=None, told=None, **options):
        self.board = board or MockBoard(config or Config(), **options)
        self.hardware = self.board.simulated_hardware(told)
        self.events = []
        self.wait(2000)
        self.first, self.events = self.events, []

    def wait(self, ms):
        until = self.hardware.now() + ms
        while self.hardware.now() < until:
            self.events += self.hardware.wait(until)

    @property
    def scans(self):
        return [event.switches for event in self.events if isinstance(event, Scanned)]

    @property
    def troubles(self):
        return [event for event in self.events if isinstance(event, Trouble)]
