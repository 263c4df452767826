"""The chance of each event, and of the edges that it leaves. Every number that the search uses is here.

A cost is minus the natural logarithm of a chance, so costs add up, and 2.3 more is ten times less likely.
The numbers from `counted` were counted in simulated games. All the others are estimates.
"""

from __future__ import annotations

from functools import lru_cache
from math import log, log1p
from typing import Final

from boardctl.basics import Millis
from boardctl.reading import counted
from boardctl.reading.experience import Experience

# Where a moving piece is felt on its way.
DRAGGED: Final = counted.DRAGGED  # on one square of its path
ALSO_ON_PATH: Final = counted.ALSO_ON_PATH  # on a further one
SKIPPED: Final = counted.SKIPPED  # not on this square of its path, though on another
UNDER_KNIGHT: Final = counted.UNDER_KNIGHT
SHOVED: Final = counted.SHOVED  # next to its victim, which it pushes aside
WANDERING: Final = 5.0  # on another square that it could have gone to
BRUSHED_TARGET: Final = counted.BRUSHED_TARGET  # on the square where it then stands unfelt
WOKEN_ORIGIN: Final = counted.WOKEN_ORIGIN  # on the square where it had stood unfelt
SETTLED_ON_TARGET: Final = counted.SETTLED_ON_TARGET  # on the square where it is then felt for good
ARRIVED_FIRST: Final = 5.0  # on its new square, before its old one opened

# Touches that are no part of a move. Each is for one given square.
STRAIGHTEN: Final = counted.STRAIGHTEN
WHILE_HOLDING: Final = counted.WHILE_HOLDING  # added if the player to move has a piece in the hand
FALLEN: Final = 3.0  # a piece that was knocked over with others is stood up, or one is checked as asked
FROM_FALLEN: Final = 5.0  # a piece that seemed to be knocked over was making a move after all
SETTLE: Final = 1.0  # the piece that has just landed is straightened, or exchanged for a queen
LOOSE: Final = 6.5  # a switch opened for less time than a hand takes
JOGGED: Final = 1.5  # subtracted if a piece was just then moving on a square next to it
FAINT_BLINK: Final = 5.0  # a switch opened too briefly to pass the debouncer
STRAY_BLIP: Final = 7.5  # an empty square closed for a while
CENTRE: Final = 4.2  # an unfelt piece was pushed onto its switch
# An unfelt piece was left as it stood, and its side made another move.
STAYS_UNFELT: Final = counted.STAYS_UNFELT
BRUSH: Final = counted.BRUSH  # a standing piece was shifted, which is a landing too
ASKED_TOUCH: Final = 0.2  # the piece that the board asked about was touched
SLOW_ANSWER: Final = 2.0  # a piece that the board asked about was held for seconds, and put back
UNHEEDED: Final = 1.5  # the piece that the board asked about moved on, and was not felt to leave
SLIP: Final = 12.0  # a button was pressed by mistake
UNCHECKED: Final = 2.5  # the players said that the pieces were right, without looking

PARK_AT_EDGE: Final = 6.5
PARK: Final = 13.0
PARK_LATE: Final = 2.0  # added if none was taken just before
PARK_FROM_NOWHERE: Final = 1.0  # added if no piece has been taken
PARK_WHILE_HOLDING: Final = 6.0
ASTRIDE: Final = 4.0  # an unfelt piece stands so far out that it closes the next square's switch
FIRST_ASTRIDE: Final = 11.0  # the same, on a board that had felt everything, which objects first
ON_BOTH: Final = 6.5  # a piece that is felt also holds closed the switch that it came over
OVERSHOT: Final = 2.5  # added if it closed that other switch last
STUCK: Final = 9.5  # a switch that has never opened did not when its piece left
STICKS: Final = 12.0  # a switch that has opened before did not when its piece left
ONTO_SPARE: Final = 2.5  # a move went to a switch that was closed already

