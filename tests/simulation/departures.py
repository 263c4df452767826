"""Simulated players who do one ordinary thing that the board did not ask for, and never look at it."""

from __future__ import annotations

import random
from collections.abc import Callable

import chess

from boardctl.basics import Millis
from boardctl.game.commands import Fault
from boardctl.game.record import GameRecord
from boardctl.game.trace import HEADER, command_line, end_line, scan_lines
from boardctl.mock.hands import Style, perform_one
from boardctl.mock.hands_score import invent_game
from boardctl.rules.illegal import is_illegal, push_any
from boardctl.rules.squares import Orientation

MOST_PARKED = 3
PARKING = (chess.BB_FILE_A | chess.BB_FILE_H) & ~chess.BB_BACKRANKS


class DepartingGame:
    """`trace` is what the switches saw of a game with that departure, one of DEPARTURES."""

    def __init__(self, departure: str, style: Style, seed: int | str) -> None:
        self._style, self._rng = style, random.Random(f"{departure}/{seed}")
        self._board, self._orientation = chess.Board(), Orientation()
        self._moves: list[chess.Move] = []
        self._unseen = range(0)
        self._now: Millis = 0
        self._lines: list[str] = []
        self._parks, self._parked = False, chess.BB_EMPTY
        self._tidies = False
        DEPARTURES[departure](self)
        self._play(self._rng.randint(30, 50))
        if self._tidies:
            self._now += self._rng.uniform(10_000, 120_000)
            self._carry_pieces(chess.Board())
        self.trace = "\n".join([HEADER, *self._lines, end_line(self._now + 12_000), ""])

    def is_recorded(self, record: GameRecord) -> bool:
        """Moves that no switch saw need only lead to the right position."""
        before, after = self._unseen.start, len(self._moves) - self._unseen.stop
        truth = tuple(self._moves)
        seen = record.moves[:before] == truth[:before] and record.moves[-after:] == truth[-after:]
        whole = bool(self._unseen) or len(record.moves) == len(truth)
        return seen and whole and record.board().board_fen() == self._board.board_fen()

    def _scan_all(self) -> None:
        self._now += 1000
        self._lines += scan_lines(self._now, None, self._orientation.wired(self._board.occupied))

    def _touch(self, at: Millis, square: chess.Square, closed: bool) -> None:
        name = chess.square_name(self._orientation.wired_square(square))
        self._lines.append(f"{at:.1f} {'drop' if closed else 'lift'} {name}")

    def _make(self, move: chess.Move) -> None:
        way = chess.between(move.from_square, move.to_square) | 1 << move.to_square
        for square in chess.scan_forward(self._parked & way):
            self._handle(square, closed=False)
        self._parked &= ~way
        captures = self._board.is_capture(move)
        performance = perform_one(self._board, move, self._style, self._rng.getrandbits(32))
        for at, square, closed in performance.touches:
            self._touch(self._now + at, square, closed)
        self._now += performance.end + 10
        push_any(self._board, move)
        self._moves.append(move)
        free = list(chess.SquareSet(PARKING & ~self._board.occupied & ~self._parked))
        room = free and self._parked.bit_count() < MOST_PARKED
        if self._parks and captures and room and self._rng.random() < 0.5:
            square = self._rng.choice(free)
            self._handle(square, closed=True)
            self._parked |= 1 << square

    def _handle(self, square: chess.Square, *, closed: bool, pace: float = 1) -> None:
        self._now += pace * self._rng.uniform(300, 1500)
        self._touch(self._now, square, closed)

    def _carry_pieces(self, wanted: chess.Board) -> None:
        """One piece at a time and in any order, from the game's position. Some go off, or come back on."""
        standing, goal, pace = self._board.piece_map(), wanted.piece_map(), self._rng.uniform(0.7, 3)
        while standing != goal:
            astray = [at for at, piece in standing.items() if goal.get(at) != piece]
            lacking = [at for at, piece in goal.items() if standing.get(at) != piece]
            steps = [(at, None) for at in astray if standing[at] not in map(goal.get, lacking)]
            for target in (at for at in lacking if at not in standing):
                origins = [at for at in astray if standing[at] == goal[target]]
                steps += [(origin, target) for origin in origins or [None]]
            origin, target = self._rng.choice(steps or [(astray[0], None)])
            if origin is not None:
                del standing[origin]
                self._handle(origin, closed=False, pace=pace)
            if target is not None:
                standing[target] = goal[target]
                self._handle(target, closed=True)
        self._now += 2000

    def _next_moves(self, plies: int) -> list[chess.Move]:
        """They stop short of taking a king, and of a promotion that would need a button."""
        board, moves = self._board.copy(stack=False), []
        for move in invent_game(board, plies, self._rng.getrandbits(32)):
            if is_illegal(board, move) or move.promotion not in (None, chess.QUEEN):
                break
            board.push(move)
            moves.append(move)
        return moves

    def _play(self, plies: int) -> None:
        if not self._lines:
            self._scan_all()
        for move in self._next_moves(plies):
            self._make(move)

    def _play_unseen(self, plies: int) -> None:
        moves = self._next_moves(plies)
        self._unseen = range(len(self._moves), len(self._moves) + len(moves))
        for move in moves:
            self._board.push(move)
        self._moves += moves
        self._now += 5000 * plies

    def _illegal_move(self) -> None:
        """A piece lands one square beside where it could go."""
        self._play(self._rng.randint(6, 20))
        board, slips = self._board, []
        for move in board.generate_legal_moves(~board.kings & ~board.pawns):
            for target in chess.scan_forward(chess.BB_KING_ATTACKS[move.to_square] & ~board.occupied):
                slip, after = chess.Move(move.from_square, target), board.copy(stack=False)
                push_any(after, slip)
                slips += [slip] * (is_illegal(board, slip) and not after.was_into_check())
        if slips:
            self._make(self._rng.choice(slips))

    def _late_start(self) -> None:
        self._play_unseen(self._rng.randint(1, 5))

    def _outage(self) -> None:
        self._play(self._rng.randint(6, 20))
        self._lines.append(command_line(self._now, Fault("mux", "No answer", blinding=True)))
        self._play_unseen(self._rng.randint(2, 4))
        self._lines.append(command_line(self._now, Fault("mux")))
        self._scan_all()

    def _going_back(self) -> None:
        """The pieces that differ are taken off, and then put back, both in any order."""
        self._play(self._rng.randint(6, 20))
        earlier, kept = self._board.copy(), len(self._moves)
        self._play(self._rng.randint(3, 8))
        self._now += 4000
        differ = [at for at in chess.SQUARES if earlier.piece_at(at) != self._board.piece_at(at)]
        for board, closed in (self._board, False), (earlier, True):
            for square in filter(board.piece_at, self._rng.sample(differ, len(differ))):
                self._handle(square, closed=closed)
        self._board, self._now = earlier, self._now + 2000
        del self._moves[kept:]

    def _odds(self) -> None:
        self._board.remove_piece_at(self._rng.choice([chess.D1, chess.A1, chess.G1, chess.D8, chess.F7]))
        self._board.castling_rights = self._board.clean_castling_rights()

    def _any_orientation(self) -> None:
        self._orientation = Orientation(*(self._rng.random() < 0.5 for _ in range(3)))

    def _parking(self) -> None:
        """Taken pieces are stood on edge squares, until a move needs the room."""
        self._parks = True

    def _tidying_up(self) -> None:
        """The game stops with no result, and later the pieces are carried home."""
        self._tidies = True

    def _diagram(self) -> None:
        """Before the game, a position is set up and tried."""
        self._scan_all()
        diagram = chess.Board()
        for move in self._next_moves(self._rng.randint(30, 90)):
            diagram.push(move)
        self._carry_pieces(diagram)
        self._board = diagram
        self._now += self._rng.uniform(5000, 90_000)
        self._play(self._rng.randint(0, 5))
        self._carry_pieces(chess.Board())
        self._board, self._moves = chess.Board(), []

    def _second_thoughts(self) -> None:
        """A piece is taken at once. It is then put where it was meant to go, and the capture is undone."""
        self._play(self._rng.randint(6, 20))
        while not (slips := self._slips()):
            if not self._next_moves(1):
                return
            self._play(1)
        slip, capture, meant = self._rng.choice(slips)
        wanted = self._board.copy()
        wanted.push(meant)
        self._make(slip)
        self._make(capture)
        self._now += self._rng.uniform(500, 5000)
        self._carry_pieces(wanted)
        self._board, self._moves[-2:] = wanted, [meant]

    def _slips(self) -> list[tuple[chess.Move, chess.Move, chess.Move]]:
        """A move, a reply that takes the piece, and another move of that piece."""
        board, slips = self._board.copy(stack=False), []
        moves = [move for move in board.legal_moves if not move.promotion]
        for slip in moves:
            others = [move for move in moves if move.from_square == slip.from_square and move != slip]
            board.push(slip)
            captures = board.generate_legal_moves(to_mask=1 << slip.to_square)
            slips += [(slip, reply, meant) for reply in captures if not reply.promotion for meant in others]
            board.pop()
        return slips


DEPARTURES: dict[str, Callable[[DepartingGame], None]] = {
    "illegal move": DepartingGame._illegal_move,
    "late start": DepartingGame._late_start,
    "outage": DepartingGame._outage,
    "going back": DepartingGame._going_back,
    "odds": DepartingGame._odds,
    "any orientation": DepartingGame._any_orientation,
    "parking": DepartingGame._parking,
    "tidying up": DepartingGame._tidying_up,
    "diagram": DepartingGame._diagram,
    "second thoughts": DepartingGame._second_thoughts,
}
