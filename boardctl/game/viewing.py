"""The part of the view that follows from the arbiter, the scoresheet and the reader's report."""

from __future__ import annotations

import chess

from boardctl.game.arbiter import Arbiter
from boardctl.game.record import GameRecord
from boardctl.game.scoresheet import Scoresheet
from boardctl.game.view import Phase, View
from boardctl.reading.report import Report
from boardctl.rules import laws


def view_of(
    arbiter: Arbiter,
    sheet: Scoresheet,
    wood: GameRecord,
    report: Report,
    phase: Phase,
    cue: chess.Move | None,
) -> View:
    board, clock, playing = arbiter.moves.board.copy(stack=1), arbiter.clock, phase is Phase.PLAYING
    record, first = sheet.shown(wood)
    partner_to_move = board.turn in wood.guided and (playing or phase is Phase.READY)
    stopped = bool(clock and record.moves and clock.running is None and not arbiter.ending)
    promoted = bool(record.moves and record.moves[-1].promotion) and not report.arranging
    return View(
        phase,
        record,
        board,
        tuple(arbiter.moves.sans),
        report,
        clock=clock,
        paused=stopped and not partner_to_move and not first,
        promoting=promoted and (not board.turn) not in wood.guided and not arbiter.decided,
        claim=laws.open_claim(arbiter.moves.board) if playing else None,
        claim_moves=arbiter.moves.claim_moves() if playing else (),
        claiming=arbiter.draws.claiming and not arbiter.ending,
        draw_offer=None if arbiter.ending else arbiter.draws.offered_by,
        flag_in_doubt=arbiter.flag_in_doubt,
        cue=cue if partner_to_move else None,
        awaiting_partner=partner_to_move and not cue and not report.question,
        decided=arbiter.decided,
        first_ending=first,
        result_in_doubt=bool(first and arbiter.ending and not sheet.answered),
        may_turn=not first and not (arbiter.decided and report.moves != arbiter.moves.timed),
    )
