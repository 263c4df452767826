import asyncio
import socket
from contextlib import asynccontextmanager, closing

import aiohttp
import pytest

from boardctl.game.commands import Remark
from boardctl.web import limits, live
from tests.web.served import HERE, PATIENCE_S, UPGRADE


@asynccontextmanager
async def watching(served, machine=HERE):
    connector = aiohttp.TCPConnector(local_addr=(machine, 0))
    async with (
        asyncio.timeout(PATIENCE_S),
        aiohttp.ClientSession(connector=connector) as session,
        session.ws_connect(f"http://{HERE}:{served.port}/api/live") as watcher,
    ):
        yield watcher


async def hear(watcher, topic, wanted=lambda data: True, passed=None):
    while True:
        message = await watcher.receive_json()
        if message["type"] == topic and wanted(message["data"]):
            return message["data"]
        if passed is not None:
            passed.append(message["type"])


def test_a_watcher_gets_the_state_at_once_and_on_each_change(served):
    async def watch():
        async with watching(served) as watcher:
            assert await hear(watcher, "state") == served.get("/api/state").json
            served.play("e4")
            assert (await hear(watcher, "state", lambda state: state["moves"]))["moves"] == ["e2e4"]

    asyncio.run(watch())


def test_a_quiet_board_still_has_a_pulse(served, monkeypatch):
    monkeypatch.setattr(live, "PULSE_SECONDS", 0.02)

    async def watch():
        async with watching(served) as watcher:
            return [await hear(watcher, "clock") for _ in range(3)]

    assert asyncio.run(watch()) == [None] * 3


def test_watchers_are_limited(served, monkeypatch):
    monkeypatch.setattr(limits, "WATCHERS", 1)

    async def watch():
        async with watching(served), watching(served):
            pass

    with pytest.raises(aiohttp.WSServerHandshakeError, match="429"):
        asyncio.run(watch())


def test_a_watcher_that_never_reads_holds_nobody_up_and_is_dropped(served, monkeypatch):
    monkeypatch.setattr(limits, "STALL_SECONDS", 0.5)
    monkeypatch.setattr(limits, "WATCHERS", 2)

    async def watch():
        async with watching(served) as watcher:
            for number in range(10_000):
                if number and served.get("/api/live", headers=UPGRADE).status == 101:
                    return number  # its place is free again
                text = f"{number} {'x' * 500_000}"
                served.send(Remark((), text))
                await hear(
                    watcher, "state", lambda state, text=text: (state["remark"] or {}).get("text") == text
                )

    with closing(served.connect()) as deaf:
        deaf.request("GET", "/api/live", headers=UPGRADE)
        assert deaf.sock.recv(12, socket.MSG_WAITALL).endswith(b"101")
        assert asyncio.run(watch()) > 1
