"""Count what the simulated hands leave on the switches, and rewrite `boardctl/reading/counted.py`.

    python -m tests.counting.hands [GAMES]

Each number is counted as the reader charges it, on debounced edges. A case is one given square in one ply,
so a switch that closes several times is one touch. `boardctl/reading/model.py` says what each means.
"""

import argparse
import itertools
from collections import Counter
from math import comb, exp, inf, log
from pathlib import Path
from statistics import fmean, median

import chess

from boardctl.mock.hands import STYLES
from boardctl.reading import model
from boardctl.reading.ply import Ply
from boardctl.reading.switches import Debouncer
from tests.simulation.games import lines, play

# The other builds stay uncounted, so that the reader can be checked on them.
TABLES = list(itertools.product(["careful", "club", "blitz", "kids"], ["pcb", "hand-wired"]))
GAMES = 800
FIRST_SEED = 1_000_000  # far from those of the tests
MODULE = Path(model.__file__).with_name("counted.py")
HEADING = '''"""Costs and rates from simulated games. `tests/counting/hands.py` writes this file."""

from typing import Final

'''
TOUCHES = (
    "UNDER_KNIGHT",
    "SHOVED",
    "BRUSHED_TARGET",
    "WOKEN_ORIGIN",
    "SETTLED_ON_TARGET",
    "STRAIGHTEN",
)


def debounced(switches, touches):
    debouncer, edges = Debouncer(switches), []
    for at, square, closed in touches:
        edges += debouncer.settle(at)
        switches = switches & ~(1 << square) | closed << square
        debouncer.scan(at, switches)
    return sorted(edges + debouncer.settle(inf))


def squares_of(edges):
    return sum({1 << edge.square for edge in edges})


def switches_after(switches, edges):
    for edge in edges:
        switches = switches & ~(1 << edge.square) | edge.closed << edge.square
    return switches


def returns(edges):
    """Each two edges that follow each other on one square."""
    latest = {}
    for edge in edges:
        if not edge.faint:
            if edge.square in latest:
                yield latest[edge.square], edge
            latest[edge.square] = edge


class Tally:
    def __init__(self):
        self.hits, self.cases = Counter(), Counter()
        self.paths = Counter()  # moves, by the squares on their path and how many of those closed

    def count(self, name, squares, hit):
        self.cases[name] += squares.bit_count()
        self.hits[name] += (squares & hit).bit_count()

    def chance(self, name):
        return (self.hits[name] + 1) / (self.cases[name] + 2)

    def cost(self, name):
        """Of the odds, since the reader charges nothing for a touch that does not happen."""
        return log(1 / self.chance(name) - 1)

    def add_game(self, game, table):
        position, switches = Ply.first(game.start).position, game.performance.switches
        edges = debounced(switches, game.performance.touches)
        switches = switches_after(switches, [edge for edge in edges if edge.at < game.plies[0].began])
        for ply, following in itertools.pairwise(game.plies):
            during = [edge for edge in edges if ply.began <= edge.at < ply.landed]
            after = [edge for edge in edges if ply.landed <= edge.at < following.began]
            position = self.add_ply(position, ply.move, switches, during, after, table)
            switches = switches_after(switches, during + after)

    def add_ply(self, position, move, switches, during, after, table=None):
        """The edges are those of the move, and those from then until the next. Returns the new position."""
        step = position.step(move.from_square, move.to_square, move.promotion)
        origin, target, occupied = 1 << step.origin, 1 << step.target, position.occupied
        felt = switches_after(switches, during) & target
        self.count(("unfelt", table), target, ~felt)
        if step.replaces:
            self.count(("unseen", table), target, felt & ~squares_of(during))
        if step.squares == origin | target and not (step.castling or move.promotion):
            self._route(step, position, switches, during)
        self._standing(step, occupied, switches, during, after)
        self.count("centred", target & ~felt, squares_of(after))
        return position.after(step)

    def _route(self, step, position, switches, during):
        origin, target = 1 << step.origin, 1 << step.target
        closings = squares_of(edge for edge in during if edge.closed and not edge.faint)
        path, ends = chess.between(step.origin, step.target), (step.origin, step.target)
        self.paths[path.bit_count(), (path & closings).bit_count()] += 1
        first, second = (chess.BB_KING_ATTACKS[end] for end in ends)
        empty = chess.BB_ALL & ~(position.occupied | target | path)
        under = first & second if position.board.knights & origin else 0
        self.count("UNDER_KNIGHT", empty & under, closings)
        self.count("SHOVED", empty & second & ~under if step.victim else 0, closings)
        self.count("WOKEN_ORIGIN", origin & ~switches, closings)
        if not switches_after(switches, during) & target:
            self.count("BRUSHED_TARGET", target, closings)
        elif not step.victim:
            self.count("SETTLED_ON_TARGET", target, squares_of(edge for edge in during if not edge.closed))

    def _standing(self, step, occupied, switches, during, after):
        edges, target = during + after, 1 << step.target
        # To the reader, a piece may have landed when its switch first closed.
        landed = min((edge.at for edge in edges if edge.square == step.target and edge.closed), default=inf)
        straightened = 0
        for lift, drop in returns(edges):
            settles = lift.square == step.target and lift.at - landed < model.SETTLING_MS
            if drop.closed and drop.at - lift.at >= model.HANDLED_MS and not settles and drop not in during:
                straightened |= 1 << lift.square
        standing, end = occupied & ~step.squares, switches_after(switches, edges)
        self.count("STRAIGHTEN", standing & switches | target & end, straightened)
        self.count("shifted off", standing & switches, ~end)
        self.count("centred", standing & ~switches, squares_of(edges))


