"""A client of the HTTP API, as one user."""

import http.client
import json
import os
import socket
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from support.command import Command, run_millrace
from support.store import Store
from support.waiting import PATIENCE_SECONDS, wait_until

FINISHED = ("SUCCESS", "FAILURE", "CANCELLED")


@dataclass
class Response:
    status: int
    headers: http.client.HTTPMessage
    body: bytes

    @property
    def json(self) -> Any:
        return json.loads(self.body) if self.body else None


class ApiError(Exception):
    """An answer of 400 or above, for `pytest.raises(ApiError, match=...)`."""

    def __init__(self, response: Response):
        self.status = response.status
        self.body = response.json
        self.code = self.body["code"]
        self.detail = self.body["detail"]
        self.field = self.body.get("field")
        super().__init__(f"{self.status} {self.code}: {self.detail}")


class SocketConnection(http.client.HTTPConnection):
    """Reaches the server through the Unix socket of its data folder, however long that path is."""

    def __init__(self, data: Path):
        super().__init__("localhost")
        self.data = data

    def connect(self) -> None:
        folder = os.open(self.data, os.O_RDONLY)
        try:
            self.sock = socket.socket(socket.AF_UNIX)
            self.sock.connect(f"/proc/self/fd/{folder}/millrace.sock")
        finally:
            os.close(folder)


class Client:
    """`address` is the server's URL, or its data folder. `user` is the account, where known."""

    def __init__(self, address: str | Path, token: str | None = None, user: Any = None):
        self.address = address
        self.token = token
        self.user = user

    def _connect(self) -> http.client.HTTPConnection:
        if isinstance(self.address, Path):
            return SocketConnection(self.address)
        return http.client.HTTPConnection(urlsplit(self.address).netloc, timeout=PATIENCE_SECONDS)

    def request(
        self, method: str, route: str, body: Any = None, headers: Mapping[str, str] | None = None
    ) -> Response:
        """Any answer, unparsed. A body of bytes is sent as it is, and anything else as JSON."""
        sent = {"Authorization": f"Bearer {self.token}"} if self.token else {}
        if body is not None and not isinstance(body, bytes):
            body = json.dumps(body).encode()
            sent["Content-Type"] = "application/json"
        connection = self._connect()
        try:
            connection.request(method, route, body, sent | dict(headers or {}))
            answer = connection.getresponse()
            return Response(answer.status, answer.headers, answer.read())
        finally:
            connection.close()

    def call(self, method: str, route: str, body: Any = None, **query: object) -> Any:
        """The JSON of a successful answer. Raises ApiError."""
        response = self.request(method, f"{route}?{urlencode(query)}" if query else route, body)
        if response.status >= 400:
            raise ApiError(response)
        return response.json

    def get(self, route: str, **query: object) -> Any:
        return self.call("GET", route, **query)

    def post(self, route: str, body: Any = None, **query: object) -> Any:
        return self.call("POST", route, {} if body is None else body, **query)

    def patch(self, route: str, body: Any) -> Any:
        return self.call("PATCH", route, body)

    def delete(self, route: str) -> Any:
        return self.call("DELETE", route)

    def refusal(self, method: str, route: str, body: Any = None) -> ApiError:
        """The error of a call that must be refused."""
        response = self.request(method, route, body)
        assert response.status >= 400, f"{method} {route} succeeded: {response.body!r}"
        return ApiError(response)

    @property
    def variables(self) -> dict[str, object]:
        """The variables that make the command line act as this client."""
        if isinstance(self.address, Path):
            return Store(self.address).settings() | {"MILLRACE_DATA": self.address}
        return {"MILLRACE_URL": self.address, "MILLRACE_TOKEN": self.token or ""}

    def cli(self, *arguments: object, **options: Any) -> Command:
        """Runs the command line as this user. The options are those of `run_millrace`."""
        variables = self.variables | options.pop("env", {})
        return run_millrace(*arguments, env=variables, **options)

    def settle_restored(self) -> None:
        """A restored folder holds its snapshots itself, wherever the tests have them kept."""
        if Store.bucket:
            self.cli("store", "move", "bucket")

    def wait(self, run_id: int, status: str | None = None) -> Any:
        """The run's record once it has finished, which must be with `status` if that is given."""

        def finished_run() -> Any:
            run = self.get(f"/api/runs/{run_id}", wait=10)
            return run if run["status"] in FINISHED else None

        run = wait_until(finished_run, f"run {run_id}")
        assert status in (None, run["status"]), f"{run['status']}: {run['error']}"
        return run
