"""Each endpoint has its own limit and its own pause, and a seek is slow to answer."""

import asyncio
from dataclasses import replace

import pytest

from boardctl.game.online.requests import GameTerms, SeekGame
from boardctl.lichess import limits
from boardctl.lichess.client import Client, TooOften
from boardctl.rules.ending import Reason
from tests.lichess.fake import TOKEN
from tests.lichess.tables import QUICK, over

A_REAL_PAUSE = replace(QUICK, after_429=600)


def test_a_move_waits_out_its_pause_and_keeps_its_stream(face, server):
    face.join()
    streams = server.count("game/stream")
    server.fail("/move/", 429)
    face.exchange("e4")
    face.hears("a minute's pause")
    first, second = (at for at, each in zip(server.times, server.requests, strict=True) if "/move/" in each)
    assert second - first >= QUICK.after_429 and server.count("game/stream") == streams
    face.exchange("e5 Nf3")
    assert not face.view.faults


@pytest.mark.parametrize("endpoint", ["/draw/", "stream/event"])
def test_a_429_elsewhere_holds_up_no_move(connect, server, endpoint):
    face = connect(A_REAL_PAUSE)
    face.join()
    face.exchange("e4 e5")
    server.fail(endpoint, 429)
    face.choose("Menu", "Offer draw", "Yes") if "draw" in endpoint else server.cut_streams()
    face.hears("pause")
    asked = server.count(endpoint)
    face.exchange("Nf3 Nc6")
    assert len(face.game.moves) == 4 and server.count(endpoint) == asked


def test_a_player_can_resign_while_moves_are_paused(connect, server):
    face = connect(A_REAL_PAUSE)
    face.join()
    face.exchange("e4 e5")
    server.fail("/move/", 429)
    face.play("Nf3")
    face.wait(4000)
    face.hears("pause")
    face.let_news_pass()
    face.choose("Menu", "Resign", "Yes")
    assert over(face) == ("0-1", Reason.RESIGNATION)


@pytest.mark.parametrize(
    ("method", "paths", "most"),
    [
        ("POST", ["/api/board/seek", "/api/challenge/ai"], 5),
        ("POST", ["/api/challenge/rival", "/api/challenge/Rival"], 5),
        ("GET", ["/api/stream/event"], 30),
    ],
)
def test_the_known_limits_are_kept_without_a_429(server, method, paths, most):
    async def ask(client, number):
        form = {"rated": "false", "days": "1", "level": "1"} if method == "POST" else None
        lines = client.stream(method, paths[number % len(paths)], form)
        await anext(lines)
        await lines.aclose()

    async def use_up():
        async with Client(server.url, TOKEN, QUICK) as client:
            for number in range(most):
                await ask(client, number)
            with pytest.raises(TooOften):
                await ask(client, most)
        assert (len(server.requests), server.too_often) == (most, 0)
        async with Client(server.url, TOKEN, QUICK) as unaware:
            with pytest.raises(TooOften):
                await ask(unaware, most)
        assert server.too_often == 1

    asyncio.run(use_up())


def test_forty_challenges_a_day(monkeypatch):
    kept, now = limits.Limits(60), 1000
    monkeypatch.setattr(limits.time, "monotonic", lambda: now)
    for _ in range(40):
        assert not kept.wait("/api/challenge/rival")
        kept.count("/api/challenge/rival")
        now += 60
    assert kept.wait("/api/challenge/other") == 86_400 - 40 * 60
    assert not kept.wait("/api/challenge/game0001/accept")


def test_a_seek_outlasts_the_wait_for_any_other_answer(connect, server):
    server.seek_keep_alive = 1.3
    face = connect(replace(QUICK, answer=1))
    face.ask(SeekGame(GameTerms()))
    face.until(lambda view: view.online.waiting and server.seeks)
    face.until(lambda _: not server.seeks or limits.time.monotonic() > server.times[-1] + 1.4)
    server.join_seek()
    face.joined()


def test_a_seek_that_has_no_answer_yet_is_shown_and_holds_nothing_up(face, server):
    server.seek_keep_alive = 600
    face.ask(SeekGame(GameTerms()))
    face.until(lambda view: view.online.waiting and server.seeks)
    server.challenge()
    face.until(lambda view: view.online.challenges)
    face.choose("Decline")
    face.until(lambda _: not server.challenges)
    face.choose("Stop")
    face.until(lambda view: not server.seeks and not view.online.waiting)
