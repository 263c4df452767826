"""Lines that stood on the wood and were undone, and the result that one of them reached."""

from __future__ import annotations

from dataclasses import replace

import chess

from boardctl.basics import Millis
from boardctl.game.move_list import shared_length
from boardctl.game.record import GameRecord, Variation
from boardctl.reading.model import STOOD_MS
from boardctl.reading.report import Report, TimedMove
from boardctl.rules.ending import Ending, Reason
from boardctl.rules.illegal import is_illegal, push_any

EARLY_PLIES = 12  # a longer line is not given up for another reading of the start
MOST_LINES = 200
CERTAIN_MS = 5000  # an ending that stood this long, with no move in doubt, was not misread

_Line = tuple[chess.Move, ...]
_Lines = dict[_Line, Ending | None]  # one that has no ending is never the beginning of another


class Variations:
    def __init__(self, stored: GameRecord) -> None:
        """`on_board` is then the game to go on with."""
        self.first_ending: GameRecord | None = None  # the game as it ended, if the pieces have left that line
        self.settled = False  # the players have said that it counts, whatever the line on the wood came to
        self.on_board = replace(stored, variations=())
        self._lines: _Lines = {}
        self._undone: tuple[_Line, ...] = ()  # by the reader's account, which it may revise
        self._moves: tuple[TimedMove, ...] = ()  # the line that is shown
        self._ended: GameRecord | None = None  # the game on the wood, if it has an ending
        self._ended_at: Millis = 0
        self._in_step = self._certain = False
        self._last_left = self._longest = self.on_board  # lines as whole games, for their times
        for one in stored.variations:
            line = stored.moves[: one.ply] + one.moves
            if one.on_board:
                self.first_ending = self.on_board if stored.result != "*" else None
                self._lines = _with(self._lines, stored.moves, _ending(stored))
                self.on_board = _along(self.on_board, line)
            else:
                self._lines = _with(self._lines, line, Ending(one.result, one.reason) if one.reason else None)

    @property
    def going_over(self) -> GameRecord | None:
        """The first ending, unless all that has happened since is that the kings went back."""
        first = self.first_ending
        only_kings = first and first.reason is Reason.KINGS and len(first.moves) == len(self._moves)
        return None if only_kings else first

    def start_is_settled(self) -> bool:
        """Whether so much is kept that the game's start must no longer be read in another way."""
        return bool(self.first_ending or self._ended) or any(len(line) > EARLY_PLIES for line in self._lines)

    def forget(self) -> None:
        """The game was misread from its start, so whatever seemed to be undone was not."""
        self.first_ending, self._ended, self._lines = None, None, {}

    def retract(self) -> None:
        """The reader is dropped, as for a takeback on the buttons, and any result on the wood with it."""
        self._lines, self._undone, self._moves, self._ended = self._all_lines, (), (), None

    def leave(self, on_wood: GameRecord) -> None:
        """The game as it is, just before some of its moves are undone."""
        self._last_left = on_wood

    def choose(self, *, later: bool) -> None:
        self.first_ending, self.settled = None if later else self.first_ending, True

    def follow(self, now: Millis, report: Report, finished: GameRecord | None) -> None:
        """`finished` is the game on the wood, if it has an ending."""
        if report.undone is not self._undone:
            longest = max(map(len, self._all_lines), default=0)
            self._undone = report.undone if len(self._lines) < MOST_LINES else ()
            if any(len(line) > longest for line in self._undone):
                self._longest = self._last_left
        self._follow_ending(now, report, finished)
        self._moves = report.moves
        if first := self.first_ending:
            line = tuple(timed.move for timed in report.moves)
            # Kings that are put back, with play going on from there, gave no result.
            played_on = first.reason is Reason.KINGS and line[:-1] == first.moves
            if played_on or (finished and (finished.moves, finished.result) == (first.moves, first.result)):
                self.first_ending, self._certain = None, not played_on
                self._lines.pop(first.moves, None)

    def beside(self, main: GameRecord) -> GameRecord:
        """The game with all other lines as its variations."""
        return _beside(main, _with(self._all_lines, self._shown, None))

    def stored(self, on_wood: GameRecord, *, filed: bool) -> GameRecord:
        """The game as it counts: as it first ended, or else as it stands, or else as it last stood."""
        main, lines = self.first_ending, self._all_lines
        if not main and not on_wood.moves and lines:
            last = self._longest
            timed = replace(
                on_wood, moves=last.moves, times=last.times, inferred=last.inferred, guesses=last.guesses
            )
            main = _along(replace(timed, control=last.control) if filed else timed, max(lines, key=len))
        if not main:
            return self.beside(replace(on_wood, filed=filed))
        main = replace(
            main,
            white=on_wood.white,
            black=on_wood.black,
            broken=on_wood.broken,
            off_switch=on_wood.off_switch,
            filed=filed,
        )
        lines = _with(_with(lines, on_wood.moves, _ending(on_wood)), self._shown, None)
        if filed:
            return _beside(main, lines)
        return _beside(main, {**lines, on_wood.moves: lines.get(on_wood.moves)}, on_wood.moves)

    @property
    def _shown(self) -> _Line:
        return tuple([timed.move for timed in self._moves])

    @property
    def _all_lines(self) -> _Lines:
        lines = self._lines
        for line in self._undone:
            lines = _with(lines, line, None)
        return lines

    def _follow_ending(self, now: Millis, report: Report, finished: GameRecord | None) -> None:
        """An ending that the pieces leave is kept, unless it was only misread."""
        ended, lasted = self._ended, now - self._ended_at
        self._certain |= self._in_step and lasted >= CERTAIN_MS
        if not (ended and finished and finished.moves == ended.moves):
            if ended:
                self.settled = False
                undone = any(line[: len(ended.moves)] == ended.moves for line in self._undone)
                kings_back = ended.reason is Reason.KINGS and lasted >= STOOD_MS
                if undone or kings_back or (self._certain and not _has_same_squares(report, ended)):
                    self._lines = _with(self._lines, ended.moves, _ending(ended))
                    self.first_ending = self.first_ending or ended
            self._ended_at, self._certain = now, False
        self._ended, self._in_step = finished, report.in_step


