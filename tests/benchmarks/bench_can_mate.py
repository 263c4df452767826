"""How many unwinnable sides `can_mate` finds, whether it is ever wrong, and what it costs.

    python -m tests.benchmarks.bench_can_mate FILE...

Each file has a position on a line, as in the tests of Miguel Ambrona's chasolver: two marks and a FEN.
"WB" says that both sides can mate, "W-" only White, "-B" only Black, "--" neither.
"""

import argparse
import statistics
import sys
import time
from pathlib import Path

import chess

from boardctl.basics import UserError
from boardctl.rules import can_mate
from boardctl.rules.laws import automatic_ending
from boardctl.rules.mating import is_dead
from boardctl.textfile import read_text

# Files are known by how many unwinnable sides they hold: chasolver's Lichess sample has 2,410.
FOUND_TARGETS = {2410: 2405}


def labelled(path):
    for number, line in enumerate(read_text(path, limit=2**26).splitlines(), 1):
        marks, *fields = line.split() or ["#"]
        if marks.startswith("#"):
            continue
        try:
            if marks not in ("WB", "W-", "-B", "--"):
                raise ValueError(f"{marks!r} is not WB, W-, -B or --")
            board = chess.Board(" ".join(fields[:6]))
        except ValueError as error:
            raise UserError(f"{path}, line {number}: {error}") from None
        yield board, {chess.WHITE: marks[0] == "W", chess.BLACK: marks[1] == "B"}


def timed(costs, function, *arguments):
    start = time.thread_time()
    answer = function(*arguments)
    costs.append(time.thread_time() - start)
    return answer


def measure(path):
    unwinnable = found = by_material = dead = found_dead = wrong = 0
    listing, proving, ending = [], [], []
    for board, winnable in labelled(path):
        timed(listing, list, board.generate_legal_moves())
        timed(ending, automatic_ending, board)
        for color, can in winnable.items():
            answer = timed(proving, can_mate, board, color)
            if can and not answer:
                wrong += 1
                print(f"WRONG: {chess.COLOR_NAMES[color]} can mate in {board.fen()}")
            unwinnable += not can
            found += not can and not answer
            by_material += not can and board.has_insufficient_material(color)
        truly_dead, called_dead = not any(winnable.values()), is_dead(board)
        dead += truly_dead
        found_dead += truly_dead and called_dead
        wrong += called_dead and not truly_dead
    if not listing:
        raise UserError(f"{path}: no positions")

    target = FOUND_TARGETS.get(unwinnable, by_material)
    print(f"{path.name}: {len(listing)} positions")
    print(f"  wrong answers           {wrong} (target 0)")
    print(
        f"  unwinnable sides found  {found} of {unwinnable} (target {target}; material alone {by_material})"
    )
    print(f"  dead positions found    {found_dead} of {dead}, by the search that follows each move")
    unit = statistics.mean(listing)
    print(f"  cost, in listings of a position's legal moves ({unit * 1e6:.0f} µs of CPU each):")
    for name, costs in (("can_mate", proving), ("automatic_ending", ending)):
        costs.sort()
        median, high, most = (costs[int(share * (len(costs) - 1))] / unit for share in (0.5, 0.99, 1))
        print(f"    {name:<17} median {median:.0f}, 99% within {high:.0f}, most {most:.0f}")
    return not wrong and found >= target


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    try:
        met = [measure(path) for path in parser.parse_args().files]
    except UserError as error:
        sys.exit(str(error))
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
