"""When to show and object, as thresholds on the chances. Nothing here changes the search."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf

import chess

from boardctl.basics import Millis
from boardctl.reading import belief, model
from boardctl.reading.asking import (
    ASK_MS,
    LIKELY_CAPTURE,
    LONG_PAUSE_MS,
    PATIENCE_MS,
    SURE,
    is_guess,
    question,
)
from boardctl.reading.events import Event
from boardctl.reading.ply import Ply, Sight
from boardctl.reading.report import Guess, Landing, Mistake, Question
from boardctl.reading.sliding import landing_wait
from boardctl.reading.story import Context, Story
from boardctl.reading.unverified import UnverifiedSquares
from boardctl.rules.squares import OPENING

SEND = 0.998  # a move that is less likely goes to a server only if the player says so
OBJECT = 0.9  # the board objects at this chance that something is amiss
SHOW_ENDING = 0.7  # a mate that was not felt to land is shown at this chance
SHOW_LAG = 6.0  # no story is shown that costs this much more than the best
LEAD = 3.0  # rearranging is believed once it costs this much less than play

PAUSE_MS: Millis = 900
UNANSWERED_MS: Millis = 12_000  # a move that was surely made is then shown as a guess, so that it is stored
# The chances are weighed again after each of these.
STILL_MS = (PAUSE_MS, ASK_MS, LONG_PAUSE_MS, PATIENCE_MS, UNANSWERED_MS, 20_000)
GESTURE_MS: Millis = 300  # a takeback or a signal stands this long before it is shown
GLITCH_MS: Millis = 700  # disorder that ends sooner was a fault of the wiring
SECOND_HAND_MS: Millis = 400  # the wait while another of the mover's pieces is off the board
MOST_IN_HAND = 2
CLEARING_SQUARES = 7  # this many disagree when a board is spilt or put away


class Policy:
    def __init__(self, first: Story, context: Context) -> None:
        self._context = context
        self._now = self._last_edge = context.now
        self._disorder_since: Millis = inf
        self._went_back: Millis = -inf
        self.shown = _visible(first)  # a copy, which outlasts its story
        self._weighed: tuple[object, object] = None, None  # what the readings were worked out from
        self.due: Millis = inf
        self.unverified = UnverifiedSquares()
        self.arranging, self.clearing = True, False
        self.mistake: Mistake | None = None
        self.question: Question | None = None
        self.guesses: tuple[Guess, ...] = ()
        self.readings: dict[int, belief.Readings] = {}
        self.taken_back_at: Millis | None = None

    @property
    def signal(self) -> str | None:
        return self.shown.spell.signal if self.shown.spell else None

    def landing(self, stories: Sequence[Story]) -> Landing:
        line, touched = self.shown.line, self.shown.touched
        if not line.step:
            return Landing()
        # Wait before showing a piece that may slide further, or any rearranging.
        chance = belief.chance(
            stories, lambda one: one.spell or one.extra or one.line.back_to(line.number).move == line.move
        )
        chance *= 1 - sum(self.readings.get(line.number, {}).values())
        for touch in self.shown.touches:
            touched |= 1 << touch.square
        felt = line.sight is Sight.SEEN or line.sight is Sight.TOLD
        step, switches = line.step, self.shown.switches
        opened = {
            at: switches.dropped[at] - switches.lifted[at]
            for at in chess.scan_forward(line.position.occupied)
            if switches.dropped[at] > line.left
        }
        brief = step.replaces and not step.castling and opened.get(step.target, 0) < model.HANDLED_MS
        others = {at: ms for at, ms in opened.items() if ms >= 0 and not step.squares >> at & 1}
        return Landing(
            sure=felt and chance >= SEND,
            took=line.landed - line.left,
            touched=touched & ~step.squares,
            handled=sum(1 << at for at, ms in others.items() if ms >= model.HANDLED_MS),
            flickered=any(ms < model.HANDLED_MS for ms in others.values()),
            brief=bool(brief),
        )

    def run(self, stories: Sequence[Story], now: Millis, last_edge: Millis, *, busy: bool) -> None:
        """Decide what to show. While the search is `busy`, the shown line keeps the chances that it had."""
        self._now, self._last_edge, self.due = now, last_edge, inf
        old, story = self.shown, self._choose(stories)
        if story:
            self.shown = _visible(story)
            self.shown.stuck &= old.stuck if story.objected else story.stuck
            self.arranging &= bool(story.spell)
        shown = self.shown
        shown.compare()
        if shown.line.key != old.line.key:
            self.unverified.changed(old, shown, objected=bool(self.mistake or self.clearing))
            self.mistake = None
            if shown.line.number < old.line.number and shown.went_back > self._went_back:
                self.taken_back_at, self._went_back = max(last_edge, shown.went_back), shown.went_back
        if story and shown.line.sight is Sight.INFERRED and not shown.wrong:
            self.unverified.caught_up(story, stories)
        changed = shown.line is not old.line or not shown.wrong or self._context.still
        if story and (shown.line.key != old.line.key or (changed and not busy)):
            self._weigh_moves(stories, story)
        if shown.wrong and not self.arranging and not self.signal:
            self._judge_disagreement(stories)
            if self.clearing or (self.mistake and self._context.still):
                self.unverified.objected(shown, stories[0], now)
        else:
            self.mistake, self.clearing, self._disorder_since = None, False, inf
        calm = not (self.arranging or self.signal or self.mistake or self.clearing)
        self.question = (
            question(stories, shown, self.readings, self.question, self._context) if calm else None
        )

    def _reached(self, moment: Millis) -> bool:
        if self._now < moment < self.due:
            self.due = moment
        return moment <= self._now

    def _choose(self, stories: Sequence[Story]) -> Story | None:
        """The likeliest story that may be shown now."""
        best, shown = stories[0], self.shown.line.key
        vanished = (
            best.line.hidden and not best.wrong and best.line.back_to(best.line.number - 1).key == shown
        )
        for story in stories:
            if story.rank > best.rank + SHOW_LAG:
                break
            if vanished and story.line.sight is Sight.INFERRED and story.line.key != shown:
                continue
            unseats = story.wrong and not story.line.number and story.switches is not self.shown.switches
            if unseats and not (story.spell and self.shown.line.number):
                continue  # the sides change only for a story that fits, or that has no game at all
            at = self._spell_shown_at(story, stories) if story.spell else self._play_shown_at(story, stories)
            if self._reached(at):
                return story
            if at < inf and not story.wrong:
                break
        return None

    def _spell_shown_at(self, story: Story, stories: Sequence[Story]) -> Millis:
        assert story.spell
        ended = story.event is Event.SIGNAL or story.event is Event.SET_UP
        lead = 0 if ended else LEAD
        if any(not (one.spell or one.wrong) and one.rank < story.rank + lead for one in stories):
            return inf
        if story.line.key == self.shown.line.key and story.spell.signal == self.signal:
            return -inf
        if any(not one.spell and one.rank < story.rank + lead for one in stories):
            return inf
        return self._last_edge + GESTURE_MS

    def _play_shown_at(self, story: Story, stories: Sequence[Story]) -> Millis:
        shown, line, switches = self.shown, story.line, story.switches
        if story.extra & ~story.owed or (self.arranging and not self._has_begun(story)):
            return inf
        if story.objected:
            line = line.back_to(story.objected - 1)
        if line.key == shown.line.key and line.start.key == shown.line.start.key:
            return -inf
        missing = story.missing & ~(story.owed if story.event is Event.MOVE else 0)
        black_first = not line.number and line.position.board.turn != shown.line.position.board.turn
        if story.objected and black_first and line.start is not shown.line.start and not self.arranging:
            return inf
        if story.objected and story.undone and story.undone[-1].key == shown.line.key:
            return inf  # the piece had already made a move, which stays shown while the board objects
        if story.objected or missing.bit_count() > MOST_IN_HAND:
            return inf if story.wrong else self._last_edge + PAUSE_MS
        if not line.step or (
            line.number < shown.line.number and shown.line.back_to(line.number).key == line.key
        ):
            if story.wrong and not shown.line.hidden:
                return self._last_edge + PAUSE_MS if _only_passed(shown.line, story) else inf
            left_out = not line.step and line.start.occupied != shown.line.start.occupied
            return self._last_edge + (STILL_MS[-1] if left_out else GESTURE_MS)
        if line.hidden:
            return self._last_edge + _wait_for_hidden(story, stories, missing)
        if missing >> line.step.target & 1:
            return inf
        if line.sight is not Sight.SEEN:
            return -inf
        if line.step.replaces and switches.dropped[line.step.target] < line.landed:
            return line.landed + GESTURE_MS  # the victim's switch opened only very briefly
        if also_up := missing & line.position.theirs:
            kings = also_up & line.position.board.kings
            return self._last_edge + (LONG_PAUSE_MS if kings else SECOND_HAND_MS)
        return line.landed + landing_wait(story)

    def _has_begun(self, story: Story) -> bool:
        """Whether the pieces have reached the position that they were led to, or play has gone on anyway."""
        line, awaited = story.line, self.shown.line
        if story.wrong & ~(story.owed if story.event is Event.MOVE else 0):
            return False
        if (
            line.step
            and line.number == 1
            and line.step.fills & OPENING & awaited.position.occupied & ~line.start.occupied
        ):
            return False  # a piece that fills a gap in the set-up is no rook's move in a game at odds
        if line.sight is Sight.INFERRED and line.key != awaited.key:
            # Pieces that are only missing may have been knocked off. The next move will show.
            return bool(story.switches.closed & ~awaited.position.occupied & ~story.spare)
        return (
            line.sight is Sight.SEEN
            or line.position.key == awaited.position.key
            or bool(story.objected)
            or self._context.arranged
        )

    def _weigh_moves(self, stories: Sequence[Story], story: Story) -> None:
        if self._weighed[0] is stories and self._weighed[1] is story:
            return
        self._weighed = stories, story
        self.readings, last = belief.other_readings(stories, story), self.shown.line.number
        if not self.readings:
            self.guesses = ()
            return
        if last and self._context.still >= UNANSWERED_MS and not story.wrong and last + 1 in self.readings:
            # Play has stopped, perhaps after one more move that left no edge of its own.
            own = self.readings.setdefault(last, {})
            own[None] = own.get(None, 0) + (1 - sum(own.values())) * sum(self.readings[last + 1].values())
        self.guesses = tuple(
            Guess(number, self.shown.line.back_to(number).playable(belief.likeliest(readings)))
            for number, readings in sorted(self.readings.items())
            if number <= self.shown.line.number and is_guess(self.shown.line, number, readings)
        )

    def _judge_disagreement(self, stories: Sequence[Story]) -> None:
        shown, best = self.shown, stories[0]
        board, missing, extra = (
            shown.line.position.board,
            shown.missing & ~shown.owed,
            shown.extra & ~shown.owed,
        )
        pieces = board.occupied.bit_count()
        nearly_bare = pieces > 3 and 4 * shown.switches.closed.bit_count() < pieces
        if shown.wrong.bit_count() >= CLEARING_SQUARES or nearly_bare:
            self._disorder_since = min(self._disorder_since, self._now)
            self.clearing |= self._reached(self._disorder_since + GLITCH_MS)
            return
        self._disorder_since = inf
        if not self._context.still or self.clearing:
            return
        self.clearing = missing.bit_count() > MOST_IN_HAND + extra.bit_count()
        half_signal = missing and not missing & ~board.kings and not extra & ~chess.BB_CENTER
        # A new queen may be put down before its pawn is lifted.
        if (half_signal or not missing) and self._context.still < LONG_PAUSE_MS:
            return
        amiss = belief.chance(stories, lambda one: one.objected or (extra and (one.spell or one.extra)))
        if amiss < OBJECT or shown.line.position.is_over:
            return
        attempt = None
        if best.objected and best.objected == best.line.number > shown.line.number and not best.spell:
            attempt = best.line.move
        elif missing.bit_count() == extra.bit_count() == 1:
            attempt = chess.Move(chess.lsb(missing), chess.lsb(extra))
        # Pieces that are being put back pass through positions that would look like other mistakes.
        if not self.mistake or (attempt and extra):
            self.mistake = Mistake(attempt and chess.Move(attempt.from_square, attempt.to_square))


def _visible(story: Story) -> Story:
    """A copy, without the illegal move that does not stand yet and the moves after it."""
    copy = story.after(story.event)
    if story.objected:
        copy.line, copy.objected, copy.owed = story.line.back_to(story.objected - 1), 0, 0
    elif story.event is not Event.MOVE:
        copy.owed = 0
    return copy


def _only_passed(shown: Ply, story: Story) -> bool:
    """Whether the piece of the move that is shown went on at once, so that it is still being made."""
    left = story.switches.lifted[shown.move.to_square]
    return story.line.number == shown.number - 1 and 0 < left - shown.landed < model.SAME_TOUCH_MS


def _wait_for_hidden(story: Story, stories: Sequence[Story], missing: chess.Bitboard) -> Millis:
    """A move that was not felt to land is shown once the reply begins, or once it has stood."""
    line = story.line
    if missing and not missing & line.position.ours:
        return inf
    chance = belief.chance(stories, lambda one: one.line.number == line.number and one.line.move == line.move)
    chance *= 1 - sum(belief.other_last_moves(story).values())
    if missing:
        return GESTURE_MS if chance >= OBJECT else inf
    usual = line.sight is Sight.UNSEEN and line.unseen_captures + line.earlier.unseen > 1
    if chance >= (SHOW_ENDING if line.position.is_over else LIKELY_CAPTURE if usual else SURE):
        return LONG_PAUSE_MS
    return (
        UNANSWERED_MS if belief.chance(stories, lambda one: one.line.number >= line.number) >= OBJECT else inf
    )
