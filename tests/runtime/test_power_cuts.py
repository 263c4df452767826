"""SIGKILL at random moments in play. BOARDCTL_KILLS=200 runs the long form; add -s to see the figures."""

import contextlib
import http.client
import os
import random
import threading
import time
from dataclasses import dataclass, field

import chess

from boardctl.archive.store import Store
from boardctl.mock.demo import OPERA_GAME
from boardctl.mock.table import touches_for
from tests.process import RunningBoard

KILLS = int(os.environ.get("BOARDCTL_KILLS", 5))
DURABLE_S = 0.25
MOST_GAINED_MS = 5000
STEP_S = 0.22
GAME = [move.uci() for move in OPERA_GAME.moves]
GONE = (OSError, http.client.HTTPException)


@dataclass
class Witness:
    """What a person at the table saw before the lights went out."""

    shown_at: dict = field(default_factory=dict)  # by ply
    state: dict = field(default_factory=dict)
    seen_at: float = 0

    def watch(self, board, seconds):
        until = time.monotonic() + seconds
        while time.monotonic() < until:
            self.state, self.seen_at = board.state(), time.monotonic()
            self.shown_at.setdefault(len(self.state["moves"]), self.seen_at)
            time.sleep(0.01)


def follow_the_lights(board):
    def may_play(state):
        return state["in_step"] or state["question"]  # the next move settles a question

    state = board.until(lambda state: may_play(state) or state["missing"] or state["extra"])
    for names, occupied in (state["extra"], False), (state["missing"], True):
        for name in names:
            board.set_square(chess.parse_square(name), occupied)
    return board.until(may_play)


def play_on(board, witness, think):
    """To the end of the game."""
    state = follow_the_lights(board)
    position = chess.Board(state["fen"])
    for ply in range(len(state["moves"]), len(GAME)):
        witness.watch(board, think())
        for square, occupied in touches_for(position, OPERA_GAME.moves[ply]):
            board.set_square(square, occupied)
            witness.watch(board, STEP_S)
        position.push(OPERA_GAME.moves[ply])


def play_until_killed(board, rng):
    witness, killed_at = Witness(), []

    def kill():
        killed_at.append(time.monotonic())
        board.process.kill()

    # One long think in five, so that a clock that was saved only with the moves would gain too much.
    long_think = rng.random() < 0.2
    witness.watch(board, 0.01)
    timer = threading.Timer(rng.uniform(7, 8) if long_think else rng.uniform(0.5, 4), kill)
    timer.start()
    thinks = iter([0, 10] if long_think else [])
    with contextlib.suppress(*GONE):
        play_on(board, witness, lambda: next(thinks, 0))
        witness.watch(board, 10)
    timer.join()
    return witness, killed_at[0]


def gain(witness, killed_at, clock):
    """The most that either clock has more than it had at the kill."""
    seen = witness.state["clock"]
    ran = {seen["running"]: (killed_at - witness.seen_at) * 1000}
    return max(clock[f"{side}_ms"] - seen[f"{side}_ms"] + ran.get(side, 0) for side in chess.COLOR_NAMES)


def test_no_shown_move_is_lost_and_no_clock_gains_much(tmp_path):
    rng, gains, games = random.Random(1), [0], 1
    witness = killed_at = None
    for kill in range(KILLS + 1):
        with RunningBoard(tmp_path, "--clock", "30") as board:
            if witness:
                durable = max(
                    [0, *(ply for ply, at in witness.shown_at.items() if at <= killed_at - DURABLE_S)]
                )
                stored = Store(tmp_path).by_key(witness.state["key"])
                kept = [move.uci() for move in stored.record.moves] if stored else []
                assert kept == GAME[: len(kept)]
                assert len(kept) >= durable, f"kill {kill}"
                state = board.state()
                if kept == GAME:
                    games += 1
                elif len(state["moves"]) > len(kept) or (kept and len(kept) - 1 in stored.record.inferred):
                    # A move that landed just before the kill is caught up, which starts the clock.
                    assert state["moves"] == GAME[: len(state["moves"])]
                elif kept:
                    assert (state["moves"], state["clock"]["running"]) == (kept, None)
                    gains.append(gain(witness, killed_at, state["clock"]))
            if kill < KILLS:
                witness, killed_at = play_until_killed(board, rng)
            else:
                play_on(board, Witness(), lambda: 0)
                board.until(lambda state: state["result"] == "1-0")
                board.stop()
    print(f"\n{KILLS} kills over {games} games: no move lost; a clock gained {max(gains):.0f} ms at most")
    assert len(gains) > 1
    assert max(gains) <= MOST_GAINED_MS
    assert [game.record.moves for game in Store(tmp_path).all()] == [OPERA_GAME.moves] * games
