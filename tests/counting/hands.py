"""Count what the simulated hands leave on the switches, and rewrite `boardctl/reading/counted.py`.

    python -m tests.counting.hands [GAMES]

Each number is counted as the reader charges it, on debounced edges. A case is one given square in one ply,
so a switch that closes several times is one touch. Classes in lower case are only printed: they show where
one number covers squares that behave differently.
"""

import argparse
import itertools
from collections import Counter, defaultdict
from math import comb, exp, inf, log
from pathlib import Path
from statistics import fmean, linear_regression, median

import chess

from boardctl.mock.hands import STYLES
from boardctl.reading import model
from boardctl.reading.ply import Ply, Sight
from boardctl.reading.propose.touches import _HANDLED_MS
from boardctl.reading.switches import Debouncer
from tests.simulation.games import lines, play

# The other builds stay uncounted, so that the reader can be checked on them.
TABLES = list(itertools.product(["careful", "club", "blitz", "kids"], ["pcb", "hand-wired"]))
GAMES = 800
FIRST_SEED = 1_000_000  # far from those of the tests
MODULE = Path(model.__file__).with_name("counted.py")
HEADING = '''"""Costs and timings from simulated games. `tests/counting/hands.py` writes this file."""

from typing import Final

'''
MEANINGS = {
    "DRAGGED": "a moving piece is felt on one square of its path",
    "ALSO_ON_PATH": "on a further one",
    "SKIPPED": "not on this square of its path, though on another",
    "UNDER_KNIGHT": "on a square next to both ends",
    "BESIDE": "on a square next to one end",
    "BRUSHED_TARGET": "on the square where it then stands unfelt",
    "SETTLED_ON_TARGET": "on the square where it is then felt for good",
    "WOKEN_ORIGIN": "on the square where it had stood unfelt",
    "STRAY_BLIP": "any other empty square closed for a while",
    "STRAIGHTEN": "a standing piece's switch opened, and closed again",
    "LOOSE": "the same, for less time than a hand takes",
    "SETTLE": "the same, under the piece that has just landed",
    "CENTRE": "an unfelt piece was pushed onto its switch",
    "STAYS_UNFELT": "it was not, and its side made another move",
    "BRUSH": "a standing piece was shifted, which is a landing too",
    "WHILE_HOLDING": "added to a blink if the player to move has a piece in the hand",
    "RETAKE": "a piece that had landed goes home, or on to another square",
    "UNFELT_RATES": "of landings: the best, middle and worst hands and build",
    "UNSEEN_RATES": "of captures: the best and worst",
    "THINKING_WEIGHT": "the cost of a pause that is e times the players' pace",
    "HOLDING_MS": "half of all moves have landed after this long",
    "HOLDING_POWER": "how quickly longer ones become rare",
    "DWELLING_FREE_MS": "a passing piece may close a switch for this long at no cost",
    "DWELLING_MS": "each further time this long costs 1",
}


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
        self.spreads, self.held, self.dwelt = [], [], []

    def count(self, name, squares, hit):
        self.cases[name] += squares.bit_count()
        self.hits[name] += (squares & hit).bit_count()

    def chance(self, name):
        return (self.hits[name] + 1) / (self.cases[name] + 2)

    def cost(self, name):
        """Of the odds, since the reader charges nothing for a touch that does not happen."""
        return log(1 / self.chance(name) - 1)

    def add_game(self, game, table):
        line, switches = Ply.first(game.start), game.performance.switches
        edges = debounced(switches, game.performance.touches)
        switches = switches_after(switches, [edge for edge in edges if edge.at < game.plies[0].began])
        for ply, following in itertools.pairwise(game.plies):
            during = [edge for edge in edges if ply.began <= edge.at < ply.landed]
            after = [edge for edge in edges if ply.landed <= edge.at < following.began]
            line = self.add_ply(line, ply.move, switches, during, after, table)
            switches = switches_after(switches, during + after)

    def add_ply(self, line, move, switches, during, after, table=None):
        """The edges are those of the move, and those from then until the next. Returns the longer line."""
        step = line.position.step(move.from_square, move.to_square, move.promotion)
        origin, target, occupied = 1 << step.origin, 1 << step.target, line.position.occupied
        felt = switches_after(switches, during) & target
        self.count(("unfelt", table), target, ~felt)
        if step.replaces:
            self.count(("unseen", table), target, felt & ~squares_of(during))
        if step.squares == origin | target and not (step.castling or move.promotion):
            self._route(step, occupied, switches, during, after)
        self._standing(step, occupied, switches, during, after)
        self.count("CENTRE", target & ~felt, squares_of(after))
        self.count("centre: just landed", target & ~felt, squares_of(after))
        for drop, lift in returns(during):
            if drop.closed and not occupied >> drop.square & 1:
                self.dwelt.append(lift.at - drop.at)

        left = max((edge.at for edge in during if edge.square == step.origin), default=-inf)
        landed = max((edge.at for edge in during if 1 << edge.square & felt), default=-inf)
        if not -inf < left < landed:
            return line.then(step, -inf, max(left, landed), Sight.UNFELT)
        self.held.append(landed - left)
        if line.sight is Sight.SEEN:
            self.spreads.append(log((left - line.landed + 300) / line.pace))
        return line.then(step, left, landed, Sight.SEEN)

    def _route(self, step, occupied, switches, during, after):
        origin, target = 1 << step.origin, 1 << step.target
        closings = squares_of(edge for edge in during if edge.closed and not edge.faint)
        path, ends = chess.between(step.origin, step.target), (step.origin, step.target)
        self.paths[path.bit_count(), (path & closings).bit_count()] += 1
        first, second = (chess.BB_KING_ATTACKS[end] for end in ends)
        empty = chess.BB_ALL & ~(occupied | target | path)
        self.count("UNDER_KNIGHT", empty & first & second, closings)
        kind = "straight or diagonal" if chess.ray(*ends) else "knight"
        self.count(f"next to both ends: {kind}", empty & first & second, closings)
        self.count("BESIDE", empty & (first ^ second), closings)
        self.count("STRAY_BLIP", empty & ~(first | second), closings | squares_of(after))
        self.count("WOKEN_ORIGIN", origin & ~switches, closings)
        self.count("a felt origin closes again", origin & switches, closings)
        if not switches_after(switches, during) & target:
            self.count("BRUSHED_TARGET", target, closings)
            self.count(f"brushed target: {'capture' if step.victim else 'quiet'}", target, closings)
        elif not step.victim:
            self.count("SETTLED_ON_TARGET", target, squares_of(edge for edge in during if not edge.closed))

    def _standing(self, step, occupied, switches, during, after):
        edges, target = during + after, 1 << step.target
        # To the reader, a piece may have landed when its switch first closed.
        landed = min((edge.at for edge in edges if edge.square == step.target and edge.closed), default=inf)
        blinks = defaultdict(int)
        for lift, drop in returns(edges):
            if drop.closed and not (lift.square == step.target and lift.at < landed):
                name = "LOOSE" if drop.at - lift.at < _HANDLED_MS else "STRAIGHTEN"
                settles = lift.square == step.target and lift.at - landed < model.SETTLING_MS
                blinks["SETTLE" if settles else "busy" if drop in during else name] |= 1 << lift.square
        standing, end = occupied & ~step.squares, switches_after(switches, edges)
        near = chess.BB_KING_ATTACKS[step.origin] | chess.BB_KING_ATTACKS[step.target]
        self.count("SETTLE", target & end, blinks["SETTLE"])
        for name in "STRAIGHTEN", "LOOSE":
            self.count(name, standing & switches | target & end, blinks[name])
        self.count("blink during a move: next to an end", standing & switches & near, blinks["busy"])
        self.count("blink during a move: elsewhere", standing & switches & ~near, blinks["busy"])
        self.count("shifted off", standing & switches, ~end)
        self.count("CENTRE", standing & ~switches, squares_of(edges))
        self.count("centre: stood longer", standing & ~switches, squares_of(edges))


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


