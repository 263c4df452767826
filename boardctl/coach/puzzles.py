"""Positions in which a player went wrong, brought back until they are solved at the first try, unaided."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import chess

from boardctl.archive.player_games import sides_played
from boardctl.archive.store import Store
from boardctl.basics import UserError
from boardctl.coach import past_games
from boardctl.coach.context import JobContext
from boardctl.coach.review import MISTAKE
from boardctl.game import partners
from boardctl.game.commands import NewGame, RemarkKind
from boardctl.game.record import Partner
from boardctl.rules.positions import parse_position

SPACING = 3  # others come first, or the answer would only be remembered


class Puzzle(NamedTuple):
    game: str  # its key
    fen: str
    chess960: bool
    played: str  # in UCI


class Puzzles:
    """Its methods are jobs, which may read and write the disk."""

    def __init__(self, store: Store, past: past_games.PastGames) -> None:
        self._store, self._past = store, past
        self._player = ""
        self._shown: deque[Puzzle] = deque(maxlen=SPACING)
        self._spoilt = False  # a wrong move was tried in the latest

    def start(self, player: str | None, context: JobContext) -> None:
        self._player = self._player if player is None else player
        resting = []
        for puzzle in self._unsolved(context):
            if puzzle not in self._shown:
                break
            resting.append(puzzle)
        else:
            if not resting:
                self._past.say(context, "No puzzles are left. Each game brings new ones.", RemarkKind.PUZZLE)
                return
            puzzle = min(resting, key=self._shown.index)
            self._shown.remove(puzzle)
        context.pause(0)
        self._shown.append(puzzle)
        self._spoilt = False
        context.send(
            NewGame(puzzle.fen, puzzle.chess960, partner=Partner(partners.PUZZLE, "Puzzle"), practice=True)
        )

    def judge(self, context: JobContext) -> None:
        """After the try the pieces are the player's, to see how it goes on."""
        record = context.view.record
        puzzle = next((shown for shown in reversed(self._shown) if shown.fen == record.fen), None)
        if not puzzle or len(record.moves) > 1:
            return
        board, played = record.start(), chess.Move.from_uci(puzzle.played)
        if not record.moves:
            context.say_once(past_games.task(board, played), kind=RemarkKind.PUZZLE)
            return
        good, text = context.think(lambda engine: past_games.compare(engine, board, record.moves[0], played))
        context.pause_until(context.pace.settle)
        self._spoilt |= not good
        if not good:
            context.say_once(text, warning=True, kind=RemarkKind.PUZZLE)
        elif self._spoilt or record.helped:
            context.say_once(
                f"{text} It will come back, to be solved at the first try.", kind=RemarkKind.PUZZLE
            )
        else:
            self._solve(puzzle)
            context.say_once(text, kind=RemarkKind.SOLVED)

    def _unsolved(self, context: JobContext) -> Iterator[Puzzle]:
        """From the newest game back. A game is reviewed when it is reached, and again if it changes."""
        for side in sides_played(self._store, self._player or None):
            kept = self._store.values(f"puzzles/{side.key}")
            puzzles = [Puzzle(side.key, *row) for row in kept.get("unsolved", ())]
            if kept.get("of") != side.content:
                record = self._store.get(side.id).record
                if record.on_server:
                    continue
                found = [
                    Puzzle(side.key, point.fen, record.chess960, point.move.uci())
                    for point in self._past.turning_points(context, record)
                    if point.cost >= MISTAKE and _can_be_set_up(point.fen, record.chess960)
                ]
                # An earlier release noted only what was left, so the rest was solved, if the game was over.
                solved = kept.get("solved", [])
                if "unsolved" in kept and "of" not in kept:
                    last = max((found.index(one) for one in puzzles if one in found), default=-1)
                    done = found if record.result != "*" else found[: last + 1]
                    solved = [list(one[1:]) for one in done if one not in puzzles]
                puzzles = [one for one in found if list(one[1:]) not in solved]
                notes = {"of": side.content, "unsolved": [one[1:] for one in puzzles], "solved": solved}
                self._store.keep_values(f"puzzles/{side.key}", notes)
            yield from (puzzle for puzzle in puzzles if chess.Board(puzzle.fen).turn == side.color)

    def _solve(self, puzzle: Puzzle) -> None:
        topic, row = f"puzzles/{puzzle.game}", list(puzzle[1:])
        if kept := self._store.values(topic):
            unsolved = [other for other in kept.get("unsolved", ()) if other != row]
            self._store.keep_values(topic, {"unsolved": unsolved, "solved": [*kept.get("solved", ()), row]})


def _can_be_set_up(fen: str, chess960: bool) -> bool:
    """An illegal move may have left two bishops on one colour, for instance."""
    try:
        parse_position(fen, chess960)
    except UserError:
        return False
    return True
