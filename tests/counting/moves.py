"""Count the weights of `boardctl.reading.likely_moves` from real games, and rewrite `move_weights.py`.

    python -m tests.counting.moves GAMES.pgn...

Every legal move of a sampled position is one case, played or not, of a logistic regression. One game in
ten is held out, and the figures printed are measured on those.
"""

import argparse
import importlib
import random
import textwrap
import time
from array import array
from pathlib import Path

import chess
import chess.pgn
import numpy as np

from boardctl.reading import likely_moves, move_weights

# The size of each table, in the order of the entries that `describe` gives.
SIZES = {
    "kind with the late king as a seventh, target": 7 * 64,
    "kind, origin with the wings folded together": 6 * 32,
    "kind, heading, distance; then long and short castling": 6 * 3 * 4 + 2,
    "kind, phase, heading": 6 * 4 * 3,
    "kind, victim, danger on the target": 6 * 6 * 4,
    "kind, danger on the origin, safe or risky or capture": 6 * 4 * 3,
    "kind, threat, risky": 6 * 5 * 2,
    "nearness to the last move, takes, last took": 5 * 2 * 2,
    "offer, pressure, answer, in check": 5 * 3 * 3 * 2,
    "sort of check, other move or king's step or capture": (1 + 5 * 4) * 3,
    "half the rough count of legal moves": 23,
    "later move; then a side's first by single step or double step or knight, file": 1 + 3 * 8,
}
# Draws each weight towards 0, so that an entry seen only a few times says little.
SHRINKAGE = 2.0
SWEEPS = 30

HEADER = '''"""Weights for `likely_moves`, in tenths of a nat. `tests/counting/moves.py` writes this file.

Counted on {positions:,} positions from the public games in kdave/pgn-toys (`lichess.pgn`) and
clinaresl/pgnparser (`examples/`), both played on Lichess, and bhlangonijr/chesslib (`cup.pgn`).
"""

# fmt: off
WEIGHTS: dict[str, tuple[int, ...]] = {{
'''


def read_games(paths):
    for path in paths:
        with path.open(encoding="utf-8") as file:
            while game := chess.pgn.read_game(file):
                yield game


def sample(game, share, rng):
    """Some of a game's positions, each as (board, move played, last move, whether that took)."""
    board, last, last_took = game.board(), None, False
    for move in game.mainline_moves():
        if rng.random() < share:
            yield board.copy(stack=False), chess.Move(move.from_square, move.to_square), last, last_took
        last, last_took = move, board.is_capture(move)
        board.push(move)


def choices(board):
    """The legal moves, with the four promotions on a square as one."""
    return [
        chess.Move(m.from_square, m.to_square)
        for m in board.legal_moves
        if m.promotion in (None, chess.QUEEN)
    ]


def fit(positions):
    """Newton's method, a table at a time. That is cheap, since a move has just one entry in each."""
    entries, played = array("H"), array("B")
    for board, chosen, last, last_took in positions:
        for move in choices(board):
            entries.extend(likely_moves.describe(board, move, last, last_took)[0])
            played.append(move == chosen)
    columns = np.array(entries).reshape(-1, len(SIZES)).T.copy()
    played = np.array(played)
    tables = [np.zeros(size) for size in SIZES.values()]
    tables[0] += (average := np.log(played.mean()))
    log_odds = np.full(len(played), average)
    for _ in range(SWEEPS):
        for table, column in zip(tables, columns, strict=True):
            column = column.astype(np.intp)
            chance = 1 / (1 + np.exp(-log_odds))
            prior = average if table is tables[0] else 0
            slope = np.bincount(column, played - chance, len(table)) - SHRINKAGE * (table - prior)
            curvature = np.bincount(column, chance * (1 - chance), len(table)) + SHRINKAGE
            step = np.clip(slope / curvature, -1, 1)
            table += step
            log_odds += step[column]
    return tables


def write(tables, positions):
    text = HEADER.format(positions=positions)
    for name, table in zip(SIZES, tables, strict=True):
        numbers = textwrap.fill(" ".join(f"{round(10 * weight)}," for weight in table), 100)
        text += f'    "{name}": (\n{textwrap.indent(numbers, " " * 8)}\n    ),\n'
    Path(move_weights.__file__).write_text(text + "}\n", encoding="utf-8")


def measure(title, positions):
    whole, targets, sums = [], [], []
    for board, chosen, last, last_took in positions:
        moves = choices(board)
        chances = np.exp([-likely_moves.move_cost(board, move, last, last_took) for move in moves])
        chance = chances[moves.index(chosen)]
        same_piece = chances[[move.from_square == chosen.from_square for move in moves]]
        sums.append(chances.sum())
        for rows, rivals in ((whole, chances), (targets, same_piece)):
            first = (chance == rivals.max()) / (rivals == rivals.max()).sum()
            rows.append((np.log(rivals.sum() / chance), np.log(len(rivals)), first, 1 / len(rivals)))
    print(f"{title}: {len(positions)} positions")
    for name, rows in (("move", whole), ("target, given the origin", targets)):
        nats, even_nats, first, even_first = np.mean(rows, axis=0)
        print(f"  {name}: {nats:.2f} nats (uniform {even_nats:.2f}), first {first:.1%} ({even_first:.1%})")
    print("  sum of chances at 1, 5, 50, 95, 99%:", np.percentile(sums, [1, 5, 50, 95, 99]).round(2))


def measure_speed(positions):
    def best_time(work):
        times = []
        for _ in range(9):
            start = time.process_time()
            for position in positions:
                work(*position)
            times.append(time.process_time() - start)
        return min(times) / len(positions) * 1e6

    call, listing = best_time(likely_moves.move_cost), best_time(lambda board, *_: list(board.legal_moves))
    print(f"one call: {call:.1f} us, or {call / listing:.2f} listings of the legal moves")


def main():
    parser = argparse.ArgumentParser(description="Count how likely moves are, and rewrite move_weights.py.")
    parser.add_argument("games", nargs="+", type=Path, help="PGN files")
    parser.add_argument("--share", type=float, default=0.5, help="the share of positions to use")
    arguments = parser.parse_args()
    rng = random.Random(0)
    counted, held_out = [], []
    for number, game in enumerate(read_games(arguments.games)):
        (counted if number % 10 else held_out).extend(sample(game, arguments.share, rng))
    write(fit(counted), len(counted))
    importlib.reload(move_weights)
    importlib.reload(likely_moves)
    measure("held out", held_out)
    measure("in check", [position for position in held_out if position[0].is_check()])
    measure("ten pieces or fewer", [p for p in held_out if p[0].occupied.bit_count() <= 10])
    measure_speed(held_out[:2000])


if __name__ == "__main__":
    main()
