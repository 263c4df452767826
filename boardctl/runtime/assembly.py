"""Puts the running program together: the hardware, the loop, and the companions that this board has."""

from __future__ import annotations

import gc
import importlib
import logging
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from boardctl import service
from boardctl.archive.lock import lock_folder
from boardctl.basics import Millis, UserError
from boardctl.companion import Companion, Send
from boardctl.config import Config, cautions
from boardctl.devices.pi import Pi
from boardctl.devices.realtime import RealtimeHardware
from boardctl.game.commands import Fault
from boardctl.game.requests import ServiceRequest, ShutDown
from boardctl.game.view import PairingCode, ShuttingDown, View
from boardctl.language import say
from boardctl.pgn import openings
from boardctl.runtime.app import App
from boardctl.runtime.head_start import HeadStart

if TYPE_CHECKING:
    from boardctl.backup.keeper import CopyKeeper
    from boardctl.mock.board import MockBoard
    from boardctl.web.server import WebServer
    from boardctl.wifi.companion import WifiControl

# Slow to load, and not needed to follow a game.
_OUTPUTS = ("boardctl.feedback.display.draw", "luma.oled.device", "gpiozero")
_LATER = ("boardctl.coach.coach", "boardctl.speech", "boardctl.lichess.companion", "boardctl.backup.keeper")
_LOADING_TURN_MS: Millis = 20

_log = logging.getLogger("boardctl")


@dataclass(frozen=True, slots=True)
class Running:
    app: App
    board: MockBoard | None
    web: WebServer | None


class _System(Companion):
    """Logs faults, for whoever reads the journal, and shuts the system down when asked."""

    def __init__(self, send: Send, tell: Callable[[ShuttingDown], None], *, mock: bool) -> None:
        self._send, self._tell, self._mock = send, tell, mock
        self._faults: dict[str, str] = {}

    def show(self, view: View) -> None:
        faults = {fault.part: fault.text for fault in view.faults}
        for part in sorted(faults.keys() | self._faults.keys()):
            if faults.get(part) != self._faults.get(part):
                _log.warning("%s: %s", part, faults.get(part, "works again"))
        self._faults = faults

    def request(self, request: ServiceRequest) -> bool:
        if not isinstance(request, ShutDown):
            return False
        if self._mock:
            raise UserError(say("A simulated board has nothing to shut down"))
        self._tell(ShuttingDown(True))
        threading.Thread(target=self._power_off, name="shutdown", daemon=True).start()
        return True

    def _power_off(self) -> None:
        try:
            service.power_off()
        except UserError as refusal:
            self._tell(ShuttingDown(False))
            self._send(Fault("shutdown", str(refusal)))
            threading.Event().wait(10)
            self._send(Fault("shutdown"))


@contextmanager
def assemble(
    config: Config,
    data_dir: Path,
    overrides: Mapping[str, object],
    *,
    mock: bool,
    dgt: Path | None = None,
    needs_page: bool = True,
    head_start: HeadStart | None = None,
    on_playing: Callable[[App], None] = lambda app: None,
    on_turn: Callable[[Millis], None] = lambda now: None,
) -> Iterator[Running]:
    """Everything is closed, and the game saved, on the way out.

    The game is followed from `on_playing` on, and `on_turn` is called while the companions are loaded.
    Without `needs_page`, a page that cannot listen is a fault like any other lost output, and play goes on.
    """
    data_dir = data_dir.absolute()  # the GPIO library is loaded in another working directory
    with ExitStack() as stack:
        stack.enter_context(lock_folder(data_dir))
        hardware, board = _open_hardware(config, data_dir, mock, head_start)
        stack.callback(hardware.close)
        app = stack.enter_context(closing(App(config, hardware, data_dir, overrides)))
        app.companions.append(_System(app.send, app.tell, mock=mock))
        app.name_openings(False)
        app.draw_pictures(False)
        app.await_switches()
        on_playing(app)
        gc.enable()
        _while_playing(app, on_turn, partial(_import, *_OUTPUTS))
        hardware.start_slow_parts()
        app.draw_pictures(True)
        _while_playing(app, on_turn, openings.load)
        app.name_openings(True)
        _while_playing(app, on_turn, partial(_import, *_LATER, *["boardctl.web.server"] * config.web.enabled))
        copies = _join_companions(app, config, data_dir, dgt)
        radio = _join_wifi(app, on_turn) if _manages_wifi(config, mock) else None
        page = _serve_page(app, config, data_dir, board, radio, copies, needs_page)
        # All that is loaded now stays. A full collection would otherwise walk through it, and stall the loop.
        gc.freeze()
        stack.callback(gc.unfreeze)
        yield Running(app, board, page)


