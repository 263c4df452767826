import subprocess
import tempfile
from contextlib import ExitStack, closing

import pytest

from boardctl.wifi import companion
from tests.programs import need
from tests.web.conftest import browser, visit  # noqa: F401
from tests.wifi.fake import FakeNetworkManager, Router
from tests.wifi.home import PASSWORD, Board

BUS = """<busconfig><listen>{}</listen><auth>EXTERNAL</auth><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


@pytest.fixture
def bus():
    """A bus of the test's own. A socket's path must be shorter than pytest's folders may be."""
    with tempfile.TemporaryDirectory() as folder:
        address = f"unix:path={folder}/bus"
        with open(f"{folder}/conf", "w") as config:
            config.write(BUS.format(address))
        command = [need("dbus-daemon"), f"--config-file={config.name}", "--nofork", "--print-address"]
        with subprocess.Popen(command, stdout=subprocess.PIPE) as daemon:
            daemon.stdout.readline()
            yield address
            daemon.kill()


@pytest.fixture
def manager(bus):
    routers = Router(b"Home", PASSWORD), Router(b"Cafe", flags=0, strength=30)
    with closing(FakeNetworkManager(bus, *routers)) as manager:
        yield manager


@pytest.fixture
def start(bus, tmp_path, monkeypatch):
    monkeypatch.setattr(companion, "FAREWELL_S", 0)
    with ExitStack() as stack:
        yield lambda: stack.enter_context(Board(tmp_path, bus))


@pytest.fixture
def board(manager, start):
    board = start()
    board.reaches("idle")
    return board
