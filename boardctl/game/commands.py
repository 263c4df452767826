"""All that buttons, the page, the coach and the hardware can ask of the game.

Each is written to the trace under its class name and field names, so those are part of the trace format.
A command that makes no sense at the moment is refused with a UserError, and changes nothing.
"""

from __future__ import annotations

import enum
from dataclasses import dataclass

import chess

from boardctl.game.names import clean_name
from boardctl.game.record import GameRecord, Line, Partner
from boardctl.rules.ending import Reason


class Command:
    __slots__ = ()


@dataclass(frozen=True, slots=True)
class NewGame(Command):
    """File this game, and lead the pieces to the position after `moves` from `fen`."""

    fen: str = chess.STARTING_FEN
    chess960: bool = False
    moves: Line = ()
    partner: Partner | None = None
    practice: bool = False  # no clock, and not kept


@dataclass(frozen=True, slots=True)
class TakeUp(Command):
    """File this game, and go on with a shelved one."""

    record: GameRecord


@dataclass(frozen=True, slots=True)
class Correct(Command):
    """This game has been edited, and goes on from the edited record.

    If the edit has ended it, it is filed.
    """

    record: GameRecord


@dataclass(frozen=True, slots=True)
class JustABoard(Command):
    """File this game, and read nothing until the pieces are set up again."""


@dataclass(frozen=True, slots=True)
class PlacePieces(Command):
    """File this game, and take a position from the wood, one kind of piece at a time."""

    standing: bool = False  # the pieces stay, and are named by being lifted and put back


@dataclass(frozen=True, slots=True)
class NextKind(Command):
    """After `PlacePieces`: go on to the next kind of piece, or back to the one before."""

    back: bool = False


@dataclass(frozen=True, slots=True)
class Proceed(Command):
    """Skip the clearing of the board, or start although some switches disagree: they are played around."""


@dataclass(frozen=True, slots=True)
class Promote(Command):
    piece: chess.PieceType


@dataclass(frozen=True, slots=True)
class Answer(Command):
    """Pick one of the open question's candidates, or settle a guess with its move or an alternative."""

    move: chess.Move


@dataclass(frozen=True, slots=True)
class TurnBoard(Command):
    """White sits on the other side."""


@dataclass(frozen=True, slots=True)
class TakeBack(Command):
    """Undo the last move, and a partner's reply with it. The lights lead the pieces back."""


@dataclass(frozen=True, slots=True)
class LetStand(Command):
    """Go on from the illegal move that the board has objected to."""


@dataclass(frozen=True, slots=True)
class ConfirmPieces(Command):
    """The unverified squares hold the pieces that the board has named."""


@dataclass(frozen=True, slots=True)
class ChooseResult(Command):
    """The answer to `Verdict.contested`: whether the later line counts, or the game as it first ended."""

    later: bool


@dataclass(frozen=True, slots=True)
class KeepResult(Command):
    """Someone has given or confirmed the result, so the game is final even if it rests on a guess."""


@dataclass(frozen=True, slots=True)
class RestoreFlag(Command):
    """The flag that the players ignored counts after all."""


@dataclass(frozen=True, slots=True)
class Pause(Command):
    pass


@dataclass(frozen=True, slots=True)
class Resume(Command):
    pass


@dataclass(frozen=True, slots=True)
class AdjustClock(Command):
    color: chess.Color
    ms: int


@dataclass(frozen=True, slots=True)
class OfferDraw(Command):
    color: chess.Color


@dataclass(frozen=True, slots=True)
class AnswerDraw(Command):
    accept: bool


@dataclass(frozen=True, slots=True)
class ClaimDraw(Command):
    """Claim on the position, or on `move`. Without one, a claim that needs a move waits for the next."""

    move: chess.Move | None = None


@dataclass(frozen=True, slots=True)
class Resign(Command):
    color: chess.Color


@dataclass(frozen=True, slots=True)
class ConfirmFlag(Command):
    """The answer to `Verdict.flag_pending`: whether the piece in question captured in time."""

    captured: bool


@dataclass(frozen=True, slots=True)
class NamePlayers(Command):
    white: str
    black: str

    def __post_init__(self) -> None:
        object.__setattr__(self, "white", clean_name(self.white))
        object.__setattr__(self, "black", clean_name(self.black))


@dataclass(frozen=True, slots=True)
class ChangeSetting(Command):
    """A new clock or side applies at once before the first move, and otherwise to the next game."""

    name: str
    value: str | int | bool


@dataclass(frozen=True, slots=True)
class Cue(Command):
    """The partner's move. It is dropped unless the game's moves are still `after`."""

    after: Line
    move: chess.Move


@dataclass(frozen=True, slots=True)
class JoinGame(Command):
    """File this game, and lead the pieces to one that a server keeps. The player's side faces them."""

    record: GameRecord


@dataclass(frozen=True, slots=True)
class ServerState(Command):
    """How the joined game stands on its server, whose moves, clocks and result are the truth."""

    key: str
    moves: Line = ()
    left: tuple[int, int] | None = None  # White's and Black's ms
    running: bool = False
    result: str = "*"
    reason: Reason | None = None
    refused: bool = False  # the server would not take the move that was sent
    first_move_ms: int | None = None  # what the side to move has left for its first move


@dataclass(frozen=True, slots=True)
class ConfirmMove(Command):
    """In a joined game, this move has been made on the wood. If it is the player's own, send it now."""

    move: chess.Move


class RemarkKind(enum.Enum):
    COMMENT = "comment"
    HINT = "hint"
    CAUTION = "caution"  # of a blunder just made, or a stalemate ahead
    REVIEW = "review"  # a turning point of the last game, which can be retried
    PROGRESS = "progress"  # of a review that has no turning point to show
    EVALUATION = "evaluation"  # of the position on the wood after a game; `squares` are the best move's
    PUZZLE = "puzzle"  # its task, or what is wrong with a try
    SOLVED = "solved"
    FINISHED = "finished"  # a puzzle or a line, after a miss or a hint
    BARRED = "barred"  # the engine may not play while an online game is on


@dataclass(frozen=True, slots=True)
class Remark(Command):
    """Words from the coach, shown while the game's moves are `after`. Empty text withdraws them."""

    after: Line
    text: str
    squares: tuple[chess.Square, ...] = ()
    warning: bool = False
    help: bool = False  # the game is noted as helped
    kind: RemarkKind = RemarkKind.COMMENT
    body: str = ""  # `text` without a lead such as "Hint:", for a screen whose title says that
    halts: bool = False  # the partner will call no move in this position

    @property
    def stops_partner(self) -> bool:
        return self.halts or self.kind in (RemarkKind.SOLVED, RemarkKind.FINISHED)


@dataclass(frozen=True, slots=True)
class Fault(Command):
    """A part has failed, or with empty text works again."""

    part: str
    text: str = ""
    blinding: bool = False  # the switches cannot be read, so play pauses
    late_ms: int = 0  # how long that had been so before it was noticed
    unsaved: bool = False  # the disk refuses the games, so they are only in memory
    names_part: bool = False  # the text says which part it is about
