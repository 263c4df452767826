"""What reading a move costs beside listing its position's legal moves, and what sampling costs in accuracy.

    python -m tests.benchmarks.bench_reading [GAMES.pgn]

The hands and the chips are simulated. Without a file the games are invented.
"""

import argparse
import bisect
import gc
import itertools
import random
import sys
import tempfile
import time
from pathlib import Path

import chess

from boardctl.basics import UserError
from boardctl.game.commands import NewGame
from boardctl.game.replay import Replay, replay
from boardctl.game.table import Table
from boardctl.game.trace import HEADER, parse_trace, scan_lines
from boardctl.mock.hands import STYLES, perform
from boardctl.mock.hands_score import Score, invent_game, read_back
from boardctl.mock.rig import Rig
from boardctl.pgn.parse import Problem, read_games
from boardctl.reading.reader import Reader
from boardctl.reading.report import Expectation
from boardctl.rules.squares import seats
from tests.simulation.departures import DEPARTURES, DepartingGame

GAMES = 100
SAMPLED_GAMES = 40
ROUNDS = 3  # each move counts at its fastest, since other work on the machine only ever adds time
MOST_LISTINGS = 25
MOST_IN_A_TURN = 400
DEPARTING_GAMES = 20
FIDDLINGS = 60
MOST_GROWTH = 1.5
AS_IN_PLAY = Expectation(illegal_may_stand=True, odds=True)
EARLY, LATE, WINDOW = 30, 300, 20


def reading_costs(start, moves, seed):
    """CPU seconds for each move: every scan and timer since the last one, and a report after each."""
    performance = perform(start, moves, STYLES["club"], seed)
    inputs = sorted([*performance.touches, *performance.promotions, (performance.end,)], key=lambda x: x[0])
    fastest = [float("inf")] * len(moves)
    for _ in range(ROUNDS):
        costs, switches = [0.0] * len(moves), performance.switches
        reader = Reader(start, (), switches, 0, orientations=seats(None), expected=AS_IN_PLAY)
        for now, *what in inputs:
            began = time.thread_time()
            while (wake := reader.wake) is not None and wake <= now:
                reader.tick(wake)
                report = reader.report
            if len(what) == 2:
                switches = switches & ~(1 << what[0]) | what[1] << what[0]
                reader.scan(now, switches)
            elif what:
                reader.promote(now, what[0])
            report = reader.report
            spent = time.thread_time() - began
            costs[min(bisect.bisect(performance.landed, now), len(moves) - 1)] += spent
        if [timed.move for timed in report.moves] != list(moves):
            raise UserError(f"game {seed} was misread, so its cost means nothing")
        fastest = list(map(min, fastest, costs))
    return fastest


def listing_costs(start, moves):
    board, costs = start.copy(), []
    for move in moves:
        tries = []
        for _ in range(ROUNDS):
            began = time.thread_time()
            list(board.legal_moves)
            tries.append(time.thread_time() - began)
        costs.append(min(tries))
        board.push(move)
    return costs


