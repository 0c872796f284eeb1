import pytest

from nmftopics.io.output import output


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
