"""A game as the fake Lichess keeps it, and its JSON."""

import asyncio
import time
from dataclasses import dataclass, field

import chess

USER = {"id": "player", "name": "Player", "rating": 1510}
RIVAL = {"id": "rival", "name": "Rival", "rating": 1620}
_STATUS_IDS = {"started": 20, "aborted": 25, "mate": 30, "resign": 31, "stalemate": 32, "timeout": 33}
_STATUS_IDS |= {"draw": 34, "outoftime": 35, "cheat": 36, "noStart": 37, "insufficientMaterialClaim": 39}
_FIRST_MOVE_S = {"bullet": 20, "blitz": 25, "rapid": 30, "classical": 35}
_SPEEDS = (179, "bullet"), (479, "blitz"), (1499, "rapid"), (float("inf"), "classical")


def speed(clock):
    return (
        next(name for most, name in _SPEEDS if clock[0] + 40 * clock[1] <= most)
        if clock
        else "correspondence"
    )


def variant_json(key):
    return {"key": key, "name": key.capitalize()}


@dataclass
class FakeGame:
    id: str
    color: chess.Color  # the account's
    clock: tuple | None  # seconds and increment
    board: chess.Board
    variant: str = "standard"
    rated: bool = False
    level: int = 0
    arena: bool = False
    takebacks: bool = True  # the players' preferences allow them
    first_move: float = 0  # seconds for it, in place of the server's
    status: str = "started"
    winner: chess.Color | None = None
    offers: dict = field(default_factory=dict)  # "draw" or "takeback": by whom
    offered_at: dict = field(default_factory=dict)  # the ply of each side's last draw offer
    gone_until: float | None = None
    streams: list = field(default_factory=list)
    timer: asyncio.TimerHandle | None = None

    def __post_init__(self):
        self.left = dict.fromkeys(chess.COLORS, self.clock[0] * 1000 if self.clock else 259_200_000)
        self.since = self.moved_at = time.monotonic()

    @property
    def moves(self):
        return list(self.board.move_stack)

    @property
    def running(self):
        return self.clock and self.status == "started" and len(self.board.move_stack) >= 2

    @property
    def long_gone(self):
        return self.gone_until is not None and time.monotonic() >= self.gone_until

    def expiration(self):
        if not self.clock or self.level or self.status != "started" or self.running:
            return None
        seconds = self.first_move or _FIRST_MOVE_S[speed(self.clock)] - 5 * self.arena
        idle = time.monotonic() - self.moved_at
        return {"idleMillis": round(idle * 1000), "millisToMove": round(seconds * 1000)}

    def time(self, color):
        used = (time.monotonic() - self.since) * 1000 if self.running and color == self.board.turn else 0
        return max(0, round(self.left[color] - used))

    def settle(self):
        self.left, self.since = {color: self.time(color) for color in chess.COLORS}, time.monotonic()

    def state(self):
        board, moves = self.board.root(), []
        for move in self.board.move_stack:
            moves.append(board.uci(move, chess960=True))  # the king takes its rook
            board.push(move)
        bonus = self.clock[1] * 1000 if self.clock else 0
        state = {
            "type": "gameState",
            "moves": " ".join(moves),
            "status": self.status,
            "winc": bonus,
            "binc": bonus,
        }
        state |= {"wtime": self.time(chess.WHITE), "btime": self.time(chess.BLACK)}
        state |= {f"{'w' if color else 'b'}{what}": True for what, color in self.offers.items()}
        state |= {"expiration": due} if (due := self.expiration()) else {}
        return state | ({} if self.winner is None else {"winner": chess.COLOR_NAMES[self.winner]})

    def full(self):
        fen, other = self.board.root().fen(), {"aiLevel": self.level} if self.level else RIVAL
        full = {"type": "gameFull", "id": self.id, "variant": variant_json(self.variant), "rated": self.rated}
        full |= {
            "speed": speed(self.clock),
            "perf": {"name": speed(self.clock)},
            "createdAt": 1_700_000_000_000,
        }
        full |= {chess.COLOR_NAMES[self.color]: USER, chess.COLOR_NAMES[not self.color]: other}
        full |= {"initialFen": "startpos" if fen == chess.STARTING_FEN else fen, "state": self.state()}
        if self.clock:
            return full | {"clock": {"initial": self.clock[0] * 1000, "increment": self.clock[1] * 1000}}
        return full | {"daysPerTurn": 3}

    def event(self, kind):
        other = {"id": RIVAL["id"], "username": RIVAL["name"], "rating": RIVAL["rating"]}
        if self.level:
            other = {"id": None, "username": f"Stockfish level {self.level}", "ai": self.level}
        game = {"gameId": self.id, "fullId": f"{self.id}abcd", "fen": self.board.fen(), "opponent": other}
        game |= {"color": chess.COLOR_NAMES[self.color], "isMyTurn": self.board.turn == self.color}
        game |= {"hasMoved": len(self.moves) > (not self.color), "variant": variant_json(self.variant)}
        game |= {"speed": speed(self.clock), "status": {"id": _STATUS_IDS[self.status], "name": self.status}}
        return {"type": kind, "game": game | {"compat": {"board": speed(self.clock) != "bullet"}}}
