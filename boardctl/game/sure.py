"""When a move is sure enough to send to a server, which takes no correction.

The reader shows its best guess at once and revises it later. This goes by the plain edges instead: a move
goes by itself only if the switches saw all of it, and the board has then stood still for long enough.
"""

from __future__ import annotations

from collections import deque
from typing import NamedTuple

import chess

from boardctl.basics import Millis
from boardctl.game.online import Doubt, Unsent
from boardctl.rules.squares import Orientation

SHORT_WAIT_MS = 600
# The longer wait is for a hand that may not have finished, so it follows how long this player's moves take.
LONG_WAIT_MOVES = 2.5
LONG_WAIT_LIMITS_MS = (1800, 10_000)
_PACE_MOVES = 9
_BOUNCE_MS = 8
_FLICKER_MS = 100  # no hand lifts a piece and puts it back this fast
_MOST_EDGES = 400
_OPENING = chess.BaseBoard()


class _Change(NamedTuple):
    at: Millis
    square: chess.Square  # as wired
    closed: bool


class HandWatch:
    """What the switches have done since the pieces last stood as the server has them."""

    def __init__(self, now: Millis) -> None:
        self.still_since = now
        self._changes: deque[_Change] = deque(maxlen=_MOST_EDGES)
        self._durations: deque[Millis] = deque(maxlen=_PACE_MOVES)
        self._disturbed = False
        self._flickers = False  # a switch on this board has let go of its piece as another passed by

    @property
    def long_wait(self) -> Millis:
        import statistics  # slow to load, and only online games need it

        least, most = LONG_WAIT_LIMITS_MS
        few = len(self._durations) < _PACE_MOVES // 2
        usual = max([*self._durations, self._duration]) if few else statistics.median(self._durations)
        return max(least, min(most, LONG_WAIT_MOVES * usual))

    @property
    def _duration(self) -> Millis:
        return self._changes[-1].at - self._changes[0].at if self._changes else 0

    def scan(self, now: Millis, before: int, switches: int) -> None:
        for square in chess.scan_forward(before ^ switches):
            self.still_since = now
            last = next((each for each in reversed(self._changes) if each.square == square), None)
            if last and now - last.at < _BOUNCE_MS:
                self._changes.remove(last)
            else:
                self._changes.append(_Change(now, square, bool(switches >> square & 1)))

    def note_disorder(self) -> None:
        self._disturbed = True

    def rest(self, *, moved: bool) -> None:
        """The pieces stand as the server has them, after a move or with none."""
        if moved and self._changes:
            self._durations.append(self._duration)
            # A capture's own square blinks last, so it is left out.
            lifts = self._lifts(Orientation())
            lifts.pop(self._changes[-1].square, None)
            self._flickers |= any(length < _FLICKER_MS for length in lifts.values())
        self._changes.clear()
        self._disturbed = False

    def judge(
        self, board: chess.Board, move: chess.Move, orientation: Orientation, untrusted: chess.Bitboard
    ) -> Unsent:
        """`board` is the position before the move, and `untrusted` the squares with a bad switch."""
        after = board.copy(stack=False)
        after.push(move)
        ours = board.occupied_co[board.turn] ^ after.occupied_co[board.turn]
        squares = ours | board.occupied ^ after.occupied
        touched = int(chess.SquareSet(orientation.game_square(each.square) for each in self._changes))
        lifts = self._lifts(orientation)
        others = [square for square in lifts if board.occupied & ~squares & chess.BB_SQUARES[square]]
        blink = lifts.get(move.to_square, 0) if board.color_at(move.to_square) == (not board.turn) else None
        flickers = self._flickers or any(lifts[square] < _FLICKER_MS for square in others)
        may_be_a_flicker = blink is not None and flickers and blink < _FLICKER_MS

        doubt = None
        if move.promotion:
            doubt = Doubt.PROMOTION
        elif not squares or squares & (untrusted | ~touched) or may_be_a_flicker:
            doubt = Doubt.UNSEEN
        elif self._disturbed or sum(lifts[square] >= _FLICKER_MS for square in others) > 1:
            doubt = Doubt.DISORDER
        elif after.kings & ours & chess.BB_CENTER:
            doubt = Doubt.SIGNAL
        way = chess.between(move.from_square, move.to_square)
        slow = bool(touched & ~squares & ~way) or _may_not_be_done(board, move, dragged=bool(touched & way))
        return Unsent((move,), doubt, slow)

    def _lifts(self, orientation: Orientation) -> dict[chess.Square, Millis]:
        """For each square that was full, opened and closed again: the longest that it stood open."""
        opened: dict[chess.Square, Millis] = {}
        empty, longest = set(), dict[chess.Square, Millis]()
        for at, wired, closed in self._changes:
            square = orientation.game_square(wired)
            if not closed:
                opened[square] = at
            elif square not in opened:
                empty.add(square)
            elif square not in empty:
                longest[square] = max(longest.get(square, 0), at - opened[square])
        return longest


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
