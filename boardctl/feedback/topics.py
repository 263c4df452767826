"""What there is to say about a view, the most urgent first."""

from __future__ import annotations

import enum
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import chess

from boardctl.basics import BUTTONS, DISPLAY, LEDS, Millis
from boardctl.feedback.notices import Notice, notices
from boardctl.feedback.times import FIRST_MOVE_MARKS_S, first_move_left, is_low
from boardctl.game import queries
from boardctl.game.online.status import Hold
from boardctl.game.rated import is_unconfirmed
from boardctl.game.start import is_usual
from boardctl.game.view import Phase, View


class Topic(enum.Enum):
    REPLY = enum.auto()  # the answer to a button
    SHUTTING_DOWN = enum.auto()
    BLIND = enum.auto()
    FLAG = enum.auto()
    PAIRING = enum.auto()
    FALLEN_KING = enum.auto()
    FAULT = enum.auto()
    SWITCH = enum.auto()  # a square that is played around: more often for a piece than for a bad switch
    WIFI = enum.auto()  # how joining a network goes
    SERVER_NEWS = enum.auto()
    FIRST_MOVE = enum.auto()  # online it has a deadline, which other topics' screens count down to
    CHALLENGE = enum.auto()
    WAITING = enum.auto()  # for an opponent online
    PLACING = enum.auto()
    SHELVED = enum.auto()  # the squares of a shelved game are filled
    JUST_A_BOARD = enum.auto()
    EMPTYING = enum.auto()
    SETUP = enum.auto()
    NEXT_KIND = enum.auto()
    WAY_BACK = enum.auto()
    UNFINISHED = enum.auto()
    PROMOTION = enum.auto()
    SEND = enum.auto()  # a move goes to the server only if the player says so
    QUESTION = enum.auto()  # asks for the piece that moved to be centred
    TOUCHED = enum.auto()
    ASTRAY = enum.auto()  # a piece is missing or out of place, though no move is known to be wrong
    DOUBTFUL = enum.auto()  # the switches agree again, but cannot tell which piece went where
    WARNING = enum.auto()
    REMARK = enum.auto()
    WHICH_RESULT = enum.auto()
    RESULT = enum.auto()
    WHO_WON = enum.auto()
    CUE = enum.auto()
    OFFER = enum.auto()  # from an opponent online
    LONG_LIFT = enum.auto()  # the piece may not be in a hand at all
    LIFT = enum.auto()
    LOW_TIME = enum.auto()
    DRAW = enum.auto()
    PAUSED = enum.auto()
    READY = enum.auto()
    CHECK = enum.auto()
    NOTICE = enum.auto()  # has only a line on another topic's screen
    PLAY = enum.auto()


# These give way by themselves, since a board may have no button to dismiss them with.
LIFETIMES_MS = {
    Topic.REPLY: 6000,
    Topic.FAULT: 8000,
    Topic.SWITCH: 8000,
    Topic.WIFI: 120_000,
    Topic.SERVER_NEWS: 5000,
    Topic.PROMOTION: 12_000,  # the choice stays on a button until the reply
    Topic.TOUCHED: 8000,
    Topic.WARNING: 8000,  # it then stays as a remark, and the lights go back to the partner's move
    Topic.LOW_TIME: 3000,
    Topic.NOTICE: 15_000,
}

# These are shown late, since they mostly pass by themselves.
DELAYS_MS = {Topic.ASTRAY: 4000, Topic.LONG_LIFT: 30_000, Topic.SHELVED: 2000}

# Set-up that has stood still this long may be held up by a bad switch.
STUCK_MS = 10_000
ARRANGING = (Topic.PLACING, Topic.EMPTYING, Topic.SETUP)

TONES = {
    **dict.fromkeys((Topic.BLIND, Topic.FAULT, Topic.WAY_BACK, Topic.ASTRAY), "wrong"),
    **dict.fromkeys((Topic.FLAG, Topic.FALLEN_KING, Topic.QUESTION, Topic.PROMOTION, Topic.TOUCHED), "ask"),
    **dict.fromkeys((Topic.SWITCH, Topic.DOUBTFUL, Topic.WHICH_RESULT, Topic.WHO_WON, Topic.SHELVED), "ask"),
    **dict.fromkeys((Topic.CHALLENGE, Topic.SEND, Topic.OFFER), "ask"),
    Topic.RESULT: "over",
}

# Each of these closes the menu when it comes up.
INTERRUPTING = frozenset({Topic.BLIND, Topic.FLAG, Topic.WAY_BACK, Topic.RESULT, Topic.PLAY})
INTERRUPTING |= {Topic.WIFI, Topic.SHUTTING_DOWN}

