import errno

import pytest

from tryon.errors import InputError
from tryon.files import atomic_path, refuse_overwriting, unused_path, write_atomically


def test_a_full_disk_keeps_the_earlier_file(tmp_path):
    path = tmp_path / "a.txt"
    write_atomically(path, b"earlier")
    with pytest.raises(InputError, match=r"a\.txt: .*No space"), atomic_path(path) as draft:
        draft.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"earlier")


def test_an_input_is_recognised_under_another_name(tmp_path):
    (tmp_path / "a").touch()
    (tmp_path / "b").symlink_to(tmp_path / "a")
    with pytest.raises(InputError, match="overwrite an input"):
        refuse_overwriting([tmp_path / "a"], [tmp_path / "b"])


def test_unused_names_count_up(tmp_path):
    for _ in range(3):
        unused_path(tmp_path / "a.png").touch()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a-2.png", "a-3.png", "a.png"]


def test_an_error_is_one_line():
    assert str(InputError("a\nb", "it is\nbad.", "Mend it.")) == "a b: it is bad. Mend it."
