"""NetworkManager with one radio, on a private bus. The numbers are those of nm-dbus-interface.h."""

import threading
from dataclasses import dataclass
from itertools import count

from jeepney import DBusAddress, HeaderFields, MessageType, new_error, new_method_return, new_signal
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection

NAME = "org.freedesktop.NetworkManager"
ROOT = "/org/freedesktop/NetworkManager"
CABLE, RADIO = f"{ROOT}/Devices/1", f"{ROOT}/Devices/2"
WPA, WPA3, ENTERPRISE = 0x188, 0x488, 0x288
SIGNATURES = {
    "AddAndActivateConnection2": "a{sa{sv}}ooa{sv}",
    "DeactivateConnection": "o",
    "GetAll": "s",
    "RequestScan": "a{sv}",
    "Update2": "a{sa{sv}}ua{sv}",
}


@dataclass
class Router:
    ssid: bytes
    password: str = ""
    flags: int = WPA
    strength: int = 70
    hidden: bool = False
    gives_addresses: bool = True


@dataclass
class Profile:
    settings: dict
    volatile: bool = False
    owner: str = ""  # the client that it ends with

    def get(self, group, key, default=None):
        return self.settings.get(group, {}).get(key, ("", default))[1]

    @property
    def name(self):
        return self.get("connection", "id")

    @property
    def password(self):
        return self.get("802-11-wireless-security", "psk", "")

    @property
    def is_hotspot(self):
        return self.get("802-11-wireless", "mode") == "ap"


class Refusal(Exception):
    pass


