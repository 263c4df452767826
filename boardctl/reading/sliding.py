"""How long to wait before showing a move that was felt to land, in case its piece is only passing."""

from __future__ import annotations

import chess

from boardctl.basics import Millis
from boardctl.reading import model
from boardctl.reading.story import Story

BLIP_MS: Millis = 70  # a magnet in the air can close a switch for this long
SLIDE_STEP_MS: Millis = 200  # a piece that arrives from next door this fast is being dragged
SLIDE_WAIT_MS: Millis = 220
SLOWEST_SLIDE_MS: Millis = 520


def landing_wait(story: Story) -> Millis:
    line = story.line
    hurried = line.landed - line.left < model.SAME_TOUCH_MS and line.pace > model.FAST_PACE_MS
    return _slide_wait(story) or (BLIP_MS if hurried and line.step and not line.step.victim else 0)


def _slide_wait(story: Story) -> Millis:
    """A piece that is being dragged, and could go further, has not landed just because it touched down."""
    line, switches = story.line, story.switches
    step, parent = line.step, line.parent
    assert step and parent
    if step.victim or step.castling or not chess.BB_RAYS[step.origin][step.target]:
        return 0
    stride = (step.target - step.origin) // chess.square_distance(step.origin, step.target)
    behind, beyond = step.target - stride, step.target + stride
    if switches.lifted[behind] < line.left:
        return 0
    pace = min(switches.dropped[step.target] - switches.lifted[behind], SLOWEST_SLIDE_MS)
    if behind != step.origin:
        pace = max(pace, switches.lifted[behind] - switches.dropped[behind])
    elif pace > SLIDE_STEP_MS and switches.lifted[step.target] < line.left:
        return 0
    onward = chess.BB_KING_ATTACKS[step.target] & (1 << beyond if beyond >= 0 else 0)
    if not any(parent.position.board.generate_legal_moves(1 << step.origin, onward)) and not any(
        castling.target == beyond and castling.origin == step.origin
        for castling in parent.position.castlings()
    ):
        return 0
    return SLIDE_WAIT_MS if pace <= SLIDE_STEP_MS else SLOWEST_SLIDE_MS
