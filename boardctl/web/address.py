"""Where the page can be found, and which names mean this machine. Nothing here sends a packet."""

from __future__ import annotations

import errno
import fcntl
import ipaddress
import re
import socket
import struct
from pathlib import Path

from boardctl.basics import UserError

ADDRESS_FILE = "web-address"  # in the data folder while the page is served, with the commands' token

_SIOCGIFADDR = 0x8915  # netdevice(7)
_ROUTES = Path("/proc/net/route")
# Nobody can register a name under these, so no other website can point one at the board.
_HOME_DOMAINS = ("", "local", "lan", "home", "home.arpa", "internal", "localdomain", "fritz.box")


def listen(host: str, port: int) -> socket.socket:
    try:
        if ":" in host:
            return socket.create_server((host, port), family=socket.AF_INET6, dualstack_ipv6=host == "::")
        return socket.create_server((host, port))
    except OverflowError:
        raise UserError(f"port {port}: a port is a number from 0 to 65535") from None
    except (OSError, ValueError, TypeError) as error:
        number = getattr(error, "errno", None)
        if number == errno.EADDRINUSE:
            raise UserError(f"port {port}: already in use; choose another with --port") from None
        if number == errno.EACCES:
            raise UserError(f"port {port}: not permitted; choose one above 1023 with --port") from None
        raise UserError(f"host {host}: not an address of this machine; try 127.0.0.1 or 0.0.0.0") from None


def url(host: str, port: int) -> str:
    return "http://" + (f"[{host}]" if ":" in host else host) + ("" if port == 80 else f":{port}")


def is_everywhere(bound: str) -> bool:
    return ipaddress.ip_address(bound).is_unspecified


def local_name() -> str:
    return f"{_hostname()}.local"


def network_address() -> str | None:
    """This machine's IPv4 address, on the interface with the default route if there is one."""
    try:
        rows = [line.split() for line in _ROUTES.read_text().splitlines()[1:]]
    except OSError:
        return None
    rows.sort(key=lambda row: (row[1] != "00000000", int(row[6])))
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as handle:
        for interface, *_ in rows:
            try:
                answer = fcntl.ioctl(handle, _SIOCGIFADDR, struct.pack("256s", interface.encode()))
            except OSError:
                continue
            return socket.inet_ntoa(answer[20:24])
    return None


def is_own_name(name: str, configured: str) -> bool:
    """Whether a Host header's name is one that only this machine's own network can give out."""
    name = name.lower().removesuffix(".")
    try:
        ipaddress.ip_address(name)
    except ValueError:
        first, _, domain = name.partition(".")
        # Avahi answers to name-2.local when the plain name is taken.
        ours = re.fullmatch(rf"{re.escape(_hostname())}(-\d+)?", first) and domain in _HOME_DOMAINS
        return bool(ours) or name in ("localhost", configured.lower())
    return True


def _hostname() -> str:
    return socket.gethostname().partition(".")[0].lower()
