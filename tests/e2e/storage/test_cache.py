"""The bound on the copies that the data folder keeps."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from servers.relay import Relay
from storage.objects import cache_bytes, cached, empty_cache, noise
from support import wait_until
from support.documents import copying, script
from support.gate import Gate


def write(folder, server, name, seed):
    """Returns the copy of the new file."""
    before = cached(server)
    folder.table(name, noise(1, seed))
    [copy] = cached(server) - before
    return copy


def test_what_was_used_longest_ago_goes_first(start_stored):
    server = start_stored(MILLRACE_STORE_CACHE="2500KB")
    folder = server.new_folder()
    a, b = write(folder, server, "a", 1), write(folder, server, "b", 2)
    total = folder.value("SELECT sum(n % 1000) FROM b")
    folder.value("SELECT count(*) FROM a")
    c = write(folder, server, "c", 3)
    wait_until(lambda: len(cached(server)) == 2, "the eviction")
    assert cached(server) == {a, c}

    assert folder.value("SELECT sum(n % 1000) FROM b") == total
    wait_until(lambda: len(cached(server)) == 2, "the eviction")
    assert cached(server) == {b, c}
    figures = server.admin.request("GET", "/metrics").body.decode()
    assert f"\nmillrace_store_cache_bytes {b.stat().st_size + c.stat().st_size}\n" in figures
    assert '\nmillrace_store_files{place="bucket"} 3\n' in figures


def test_a_reader_s_files_stay_even_above_the_bound(start_stored):
    server = start_stored(MILLRACE_STORE_CACHE="1500KB")
    folder, gate = server.new_folder(), Gate(server)
    oldest = write(folder, server, "a", 1)
    folder.save(copying("~/f", "~/a", "~/copy"))
    held = gate.hold(lambda: folder.launch("f"))
    folder.table("b", noise(1, 2))
    wait_until(lambda: len(cached(server)) == 1, "the eviction")
    assert cached(server) == {oldest}
    gate.release(held)
    folder.client.wait(held, "SUCCESS")

    folder.table("large", noise(4))
    assert folder.value("SELECT count(n) FROM (FROM large UNION ALL FROM a)") == 5 * 2**17
    wait_until(lambda: cache_bytes(server) <= 1500 * 1024, "the eviction")


@pytest.mark.slow
def test_readers_at_once_get_whole_files_with_no_cache_at_all(start_stored):
    server = start_stored(MILLRACE_STORE_CACHE=0)
    folder = server.new_folder()
    folder.table("t", noise(1))
    total = folder.value("SELECT sum(n % 1000) FROM t")
    wait_until(lambda: not cached(server), "the eviction")
    with ThreadPoolExecutor(4) as readers:
        totals = readers.map(folder.value, ["SELECT sum(n % 1000) FROM t"] * 12)
    assert set(totals) == {total}
    wait_until(lambda: not cached(server), "the eviction")


def test_a_download_that_is_killed_leaves_no_copy(start_stored, bucket):
    server = start_stored()
    folder = server.new_folder()
    folder.table("t", noise(2))
    folder.save(script("~/s", "SELECT count(n) AS n FROM t", target="~/counted"))
    server.stop()
    empty_cache(server)
    with Relay(bucket.server.port, limit=1 << 20, stall=True) as relay:
        server.variables["MILLRACE_STORE_ENDPOINT"] = f"http://127.0.0.1:{relay.port}"
        server.start()
        run_id = folder.launch("s")
        wait_until(relay.reached_limit.is_set, "the download")
        server.kill_workers()
        folder.client.wait(run_id, "FAILURE")
    assert cached(server) == set()
