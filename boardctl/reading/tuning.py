"""Every tuned number of the reader.

A cost is roughly the natural logarithm of how unlikely something is. Only differences matter.
"""

from typing import Final

from boardctl.basics import Millis

# What a hypothesis pays for each square that disagrees with it, each time the board stands still.
MISSING: Final = 1.5  # weak evidence: the piece may be in a hand
EXTRA: Final = 6.0  # strong evidence: a piece stands where none belongs
PASSING: Final = 1.0  # the most that a piece pays for a square on its way
HALF_CHARGE_MS: Final[Millis] = 400  # a stillness this long is charged half; none is charged more than whole

# What a hypothesis pays for what it assumes.
OUT_OF_TURN: Final = 4.0  # a hand acted before the one that it should follow
EAGER: Final = 1.5  # a reply began before the move that it answers had landed, by however little
RECAPTURE: Final = 1.0  # taken off, since it is likelier than any other one move
MOVED_ON: Final = 4.0  # a piece that had just moved set off again, as early as the reply to it
TAKEBACK: Final = 2.0  # the last move was undone, or its piece went on to another square
HASTY_TAKEBACK: Final = 3.5  # the same, in fast play
FURTHER_TAKEBACK: Final = 0.5  # the move before it was undone too
KNOCKED: Final = 4.0  # a piece that fell with others was on its way somewhere
FLEETING: Final = 8.0  # a move's piece left again at once
STRAY_BLINK: Final = 4.0  # a victim's square blinked, and nothing was captured
STRAY_FAINT_BLINK: Final = 1.0  # the same, too briefly to pass the debouncer
ARRIVED_FIRST: Final = 7.0  # a square was filled before the piece that fills it was lifted
UNSEEN_CAPTURE: Final = 5.0  # the victim's square never opened
HASTY_UNSEEN_CAPTURE: Final = 3.0  # the same, in fast play
CALM_UNSEEN_CAPTURE: Final = 6.5  # the first in slow play, which is CLOSE to a move onto a dead switch
LEFT_ASIDE: Final = 2.5  # a player moved while some other piece was off the board
UNDERPROMOTION: Final = 6.0  # to a piece that nobody chose
IGNORED_QUEEN: Final = (
    9.0  # added if only an enemy move shows that, since beginners overlook a check more often
)
HALF_CASTLING: Final = 3.0  # king and rook were up together, and only one of them moved
ILLEGAL: Final = 11.0  # a move broke the rules, or was not the one called for
BLIND: Final = 0.5  # a move used a switch that is known not to work
BROKEN: Final = 9.0  # a switch does not work
ONCE_WORKED: Final = 3.5  # added to BROKEN if that switch was seen to work
BLAMED_LATE: Final = 4.0  # in place of BROKEN, for a square that has disagreed for several moves
TOUCH: Final = 7.0  # a piece that was touched in answer to a question was only being straightened
LATE_TOUCH: Final = 2.0  # the same, once play has gone on for FRESH_PLIES: it takes two to answer
PARKED: Final = 8.0  # a spare piece stands on the board before the first move
NUDGED: Final = 2.0  # taken off when a switch that was taken for dead closes under its piece
OTHER_VICTIM: Final = 4.5  # a piece went somewhere unseen, though an enemy piece's square blinked meanwhile
ODDS: Final = 2.0  # pieces were left out of the set-up
DEAD_AT_START: Final = 8.0  # they are there, and their switches are dead
MIRRORED: Final = 5.0  # both kings began on the d-file, and a move of one of them shows it
SWAPPED: Final = 12.0  # two pieces were set up swapped; more than one ILLEGAL, so it takes two to show it
BLACK_FIRST: Final = 9.0
REWIND: Final = 1.0  # the pieces were put back to an earlier position, where nothing else explains them
REWIND_GAIN: Final = 5.0  # taken off where moves do too, if those look like pieces going back
UNSEEN_MOVE: Final = 3.0  # each move made while the switches were not read
NEW_GAME: Final = 3.0  # the pieces were set up again meanwhile
HELD: Final = 3.0  # a piece was in a hand when the switches came back
HANGS: Final = 1.5  # such a move gives a piece away
TURNED: Final = 0.1  # breaks the tie before the first move

# The beam.
BEAM: Final = 13.0  # a hypothesis that costs this much more than the best is dropped
WIDTH: Final = 48  # hypotheses kept at most
MOST_WORK: Final = 260  # extensions tried for one edge at most, which bounds the time that it takes
MOST_GUESSING: Final = 150  # after this many, only moves that were seen and takebacks are tried
CLOSE: Final = 3.0  # hypotheses nearer than this make a question
NAMED_LEAD: Final = CLOSE + 0.1  # of an illegal capture that the players were told of, over any legal line
SHOWN_LAG: Final = 6.0  # the hypothesis shown falls no further behind, so that there is always a way back