def _open_hardware(
    config: Config, data_dir: Path, mock: bool, head_start: HeadStart | None
) -> tuple[RealtimeHardware, MockBoard | None]:
    scanner, ports = head_start or (None, None)
    if scanner and (scanner.build.parts != config.parts or mock != bool(ports)):
        scanner.close()  # the config was saved in that instant, or the options were misread
        scanner = ports = None
    if mock:
        from boardctl.mock.board import MockBoard
        from boardctl.mock.ports import PIECES_FILE

        board = MockBoard(config, keep=data_dir / PIECES_FILE, ports=ports)
        return board.begin_hardware(config, scanner), board
    if not scanner:
        Pi().require_board(config)
    for caution in cautions(config):
        _log.warning("warning: %s", caution)
    return RealtimeHardware(config, Pi(), Pi(), scanner=scanner), None


def _import(*modules: str) -> None:
    for module in modules:
        with suppress(ImportError):  # whoever needs it will say so
            importlib.import_module(module)


def _while_playing(app: App, on_turn: Callable[[Millis], None], load: Callable[[], object]) -> None:
    loading = threading.Thread(target=load, name="loading", daemon=True)
    loading.start()
    while loading.is_alive():
        app.turn(app.hardware.now() + _LOADING_TURN_MS)
        on_turn(app.hardware.now())


def _join_companions(app: App, config: Config, data_dir: Path, dgt: Path | None) -> CopyKeeper:
    from boardctl.backup.keeper import CopyKeeper
    from boardctl.coach.coach import Coach
    from boardctl.lichess.companion import LichessPlay
    from boardctl.speech import Speech

    app.join(Coach(config, data_dir, app.send, tell=app.tell))
    app.join(Speech(app.send, app.hardware.now))
    app.join(LichessPlay(config.lichess.url, data_dir, app.send, app.tell))
    if dgt:
        from boardctl.dgt.port import DgtPort

        app.join(DgtPort(dgt))
    app.join(copies := CopyKeeper(config, data_dir))
    return copies


def _manages_wifi(config: Config, mock: bool) -> bool:
    """A hotspot is of use only if the page listens on it. A simulated board leaves its computer alone."""
    return config.web.enabled and config.web.host in ("0.0.0.0", "::") and not mock


def _join_wifi(app: App, on_turn: Callable[[Millis], None]) -> WifiControl:
    _while_playing(app, on_turn, partial(_import, "boardctl.wifi.companion"))
    from boardctl.wifi.companion import WifiControl

    app.join(radio := WifiControl("SYSTEM", app.tell))
    return radio


def _serve_page(
    app: App,
    config: Config,
    data_dir: Path,
    board: MockBoard | None,
    radio: WifiControl | None,
    copies: CopyKeeper,
    needed: bool,
) -> WebServer | None:
    if not config.web.enabled:
        return None
    from boardctl.web.server import WebServer

    try:
        web = WebServer(
            config,
            data_dir,
            app.send,
            board,
            lambda code: app.tell(PairingCode(code)),
            radio,
            lambda: copies.troubles,
        )
    except UserError as error:
        if needed:
            raise
        if radio:
            radio.close()
        app.send(Fault("page", say("No page: {reason}", reason=str(error)), names_part=True))
        return None
    app.join(web)
    app.tell(web.for_display)
    return web
