"""What the games that were played say of the switches and magnets, for `doctor`."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

import chess

from boardctl.basics import UserError
from boardctl.devices.wiring import Wiring
from boardctl.diagnostics.findings import Finding, Status
from boardctl.health import history, words
from boardctl.health.causes import Part, causes
from boardctl.health.stays import Tally

PART = "weak squares"


def check_play(data_dir: Path, wiring: Wiring) -> tuple[list[Finding], list[str]]:
    """The findings, and the lines of the map."""
    try:
        games = history.load(data_dir).games
    except UserError as error:
        return [Finding(Status.WARNING, PART, str(error), "The counts begin afresh with the next game.")], []
    return list(_findings(games, wiring)), words.map_lines(games)


def _findings(games: tuple[Tally, ...], wiring: Wiring) -> Iterator[Finding]:
    if not games:
        yield Finding(Status.OK, PART, words.NOTHING_YET)
    elif all(cause.mended for cause in causes(games)):
        yield Finding(Status.OK, PART, words.ALL_WELL)
    for cause in causes(games):
        line, evidence, remedy = words.wording(cause)
        if cause.suspect.part is Part.SWITCH and not cause.rival:
            line += f" ({wiring.trace(chess.parse_square(cause.suspect.name))})"
        yield Finding(Status.OK if cause.mended else Status.WARNING, PART, f"{line}. {evidence}", remedy)
