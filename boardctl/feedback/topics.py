"""Each thing that the board can say: its urgency, screen, lights and sound, in one place."""

from __future__ import annotations

import enum
import math
from collections.abc import Callable
from dataclasses import dataclass

from boardctl.basics import Millis, Tune
from boardctl.feedback import lights, sounds
from boardctl.feedback.lights import Pattern
from boardctl.feedback.scene import Scene
from boardctl.feedback.screens import (
    before_game,
    centring,
    interruptions,
    just_a_board,
    past_games,
    phone,
    placing,
    playing,
    remarks,
    result,
    way_back,
)
from boardctl.feedback.screens.choices import Listing, Screen, offered
from boardctl.feedback.screens.online import playing as online


@dataclass(frozen=True, slots=True, eq=False)
class Traits:
    """A screen holds the words and the choices. A screen or lights of None leave it to the next topic."""

    screen: Callable[[Scene], Screen | Listing | None] | None = None
    lights: Callable[[Scene], Pattern | None] | None = None
    tune: Tune | None = None
    tone: str = "calm"  # the page's colour for it; or "wrong", "ask" or "over"
    spoken: Callable[[Scene], str] | None = None  # said before the screen's words
    delay_ms: Millis = 0  # for what mostly passes by itself
    lifetime_ms: Millis = math.inf  # a board may have no button to dismiss it with
    needs_display: bool = False  # with none, nobody knows that it is up, so it must not swallow a press
    lights_stand_in: bool = False  # its lights are only for a board with no display
    needs_the_game: bool = False  # it is a line on the screen of the game, which must then stay in sight
    calm: bool = False  # it neither warns nor asks, so a pairing code, which anyone can ask for, may cover it
    arranging: bool = False  # the pieces are being led to a position, which a bad switch can hold up
    # What it does when it comes up.
    closes_menu: bool = False
    ends_remark: bool = False
    ends_wifi_news: bool = False