def long_game(seed):
    """Much the same positions stand around both plies, so that only the length of the game differs."""
    rng = random.Random(seed)
    while True:
        board = chess.Board()
        for move in invent_game(board, EARLY - WINDOW // 2, rng.random()):
            board.push(move)
        outward = []
        for _ in range(WINDOW // 2):
            quiet = [m for m in board.legal_moves if not (board.is_irreversible(m) or board.gives_check(m))]
            outward.append(rng.choice(quiet) if quiet else chess.Move.null())
            board.push(outward[-1])
        rounds = [outward[n : n + 2] for n in range(0, len(outward), 2)]
        homeward = [chess.Move(m.to_square, m.from_square) for pair in reversed(rounds) for m in pair]
        moves, to_and_fro = board.move_stack, 5 * (homeward + outward)
        for file in rng.sample("abcdefgh", 3):  # pawn moves keep the game from being drawn
            moves += [*to_and_fro, *map(chess.Move.from_uci, (f"{file}2{file}3", f"{file}7{file}6"))]
        board = chess.Board()
        if all(board.is_legal(move) and board.push(move) is None for move in moves):
            return moves


def sampling_scores(games):
    """Blitz as the hands made it, and as the real scanner saw it on the mock chips."""
    unsampled, sampled = Score(), Score()
    for seed, (start, moves) in enumerate(games):
        performance = perform(start, moves, STYLES["blitz"], seed)
        unsampled.add(list(moves), performance, read_back(start, performance))
        with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
            rig.send(NewGame(start.fen(), start.chess960))
            rig.set_up()
            rig.perform(performance)
            sampled.add(list(moves), performance, Replay([rig.view.record], rig.view.reading.in_step, []))
    return unsampled, sampled


def fiddling(seed):
    """A small child at the board: pieces are picked up and put down anywhere."""
    rng, switches, now = random.Random(seed), chess.Board().occupied, 0
    lines = [HEADER, *scan_lines(0, None, switches)]
    for _ in range(250):
        now += rng.choice([3, 30, 300, 1000, 3000])
        lifts = switches.bit_count() >= rng.randint(30, 32)
        before, squares = switches, chess.SquareSet(switches) if lifts else ~chess.SquareSet(switches)
        switches ^= 1 << rng.choice(list(squares))
        lines += scan_lines(now, before, switches)
    return "\n".join([*lines, ""])


def longest_turn(text):
    """CPU seconds for the costliest input or timer, with the view after it, each at its fastest."""
    trace, rounds = parse_trace(text, "benchmark"), []
    for _ in range(2):
        table = Table(trace.steps[0][0], trace.settings, trace.start, map(str, itertools.count(2)))
        costs = []
        for now, step in trace.steps:
            while (wake := table.wake) is not None and wake <= now:
                costs.append(timed(table, table.advance, wake))
            if step is not None:
                costs.append(timed(table, table.scan if isinstance(step, int) else table.handle, now, step))
        rounds.append(costs)
        gc.collect()  # so that the collector's pauses fall elsewhere in the next round
    return max(map(min, *rounds))


def timed(table, action, *arguments):
    began = time.thread_time()
    action(*arguments)
    assert table.view
    return time.thread_time() - began


def departures(listing):
    """Prints how each departure is read. Returns the longest turn, in listings."""
    longest = max(longest_turn(fiddling(seed)) for seed in range(FIDDLINGS)) / listing
    print(f"random fiddling: the longest turn costs {longest:.0f} listings")
    for name in DEPARTURES:
        games = [DepartingGame(name, STYLES["club"], seed) for seed in range(DEPARTING_GAMES)]
        reads = [(game, replay(parse_trace(game.trace, name))) for game in games]
        right = [list(map(game.is_recorded, read.games)) == [True] for game, read in reads if read.in_step]
        turn = max(longest_turn(game.trace) for game in games) / listing
        print(f"{name}: {sum(right)} of {len(games)} exact, {right.count(False)} silent; turn {turn:.0f}")
        longest = max(longest, turn)
    print(f"the longest turn costs {longest:.0f} listings (target: at most {MOST_IN_A_TURN})")
    return longest


def games_in(path):
    with path.open("rb") as file:
        records = (found.record for found in read_games(file) if not isinstance(found, Problem))
        return [(one.start(), one.moves) for one in itertools.islice(records, GAMES) if one.moves]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", nargs="?", type=Path)
    pgn = parser.parse_args().pgn
    start = chess.Board()
    games = games_in(pgn) if pgn else [(start, invent_game(start, 80, seed)) for seed in range(GAMES)]
    reading, listing = [], []
    for seed, (first, moves) in enumerate(games):
        reading += reading_costs(first, moves, seed)
        listing += listing_costs(first, moves)
    listings = sum(reading) / sum(listing)
    print(
        f"{len(reading)} moves: {1e6 * sum(reading) / len(reading):.0f} us to read one, the dearest", end=" "
    )
    print(f"{1e3 * max(reading):.1f} ms; {1e6 * sum(listing) / len(listing):.0f} us to list legal moves")
    print(f"reading costs {listings:.1f} listings (target: at most {MOST_LISTINGS})")

    slow_turn = departures(sum(listing) / len(listing)) > MOST_IN_A_TURN

    early = late = 0.0
    for seed in range(GAMES // 10):
        costs = reading_costs(start, long_game(seed), seed)
        early += sum(costs[EARLY - WINDOW // 2 : EARLY + WINDOW // 2])
        late += sum(costs[LATE - WINDOW // 2 : LATE + WINDOW // 2])
    print(
        f"a move at ply {LATE} costs {late / early:.2f} of one at ply {EARLY} (target: at most {MOST_GROWTH})"
    )

    unsampled, sampled = sampling_scores(games[:SAMPLED_GAMES])
    for name, score in ("unsampled", unsampled), ("through the scanner", sampled):
        print(f"blitz {name}: {score.exact} of {score.games} games exact, {score.silent} wrong in silence")
    worse = sampled.exact < unsampled.exact or sampled.silent > unsampled.silent
    return listings > MOST_LISTINGS or late / early > MOST_GROWTH or worse or slow_turn


if __name__ == "__main__":
    try:
        sys.exit(main())
    except (UserError, OSError) as error:
        sys.exit(str(error))
