"""The virtual board: `/api/mock`, and which piece stands on each of the mock's switches."""

from __future__ import annotations

import asyncio
import base64
import io
from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING

import chess
from aiohttp import web

from boardctl.basics import Button
from boardctl.companion import Send
from boardctl.game.commands import Promote, TurnBoard
from boardctl.game.start import is_usual
from boardctl.game.view import Phase, View
from boardctl.language import say
from boardctl.mock.table import touches_for
from boardctl.reading.model import SAME_TOUCH_MS
from boardctl.rules.squares import Orientation
from boardctl.web.commands import ask_loop
from boardctl.web.request import Fields, Json, Refusal, read_fields

if TYPE_CHECKING:
    from PIL.Image import Image

    from boardctl.mock.board import MockBoard

_SQUARES = {name: square for square, name in enumerate(chess.SQUARE_NAMES)}
_PIECES = {symbol: symbol for symbol in "KQRBNPkqrbnp"}
_FAULTS = ("dead", "stuck")
_EMPTYING_SECONDS = 5.0
_HANDFUL, _HANDFUL_SECONDS = 3, 0.02
_HOLD_SECONDS = 0.05  # longer than a resting scan and the debouncing, and too slow for a spill
_REST_SECONDS = (SAME_TOUCH_MS + 50) / 1000  # a piece that leaves a square sooner is only passing over it
_TOUCH_SECONDS = 0.22  # long enough not to be the start of a slide


