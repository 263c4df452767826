"""What is said of the counts and the causes. The display, the page, `doctor` and `replay` only render it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import chess

from boardctl.health.causes import Cause, Flaw, Part, Suspect
from boardctl.health.stays import Tally, by_square

MAPS = {"missed": "Missed landings", "dropouts": "Dropouts", "stuck": "Stuck closed"}
"""The title for each field of `Counts` that has a map."""
NOTHING_YET = "No game has been counted yet"
ALL_WELL = "No switch or magnet is plainly worse than the rest"

_REMEDIES = {
    (Part.SWITCH, Flaw.WEAK): "See that its reeds lie close under the top, or replace them.",
    (Part.SWITCH, Flaw.LOOSE): "Solder its joints again, and look for a cracked reed.",
    (Part.SWITCH, Flaw.STICKY): "Look for steel or a loose magnet near it, or replace its reeds.",
    (Part.MAGNET, Flaw.WEAK): "See that the magnet lies flat and low in the base, or replace it.",
    (Part.MAGNET, Flaw.LOOSE): "Glue the magnet flat and low in the base.",
    (Part.GAP, Flaw.WEAK): "Bring the reeds closer to the pieces, or use larger magnets.",
    (Part.GAP, Flaw.STICKY): "Use smaller magnets, or put thicker felt under the pieces.",
}


class Wording(NamedTuple):
    line: str  # short enough for the display
    evidence: str
    remedy: str


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def line(cause: Cause) -> str:
    part = cause.suspect.part
    if cause.mended:
        return f"{_upper(_named(cause.suspect))} seems well again"
    if part is Part.GAP:
        return "The top seems too thick" if cause.flaw is Flaw.WEAK else "Magnets seem too strong"
    if cause.rival:
        either = sorted((cause.suspect, cause.rival), reverse=True)  # the switch first
        return f"{_upper(cause.flaw)}: {' or '.join(map(_named, either))}"
    if part is Part.SWITCH:
        return f"{_upper(cause.flaw)} switch under {cause.suspect.name}"
    return f"{_upper(cause.flaw)} magnet: {_piece(cause.suspect)}"


def wording(cause: Cause) -> Wording:
    if cause.mended:
        return Wording(line(cause), "Its counts are from earlier games.", "")
    remedy = _REMEDIES[cause.suspect.part, cause.flaw]
    if cause.rival:
        remedy = "More games will show which. So will trying that piece on other squares."
    elif cause.home is not None:
        remedy = f"It began the last game on {chess.square_name(cause.home)}. {remedy}"
    return Wording(line(cause), _evidence(cause), remedy)


def map_lines(games: Sequence[Tally]) -> list[str]:
    """The maps side by side, in 80 columns. Nothing, if they would be blank."""
    counts = by_square(games)
    if not any(getattr(each, field) for each in counts for field in MAPS):
        return []
    landings = counted(sum(each.landings for each in counts), "landing")
    heading = f"The squares as wired, over {counted(len(games), 'game')} and {landings}:"

    def row(rank: int, field: str) -> str:
        return "".join(
            f"{min(getattr(each, field), 99) or '.':>3}" for each in counts[rank * 8 : rank * 8 + 8]
        )

    titles = "  ".join(f"  {title:22}" for title in MAPS.values())
    ranks = [f"{rank + 1} " + "  ".join(row(rank, field) for field in MAPS) for rank in range(7, -1, -1)]
    files = "  ".join(["".join(f"{name:>3}" for name in chess.FILE_NAMES)] * len(MAPS))
    return [heading, f"  {titles}".rstrip(), *ranks, f"  {files}"]


def _evidence(cause: Cause) -> str:
    counts, part = cause.counts, cause.suspect.part
    where = {Part.SWITCH: "here", Part.MAGNET: "with this piece", Part.GAP: "all over the board"}[part]
    if cause.flaw is Flaw.LOOSE:
        return f"There were {counted(counts.dropouts, 'dropout')} {where}."
    if cause.flaw is Flaw.STICKY:
        return f"A switch stayed closed {counted(counts.stuck, 'time')} {where}, after its piece had left."
    late = f", and {counts.late} more felt late" * bool(counts.late and part is not Part.GAP)
    return f"Of {counted(counts.landings, 'landing')} {where}, {counts.missed} went unfelt{late}."


def _named(suspect: Suspect) -> str:
    if suspect.part is Part.MAGNET:
        return f"a {_piece(suspect)}'s magnet"
    return f"switch {suspect.name}" if suspect.part is Part.SWITCH else "the whole board"


def _piece(suspect: Suspect) -> str:
    piece = chess.Piece.from_symbol(suspect.name)
    return f"{chess.COLOR_NAMES[piece.color]} {chess.piece_name(piece.piece_type)}"


def _upper(text: str) -> str:
    return text[0].upper() + text[1:]
