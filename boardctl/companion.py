"""How the page, the coach and the DGT port join the loop."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeAlias

from boardctl.feedback.message import Situation
from boardctl.game.commands import Command
from boardctl.game.requests import ServiceRequest
from boardctl.game.view import View

Send: TypeAlias = Callable[[Command | ServiceRequest], "Future[None]"]
"""Queues a command for the loop, from any thread. The future holds the UserError of a refusal."""


class Companion:
    """The loop calls these between a scan and the next, so none of them may block."""

    def show(self, view: View) -> None:
        """The view has changed. Running clocks are no change: ask `view.clock` with the time."""

    def present(self, situation: Situation) -> None:
        """What there is to say may have changed. `situation.message` gives the words and choices."""

    def request(self, request: ServiceRequest) -> bool:
        """Act on a request, if it is this companion's. Raise UserError to refuse it."""
        return False

    def close(self) -> None:
        """The program is stopping."""
