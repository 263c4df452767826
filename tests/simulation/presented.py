"""The core with its lights, display and buttons, and no chips."""

from __future__ import annotations

from typing import Any

import chess

from boardctl.basics import Button, Millis, UserError
from boardctl.feedback.presenter import Output, Presenter
from boardctl.game.commands import Command
from boardctl.game.requests import UNAVAILABLE, ServiceRequest
from boardctl.game.view import View
from boardctl.mock.table import MockTable

PRESS_MS = 200


class PresentedTable(MockTable):
    """It renders only when the loop would: on a new view, a press, or the presenter's own wake."""

    output: Output

    def __init__(self, presenter: Presenter, fen: str = chess.STARTING_FEN, **settings: Any) -> None:
        self.presenter = presenter
        self._shown: View | None = None
        self._render_at: Millis | None = None
        super().__init__(fen, **settings)

    def wait(self, ms: Millis) -> None:
        until = self.now + ms
        self._show()
        while self.now < until:
            timers = until, self.table.wake, self._render_at
            self.table.advance(min(timer for timer in timers if timer is not None))
            self._show()

    def send(self, command: Command) -> None:
        super().send(command)
        self._show()

    def ask(self, request: ServiceRequest) -> None:
        raise UserError(UNAVAILABLE)

    def press(self, *buttons: Button) -> None:
        for button in buttons:
            for command in self.presenter.press(button, self.view, self.now):
                try:
                    self.ask(command) if isinstance(command, ServiceRequest) else super().send(command)
                except UserError as error:
                    self.presenter.refuse(str(error), self.now)
            self.render()
            self.wait(PRESS_MS)

    def render(self) -> None:
        self._shown, self.output = self.table.view, self.presenter.render(self.view, self.now)
        self._render_at = self.output.wake

    def _show(self) -> None:
        if self.table.view is not self._shown or (
            self._render_at is not None and self.now >= self._render_at
        ):
            self.render()
