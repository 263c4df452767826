"""Games in which things go wrong, and players then do as the board says."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass, field

import chess

from boardctl.feedback.presenter import Presenter
from boardctl.game.commands import Fault
from boardctl.rules.illegal import is_illegal, push_any
from boardctl.rules.squares import Orientation
from tests.simulation.obedient import Habits, ObedientPlayers
from tests.simulation.presented import PresentedTable

CALM_PLIES = (4, 10)  # before, between and after the mishaps
THINK_MS = (1500, 6000)
MISSED_PLIES = (2, 2, 3, 3, 4, 4, 5, 6, 8)
KNOCK_MS = 50
CAPTURE_SHARE = 0.4  # of the moves, where there is one


@dataclass(slots=True)
class MishapResult:
    mishaps: list[str] = field(default_factory=list)
    misled: list[str] = field(default_factory=list)  # those after which the board was content, and wrong
    wrong: list[str] = field(default_factory=list)  # squares, at the end


def _movers(board: chess.Board) -> chess.Bitboard:
    """A mix-up can leave a pawn on a back rank, where python-chess cannot move it."""
    return board.occupied_co[board.turn] & ~(board.pawns & chess.BB_BACKRANKS)


class MishapGame:
    """Random moves, with one mishap of each kind. The seed decides everything, the board's parts too."""

    def __init__(self, seed: int) -> None:
        self._dice = dice = random.Random(seed)
        self.table = PresentedTable(Presenter(buttons=dice.random() < 0.8), strict=dice.random() < 0.3)
        self._habits = Habits(Orientation(dice.random() < 0.5), dice.random() < 0.2, dice.random() < 0.25)
        self.players = ObedientPlayers(self.table, self._habits)
        self._board = chess.Board()  # the game as the players have it

    def play(self) -> MishapResult:
        outcome = MishapResult()
        mishaps: list[Callable[[], None]] = [self.mistake, self.spill, self.outage]
        self._dice.shuffle(mishaps)
        going = self._play_calmly()
        for mishap in mishaps:
            if going:
                mishap()
                going = self._obey()
                outcome.mishaps.append(mishap.__name__)
                outcome.misled += [mishap.__name__] if self._wrong() and not outcome.misled else []
                going = going and self._play_calmly()
        outcome.wrong = self._wrong()
        return outcome

    def mistake(self) -> None:
        """An illegal move, half of them captures, and up to two plies more before anyone looks."""
        board, dice = self._board, self._dice
        targets = board.occupied_co[not board.turn] & ~board.kings if dice.random() < 0.5 else ~board.occupied
        slips = [
            chess.Move(origin, target)
            for origin in chess.SquareSet(_movers(board))
            for target in chess.SquareSet(
                targets & (~chess.BB_BACKRANKS if board.pawns >> origin & 1 else -1)
            )
            if chess.square_distance(origin, target) <= 3 and is_illegal(board, chess.Move(origin, target))
        ]
        into_check = [move for move in slips if board.is_pseudo_legal(move)]
        if slips:
            self._make(dice.choice(into_check if into_check and dice.random() < 0.7 else slips))
            self._play(dice.choice((0, 1, 1, 2, 2)))

    def spill(self) -> None:
        """Neighbours are knocked over. Some land elsewhere, or are put back at once and mixed up."""
        players, dice = self.players, self._dice
        self.table.wait(dice.uniform(*THINK_MS))
        full = list(chess.SquareSet(players.wood.occupied))
        centre = dice.choice(full)
        full.sort(key=lambda square: chess.square_distance(square, centre))
        squares = full[: dice.randint(2, 7)]
        fallen = [piece for square in squares if (piece := players.lift(square, KNOCK_MS))]
        dice.shuffle(fallen)
        if dice.random() < 0.3:
            self.table.wait(3000)
        else:
            bare = list(chess.SquareSet(~players.wood.occupied & chess.BB_ALL))
            bare.sort(key=lambda square: chess.square_distance(square, centre))
            squares = dice.sample(bare[:10], dice.randint(0, 2))
        for square, piece in zip(squares, fallen, strict=False):
            players.drop(square, piece)

    def outage(self) -> None:
        table = self.table
        table.wait(self._dice.uniform(*THINK_MS))
        table.send(Fault("switches", "The switches do not answer", blinding=True))
        self._play(self._dice.choice(MISSED_PLIES))
        table.send(Fault("switches"))
        table.table.scan(table.now, table.switches)

    def _play_calmly(self) -> bool:
        """They look at the board after each move. False once the game cannot go on."""
        return all(self._play(1) and self._obey() for _ in range(self._dice.randint(*CALM_PLIES)))

    def _play(self, plies: int) -> bool:
        board = self._board
        for _ in range(plies):
            legal = board.generate_legal_moves(_movers(board), ~board.pieces_mask(chess.KING, not board.turn))
            moves = [move for move in legal if move.promotion in (None, chess.QUEEN)]
            if not moves:
                return False
            captures = list(filter(board.is_capture, moves))
            self._make(
                self._dice.choice(captures if captures and self._dice.random() < CAPTURE_SHARE else moves)
            )
        return True

    def _make(self, move: chess.Move) -> None:
        self.table.wait(self._dice.uniform(*THINK_MS))
        self.players.make(self._board, move)
        push_any(self._board, move)

    def _obey(self) -> bool:
        """They go on from their wood as it then stands, with the side that the display names."""
        turn, board, wood = self.players.obey(), self._board, self.players.wood
        if turn is not None and (turn, wood.board_fen()) != (board.turn, board.board_fen()):
            board.set_board_fen(wood.board_fen())
            board.turn, board.ep_square, board.castling_rights = turn, None, board.clean_castling_rights()
        return turn is not None

    def _wrong(self) -> list[str]:
        view, seat, wood = self.table.view, self._habits.seat, self.players.wood
        believed = view.reading.orientation.game_square
        return [
            chess.square_name(square)
            for square in chess.SQUARES
            if wood.piece_at(square) != view.board.piece_at(believed(seat.wired_square(square)))
        ]
