"""Pieces that are handled with no regard for the rules.

No search could list all the ways to spill, tidy or play about. So a rearranging story expects nothing of any
square, pays about the same for every edge, and wins once play explains the edges worse than that. It can end
here in a new set-up or a signalled result. `going_back.py` has the return to an earlier position.
"""

from __future__ import annotations

from collections.abc import Iterator

import chess

from boardctl.basics import Millis
from boardctl.reading import model
from boardctl.reading.events import Event
from boardctl.reading.ply import Ply
from boardctl.reading.story import Context, Spell, Story
from boardctl.reading.switches import DEBOUNCE_MS, KNOCK_MS, Edge
from boardctl.rules.squares import OPENING, Orientation, each

_RESULTS = {chess.BB_E4 | chess.BB_D5: "1-0", chess.BB_D4 | chess.BB_E5: "0-1"}
_OPENINGS = OPENING, Orientation(sideways=True).wired(OPENING)
_REAL_START_PLIES = 3  # so many legal ones seldom come by chance
_CLEARING_LIFTS = 3  # in a row; then pieces are being taken off, whether or not there was a game
_RECENT_PLIES = 10
_DIAGRAM_PLIES = 32  # one for each piece
_DIAGRAM_SQUARES = 4  # with fewer touched, slow hands are far more often playing


def begun(story: Story, at: Millis) -> Story:
    """The story in which rearranging begins with the next edge."""
    line, board = story.line, story.line.position.board
    if not line.number and _is_usual(line):
        cost = model.REARRANGE_BEFORE_PLAY
    elif story.objected or (board.is_check() and line.position.is_over):
        at_once = at - line.landed < model.SETTLING_MS and not story.objected
        cost = model.REARRANGE_AFTER_END + model.REARRANGE_AT_ONCE * at_once
    elif line.number and at - line.landed > max(model.STOPPED_MS, 2.5 * line.pace):
        cost = model.REARRANGE_AFTER_PAUSE
    else:
        cost = model.REARRANGE_IN_FAST_PLAY if line.pace < model.FAST_PACE_MS else model.REARRANGE
        if at - max(line.landed, story.went_back) < model.SETTLING_MS < line.pace:
            cost += model.REARRANGE_AT_ONCE
    new = story.after(Event.REARRANGE, cost + (story.rank - story.paid if story.wrong else 0))
    emptied = filled = 0
    for ply in line.since(line.number - _RECENT_PLIES):
        if ply.step:
            emptied, filled = emptied | ply.step.vacates | ply.step.victim, filled | ply.step.fills
    new.spell, new.touches, new.owed = Spell(at, (emptied, filled), opened=story.missing), (), 0
    return new


def feel(story: Story, edge: Edge) -> None:
    spell = story.spell
    assert spell
    if edge.faint:
        story.cost += model.BLIP
        return
    switches = story.switches
    square = switches.squares[edge.square]
    bit = 1 << square
    if story.event is Event.SIGNAL and edge.at - spell.last_edge >= model.SAME_TOUCH_MS:
        story.cost -= model.GO_BACK  # a signal that stood has ended one spell, and this is the next
    story.event = Event.REARRANGE
    story.unfelt, story.spare, story.stuck = story.unfelt & ~bit, story.spare & ~bit, story.stuck & ~bit
    cost, signalling = _edge_cost(story, spell, edge, bit), _signalling_cost(story, spell, edge, bit)
    saved = 0 if signalling is None else cost - signalling
    story.cost += cost - saved
    if story.rivals:
        story.rivals = tuple([one._replace(squares=0) if one.squares & bit else one for one in story.rivals])
    story.spell = Spell(
        edge.at,
        spell.recent,
        spell.awaited,
        spell.stale & ~bit,
        spell.restored | spell.opened & bit,
        spell.opened | bit,
        spell.signal,
        spell.saved + saved,
        0 if edge.closed else spell.lifts + 1,
    )


