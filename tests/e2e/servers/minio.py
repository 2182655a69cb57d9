"""MinIO, and a client of it that is not Millrace's."""

import hashlib
import hmac
import http.client
import itertools
import shutil
import ssl
import subprocess
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode
from xml.etree import ElementTree

import pytest

from servers.certificates import Certificates
from support import conda_tools, free_port, wait_for_port, wait_until

ACCESS_KEY = "tester"
SECRET_KEY = "s3cret/key+of-the-tests"
REGION = "us-east-1"


def signed_headers(method: str, host: str, path: str, query: str, body: bytes) -> dict[str, str]:
    """AWS Signature Version 4."""
    now = datetime.now(UTC).strftime("%Y%m%dT%H%M%SZ")
    digest = hashlib.sha256(body).hexdigest()
    headers = {"host": host, "x-amz-content-sha256": digest, "x-amz-date": now}
    names = ";".join(headers)
    lines = "".join(f"{name}:{value}\n" for name, value in headers.items())
    request = hashlib.sha256("\n".join([method, path, query, lines, names, digest]).encode())
    scope = f"{now[:8]}/{REGION}/s3/aws4_request"
    key = f"AWS4{SECRET_KEY}".encode()
    for part in [*scope.split("/"), f"AWS4-HMAC-SHA256\n{now}\n{scope}\n{request.hexdigest()}"]:
        key = hmac.digest(key, part.encode(), "sha256")
    parts = f"Credential={ACCESS_KEY}/{scope}, SignedHeaders={names}, Signature={key.hex()}"
    return headers | {"Authorization": f"AWS4-HMAC-SHA256 {parts}"}


class Minio:
    def __init__(self, home: Path, tls: Certificates | None = None):
        self.port = free_port()
        self.host = f"127.0.0.1:{self.port}"
        self._numbers = itertools.count(1)
        self._home = home
        self._tls = tls
        if tls:
            certificates = home / ".minio/certs"
            certificates.mkdir(parents=True)
            shutil.copy(tls.certificate, certificates / "public.crt")
            shutil.copy(tls.key, certificates / "private.key")
        self.start()

    def start(self) -> None:
        """After a `stop`, it serves the same buckets on the same port."""
        program = conda_tools("minio", "minio-server") / "bin/minio"
        home = self._home
        variables = {
            "HOME": str(home),
            "MINIO_ROOT_USER": ACCESS_KEY,
            "MINIO_ROOT_PASSWORD": SECRET_KEY,
            "MINIO_UPDATE": "off",
            "MINIO_CALLHOME_ENABLE": "off",
            "MINIO_BROWSER": "off",
        }
        places = ["--certs-dir", str(home / ".minio/certs"), str(home / "data")]
        command = [str(program), "server", "--quiet", "--address", self.host, *places]
        with (home / "log").open("wb") as log:
            self.process = subprocess.Popen(
                command, env=variables, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )
        wait_for_port(self.port)
        wait_until(lambda: self.request("GET", "")[0] == 200, "MinIO")

    def stop(self) -> None:
        self.process.kill()
        self.process.wait()

    def _connect(self) -> http.client.HTTPConnection:
        if self._tls is None:
            return http.client.HTTPConnection(self.host)
        context = ssl.create_default_context(cafile=self._tls.authority)
        return http.client.HTTPSConnection("localhost", self.port, context=context)

    def request(
        self, method: str, path: str, query: Mapping[str, str] | None = None, body: bytes = b""
    ) -> tuple[int, bytes]:
        path = "/" + quote(path)
        spelled = urlencode(sorted((query or {}).items()), quote_via=quote)
        connection = self._connect()
        try:
            headers = signed_headers(method, self.host, path, spelled, body)
            connection.request(method, f"{path}?{spelled}", body, headers)
            answer = connection.getresponse()
            return answer.status, answer.read()
        finally:
            connection.close()

    def new_bucket(self) -> "Bucket":
        bucket = Bucket(self, f"test{next(self._numbers)}")
        bucket.call("PUT")
        return bucket


@dataclass
class Bucket:
    server: Minio
    name: str

    def call(self, method: str, key: str = "", body: bytes = b"", **query: str) -> bytes:
        status, answer = self.server.request(method, f"{self.name}/{key}", query, body)
        assert status < 300, answer
        return answer

    def document(self, path: str = "~/store", **fields: Any) -> dict[str, Any]:
        """A connection to it, for `folder.save`. A field that is given as None is left out."""
        address = {"endpoint": f"http://{self.server.host}", "bucket": self.name}
        keys = {"access_key": ACCESS_KEY, "secret_key": SECRET_KEY}
        document = {"kind": "connection", "path": path, "type": "s3", **address, **keys, **fields}
        return {name: value for name, value in document.items() if value is not None}

    def store_settings(self, prefix: str = "millrace") -> dict[str, str]:
        """What keeps a server's snapshots here: `start_server(**bucket.store_settings())`."""
        return {
            "MILLRACE_STORE_URL": f"s3://{self.name}/{prefix}",
            "MILLRACE_STORE_ENDPOINT": f"http://{self.server.host}",
            "MILLRACE_STORE_ACCESS_KEY": ACCESS_KEY,
            "MILLRACE_STORE_SECRET_KEY": SECRET_KEY,
        }

    def snapshot_keys(self, prefix: str = "millrace") -> set[str]:
        return set(self.keys(f"{prefix}/snapshots/"))

    def put(self, key: str, content: str | bytes) -> None:
        self.call("PUT", key, content.encode() if isinstance(content, str) else content)

    def get(self, key: str) -> bytes:
        return self.call("GET", key)

    def keys(self, prefix: str = "") -> list[str]:
        found: list[str] = []
        while True:
            marker = found[-1] if found else ""
            page = ElementTree.fromstring(self.call("GET", marker=marker, prefix=prefix))
            found += [key.text or "" for key in page.iterfind("{*}Contents/{*}Key")]
            if page.findtext("{*}IsTruncated") != "true":
                return found

    def unfinished_uploads(self) -> int:
        return len(ElementTree.fromstring(self.call("GET", uploads="")).findall("{*}Upload"))


@pytest.fixture(scope="session")
def minio_server(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Minio]:
    server = Minio(tmp_path_factory.mktemp("minio"))
    yield server
    server.stop()


@pytest.fixture
def bucket(minio_server: Minio) -> Bucket:
    """An empty bucket: `folder.save(bucket.document())`, `bucket.put(key, content)`."""
    return minio_server.new_bucket()
