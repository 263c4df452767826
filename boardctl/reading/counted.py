"""Costs and timings from simulated games. `tests/counting/hands.py` writes this file."""

from typing import Final

DRAGGED: Final = 0.6  # a moving piece is felt on one square of its path
ALSO_ON_PATH: Final = 0.1  # on a further one
SKIPPED: Final = 1.4  # not on this square of its path, though on another
UNDER_KNIGHT: Final = 4.1  # on a square next to both ends
BESIDE: Final = 6.6  # on a square next to one end
BRUSHED_TARGET: Final = 1.4  # on the square where it then stands unfelt
SETTLED_ON_TARGET: Final = 3.0  # on the square where it is then felt for good
WOKEN_ORIGIN: Final = 0.8  # on the square where it had stood unfelt
STRAY_BLIP: Final = 11.5  # any other empty square closed for a while
STRAIGHTEN: Final = 7.1  # a standing piece's switch opened, and closed again
LOOSE: Final = 8.6  # the same, for less time than a hand takes
SETTLE: Final = 2.7  # the same, under the piece that has just landed
CENTRE: Final = 3.2  # an unfelt piece was pushed onto its switch
STAYS_UNFELT: Final = 0.1  # it was not, and its side made another move
BRUSH: Final = 5.7  # a standing piece was shifted, which is a landing too
WHILE_HOLDING: Final = 2.6  # added to a blink if the player to move has a piece in the hand
RETAKE: Final = 3.3  # a piece that had landed goes home, or on to another square
UNFELT_RATES: Final = (0.0059, 0.062, 0.12)  # of landings: the best, middle and worst hands and build
UNSEEN_RATES: Final = (0.12, 0.48)  # of captures: the best and worst
THINKING_WEIGHT: Final = 1.7  # the cost of a pause that is e times the players' pace
HOLDING_MS: Final = 400  # half of all moves have landed after this long
HOLDING_POWER: Final = 2.1  # how quickly longer ones become rare
DWELLING_FREE_MS: Final = 0  # a passing piece may close a switch for this long at no cost
DWELLING_MS: Final = 91  # each further time this long costs 1
