import gzip
import os
import stat

import pytest

from rollbook.files import replacing, write_whole

TEXT = "é\r\n🎲\n"


def test_text_is_written_as_utf_8_with_its_line_ends_as_given(tmp_path):
    write_whole(tmp_path / "notes.txt", TEXT.splitlines(keepends=True))
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [TEXT.encode()]


def test_a_compressed_file_holds_no_name_or_time(tmp_path):
    write_whole(tmp_path / "notes.gz", [TEXT])
    packed = (tmp_path / "notes.gz").read_bytes()
    assert gzip.decompress(packed) == TEXT.encode()
    assert packed[3:8] == bytes(5)  # the header's flags, one of which is for a name, and its time


def test_an_interrupted_write_leaves_the_earlier_file_and_no_draft(tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"earlier")
    with pytest.raises(KeyboardInterrupt), replacing(tmp_path / "notes.txt") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"earlier"]


def test_an_error_names_the_file_and_not_its_draft(tmp_path):
    path = tmp_path / "nowhere" / "notes.txt"
    with pytest.raises(FileNotFoundError) as caught:
        write_whole(path, [TEXT])
    assert caught.value.filename == str(path)


def test_an_error_about_another_file_names_that_one(tmp_path):
    with pytest.raises(FileNotFoundError, match="input"), replacing(tmp_path / "notes.txt"):
        (tmp_path / "input").read_bytes()


if os.name == "posix":

    def test_the_longest_name_can_be_written(tmp_path):
        write_whole(tmp_path / ("n" * 255), [TEXT])
        assert (tmp_path / ("n" * 255)).read_bytes() == TEXT.encode()

    def test_the_draft_of_a_private_file_is_private(tmp_path):
        (tmp_path / "seeds").touch(0o600)
        with replacing(tmp_path / "seeds") as file:
            assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == 0o600

    def test_a_replaced_file_keeps_its_permissions_and_a_link_to_it_stays_a_link(tmp_path):
        real, link = tmp_path / "real.txt", tmp_path / "link.txt"
        real.touch()
        real.chmod(0o604)
        link.symlink_to(real)
        write_whole(link, [TEXT])
        assert link.is_symlink()
        assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (TEXT.encode(), 0o604)

    def test_a_pipe_is_written_into_and_not_replaced(tmp_path):
        pipe = tmp_path / "pipe"
        os.mkfifo(pipe)
        with os.fdopen(os.open(pipe, os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
            write_whole(pipe, [TEXT])
            assert reader.read() == TEXT.encode()
        assert pipe.is_fifo()
