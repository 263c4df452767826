"""Simulated hands against the fake Lichess: what is sent under each setting, and how soon.

python -m tests.benchmarks.bench_lichess [GAMES [SETTING...] [STYLE...]]

The style `real` has pieces that land off centre. The hands and the game run on simulated time, which stands
still while a move crosses the loopback.
"""

import statistics
import sys
import tempfile
from contextlib import closing
from pathlib import Path

from boardctl.game.settings import CHOICES
from boardctl.mock.hands import STYLES
from tests.benchmarks.targets import Targets
from tests.lichess.fake import FakeLichess
from tests.lichess.players import REAL, play_games

PLIES = 60
SETTINGS, HANDS = CHOICES["sending"], (*STYLES, REAL)
NONE_WRONG = {"careful": ("club", "worn", "slider", "blitz", REAL), "quick": (), "button": HANDS}


def measure(targets, games, setting, style):
    with tempfile.TemporaryDirectory() as folder, closing(FakeLichess(keep_alive=7)) as server:
        tally = play_games(server, Path(folder), style, games, PLIES, setting)
    wrong, asked = len(tally.wrong), tally.asked.total() / tally.moves
    print(f"{setting}, {style}: {wrong} of {games} games ({wrong / games:.1%}) have a wrongly sent move")
    print(f"  {tally.moves} moves; buttons for {asked:.1%}: {dict(tally.asked)}")
    for failure in tally.wrong + tally.stuck:
        print(f"  {failure}")
    if tally.delays:
        median = statistics.median(tally.delays) / 1000
        print(f"  the others were sent after a median of {median:.2f} s")
        if (setting, style) == ("quick", "tidy"):
            targets.at_most("  median delay", median, 0.8, " s")
    if style in NONE_WRONG[setting]:
        targets.at_most("  games with a wrong move", wrong, 0)
    targets.at_most("  games that could not go on", len(tally.stuck), 0)


def main(games="200", *names):
    if unknown := set(names) - {*SETTINGS, *HANDS}:
        sys.exit(f"{min(unknown)}: not one of {', '.join((*SETTINGS, *HANDS))}")
    targets = Targets()
    for setting in [name for name in names if name in SETTINGS] or SETTINGS:
        for style in [name for name in names if name in HANDS] or HANDS:
            measure(targets, int(games), setting, style)
    targets.finish()


if __name__ == "__main__":
    main(*sys.argv[1:])