# Illegal moves, each from one given square to another.
IGNORED_CHECK: Final = 7.5  # the move ignores a check or a pin
IGNORED_AGAIN: Final = 3.0  # while the board still objects to the first
RETREAT_WHILE_OBJECTED: Final = 12.0  # far more often, the objection is being put right
AFTER_THE_END: Final = 4.0
NEAR_MISS: Final = 10.5  # one square off, or over a piece
WILD: Final = 12.5
TEMPTING: Final = 2.5  # subtracted if the move captures
LATE_VICTIM: Final = 2.0  # added instead if its victim was touched much later, as straightened pieces are
FLYING_KING: Final = 15.5
OUT_OF_TURN: Final = 11.0
SAME_PIECE_AGAIN: Final = 5.0  # added: a piece that goes on has far more often made one move
NOT_CALLED: Final = 7.0  # legal, but not what the partner called for
CALLED: Final = 0.3
CASTLING: Final = 3.0  # the most that a castling costs
SWAP_ONLY: Final = 2.0  # in Chess960, a castling that leaves the same squares filled
UNSEEN_CASTLING: Final = 6.0  # in Chess960, the king took the place of its rook with no blink
MATE: Final = 0.5  # the most that a mate costs when it is not seen to land
UNDERPROMOTION: Final = 5.0  # to a piece that nobody chose
UNNOTICED_QUEEN: Final = 5.0  # added if only an enemy move shows that: beginners more often overlook a check
RETREAT: Final = 4.0  # the most that a move costs which undoes its side's last one
REPETITION: Final = 2.0  # the same, if the other side has just done so too

# Undoing.
RETAKE: Final = 4.5
LATE_RETAKE: Final = 5.0  # the most that is added for the time that the move had stood
HASTY_RETAKE: Final = 3.0  # added in fast play
RETAKE_AGAIN: Final = 1.5
RETAKE_ILLEGAL: Final = 1.0
GOES_ON_LATE: Final = 3.0  # a piece that had stood went on to another square, and not home
VICTIM_UNSEEN: Final = 4.0  # a taken piece came back to its square, and that did not blink

# Rearranging.
REARRANGE: Final = 6.0
REARRANGE_IN_FAST_PLAY: Final = 8.0
REARRANGE_AFTER_PAUSE: Final = 4.5
REARRANGE_BEFORE_PLAY: Final = 3.0
REARRANGE_AFTER_END: Final = 1.5  # the game had ended, or an illegal move had been made
REARRANGE_AT_ONCE: Final = 3.0  # added if the last move has hardly landed
RESTORING: Final = 2.0  # an edge that puts a square as it was before the rearranging
BACKWARD: Final = 1.4  # one that puts it as it was some moves before
HOMEWARD: Final = 2.0  # one that fills it as at the start
CLEARING: Final = 3.0  # one that empties a square in the middle
SIGNALLING: Final = 0.7  # any edge, while only kings have been lifted
KNOCKED: Final = 1.5  # any other edge, if it comes together with the one before it
AWAY: Final = 4.5  # any other edge
AWAY_BEFORE_PLAY: Final = 3.0  # or while one piece after another is taken off
BLIP: Final = 4.0  # one that at once undoes the edge before it
UNDONE: Final = 6.0  # one that undoes the edge before it, as straightening does
GLITCH: Final = 0.3  # one that comes in the same scan as another
READING_DIAGRAM: Final = 0.3  # the share of a pause's cost that someone pays who sets up a diagram
PUT_RIGHT: Final = 1.0  # the rearranging ends at the position where it began
GO_BACK: Final = 1.5
HANDLED_OTHERS: Final = 3.0  # added if pieces were lifted that had no need to go back
SET_UP: Final = 1.0
KING_ON_THE_WAY: Final = 3.0  # a king is put down outside the centre
SIGNAL: Final = 0.5
EVICTED: Final = 1.5  # subtracted for each piece that had to make way for a king
LATE_KING: Final = 12.0  # the second king was slow to follow the first