class Topic(enum.Enum):
    """In order of urgency. `active_topics.py` says when each is up."""

    # The answer to a button.
    REPLY = Traits(
        interruptions.reply,
        lights.trouble,
        sounds.REFUSED,
        lifetime_ms=6000,
        needs_display=True,
        lights_stand_in=True,
    )
    SHUTTING_DOWN = Traits(interruptions.shutting_down, closes_menu=True)
    BLIND = Traits(interruptions.blind, lights.cross, sounds.TROUBLE, "wrong", closes_menu=True)
    FLAG = Traits(interruptions.flag, lights.flag, sounds.ASKING, "ask", closes_menu=True)
    # Anyone can ask for a pairing code, so it must not cover a warning or a question.
    PAIRING = Traits(interruptions.pairing, needs_display=True)
    # The squares of a shelved game are filled.
    SHELVED = Traits(past_games.offer, lights.shelved, tone="ask", delay_ms=2000, needs_display=True)
    FALLEN_KING = Traits(interruptions.fallen_king, lights.fallen_king, tone="ask")
    FAULT = Traits(
        interruptions.fault,
        lights.trouble,
        sounds.TROUBLE,
        "wrong",
        lifetime_ms=8000,
        needs_display=True,
        lights_stand_in=True,
    )
    # A square that is played around: more often for a piece than for a bad switch.
    SWITCH = Traits(
        interruptions.switch, lights.switch, sounds.CAREFUL, "ask", lifetime_ms=8000, needs_display=True
    )
    # How joining a network goes.
    WIFI = Traits(phone.news, lifetime_ms=120_000, needs_display=True, calm=True, closes_menu=True)
    # Online it has a deadline, which other topics' screens count down to.
    FIRST_MOVE = Traits(tune=sounds.FIRST_MOVE, spoken=online.seconds_left, needs_the_game=True)
    SERVER_NEWS = Traits(online.server_news, lifetime_ms=5000, needs_display=True)
    CHALLENGE = Traits(online.challenge, tune=sounds.ASKING, tone="ask", needs_display=True)
    # For an opponent online.
    WAITING = Traits(online.waiting, calm=True)
    JUST_A_BOARD = Traits(just_a_board.screen, lights.dark, calm=True)
    PLACING = Traits(placing.screen, lights.placing, calm=True, arranging=True, ends_wifi_news=True)
    EMPTYING = Traits(before_game.emptying, lights.emptying, calm=True, arranging=True, ends_wifi_news=True)
    WAY_BACK = Traits(
        way_back.screen, lights.way_back, sounds.WRONG, "wrong", closes_menu=True, ends_wifi_news=True
    )
    UNFINISHED = Traits(playing.unfinished, lights.unfinished)
    # The choice of piece stays on a button until the reply.
    PROMOTION = Traits(
        interruptions.promotion,
        lights.promotion,
        sounds.ASKING,
        "ask",
        lifetime_ms=12_000,
        lights_stand_in=True,
    )
    # A move goes to the server only if the player says so.
    SEND = Traits(online.send, lights.send, sounds.ASKING, "ask")
    # Asks for the piece that moved to be centred, or else which move it was.
    QUESTION = Traits(centring.screen, lights.question, sounds.TWO_TICKS, "ask", needs_the_game=True)
    TOUCHED = Traits(
        interruptions.touched, lights.touched, sounds.CAREFUL, "ask", lifetime_ms=8000, needs_display=True
    )
    # A piece is missing or out of place, though no move is known to be wrong.
    ASTRAY = Traits(way_back.astray, lights.way_back, tone="wrong", delay_ms=4000)
    # The switches agree again, but cannot tell which piece went where.
    UNVERIFIED = Traits(way_back.unverified, lights.unverified, tone="ask", needs_display=True)
    # When it runs out, its words stay as a remark, and the lights go back to the partner's move.
    WARNING = Traits(lights=lights.warning, tune=sounds.CAREFUL, lifetime_ms=8000)
    REMARK = Traits(remarks.screen, lights.remark)
    SETUP = Traits(before_game.setup, lights.setup, calm=True, arranging=True, ends_wifi_news=True)
    NEXT_KIND = Traits(tune=sounds.NEXT_KIND, calm=True)
    WHICH_RESULT = Traits(result.which, tune=sounds.ASKING, tone="ask", needs_display=True)
    RESULT = Traits(
        result.screen,
        lights.result,
        sounds.RESULT,
        "over",
        calm=True,
        closes_menu=True,
        ends_remark=True,
        ends_wifi_news=True,
    )
    WHO_WON = Traits(past_games.who_won, tone="ask", needs_display=True)
    CUE = Traits(remarks.cue, lights.cue, sounds.CUE, ends_wifi_news=True)
    # From an opponent online.
    OFFER = Traits(online.offer, lights.offer, sounds.ASKING, "ask", lights_stand_in=True)
    # The piece may not be in a hand at all.
    LONG_LIFT = Traits(way_back.long_lift, delay_ms=30_000)
    LIFT = Traits(lights=lights.lift, calm=True, ends_wifi_news=True)
    LOW_TIME = Traits(
        lights=lights.low_time,
        tune=sounds.LOW_TIME,
        spoken=playing.low_on_time,
        lifetime_ms=3000,
        lights_stand_in=True,
        needs_the_game=True,
    )
    DRAW = Traits(
        lights=lights.draw, tune=sounds.ASKING, lights_stand_in=True, needs_the_game=True, ends_remark=True
    )
    PAUSED = Traits(lights=lights.paused, lights_stand_in=True, calm=True)
    # It has only a line on another topic's screen.
    NOTICE = Traits(lifetime_ms=15_000, calm=True)
    READY = Traits(before_game.ready, lights.ready, sounds.READY, lights_stand_in=True, calm=True)
    CHECK = Traits(lights=lights.check, tune=sounds.CHECK, needs_the_game=True)
    PLAY = Traits(
        playing.screen, lights.last_move, sounds.TICK, calm=True, closes_menu=True, ends_wifi_news=True
    )

    def __init__(self, traits: Traits) -> None:
        self.traits = traits
        self.rank = len(type(self).__members__)

    def __repr__(self) -> str:
        return f"Topic.{self.name}"

    def screen(self, scene: Scene) -> Screen | Listing | None:
        make = self.traits.screen
        if not make or (self.traits.needs_display and not scene.outputs.display):
            return None
        found = make(scene)
        return found and offered(scene, found)

    def pattern(self, scene: Scene) -> Pattern | None:
        make = self.traits.lights
        return make(scene) if make and not (self.traits.lights_stand_in and scene.outputs.display) else None