def _has_same_squares(report: Report, ended: GameRecord) -> bool:
    """Another piece for a promotion can show that an ending was misread, however long it stood."""
    shown = [timed.move for timed in report.moves[: len(ended.moves)]]
    return [move.uci()[:4] for move in shown] == [move.uci()[:4] for move in ended.moves]


def _with(lines: _Lines, new: _Line, ending: Ending | None) -> _Lines:
    if not ending and any(line[: len(new)] == new for line in lines):
        return lines
    return {line: end for line, end in lines.items() if end or new[: len(line)] != line} | {new: ending}


def _beside(main: GameRecord, lines: _Lines, on_board: _Line | None = None) -> GameRecord:
    """`on_board` is a line that may yet go on."""
    variations = []
    for line, ending in lines.items():
        if (kept := shared_length(line, main.moves)) < len(line) or line == on_board:
            result, reason = (ending.result, ending.reason) if ending else ("*", None)
            variations.append(Variation(kept, line[kept:], result, reason, line == on_board))
    return replace(main, variations=tuple(variations)) if variations else main


def _ending(record: GameRecord) -> Ending | None:
    return Ending(record.result, record.reason) if record.reason else None


def _along(record: GameRecord, line: _Line) -> GameRecord:
    """The same game, had it gone along that line."""
    kept, board, illegal = shared_length(record.moves, line), record.start(), []
    for ply, move in enumerate(line):
        illegal += [ply] * is_illegal(board, move)
        push_any(board, move)
    inferred, times = tuple(ply for ply in record.inferred if ply < kept), record.times[:kept]
    guesses = tuple(guess for guess in record.guesses if guess.ply <= kept)
    return replace(
        record,
        moves=line,
        guesses=guesses,
        illegal=tuple(illegal),
        inferred=inferred,
        times=times,
        result="*",
        reason=None,
    )
