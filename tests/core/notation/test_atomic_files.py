"""The one writer of whole files."""

import os
import stat

import pytest

from simulator.core.notation.files import write_whole


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@pytest.fixture(autouse=True)
def _umask():
    before = os.umask(0o027)
    yield
    os.umask(before)


def test_a_new_file_gets_the_permissions_of_the_umask(tmp_path):
    write_whole(tmp_path / "new", b"text", durable=True)
    assert [(path.read_bytes(), mode(path)) for path in tmp_path.iterdir()] == [(b"text", 0o640)]


@pytest.mark.parametrize("permissions", [0o600, 0o666, 0o755])
@pytest.mark.parametrize("name", ["file", "link"])
def test_a_replaced_file_keeps_its_permissions_and_its_links(tmp_path, name, permissions):
    file, link = tmp_path / "file", tmp_path / "link"
    file.write_bytes(b"old")
    file.chmod(permissions)
    link.symlink_to("file")
    os.utime(file, (0, 0))
    write_whole(tmp_path / name, b"new")
    assert (file.read_bytes(), mode(file), link.is_symlink()) == (b"new", permissions, True)
    assert file.stat().st_mtime > 0


def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def fail(_descriptor):
        raise OSError("the disk is full")

    (tmp_path / "file").write_bytes(b"old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="full"):
        write_whole(tmp_path / "file", b"new", durable=True)
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_named_pipe_is_written_into(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_whole(pipe, b"text")
        assert (reader.read(), pipe.is_fifo()) == (b"text", True)
