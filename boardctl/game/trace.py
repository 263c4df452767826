"""The trace format: what the switches reported and what the game was told. See docs/traces.md."""

from __future__ import annotations

import contextlib
import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import chess

from boardctl.basics import Millis, UserError
from boardctl.game import commands
from boardctl.game.commands import Command, Correct, NewGame, Promote, TakeUp
from boardctl.game.json_codec import from_json, to_json
from boardctl.game.settings import Settings
from boardctl.game.start import Start, plan
from boardctl.rules.illegal import push_any, push_illegal
from boardctl.rules.positions import parse_position
from boardctl.rules.timecontrol import parse_control

HEADER = "boardctl-trace 1"
MAX_TRACE_BYTES = 8 * 2**20  # a recording stops at a quarter of this


def _verb(kind: type[Command]) -> str:
    return re.sub(r"(?<=.)(?=[A-Z])", "-", kind.__name__).lower()


_COMMANDS = {
    _verb(kind): kind
    for kind in vars(commands).values()
    if isinstance(kind, type) and issubclass(kind, Command) and kind is not Command
}


@dataclass(frozen=True, slots=True)
class Trace:
    settings: Settings
    start: Start
    ignored: chess.Bitboard
    steps: list[tuple[Millis, int | Command | None]]  # a scan's switches, a command, or only time passing


def opening_lines(settings: Settings, start: Start, ignored: chess.Bitboard) -> Iterator[str]:
    yield HEADER
    yield f"settings {json.dumps(to_json(settings))}"
    yield f"start {json.dumps(to_json(start))}"
    if ignored:
        yield f"ignore {ignored:016x}"


def scan_lines(now: Millis, before: int | None, switches: int) -> Iterator[str]:
    if before is None or before == switches:
        yield f"{now:.1f} board {switches:016x}"
        return
    for square in chess.scan_forward(before ^ switches):
        yield f"{now:.1f} {'drop' if switches >> square & 1 else 'lift'} {chess.SQUARE_NAMES[square]}"


def command_line(now: Millis, command: Command) -> str:
    if isinstance(command, Promote):
        return f"{now:.1f} promote {chess.piece_symbol(command.piece)}"
    fields = to_json(command)
    return f"{now:.1f} {_verb(type(command))} {json.dumps(fields) if fields else ''}".rstrip()


def end_line(now: Millis) -> str:
    return f"{now:.1f} end"


def parse_trace(text: str, name: str) -> Trace:
    """Raises UserError, with the name and the line."""
    parser = _Parser()
    lines = text.split("\n")
    for number, line in enumerate(lines, 1):
        try:
            parser.take(line.strip())
        except (ValueError, UserError, RecursionError) as error:
            # A power cut can leave half a line at the very end.
            if number < len(lines) or not parser.steps:
                raise UserError(f"{name}, line {number}: {error}") from None
    try:
        return parser.finish()
    except UserError as error:
        raise UserError(f"{name}: {error}") from None


def _split(line: str) -> tuple[str, str]:
    first, *rest = line.split(None, 1) or [""]
    return first.lower(), "".join(rest)


def _bits(text: str) -> int:
    if not re.fullmatch(r"(0x)?[0-9a-f]{16}", text.lower()):
        raise ValueError(f"{text!r:.40} is not 16 hexadecimal digits")
    return int(text, 16)


def _json(text: str) -> dict[str, Any]:
    with contextlib.suppress(json.JSONDecodeError):
        if isinstance(fields := json.loads(text or "{}"), dict):
            return fields
    raise ValueError(f"{text!r:.40} is not a JSON object")


