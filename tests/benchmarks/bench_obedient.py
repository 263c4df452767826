"""Do players who obey the board end with every piece where it believes? `[GAMES [FIRST_SEED]]`"""

import sys
from collections import Counter

from tests.benchmarks.targets import Targets
from tests.simulation.mishaps import MishapGame


def main(games=500, first=0):
    mishaps, misled, wrong = Counter(), Counter(), {}
    for seed in range(first, first + games):
        outcome = MishapGame(seed).play()
        mishaps.update(outcome.mishaps)
        misled.update(outcome.misled)
        if outcome.wrong or outcome.misled:
            print(f"seed {seed}: misled after {outcome.misled}, wrong at the end {outcome.wrong}", flush=True)
        if outcome.wrong:
            wrong[seed] = outcome
    for name, count in sorted(mishaps.items()):
        print(f"{name}: {count}, of which {misled[name]} left a piece wrong before the next move")
    targets = Targets()
    targets.at_most(f"of {games} games, those that end with a piece wrong", len(wrong), 0)
    targets.finish()


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