# Anyone can ask to pair, so the code covers only these, which neither warn nor ask.
_CALM = frozenset({*ARRANGING, Topic.NEXT_KIND, Topic.WAITING, Topic.RESULT, Topic.LIFT, Topic.PAUSED})
_CALM |= {Topic.JUST_A_BOARD, Topic.READY, Topic.NOTICE, Topic.PLAY, Topic.WIFI}
# These have only a line on the screen of the game, which must then stay in sight.
_ON_ANOTHER_SCREEN = frozenset({Topic.DRAW, Topic.CHECK, Topic.LOW_TIME, Topic.QUESTION, Topic.FIRST_MOVE})

# When the first comes up, it puts away any of the others that was up before.
SUPERSEDES = {
    Topic.DRAW: {Topic.REMARK},
    Topic.RESULT: {Topic.REMARK, Topic.WIFI},
    **{topic: {Topic.WIFI} for topic in (*ARRANGING, Topic.LIFT, Topic.PLAY, Topic.WAY_BACK, Topic.CUE)},
}


@dataclass(frozen=True, slots=True)
class ActiveTopic:
    """A topic, and what it is about. For as long as that stays equal it is not news again."""

    topic: Topic
    about: Hashable = None


@dataclass(frozen=True, slots=True)
class Outputs:
    leds: bool = True
    display: bool = True
    buttons: bool = True
    wiring: Mapping[chess.Square, str] = field(default_factory=dict)  # each switch's chip and pin

    def working(self, view: View) -> Outputs:
        """A part that has failed is done without, as if it had never been fitted."""
        if not view.faults:
            return self
        lost = {fault.part for fault in view.faults}
        return replace(
            self,
            leds=self.leds and LEDS not in lost,
            display=self.display and DISPLAY not in lost,
            buttons=self.buttons and BUTTONS not in lost,
        )


@dataclass(frozen=True, slots=True)
class Scene:
    """All that a pattern of lights or a screen is made from."""

    view: View
    now: Millis
    outputs: Outputs
    about: Hashable = None
    age: Millis = 0  # of the topic
    cursor: int = 0  # in the topic's list, if it has one
    stuck: bool = False  # see STUCK_MS
    notices: tuple[str, ...] = ()

    @property
    def lit(self) -> bool:
        """Whether words may refer to the lights."""
        return self.outputs.leds and self.view.settings.brightness > 0


def notice_texts(topics: Iterable[ActiveTopic]) -> tuple[str, ...]:
    return tuple(active.about.text for active in topics if isinstance(active.about, Notice))


def active_topics(view: View, now: Millis) -> list[ActiveTopic]:
    if view.shutting_down:
        return [ActiveTopic(Topic.SHUTTING_DOWN)]
    topics = list(_of_the_game(view, now))
    if view.pairing_code and not queries.is_ticking(view):
        kinds = [active.topic for active in topics]
        if _ON_ANOTHER_SCREEN.isdisjoint(kinds) and not (
            Topic.RESULT in kinds and is_unconfirmed(view.record)
        ):
            place = max((at for at, kind in enumerate(kinds, 1) if kind not in _CALM), default=0)
            topics.insert(place, ActiveTopic(Topic.PAIRING, view.pairing_code))
    return topics


def _of_the_game(view: View, now: Millis) -> Iterator[ActiveTopic]:
    reading, record = view.reading, view.record
    ply = (record.key, len(record.moves))

    if any(fault.blinding for fault in view.faults):
        yield ActiveTopic(Topic.BLIND)
    if view.flag_in_doubt:
        yield ActiveTopic(Topic.FLAG, ply)
    if view.household.standing:
        yield ActiveTopic(Topic.SHELVED, view.household.standing)
    # The king may only be on a wrong square, or off centre on the right one.
    if view.fallen_king is not None and not reading.doubtful and not queries.to_centre(view):
        yield ActiveTopic(Topic.FALLEN_KING, view.fallen_king)
    for fault in view.faults:
        if not fault.blinding:
            yield ActiveTopic(Topic.FAULT, fault)
    for wired in chess.scan_forward(reading.dead | reading.stuck):
        yield ActiveTopic(Topic.SWITCH, wired)
    if view.wifi.attempt:
        yield ActiveTopic(Topic.WIFI, view.wifi.attempt)
    yield from _of_the_server(view, now)
    if view.just_a_board:
        yield ActiveTopic(Topic.JUST_A_BOARD)

    if view.placing:
        yield ActiveTopic(Topic.PLACING, (view.placing, reading.extra, view.board.occupied))
    elif view.phase is Phase.EMPTYING:
        yield ActiveTopic(Topic.EMPTYING, reading.extra)
    elif queries.is_being_set_up(view):
        if view.remark and is_usual(view.record):  # a review needs no pieces
            yield ActiveTopic(Topic.REMARK, view.remark)
        yield ActiveTopic(Topic.SETUP, (reading.missing, reading.extra))
        if view.by_kind:
            for piece, _ in queries.wanted(view.board, reading.missing)[:1]:
                yield ActiveTopic(Topic.NEXT_KIND, piece)
    elif view.first_ending and reading.clearing:
        yield ActiveTopic(Topic.RESULT, (record.key, view.first_ending.result))
    else:
        if view.in_play and (reading.mistake or reading.clearing):
            yield ActiveTopic(Topic.WAY_BACK)
        yield from _at_the_board(view, now, ply)


