"""Lichess as the loop sees it. Until the token's file appears, it only looks for that, without aiohttp."""

from __future__ import annotations

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from boardctl.basics import UserError
from boardctl.companion import Companion, Send
from boardctl.game.commands import Fault
from boardctl.game.online import Online, OnlineRequest
from boardctl.game.requests import ServiceRequest
from boardctl.game.view import OnlineNews, View
from boardctl.lichess.account import LINK_AGAIN, Account, load_account

if TYPE_CHECKING:
    import asyncio

    from boardctl.lichess.client import Timing
    from boardctl.lichess.connection import Connection

PART = "Lichess"  # as faults name it
_CLOSE_LIMIT_S = 5.0


class LichessPlay(Companion):
    def __init__(
        self,
        url: str,
        data_dir: Path,
        send: Send,
        tell: Callable[[OnlineNews], None],
        *,
        timing: Timing | None = None,
        look_seconds: float = 1.0,
    ) -> None:
        """The token's file is looked at every `look_seconds`, since another process may write it."""
        self._url, self._data_dir, self._send, self._tell = url, data_dir, send, tell
        self._timing, self._look_seconds = timing, look_seconds
        self._view: View | None = None
        self._running: tuple[asyncio.AbstractEventLoop, Connection] | None = None
        self._fault = ""
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._work, name="lichess", daemon=True)
        self._thread.start()

    def show(self, view: View) -> None:
        self._view = view
        self._pass_on(lambda connection: connection.show(view))

    def request(self, request: ServiceRequest) -> bool:
        if not isinstance(request, OnlineRequest):
            return False
        return self._pass_on(lambda connection: connection.request(request))

    def close(self) -> None:
        self._closed.set()
        self._thread.join(_CLOSE_LIMIT_S)

    def _pass_on(self, call: Callable[[Connection], None]) -> bool:
        if running := self._running:
            with suppress(RuntimeError):  # its loop has just ended
                running[0].call_soon_threadsafe(call, running[1])
                return True
        return False

    def _work(self) -> None:
        while not self._closed.is_set():
            if account := self._look():
                import asyncio

                asyncio.run(self._connect(account))
                self._tell(OnlineNews(Online()))
            else:
                self._closed.wait(self._look_seconds)

    def _look(self) -> Account | None:
        account, stranded = None, bool(self._view and self._view.record.on_server)
        try:
            account = load_account(self._data_dir, self._url)
            fault = f"This game needs Lichess. {LINK_AGAIN}" if stranded and not account else ""
        except UserError as error:
            fault = str(error)
        if fault != self._fault:
            self._fault = fault
            self._send(Fault(PART, fault))
        return account

    async def _connect(self, account: Account) -> None:
        import asyncio

        from boardctl.lichess.connection import Connection

        def unchanged() -> bool:
            with suppress(UserError):
                return not self._closed.wait(self._look_seconds) and (
                    load_account(self._data_dir, self._url) == account
                )
            return False

        connection = Connection(
            account, self._data_dir, self._send, lambda news: self._tell(OnlineNews(news)), self._timing
        )
        self._running = asyncio.get_running_loop(), connection
        try:
            if self._view:
                connection.show(self._view)
            while await asyncio.to_thread(unchanged):
                pass
        finally:
            self._running = None
            await connection.close()
