"""One board plays 100 random games under random hardware faults, in simulated time: `[GAMES [SEED]]`."""

import gc
import random
import sys
import tempfile
from pathlib import Path

from boardctl.archive.store import Store
from boardctl.mock.rig import Rig
from tests.benchmarks.bench_latency import resident_mb
from tests.benchmarks.targets import Targets
from tests.runtime.stormy import play_through_faults, random_game

PLIES = 80


def main(games=100, seed=1):
    rng, targets = random.Random(seed), Targets()
    wrong = unfinished = faults = questions = 0
    memory = []
    with tempfile.TemporaryDirectory() as folder, Rig(Path(folder), clock="60") as rig:
        for game in range(1, games + 1):
            moves = random_game(rng, PLIES)
            view, struck, answered = play_through_faults(rig, moves, rng)
            rig.app.flush()
            kept = Store(Path(folder)).by_key(view.record.key).record.moves
            if kept != moves:
                print(f"game {game}: {len(kept)} of {len(moves)} plies kept; in step: {view.reading.in_step}")
                print(*(f"  {got} for {true}" for got, true in zip(kept, moves, strict=False) if got != true))
                print(f"  plies that were inferred: {view.record.inferred}")
            wrong += kept != moves[: len(kept)]
            unfinished += len(kept) < len(moves)
            faults, questions = faults + struck, questions + answered
            gc.collect()
            memory.append((resident_mb(["self"]), sys.getallocatedblocks()))
    print(f"{games} games, {faults} faults, {questions} questions answered")
    targets.at_most("games with a wrong move", wrong, 0)
    targets.at_most("games cut short", unfinished, 0)
    (early_mb, early_blocks), (late_mb, late_blocks) = memory[games // 4], memory[-1]
    print(f"resident memory: {early_mb:.1f} MB after game {games // 4 + 1}, {late_mb:.1f} MB at the end")
    targets.at_most("  growth", late_mb / early_mb, 1.05)
    targets.at_most("  growth in Python's blocks", late_blocks / early_blocks, 1.05)
    targets.finish()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
