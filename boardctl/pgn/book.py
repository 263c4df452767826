"""What a file says about positions, for training: its lines, the moves that it gives, and its comments."""

from __future__ import annotations

import hashlib
import io
import itertools
import re
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import chess
import chess.pgn
import chess.polyglot

from boardctl.game.names import clean_name
from boardctl.game.record import Line

LONGEST_COMMENT = 600  # characters; the display turns its sheets by itself
_COMMAND = re.compile(r"\[%[^\]]*\]")  # clocks, arrows and the like
_REFUTED = {chess.pgn.NAG_MISTAKE, chess.pgn.NAG_BLUNDER}
_move = cache(chess.Move.from_uci)  # a large repertoire repeats the same few hundred


class BookLine(NamedTuple):
    """From a start to one end of the file's tree. With no moves, it is a position for the engine to judge."""

    fen: str
    chess960: bool
    ucis: str
    side: chess.Color  # the player's, unless they choose
    intro: str = ""  # the comment before the first move
    refuted: tuple[chess.Color, ...] = ()  # the sides that make a move in it which is only there as a warning

    @property
    def moves(self) -> Line:
        return tuple(map(_move, self.ucis.split()))

    def key(self, side: chess.Color) -> str:
        """It outlasts a new edition of the file. What players know is stored by it."""
        return hashlib.blake2b(f"{self.fen} {self.ucis} {side:d}".encode(), digest_size=6).hexdigest()

    def asks(self, side: chess.Color, after: int = 0) -> bool:
        """Whether that side has a move to find, after so many plies."""
        waits = (after + (self.fen.split()[1] != "bw"[side])) % 2
        plies = self.ucis.count(" ") + 1  # a bare position asks for one
        return side not in self.refuted and after + waits < plies


class Entry(NamedTuple):
    comment: str = ""
    refuted: bool = False  # a variation that the file marks with ? or ??


@dataclass(slots=True)
class Book:
    """Moves are kept by position, so they count in any chapter and after any order of moves."""

    lines: list[BookLine] = field(default_factory=list)
    entries: dict[str, dict[str, Entry]] = field(default_factory=dict)  # by position, and then by UCI

    def entry(self, board: chess.Board, move: chess.Move) -> Entry | None:
        return self.entries.get(_position(board), {}).get(move.uci())

    def first_move(self, board: chess.Board) -> chess.Move | None:
        given = self.entries.get(_position(board), {})
        return next((chess.Move.from_uci(uci) for uci, entry in given.items() if not entry.refuted), None)

    def add_move(
        self, board: chess.Board, move: chess.Move, comment: str = "", refuted: bool = False
    ) -> None:
        given = self.entries.setdefault(_position(board), {})
        known = given.get(move.uci(), Entry("", refuted))
        given[move.uci()] = Entry(known.comment or comment, known.refuted and refuted)

    def add_pgn(self, text: str) -> None:
        """`text` is in our own export format, so python-chess's lenient reader can be trusted with it."""
        stream = io.StringIO(text)
        while game := chess.pgn.read_game(stream):
            board = game.board()
            facing = game.headers.get("Orientation", "").lower()
            side = facing == "white" if facing in ("white", "black") else board.turn
            start = BookLine(board.fen(), board.chess960, "", side, _plain(game.comments))
            if game.variations or board.fen() != chess.STARTING_FEN:
                self._add_tree(game, board, start)

    def _add_tree(self, game: chess.pgn.Game, start: chess.Board, line: BookLine) -> None:
        waiting: list[tuple[chess.pgn.GameNode, chess.Board, BookLine]] = [(game, start, line)]
        while waiting:  # a long game is too deep for recursion
            node, board, line = waiting.pop()
            replies, later = [reply for reply in node.variations if reply.move], []  # nobody can make a pass
            for reply in replies:
                refuted = reply is not node.variations[0] and bool(reply.nags & _REFUTED)
                self.add_move(board, reply.move, _plain([*reply.starting_comments, *reply.comments]), refuted)
                (after := board.copy(stack=False)).push(reply.move)
                sides = tuple(sorted({*line.refuted, *[board.turn] * refuted}))
                ucis = f"{line.ucis} {reply.move.uci()}".lstrip()
                later.append((reply, after, line._replace(ucis=ucis, refuted=sides)))
            waiting += reversed(later)
            if not replies and (line.ucis or any(board.legal_moves)):
                self.lines.append(line)

    def unsay(self, text: str) -> None:
        for given in self.entries.values():
            for uci, entry in given.items():
                given[uci] = entry._replace(comment=entry.comment.replace(text, "").strip())

    def drop_repeats(self) -> None:
        """A line that another one holds would only be asked twice."""
        texts = [f"{line.side:d} {line.fen} {line.ucis}".rstrip() + " " for line in self.lines]
        order = sorted(range(len(texts)), key=lambda at: (texts[at], -at))
        held = {at for at, then in itertools.pairwise(order) if texts[then].startswith(texts[at])}
        self.lines = [line for at, line in enumerate(self.lines) if at not in held]


def _position(board: chess.Board) -> str:
    return f"{chess.polyglot.zobrist_hash(board):x}"


def _plain(comments: list[str]) -> str:
    text = clean_name(_COMMAND.sub(" ", " ".join(comments)))
    return text if len(text) <= LONGEST_COMMENT else text[: LONGEST_COMMENT - 1] + "…"
