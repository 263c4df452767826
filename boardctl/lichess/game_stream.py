"""One game's stream, and the moves that are sent to it.

A move whose answer was lost may have been taken. So after any failure the stream is opened afresh, and the
move goes again only if the whole game that it begins with still lacks it.
"""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import replace

from boardctl.companion import Send
from boardctl.game.commands import ServerState
from boardctl.game.online import GameAction, Offers, Sent
from boardctl.game.record import GameRecord
from boardctl.lichess import payloads
from boardctl.lichess.client import UNREADABLE, Client, Json, Refused, Unreachable

ACTION_PATHS = {
    GameAction.DRAW: "draw/yes",
    GameAction.NO_DRAW: "draw/no",
    GameAction.TAKEBACK: "takeback/yes",
    GameAction.NO_TAKEBACK: "takeback/no",
    GameAction.RESIGN: "resign",
    GameAction.ABORT: "abort",
    GameAction.CLAIM_WIN: "claim-victory",
    GameAction.CLAIM_DRAW: "claim-draw",
}


def stream_path(game: str) -> str:
    return f"/api/board/game/stream/{game}"


class GameStream:
    """`on_offers` and `on_news` tell the player; `on_trouble` is given "" when all is well again."""

    def __init__(
        self,
        client: Client,
        record: GameRecord,
        send: Send,
        on_offers: Callable[[Offers], None],
        on_news: Callable[[str], None],
        on_trouble: Callable[[str], None],
    ) -> None:
        assert record.partner
        self.record, self.id = record, record.partner.detail
        self.over = False
        self._client, self._send = client, send
        self._on_offers, self._on_news, self._on_trouble = on_offers, on_news, on_trouble
        self._state: ServerState | None = None  # None while the stream is down
        self._offers = Offers()
        self._claim_timer: asyncio.TimerHandle | None = None
        self._wanted: Sent | None = None
        self._posted: Sent | None = None
        self._refusal: tuple[Sent, str] | None = None
        self._changed = asyncio.Event()

    @property
    def aborted(self) -> bool:
        return self.over and self._state is not None and self._state.result == "*"

    def offer_move(self, sent: Sent | None) -> None:
        if sent != self._wanted:
            self._wanted = sent
            self._changed.set()

    async def act(self, action: GameAction) -> None:
        await self._client.call("POST", f"/api/board/game/{self.id}/{ACTION_PATHS[action]}")

    async def follow(self, answer_seconds: float) -> None:
        """Returns when the game is over, or should be looked at afresh. Raises what the client does."""
        self._state = None
        tasks = [asyncio.create_task(self._listen()), asyncio.create_task(self._post_moves(answer_seconds))]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            self._set_gone(False, None)
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    async def _listen(self) -> None:
        async with aclosing(self._client.stream("GET", stream_path(self.id))) as events:
            async for event in events:
                try:
                    self._take(event)
                except payloads.MALFORMED:
                    raise Unreachable(UNREADABLE) from None
                if self.over:
                    return
        raise Unreachable("The connection to Lichess was cut")

    def _take(self, event: Json) -> None:
        match event.get("type"):
            case "gameFull":
                self._posted = None
                self._take_state(event["state"])
            case "gameState":
                self._take_state(event)
            case "opponentGone":
                self._set_gone(event["gone"], event.get("claimWinInSeconds"))

    def _take_state(self, event: Json) -> None:
        before, state = self._state, payloads.server_state(self.record, event)
        self._state, self.over = state, event["status"] not in payloads.GOING_ON
        if self._refusal:
            (self._posted, why), self._refusal = self._refusal, None
            if state.moves == self._posted.line[:-1] and not self.over:
                state = replace(state, refused=True)
                self._on_news(why)
        self._send(state)
        draw, takeback = (payloads.offered_by(event, what) for what in ("draw", "takeback"))
        if before and not self.over:
            own, old = next(color for color in (True, False) if color not in self.record.guided), self._offers
            if len(state.moves) < len(before.moves):
                self._on_news("The move is taken back")
            elif old.takeback == own and takeback is None:
                self._on_news("No takeback")
            elif old.draw == own and draw is None:
                self._on_news("No draw")
        self._set_offers(Offers() if self.over else replace(self._offers, draw=draw, takeback=takeback))
        if not self._pending():
            self._on_trouble("")
        self._changed.set()

    def _set_gone(self, gone: bool, seconds: float | None) -> None:
        if self._claim_timer:
            self._claim_timer.cancel()
        if gone and seconds:
            self._claim_timer = asyncio.get_running_loop().call_later(seconds, self._set_gone, True, 0)
        self._set_offers(replace(self._offers, gone=gone, may_claim=gone and seconds == 0))

    def _set_offers(self, offers: Offers) -> None:
        self._offers = offers
        self._on_offers(offers)

    def _pending(self) -> Sent | None:
        sent, state = self._wanted, self._state
        due = sent and state and not self.over and sent != self._posted and sent.line[:-1] == state.moves
        return sent if due else None

    async def _post_moves(self, answer_seconds: float) -> None:
        while True:
            self._changed.clear()
            if not (sent := self._pending()):
                await self._changed.wait()
                continue
            self._posted = sent
            try:
                await self._client.call("POST", f"/api/board/game/{self.id}/move/{sent.line[-1].uci()}")
            except Refused as refusal:
                self._refusal = sent, str(refusal)
                return
            # The server has the move, so a stream that does not show it soon has gone silent.
            try:
                async with asyncio.timeout(answer_seconds):
                    while self._state and self._state.moves == sent.line[:-1] and self._wanted == sent:
                        self._changed.clear()
                        await self._changed.wait()
            except TimeoutError:
                raise Unreachable("Lichess does not answer") from None