class FakeNetworkManager:
    def __init__(self, bus, *routers):
        self.routers = list(routers)
        self.profiles = {}
        self.state, self.active, self.current = 30, "/", None
        self.calls = []
        self.refuses = {}  # an error's name for a method's
        self.after_call = lambda method: None  # before the answer goes out
        self.stalls_at = None  # an activation gets no further than this state until `finish`
        self.lock = threading.RLock()
        self._numbers, self._scans, self._seen, self._starting = count(1), 0, [], False
        self._link = open_dbus_connection(bus)
        self._link.send_and_get_reply(message_bus.AddMatch("member='NameOwnerChanged'"))
        self._link.send_and_get_reply(message_bus.RequestName(NAME))
        self._open = True
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def close(self):
        self._open = False
        self._thread.join()
        self._link.close()

    @property
    def up(self):
        with self.lock:
            return self.profiles[self.current] if self.state == 100 else None

    @property
    def on_disk(self):
        with self.lock:
            return [(each.name, each.password) for each in self.profiles.values() if not each.volatile]

    def save(self, name, ssid, password):
        settings = {
            "connection": {"id": ("s", name)},
            "802-11-wireless": {"ssid": ("ay", ssid)},
            "802-11-wireless-security": {"key-mgmt": ("s", "wpa-psk"), "psk": ("s", password)},
        }
        with self.lock:
            self._add(Profile(settings))
            self._autoconnect()

    def set_state(self, state, reason=0):
        with self.lock:
            old, self.state = self.state, state
            self._signal(RADIO, "Device", "uuu", state, old, reason)

    def finish(self):
        with self.lock:
            profile = self.profiles[self.current]
            if reason := 0 if profile.is_hotspot else self._failure(profile):
                self.set_state(120, reason)
                self._drop()
                self._autoconnect()
            else:
                self.set_state(100)
                self._signal(self.active, "Connection.Active", "uu", 2, 1)

    def _failure(self, profile):
        router = next((r for r in self.routers if r.ssid == profile.get("802-11-wireless", "ssid")), None)
        wanted = router and {0: None, WPA: "wpa-psk", WPA3: "sae"}.get(router.flags, "other")
        if not router or wanted != profile.get("802-11-wireless-security", "key-mgmt"):
            return 53
        if router.hidden and not profile.get("802-11-wireless", "hidden"):
            return 53
        return 7 if profile.password != router.password else 0 if router.gives_addresses else 5

    def _add(self, profile):
        self.profiles[path := f"{ROOT}/Settings/{next(self._numbers)}"] = profile
        return path

    def _choose(self, path):
        self.current, self.active = path, f"{ROOT}/ActiveConnection/{next(self._numbers)}"

    def _start(self):
        for state in 40, 50, 60, 40, 50:
            self.set_state(state)
            if state == self.stalls_at:
                return
        self.finish()

    def _drop(self):
        if self.current:
            self._signal(self.active, "Connection.Active", "uu", 4, 3)
            if self.profiles[self.current].volatile:
                del self.profiles[self.current]
            self.current, self.active = None, "/"
            self.set_state(30)

    def _autoconnect(self):
        for path, profile in reversed(self.profiles.items()):
            if not self.current and not self._failure(profile):
                self._choose(path)
                self._start()

    def _signal(self, path, interface, signature, *body):
        source = DBusAddress(path, interface=f"{NAME}.{interface}")
        self._link.send(new_signal(source, "StateChanged", signature, body))

    def _serve(self):
        while self._open:
            try:
                message = self._link.receive(timeout=0.02)
            except TimeoutError:
                continue
            with self.lock:
                if message.header.message_type is MessageType.method_call:
                    self._answer(message)
                elif self.current and message.body[::2] == (self.profiles[self.current].owner or None, ""):
                    self._drop()
                    self._autoconnect()

    def _answer(self, call):
        fields = call.header.fields
        method, self._sender = fields[HeaderFields.member], fields[HeaderFields.sender]
        self.calls.append(method)
        try:
            if fields.get(HeaderFields.signature) != SIGNATURES.get(method):
                raise Refusal("InvalidArguments")
            if method in self.refuses:
                raise Refusal(self.refuses[method])
            reply = new_method_return(call, *getattr(self, method)(fields[HeaderFields.path], *call.body))
        except (Refusal, KeyError, IndexError) as error:
            name = error if isinstance(error, Refusal) else "UnknownObject"
            reply = new_error(call, f"{NAME}.{name}", "s", (f"not {call.body}",))
        self.after_call(method)
        self._link.send(reply)
        if self._starting:
            self._starting = False
            self._start()

    def GetDevices(self, _):
        return "ao", ([CABLE, RADIO],)

    def GetAll(self, path, interface):
        return "a{sv}", (self._properties(path, interface.removeprefix(f"{NAME}.")),)

    def _properties(self, path, interface):
        if (path, interface) == (CABLE, "Device"):
            return {"DeviceType": ("u", 1), "State": ("u", 20)}
        if (path, interface) == (RADIO, "Device"):
            paths = {"ActiveConnection": ("o", self.active), "Ip4Config": ("o", f"{ROOT}/IP4Config/1")}
            return {"DeviceType": ("u", 2), "State": ("u", self.state), **paths}
        if (path, interface) == (RADIO, "Device.Wireless"):
            return {"LastScan": ("x", self._scans)}
        if (path, interface) == (self.active, "Connection.Active"):
            return {"Connection": ("o", self.current)}
        if interface == "IP4Config":
            address = "10.42.0.1" if self.profiles[self.current].is_hotspot else "192.0.2.7"
            return {"AddressData": ("aa{sv}", [{"address": ("s", address)}])}
        if interface == "Settings.Connection":
            return {"Flags": ("u", 5 if self.profiles[path].volatile else 0)}
        if interface == "AccessPoint":
            router = self._seen[int(path.rpartition("/")[2])]
            flags = {
                "Flags": ("u", bool(router.flags)),
                "WpaFlags": ("u", 0),
                "RsnFlags": ("u", router.flags),
            }
            ssid = b"" if router.hidden else router.ssid
            return {"Ssid": ("ay", ssid), "Strength": ("y", router.strength), **flags}
        raise KeyError(path)

    def RequestScan(self, *_):
        self._scans += 1
        self._seen = [] if self.up and self.up.is_hotspot else list(self.routers)
        return ()

    def GetAllAccessPoints(self, _):
        return "ao", ([f"{ROOT}/AccessPoint/{number}" for number in range(len(self._seen))],)

    def AddAndActivateConnection2(self, _, settings, device, specific, options):
        bound = options.get("bind-activation") == ("s", "dbus-client")
        profile = Profile(
            settings, options.get("persist") == ("s", "volatile"), self._sender if bound else ""
        )
        self._drop()
        self._choose(self._add(profile))
        self._starting = True
        return "ooa{sv}", (self.current, self.active, {})

    def DeactivateConnection(self, _, active):
        if active != self.active:
            raise Refusal("ConnectionNotActive")
        self._drop()
        self._autoconnect()
        return ()

    def ListConnections(self, _):
        return "ao", (list(self.profiles),)

    def GetSettings(self, path):
        settings = self.profiles[path].settings
        return "a{sa{sv}}", ({group: settings[group] for group in ("connection", "802-11-wireless")},)

    def Update2(self, path, settings, flags, arguments):
        self.profiles[path].volatile &= not flags & 1
        return "a{sv}", ({},)

    def Delete(self, path):
        del self.profiles[path]
        return ()
