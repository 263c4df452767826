"""`boardctl import` against python-chess reading the same file, and whether it scales in flat memory.

    python -m tests.benchmarks.bench_import [--seconds S] [FILE.pgn...]

It takes invented games with clocks, invented repertoires with variations, and each file given. Their games
are repeated, with a tag that makes each a new one, until python-chess needs that many seconds for them. Each
side is a whole process, start-up included, and the import ends with every game in a new database.
"""

import argparse
import compileall
import io
import itertools
import math
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import chess.pgn

import boardctl
from boardctl.archive.store import Store
from boardctl.textfile import read_text
from tests.archive.shelf import random_game
from tests.benchmarks.targets import Targets, run

ROUNDS = 3
REMARKS = (
    "The main line.",
    "[%cal Ge2e4,Rd7d5]",
    "White keeps the bishop pair, and will open the centre later.",
)
# The peak that wait4 reports can be the parent's, so the child tells its own.
IMPORT = """
import atexit
from boardctl.__main__ import main
atexit.register(lambda: print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]))
main()
"""
READ = """
import sys, chess.pgn
with open(sys.argv[1], encoding="utf-8") as file:
    print(sum(1 for _ in iter(lambda: chess.pgn.read_game(file), None)))
"""


def with_clocks(seed):
    """The times have tenths, so that few comments are alike."""
    game = node = chess.pgn.Game()
    dice, left = random.Random(seed), 900
    game.headers.update(White="Zoë", Black=f"Player {seed}", TimeControl="900+10", Termination="Normal")
    for move in random_game(seed).moves:
        node, left = node.add_variation(move), left - dice.randrange(100) / 10
        node.set_clock(left)
    return f"{game}\n\n"


def with_variations(seed):
    game, dice = chess.pgn.Game(), random.Random(seed)
    nodes = [game]
    for _ in range(20):
        board = (node := dice.choice(nodes)).board()
        for _ in range(dice.randint(3, 14)):
            if moves := [move for move in board.legal_moves if not node.has_variation(move)]:
                board.push(dice.choice(moves))
                remarks, nags = [dice.choice(REMARKS)] * (dice.random() < 0.1), [1] * (dice.random() < 0.05)
                nodes.append(node := node.add_variation(board.peek(), nags=nags))
                node.comments = remarks
    return f"{game}\n\n"


def child(*arguments):
    """Seconds of CPU, and the last number that it printed."""
    before = os.times()
    done = subprocess.run([sys.executable, "-c", *arguments], check=True, capture_output=True, text=True)
    after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    return seconds, int(done.stdout.split()[-1])


def written(scratch, pool, count):
    with (path := scratch / "games.pgn").open("w", encoding="utf-8") as file:
        for number, text in zip(range(count), itertools.cycle(pool)):
            file.write(text.replace("\n", f'\n[Copy "{number}"]\n', 1))
    return path


def imported(path, count):
    """Seconds of CPU, and peak megabytes."""
    with tempfile.TemporaryDirectory() as folder:
        seconds, kilobytes = child(IMPORT, "import", "--data-dir", folder, path)
        assert Store(Path(folder)).count() == count
    return seconds, kilobytes / 1024


def compare(targets, scratch, name, pool, seconds):
    """Each side counts at its fastest, since other work on the machine only ever adds time."""
    sample, began = pool[:200], time.process_time()
    for text in sample:
        chess.pgn.read_game(io.StringIO(text))
    count = math.ceil(seconds * len(sample) / (time.process_time() - began))
    path = written(scratch, pool, count)
    rounds = [(*child(READ, path), imported(path, count)[0]) for _ in range(ROUNDS)]
    theirs, read, ours = map(min, zip(*rounds, strict=True))
    assert read == count
    print(f"{name}: {count:,} games are imported in {ours:.2f} s of CPU, and read in {theirs:.2f} s")
    targets.at_most("  import over python-chess", ours / theirs, 1.2)


def check_scaling(targets, scratch, pool):
    """The smaller import runs before and after the larger, since a shared machine's speed drifts."""
    (start_up, _), first, (long, high), second = (
        imported(written(scratch, pool, count), count) for count in (1, 1000, 10_000, 1000)
    )
    short = (first[0] + second[0]) / 2
    print(f"1 game takes {start_up:.2f} s; 1,000 take {first[1]:.1f} MB, and 10,000 take {high:.1f} MB")
    targets.at_most(
        "  time for ten times the games, after start-up", (long - start_up) / (short - start_up), 12
    )
    targets.at_most("  memory for them", high / first[1], 1.15)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seconds", type=float, default=3)
    parser.add_argument("files", nargs="*", type=Path, help="each game must begin with its Event tag")
    arguments, targets = parser.parse_args(), Targets()
    # As pip has done for `chess`, and does on a Pi.
    assert compileall.compile_dir(boardctl.__path__[0], quiet=1)
    pools = {
        "clocks": list(map(with_clocks, range(200))),
        "variations": list(map(with_variations, range(50))),
    }
    for path in arguments.files:
        pools[path.name] = re.split(r'(?m)^(?=\[Event ")', read_text(path, 2**26) + "\n\n")[1:]
    with tempfile.TemporaryDirectory() as scratch:
        for name, pool in pools.items():
            compare(targets, Path(scratch), name, pool, arguments.seconds)
        check_scaling(targets, Path(scratch), pools["clocks"])
    targets.finish()


if __name__ == "__main__":
    run(main)
