"""How a game that a server keeps is put on the board."""

from __future__ import annotations

from dataclasses import replace

import chess

from boardctl.basics import UserError
from boardctl.game.commands import NewGame
from boardctl.game.record import GameRecord
from boardctl.game.settings import Settings
from boardctl.game.start import Start, plan
from boardctl.rules.timecontrol import parse_control


def plan_joining(
    record: GameRecord, settings: Settings, last: GameRecord, standing: chess.Board | None
) -> Start:
    """The player sits where White does by the settings. `standing` is what the `last` game has left."""
    if not record.link or len(record.guided) != 1:
        raise UserError("A joined game needs a link, and an opponent for one side")
    if record.control:
        parse_control(record.control)
    turned = (chess.WHITE in record.guided) != (settings.white_side == "far")
    wish = NewGame(record.fen, record.chess960, record.moves, record.partner)
    facing = replace(settings, white_side="far" if turned else "near")
    known = None if last.mirrored else standing
    start = plan(record.key, wish, facing, turned=last.turned, sideways=last.sideways, standing=known)
    return replace(start, record=replace(record, turned=turned, sideways=last.sideways, broken=last.broken))
