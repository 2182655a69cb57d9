"""What `make install` and `make package` put on a machine works without the checkout."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

from support import BUILD, ROOT, run_millrace
from support.command import environment

pytestmark = pytest.mark.release_only

NOBODY = 65534


@pytest.fixture
def place():
    """A folder that any user may enter, which pytest's own are not."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        yield Path(folder)


def check_installation(prefix, home):
    libraries = subprocess.check_output(["ldd", prefix / "lib/millrace/millrace-worker"], text=True)
    assert str(ROOT) not in libraries
    assert (prefix / "share/man/man1/millrace.1.gz").stat().st_size > 1000
    unprivileged = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.getuid() == 0 else {}
    printed = subprocess.check_output(
        [prefix / "bin/millrace", "demo", "--no-serve"],
        env=environment({"HOME": home, "XDG_DATA_HOME": home / "share"}),
        cwd=home,
        text=True,
        **unprivileged,
    )
    assert "2025-12" in printed
    assert (home / "share/millrace/catalog.db").exists()


def test_an_installation_can_be_moved_and_used_without_root(place):
    subprocess.run(["cmake", "--install", BUILD, "--prefix", place / "first"], check=True)
    shutil.move(place / "first", place / "moved here")
    check_installation(place / "moved here", place)
    if os.getuid() == 0:
        refused = run_millrace("ls", "--data", place / "share/millrace", status=1)
        assert f"sudo -u '#{NOBODY}'" in refused.stderr


@pytest.mark.slow
def test_an_installation_from_a_clone_outlives_it(place):
    """It builds what is committed, from nothing."""
    clone = place / "clone"
    subprocess.run(["git", "clone", "--quiet", ROOT.as_uri(), clone], check=True)
    subprocess.run(["make", "install", f"PREFIX={place / 'prefix'}"], cwd=clone, check=True)
    shutil.rmtree(clone)
    check_installation(place / "prefix", place)


@pytest.mark.slow
def test_the_debian_package(place):
    subprocess.run([ROOT / "scripts/install-packages.sh", "package"], check=True)
    subprocess.run(["cpack", "-B", place / "made"], cwd=BUILD, check=True)
    [package] = (place / "made").glob("*.deb")
    depends = subprocess.check_output(["dpkg-deb", "--field", package, "Depends"], text=True)
    for name in ("libglib2.0-0", "libpq5", "libstdc++6", "tzdata"):
        assert name in depends
    subprocess.run(["dpkg-deb", "--extract", package, place / "root"], check=True)
    check_installation(place / "root/usr", place)
