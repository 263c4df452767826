"""Which magnet, gap and reeds feel whole games best? It prints the table in hardware/sensing.md.

With --search it ranks builds by their fields alone, and then plays the best and the designs' neighbours.
The hands are simulated, and never look at the board. Only the last column depends on the reader.
"""

import itertools
from collections import Counter
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from hardware import felt, field
from hardware.boards.dimensions import Grid
from hardware.sensing import OPENS, Sensing, hand_wired
from tests.benchmarks.bench_landings import read, score
from tests.benchmarks.seeds import parser_for, seeds_of
from tests.benchmarks.targets import Targets, run
from tests.simulation.builds import Build
from tests.simulation.games import lines, play
from tests.simulation.habits import HABITS
from tests.simulation.hands import TAILS

MOST_UNFELT = 1  # % of club players' landings
PCB, WIRED = Grid(55).sensing, hand_wired(50)
DESIGNS = {"Circuit boards": PCB, "Hand-wired, 50 mm squares": WIRED, "Hand-wired, 55 mm": hand_wired(55)}
ONE_REED = replace(WIRED, reeds=((field.OFFSET_MM, 0),))
ROWS = {
    **{name: (sensing, "club") for name, sensing in DESIGNS.items()},
    "Circuit boards, blitz": (PCB, "blitz"),
    "Hand-wired, 50 mm, blitz": (WIRED, "blitz"),
    "Circuit boards, reeds of 7 to 35 AT": (replace(PCB, ampere_turns=(7, 35)), "club"),
    **{
        f"One reed, {diameter} × {height} mm magnet": (replace(ONE_REED, magnet=(diameter, height)), "club")
        for diameter, height in ((6, 2), (8, 3), (10, 3), (12, 3), (15, 3))
    },
}

MAGNETS = (8, 3), (10, 2), (10, 3), (12, 2), (12, 3), (15, 2), (10, 5), (12, 4), (15, 3)
GRADES = (10, 15), (15, 20), (15, 30)  # in ampere-turns, as reeds are sold
THICKER_MM = 0, 1, 3  # than the 3 mm top, which is the thinnest that is stiff enough
COUNTS = 1, 2, 3
APART_MM = 6  # at least, between reeds side by side, whose iron would otherwise share the field
FINALISTS = 3


def simulated(sensing):
    reeds = tuple(complex(*reed) for reed in sensing.reeds)
    return Build(sensing.square, sensing.magnet, sensing.gap, sensing.closes, reeds, OPENS)


@cache
def landings(square):
    """Places all over the square, and the share of club players' landings at each."""
    steps = np.linspace(-Build.reach, Build.reach, 48) * square
    places = (steps[:, None] + 1j * steps).ravel()
    spread = (TAILS - 2) * (HABITS["club"].scatter * square) ** 2
    weights = (1 + abs(places) ** 2 / spread) ** -(TAILS / 2 + 1)
    return places, weights / weights.sum()


def would_miss(sensing):
    """The % of landings that would close no reed. Games give fewer, since a reed may close on the way."""
    (places, weights), (least, most) = landings(sensing.square), sensing.closes
    stays_open = np.clip((most - abs(felt.fields(sensing, places))) / (most - least), 0, 1)
    return 100 * weights @ stays_open.prod(0)


def best_placed(sensing, count):
    """Its reeds lie in a stagger about the centre, found on a 3 mm grid and then on a 1 mm one."""

    def at(x, y):
        reeds = {1: ((x, 0),), 2: ((x, -y), (-x, y)), 3: ((x, -y), (0, 0), (-x, y))}[count]
        return replace(sensing, reeds=reeds)

    def cost(place):
        crowded = count > 1 and 2 * place[1] / (count - 1) < APART_MM
        return np.inf if crowded else would_miss(at(*place))

    x, y = min(itertools.product(range(2, 15, 3), range(3, 16, 3)), key=cost)
    return at(*min(itertools.product(range(x - 2, x + 3), range(y - 2, y + 3)), key=cost))


