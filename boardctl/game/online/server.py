"""What the server decides in place of the board: the ending, and the clocks."""

from __future__ import annotations

from dataclasses import replace

import chess

from boardctl.basics import Millis
from boardctl.game.arbiter import Arbiter
from boardctl.game.commands import ServerState
from boardctl.game.move_list import shared_length
from boardctl.game.record import GameRecord, Line
from boardctl.reading.report import Report, TimedMove
from boardctl.rules.clock import Clock
from boardctl.rules.ending import Ending
from boardctl.rules.timecontrol import parse_control


class ServersArbiter(Arbiter):
    """It keeps no time, and knows no ending but the one that it is given."""

    def __init__(self, record: GameRecord, now: Millis) -> None:
        super().__init__(replace(record, control=""), now)
        self._given: Ending | None = None

    @property
    def ending(self) -> Ending | None:
        return self._given

    @property
    def decided(self) -> bool:
        return self._given is not None

    def follow(self, now: Millis, report: Report) -> None:
        if not self._given:
            super().follow(now, report)

    def put(self, now: Millis, line: Line, ending: Ending | None = None) -> None:
        timed = self.moves.timed[: shared_length(self.moves.line, line)]
        self.moves.revise((*timed, *(TimedMove(move, now) for move in line[len(timed) :])))
        self._given = ending


class ServersTime:
    def __init__(self, record: GameRecord) -> None:
        self._control, self._first_turn = record.control, record.start().turn
        self._times = record.times
        self.clock = self._new_clock(record.left, len(record.moves))

    def take_state(self, now: Millis, state: ServerState) -> None:
        clock = self._new_clock(state.left, len(state.moves))
        self.clock = clock.resumed(now) if clock and state.running else clock
        self._times = self._times[: len(state.moves)]
        # The server tells only the times as they are now, so moves made during an outage have none.
        if clock and state.left and len(self._times) == len(state.moves) - 1:
            self._times += (state.left[clock.turn],)

    def written_into(self, record: GameRecord, now: Millis) -> GameRecord:
        if not (clock := self.clock):
            return record
        left = round(clock.left(chess.WHITE, now)), round(clock.left(chess.BLACK, now))
        return replace(record, control=self._control, times=self._times[: len(record.moves)], left=left)

    def _new_clock(self, left: tuple[int, int] | None, plies: int) -> Clock | None:
        turn = self._first_turn ^ bool(plies % 2)
        return Clock.new(parse_control(self._control), turn, left, plies) if self._control else None
