"""What reading a move costs beside listing its position's legal moves, and what sampling costs in accuracy.

The hands and the chips are simulated. With real landings only the cost counts here: bench_landings judges
how they are read.
"""

import bisect
import contextlib
import gc
import itertools
import math
import random
import tempfile
import time
from pathlib import Path
from statistics import mean

import chess

from boardctl.basics import UserError
from boardctl.game.commands import NewGame
from boardctl.game.replay import Replay, replay
from boardctl.game.table import Table
from boardctl.game.trace import HEADER, parse_trace, scan_lines
from boardctl.mock.hands import STYLES, perform
from boardctl.mock.hands_score import Score, invent_game, read_back
from boardctl.mock.rig import Rig
from boardctl.reading.reader import Reader
from boardctl.reading.report import Expectation
from boardctl.rules.squares import seats
from tests.benchmarks.seeds import parser_for, seeds_of
from tests.benchmarks.targets import Targets, run
from tests.simulation.departures import DEPARTURES, DepartingGame
from tests.simulation.games import lines, play

ROUNDS = 3  # each move counts at its fastest, since other work on the machine only ever adds time
MOST_LISTINGS = 28
MOST_WITH_REAL_LANDINGS = 100
MOST_IN_A_TURN = 400
MOST_GROWTH = 1.5
AS_IN_PLAY = Expectation(illegal_may_stand=True, odds=True)
EARLY, LATE, WINDOW = 30, 300, 20


def reading_costs(performance):
    """CPU seconds for each move, and the last report. A move's are for every scan and timer since the one
    before, with a report after each."""
    start, plies = chess.Board(), len(performance.landed)
    inputs = sorted([*performance.touches, *performance.promotions, (performance.end,)], key=lambda x: x[0])
    fastest = [float("inf")] * plies
    for _ in range(ROUNDS):
        costs, switches = [0.0] * plies, performance.switches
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
            costs[min(bisect.bisect(performance.landed, now), plies - 1)] += spent
        fastest = list(map(min, fastest, costs))
    return fastest, report


def listing_costs(moves):
    board, costs = chess.Board(), []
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
    """The same pieces stand around both plies, so that only the length of the game differs.

    No position comes twice, since that would feel like going back.
    """
    rng = random.Random(seed)
    while True:
        board, met = chess.Board(), set()
        for move in invent_game(board, EARLY - WINDOW // 2, rng.random()):
            board.push(move)
        while board.ply() < LATE + WINDOW:
            push = board.halfmove_clock > 90  # a pawn move keeps the game from being drawn
            quiet = [
                move
                for move in board.legal_moves
                if board.is_zeroing(move) == push
                and not (board.is_capture(move) or board.gives_check(move) or move.promotion)
            ]
            if not quiet:
                break
            board.push(rng.choice(quiet))
            if board.occupied in met:
                break
            met.add(board.occupied)
        else:
            return board.move_stack


def sampling_scores(games):
    """Blitz as the hands made it, and as the real scanner saw it on the mock chips."""
    start, unsampled, sampled = chess.Board(), Score(), Score()
    for seed, moves in games:
        performance = perform(start, moves, STYLES["blitz"], seed)
        unsampled.add(list(moves), performance, read_back(start, performance))
        with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
            rig.send(NewGame())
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
    with contextlib.suppress(UserError):  # a promotion is refused if the pawn's move was misread
        action(*arguments)
    assert table.view
    return time.thread_time() - began


def cost_of_a_move(targets, what, games, most):
    """`games` are moves and their performance. Returns a listing's CPU seconds, and the last reports."""
    reading, listing, reports = [], [], []
    for moves, performance in games:
        costs, report = reading_costs(performance)
        reading += costs
        listing += listing_costs(moves)
        reports.append(report)
    print(
        f"{what}, {len(reading)} moves: {1e6 * mean(reading):.0f} us to read one, the dearest "
        f"{1e3 * max(reading):.1f} ms; {1e6 * mean(listing):.0f} us to list legal moves"
    )
    targets.at_most(f"{what}: a move", sum(reading) / sum(listing), most, " listings")
    return mean(listing), reports


def departures(targets, seeds):
    """Returns the traces of each."""
    traces = {}
    for name in DEPARTURES:
        games = {seed: DepartingGame(name, STYLES["club"], seed) for seed in seeds}
        reads = {seed: replay(parse_trace(game.trace, name)) for seed, game in games.items()}
        in_step = [seed for seed in seeds if reads[seed].in_step]
        silent = [seed for seed in in_step if list(map(games[seed].is_recorded, reads[seed].games)) != [True]]
        what = f"{name}: {len(in_step) - len(silent)} of {len(seeds)} exact; silently wrong {silent or ''}"
        targets.at_most(what.rstrip(), len(silent), 0)
        traces[name] = [game.trace for game in games.values()]
    return traces


def growth(seeds):
    early = late = 0.0
    for seed in seeds:
        moves = long_game(seed)
        costs, report = reading_costs(perform(chess.Board(), moves, STYLES["club"], seed))
        if [timed.move for timed in report.moves] != moves:
            raise UserError(f"long game {seed} was misread, so its cost means nothing")
        early += sum(costs[EARLY - WINDOW // 2 : EARLY + WINDOW // 2])
        late += sum(costs[LATE - WINDOW // 2 : LATE + WINDOW // 2])
    return late / early


def main():
    parser = parser_for(__doc__, games=100)
    parser.add_argument("--pgn", type=Path, help="play these games in place of invented ones")
    arguments = parser.parse_args()
    seeds, targets = seeds_of(arguments), Targets()
    games = list(zip(seeds, lines(seeds, arguments.pgn), strict=True))

    def share(part, items=seeds):
        return items[: math.ceil(part * len(items))]

    club = [(moves, perform(chess.Board(), moves, STYLES["club"], seed)) for seed, moves in games]
    listing, reports = cost_of_a_move(targets, "club style", club, MOST_LISTINGS)
    read = [[timed.move for timed in report.moves] for report in reports]
    misread = [seed for (seed, moves), line in zip(games, read, strict=True) if line != moves]
    targets.at_most(f"club style: games misread {misread or ''}".rstrip(), len(misread), 0)
    real = [(moves, play(moves, "club", "pcb", seed).performance) for seed, moves in games]
    cost_of_a_move(targets, "real landings", real, MOST_WITH_REAL_LANDINGS)

    traces = departures(targets, share(0.2))
    traces["random fiddling"] = list(map(fiddling, share(0.6)))
    for habits in "club", "blitz":
        played = [play(moves, habits, "pcb", seed) for seed, moves in share(0.2, games)]
        traces[f"real {habits} landings"] = [game.trace for game in played]
    gc.freeze()  # as the running board does, once it has loaded
    for name, texts in traces.items():
        longest = max(map(longest_turn, texts)) / listing
        targets.at_most(f"{name}: the longest turn", longest, MOST_IN_A_TURN, " listings")

    targets.at_most(f"a move at ply {LATE}, over one at ply {EARLY}", growth(share(0.1)), MOST_GROWTH)

    unsampled, sampled = sampling_scores(share(0.4, games))
    for name, score in ("unsampled", unsampled), ("through the scanner", sampled):
        targets.at_most(
            f"blitz {name}: {score.exact} of {score.games} exact; silently wrong", score.silent, 0
        )
    targets.at_most("exact games lost by sampling", unsampled.exact - sampled.exact, 0)
    targets.finish()


if __name__ == "__main__":
    run(main)