class VirtualBoard:
    """A switch knows only that something is there, but a picture needs to know what."""

    def __init__(
        self,
        mock: MockBoard,
        send: Send,
        view: Callable[[], View],
        on_change: Callable[[], None],
    ) -> None:
        self._mock = mock
        self._send = send
        self._view = view
        self._on_change = on_change
        self._busy = asyncio.Lock()
        self._hand = asyncio.Lock()
        self._rests_until: dict[chess.Square, float] = {}
        self._pieces: dict[chess.Square, str] = {}  # as wired
        self._last_lifted = "P"
        # The last square on which a visitor put a piece of a named kind.
        self._last_put: chess.Square | None = None
        # The last position that the switches fitted, and the count of touches then.
        self._fitted: tuple[dict[chess.Square, str], int] = {}, 0
        self._chores = 0  # tells a page that a piece in its hand is no longer wanted
        self._touches = 0  # tells a page which of its own touches a picture already has
        self._broken: dict[str, str] = {}
        self._display = (b"", b"")  # its pixels, and its PNG

    def add_to(self, router: web.UrlDispatcher) -> None:
        router.add_put("/api/mock/squares/{square}", self._put_square)
        router.add_put("/api/mock/switches/{square}", self._put_switch)
        router.add_post("/api/mock/buttons/{button}", self._press)
        router.add_post("/api/mock/pieces", self._arrange)
        router.add_get("/api/mock/leds", self._get_leds)
        router.add_get("/api/mock/display.png", self._get_display)

    def json(self) -> Json:
        pieces = {chess.square_name(square): symbol for square, symbol in sorted(self._standing().items())}
        return {
            "pieces": pieces,
            "leds": self._leds(),
            "broken": dict(self._broken),
            "touches": self._touches,
            "chores": self._chores,
        }

    def display_url(self) -> str:
        return "data:image/png;base64," + base64.b64encode(self._png(self._mock.display)).decode()

    def _standing(self) -> dict[chess.Square, str]:
        view, closed = self._view(), chess.SquareSet(self._mock.switches)
        for square in set(self._pieces) - set(closed):
            self._last_lifted = self._pieces.pop(square)
        believed = _as_wired(view.board, view.reading.orientation)
        if believed.keys() == set(closed) and view.phase is not Phase.EMPTYING:
            if self._name_promotion(view):
                believed |= self._pieces  # until the game has heard
            before, touches = self._fitted
            # A change with no touch is the game's own, such as a turned board or a promotion's piece.
            handled = believed == before or touches != self._touches
            self._pieces = believed | (self._as_put(believed) if handled else {})
            self._fitted = believed, self._touches
        return {at: self._pieces.get(at) or believed.get(at, self._last_lifted) for at in closed}

    def _name_promotion(self, view: View) -> bool:
        """Putting another piece on the pawn's last square chooses it, as its button would."""
        square, self._last_put = self._last_put, None
        if square is None or square not in self._pieces or not view.handling.promoting:
            return False
        move, piece = view.record.moves[-1], chess.Piece.from_symbol(self._pieces[square])
        chosen = (
            square == view.reading.orientation.wired_square(move.to_square)
            and piece.color != view.board.turn
            and piece.piece_type not in (chess.PAWN, chess.KING, move.promotion)
        )
        if chosen:
            self._send(Promote(piece.piece_type))
        return chosen

    def _as_put(self, believed: dict[chess.Square, str]) -> dict[chess.Square, str]:
        """The pieces that stay what a hand made them, so that two can be set up swapped.

        The game says who is White, and which pieces there are: a pawn is changed for its queen, and back.
        """
        surplus = Counter(self._pieces.values()) - Counter(believed.values())
        return {
            at: piece
            for at, piece in self._pieces.items()
            if piece.isupper() == believed[at].isupper() and piece not in surplus
        }

    def _leds(self) -> list[str]:
        return [f"#{red:02x}{green:02x}{blue:02x}" for red, green, blue in self._mock.leds]

    def _png(self, image: Image) -> bytes:
        pixels = image.tobytes()
        if pixels != self._display[0]:
            file = io.BytesIO()
            image.save(file, "PNG")
            self._display = (pixels, file.getvalue())
        return self._display[1]

    def _touch(self, square: chess.Square, piece: str | None) -> None:
        """An empty `piece` is one of unknown kind."""
        if piece:
            self._pieces[square] = piece
        elif piece is None:
            self._last_lifted = self._pieces.pop(square, self._last_lifted)
        self._mock.set_square(square, piece is not None)
        self._touches += 1
        self._on_change()

    async def _put_square(self, request: web.Request) -> web.Response:
        square, fields = _square(request), await read_fields(request)
        occupied = fields.flag("occupied")
        piece = fields.choice("piece", _PIECES) if "piece" in fields else ""
        if piece.islower() and not occupied:
            await self._settle_sides()
        # A script is faster than any hand, so it is slowed to the pace of a very fast one.
        await self._hand.acquire()
        loop = asyncio.get_running_loop()
        try:
            if occupied:
                self._rests_until[square] = loop.time() + _REST_SECONDS
            else:
                await asyncio.sleep(self._rests_until.pop(square, 0) - loop.time())
        finally:
            loop.call_later(_HOLD_SECONDS, self._hand.release)
        self._touch(square, piece if occupied else None)
        self._last_put = square if occupied and piece else None
        return web.json_response({"occupied": occupied, "touches": self._touches})

    async def _settle_sides(self) -> None:
        """A first move shows where White sits, so Black's would make the drawn pieces change colour.

        Turning the board states the side, and turning it twice leaves it as it was.
        """
        view = self._view()
        if view.phase is Phase.READY and is_usual(view.record) and view.settings.white_side == "auto":
            await asyncio.gather(*(ask_loop(self._send, TurnBoard()) for _ in range(2)))

    async def _put_switch(self, request: web.Request) -> web.Response:
        square, fields = _square(request), await read_fields(request)
        fault = fields.choice("fault", {name: name for name in _FAULTS}) if "fault" in fields else None
        self._mock.break_switch(square, fault)
        self._broken.pop(chess.square_name(square), None)
        if fault:
            self._broken[chess.square_name(square)] = fault
        self._on_change()
        return web.json_response({"fault": fault})

    async def _press(self, request: web.Request) -> web.Response:
        self._mock.press(Fields(request.match_info).choice("button", {each.value: each for each in Button}))
        return web.json_response({})

    async def _arrange(self, request: web.Request) -> web.Response:
        chores = {"start": self._set_up_afresh, "game": self._set_up_game, "cue": self._play_cue}
        chore = (await read_fields(request)).choice("position", chores)
        if self._busy.locked():
            raise Refusal(409, say("the pieces are being moved already"))
        async with self._busy:
            self._chores += 1
            await chore()
        return web.json_response({})

    async def _set_up_afresh(self) -> None:
        await self._place(self._opening())
        self._fitted = {}, self._touches  # to the switches, a Chess960 start looks just the same

    def _opening(self) -> dict[chess.Square, str]:
        """A visitor sits at the bottom of the picture or at its top, and never at a side."""
        return _as_wired(chess.Board(), self._view().reading.orientation._replace(sideways=False))

    async def _set_up_game(self) -> None:
        if placing := self._view().setup.placing:
            if placing.cleared:
                raise Refusal(409, say("only you know the position: place the pieces that are asked for"))
            await self._place({})
            return
        if self._view().phase is Phase.EMPTYING:
            await self._place({})
        try:
            async with asyncio.timeout(_EMPTYING_SECONDS):
                while self._view().phase is Phase.EMPTYING:
                    await asyncio.sleep(_HANDFUL_SECONDS)
        except TimeoutError:
            raise Refusal(409, say("the board is empty, but a switch still says otherwise")) from None
        view = self._view()
        orientation = view.reading.orientation
        # A wrong piece on a right square has to be lifted, or the board goes on waiting for that.
        if wrong := orientation.wired((view.reading.extra | view.reading.unverified) & view.board.occupied):
            await self._place({at: piece for at, piece in self._standing().items() if not wrong >> at & 1})
            await asyncio.sleep(_TOUCH_SECONDS)
        await self._place(self._opening() if is_usual(view.record) else _as_wired(view.board, orientation))

    async def _play_cue(self) -> None:
        view = self._view()
        if view.prompts.cue is None or view.reading.missing or view.reading.extra:
            raise Refusal(
                409,
                say("put the pieces where they were first") if view.prompts.cue else say("no move is lit"),
            )
        after = view.board.copy(stack=False)
        after.push(view.prompts.cue)
        pieces = _as_wired(after, view.reading.orientation)
        for square, occupied in touches_for(view.board, view.prompts.cue):
            wired = view.reading.orientation.wired_square(square)
            self._touch(wired, pieces[wired] if occupied else None)
            await asyncio.sleep(_TOUCH_SECONDS)

    async def _place(self, pieces: dict[chess.Square, str]) -> None:
        """A few at a time: if a whole rank changes in one scan, the board takes it for a failed chip."""
        standing = set(chess.SquareSet(self._mock.switches))
        self._pieces |= {square: pieces[square] for square in standing & pieces.keys()}
        changes = sorted(standing - pieces.keys()) + sorted(pieces.keys() - standing)
        for count, square in enumerate(changes, 1):
            self._touch(square, pieces.get(square))
            if count % _HANDFUL == 0:
                await asyncio.sleep(_HANDFUL_SECONDS)
        self._on_change()

    async def _get_leds(self, _: web.Request) -> web.Response:
        return web.json_response(self._leds())

    async def _get_display(self, _: web.Request) -> web.Response:
        return web.Response(body=self._png(self._mock.display), content_type="image/png")


def _square(request: web.Request) -> chess.Square:
    name = request.match_info["square"].lower()
    if name not in _SQUARES:
        raise Refusal(404, "square: must be from a1 to h8")
    return _SQUARES[name]


def _as_wired(board: chess.Board, orientation: Orientation) -> dict[chess.Square, str]:
    return {orientation.wired_square(square): piece.symbol() for square, piece in board.piece_map().items()}