def outlasted(times, share):
    """The time that this share of them exceeds."""
    return sorted(times)[int(len(times) * (1 - share))]


def numbers(tally):
    found = {name: tally.cost(name) for name in MEANINGS if tally.cases[name]}
    found |= zip(("DRAGGED", "ALSO_ON_PATH", "SKIPPED"), fit_paths(tally.paths), strict=True)
    # Both outcomes are charged here, so these are chances. Staying is charged once in two plies.
    found["CENTRE"] = -log(tally.chance("CENTRE"))
    found["STAYS_UNFELT"] = -2 * log(1 - tally.chance("CENTRE"))
    unfelt, unseen = ([tally.chance((name, table)) for table in TABLES] for name in ("unfelt", "unseen"))
    found["BRUSH"] = tally.cost("shifted off") + log(fmean(unfelt))  # the unfelt landing is charged too
    found["THINKING_WEIGHT"] = 1 / (2 * fmean(spread**2 for spread in tally.spreads))

    # These two curves are minus the logarithm of the share that lasts longer. The long times matter most.
    costs = 0.5, 1, 2, 3, 4, 5
    held, dwelt = ([outlasted(times, exp(-cost)) for cost in costs] for times in (tally.held, tally.dwelt))
    slope, middle = linear_regression([log(exp(cost) - 1) for cost in costs], [log(ms) for ms in held])
    found["HOLDING_MS"], found["HOLDING_POWER"] = exp(middle), 1 / slope
    found["DWELLING_MS"], found["DWELLING_FREE_MS"] = linear_regression(costs, dwelt)

    # The magnet hands do neither of these, so they are the mean settings of the switch-level styles.
    styles = STYLES.values()
    found["RETAKE"] = log(1 / fmean(style.take_back + style.hover for style in styles) - 1)
    idle = fmean(style.adjust + style.ponder for style in styles)
    found["WHILE_HOLDING"] = log(idle / fmean(style.adjust_while_holding for style in styles))

    found = {name: round(one) if name.endswith("_MS") else round(one, 1) + 0.0 for name, one in found.items()}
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
    found = numbers(tally)
    body = "".join(f"{name}: Final = {found[name]}  # {meaning}\n" for name, meaning in MEANINGS.items())
    MODULE.write_text(HEADING + body)
    print(body, end="")


if __name__ == "__main__":
    main()
