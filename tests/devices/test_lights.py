"""LEDs on SPI, LEDs of one colour, and LEDs at the corners, as their mocks show them."""

import random
import types
from dataclasses import replace
from itertools import pairwise

import chess
import pytest

from boardctl.config import Leds
from boardctl.devices.i2c import Mux
from boardctl.devices.led_ht16k33 import Ht16k33
from boardctl.devices.led_patterns import BLINKING, FAINT, OFF, SLOT_MS, STEADY, hue
from boardctl.devices.led_spi import PULSE_HERTZ, encode
from boardctl.feedback import palette
from boardctl.feedback.palette import AMBER, BLUE, RED, WHITE, scaled
from boardctl.mock.board import MockFault
from boardctl.mock.rig import Rig
from boardctl.mock.strip import MockStrip
from tests.devices.builds import ALL_BUILDS, Trial, rewired

STRIPS = {"WS2812B": ALL_BUILDS["spi-leds"], "SK9822": ALL_BUILDS["SK9822"]}
STRIPS["SK6812"] = replace(STRIPS["SK9822"], leds=Leds(driver="spi", chip="SK6812"))
HUES = BLUE, WHITE, AMBER, RED


def frame_of(colours):
    return tuple(colours.get(square, OFF) for square in chess.SQUARES)


def watch(trial, slots, frame_at=None):
    """What the board shows in the middle of each slot."""
    seen = []
    for slot in range(slots):
        if frame_at and (not slot or frame_at(slot) != frame_at(slot - 1)):
            trial.hardware.show_lights(frame_at(slot))
        trial.wait(SLOT_MS / 2)
        seen.append(trial.board.leds)
        trial.wait(SLOT_MS / 2)
    return seen


@pytest.mark.parametrize("chip", STRIPS)
def test_a_strip_shows_each_colour_on_its_square_keeps_to_its_cap_and_ends_dark(chip):
    config = STRIPS[chip]
    trial = Trial(rewired(replace(config, leds=replace(config.leds, order=(*range(64), *[None] * 56))), 0))
    frame = tuple((square, 7, 63 - square) for square in chess.SQUARES)
    trial.hardware.show_lights(frame)
    assert trial.board.leds == frame
    trial.hardware.show_lights((WHITE, AMBER) * 32)
    assert 1400 < trial.board.strip.milliamps <= 1500
    trial.hardware.close()
    assert set(trial.board.leds) == {OFF}


def test_the_bytes_on_the_wire():
    one = [(0x80, 0x01, 0x03)]
    assert encode(one, "SK9822", 1500).hex(" ", -4) == "00000000 ff030180 00000000 00"
    pulsed = encode(one, "WS2812B", 1500)
    assert pulsed[240:256].hex(" ", 8) == "c0c0c0c0c0c0c0f0 f0c0c0c0c0c0c0c0"
    assert pulsed[:240] == pulsed[-240:] == bytes(240)
    assert len(encode(one * 120, "SK6812", 1500)) <= 4096


def test_a_false_edge_would_defeat_the_cap_but_for_the_latch_before_the_data():
    strip, white = MockStrip(Leds(), lambda: 0), encode([(255, 255, 255)] * 64, "WS2812B", 1000)
    strip.set_clock(PULSE_HERTZ)
    strip.writebytes2(white)
    assert 950 < strip.milliamps <= 1000
    strip.writebytes2(white[100:])
    assert strip.milliamps > 2000


def test_the_mock_strip_goes_full_white_at_an_idle_core_clock():
    strip = MockStrip(Leds(), lambda: 0)
    strip.set_clock(PULSE_HERTZ, core_share=0.5)
    strip.writebytes2(encode([OFF] * 64, "WS2812B", 1500))
    assert strip.milliamps > 3800


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("spi-leds", MockFault.CORE_CLOCK),
        ("SK9822", MockFault.SPI_OFF),
        ("ht16k33", MockFault.LEDS_UNPLUGGED),
    ],
)
def test_lights_that_cannot_be_had_are_named_and_catch_up(name, fault):
    trial = Trial(ALL_BUILDS[name])
    trial.board.inject(fault)
    trial = Trial(board=trial.board)
    trial.hardware.show_lights(frame_of({chess.E4: BLUE}))
    trial.wait(2000)
    [trouble] = [each for each in trial.first if getattr(each, "text", "")]
    assert (trouble.part, trouble.blinding) == ("LED controller", False)
    trial.board.clear()
    trial.wait(2500)
    assert [each.text for each in trial.troubles] == [""]
    assert [square for square, colour in enumerate(trial.board.leds) if any(colour)] == [chess.E4]