# Catching up with moves that were made while the switches were not read.
BRIEF_MS: Final[Millis] = 5000
BUSY_SQUARES: Final = 4  # in so brief a gap, fewer changes are read as if they had been seen
CATCH_UP_PLIES: Final = 8
CATCH_UP_SPARE: Final = 3  # plies beyond one for each square that was left
SURE_PLIES: Final = 4  # a longer line with a capture may hide any exchange, so every piece is in doubt
CATCH_UP_LINES: Final = 16  # the likeliest go into the beam
CATCH_UP_NODES: Final = 12_000
CATCH_UP_SLICE: Final = 120  # nodes in one turn of the loop
CATCH_UP_GAP_MS: Final[Millis] = 40  # between slices, which is about what one takes on a Pi Zero 2
CATCH_UP_EDGES: Final = 4  # a move may have been under way, so it is tried again after up to so many edges

# Going back.
UNDONE_LINES: Final = 12  # that the pieces can return to
REWIND_PLIES: Final = 10  # pieces that go back are read as no more moves than this
ONE_GO_PLIES: Final = 4  # so many with no rest between are not the play of slow players

# Hands and switches.
BLIP_MS: Final[Millis] = 100  # a switch that is open for less may only be loose
REPLIES_TO_STAND: Final = 2  # plies after an illegal move
MOST_LEFT_OUT: Final = 4  # pieces, as odds
REREAD_PLIES: Final = 60  # after this many, the start is no longer in doubt
DEBOUNCE_MS: Final[Millis] = 8
OVERLAP_MS: Final[Millis] = 110  # a hand may act this early and not be OUT_OF_TURN
OUT_OF_TURN_MS: Final[Millis] = 250  # it pays in full when it is this much earlier still
FLEETING_MS: Final[Millis] = 240  # FLEETING falls to nothing over this long
KNOCK_MS: Final[Millis] = 160  # three pieces that leave this close together were knocked over
FALLEN_MS: Final[Millis] = 600  # if none is back this soon
FAST_PACE_MS: Final[Millis] = 1600  # for a move
SLOW_PACE_MS: Final[Millis] = 3400
VANISHED_MS: Final[Millis] = 700  # a piece is gone this long before a switch is blamed
FRESH_PLIES: Final = 2  # after the move in question
BLAME_PLIES: Final = 3  # a square that disagrees through this many moves has a broken switch
MOST_BROKEN: Final = 2  # switches blamed at one time
SUSPECT_PLIES: Final = 8  # after blaming a switch, blame no other for this long

# When to show what has been read.
SLIDE_STEP_MS: Final[Millis] = 200  # a piece that arrives from next door this fast is being dragged
SLIDE_WAIT_MS: Final[Millis] = 220
SLOWEST_SLIDE_MS: Final[Millis] = 520
TAKEBACK_WAIT_MS: Final[Millis] = 300
SECOND_HAND_MS: Final[Millis] = 400  # while another of the mover's pieces is up
RESTED_MS: Final[Millis] = 600  # undoing a move that stood this long is a takeback, not a misreading
RELEASED_MS: Final[Millis] = 2000  # where takebacks are forbidden, a move that stood this long is final
# A board that disagrees is looked at again after standing still for each of these.
PAUSE_MS: Final[Millis] = 900
LONG_PAUSE_MS: Final[Millis] = 3000
STILL_MS: Final = (PAUSE_MS, LONG_PAUSE_MS, 7000)
UNREAD_MS: Final[Millis] = 12_000  # doubts that come unannounced outlast the moves that are begun this soon
MOST_IN_HAND: Final = 2  # no move is shown while more pieces than this are missing

# Gestures.
CLEARING_SQUARES: Final = 7  # this many squares disagree when a board is spilt or put away
RESTORED_SQUARES: Final = 4  # with no more than this, a board that stands still is read again
GLITCH_MS: Final[Millis] = 700  # disorder that ends sooner was a fault of the wiring
CLEARING_MOVE_MS: Final[Millis] = 1500  # a move that stood for less was part of the clearing
CLEARING_UNDO_MS: Final[Millis] = 4000  # the same for a takeback, or for kings that left the centre
KING_FOLLOWS_MS: Final[Millis] = 3000
GESTURE_MS: Final[Millis] = 300  # a gesture stands this long before it counts
GIVE_UP_MS: Final[Millis] = 20_000  # an opening position that lacks a switch or two is then taken as set up
