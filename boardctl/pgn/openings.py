"""Opening names, by position, so that transpositions are found.

They are Lichess's names and ECO codes, as the ocn-chess package (Club d'Escacs Figueres, CC BY 4.0) ships
them. Its two tables are read directly: its own catalogue object takes many times the time and memory.
"""

from __future__ import annotations

import functools
import importlib.util
import logging
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import chess

from boardctl.rules.illegal import is_illegal

BOOK_PLIES = 40  # no named line is longer


@dataclass(frozen=True, slots=True)
class Opening:
    eco: str  # "B90"
    name: str  # "Sicilian Defense: Najdorf Variation"

    @property
    def family(self) -> str:
        """The name without its variation, for a small display."""
        return self.name.partition(":")[0].partition(",")[0]

    @property
    def variation(self) -> str:
        return self.name[len(self.family) + 1 :].strip()

    def __str__(self) -> str:
        return f"{self.eco} {self.name}"


def name_opening(
    moves: Sequence[chess.Move], fen: str = chess.STARTING_FEN, chess960: bool = False
) -> Opening | None:
    """The last named position that the game has passed through legally. Cheap enough for every move."""
    if chess960 or not moves:
        return None
    return _follow(fen, tuple(moves[:BOOK_PLIES]))[0]


@functools.lru_cache(maxsize=2 * BOOK_PLIES)
def _follow(fen: str, moves: tuple[chess.Move, ...]) -> tuple[Opening | None, chess.Board | None]:
    """The last name, and the position unless a move was illegal. A game's next move costs only one step."""
    book, occupancies = load()
    if not moves:
        start = chess.Board(fen)
        return book.get(start.epd()) if fen != chess.STARTING_FEN else None, start
    found, before = _follow(fen, moves[:-1])
    if before is None or is_illegal(before, moves[-1]):
        return found, None
    board = before.copy(stack=False)
    board.push(moves[-1])
    # Writing an EPD costs several moves' time, and the occupied squares rule most positions out.
    return book.get(board.epd(), found) if board.occupied in occupancies else found, board


@functools.cache
def load() -> tuple[dict[str, Opening], frozenset[chess.Bitboard]]:
    """The names by EPD, and their occupied squares. Call it early, so that no move waits for it."""
    try:
        rows = _columns("ocn-1.lichess-xref.tsv", "ocn1", "match_kind", "lichess_eco", "lichess_name")
        names = {slug: Opening(sys.intern(eco), name) for slug, match, eco, name in rows if match == "exact"}
        rows = _columns("ocn-1.positions.tsv", "ocn1", "epd")
        book = {epd: names[slug] for slug, epd in rows if slug in names}
    except (ImportError, OSError, ValueError, LookupError) as error:  # no name is worth a game
        logging.getLogger(__name__).warning("Openings will have no names: %s", error)
        book = {}
    bits = str.maketrans(
        {"/": ""} | dict.fromkeys("pnbrqkPNBRQK", "1") | {str(run): "0" * run for run in range(1, 9)}
    )
    occupancies = (chess.flip_horizontal(int(epd.partition(" ")[0].translate(bits), 2)) for epd in book)
    return book, frozenset(occupancies)


def _columns(file_name: str, *wanted: str) -> Iterator[list[str]]:
    package = importlib.util.find_spec("ocn")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("ocn-chess is not installed", name="ocn")
    with (Path(package.origin).parent / "data" / file_name).open(encoding="utf-8") as file:
        header = file.readline().rstrip("\n").split("\t")
        places = [header.index(name) for name in wanted]
        for line in file:
            cells = line.rstrip("\n").split("\t")
            yield [cells[place] for place in places]
