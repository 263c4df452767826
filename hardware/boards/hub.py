"""The board on the Pi's header. In the case its front, with the Pi and the cables, faces down."""

from __future__ import annotations

from collections.abc import Iterator

from hardware.boards import catalogue as use
from hardware.boards.design import UNBUILT, Design, Label, PlacedPart, Track, between
from hardware.boards.dimensions import BUTTONS, DISPLAY_MIDDLE, DISPLAY_PINS, HUB_HOLES, HUB_SIZE

BUTTON_GPIOS = {"back": "GPIO5", "up": "GPIO6", "down": "GPIO13", "ok": "GPIO19"}
HEADERS = 77.32, 55.72, 34.12, 12.52  # pin 1 of each quadrant's, across the board
GROUND_RAIL, HEADER_ROW, LED_RAIL = 57.5, 61.5, 67.3


def power_parts() -> list[PlacedPart]:
    inlet = {"VBUS": "VBUS", "CC1": "CC1", "CC2": "CC2", "GND": "GND", "SHIELD": "GND"}
    limiter = {"IN": "5V", "EN": "5V", "GND": "GND", "ILIM": "ILIM", "OUT": "LED5V"}
    return [
        PlacedPart("J5", use.INLET, (3.65, 20), inlet, -90),
        # These two ask a USB-C supply for 5 V. It gives nothing without them, and never more.
        between("R1", use.R5K1, (11.3, 21.1), "CC1", "GND"),
        between("R2", use.R5K1, (11.3, 18.9), "CC2", "GND"),
        between("F1", use.FUSE, (15.5, 13), "VBUS", "5V", -90),
        between("D1", use.SUPPRESSOR, (10.5, 8), "5V", "GND", 180),
        # Holds the LEDs' current down whatever data they get, and if a cable shorts.
        PlacedPart("U2", use.LIMITER, (18, 43), limiter),
        between("R3", use.R20K, (22.3, 41.6), "ILIM", "GND"),
        between("C1", use.C10U, (12, 48.5), "5V", "GND", 90),
        between("C2", use.C100N, (15.5, 46.5), "5V", "GND", 90),
    ]


def power_tracks() -> Iterator[Track]:
    for inlet, y, side in (("J5.A4", 22.45, 1), ("J5.A9", 17.55, -1)):
        wide = y + 0.35 * side
        yield Track("VBUS", 0.6, (inlet, (8.9, y), (9.25, wide)))
        yield Track("VBUS", 1.2, ((9.25, wide), (15.5, wide)))
    yield Track("VBUS", 2, ((15.5, 22.8), (15.5, 17.2), "F1.1"))
    yield Track("GND", 0.6, ("J5.A1", (7.2, 23.3), (6.78, 24.32)))
    yield Track("GND", 0.6, ("J5.A12", (7.2, 16.7), (6.78, 15.68)))
    yield Track("GND", 1.5, ("D1.2", (6.78, 9.72), (6.78, 15.68)))
    yield Track("5V", 2, ("F1.2", (15.5, 8), (15.5, 4.5)))
    yield Track("5V", 1.5, ((15.5, 4.5), (18.6, 1.4), (28, 1.4), (30.54, 1.4)))  # round the Pi's screw
    yield Track("5V", 1.5, ((15.5, 8), "D1.1"))
    yield Track("5V", 1.5, ((28, 1.4), "J6.2"))
    yield Track("5V", 1.5, ((30.54, 1.4), "J6.4"))
    yield Track("5V", 2, ("F1.2", (18.5, 11.6), (18.5, 28), (12, 34.5), (12, 42.05), (12, 44.3), "C1.1"))
    yield Track("5V", 0.4, ((12, 42.05), "U2.3"))
    yield Track("5V", 1.2, ((12, 44.3), (15.5, 44.3), (16.5, 44.3)))
    yield Track("5V", 0.6, ((16.5, 44.3), "U2.1"))
    yield Track("5V", 0.6, ((15.5, 44.3), "C2.1"))
    yield Track("LED5V", 0.6, ("U2.6", (19.5, 44.3)))
    yield Track("LED5V", 1.2, ((19.5, 44.3), (22, 44.3)))
    yield Track("LED5V", 2, ((22, 44.3), (22, 50), (22, 52), (28.4, 58.4), (28.4, LED_RAIL)))
    yield Track("LED5V", 0.6, ((22, 50), (32, 50), (33.175, 48.825), "C4.1", "U3.5"))
    taps = [(28.4, LED_RAIL)]
    for number, x in enumerate(HEADERS, start=1):
        for pad, tap in ((2, (x, LED_RAIL)), (4, (x + 2.54, LED_RAIL))):
            taps.append(tap)
            yield Track("LED5V", 1.5, (tap, f"J{number}.{pad}"))
    yield Track("LED5V", 2.5, tuple(sorted(taps)))


