"""Fresh seeds for each run, so that nothing is tuned to them. They are printed, to repeat a run."""

import argparse
import random


def parser_for(description, games):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("games", nargs="?", type=int, default=games, help=f"default: {games}")
    parser.add_argument("first_seed", nargs="?", type=int, help="default: a random one")
    return parser


def seeds_of(arguments):
    if arguments.games < 1:
        raise SystemExit("give at least one game")
    first = random.randrange(10**6, 10**9) if arguments.first_seed is None else arguments.first_seed
    print(f"{arguments.games} simulated games, from seed {first}", flush=True)
    return range(first, first + arguments.games)
