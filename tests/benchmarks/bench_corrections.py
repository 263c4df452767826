"""Can a player who knows the true moves correct a misread game in a few edits?

The hands and magnets are simulated. Each edit mends the first thing that is wrong: it gives the game the
usual start, replaces, inserts or removes one move, or ends the game there. As on the page, the trace is then
read again, and the player takes that reading if it is right for longer.
"""

import itertools
from collections import Counter

import chess

from boardctl.game.edits import EndAt, Splice, UsualStart, edited, splice_to
from boardctl.game.move_list import shared_length
from boardctl.game.replay import replay
from boardctl.game.rereading import read_again
from boardctl.game.trace import parse_trace
from boardctl.game.variations import along
from tests.benchmarks.bench_landings import ROWS
from tests.benchmarks.seeds import parser_for, seeds_of
from tests.benchmarks.targets import Targets, run
from tests.simulation.games import lines, play

FEW_EDITS = 3
LEAST_CORRECTED = 95  # % of misread games, in so few edits
MOST_EDITS = 6


def correct_one(record, truth, trace):
    if record.fen != chess.STARTING_FEN:
        usual = edited(record, UsualStart())
        return best([usual, read_on(usual, (), trace)], truth)
    ply = shared_length(record.moves, truth)
    if ply == len(truth):
        return edited(record, EndAt(ply))
    old, new = (record.moves + record.unplaced)[ply : ply + 1], truth[ply : ply + 1]
    ways = [edited(record, Splice(ply, old, new)), edited(record, Splice(ply, (), new))]
    if old and len(record.moves) > 1:
        ways.append(edited(record, Splice(ply, old)))
    if not any(way.moves == truth for way in ways):
        ways.append(read_on(ways[0], truth[: ply + 1], trace))
    return best(ways, truth)


def read_on(record, known, trace):
    reading = read_again([trace], along(record, known))
    return edited(record, splice_to(record, reading)) if len(reading) > len(known) else record


def best(ways, truth):
    return max(ways, key=lambda way: (shared_length(way.moves, truth), way.moves == truth))


def edits_needed(record, truth, trace):
    """None if it takes more than MOST_EDITS."""
    for count in range(MOST_EDITS + 1):
        if (record.fen, record.moves) == (chess.STARTING_FEN, truth):
            return count
        record = correct_one(record, truth, trace)
    return None


def misread(first_seed, rows, pgn):
    for seed, row in zip(itertools.count(first_seed), itertools.cycle(rows)):
        game = play(lines([seed], pgn)[0], *row.split("/"), f"{row}/{seed}")
        trace = parse_trace(game.trace, "simulated hands")
        record = replay(trace).games[0]
        if (record.fen, record.moves) != (chess.STARTING_FEN, game.moves):
            yield seed, record, game.moves, trace


def main():
    parser = parser_for(__doc__, games=100)
    parser.add_argument("--pgn", help="play these games in place of invented ones")
    parser.add_argument("--row", action="append", choices=ROWS, help="these hands and builds, in turn")
    arguments = parser.parse_args()
    seeds, targets, counts = seeds_of(arguments), Targets(), Counter()
    games = misread(seeds[0], arguments.row or ["club/pcb", "blitz/pcb"], arguments.pgn)
    for seed, *game in itertools.islice(games, len(seeds)):
        counts[needed := edits_needed(*game)] += 1
        if needed is None or needed > FEW_EDITS:
            print(f"seed {seed}: {needed or f'over {MOST_EDITS}'} edits", flush=True)
    print(
        "games by edits:",
        *(f"{each}: {counts[each]}," for each in range(1, MOST_EDITS + 1)),
        f"more: {counts[None]}",
    )
    few = sum(counts[each] for each in range(FEW_EDITS + 1))
    targets.at_least(f"% corrected in {FEW_EDITS} edits at most", 100 * few / len(seeds), LEAST_CORRECTED)
    targets.finish()


if __name__ == "__main__":
    run(main)