def faults(sensing):
    holds = felt.from_neighbours(sensing) > sensing.holds
    pushes = felt.pushes_within(sensing.magnet) > sensing.square - 2 * field.ASTRAY_MM
    return ["may hold"] * holds + ["pushes"] * pushes


def candidates(design):
    """The design; the best with no fault and no more reeds; and those that differ from it in one way."""
    choices = MAGNETS, [design.gap + mm for mm in THICKER_MM], GRADES, COUNTS
    own = design.magnet, design.gap, design.ampere_turns, len(design.reeds)
    found = {
        (magnet, gap, grade, count): best_placed(Sensing(design.square, magnet, gap, (), grade), count)
        for magnet, gap, grade, count in itertools.product(*choices)
    }
    sound = [each for each in found.values() if len(each.reeds) <= len(design.reeds) and not faults(each)]
    print(f"\n{design.square:g} mm squares: {len(found)} builds ranked by their fields")
    near = [each for key, each in found.items() if sum(a != b for a, b in zip(key, own, strict=True)) == 1]
    moved = [replace(design, reeds=((x, -y), (-x, y))) for x, y in ((6, 3), (7, 6), (5, 7), (3, 9))]
    return dict.fromkeys([design, *sorted(sound, key=would_miss)[:FINALISTS], *near, *moved])


def held(game):
    """How many plies end with a switch closed under an empty square."""
    board, switches, count = game.start.copy(), game.performance.switches, 0
    touches = sorted(game.performance.touches, reverse=True)
    for ply in game.plies:
        while touches and touches[-1][0] <= ply.landed + 10:
            _, square, closed = touches.pop()
            switches = switches & ~(1 << square) | closed << square
        board.push(ply.move)
        count += bool(switches & ~board.occupied)
    return count


def measure(sensing, habits, games):
    """In %: unfelt landings, captures with no blink, plies that leave a reed held, and games read right."""
    count = Counter()
    for seed, moves in games:
        game = play(moves, habits, simulated(sensing), seed)
        blinks = [ply.blinked for ply in game.plies if ply.blinked is not None]
        count.update(plies=len(game.plies), unfelt=sum(ply.unfelt_after for ply in game.plies))
        count.update(captures=len(blinks), unseen=blinks.count(False), held=held(game))
        count.update(right=score(game, read(game)[0])["right %"])
    shares = ("unfelt", "plies"), ("unseen", "captures"), ("held", "plies")
    return *(100 * count[part] / max(1, count[whole]) for part, whole in shares), count["right"] / len(games)


def report(name, sensing, habits, games):
    unfelt, unseen, holding, right = measure(sensing, habits, games)
    print(f"| {name} | {unfelt:.1f}% | {unseen:.0f}% | {holding:.1f}% | {right:.0f}% |", flush=True)
    return unfelt


def described(sensing):
    build = "{} × {}, gap {:.1f}, {} to {} AT".format(*sensing.magnet, sensing.gap, *sensing.ampere_turns)
    reeds = "{} from ({:g}, {:g})".format(len(sensing.reeds), *sensing.reeds[0])
    return ", ".join([build, reeds, f"{would_miss(sensing):.2f}% by field", *faults(sensing)])


def main():
    parser = parser_for(__doc__, games=200)
    parser.add_argument("--pgn", type=Path, help="play these games in place of invented ones")
    parser.add_argument("--search", action="store_true", help="compare the designs with other builds")
    arguments = parser.parse_args()
    seeds, targets = seeds_of(arguments), Targets()
    games = list(zip(seeds, lines(seeds, arguments.pgn), strict=True))
    print("| Build | Unfelt | Unseen | Held | Right |")
    if arguments.search:
        for design in (PCB, WIRED):
            for sensing in candidates(design):
                report(described(sensing), sensing, "club", games)
        return
    unfelt = {name: report(name, sensing, habits, games) for name, (sensing, habits) in ROWS.items()}
    for name in DESIGNS:
        targets.at_most(f"{name}: landings unfelt", unfelt[name], MOST_UNFELT, "%")
    targets.finish()


if __name__ == "__main__":
    run(main)
