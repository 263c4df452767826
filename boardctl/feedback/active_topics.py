"""Which topics a view brings up."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass

import chess

from boardctl.basics import Millis
from boardctl.feedback.notices import Notice, notices
from boardctl.feedback.times import FIRST_MOVE_MARKS_S, first_move_left, is_low
from boardctl.feedback.topics import Topic
from boardctl.game import queries
from boardctl.game.online.status import Hold
from boardctl.game.rated import is_unconfirmed
from boardctl.game.start import is_usual
from boardctl.game.view import Phase, View


@dataclass(frozen=True, slots=True)
class ActiveTopic:
    """A topic, and what it is about. It counts as new, and sounds again, only when that changes."""

    topic: Topic
    about: Hashable = None


def notices_in(topics: Iterable[ActiveTopic]) -> tuple[Notice, ...]:
    return tuple(active.about for active in topics if isinstance(active.about, Notice))


def active_topics(view: View, now: Millis) -> list[ActiveTopic]:
    """The most urgent first."""
    if view.shutting_down:
        return [ActiveTopic(Topic.SHUTTING_DOWN)]
    topics = sorted(_of_the_game(view, now), key=lambda active: active.topic.rank)
    if view.page.pairing_code and not queries.is_ticking(view):
        kinds = [active.topic for active in topics]
        in_doubt = Topic.RESULT in kinds and is_unconfirmed(view.record)
        if not in_doubt and not any(kind.traits.needs_the_game for kind in kinds):
            place = max((at for at, kind in enumerate(kinds, 1) if not kind.traits.calm), default=0)
            topics.insert(place, ActiveTopic(Topic.PAIRING, view.page.pairing_code))
    return topics


def _of_the_game(view: View, now: Millis) -> Iterator[ActiveTopic]:
    reading, record = view.reading, view.record
    ply = (record.key, len(record.moves))

    if any(fault.blinding for fault in view.faults):
        yield ActiveTopic(Topic.BLIND)
    if view.verdict.flag_pending:
        yield ActiveTopic(Topic.FLAG, ply)
    if view.household.standing:
        yield ActiveTopic(Topic.SHELVED, view.household.standing)
    # The king may only be on a wrong square, or off centre on the right one.
    if view.handling.fallen_king is not None and not reading.unverified and not queries.to_centre(view):
        yield ActiveTopic(Topic.FALLEN_KING, view.handling.fallen_king)
    for fault in view.faults:
        if not fault.blinding:
            yield ActiveTopic(Topic.FAULT, fault)
    for wired in chess.scan_forward(reading.dead | reading.stuck):
        yield ActiveTopic(Topic.SWITCH, wired)
    if view.wifi.attempt:
        yield ActiveTopic(Topic.WIFI, view.wifi.attempt)
    yield from _of_the_server(view, now)
    if view.setup.just_a_board:
        yield ActiveTopic(Topic.JUST_A_BOARD)

    if view.setup.placing:
        yield ActiveTopic(Topic.PLACING, (view.setup.placing, reading.extra, view.board.occupied))
    elif view.phase is Phase.EMPTYING:
        yield ActiveTopic(Topic.EMPTYING, reading.extra)
    elif queries.is_being_set_up(view):
        if view.prompts.remark and is_usual(view.record):  # a review needs no pieces
            yield ActiveTopic(Topic.REMARK, view.prompts.remark)
        if not view.setup.no_game:
            yield ActiveTopic(Topic.SETUP, (reading.missing, reading.extra))
        if view.setup.by_kind:
            for piece, _ in queries.wanted(view.board, reading.missing)[:1]:
                yield ActiveTopic(Topic.NEXT_KIND, piece)
    elif view.verdict.first_ending and reading.clearing:
        yield ActiveTopic(Topic.RESULT, (record.key, view.verdict.first_ending.result))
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
    if view.handling.promoting:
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
    if view.handling.touched is not None:
        yield ActiveTopic(Topic.TOUCHED, ply)
    if view.in_play and (squares := queries.astray(view)):
        yield ActiveTopic(Topic.ASTRAY, squares)
    if view.in_play and reading.unverified and not reading.mistake:
        yield ActiveTopic(Topic.UNVERIFIED, (ply, view.board.board_fen(), reading.times_unverified))
    if view.prompts.remark and view.prompts.remark.text:
        if view.prompts.remark.warning:
            yield ActiveTopic(Topic.WARNING, view.prompts.remark)
        yield ActiveTopic(Topic.REMARK, view.prompts.remark)
    if view.verdict.contested:
        yield ActiveTopic(Topic.WHICH_RESULT, ply)
    if not view.in_play:
        yield ActiveTopic(Topic.RESULT, (view.record.key, view.record.result))
        return
    if view.household.asking and not (view.record.moves or view.record.link or view.practice):
        yield ActiveTopic(Topic.WHO_WON, view.household.asking)
    if view.prompts.cue:
        yield ActiveTopic(Topic.CUE, (ply, view.prompts.cue))
    offers = view.online.offers
    on_offer = offers.may_claim or {offers.draw, offers.takeback} & view.record.guided
    # Send and Accept share a button, so an offer waits while a move is on its way.
    on_its_way = view.joined.sent or (unsent and unsent.hold is not Hold.VANISHED)
    if view.record.link and on_offer and not on_its_way:
        yield ActiveTopic(Topic.OFFER, offers)
    if reading.lifted is not None:
        if view.handling.fallen_king is None and not reading.question:
            yield ActiveTopic(Topic.LONG_LIFT, reading.missing)
        yield ActiveTopic(Topic.LIFT, reading.lifted)
    if view.clock and view.phase is Phase.PLAYING:
        for color in chess.COLORS:
            if is_low(view.clock, color, now):
                yield ActiveTopic(Topic.LOW_TIME, color)
    if view.draws.offered_by is not None or view.draws.claim:
        yield ActiveTopic(Topic.DRAW, (view.draws.offered_by, view.draws.claim))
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
