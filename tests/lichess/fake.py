"""A Lichess on loopback: real games and clocks, OAuth, and a network that fails on request.

Call its public methods from any thread. The other player is whoever calls `move`, `offer` and the like.

It is as unkind as the real server, whose source is lichess-org/lila: it has that server's limits, answers
"ok" to requests that it ignores, and is silent where that one is.
"""

import asyncio
import base64
import functools
import hashlib
import html
import itertools
import json
import socket
import threading
import time
from collections import defaultdict
from urllib.parse import urlencode

import chess
from aiohttp import web

from tests.lichess.fake_game import RIVAL, USER, FakeGame, speed, variant_json
from tests.lichess.fake_round import FakeRound

TOKEN = "lip_" + "s3cret" * 4
SCOPES = {"/api/broadcast/": "study:write", "/api/token": "", "/api/": "board:play"}
# So many requests within so many seconds. Seeks and games against the computer are counted together.
LIMITS = {"setup": [(5, 60)], "challenge": [(5, 60), (40, 86_400)], "events": [(30, 600)]}
DRAW_OFFER_PLIES = 20


def in_its_loop(method):
    @functools.wraps(method)
    def call(self, *arguments, **options):
        if threading.current_thread() is self._thread:
            return method(self, *arguments, **options)

        async def run():
            return method(self, *arguments, **options)

        return asyncio.run_coroutine_threadsafe(run(), self._loop).result()

    return call


def _refusal(text, status=400):
    return web.json_response({"error": text}, status=status)


def _clock_of(form):
    if "time" in form:
        return int(form["time"]) * 60, int(form["increment"])
    return (int(form["clock.limit"]), int(form["clock.increment"])) if "clock.limit" in form else None


