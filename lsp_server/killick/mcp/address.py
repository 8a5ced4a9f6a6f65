"""Where an HTTP endpoint listens, and the names that it answers to."""

import errno
import ipaddress
import os
import socket
from typing import NamedTuple

from killick.base.errors import KillickError

LOOPBACK = "127.0.0.1"


class Address(NamedTuple):
    host: str = LOOPBACK
    port: int = 0
    aliases: tuple[str, ...] = ()
    """Each a NAME or NAME:PORT under which clients reach it, as through a proxy."""

    @property
    def url(self) -> str:
        return f"http://{self._with_port(self._name)}/mcp"

    def hosts(self, reached: str) -> list[str]:
        """The Host headers allowed on a connection that came in at the IP address `reached`."""
        return [*self._own(reached), *self._others()]

    def origins(self, reached: str) -> list[str]:
        plain = [f"http://{each}" for each in self.hosts(reached)]
        return [*plain, *(f"https://{each}" for each in self._others())]

    def listen(self) -> socket.socket:
        try:
            choices = socket.getaddrinfo(self.host, self.port, type=socket.SOCK_STREAM)
            family, *_, where = min(choices, key=lambda each: each[0] != socket.AF_INET)
            listener = socket.create_server(where, family=family)
        except (OSError, UnicodeError) as error:
            place = self._with_port(self.host)
            raise KillickError(f"cannot listen on {place}: {_cause(error)}") from error
        # Otherwise each answer's body waits for the client to acknowledge its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return listener

    @property
    def _name(self) -> str:
        return socket.gethostname() if self.host in ("0.0.0.0", "::") else self.host

    def _own(self, reached: str) -> list[str]:
        names = [self._with_port(each) for each in (self._name, reached, "localhost")]
        # Clients leave the default port out.
        return [*names, *(each.removesuffix(":80") for each in names if self.port == 80)]

    def _others(self) -> list[str]:
        return [each for alias in self.aliases for each in (alias, f"{alias}:*")]

    def _with_port(self, name: str) -> str:
        return f"[{name}]:{self.port}" if ":" in name else f"{name}:{self.port}"


def is_loopback(ip: str) -> bool:
    return ipaddress.ip_address(ip).is_loopback


def _cause(error: OSError | UnicodeError) -> str:
    if isinstance(error, socket.gaierror | UnicodeError):
        return "there is no such host"
    if error.errno == errno.EADDRINUSE:
        return "the port is in use; choose another with --port, or 0 for a free one"
    return os.strerror(error.errno) if error.errno else str(error)
