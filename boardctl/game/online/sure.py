"""When a move is sent to a server, which takes no correction.

The reader says whether it is sure of the move. If no other pieces were handled with it, it then goes once the
board has stood still for long enough.
"""

from __future__ import annotations

from collections import deque

import chess

from boardctl.basics import Millis
from boardctl.game.online.status import Hold, Unsent
from boardctl.reading.report import Landing
from boardctl.reading.switches import DEBOUNCE_MS
from boardctl.rules.squares import Orientation

SHORT_WAIT_MS = 600
# The longer wait is for a hand that may not have finished, so it follows how long this player's moves take.
LONG_WAIT_MOVES = 2.5
LONG_WAIT_LIMITS_MS = (1800, 10_000)
_PACE_MOVES = 9
_FLICKER_MS = 100  # no hand lifts a piece and puts it back this fast
_OPENING = chess.BaseBoard()


class Pace:
    """How long this player's hand takes over a move."""

    def __init__(self) -> None:
        self._took: deque[Millis] = deque(maxlen=_PACE_MOVES)

    def note(self, landing: Landing) -> None:
        self._took.append(landing.took)

    def long_wait(self, landing: Landing) -> Millis:
        least, most = LONG_WAIT_LIMITS_MS
        few = len(self._took) < _PACE_MOVES // 2
        usual = max([*self._took, landing.took]) if few else sorted(self._took)[len(self._took) // 2]
        return max(least, min(most, LONG_WAIT_MOVES * usual))


class Lifts:
    """The switches that have opened and closed again since the pieces last stood as the server has them.

    The reader may explain these as straightening, or as a blink. For a final move that is not enough.
    """

    def __init__(self) -> None:
        self._opened: dict[chess.Square, Millis] = {}  # all squares here are wired ones
        self._stood = chess.BB_EMPTY
        self._long = self._brief = self._last = chess.BB_EMPTY
        self._flickers = False  # a switch on this board has let go of its piece while a move was made

    def scan(self, now: Millis, before: int, switches: int) -> None:
        for square in chess.scan_forward((before ^ switches) & self._stood):
            bit = chess.BB_SQUARES[square]
            if before & bit:
                self._opened[square] = now
            elif (lasted := now - self._opened.pop(square, now)) >= _FLICKER_MS:
                self._long |= bit
            elif lasted >= DEBOUNCE_MS:
                self._brief |= bit
        self._last = before ^ switches or self._last

    def rest(self, switches: int, *, moved: bool) -> None:
        # A capture's own square blinks last, so it is left out.
        self._flickers |= moved and bool(self._brief & ~self._long & ~self._last)
        self._stood, self._long, self._brief = switches, chess.BB_EMPTY, chess.BB_EMPTY

    def handled(self, orientation: Orientation) -> chess.Bitboard:
        return orientation.game(self._long)

    def may_have_flickered(self, orientation: Orientation) -> chess.Bitboard:
        """One brief blink alone, on a board that has shown no others, is taken for a quick hand."""
        brief = self._brief & ~self._long
        return orientation.game(brief) if self._flickers or brief.bit_count() > 1 else chess.BB_EMPTY


def judge(
    after: chess.Board, landing: Landing, lifts: Lifts, orientation: Orientation, *, disturbed: bool
) -> Unsent:
    """`after` has the move on its stack. `disturbed`: pieces were astray since the move before it."""
    board = after.copy(stack=1)
    move, hold = board.pop(), None
    own, theirs = board.occupied_co[board.turn], board.occupied_co[not board.turn]
    bystanders = own & after.occupied_co[board.turn] | theirs & after.occupied_co[after.turn]
    if move.promotion:
        hold = Hold.PROMOTION
    elif disturbed or (lifts.handled(orientation) & bystanders).bit_count() > 1:
        hold = Hold.DISORDER
    elif not landing.sure or lifts.may_have_flickered(orientation) & theirs & ~bystanders:
        hold = Hold.UNSEEN
    elif after.kings & chess.BB_SQUARES[move.to_square] & chess.BB_CENTER:
        hold = Hold.SIGNAL
    way = chess.between(move.from_square, move.to_square)
    slow = bool(landing.touched & ~way) or _may_not_be_done(board, move, dragged=bool(landing.touched & way))
    return Unsent((move,), hold, slow)


def _may_not_be_done(board: chess.Board, move: chess.Move, *, dragged: bool) -> bool:
    """Whether the same edges could be the beginning of something else."""
    origin, target = move.from_square, move.to_square
    piece = board.piece_at(origin)
    if board.is_castling(move):
        return False
    if board.is_capture(move):
        return True  # the victim may only have been straightened, with the other piece still in the hand
    if piece == _OPENING.piece_at(target):
        return True  # it may be the first to be put away
    along_home_rank = chess.square_rank(origin) == chess.square_rank(target) == (0 if board.turn else 7)
    castles = (board.kings | board.castling_rights) & chess.BB_SQUARES[origin]
    if along_home_rank and castles and board.has_castling_rights(board.turn):
        return True
    distance = chess.square_distance(origin, target)
    beyond = target + (target - origin) // distance
    if not (chess.ray(origin, target) and 0 <= beyond < 64 and chess.square_distance(target, beyond) == 1):
        return False
    could_go_on = any(board.generate_legal_moves(chess.BB_SQUARES[origin], chess.BB_SQUARES[beyond]))
    # One step looks the same carried or dragged.
    return could_go_on if distance == 1 else dragged and (could_go_on or not board.piece_at(beyond))
