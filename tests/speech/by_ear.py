"""A game against the computer, by a player who cannot see the board's lights or display."""

import re
from typing import NamedTuple

import chess

from boardctl.basics import Button
from boardctl.coach import engine
from boardctl.mock.table import touches_for
from boardctl.speech import Speech
from tests.coach.company import CoachedRig, eventually
from tests.programs import need


class Words(NamedTuple):
    """What the player listens for. They are written out, so that a test does not trust the catalogue."""

    files: tuple[str, ...]
    to: str
    invitation: str
    button_help: str
    choices: dict[str, str]  # each menu's title, and the row to choose in it
    move_for_white: str
    black_to_move: str
    illegal: str
    back_to: str
    black_wins: str


class BlindPlayer:
    """Knows the game only from the phrases, and touches only the pieces and the buttons."""

    def __init__(self, rig, words):
        self._rig, self._words, self._heard, self.board = rig, words, [], chess.Board()
        rig.app.join(Speech(rig.app.send, rig.hardware.now, lambda phrase, _: self._heard.append(phrase)))

    def hear(self, pattern):
        """Waits for such a phrase, and forgets those before it."""
        found = []

        def listened():
            self._rig.take_commands()
            while self._heard and not any(found):
                found.append(re.fullmatch(pattern, self._heard.pop(0)))
            return any(found)

        eventually(listened)
        return found[-1]

    def choose(self, title, row):
        self.hear(title)
        passed = []
        while not (heard := self.hear(f"(?!{self._words.button_help}).*")[0]).startswith(row):
            assert heard not in passed, f"{title} has no {row!r} among {passed}"
            passed.append(heard)
            self._rig.press(Button.DOWN)
        self._rig.press(Button.OK)

    def make(self, origin, target):
        move = self.board.find_move(origin, target)
        for square, occupied in touches_for(self.board, move):
            self._rig.set_square(square, occupied)
            self._rig.wait(400)
        self.board.push(move)

    def obey(self):
        files = self._words.files
        square = rf"({'|'.join(files)}) ([1-8])"
        self.hear(self._words.move_for_white)
        said = self.hear(f"{square} {self._words.to} {square}").groups()
        self.make(*(chess.square(files.index(file), int(rank) - 1) for file, rank in (said[:2], said[2:])))


def play_by_ear(folder, monkeypatch, language, words):
    """Play Black to the end, with one illegal move. Returns the record, and the moves as they were heard."""
    monkeypatch.setattr(engine, "NICENESS", 0)
    with (
        CoachedRig(folder, speech=True, language=language) as rig,
        engine.UciEngine([need("stockfish")]) as brain,
    ):
        player = BlindPlayer(rig, words)
        rig.listen()
        player.hear(words.invitation)
        rig.press(Button.UP)
        for title, row in words.choices.items():
            player.choose(title, row)
        player.obey()

        player.hear(words.black_to_move)
        rig.touch("-a7 +a3")
        rig.wait(3000)
        player.hear(words.illegal)
        player.hear(f"{words.back_to} {words.files[0]} 7")
        rig.touch("-a3 +a7")

        while not player.board.is_game_over():
            rig.wait(1000)
            move = brain.best(player.board, engine.Effort(60, nodes=3000)).moves[0]
            player.make(move.from_square, move.to_square)
            if not player.board.is_game_over():
                player.obey()
        player.hear(words.black_wins)
        return rig.view.record, tuple(player.board.move_stack)
