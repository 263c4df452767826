"""A trace with no names in it, which still replays as it did.

Text stays only in the fields that are listed here. Any other gets a stand-in, so a new field cannot leak.
"""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import Any

import chess

from boardctl.game import commands, trace
from boardctl.game.names import same_person
from boardctl.game.record import GameRecord, Partner, Variation

_KEPT_TEXT: dict[type, tuple[str, ...]] = {
    GameRecord: ("fen", "control", "result"),
    Variation: ("result",),
    Partner: ("kind",),
    commands.NewGame: ("fen",),
    commands.ChangeSetting: ("name", "value"),
    commands.ServerState: ("result",),
    commands.Fault: ("part",),
}


class Nameless:
    """Use one for all the traces of a game: equal texts get equal stand-ins."""

    def __init__(self) -> None:
        self._stand_ins = {"": ""}

    def lines(self, recorded: trace.Trace) -> Iterator[str]:
        yield from trace.opening_lines(recorded.settings, self._bare(recorded.start), recorded.ignored)
        switches = None
        for now, step in recorded.steps:
            if step is None:
                yield trace.end_line(now)
            elif isinstance(step, int):
                yield from trace.scan_lines(now, switches, step)
                switches = step
            else:
                yield trace.command_line(now, self._bare(step))

    def _bare(self, value: Any) -> Any:
        if isinstance(value, str):
            return self._stand_ins.setdefault(same_person(value), f"x{len(self._stand_ins)}")
        if isinstance(value, tuple | frozenset):
            return type(value)(map(self._bare, value))
        if isinstance(value, chess.Move) or not dataclasses.is_dataclass(value) or isinstance(value, type):
            return value
        if isinstance(value, GameRecord):  # two ratings would be enough to find an online game
            value = dataclasses.replace(value, ratings=None, tags=())
        names = (each.name for each in dataclasses.fields(value))
        kept = _KEPT_TEXT.get(type(value), ())
        return dataclasses.replace(
            value, **{name: self._bare(getattr(value, name)) for name in names if name not in kept}
        )
