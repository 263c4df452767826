"""Which sleeping rivals play bears on. Waking one is dear, so each rule picks as few as it can."""

from __future__ import annotations

from collections.abc import Iterator

import chess

from boardctl.reading import rivals
from boardctl.reading.story import Context, Rival, Story
from boardctl.reading.switches import Edge
from boardctl.rules.squares import each

_TWO_ON_A_FILE = chess.BB_A1 | chess.BB_A2


def by_edges(story: Story, edges: list[Edge], context: Context) -> Iterator[Story | None]:
    """Those that differ on an edge's square.

    A touch of the piece that was asked about also counts against those in which another piece moved.
    """
    touched = 0
    for edge in edges:
        touched |= 1 << story.switches.squares[edge.square]
    asked = context.asked_about(story.line)
    plies = 1 << context.asked.ply if context.asked and asked is not None and touched >> asked & 1 else 0
    return rivals.wake(
        story, lambda rival: rival.squares & touched or (rival.squares and rival.numbers & plies)
    )


def by_landing(story: Story, targets: chess.Bitboard, *, explained: bool) -> Iterator[Story | None]:
    """Those in which an unfelt piece may have made the landing, or a lifted one that may not in `story`."""
    if story.missing & story.line.position.ours:
        no_move_fits = story.plain and story.extra and not explained
        return rivals.wake(story, lambda _: True, copies=True) if no_move_fits else iter(())
    origins = 0
    for at in each(targets):
        origins |= chess.BB_KNIGHT_ATTACKS[at] | chess.BB_DIAG_ATTACKS[at][0]
        origins |= chess.BB_RANK_ATTACKS[at][0] | chess.BB_FILE_ATTACKS[at][0]
    origins &= ~story.unfelt
    return rivals.wake(
        story, lambda one: one.unfelt & origins and _unfelt_movers(one, story) & origins, copies=True
    )


def by_mismatch(story: Story, *, every: bool) -> Iterator[Story | None]:
    """Those that differ where a move may be under way, or have an unfelt piece to make it."""
    position = story.line.position
    reply_begun = story.missing & position.theirs
    squares = chess.BB_ALL if every else story.wrong | (story.unfelt & position.ours if reply_begun else 0)
    for origin in each(story.missing & position.ours):
        squares |= position.reach(origin) | position.board.attacks_mask(origin)
        if position.board.pawns >> origin & 1:  # its way may be free in a rival
            squares |= _TWO_ON_A_FILE << origin + 8 if position.board.turn else _TWO_ON_A_FILE << origin >> 16
    return rivals.wake(
        story,
        lambda rival: rival.squares & squares or (reply_begun and _unfelt_movers(rival, story)),
        copies=True,
    )


def _unfelt_movers(rival: Rival, host: Story) -> chess.Bitboard:
    """The unfelt pieces that the side to move has in the rival, and not in the host."""
    ours = rival.line.position.board.occupied_co[host.line.position.board.turn]
    return rival.unfelt & ~host.unfelt & ours
