import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from nmftopics.io.output import output
from nmftopics.io.protect import check_outputs


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path):
    path = tmp_path / "new" / "file"
    with output(path) as file:
        file.write(b"first")

    def interrupted():
        with output(path) as file:
            file.write(b"half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        interrupted()
    assert list(path.parent.iterdir()) == [path]
    assert path.read_bytes() == b"first"


@pytest.mark.parametrize("name", ["folder", "file/below", "file/far/below"])
def test_an_unwritable_path_fails_on_entry(tmp_path, name):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(OSError, match="cannot write"), output(tmp_path / name):
        pytest.fail("the work began")


def write(path, content=b"new"):
    with output(path) as file:
        file.write(content)


posix = pytest.mark.skipif(os.name != "posix", reason="it uses links, pipes and modes")


@posix
@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_a_link_is_written_through(tmp_path, link):
    (target := tmp_path / "target").write_bytes(b"older")
    link(tmp_path / "link", target)
    write(tmp_path / "link")
    assert target.read_bytes() == b"new"
    assert (tmp_path / "link").samefile(target)
    assert len(list(tmp_path.iterdir())) == 2


@posix
def test_a_dangling_link_makes_its_target(tmp_path):
    (tmp_path / "link").symlink_to("target")
    write(tmp_path / "link")
    assert (tmp_path / "target").read_bytes() == b"new"


@posix
def test_a_pipe_gets_the_whole_file_and_stays_a_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    with ThreadPoolExecutor(1) as reader:
        received = reader.submit(pipe.read_bytes)
        check_outputs([pipe])  # this must not end the reader
        write(pipe)
        assert received.result() == b"new"
    assert pipe.is_fifo()


@posix
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_file_keeps_its_mode_and_owner(tmp_path, mode):
    (path := tmp_path / "file").touch()
    path.chmod(mode)
    if os.geteuid() == 0:
        os.chown(path, 12345, 12345)
    before = path.stat()
    with output(path) as file:
        assert os.fstat(file.fileno()).st_mode == before.st_mode  # the draft is as private
    assert (path.stat().st_mode, path.stat().st_uid) == (before.st_mode, before.st_uid)


@posix
def test_permissions_are_those_of_a_shell(tmp_path, unprivileged):
    (locked := tmp_path / "locked").write_text("old")
    (tmp_path / "folder").mkdir()
    (inside := tmp_path / "folder" / "file").write_text("old")
    locked.chmod(0o444)
    inside.parent.chmod(0o555)
    script = (
        "import sys, pathlib; from nmftopics.io.output import output\n"
        "for name in sys.argv[1:]:\n"
        "    with output(pathlib.Path(name)) as file: file.write(b'new')"
    )
    command = [*unprivileged, sys.executable, "-c", script, inside, locked]
    assert "cannot write" in subprocess.run(command, capture_output=True, text=True).stderr
    assert (inside.read_text(), locked.read_text()) == ("new", "old")


def test_a_result_that_cannot_take_its_place_is_kept(tmp_path, monkeypatch):
    def in_use(*_):
        raise PermissionError(13, "in use by another process")

    (path := tmp_path / "shares.csv").write_text("old")
    monkeypatch.setattr(Path, "replace", in_use)
    with pytest.raises(PermissionError, match=r"in use .* kept in") as error:
        write(path)
    assert Path(str(error.value).split("kept in ")[1]).read_bytes() == b"new"
    assert path.read_text() == "old"
