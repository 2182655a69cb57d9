"""A faulty network between Millrace and a server that the tests started."""

import itertools
import selectors
import socket
import sys
import threading
from typing import Self


class Relay:
    """Passes connections on to a loopback port. Once one has carried `limit` bytes, in either
    direction, it is closed; or with `stall` it stays open and carries no more until `resume`.
    The first `spared` connections have no limit."""

    def __init__(self, target_port: int, limit: int, stall: bool = False, spared: int = 0):
        self._target_port = target_port
        self._limits = itertools.chain([sys.maxsize] * spared, itertools.repeat(limit))
        self._stall = stall
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._closing = False
        self._woken = threading.Event()
        self.reached_limit = threading.Event()
        self.port = self._listener.getsockname()[1]

    def __enter__(self) -> Self:
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._closing = True
        self._woken.set()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def resume(self) -> None:
        self._woken.set()

    def _accept(self) -> None:
        while True:
            try:
                client, _ = self._listener.accept()
            except OSError:
                return
            arguments = [client, next(self._limits)]
            threading.Thread(target=self._carry, args=arguments, daemon=True).start()

    def _carry(self, client: socket.socket, left: int) -> None:
        server = socket.create_connection(("127.0.0.1", self._target_port))
        with client, server, selectors.DefaultSelector() as selector:
            selector.register(client, selectors.EVENT_READ, (client, server))
            selector.register(server, selectors.EVENT_READ, (server, client))
            while True:
                if left == 0:
                    self.reached_limit.set()
                    if not self._stall or (self._woken.wait() and self._closing):
                        return
                    left = sys.maxsize
                source, target = selector.select()[0][0].data
                try:
                    data = source.recv(min(left, 65536))
                    target.sendall(data)
                except OSError:
                    return
                if not data:
                    return
                left -= len(data)