def fit_paths(paths):
    """The likeliest DRAGGED, ALSO_ON_PATH and SKIPPED, where a path that is not felt at all costs 0."""

    def loss(costs):
        def cost(length, felt):
            return costs[0] + costs[1] * (felt - 1) + costs[2] * (length - felt) if felt else 0

        return sum(
            moves * (cost(n, felt) + log(sum(comb(n, k) * exp(-cost(n, k)) for k in range(n + 1))))
            for (n, felt), moves in paths.items()
        )

    best, ways = (1, 1, 1), list(itertools.product((0, -0.02, 0.02), repeat=3))
    while (better := min((tuple(map(sum, zip(best, way, strict=True))) for way in ways), key=loss)) != best:
        best = better
    return best


def numbers(tally):
    found = dict(zip(("DRAGGED", "ALSO_ON_PATH", "SKIPPED"), fit_paths(tally.paths), strict=True))
    found |= {name: tally.cost(name) for name in TOUCHES}
    # Centring is charged too, so this is a chance. It is charged once in two plies.
    found["STAYS_UNFELT"] = -2 * log(1 - tally.chance("centred"))
    unfelt, unseen = ([tally.chance((name, table)) for table in TABLES] for name in ("unfelt", "unseen"))
    found["BRUSH"] = tally.cost("shifted off") + log(fmean(unfelt))  # the unfelt landing is charged too

    # The magnet hands never do this, so it comes from the mean settings of the switch-level styles.
    styles = STYLES.values()
    idle = fmean(style.adjust + style.ponder for style in styles)
    found["WHILE_HOLDING"] = log(idle / fmean(style.adjust_while_holding for style in styles))

    found = {name: round(one, 1) + 0.0 for name, one in found.items()}
    found["UNFELT_RATES"] = tuple(float(f"{pick(unfelt):.2g}") for pick in (min, median, max))
    found["UNSEEN_RATES"] = tuple(float(f"{pick(unseen):.2g}") for pick in (min, max))
    return found


def count(games):
    tally, seeds = Tally(), range(FIRST_SEED, FIRST_SEED + games)
    for seed, moves, table in zip(seeds, lines(seeds), itertools.cycle(TABLES)):
        tally.add_game(play(moves, *table, seed), table)
    return tally


def main():
    parser = argparse.ArgumentParser(description="Count the simulated hands, and rewrite counted.py.")
    parser.add_argument("games", nargs="?", type=int, default=GAMES)
    tally = count(parser.parse_args().games)
    for name in sorted(tally.cases, key=str):
        print(f"{name!s:42} {tally.hits[name]:6} of {tally.cases[name]:8} {tally.cost(name):5.1f}")
    print("moves by (length of path, squares felt):", dict(sorted(tally.paths.items())))
    body = "".join(f"{name}: Final = {number}\n" for name, number in numbers(tally).items())
    MODULE.write_text(HEADING + body)
    print(body, end="")


if __name__ == "__main__":
    main()
