"""When to ask the players about a move. Mostly they need only centre its piece."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from boardctl.basics import Millis
from boardctl.reading import belief
from boardctl.reading.ply import Ply, Sight
from boardctl.reading.report import Question
from boardctl.reading.story import Context, Story

SURE = 0.96  # a move that is less likely is a guess
PLAIN = 0.99  # a piece that landed off its switch is asked about if its move is less likely
# A capture with no blink waits for its reply at this chance. The next edge on its square will settle it.
LIKELY_CAPTURE = 0.8
ASK_VANISHED = 0.2  # ask once it is this likely that a piece which seems to be in a hand has moved
KEEP_ASKING = 0.6  # under this chance of a move, the piece is in the end taken to have fallen off
ASKED_PLIES = 4  # a question is dropped once play has gone on for so many
# A hand may be on its way, so doubt counts this many times over once it has been asked about.
_OPEN_WEIGHT = 4

# How long a piece seems to be in a hand before it is asked about.
ASK_MS: Millis = 1500
LONG_PAUSE_MS: Millis = 3000  # on a board that has missed nothing yet, if a partner is waiting
PATIENCE_MS: Millis = 7000  # on such a board, if no partner is waiting


def is_guess(line: Ply, number: int, others: belief.Readings) -> bool:
    """Whether the move of that ply is too unsure to go unmarked.

    A piece that landed off centre needs a higher chance than one on a switch that keeps missing.
    """
    doubt = sum(others.values())
    if doubt <= 1 - PLAIN:
        return False
    ply = line.back_to(number)
    return doubt > 1 - SURE or (ply.sight is Sight.UNFELT and line.missed.count(ply.move.to_square) < 2)


def question(
    stories: Sequence[Story],
    shown: Story,
    readings: dict[int, belief.Readings],
    asked: Question | None,
    context: Context,
) -> Question | None:
    """What to ask now, if anything. The open question, `asked`, stays while hands are at work."""
    line, moved_since = shown.line, 0
    if not (context.still or asked):
        return None
    if shown.missing and (vanished := _about_vanished(stories, line, context)):
        return vanished
    for ply in line.since(line.number - ASKED_PLIES - 1)[::-1]:
        if not ply.step or ply.sight is Sight.INFERRED:
            break  # the pieces of moves that nobody saw are named instead
        others, enough = readings.get(ply.number, {}), SURE if ply.sight is Sight.SEEN else PLAIN
        if ply.sight is Sight.UNSEEN and not context.expected.guided:
            enough = LIKELY_CAPTURE if ply is line else SURE
        is_open = asked is not None and asked.ply == ply.number
        doubt = sum(others.values()) * (_OPEN_WEIGHT if is_open else 1)
        if (is_open or (context.still and not shown.wrong)) and not ply.step.illegal and doubt > 1 - enough:
            found = Question(ply.number, (ply.move, *belief.likeliest(others)), moved_since)
            several = len(found.candidates) > 1
            # If a candidate was also played later, the players could not tell which one is meant.
            nameable = several and not any(one.move in found.candidates for one in line.since(ply.number))
            if (found.centring_may_help and (several or ply.hidden)) or (nameable and doubt > 1 - SURE):
                # With nothing marked as gone, the players are asked only to centre the piece.
                return found if nameable else replace(found, gone=0)
        moved_since |= ply.step.squares
    return None


def _about_vanished(stories: Sequence[Story], line: Ply, context: Context) -> Question | None:
    partner, still = context.expected.guided, context.still
    if still < (ASK_MS if line.has_missed else LONG_PAUSE_MS if partner else PATIENCE_MS):
        return None
    moves = belief.next_moves(stories, line)
    moved = sum(moves.values())
    if moved < (ASK_VANISHED if still <= PATIENCE_MS else KEEP_ASKING):
        return None
    likeliest = belief.likeliest(moves)
    enough = LIKELY_CAPTURE if line.position.board.is_capture(likeliest[0]) else PLAIN
    # Leave a nearly certain move for the reply to confirm, unless none comes or a partner is waiting.
    left = moves[likeliest[0]] >= enough * moved and not partner and still <= LONG_PAUSE_MS
    return None if left else Question(line.number + 1, likeliest)