# Other starts.
TURNED: Final = 0.1  # White sits on the other side; this only breaks the tie before the first move
ODDS: Final = 3.0
TAKEN_OFF: Final = 5.5  # added for each piece that was felt first
PAWN_ODDS: Final = 8.0  # a pawn is far more often just off centre
QUEEN_ODDS: Final = 1.5
BISHOP_ODDS: Final = 3.0  # added, since custom gives a knight instead
MIRRORED: Final = 9.0
KING_HAD_STEPPED: Final = 5.0  # added: a queen seldom begins with a single step
SWAPPED: Final = 14.0
BLACK_FIRST: Final = 7.0
GAP_LOST_BEFORE_PLAY: Final = 2.0
GAP_LOST: Final = 7.0  # while the switches were not read, pieces were moved that made no moves
NEW_GAME: Final = 3.0  # or they were set up again
HELD_IN_GAP: Final = 3.0  # a piece was in a hand when the switches came back
SURE_PLIES: Final = 4  # more moves than this that nobody saw may hide any exchange
LONGER_LINE: Final = 0.15  # the odds that they were really more moves than catching up tries

# What a story can expect to pay for a square that it has yet to explain.
LIFTED: Final = 1.8
VICTIM: Final = 1.5
ASIDE: Final = 7.0
PASSING: Final = 1.3
ASTRAY: Final = 7.5
OWED: Final = 2.0

# Boards differ, so each of these is a share of all boards and that kind's rate. Play shows the kind.
UNFELT_LANDINGS: Final = ((0.6, 0.0001), *zip((0.12, 0.18, 0.1), counted.UNFELT_RATES, strict=True))
UNSEEN_CAPTURES: Final = ((0.4, 0.005), *zip((0.3, 0.3), counted.UNSEEN_RATES, strict=True))
DEAD_SWITCH: Final = 0.0015

# Later moves count for the past that makes them likelier, but only by this share. A weakness that the move
# weights misjudge lasts for many moves, and must not count in full at each of them.
HINDSIGHT: Final = 0.6
# Of two lines that differ by a repetition, the costlier proves right less often than its cost says.
SAME_POSITION: Final = 1.2
# On a board that keeps missing landings, rivals prove right more often than their costs say.
TRUST: Final = 0.82
PONDERING: Final = 0.06  # the share of lifts in which the piece is held in thought
THINKING_WEIGHT: Final = 0.9
PAUSING_WEIGHT: Final = 0.9
OVERLAP_MS: Final[Millis] = 110  # a hand may act this long before its turn
SAME_TOUCH_MS: Final[Millis] = 300  # a magnet that crosses a reed closes it twice within this long
HANDLED_MS: Final[Millis] = 100  # a switch that is open for less may only be loose
PASSING_MS: Final[Millis] = 170  # a piece that leaves a square sooner had not come to rest
SETTLING_MS: Final[Millis] = 1500
LONGEST_FLIGHT_MS: Final[Millis] = 2500
PONDERED_MS: Final[Millis] = 3000  # a piece that is off its square for longer is not just being moved
ANSWERING_MS: Final[Millis] = 10_000  # a beginner may hold a piece this long, and read the request again
KING_FOLLOWS_MS: Final[Millis] = 3000
STOOD_MS: Final[Millis] = 2000  # a move that stood this long was meant
FAST_PACE_MS: Final[Millis] = 1600
SLOW_PACE_MS: Final[Millis] = 2500
STOPPED_MS: Final[Millis] = 10_000  # play may have stopped, if that is also well over its pace
LONGEST_HOLD_MS: Final[Millis] = 60_000
USUAL_CARRY_MS: Final[Millis] = 800
USUAL_PACE_MS: Final[Millis] = 3000


def trust(misses: int) -> float:
    """The share of a rival's lag that counts against it, given how many landings were missed."""
    return TRUST if misses > 1 else 1


