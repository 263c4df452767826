import logging
import subprocess
import sys
from contextlib import closing

import pytest

from boardctl.basics import UserError
from boardctl.feedback.display.layout import Hotspot, Play
from boardctl.game.online.status import ListedGame, Online
from boardctl.game.view import OnlineNews, PageAddress
from boardctl.game.wifi import JoinNetwork, StartHotspot
from boardctl.wifi import companion
from boardctl.wifi import manager as client
from tests.web.served import until
from tests.wifi.fake import ENTERPRISE, RADIO, ROOT, WPA3, FakeNetworkManager, Router
from tests.wifi.home import PASSWORD, without_attempt

ACTIVATE = "AddAndActivateConnection2"
HOME = ("boardctl: Home", PASSWORD)


def rows(board):
    board.choose("Menu")
    found = [label for label, _ in board.shown.rows]
    board.wait(61_000)
    return found


def test_nothing_is_opened_until_phone_is_chosen(board, manager):
    board.play("e4 e5")
    assert set(manager.calls) == {"GetDevices", "GetAll"}
    board.choose("Menu", "Phone")
    wifi = board.reaches("hotspot")
    assert board.shown == Hotspot(wifi.network, manager.up.password)
    assert manager.up.get("802-11-wireless-security", "key-mgmt") == "wpa-psk"
    assert 1 <= manager.up.get("802-11-wireless", "channel") <= 11
    assert manager.on_disk == []
    board.wait(3 * 60_000)
    board.choose("Turn off")
    until(lambda: not manager.profiles)
    board.wait_for(lambda _: board.radio._job is None)
    assert board.open_hotspot().hotspot_password != wifi.hotspot_password


def test_the_row_comes_and_goes_with_networkmanager(bus, start):
    board = start()
    assert "Phone" not in rows(board)
    with pytest.raises(UserError, match="does not manage"):
        board.send(StartHotspot())
    with closing(FakeNetworkManager(bus)):
        board.reaches("idle")
        assert "Phone" in rows(board)
    board.reaches("absent")
    assert "Phone" not in rows(board)


def test_a_blocked_radio_says_why(board, manager):
    manager.set_state(20)
    board.reaches("off")
    board.choose("Menu", "Phone")
    assert "country" in board.shown.text and ACTIVATE not in manager.calls


def test_a_network_that_is_just_coming_up_is_not_cut_off(board, manager):
    manager.stalls_at = 50
    manager.save("preconfigured", b"Home", PASSWORD)
    board.choose("Menu", "Phone")
    until(lambda: "GetAllAccessPoints" in manager.calls)
    manager.finish()
    assert board.reaches("connected").network == "Home" and ACTIVATE not in manager.calls


def test_a_network_that_keeps_the_phone_away_can_be_left(board, manager):
    manager.save("preconfigured", b"Home", PASSWORD)
    board.app.tell(PageAddress("http://192.0.2.7:8080"))
    board.reaches("connected")
    board.choose("Menu", "Phone", "No page?")
    assert ACTIVATE not in manager.calls
    board.choose("Hotspot")
    board.reaches("hotspot")
    board.choose("Turn off")
    assert board.reaches("connected").network == "Home"


def test_the_hotspot_ends_only_when_unused(manager, start, monkeypatch):
    monkeypatch.setattr(companion, "LOOK_S", 0.01)
    monkeypatch.setattr(companion, "UNUSED_S", 0.1)
    board, looks = start(), []
    board.radio.in_use = lambda: looks.append(1) or True
    board.reaches("idle")
    board.open_hotspot()
    looks.clear()
    until(lambda: len(looks) > 15)
    assert manager.up.is_hotspot
    board.radio.in_use = lambda: False
    board.reaches("idle")
    assert manager.profiles == {}


@pytest.mark.parametrize(
    ("router", "name", "password"),
    [
        (Router(b"Attic", PASSWORD), "Attic", PASSWORD),
        (Router(b"Attic", "short", WPA3), "Attic", "short"),
        (Router(b"Attic", PASSWORD, hidden=True), "Attic", PASSWORD),
        (Router(b"Attic", flags=0), "Attic", ""),
        (Router(b"K\xfcche\n{0}", " spaces; $(too) "), "K\ufffdche?{0}", " spaces; $(too) "),
    ],
)
def test_joining_from_the_hotspot(board, manager, router, name, password):
    manager.routers.append(router)
    board.open_hotspot()
    assert board.join(name, password) == "Wi-Fi joined" and name in board.shown.text
    assert manager.on_disk == [(f"boardctl: {name}", password)] and len(manager.profiles) == 1
    board.play("e4")
    assert isinstance(board.shown, Play)


@pytest.mark.parametrize(
    ("name", "password", "words"),
    [
        ("Home", "wrong horse", "did not accept"),
        ("Gone", PASSWORD, "out of reach"),
        ("Mute", PASSWORD, "no address"),
    ],
)
def test_a_failure_is_named_and_brings_the_same_hotspot_back(board, manager, name, password, words):
    manager.routers.append(Router(b"Mute", PASSWORD, gives_addresses=False))
    before = board.open_hotspot()
    for _ in range(2):
        board.join(name, password)
        assert words in board.shown.text and "hotspot is back" in board.shown.text
        assert without_attempt(board.view.wifi) == before and manager.up.password == before.hotspot_password
        assert len(manager.profiles) == 1 and manager.on_disk == []
        board.choose("Close")


