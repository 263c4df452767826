# Every cable of the reference build, for WireViz. `make -C hardware` draws it as wiring.svg.

options:
  fontname: DejaVu Sans,Verdana,sans-serif
  color_mode: full

connectors:
  PI:
    type: Raspberry Pi, 40-pin header
    show_pincount: false
    pins: [1, 9, 3, 5, 11, 29, 31, 33, 35, 39, 32, 34]
    pinlabels: [3V3, GND, GPIO2, GPIO3, GPIO17, GPIO5, GPIO6, GPIO13, GPIO19, GND, GPIO12, GND]
    notes: |
      The numbers are header pins.
      This revision has not been built.
  HUB:
    type: Hub board, TCA9548A at 0x70
    show_pincount: false
    pins: [VIN, GND, SDA, SCL, RST, SD0, SC0, SD1, SC1, SD2, SC2, SD3, SC3]
    notes: |
      A0, A1 and A2 to GND.
      VIN is 3.3 V, never 5 V.
  DISPLAY:
    type: SSD1306 at 0x3C
    show_pincount: false
    pins: [VCC, GND, SDA, SCL]
    notes: |
      Go by its labels: the order
      differs from maker to maker.
  Q0: &quadrant
    type: TCA9555 at 0x20
    show_pincount: false
    pins: [VCC, GND, SDA, SCL]
    notes: 32 reeds, a1 to d4
  Q1: {<<: *quadrant, notes: "32 reeds, e1 to h4"}
  Q2: {<<: *quadrant, notes: "32 reeds, a5 to d8"}
  Q3: {<<: *quadrant, notes: "32 reeds, e5 to h8"}
  BUTTONS:
    type: Four push buttons
    show_pincount: false
    pins: [back, up, down, ok, common]
    notes: Each joins its wire to common.
  BUZZER:
    type: Passive buzzer
    show_pincount: false
    pins: [plus, minus]
    notes: R2, 330 Ω, in series with plus.
  PI_USB:
    type: Raspberry Pi, USB socket
    style: simple
    notes: |
      On a Zero, the one marked USB.
      The Pi has a supply of its own.
  NANO:
    type: Arduino Nano
    show_pincount: false
    pins: [USB, D6, GND]
    notes: |
      R6, 10 kΩ, from D6 to GND.
      Leave its 5V and VIN pins free.
  JACK:
    type: Socket for the LEDs' 5 V supply
    show_pincount: false
    pins: [centre, sleeve]
  F1:
    type: Fuse, 2 A
    style: simple
    show_name: true
  LEDS:
    type: 64 WS2812B, from a1
    show_pincount: false
    pins: [DIN, GND, 5V]
    notes: |
      At a1: R1, 470 Ω, in series with DIN,
      and C1, 1000 µF, across 5V and GND.
      Feed 5V and GND again at a3, a5 and a7.

cables:
  W1: {gauge: 26 AWG, length: 0.15, colors: [OG, BK, BU, YE, WH], show_wirecount: false}
  W2: &i2c {gauge: 26 AWG, length: 0.3, colors: [OG, BK, BU, YE], show_wirecount: false}
  W3: *i2c
  W4: *i2c
  W5: *i2c
  W6: *i2c
  W7: {gauge: 26 AWG, length: 0.4, colors: [BN, GY, VT, GN, BK], show_wirecount: false}
  W8: {gauge: 26 AWG, length: 0.2, colors: [WH, BK], show_wirecount: false}
  W9: {type: USB data cable, colors: [GY], show_wirecount: false}
  W10: {gauge: 26 AWG, length: 0.3, colors: [GN, BK], show_wirecount: false}
  W11: {gauge: 20 AWG, length: 0.05, colors: [RD], show_wirecount: false}
  W12: {gauge: 20 AWG, length: 0.8, colors: [BK, RD], show_wirecount: false}

connections:
  - [PI: [1, 9, 3, 5, 11], W1: [1, 2, 3, 4, 5], HUB: [VIN, GND, SDA, SCL, RST]]
  - [HUB: [VIN, GND, SDA, SCL], W2: [1, 2, 3, 4], DISPLAY: [VCC, GND, SDA, SCL]]
  - [HUB: [VIN, GND, SD0, SC0], W3: [1, 2, 3, 4], Q0: [VCC, GND, SDA, SCL]]
  - [HUB: [VIN, GND, SD1, SC1], W4: [1, 2, 3, 4], Q1: [VCC, GND, SDA, SCL]]
  - [HUB: [VIN, GND, SD2, SC2], W5: [1, 2, 3, 4], Q2: [VCC, GND, SDA, SCL]]
  - [HUB: [VIN, GND, SD3, SC3], W6: [1, 2, 3, 4], Q3: [VCC, GND, SDA, SCL]]
  - [PI: [29, 31, 33, 35, 39], W7: [1, 2, 3, 4, 5], BUTTONS: [back, up, down, ok, common]]
  - [PI: [32, 34], W8: [1, 2], BUZZER: [plus, minus]]
  - [PI_USB: [1], W9: [1], NANO: [USB]]
  - [NANO: [D6, GND], W10: [1, 2], LEDS: [DIN, GND]]
  - [JACK: [centre], W11: [1], F1: [1]]
  - [JACK: [sleeve], W12: [1], LEDS: [GND]]
  - [F1: [1], W12: [2], LEDS: [5V]]