def ground_tracks() -> Iterator[Track]:
    """The LEDs' way back to the inlet, which thin tracks could otherwise cut the fill off from."""
    taps = []
    for number, x in enumerate(HEADERS, start=1):
        for pad, tap in ((5, (x + 5.08, GROUND_RAIL)), (9, (x + 10.16, GROUND_RAIL))):
            taps.append(tap)
            yield Track("GND", 1.2, (tap, f"J{number}.{pad}"), on_back=True)
    yield Track("GND", 2, ((6.78, 24.6), (10, 27.82), (10, GROUND_RAIL), *sorted(taps)), on_back=True)


def signal_parts() -> Iterator[PlacedPart]:
    pi = {"5V": "5V", "3V3": "3V3", "GND": "GND", "GPIO2": "SDA", "GPIO3": "SCL", "GPIO4": "INT"}
    pi |= {"GPIO17": "RESET", "GPIO10": "MOSI", "GPIO12": "TONE"}
    yield PlacedPart(
        "J6", use.PI, (28, 7), pi | {gpio: name.upper() for name, gpio in BUTTON_GPIOS.items()}, 90
    )

    channels = [f"S{line}{channel}" for channel in range(4) for line in "DC"]
    mux = {name: name for name in (*channels, "SDA", "SCL", "RESET")}
    yield PlacedPart(
        "U1", use.MUX, (66, 45), mux | {"VCC": "3V3"} | dict.fromkeys(("GND", "A0", "A1", "A2"), "GND"), -90
    )
    yield between("C3", use.C100N, (72, 43), "3V3", "GND", 90)
    yield between("R4", use.R10K, (76, 47), "RESET", "3V3")
    yield between("R5", use.R10K, (76, 50), "INT", "3V3")

    # Fed by the LEDs' own supply, so that it never drives an LED that has none.
    yield PlacedPart(
        "U3", use.BUFFER, (32, 45), {"OE": "GND", "A": "MOSI", "GND": "GND", "Y": "SHIFTED", "VCC": "LED5V"}
    )
    yield between("C4", use.C100N, (32.4, 48), "LED5V", "GND", 180)
    yield between("R6", use.R10K, (30, 40.5), "MOSI", "GND", 180)
    yield between("R7", use.R100, (37, 44), "SHIFTED", "DATA0")

    for channel, x in enumerate(HEADERS):
        nets = {name: name for name in ("LED5V", "GND", "3V3", "INT")}
        nets |= {"SDA": f"SD{channel}", "SCL": f"SC{channel}"}
        nets |= {"DIN": f"DATA{channel}", "DOUT": f"DATA{channel + 1}"}
        yield PlacedPart(f"J{channel + 1}", use.BOX_HEADER, (x, HEADER_ROW), nets, 90)

    yield between("R8", use.R330, (82, 38), "TONE", "BUZZER")
    yield between("BZ1", use.BUZZER, (89, 41), "BUZZER", "GND")
    display = {"GND": "GND", "VCC": "3V3", "SCL": "SCL", "SDA": "SDA"}
    yield PlacedPart("J7", use.DISPLAY, (DISPLAY_PINS[0] + 3.81, DISPLAY_PINS[1]), display, -90, on_back=True)
    for number, (name, (x, y)) in enumerate(BUTTONS.items(), start=1):
        yield PlacedPart(
            f"SW{number}", use.BUTTON, (x + 3.25, y + 2.25), {"1": name.upper(), "2": "GND"}, on_back=True
        )


def labels() -> Iterator[Label]:
    for channel, squares in enumerate(("a1-d4", "e1-h4", "a5-d8", "e5-h8")):
        yield Label(f"Q{channel} {squares}", (HEADERS[channel] + 7, 56.5))
    for pin_1 in ((70.9, 48.6), (17, 45.8), (29.3, 46.3)):  # of U1, U2 and U3
        yield Label("1", pin_1, 1)
    yield Label("5 V 3 A", (5.5, 28))
    yield Label("Pi Zero 2 W lies over this text, chips towards it.", (54, 27))
    yield Label("Never plug a supply or a computer into the Pi.", (54, 24))
    yield Label(f"boardctl hub. {UNBUILT}", (52, 11.3))
    yield Label(UNBUILT, (50, 67.5), 1.5, on_back=True)
    yield Label("Display: its pins must match", DISPLAY_MIDDLE, on_back=True)
    yield Label(
        " ".join(use.DISPLAY.pins.values()), (DISPLAY_PINS[0], DISPLAY_PINS[1] + 2.8), 1, on_back=True
    )
    for name, (x, y) in BUTTONS.items():
        yield Label(name, (x, y + 6), 1.5, on_back=True)


def hub() -> Design:
    return Design(
        name="hub",
        corners=((0, 0), HUB_SIZE),
        parts=[*power_parts(), *signal_parts()],
        tracks=[*power_tracks(), *ground_tracks()],
        labels=list(labels()),
        holes=HUB_HOLES,
        noisy=frozenset({"MOSI", "SHIFTED", *(f"DATA{index}" for index in range(4))}),
    )
