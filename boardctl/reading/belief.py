"""The chances that follow from the costs of the stories."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import compress
from math import exp, prod

import chess

from boardctl.reading import model
from boardctl.reading.ply import Ply, Sight
from boardctl.reading.position import Step
from boardctl.reading.rivals import MOST_LAG, changes
from boardctl.reading.story import Story

Readings = dict[chess.Move | None, float]  # one ply's other moves and their chances; None for no legal one
_MOST_NAMED = 6
_OPENING_PLIES = 16  # by then play has usually shown which pieces there are


def chance(stories: Sequence[Story], holds: Callable[[Story], object]) -> float:
    """The chance that `holds` is true of what really happened."""
    weights = _weights(stories)
    return sum(compress(weights, map(holds, stories))) / sum(weights)


def _weights(stories: Sequence[Story]) -> list[float]:
    return [exp(stories[0].rank - story.rank) * _mass(story) for story in stories]


def _mass(story: Story) -> float:
    """The weight of a story together with its rivals, as a multiple of its own weight."""
    if not story.rivals:
        return 1
    by_ply: dict[int, float] = {}
    trust = model.trust(story.line.misses)
    for rival in story.rivals:
        number = rival.changes[0].number
        by_ply[number] = by_ply.get(number, 1) + exp(-rival.lag * trust)
    return prod(by_ply.values())


def likeliest(readings: Readings) -> tuple[chess.Move, ...]:
    """The moves worth naming, in order."""
    ranked = sorted(readings, key=readings.__getitem__, reverse=True)
    named = [move for move in ranked if move and readings[move] > 0.02 * readings[ranked[0]]]
    return tuple(named[:_MOST_NAMED])


def next_moves(stories: Sequence[Story], line: Ply) -> Readings:
    """The moves that may have been made after `line` and not felt to land."""
    found: Readings = defaultdict(float)
    weights = _weights(stories)
    total = sum(weights)
    for story, weight in zip(stories, weights, strict=True):
        if story.line.number == line.number + 1 and not (story.wrong or story.objected or story.spell):
            others = other_last_moves(story)
            for move, share in (*others.items(), (story.line.move, 1 - sum(others.values()))):
                if move and line.position.board.is_legal(move):
                    found[move] += weight / total * share
    return found


def other_readings(stories: Sequence[Story], shown: Story) -> dict[int, Readings]:
    """For each ply of `shown` that may have been something else, what else, and with what chance."""
    found: dict[int, Readings] = defaultdict(lambda: defaultdict(float))
    line, total, mass = shown.line, 1.0, 0.0
    if _ended_unwatched(line):
        found[line.number][None], total = model.LONGER_LINE, total + model.LONGER_LINE
    for story in stories:
        if story is shown or story.rank > shown.rank + MOST_LAG or not _fits_as_well(story, shown):
            continue
        mass = mass or _mass(shown)
        weight, other = exp(min(MOST_LAG, shown.rank - story.rank)) * _mass(story) / mass, story.line
        if abs(other.number - line.number) > 1 and other.position.key == line.position.key:
            weight *= exp(-model.SAME_POSITION)
        total += weight
        if other.start.board.turn != line.start.board.turn:
            found[1][None] += weight  # its moves are the other side's, so none can stand in for one of these
            continue
        if other.key == line.key:
            if other.start.occupied != line.start.occupied and line.number > _OPENING_PLIES:
                found[1][None] += weight  # the piece may have been left out as odds, or unfelt from the start
            continue
        if other.number == line.number:
            plies = changes(other, line)
        else:
            # Later plies are numbered differently, so only the first that differs can be named.
            first = other.shared_with(line) + 1
            if first > other.number:
                found[first][None] += weight
                continue
            plies = (other.back_to(first),)
        if other.position.key != line.position.key or any(ply.sight is not Sight.INFERRED for ply in plies):
            for ply in plies:
                found[ply.number][None if ply.illegal else ply.move] += weight
    for readings in found.values():
        for move in readings:
            readings[move] /= total
    for number, readings in _asleep(shown).items():
        if awake := found.get(number):
            share = 1 - sum(awake.values())
            for move, weight in readings.items():
                awake[move] += weight * share
        else:
            found[number] = readings
    return found


def other_last_moves(story: Story) -> Readings:
    """What else the story's last move may have been, by its rivals alone."""
    return _asleep(story, story.line.number).get(story.line.number, {})


def _asleep(story: Story, since: int = 0) -> dict[int, Readings]:
    """The other readings that the story's rivals give, from that ply on, as shares of its own chance.

    Rivals that change the same ply exclude each other, and those of different plies do not.
    """
    odds: dict[int, list[tuple[Step, float]]] = defaultdict(list)
    trust = model.trust(story.line.misses)
    for rival in story.rivals:
        for ply in rival.changes:
            if ply.number >= since and ply.step:
                odds[ply.number].append((ply.step, exp(-rival.lag * trust)))
    found: dict[int, Readings] = {}
    for number, steps in odds.items():
        readings, total = found.setdefault(number, {}), 1 + sum([weight for _, weight in steps])
        for step, weight in steps:
            move = None if step.illegal else step.move
            readings[move] = readings.get(move, 0) + weight / total
    return found


def _ended_unwatched(line: Ply) -> bool:
    """Whether the game ended after a long run of moves that nobody saw, which no later move can bear out."""
    plies = line.since(line.number - model.SURE_PLIES - 1) if line.sight is Sight.INFERRED else []
    return sum(ply.sight is Sight.INFERRED for ply in plies) > model.SURE_PLIES and line.position.is_over


def _fits_as_well(story: Story, shown: Story) -> bool:
    """A story with a piece still on its way is no other reading of a move that has landed."""
    return (
        not story.spell
        and story.switches is shown.switches
        and not story.extra & ~shown.wrong
        and story.wrong.bit_count()
        <= shown.wrong.bit_count() + (shown.line.hidden or shown.line.sight is Sight.INFERRED)
    )
