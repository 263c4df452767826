"""Do players who obey the board end with every piece where it believes?"""

from collections import Counter

from tests.benchmarks.seeds import parser_for, seeds_of
from tests.benchmarks.targets import Targets
from tests.simulation.mishaps import MishapGame


def main():
    seeds = seeds_of(parser_for(__doc__, games=500).parse_args())
    mishaps, misled, wrong = Counter(), Counter(), {}
    for seed in seeds:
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
    targets.at_most(f"of {len(seeds)} games, those that end with a piece wrong", len(wrong), 0)
    targets.finish()


if __name__ == "__main__":
    main()