def test_a_failure_on_a_network_goes_back_to_it_and_opens_nothing(board, manager):
    board.join("Home", PASSWORD)
    assert board.join("Home", "wrong horse") == "Wrong password"
    assert board.reaches("connected").network == "Home"
    assert manager.on_disk == [HOME] and manager.calls.count(ACTIVATE) == 2


def test_a_new_password_replaces_only_the_boards_own_profile(board, manager):
    manager.save("preconfigured", b"Home", "the first one")
    manager.save("boardctl: Home", b"Home", "the second one")
    board.join("Home", PASSWORD)
    assert manager.on_disk == [("preconfigured", "the first one"), HOME]


@pytest.mark.parametrize(("state", "title"), [(50, "Not joined"), (60, "Wrong password")])
def test_a_join_that_hangs_is_given_up(board, manager, monkeypatch, state, title):
    monkeypatch.setattr(client, "ACTIVATION_S", 0.3)
    manager.stalls_at = state
    assert board.join("Home", PASSWORD) == title and manager.profiles == {}


@pytest.mark.parametrize(
    ("method", "title"), [(None, "Wi-Fi joined"), (ACTIVATE, "Not allowed"), ("Update2", "Joined, not saved")]
)
def test_the_password_is_in_no_log_file_or_view(board, manager, tmp_path, caplog, method, title):
    caplog.set_level(logging.DEBUG)
    manager.refuses[method] = "PermissionDenied"
    assert board.join("Home", PASSWORD) == title
    board.play("e4")
    board.app.flush()
    files = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert b"e4" in files and PASSWORD.encode() not in files
    assert PASSWORD not in f"{caplog.text} {board.view} {JoinNetwork('Home', PASSWORD)}"


def test_a_hotspot_that_fails_is_said_to(board, manager):
    manager.refuses[ACTIVATE] = "UnknownConnection"
    board.choose("Menu", "Phone")
    board.reaches("idle")
    assert board.shown.title == "No hotspot"


@pytest.mark.parametrize(
    ("name", "password", "words"),
    [
        ("", "", "name has 1 to 32"),
        ("é" * 17, PASSWORD, "name has 1 to 32"),
        ("Home", "", "needs a password"),
        ("Home", "seven77", "8 to 63"),
        ("Home", "x" * 64, "8 to 63"),
        ("Home", "eight\0bytes", "cannot be typed"),
        ("Cafe", PASSWORD, "has no password"),
        ("Office", PASSWORD, "user name"),
    ],
)
def test_what_could_only_fail_does_not_cost_the_hotspot(board, manager, name, password, words):
    manager.routers += [Router(b"Office", flags=ENTERPRISE), Router(b"Home", flags=0, strength=99)]
    board.open_hotspot()
    with pytest.raises(UserError, match=words):
        board.send(JoinNetwork(name, password))
    assert manager.calls.count(ACTIVATE) == 1


def test_one_thing_at_a_time_and_nothing_during_an_online_game(board, manager):
    manager.stalls_at = 50
    board.send(JoinNetwork("Home", PASSWORD))
    with pytest.raises(UserError, match="busy"):
        board.send(JoinNetwork("Cafe"))
    until(lambda: manager.state == 50)
    manager.finish()
    board.reaches("connected")
    board.app.tell(OnlineNews(Online(games=(ListedGame("1", "Rival", "15+10", timed=True),))))
    with pytest.raises(UserError, match="Lichess"):
        board.send(StartHotspot(leave_network=True))


FAMILY = """
import queue, sys
from boardctl.game.wifi import JoinNetwork, StartHotspot
from boardctl.wifi import companion
companion.FAREWELL_S, news = 0, queue.Queue()
radio = companion.WifiControl(sys.argv[1], news.put)
for request in StartHotspot(), JoinNetwork("Home", "wrong horse"), JoinNetwork("Home", "correct horse"), None:
    while news.get().wifi.radio.name not in ("IDLE", "HOTSPOT", "CONNECTED") or radio._job:
        pass
    if request:
        news.queue.clear()
        radio.request(request)
"""
# Every call that changes something, on the way from no network through a wrong password to the right one.
STEPS = ["RequestScan", ACTIVATE, ACTIVATE, "RequestScan", ACTIVATE, ACTIVATE, "Update2", "Delete"]


@pytest.mark.parametrize("step", range(len(STEPS)), ids=STEPS)
def test_a_kill_at_any_step_leaves_no_hotspot_and_loses_no_network(bus, manager, start, step):
    def changes():
        return [method for method in manager.calls if method in STEPS]

    old = ("boardctl: Home", "the old one")
    manager.save(old[0], b"Home", old[1])
    with manager.lock:
        process = subprocess.Popen([sys.executable, "-c", FAMILY, bus])
        manager.after_call = lambda _: len(changes()) > step and (process.kill(), process.wait())
    assert process.wait(60) == -9 and changes() == STEPS[: step + 1]
    until(lambda: not (manager.up and manager.up.is_hotspot) and manager.state in (30, 100))
    joined = step >= 5
    start().reaches("connected" if joined else "idle")
    assert manager.on_disk[-1] == (HOME if joined else old) and len(manager.profiles) == 1


def test_another_device_that_goes_away_leaves_the_hotspot_on(board, manager):
    wifi = board.open_hotspot()
    manager.GetDevices = lambda _: ("ao", ([f"{ROOT}/Devices/9", RADIO],))
    assert board.join("Home", "not the password") == "Wrong password"
    assert without_attempt(board.view.wifi) == wifi and manager.up.is_hotspot