def test_an_ht16k33_is_sent_only_the_bytes_that_changed():
    config, sent = ALL_BUILDS["one HT16K33"], []
    bus = types.SimpleNamespace(
        write_byte=lambda *_: None, write_i2c_block_data=lambda _, *on: sent.append(on)
    )
    chip = Ht16k33(bus, Mux(bus, None), config.leds)
    chip.send(0)
    chip.show(bytes(1) + bytes(4) + b"\1\0\2" + bytes(9))
    chip.send(1)
    assert sent == [(0, bytes(16)), (4, b"\1\0\2")]


def test_the_rhythms_all_differ_and_none_flashes_three_times_a_second():
    rhythms = [*STEADY.values(), *BLINKING.values(), FAINT]
    assert len({min(each[n:] + each[:n] for n in range(8)) for each in rhythms}) == 9
    assert 1000 / (2 * SLOT_MS) < 3


@pytest.mark.parametrize("brightness", [0.05, 0.4, 1])
def test_with_one_colour_each_kind_of_light_has_its_own_rhythm(brightness):
    def frame_at(slot):
        steady = {n: scaled(colour, brightness) for n, colour in enumerate(HUES)}
        blinking = {
            8 + n: scaled(
                colour, brightness * (palette.FAINT if slot // (1 if colour == RED else 2) % 2 else 1)
            )
            for n, colour in enumerate(HUES)
        }
        return frame_of(steady | blinking | {16: scaled(BLUE, brightness * palette.FAINT)})

    seen = watch(Trial(ALL_BUILDS["one HT16K33"]), 16, frame_at)[8:]
    rhythms = [
        "".join("#" if any(frame[at]) else "." for frame in seen) for at in (*range(4), *range(8, 12), 16)
    ]
    assert rhythms == [*STEADY.values(), *BLINKING.values(), FAINT]
    assert len({colour for frame in seen for colour in frame} - {OFF}) == 1  # so its strength does not pump


def test_with_one_colour_a_move_that_ends_shows_at_once_as_the_last_move():
    trial, faint = Trial(ALL_BUILDS["one HT16K33"]), scaled(WHITE, palette.FAINT)
    trial.hardware.show_lights(frame_of({chess.G1: WHITE, chess.F3: BLUE}))
    seen = watch(trial, 7, lambda slot: frame_of({chess.G1: faint, chess.F3: faint}))
    assert len(set(seen)) == 1 and seen[0][chess.G1] == seen[0][chess.F3] != OFF


def test_every_colour_of_the_palette_keeps_its_hue_at_any_brightness():
    colours = [
        colour for name, colour in vars(palette).items() if name.isupper() and isinstance(colour, tuple)
    ]
    assert set(colours) == {*HUES, OFF}
    for strength in 0.002, 0.08, 1:
        assert [hue(scaled(colour, strength)) for colour in HUES] == [0, 1, 2, 3]


@pytest.mark.parametrize("name", ["RGBW corners", "ht16k33"])
def test_on_corners_every_lit_square_is_shown_and_never_another(name):
    trial, chance = Trial(ALL_BUILDS[name]), random.Random(0)
    for count in 2, 3, 5, 8, 14, 28:
        frame = frame_of({at: scaled(chance.choice(HUES), 0.1) for at in chance.sample(range(8, 48), count)})
        trial.hardware.show_lights(frame_of({}))
        seen = watch(trial, 48, lambda slot, frame=frame: frame)
        for square in chess.SQUARES:
            shown = {each[square] for each in seen} - {OFF}
            assert bool(shown) == any(frame[square])
            assert name == "ht16k33" or shown <= {frame[square]}


def test_on_corners_e2_and_e4_take_turns_and_a_lifted_pawns_squares_stand_still(tmp_path):
    def lit(slots):
        frames = watch(rig, slots)
        return [" ".join(chess.square_name(at) for at in range(64) if any(each[at])) for each in frames]

    with Rig(tmp_path, ALL_BUILDS["RGBW corners"]) as rig:
        rig.play("e4")
        turns = lit(16)
        assert set(turns) == {"e2", "e4"} and sum(a != b for a, b in pairwise(turns)) in (3, 4)
        rig.touch("-e7")
        rig.wait(700)
        assert set(lit(8)) == {"e5 e6 e7"}
