"""Opens the sockets that all web processes share."""

import socket

from errorkb.errors import InputError

_BACKLOG = 1024


def listen(host: str, port: int) -> list[socket.socket]:
    """One socket for each address of the host. Port 0 asks for a free one."""
    listeners: list[socket.socket] = []
    try:
        name = None if host in ("*", "") else host
        found = socket.getaddrinfo(name, 0, type=socket.SOCK_STREAM, flags=socket.AI_PASSIVE)
        for family, address in dict.fromkeys((each[0], each[4][0]) for each in found):
            listener = socket.create_server((address, port), family=family, backlog=_BACKLOG)
            listeners.append(listener)
            port = listener.getsockname()[1]
    except (OSError, ValueError, OverflowError) as error:
        for listener in listeners:
            listener.close()
        raise InputError(f"cannot listen on {host} port {port}: {error}") from error
    return listeners
