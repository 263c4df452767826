"""Costs and rates from simulated games. `tests/counting/hands.py` writes this file."""

from typing import Final

DRAGGED: Final = 0.6
ALSO_ON_PATH: Final = 0.1
SKIPPED: Final = 1.4
UNDER_KNIGHT: Final = 2.2
SHOVED: Final = 4.8
BRUSHED_TARGET: Final = 1.4
WOKEN_ORIGIN: Final = 0.8
SETTLED_ON_TARGET: Final = 3.0
STRAIGHTEN: Final = 7.1
STAYS_UNFELT: Final = 0.1
BRUSH: Final = 5.7
WHILE_HOLDING: Final = 2.6
UNFELT_RATES: Final = (0.0059, 0.062, 0.12)
UNSEEN_RATES: Final = (0.12, 0.48)
