import errno
import os

import pytest

from nbgui.core.runtime.files import refuse_overwriting, replacing
from nbgui.core.runtime.progress import Cancelled
from tests.building import refused


@pytest.fixture
def old(tmp_path):
    (path := tmp_path / "model").write_bytes(b"old")
    return path


def write(path):
    with replacing(path) as stream:
        stream.write(b"new")


def assert_untouched(path):
    assert path.read_bytes() == b"old" and list(path.parent.iterdir()) == [path]


def test_a_cancelled_write_leaves_the_old_file(old):
    with pytest.raises(Cancelled), replacing(old) as stream:
        stream.write(b"half")
        raise Cancelled
    assert_untouched(old)


def test_a_full_disk_leaves_the_old_file(old, monkeypatch):
    def fail(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with refused("cannot_write", "the disk is full"):
        write(old)
    assert_untouched(old)


def test_what_must_not_be_replaced_is_refused(old):
    old.chmod(0o444)
    for path, code in ((old, "read_only"), (old.parent, "not_a_file"), (old.parent / "no" / "file", "cannot_write")):
        with refused(code, path.name):
            write(path)
    assert_untouched(old)


@pytest.mark.skipif(os.name == "nt", reason="links and modes are POSIX's")
def test_a_link_and_its_targets_mode_are_kept(old):
    old.chmod(0o600)
    (link := old.with_name("link")).symlink_to(old)
    write(link)
    assert (link.is_symlink(), old.read_bytes(), old.stat().st_mode & 0o777) == (True, b"new", 0o600)
    with refused("output_is_input"):
        refuse_overwriting(link, [None, "missing", old])