def _edge_cost(story: Story, spell: Spell, edge: Edge, bit: chess.Bitboard) -> float:
    line, pause = story.line, edge.at - spell.last_edge
    if spell.opened and pause < DEBOUNCE_MS:
        return model.GLITCH
    again = _is_again(story, spell, bit)
    if again and pause < model.SAME_TOUCH_MS:
        return model.GLITCH if bit & spell.restored else model.BLIP
    if spell.opened and pause < KNOCK_MS and not edge.closed:
        cost = model.KNOCKED
    elif again or bit & spell.restored:
        cost = model.UNDONE if again and edge.closed else model.AWAY
    elif edge.closed and bit & line.position.occupied:
        cost = model.RESTORING
    elif bit & spell.recent[not edge.closed]:
        cost = model.BACKWARD
    elif edge.closed and bit & OPENING:
        cost = model.HOMEWARD
    elif not edge.closed and not bit & OPENING:
        cost = model.CLEARING
    elif (line.number or not _is_usual(line)) and (edge.closed or spell.lifts < _CLEARING_LIFTS):
        cost = model.AWAY
    else:
        slow = model.READING_DIAGRAM if spell.opened.bit_count() >= _DIAGRAM_SQUARES else 1
        return model.AWAY_BEFORE_PLAY + model.pausing(pause) * slow
    return cost + model.pausing(pause)


def _signalling_cost(story: Story, spell: Spell, edge: Edge, bit: chess.Bitboard) -> float | None:
    """What the edge costs as a part of carrying the kings to the centre. None if it is no such part."""
    position, opened, pause = story.line.position, spell.opened | bit, edge.at - spell.last_edge
    kings = position.board.kings
    if not opened & kings or opened & position.occupied & ~kings or (spell.opened and pause < DEBOUNCE_MS):
        return None
    again = _is_again(story, spell, bit)
    if again and not edge.closed and pause < 2 * model.SAME_TOUCH_MS:
        return -model.KING_ON_THE_WAY * (not bit & chess.BB_CENTER)  # it is being dragged
    fits = bit & (chess.BB_CENTER | ~kings if edge.closed else kings)
    if not fits or (again and pause < model.SAME_TOUCH_MS):
        return None
    astray = edge.closed and not bit & chess.BB_CENTER
    return model.SIGNALLING + model.KING_ON_THE_WAY * astray + model.pausing(pause)


def _is_again(story: Story, spell: Spell, bit: chess.Bitboard) -> bool:
    """Whether the edge before this one was on the same square."""
    return bool(spell.opened & bit) and story.switches.changed_at(spell.opened ^ bit) < spell.last_edge


def _is_usual(line: Ply) -> bool:
    """Whether the game began from the opening position, perhaps with odds."""
    return not line.start.occupied & ~OPENING and line.start.occupied.bit_count() > 24


def keeps_no_game(best: Story, *, near: bool) -> bool:
    """Whether the story with no move stays in the beam. `near` says whether its cost alone would keep it.

    It is given longer while the best story's moves may be only the first pieces of a diagram. It ends once
    that story's game is being cleared away, so that a short game is not lost.
    """
    line = best.line
    if line.number and best.spell and best.spell.lifts >= _CLEARING_LIFTS:
        return False
    if near or line.number < _REAL_START_PLIES:
        return True
    first_plies = line.back_to(_REAL_START_PLIES).backwards() if line.number <= _DIAGRAM_PLIES else ()
    return any(ply.illegal for ply in first_plies)


def set_up(story: Story, context: Context) -> Iterator[Story]:
    if story.line.number and story.switches.closed in _OPENINGS and story.event is not Event.SET_UP:
        yield story.after(Event.SET_UP, model.SET_UP)


def signalled(story: Story, context: Context) -> Iterator[Story]:
    """Both kings stand in the centre. A piece that was in their way has been taken off, or pushed aside."""
    spell, switches, position = story.spell, story.switches, story.line.position
    assert spell
    kings, blind = position.board.kings, story.unfelt | story.spare | switches.ignored
    if not kings & story.missing or kings & ~chess.BB_CENTER & ~story.missing & ~blind or spell.awaited:
        return
    others = position.occupied & ~kings
    spots = chess.BB_CENTER & switches.closed & ~story.spare & ~(others & ~spell.opened)
    evicted = spots & others | story.missing & others & chess.BB_CENTER
    elsewhere = story.wrong & ~kings & ~chess.BB_CENTER
    if spots.bit_count() != 2 or elsewhere.bit_count() > evicted.bit_count() or story.event is Event.SIGNAL:
        return
    if evicted and context.still < model.KING_FOLLOWS_MS:
        return
    first = min(switches.dropped[square] for square in each(spots))
    late = not kings & spots and switches.changed_at(kings) - first > model.KING_FOLLOWS_MS
    new = story.after(
        Event.SIGNAL, model.SIGNAL + model.LATE_KING * late - model.EVICTED * evicted.bit_count()
    )
    new.spell = spell._replace(signal=_RESULTS.get(spots, "1/2-1/2"))
    yield new