@dataclass
class _Parser:
    begun: bool = False
    settings: Settings = field(default_factory=Settings)
    start: Start | None = None
    fen: str | None = None
    chess960: bool = False
    ignored: int = 0
    switches: int | None = None
    steps: list[tuple[Millis, int | Command | None]] = field(default_factory=list)

    def take(self, line: str) -> None:
        if "{" not in line or line.startswith("#"):
            line = line.partition("#")[0].rstrip()
        if not line:
            return
        word, rest = _split(line)
        if not self.begun:
            if word != HEADER.split()[0]:
                raise ValueError(f"not a trace: it should begin with '{HEADER}'")
            if rest != HEADER.split()[1]:
                raise ValueError(f"trace version {rest!r:.20} is not known; a newer boardctl may read it")
            self.begun = True
        elif word[0].isalpha():
            if self.steps:
                raise ValueError(f"{word!r:.40} is not a time, and the first timed line has passed")
            self._take_setting(word, rest)
        else:
            self._take_step(self._time(word), *_split(rest))

    def finish(self) -> Trace:
        if not self.begun:
            raise UserError(f"not a trace: it should begin with '{HEADER}'")
        start = self.start
        if not start:
            wish = NewGame(self.fen or chess.STARTING_FEN, self.chess960)
            start = replace(plan("1", wish, self.settings, turned=False), to_empty=0, catch_up=True)
            if self.fen:
                start = replace(start, record=replace(start.record, turned=False), side_known=True)
        return Trace(self.settings, start, self.ignored, self.steps)

    def _take_setting(self, word: str, rest: str) -> None:
        if word == "fen":
            self.fen = " ".join(rest.split())
            chess.Board(self.fen)  # its legality depends on the variant, which may follow
        elif word == "variant":
            if rest.lower().replace(" ", "") not in ("chess960", "standard"):
                raise ValueError(f"variant {rest!r:.40} is not chess960 or standard")
            self.chess960 = rest.lower() != "standard"
        elif word == "clock":
            self.settings = self.settings.changed({"clock": rest})
        elif word == "settings":
            self.settings = self.settings.changed(_json(rest))
        elif word == "ignore":
            self.ignored = _bits(rest)
        elif word == "start":
            self.start = _checked(from_json(Start, _json(rest)))
        else:
            raise ValueError(f"{word!r:.40} is not a time, fen, variant, clock, settings, ignore or start")

    def _time(self, word: str) -> Millis:
        try:
            now = float(word.replace(",", "."))
        except ValueError:
            now = math.nan
        if not 0 <= now < 1e13:
            raise ValueError(f"{word!r:.40} is not a time in milliseconds")
        if self.steps and now < self.steps[-1][0]:
            raise ValueError(f"time goes back from {self.steps[-1][0]:.1f} to {word}")
        return now

    def _take_step(self, now: Millis, verb: str, rest: str) -> None:
        if verb == "board":
            self._scan(now, _bits(rest))
        elif verb in ("lift", "drop"):
            if rest.lower() not in chess.SQUARE_NAMES:
                raise ValueError(f"{rest!r:.40} is not a square")
            if self.switches is None:
                raise ValueError(f"a {verb} comes before any 'board' line")
            bit = chess.BB_SQUARES[chess.parse_square(rest.lower())]
            self._scan(now, self.switches | bit if verb == "drop" else self.switches & ~bit)
        elif verb == "promote":
            if rest.lower() not in ("q", "r", "b", "n"):
                raise ValueError(f"{rest!r:.40} is not q, r, b or n")
            self.steps.append((now, Promote(chess.PIECE_SYMBOLS.index(rest.lower()))))
        elif verb == "end":
            self.steps.append((now, None))
        elif verb in _COMMANDS:
            command = from_json(_COMMANDS[verb], _json(rest))
            if isinstance(command, TakeUp | Correct):
                _checked(Start(command.record))
            self.steps.append((now, command))
        else:
            raise ValueError(f"{verb!r:.40} is not board, lift, drop, promote, end or a command")

    def _scan(self, now: Millis, switches: int) -> None:
        if self.steps and self.steps[-1][0] == now and isinstance(self.steps[-1][1], int):
            self.steps.pop()
        self.switches = switches
        self.steps.append((now, switches))


def _checked(start: Start) -> Start:
    record = start.record
    board = parse_position(record.fen, chess960=record.chess960)
    for ply, move in enumerate(record.moves):
        if ply in record.illegal:
            push_illegal(board, move)
        else:
            board.push_uci(move.uci())
    for plies in record.illegal, record.inferred, [guess.ply - 1 for guess in record.guesses]:
        if list(plies) != sorted(set(plies) & set(range(len(record.moves)))):
            raise ValueError(f"{list(plies)!s:.40} are not moves of the game, in order")
    for guess in record.guesses:
        for move in guess.alternatives:
            push_any(record.board(guess.ply - 1), move)
    for variation in (*record.variations, *record.rivals):
        if not 0 <= variation.ply <= len(record.moves):
            raise ValueError(f"a variation starts at ply {variation.ply}, outside the game")
        board = record.board(variation.ply)
        for move in variation.moves:
            push_any(board, move)
    if record.other:
        _checked(Start(record.other))
    if record.control:
        parse_control(record.control)
    if not all(0 <= bits <= chess.BB_ALL for bits in (record.broken, record.off_switch, start.to_empty)):
        raise ValueError("a set of squares is out of range")
    return start
