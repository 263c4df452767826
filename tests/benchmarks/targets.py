"""Figures beside their targets."""

import sys

from boardctl.basics import UserError


class Targets:
    def __init__(self):
        self.missed = 0

    def at_most(self, what, figure, limit, unit=""):
        self._judge(f"{what}: {figure:.2f}{unit} (at most {limit:g}{unit})", figure > limit)

    def at_least(self, what, figure, limit, unit=""):
        self._judge(f"{what}: {figure:.2f}{unit} (at least {limit:g}{unit})", figure < limit)

    def below(self, what, figure, limit, unit=""):
        self._judge(f"{what}: {figure:.2f}{unit} (below {limit:g}{unit})", figure >= limit)

    def _judge(self, line, missed):
        self.missed += missed
        print(line + "  MISSED" * missed, flush=True)

    def finish(self):
        raise SystemExit(bool(self.missed))


def run(main):
    """A bad file of games ends the benchmark with one line, and no traceback."""
    try:
        main()
    except (UserError, OSError) as error:
        sys.exit(str(error))