def _of_the_server(view: View, now: Millis) -> Iterator[ActiveTopic]:
    status = view.online
    if (left := first_move_left(view, now)) is not None:
        yield ActiveTopic(Topic.FIRST_MOVE, next((mark for mark in FIRST_MOVE_MARKS_S if left <= mark), None))
    if status.news[1]:
        yield ActiveTopic(Topic.SERVER_NEWS, status.news)
    if not (view.unfinished_game or view.practice or view.record.on_server):
        for challenge in status.challenges:
            yield ActiveTopic(Topic.CHALLENGE, challenge)
    if status.waiting:
        yield ActiveTopic(Topic.WAITING)


def _at_the_board(view: View, now: Millis, ply: Hashable) -> Iterator[ActiveTopic]:
    reading = view.reading
    if reading.unfinished and (view.in_play or not reading.clearing):
        yield ActiveTopic(Topic.UNFINISHED, ply)
    if view.promoting:
        yield ActiveTopic(Topic.PROMOTION, ply)
    # A piece that is off the board and has nothing to capture is mostly just being thought about.
    unsent = view.joined.unsent
    if (
        unsent
        and unsent.hold
        and (unsent.hold is not Hold.VANISHED or view.board.is_capture(unsent.moves[0]))
    ):
        yield ActiveTopic(Topic.SEND, (ply, unsent.moves, unsent.hold))
    if reading.question and queries.to_centre(view):
        yield ActiveTopic(Topic.QUESTION, reading.question.ply)
    if view.touched is not None:
        yield ActiveTopic(Topic.TOUCHED, ply)
    if view.in_play and (squares := queries.astray(view)):
        yield ActiveTopic(Topic.ASTRAY, squares)
    if view.in_play and reading.doubtful and not reading.mistake:
        yield ActiveTopic(Topic.DOUBTFUL, (ply, view.board.board_fen(), reading.doubts_raised))
    if view.remark and view.remark.text:
        if view.remark.warning:
            yield ActiveTopic(Topic.WARNING, view.remark)
        yield ActiveTopic(Topic.REMARK, view.remark)
    if view.result_in_doubt:
        yield ActiveTopic(Topic.WHICH_RESULT, ply)
    if not view.in_play:
        yield ActiveTopic(Topic.RESULT, (view.record.key, view.record.result))
        return
    if view.household.asking and not (view.record.moves or view.record.link or view.practice):
        yield ActiveTopic(Topic.WHO_WON, view.household.asking)
    if view.cue:
        yield ActiveTopic(Topic.CUE, (ply, view.cue))
    offers = view.online.offers
    on_offer = offers.may_claim or {offers.draw, offers.takeback} & view.record.guided
    # Send and Accept share a button, so an offer waits while a move is on its way.
    on_its_way = view.joined.sent or (unsent and unsent.hold is not Hold.VANISHED)
    if view.record.link and on_offer and not on_its_way:
        yield ActiveTopic(Topic.OFFER, offers)
    if reading.lifted is not None:
        if view.fallen_king is None and not reading.question:
            yield ActiveTopic(Topic.LONG_LIFT, reading.missing)
        yield ActiveTopic(Topic.LIFT, reading.lifted)
    if view.clock and view.phase is Phase.PLAYING:
        for color in chess.COLORS:
            if is_low(view.clock, color, now):
                yield ActiveTopic(Topic.LOW_TIME, color)
    if view.draw_offer is not None or view.claim:
        yield ActiveTopic(Topic.DRAW, (view.draw_offer, view.claim))
    if view.paused:
        yield ActiveTopic(Topic.PAUSED)
    for notice in notices(view):
        yield ActiveTopic(Topic.NOTICE, notice)
    if view.phase is Phase.READY:
        yield ActiveTopic(Topic.READY, view.record.link)  # an online game begins with no piece touched
        return
    if view.board.is_check():
        yield ActiveTopic(Topic.CHECK, ply)
    yield ActiveTopic(Topic.PLAY, ply)
