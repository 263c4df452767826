"""Online play, as the rest of the board sees it: what the server offers, and what can be asked of it."""

from __future__ import annotations

import enum
from dataclasses import dataclass, field

import chess

from boardctl.basics import Millis
from boardctl.game.requests import ServiceRequest

DAYS = (1, 2, 3, 5, 7, 10, 14)  # for a move by correspondence
COMPUTER_LEVELS = range(1, 9)
LONGEST_USER_NAME = 30


@dataclass(frozen=True, slots=True)
class GameTerms:
    minutes: int = 10
    increment: int = 0  # seconds
    days: int = 0  # a move; it replaces the clock
    rated: bool = False
    color: chess.Color | None = None  # the player's; None leaves it to chance

    def __str__(self) -> str:
        return f"{self.days} day{'s' * (self.days > 1)}" if self.days else f"{self.minutes}+{self.increment}"


class OnlineRequest(ServiceRequest):
    __slots__ = ()


@dataclass(frozen=True, slots=True)
class SeekGame(OnlineRequest):
    terms: GameTerms


@dataclass(frozen=True, slots=True)
class SendChallenge(OnlineRequest):
    name: str
    terms: GameTerms


@dataclass(frozen=True, slots=True)
class ChallengeComputer(OnlineRequest):
    level: int
    terms: GameTerms


@dataclass(frozen=True, slots=True)
class StopWaiting(OnlineRequest):
    """Withdraw the seek or the challenge."""


@dataclass(frozen=True, slots=True)
class AnswerChallenge(OnlineRequest):
    id: str
    accept: bool


@dataclass(frozen=True, slots=True)
class TakeUpGame(OnlineRequest):
    """Bring a game that is going on to the board."""

    id: str


class GameAction(enum.Enum):
    DRAW = enum.auto()  # offer one, accept one, or claim a repetition
    NO_DRAW = enum.auto()
    TAKEBACK = enum.auto()  # ask for one, or grant one
    NO_TAKEBACK = enum.auto()
    RESIGN = enum.auto()
    ABORT = enum.auto()
    CLAIM_WIN = enum.auto()  # once the opponent has gone
    CLAIM_DRAW = enum.auto()  # likewise


@dataclass(frozen=True, slots=True)
class AskServer(OnlineRequest):
    """About the game on the board."""

    action: GameAction


@dataclass(frozen=True, slots=True)
class ListedGame:
    """A challenge to the player, or a game of theirs that is going on."""

    id: str
    opponent: str
    terms: str  # in words
    timed: bool  # it has a running clock, unlike correspondence
    unplayable: str = ""  # why the board cannot take it


@dataclass(frozen=True, slots=True)
class Offers:
    """What is open in the game on the board."""

    draw: chess.Color | None = None  # who offers
    takeback: chess.Color | None = None  # who asks
    gone: bool = False  # the opponent has left
    may_claim: bool = False  # and has been away long enough


@dataclass(frozen=True, slots=True)
class Online:
    account: str = ""  # empty until one is linked
    trouble: str = ""  # why the server cannot be used now
    waiting: str = ""  # for whom a seek or a challenge waits, in words
    challenges: tuple[ListedGame, ...] = ()
    games: tuple[ListedGame, ...] = ()
    opponents: tuple[str, ...] = ()  # the latest first
    offers: Offers = field(default_factory=Offers)
    news: tuple[int, str] = (0, "")  # the latest; its number tells a repeat from the same

    @property
    def playing(self) -> bool:
        """The account has a game on with a running clock, on this board or anywhere."""
        return any(game.timed for game in self.games)


class Doubt(enum.Enum):
    """Why a move is not sent until the player says so."""

    VANISHED = enum.auto()  # a piece has left, and no switch saw it land
    UNSEEN = enum.auto()  # the switches saw only a part of the move
    DISORDER = enum.auto()  # other pieces were moved too, or a mistake came first
    SIGNAL = enum.auto()  # a king in the centre may be giving the result
    PROMOTION = enum.auto()
    REFUSED = enum.auto()  # by the server


@dataclass(frozen=True, slots=True)
class Unsent:
    """The player's move, while it can still be changed."""

    moves: tuple[chess.Move, ...]  # one; or all that a VANISHED piece has, captures first
    doubt: Doubt | None = None  # with none, it goes once the board has stood still
    slow: bool = False  # that takes the longer wait


@dataclass(frozen=True, slots=True)
class Sent:
    """The player's move is final, and the server has yet to show it."""

    line: tuple[chess.Move, ...]  # the game with it
    at: Millis
