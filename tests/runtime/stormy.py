"""Random games under random hardware faults, in simulated time."""

from dataclasses import replace
from functools import partial

import chess

from boardctl.devices.scanner import REST_PERIOD_MS
from boardctl.game.commands import Answer, NewGame
from boardctl.mock.faults import MockFault
from boardctl.mock.hands import STYLES, perform

HANDS = STYLES["club"]
OUTPUTS = [MockFault.DISPLAY_GONE, MockFault.LEDS_UNPLUGGED, MockFault.LEDS_REBOOT, MockFault.LEDS_NOISE]
SWITCHES = [fault for fault in MockFault if fault not in OUTPUTS]
FAULT_GAP_MS = 2000, 25_000
NOTICED_MS = 1000  # how long players go on before they see that the board has stopped


def random_game(rng, plies):
    board = chess.Board()
    while len(board.move_stack) < plies and not board.is_game_over():
        board.push(rng.choice(list(board.legal_moves)))
    return tuple(board.move_stack)


def play_through_faults(rig, moves, rng):
    """Returns the last view, how many faults struck, and how many questions were answered.

    A fault strikes at any moment, in mid-move too. If the switches stay lost, the players finish the move in
    hand and wait. They answer the board's questions, and put nothing else right.
    """
    performance = perform(chess.Board(), moves, HANDS, rng.random())
    touches, promotions = list(performance.touches), list(performance.promotions)
    began, at, struck, end = rig.now, 0, 0, performance.end
    landings = list(performance.landed)
    while (at := at + rng.uniform(*FAULT_GAP_MS)) < landings[-1]:
        fault, chip = rng.choice(rig.board.faults), rng.randrange(4)
        lasts = rng.choice([0, rng.uniform(1, 100), rng.uniform(100, NOTICED_MS), rng.uniform(1000, 20_000)])
        rig.hardware.at(began + at, partial(rig.board.inject, fault, chip, once=not lasts))
        rig.hardware.at(began + at + lasts, partial(rig.board.clear, fault, chip))
        struck += 1
        if fault in SWITCHES:
            lull = next(landed for landed in landings if landed > at - REST_PERIOD_MS) + HANDS.think[0] / 2
            wait = max(0, at + lasts + NOTICED_MS - lull)
            touches = [(ms + wait * (ms > lull), *rest) for ms, *rest in touches]
            # The display offers the choice of piece only once it has read the promotion.
            offered = at + lasts + NOTICED_MS / 2
            promotions = [
                (max(ms, offered) if at <= ms <= lull else ms + wait * (ms > lull), piece)
                for ms, piece in promotions
            ]
            landings = [ms + wait * (ms > lull) for ms in landings]
            end += wait
        at += lasts
    answered = []

    def answer():
        question = rig.view.reading.question
        if (
            question
            and question not in answered
            and rig.view.record.moves[: question.ply - 1] == moves[: question.ply - 1]
        ):
            for move in set(moves[question.ply - 1 : question.ply]) & set(question.candidates):
                answered.append(question)
                rig.hardware.at(rig.now + NOTICED_MS, partial(rig.app.send, Answer(move)))

    rig.on_turn = answer
    rig.perform(replace(performance, touches=tuple(touches), promotions=tuple(promotions), end=max(end, at)))
    view, rig.on_turn = rig.view, lambda: None
    rig.send(NewGame())
    rig.set_up()
    return view, struck, len(answered)
