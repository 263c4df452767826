"""What a search costs among 100,000 games, against counting them all, which reads each row once.

python -m tests.benchmarks.bench_search [GAMES]
"""

import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from boardctl.archive import database, queries, rows
from boardctl.archive.store import Store
from tests.archive.shelf import game, random_game

NAMES = "Ann", "Ben", "Wojtaszek, Radosław", "O'Kelly, Alberic", "Carlsen, Magnus", "Tal, M", "Short, Nigel"
OPENINGS = "d4 d5 c4", "e4 c5", "e4 e5 Nf3 Nc6 Bb5", "e4 e6", "d4 Nf6 c4 g6 Nc3 Bg7"
SEARCHES = (
    "nobody",
    "sicilian",
    "queens gambit",
    "radoslaw",
    "Ann vs Ben",
    "Jan 2019",
    "lichess",
    "played here",
)
SCANS = 5  # the target


def fill(folder, count):
    length = {name: rows.columns(random_game(1))[name] for name in ("moves", "plies")}
    pool = [
        rows.columns(replace(game(opening), white=white, black=black, result="1-0")) | length
        for opening in OPENINGS
        for white in NAMES
        for black in NAMES
    ]
    with closing(database.open_to_write(folder)) as db, database.transaction(db):
        for number in range(count):
            own = {"key": f"g{number}", "imported": True, "date": f"2019.{number % 12 + 1:02}.01"}
            queries.insert(db, pool[number % len(pool)] | own | {"movetext": length["moves"]})


def cpu_ms(store, search):
    began = time.process_time()
    store.games(search, limit=20)
    store.count(search)
    return (time.process_time() - began) * 1000


def main(count=100_000):
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder), int(count))
        times = {
            search: min(cpu_ms(Store(Path(folder)), search) for _ in range(2)) for search in ("", *SEARCHES)
        }
    for search, ms in times.items():
        print(f"{search or '(all)':14} {ms:6.0f} ms  {ms / times['']:4.1f} times (target {SCANS})")
    return 0 if max(times.values()) <= SCANS * times[""] else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
