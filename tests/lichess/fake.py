"""A Lichess on loopback: real games and clocks, OAuth, and a network that fails on request.

Call its public methods from any thread. The other player is whoever calls `move`, `offer` and the like.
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
from dataclasses import dataclass, field
from urllib.parse import urlencode

import chess
from aiohttp import web

TOKEN = "lip_" + "s3cret" * 4
USER = {"id": "player", "name": "Player", "rating": 1510}
RIVAL = {"id": "rival", "name": "Rival", "rating": 1620}
_STATUS_IDS = {"started": 20, "aborted": 25, "mate": 30, "resign": 31, "stalemate": 32, "timeout": 33}
_STATUS_IDS |= {"draw": 34, "outoftime": 35, "cheat": 36}
_SPEEDS = (179, "bullet"), (479, "blitz"), (1499, "rapid"), (float("inf"), "classical")


def speed(clock):
    return (
        next(name for most, name in _SPEEDS if clock[0] + 40 * clock[1] <= most)
        if clock
        else "correspondence"
    )


def variant_json(key):
    return {"key": key, "name": key.capitalize()}


@dataclass
class FakeGame:
    id: str
    color: chess.Color  # the account's
    clock: tuple | None  # seconds and increment
    board: chess.Board
    variant: str = "standard"
    rated: bool = False
    level: int = 0
    status: str = "started"
    winner: chess.Color | None = None
    offers: dict = field(default_factory=dict)  # "draw" or "takeback": by whom
    gone_until: float | None = None
    streams: list = field(default_factory=list)
    timer: asyncio.TimerHandle | None = None

    def __post_init__(self):
        self.left = dict.fromkeys(chess.COLORS, self.clock[0] * 1000 if self.clock else 259_200_000)
        self.since = time.monotonic()

    @property
    def moves(self):
        return list(self.board.move_stack)

    @property
    def running(self):
        return self.clock and self.status == "started" and len(self.board.move_stack) >= 2

    def time(self, color):
        used = (time.monotonic() - self.since) * 1000 if self.running and color == self.board.turn else 0
        return max(0, round(self.left[color] - used))

    def settle(self):
        self.left, self.since = {color: self.time(color) for color in chess.COLORS}, time.monotonic()

    def state(self):
        board, moves = self.board.root(), []
        for move in self.board.move_stack:
            moves.append(board.uci(move, chess960=True))  # the king takes its rook
            board.push(move)
        bonus = self.clock[1] * 1000 if self.clock else 0
        state = {
            "type": "gameState",
            "moves": " ".join(moves),
            "status": self.status,
            "winc": bonus,
            "binc": bonus,
        }
        state |= {"wtime": self.time(chess.WHITE), "btime": self.time(chess.BLACK)}
        state |= {f"{'w' if color else 'b'}{what}": True for what, color in self.offers.items()}
        return state | ({} if self.winner is None else {"winner": chess.COLOR_NAMES[self.winner]})

    def full(self):
        fen, other = self.board.root().fen(), {"aiLevel": self.level} if self.level else RIVAL
        full = {"type": "gameFull", "id": self.id, "variant": variant_json(self.variant), "rated": self.rated}
        full |= {
            "speed": speed(self.clock),
            "perf": {"name": speed(self.clock)},
            "createdAt": 1_700_000_000_000,
        }
        full |= {chess.COLOR_NAMES[self.color]: USER, chess.COLOR_NAMES[not self.color]: other}
        full |= {"initialFen": "startpos" if fen == chess.STARTING_FEN else fen, "state": self.state()}
        if self.clock:
            return full | {"clock": {"initial": self.clock[0] * 1000, "increment": self.clock[1] * 1000}}
        return full | {"daysPerTurn": 3}

    def event(self, kind):
        other = {"id": RIVAL["id"], "username": RIVAL["name"], "rating": RIVAL["rating"]}
        if self.level:
            other = {"id": None, "username": f"Stockfish level {self.level}", "ai": self.level}
        game = {"gameId": self.id, "fullId": f"{self.id}abcd", "fen": self.board.fen(), "opponent": other}
        game |= {"color": chess.COLOR_NAMES[self.color], "isMyTurn": self.board.turn == self.color}
        game |= {"hasMoved": len(self.moves) > (not self.color), "variant": variant_json(self.variant)}
        game |= {"speed": speed(self.clock), "status": {"id": _STATUS_IDS[self.status], "name": self.status}}
        return {"type": kind, "game": game | {"compat": {"board": speed(self.clock) != "bullet"}}}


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
        self.tokens = {TOKEN: "board:play"}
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
        self._push(game, game.board.parse_san(text))

    @in_its_loop
    def offer(self, game, what, accept=True):
        self._offer(game, not game.color, what, accept)

    @in_its_loop
    def end(self, game, status, winner=None):
        game.settle()
        game.status, game.winner, game.offers = status, winner, {}
        self._changed(game)
        self._tell(game.streams, None)
        self._tell(self._events, game.event("gameFinish"))

    @in_its_loop
    def leave(self, game, seconds):
        game.gone_until = time.monotonic() + seconds
        self._tell(game.streams, {"type": "opponentGone", "gone": True, "claimWinInSeconds": seconds})

    @in_its_loop
    def challenge(self, clock=(300, 3), variant="standard", challenger=RIVAL, to=USER, rated=False):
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
        if not open_to_all and request.headers.get("Authorization", "")[7:] not in self.tokens:
            return _refusal("No such token", 401)
        if how == "lost":
            self.silence_streams()
        response = web.Response() if how == "dropped" else await handler(request)
        if how:
            request.transport.abort()
        return response

    def _tell(self, queues, line):
        for queue in queues:
            queue.put_nowait(line)

    async def _stream(self, request, queues, first, keep_alive=None):
        """None ends it."""
        queue, response = (
            asyncio.Queue(),
            web.StreamResponse(headers={"Content-Type": "application/x-ndjson"}),
        )
        for line in first:
            queue.put_nowait(line)
        queues.append(queue)
        self._open.append(entry := (queue, request.transport))
        try:
            await response.prepare(request)
            while True:
                try:
                    async with asyncio.timeout(keep_alive or self._keep_alive):
                        line = await queue.get()
                except TimeoutError:
                    line = ""
                if queue in self._silent:
                    continue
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
        self.tokens[token := "lio_" + "s3cret" * 85] = asked["scope"]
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
        self._tell(self._events, None)
        games = [game.event("gameStart") for game in self.games.values() if game.status == "started"]
        return await self._stream(
            request, self._events, [*games, *map(self._challenge_event, self.challenges)]
        )

    async def _seek(self, request):
        form = dict(await request.post())
        if speed(_clock_of(form)) in ("bullet", "blitz"):
            return _refusal({"global": ["Invalid time control"]})
        self.seeks.append(form)
        if "days" in form:
            return web.json_response({"id": "seek0001"})
        try:
            return await self._stream(request, self._waiters.setdefault("seek", []), [])
        finally:
            self.seeks.remove(form)

    async def _challenge_computer(self, request):
        form = await request.post()
        game = self.start_game(form.get("color") != "black", _clock_of(form), level=int(form["level"]))
        return web.json_response({"id": game.id}, status=201)

    async def _challenge(self, request):
        form = await request.post()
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
        return await self._stream(request, game.streams, [game.full(), *[None] * (game.status != "started")])

    async def _act(self, request):
        game, (action, _, detail) = (
            self.games[request.match_info["id"]],
            request.match_info["action"].partition("/"),
        )
        if game.status != "started" or (action == "move" and game.board.turn != game.color):
            return _refusal("Not your turn, or game already over")
        if action == "move":
            try:
                self._push(game, game.board.parse_uci(detail))
            except ValueError:
                return _refusal(f"Piece on {detail[:2]} cannot move to {detail[2:4]}")
        elif action in ("draw", "takeback"):
            self._offer(game, game.color, action, detail == "yes")
        elif action == "resign":
            self.end(game, "resign", not game.color)
        elif action == "abort" and len(game.moves) < 2:
            self.end(game, "aborted")
        elif (
            action.startswith("claim") and game.gone_until is not None and time.monotonic() >= game.gone_until
        ):
            self.end(game, "timeout", game.color if action == "claim-victory" else None)
        else:
            return _refusal("You cannot do that now")
        return web.json_response({"ok": True})

    def _push(self, game, move):
        board, mover = game.board, game.board.turn
        game.settle()
        game.left[mover] += game.clock[1] * 1000 if game.running else 0
        board.push(move)
        game.offers = {
            what: color for what, color in game.offers.items() if color == mover and what == "draw"
        }
        if board.is_checkmate():
            self.end(game, "mate", mover)
        elif board.is_game_over() or board.is_fifty_moves():
            self.end(game, "stalemate" if board.is_stalemate() else "draw")
        else:
            self._changed(game)

    def _offer(self, game, color, what, accept):
        answered = game.offers.pop(what, None) == (not color)
        if what == "draw" and accept and (answered or game.board.is_repetition()):
            return self.end(game, "draw")
        if accept and answered:
            game.settle()
            for _ in range(1 + (game.board.turn != color)):
                game.board.pop()
        elif accept:
            game.offers[what] = color
        return self._changed(game)

    def _changed(self, game):
        if game.timer:
            game.timer.cancel()
        if game.running:
            turn = game.board.turn
            game.timer = self._loop.call_later(game.time(turn) / 1000, self.end, game, "outoftime", not turn)
        self._tell(game.streams, game.state())
