"""Lines that stood on the wood and were undone, and the result that one of them reached."""

from __future__ import annotations

from dataclasses import replace

import chess

from boardctl.basics import Millis
from boardctl.game.move_list import shared_length
from boardctl.game.record import GameRecord, Variation
from boardctl.game.undoing import CHANCE_PLIES, STOOD_MS, Undoing, without_going_back
from boardctl.reading.report import Report
from boardctl.rules.ending import Ending, Reason
from boardctl.rules.illegal import is_illegal, push_any

EARLY_PLIES = 12  # a longer line is not given up for another reading of the start
MOST_LINES = 200
GOING_BACK_MS = 30_000  # lines that are undone within this long may be steps of one going back

_Line = tuple[chess.Move, ...]
_Lines = dict[_Line, Ending | None]  # one that has no ending is never the beginning of another


class Variations:
    def __init__(self, stored: GameRecord) -> None:
        """`on_board` is then the game to go on with."""
        self.first_ending: GameRecord | None = None  # the game as it ended, if the pieces have left that line
        self.settled = False  # the players have said that it counts, whatever the line on the wood came to
        self.on_board = replace(stored, variations=())
        self._lines: _Lines = {}
        self._undoing = Undoing()
        self._lately: dict[_Line, Millis] = {}  # when each was undone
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
        only_kings = first and first.reason is Reason.KINGS and len(first.moves) == len(self._undoing.moves)
        return None if only_kings else first

    def start_is_settled(self, *, reread: bool) -> bool:
        """Whether so much is kept that the game's start must no longer be read in another way."""
        longest = max(map(len, self._lines), default=0)
        # The players may be undoing the very move that had it `reread` from another start.
        undoing = reread and 0 <= longest - len(self._undoing.moves) <= CHANCE_PLIES
        return bool(self.first_ending or self._undoing.ended) or (longest > EARLY_PLIES and not undoing)

    def forget(self) -> None:
        """The game was misread from its start, so whatever seemed to be undone was not."""
        self.first_ending, self._lines, self._undoing = None, {}, Undoing()

    def retract(self) -> None:
        """The last move is being taken back on the buttons, and any result with it."""
        self._undoing = Undoing()

    def leave(self, on_wood: GameRecord) -> None:
        """The game as it is, just before some of its moves are undone."""
        self._last_left = on_wood

    def choose(self, *, later: bool) -> None:
        self.first_ending, self.settled = None if later else self.first_ending, True

    def follow(self, now: Millis, report: Report, finished: GameRecord | None) -> None:
        """`finished` is the game on the wood, if it has an ending."""
        if lost := self._undoing.lost_ending(finished):
            self.settled = False
            if lost.reason is Reason.KINGS and now - self._undoing.ended_at >= STOOD_MS:
                self._keep(lost.moves, lost)  # no move is undone when the kings go back
        if undone := self._undoing.follow(now, report, finished):
            if all(len(line) < len(undone.line) for line in self._lines):
                self._longest = self._last_left
            self._keep(*undone)
            self._trim(now, undone.line)
        if first := self.first_ending:
            line = tuple(timed.move for timed in report.moves)
            # Kings that are put back, with play going on from there, gave no result.
            played_on = first.reason is Reason.KINGS and line[:-1] == first.moves
            if played_on or (finished and (finished.moves, finished.result) == (first.moves, first.result)):
                self.first_ending = None
                self._lines.pop(first.moves, None)

    def beside(self, main: GameRecord) -> GameRecord:
        """The game with all other lines as its variations."""
        return _beside(main, _with(self._lines, self._shown, None))

    def stored(self, on_wood: GameRecord, *, filed: bool) -> GameRecord:
        """The game as it counts: as it first ended, or else as it stands, or else as it last stood."""
        main = self.first_ending
        if not main and not on_wood.moves and self._lines:
            last = self._longest
            timed = replace(on_wood, moves=last.moves, times=last.times, inferred=last.inferred)
            main = _along(replace(timed, control=last.control) if filed else timed, max(self._lines, key=len))
        if not main:
            return self.beside(replace(on_wood, filed=filed))
        main = replace(main, white=on_wood.white, black=on_wood.black, broken=on_wood.broken, filed=filed)
        lines = _with(_with(self._lines, on_wood.moves, _ending(on_wood)), self._shown, None)
        if filed:
            return _beside(main, lines)
        return _beside(main, {**lines, on_wood.moves: lines.get(on_wood.moves)}, on_wood.moves)

    @property
    def _shown(self) -> _Line:
        return tuple([timed.move for timed in self._undoing.moves])

    def _trim(self, now: Millis, undone: _Line) -> None:
        """Drop the last moves of lines that were just undone, if those only carried pieces back."""
        lately = {line: at for line, at in self._lately.items() if now - at < GOING_BACK_MS}
        if self._shown != undone[:-1]:  # a single move that is taken back was really played
            lately[undone] = now
        self._lately = {}
        for line, at in lately.items():
            if line in self._lines and not self._lines[line]:
                kept = shared_length(line, self._shown)
                trimmed = without_going_back(self._last_left.start(), line, kept)
                del self._lines[line]
                self._lines = _with(self._lines, trimmed, None)
                self._lately[trimmed] = at

    def _keep(self, line: _Line, ended: GameRecord | None) -> None:
        if len(self._lines) < MOST_LINES:
            self._lines = _with(self._lines, line, None)
        if ended:
            self._lines = _with(self._lines, ended.moves, _ending(ended))
            self.first_ending = self.first_ending or ended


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
    return replace(
        record, moves=line, illegal=tuple(illegal), inferred=inferred, times=times, result="*", reason=None
    )