class FakeLichess:
    def __init__(self, keep_alive=0.1):
        """`keep_alive` stands for the 7 s between empty lines. Its other rhythms keep step with that."""
        self.tokens = {TOKEN: "board:play"}
        self.rounds = {"round001": FakeRound()}
        self.counted = defaultdict(list)  # when each of LIMITS was drawn on; clear it to let a day pass
        self.too_often = 0  # requests that were over a limit
        self.seek_keep_alive = keep_alive * 10 / 7
        self.games, self.challenges = {}, {}
        self.seeks = []  # the forms of those that stand
        self.requests = []  # "METHOD path", as they arrive
        self.times = []  # and when
        self.sent = None  # make it a list to collect every payload
        self._keep_alive, self._faults, self._codes = keep_alive, [], {}
        self._events, self._waiters, self._open, self._silent = [], {}, [], set()
        self._ids = (f"game{number:04}" for number in itertools.count(1))
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        asyncio.run_coroutine_threadsafe(self._start(listener), self._loop).result()

    async def _start(self, listener):
        app = web.Application(middlewares=[self._network])
        app.add_routes(
            [
                web.get("/oauth", self._consent),
                web.post("/api/token", self._give_token),
                web.delete("/api/token", self._revoke),
                web.post("/api/token/test", self._test_token),
                web.get("/api/stream/event", self._stream_events),
                web.post("/api/board/seek", self._seek),
                web.post("/api/challenge/ai", self._challenge_computer),
                web.post("/api/challenge/{name}", self._challenge),
                web.post("/api/challenge/{id}/{answer}", self._answer),
                web.get("/api/board/game/stream/{id}", self._stream_game),
                web.post("/api/board/game/{id}/{action:.+}", self._act),
                web.post("/api/broadcast/round/{id}/push", self._take_push),
            ]
        )
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.01)
        await self._runner.setup()
        await web.SockSite(self._runner, listener).start()

    def close(self):
        asyncio.run_coroutine_threadsafe(self._runner.cleanup(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    # The other players.

    @in_its_loop
    def start_game(
        self, color=chess.WHITE, clock=(900, 10), moves="", fen=chess.STARTING_FEN, id=None, **more
    ):
        board = chess.Board(fen, chess960=more.get("variant") == "chess960")
        for san in moves.split():
            board.push_san(san)
        game = FakeGame(id or next(self._ids), color, clock, board, **more)
        self.games[game.id] = game
        self._tell(self._events, game.event("gameStart"))
        self._changed(game)
        return game

    @in_its_loop
    def move(self, game, text):
        """By either side: the account's own stands for a move made on another device."""
        if game.board.turn != game.color:
            self.come_back(game)
        self._push(game, game.board.parse_san(text))

    @in_its_loop
    def offer(self, game, what, accept=True):
        self._offer(game, not game.color, what, accept)

    @in_its_loop
    def end(self, game, status, winner=None, only_event=False):
        """With `only_event`, the game's own stream stays open and says nothing of it."""
        game.settle()
        game.status, game.winner, game.offers = status, winner, {}
        self._set_timer(game)
        for line in () if only_event else (game.state(), None):
            self._tell(game.streams, line)
        self._tell(self._events, game.event("gameFinish"))

    @in_its_loop
    def leave(self, game, seconds):
        """The opponent goes, and the game can be claimed after so long. That is said again and again."""
        game.gone_until = time.monotonic() + seconds
        self._tell_gone(game, game.gone_until)

    @in_its_loop
    def come_back(self, game):
        if game.long_gone:
            self._tell(game.streams, {"type": "opponentGone", "gone": False})
        game.gone_until = None

    def _tell_gone(self, game, until):
        if game.gone_until == until and game.status == "started":
            seconds = max(0, int(until - time.monotonic()))
            self._tell(game.streams, {"type": "opponentGone", "gone": True, "claimWinInSeconds": seconds})
            self._loop.call_later(self._keep_alive * 5 / 7, self._tell_gone, game, until)

    @in_its_loop
    def challenge(self, clock=(300, 3), variant="standard", challenger=RIVAL, to=USER, rated=False):
        """An anonymous challenger is None."""
        control = {"type": "correspondence", "daysPerTurn": 3}
        if clock:
            control = {
                "type": "clock",
                "limit": clock[0],
                "increment": clock[1],
                "show": f"{clock[0] // 60}+{clock[1]}",
            }
        id = next(self._ids)
        challenge = {
            "id": id,
            "url": f"{self.url}/{id}",
            "status": "created",
            "rated": rated,
            "color": "random",
        }
        challenge |= {"challenger": challenger, "destUser": to, "variant": variant_json(variant)}
        challenge |= {
            "speed": speed(clock),
            "timeControl": control,
            "perf": {"icon": "", "name": speed(clock)},
        }
        self.challenges[id] = challenge, clock
        self._tell(self._events, self._challenge_event(id))
        return id

    @in_its_loop
    def answer(self, id, answer, color=chess.WHITE):
        """Accept, decline or cancel a challenge."""
        challenge, clock = self.challenges.pop(id)
        done = {"accept": "accepted", "decline": "declined", "cancel": "canceled"}[answer]
        for line in {"done": done}, None:
            self._tell(self._waiters.get(id, []), line)
        if answer == "accept":
            return self.start_game(
                color, clock, id=id, variant=challenge["variant"]["key"], rated=challenge["rated"]
            )
        why = {"declineReason": "Not now", "declineReasonKey": "later"} if answer == "decline" else {}
        event = {"type": f"challenge{done.capitalize()}", "challenge": challenge | {"status": done} | why}
        return self._tell(self._events, event)

    @in_its_loop
    def join_seek(self, color=chess.WHITE):
        form = self.seeks[-1]
        self._tell(self._waiters.get("seek", []), None)
        return self.start_game(color, _clock_of(form), rated=form["rated"] == "true")

    # The network.

    def fail(self, part, how, times=1):
        """The next requests with `part` in their path get that status, or are "dropped" before they are
        acted on, or have their answer "lost" after, or "hang"."""
        self._faults += [(part, how)] * times

    @in_its_loop
    def close_events(self):
        """As when another program opens that stream with the same token."""
        self._tell(self._events, None)

    @in_its_loop
    def mend(self):
        self._faults.clear()

    @in_its_loop
    def cut_streams(self):
        for _, transport in self._open:
            transport.abort()

    @in_its_loop
    def silence_streams(self):
        """Those that are open stay so, and carry nothing more."""
        self._silent |= {queue for queue, _ in self._open}

    @in_its_loop
    def garble(self, game, line):
        self._tell(game.streams, line)

    @property
    def streaming(self):
        return len(self._open)

    def count(self, part):
        return sum(part in request for request in self.requests)

    @web.middleware
    async def _network(self, request, handler):
        self.times.append(time.monotonic())
        self.requests.append(f"{request.method} {request.path}")
        fault = next((each for each in self._faults if each[0] in request.path), None)
        if how := fault and fault[1]:
            self._faults.remove(fault)
        if isinstance(how, int):
            return _refusal("Not now", how)
        if how == "hang":
            await asyncio.Event().wait()
        open_to_all = request.path == "/oauth" or (request.method, request.path[:10]) == (
            "POST",
            "/api/token",
        )
        if not open_to_all:
            scopes = self.tokens.get(request.headers.get("Authorization", "")[7:])
            if scopes is None:
                return _refusal("No such token", 401)
            needed = next(scope for path, scope in SCOPES.items() if request.path.startswith(path))
            if needed not in ("", *scopes.split(",")):
                return _refusal(f"Missing scope: {needed}", 403)
        if how == "lost":
            self.silence_streams()
        response = web.Response() if how == "dropped" else await handler(request)
        if how:
            request.transport.abort()
        return response

    def _count(self, limit, barred=False):
        now, times = time.monotonic(), self.counted[limit]
        if barred or any(sum(now - at < span for at in times) >= most for most, span in LIMITS[limit]):
            self.too_often += 1
            raise web.HTTPTooManyRequests(text='{"error": "Too many requests. Try again later."}')
        times.append(now)

    def _tell(self, queues, line):
        for queue in queues:
            queue.put_nowait(line)

    async def _stream(self, request, queues, first, keep_alive=None):
        """None ends it. Not even the headers go out before the first line."""
        queue, response = (
            asyncio.Queue(),
            web.StreamResponse(headers={"Content-Type": "application/x-ndjson"}),
        )
        for line in first:
            queue.put_nowait(line)
        queues.append(queue)
        self._open.append(entry := (queue, request.transport))
        try:
            while True:
                try:
                    async with asyncio.timeout(keep_alive or self._keep_alive):
                        line = await queue.get()
                except TimeoutError:
                    line = ""
                if queue in self._silent:
                    continue
                await response.prepare(request)
                if line is None:
                    return response
                if line and self.sent is not None:
                    self.sent.append(line)
                await response.write(f"{line if isinstance(line, str) else json.dumps(line)}\n".encode())
        except ConnectionError:
            return response
        finally:
            queues.remove(queue)
            self._open.remove(entry)

    # The API.

    async def _consent(self, request):
        query = request.query
        assert (query["response_type"], query["code_challenge_method"]) == ("code", "S256")
        self._codes[code := f"liu_{len(self.requests)}"] = dict(query)
        answers = {"Authorize": f"code={code}", "Cancel": "error=access_denied"}
        back = f"{query['redirect_uri']}?{urlencode({'state': query['state']})}"
        links = (
            f'<a href="{html.escape(back)}&amp;{answer}">{label}</a> ' for label, answer in answers.items()
        )
        return web.Response(text='<link rel="icon" href="data:,">' + "".join(links), content_type="text/html")

    async def _give_token(self, request):
        form = await request.post()
        asked = self._codes.pop(form["code"], None)
        digest = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(
            b"="
        )
        same = asked and all(form[name] == asked[name] for name in ("redirect_uri", "client_id"))
        if not (same and digest.decode() == asked["code_challenge"] and len(form["code_verifier"]) >= 43):
            return web.json_response({"error": "invalid_grant", "error_description": "bad code"}, status=400)
        self.tokens[token := f"lio_{len(self.requests)}" + "s3cret" * 85] = asked["scope"]
        return web.json_response({"token_type": "Bearer", "access_token": token, "expires_in": 31_536_000})

    async def _revoke(self, request):
        del self.tokens[request.headers["Authorization"][7:]]
        return web.Response(status=204)

    async def _test_token(self, request):
        token = await request.text()
        found = (
            {"userId": USER["id"], "scopes": self.tokens[token], "expires": None}
            if token in self.tokens
            else None
        )
        return web.json_response({token: found})

    def _challenge_event(self, id):
        challenge = self.challenges[id][0]
        return {
            "type": "challenge",
            "challenge": challenge,
            "compat": {"board": challenge["speed"] != "bullet"},
        }

    async def _stream_events(self, request):
        self._count("events")
        self._tell(self._events, None)
        games = [game.event("gameStart") for game in self.games.values() if game.status == "started"]
        return await self._stream(
            request, self._events, ["", *games, *map(self._challenge_event, self.challenges)]
        )

    async def _seek(self, request):
        form = dict(await request.post())
        if speed(_clock_of(form)) in ("bullet", "blitz"):
            return _refusal({"global": ["Invalid time control"]})
        self._count("setup", barred="days" not in form and bool(self._waiters.get("seek")))
        self.seeks.append(form)
        if "days" in form:
            return web.json_response({"id": "seek0001"})
        try:
            return await self._stream(request, self._waiters.setdefault("seek", []), [], self.seek_keep_alive)
        finally:
            self.seeks.remove(form)

    async def _challenge_computer(self, request):
        form = await request.post()
        self._count("setup")
        game = self.start_game(form.get("color") != "black", _clock_of(form), level=int(form["level"]))
        return web.json_response({"id": game.id}, status=201)

    async def _challenge(self, request):
        form = await request.post()
        self._count("challenge")
        if request.match_info["name"].lower() != RIVAL["id"]:
            return _refusal("No such user")
        id = self.challenge(_clock_of(form), challenger=USER, to=RIVAL, rated=form["rated"] == "true")
        if form.get("keepAliveStream") != "true":
            return web.json_response(self.challenges[id][0])
        return await self._stream(
            request, self._waiters.setdefault(id, []), [self.challenges[id][0]], keep_alive=50
        )

    async def _answer(self, request):
        id, answer = request.match_info["id"], request.match_info["answer"]
        if id in self.challenges:
            self.answer(id, answer)
        elif answer == "cancel" and id in self.games and len(self.games[id].moves) < 2:
            self.end(self.games[id], "aborted")
        else:
            return _refusal("Not found", 404)
        return web.json_response({"ok": True})

    async def _stream_game(self, request):
        if not (game := self.games.get(request.match_info["id"])):
            return _refusal("Not found", 404)
        self._tell(game.streams, None)  # a player has one stream of a game
        return await self._stream(request, game.streams, [game.full(), *[None] * (game.status != "started")])

    async def _act(self, request):
        game, (action, _, detail) = (
            self.games[request.match_info["id"]],
            request.match_info["action"].partition("/"),
        )
        if action in ("draw", "takeback") and game.status != "started":
            return web.json_response({"ok": True})
        if game.status != "started" or (action == "move" and game.board.turn != game.color):
            return _refusal("Not your turn, or game already over")
        if action == "move":
            try:
                self._push(game, game.board.parse_uci(detail))
            except ValueError:
                return _refusal(f"Piece on {detail[:2]} cannot move to {detail[2:4]}")
        elif action in ("draw", "takeback"):
            self._offer(game, game.color, action, detail == "yes")
        elif action in ("abort", "resign") and len(game.moves) < 2:
            self.end(game, "aborted")
        elif action == "resign":
            self.end(game, "resign", not game.color)
        elif action.startswith("claim") and game.board.turn == game.color:
            pass
        elif action.startswith("claim") and game.long_gone:
            self.end(game, "timeout", game.color if action == "claim-victory" else None)
        else:
            return _refusal("You cannot do that now")
        return web.json_response({"ok": True})

    async def _take_push(self, request):
        if not (round := self.rounds.get(request.match_info["id"])):
            return _refusal("Not found", 404)
        if not round.ours:
            return _refusal("Forbidden", 403)
        return web.json_response({"games": round.take(await request.text())})

    def _push(self, game, move):
        board, mover = game.board, game.board.turn
        game.settle()
        game.left[mover] += game.clock[1] * 1000 if game.running else 0
        board.push(move)
        game.moved_at = time.monotonic()
        game.offers.pop("takeback", None)
        if board.is_checkmate():
            self.end(game, "mate", mover)
        elif board.is_game_over() or board.is_fifty_moves():
            self.end(game, "stalemate" if board.is_stalemate() else "draw")
        else:
            self._changed(game)
        # A move declines a draw, but only after its state has gone out.
        if game.offers.get("draw") == (not mover):
            del game.offers["draw"]

    def _offer(self, game, color, what, accept):
        (self._draw if what == "draw" else self._takeback)(game, color, accept)

    def _draw(self, game, color, accept):
        ply = len(game.moves)
        if not accept:
            game.offers.pop("draw", None)
        elif game.offers.get("draw") == (not color) or game.board.is_repetition():
            self.end(game, "draw")
        elif game.level or ply < 2 or ply <= game.offered_at.get(color, -99) + DRAW_OFFER_PLIES:
            pass
        elif game.board.has_insufficient_material(not color):
            self.end(game, "insufficientMaterialClaim")
        else:
            game.offers["draw"], game.offered_at[color] = color, ply
            self._changed(game)

    def _takeback(self, game, color, accept):
        if not game.takebacks:
            return
        answered = game.offers.pop("takeback", None) == (not color)
        if accept and (answered or game.level):
            asker = not color if answered else color
            game.settle()
            for _ in range(1 + (game.board.turn == asker)):
                game.board.pop()
        elif accept:
            game.offers["takeback"] = color
        self._changed(game)

    def _changed(self, game):
        self._set_timer(game)
        self._tell(game.streams, game.state())

    def _set_timer(self, game):
        turn = game.board.turn
        if game.timer:
            game.timer.cancel()
        if game.running:
            game.timer = self._loop.call_later(game.time(turn) / 1000, self.end, game, "outoftime", not turn)
        elif due := game.expiration():
            ending = ("noStart", not turn) if game.arena else ("aborted",)
            seconds = (due["millisToMove"] - due["idleMillis"]) / 1000
            game.timer = self._loop.call_later(seconds, self.end, game, *ending)
