"""A backup and a restore of a large archive, and switch to light meanwhile.

    python -m tests.benchmarks.bench_backup [size] [lights] [--games N] [--played N]

The games have 80 plies. Those that were not played on the board are imported ones.
"""

import argparse
import contextlib
import hashlib
import os
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from boardctl.archive import database, queries, rows
from boardctl.archive.ratings import ratings
from boardctl.archive.store import Store
from boardctl.pgn.export import to_pgn
from tests.archive.shelf import load, random_game
from tests.benchmarks import bench_latency
from tests.benchmarks.targets import Targets
from tests.process import RunningBoard

NAMES = "Ann", "Ben", "Cy", "Zoë", "Max"
POOL = 200  # different games, which are more than the zip's window holds
LIGHTS_GAMES = 5000
# The peak is asked of a small parent: a child's begins at its parent's size.
PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def fill(folder, games, played):
    pool = [
        replace(random_game(seed), white=NAMES[seed % 5], black=NAMES[seed % 4 - 1], filed=True)
        for seed in range(POOL)
    ]
    pool = [replace(one, result=("1-0", "0-1")[n % 3 == 0]) if n % 2 else one for n, one in enumerate(pool)]
    with tempfile.TemporaryDirectory() as scratch:
        load(store := Store(Path(scratch)), "".join(map(to_pgn, pool)))
        with store.reading() as db:
            imported = [dict(row) | {"id": None} for row in db.execute("SELECT * FROM games")]
    own = list(map(rows.columns, pool))
    with contextlib.closing(database.open_to_write(folder)) as db, database.transaction(db):
        for number in range(games):
            forms = own if number >= games - played else imported
            queries.insert(db, forms[number % len(forms)] | {"key": f"g{number}"})
        db.execute("DELETE FROM files_due")


def run(*arguments):
    """Its peak memory in MB."""
    began, before = time.monotonic(), os.times()
    command = [sys.executable, "-S", "-c", PEAK, sys.executable, "-m", "boardctl", *map(str, arguments)]
    *said, peak = subprocess.check_output(command, text=True).splitlines()
    cpu = sum(os.times()[2:4]) - sum(before[2:4])
    print(f"{arguments[0]}: {' '.join(said)} ({time.monotonic() - began:.0f} s, {cpu:.0f} s of CPU)")
    return int(peak) * 1024 / 1e6


def contents(folder):
    export = hashlib.sha256()
    for game in Store(folder).all():
        export.update(game.pgn().encode())
    return export.digest(), ratings(Store(folder))


def measure_size(targets, options):
    with tempfile.TemporaryDirectory() as scratch:
        old, new, file, config = (Path(scratch, name) for name in ("old", "new", "backup.zip", "config.toml"))
        config.touch()
        fill(old, options.games - 1, options.played)
        with RunningBoard(old) as board:
            board.play("e4 e5 Nf3")
            board.until(lambda _: len(Store(old).newest().record.moves) == 3)
            peak = run("backup", "--data-dir", old, "--config", config, file)
            targets.at_most("  peak memory", peak, 100, " MB")
        print(f"  the zip: {file.stat().st_size / 1e6:.0f} MB")
        targets.at_most(
            "  peak memory", run("restore", "--data-dir", new, "--config", config, file), 100, " MB"
        )
        before, after = contents(old), contents(new)
        assert before[1]
        targets.at_most(
            "exports and ratings that differ", (before[0] != after[0]) + (before[1] != after[1]), 0
        )


@contextlib.contextmanager
def backing_up(running):
    """From the page, one after another, each with its download."""
    done, site = threading.Event(), f"http://127.0.0.1:{running.web.port}"
    web = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def again_and_again():
        while not done.is_set():
            with web.open(f"{site}/api/backup", b"") as answer:
                path = answer.read().splitlines()[-1].split(b'"')[5].decode()
            with web.open(site + path) as answer:
                while answer.read(2**20):
                    pass

    with ThreadPoolExecutor() as pool:
        working = pool.submit(again_and_again)
        try:
            yield
        finally:
            done.set()
        working.result()


def measure_lights(targets, options):
    samples = {company: bench_latency.Sample() for company in (bench_latency.alone, backing_up)}
    for seed in range(bench_latency.ROUNDS):
        for company, sample in samples.items():
            folder = tempfile.TemporaryDirectory()
            fill(Path(folder.name), LIGHTS_GAMES, LIGHTS_GAMES // 20)
            bench_latency.measure(company, bench_latency.play, sample, seed, folder=folder)
    for name, sample in zip(("without", "during"), samples.values(), strict=True):
        print(
            f"switch to LED {name} a backup: median {sample.median:.1f} ms, 95th percentile "
            f"{bench_latency.percentile(sample.latencies, 95):.1f} ms (n={len(sample.latencies)})"
        )
    targets.at_most(
        "  over the median without", samples[backing_up].median / samples[bench_latency.alone].median, 1.2
    )


def main():
    parts = {"size": measure_size, "lights": measure_lights}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="size|lights")
    parser.add_argument("--games", type=int, default=100_000)
    parser.add_argument("--played", type=int, default=5000)
    options, targets = parser.parse_args(), Targets()
    for name in options.parts or parts:
        parts[name](targets, options)
    targets.finish()


if __name__ == "__main__":
    main()
