"""The unit and the rules, read by the programs that will read them on a Pi."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from boardctl import service
from boardctl.config import places
from boardctl.devices.led_port import NANO_ADAPTERS, UDEV_NAME
from boardctl.runtime import app
from tests.programs import need
from tests.systemd.unit import FOLDER, UNIT, settings


def run(program, *arguments):
    return subprocess.run([need(program), *map(str, arguments)], capture_output=True, text=True, timeout=120)


def setting(name):
    (value,) = settings(name)
    return value


def test_systemd_accepts_the_unit_and_would_not_accept_a_misspelt_one(tmp_path):
    verified = run("systemd-analyze", "verify", "--recursive-errors=no", UNIT)
    assert verified.returncode == 0, verified.stderr
    assert service.UNIT not in verified.stderr
    (misspelt := tmp_path / service.UNIT).write_text(UNIT.read_text().replace("ProtectHome", "ProtectHouse"))
    assert run("systemd-analyze", "verify", "--recursive-errors=no", misspelt).returncode


def test_the_sandbox_scores_three_or_lower():
    report = run("systemd-analyze", "security", "--offline=true", UNIT).stdout
    assert float(re.search(r"Overall exposure level for \S+ (\d+\.\d)", report)[1]) <= 3.0


def test_the_unit_agrees_with_the_program():
    assert Path("/var/lib", setting("StateDirectory")) == places.SERVICE_DATA_DIR
    # No flags: the service and every other command look in the same places, and the config decides.
    assert setting("ExecStart").endswith(" boardctl run")
    assert setting("Type") == "notify"
    assert int(setting("WatchdogSec")) * 1000 >= 4 * app.HEARTBEAT_MS
    assert int(setting("TimeoutStopSec")) < service._STOP_S
    declared = re.findall(r"^g (\S+)", (FOLDER / "sysusers.conf").read_text(), re.MULTILINE)
    assert setting("SupplementaryGroups").split() == declared


def test_the_udev_rule_knows_the_same_controllers_as_the_driver():
    rules = (FOLDER / "udev.rules").read_text()
    ids = re.findall(r'ATTRS\{idVendor\}=="([0-9a-f]{4})", ATTRS\{idProduct\}=="([0-9a-f]{4})"', rules)
    assert {(int(vendor, 16), int(product, 16)) for vendor, product in ids} == NANO_ADAPTERS
    assert [f"/dev/{name}" for name in re.findall(r'SYMLINK\+="(.*?)"', rules)] == [UDEV_NAME]
    assert set(re.findall(r'GOTO="(.*?)"', rules)) == set(re.findall(r'LABEL="(.*?)"', rules))


def test_the_installer_passes_shellcheck():
    checked = run("shellcheck", FOLDER / "install")
    assert checked.returncode == 0, checked.stdout


POLKIT = """
var rules = [], polkit = {Result: {YES: "yes"}, addRule: function (rule) { rules.push(rule); }};
%s
var asked = %s;
var action = {id: "org.freedesktop." + asked.action, lookup: function (key) { return asked[key]; }};
var subject = {user: asked.user, isInGroup: function (group) { return asked.groups.indexOf(group) >= 0; }};
print(rules.some(function (rule) { return rule(action, subject) === "yes"; }));
"""
GROUPS = {"boardctl": ["boardctl", "dialout"], "builder": ["builder", "boardctl"], "guest": ["guest"]}


@pytest.mark.parametrize(
    ("user", "wish", "granted"),
    [
        ("boardctl", "login1.power-off", True),
        ("boardctl", "login1.power-off-multiple-sessions", True),
        ("boardctl", "login1.power-off-ignore-inhibit", False),
        ("boardctl", "login1.reboot", False),
        ("boardctl", "NetworkManager.network-control", True),
        ("boardctl", "NetworkManager.settings.modify.system", True),
        ("boardctl", "NetworkManager.wifi.scan", True),
        ("boardctl", "NetworkManager.wifi.share.protected", True),
        ("boardctl", "NetworkManager.wifi.share.open", False),
        ("boardctl", "NetworkManager.enable-disable-wifi", False),
        ("builder", "NetworkManager.settings.modify.system", False),
        ("boardctl", "systemd1.manage-units stop boardctl.service", False),
        ("builder", "systemd1.manage-units stop boardctl.service", True),
        ("builder", "systemd1.manage-units start boardctl.service", True),
        ("builder", "systemd1.manage-units set-property boardctl.service", False),
        ("builder", "systemd1.manage-units stop ssh.service", False),
        ("builder", "systemd1.manage-units", False),
        ("builder", "login1.power-off", False),
        ("guest", "systemd1.manage-units stop boardctl.service", False),
    ],
)
def test_what_polkit_grants(tmp_path, user, wish, granted):
    asked = dict(zip(("action", "verb", "unit"), wish.split(), strict=False), user=user, groups=GROUPS[user])
    (script := tmp_path / "ask.js").write_text(
        POLKIT % ((FOLDER / "polkit.rules").read_text(), json.dumps(asked))
    )
    # Duktape is the engine inside polkit.
    assert run("duk", script).stdout.strip() == json.dumps(granted)
