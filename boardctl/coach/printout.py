"""A review as text, for a terminal."""

from __future__ import annotations

import math

from boardctl.coach.review import GameReview
from boardctl.game.record import GameRecord

ROWS = 6
MARGIN = 7  # columns, for "White |"
WIDEST = 100
LEGEND = "High bars are good for White. Scores are White's lead in pawns; # is mate."
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_ASCII_EIGHTHS = "  ..::###"


def printout(record: GameRecord, review: GameReview, width: int = 80, *, blocks: bool = True) -> str:
    graph = _graph(record, review, min(width, WIDEST), _EIGHTHS if blocks else _ASCII_EIGHTHS)
    lines = [*graph, "", LEGEND, ""]
    for number, point in enumerate(review.turning_points, 1):
        before, after = review.evaluations[point.ply : point.ply + 2]
        lines.append(f"{number}) {point.text} ({before} to {after}).")
        lines.append(f"   Better was {point.better_text}: {point.better_words}.")
    if not review.turning_points:
        lines.append("No move stands out as a mistake.")
    return "\n".join(line.rstrip() for line in lines)


def _graph(record: GameRecord, review: GameReview, width: int, shades: str) -> list[str]:
    """The bars are White's share of the points."""
    count = len(review.evaluations)
    columns = max(20, width - MARGIN - 1)

    def column(ply: int) -> int:
        return min(columns - 1, math.ceil(ply * columns / count))

    heights = [round(review.evaluations[x * count // columns].expected * ROWS * 8) for x in range(columns)]
    names = {ROWS - 1: "White", ROWS // 2 - 1: "even", 0: "Black"}
    rows = [
        f"{names.get(row, ''):{MARGIN - 1}}|" + "".join(shades[max(0, min(8, h - row * 8))] for h in heights)
        for row in reversed(range(ROWS))
    ]
    marks = [(point.ply + 1, str(number)) for number, point in enumerate(review.turning_points, 1)]
    first = record.start().ply()
    every = 10 * (1 + count // 150)
    moves = ""
    for ply in range(-(first + 1) % every or every, count, every):
        label = str((first + ply + 1) // 2)
        if (not moves or column(ply) > len(moves)) and column(ply) + len(label) <= columns + 1:
            moves = moves.ljust(column(ply)) + label
    starts = {0: "opening", review.middlegame: "middlegame", review.endgame: "endgame"}
    phases = sorted((ply, name) for ply, name in starts.items() if ply is not None)
    ends = [*(column(ply) for ply, _ in phases[1:]), columns + MARGIN]
    # A short phase gets as much of its name as fits.
    band = "".join(
        f"|{name}".ljust(end - column(ply))[: end - column(ply)]
        for (ply, name), end in zip(phases, ends, strict=True)
    )
    pointers = [" "] * (columns + len(marks))
    for ply, mark in marks:
        pointers[pointers.index(" ", column(ply))] = mark
    return [" " * MARGIN + "".join(pointers), *rows, "move".ljust(MARGIN) + moves, " " * MARGIN + band]