def early(ms: Millis) -> float:
    """The cost of a hand acting this long before its turn."""
    return 0 if ms <= 0 else 1.5 + min(4.5, max(0, ms - OVERLAP_MS) / 60)


def thinking(ms: Millis, pace: Millis) -> float:
    """The cost of a move that began this long after the last one, where players usually take `pace`."""
    if ms < 0:
        return thinking(0, pace) + early(-ms)
    spread = log((ms + 300) / pace)
    cost, most = spread * spread * THINKING_WEIGHT, 2.5 if spread > 0 else 3.3
    return cost if cost < most else most


def waiting(ms: Millis, pace: Millis) -> float:
    """The cost of no move having begun after this long."""
    return thinking(ms, pace) if ms > pace else 0


def holding(ms: Millis) -> float:
    """The cost of a piece having been in the hand for this long."""
    return min(7.0, log1p((ms / 1300) ** 2.2)) if ms > 400 else 0


def still_holding(ms: Millis, carry: Millis) -> float:
    """The cost of a piece not having come down yet, where players usually take `carry`."""
    if ms < carry / 2:
        return 0
    ms = min(ms, LONGEST_HOLD_MS)
    return -log((1 - PONDERING) / (1 + (ms / carry) ** 4) + PONDERING / (1 + (ms / 2500) ** 1.2))


def dwelling(ms: Millis) -> float:
    """The cost of a piece resting this long on a square that it is only passing."""
    return min(10.0, (ms - 150) / 170) if ms > 150 else 0


def arriving_first(ms: Millis) -> float:
    """The cost of a piece being felt on its new square this long before it left its old one."""
    return min(ARRIVED_FIRST, ms / 60) + dwelling(ms) / 2


def pausing(ms: Millis) -> float:
    """The cost of a hand resting this long while it rearranges the pieces."""
    if ms <= 900:
        return 0
    spread = log(min(ms, LONGEST_HOLD_MS) / 900)
    return min(PAUSING_WEIGHT * spread**2, 2.1 * spread)


def fidgeting(touches: int, plies: int) -> float:
    """How much less a stray touch costs, from hands or switches that have made so many."""
    return min(2.4, max(0, log((1 + touches) / (1 + plies / 30))))


def landings(count: int, missed: tuple[int, ...], worked: int, earlier: Experience) -> float:
    """The cost of `count` landings, of which those on the `missed` squares were not felt."""
    felt = (count - len(missed) if count > len(missed) else 0) + earlier.landings - earlier.unfelt
    sound, repeats = _by_switch(missed, worked) if missed else (0, ())
    return _landings(felt, sound + earlier.unfelt, repeats)


@lru_cache(maxsize=256)
def _by_switch(missed: tuple[int, ...], worked: int) -> tuple[int, tuple[int, ...]]:
    """The misses of all switches that have closed, and those of each that has not, and so may be dead."""
    suspects = [square for square in missed if not worked >> square & 1]
    return len(missed) - len(suspects), tuple(map(suspects.count, dict.fromkeys(suspects)))


@lru_cache(maxsize=4096)
def _landings(felt: int, unfelt: int, repeats: tuple[int, ...]) -> float:
    chance = 0.0
    for share, rate in UNFELT_LANDINGS:
        share *= (1 - rate) ** felt * rate**unfelt
        for misses in repeats:
            share *= DEAD_SWITCH + rate**misses
        chance += share
    return -log(max(chance, 1e-300))


def captures(count: int, unseen: int, earlier: Experience) -> float:
    """The cost of so many captures, of which `unseen` did not open the victim's switch."""
    return _captures(count + earlier.captures, unseen + earlier.unseen)


@lru_cache(maxsize=1024)
def _captures(count: int, unseen: int) -> float:
    return -log(sum(share * rate**unseen * (1 - rate) ** (count - unseen) for share, rate in UNSEEN_CAPTURES))
