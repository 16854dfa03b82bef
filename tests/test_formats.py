import pytest

from tagger.errors import AutotagError
from tagger.formats import replacing, update_file


def written_whole(path, content):
    with replacing(path) as file:
        file.buffer.write(content)


@pytest.mark.parametrize("write", [update_file, written_whole])
def test_a_file_is_replaced_only_if_it_differs_and_no_draft_is_left(tmp_path, write):
    path, nodes = tmp_path / "a.ttl", []
    for content in (b"one", b"one", b"two"):
        write(path, content)
        nodes.append(path.stat().st_ino)
    assert nodes[0] == nodes[1] != nodes[2]
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], b"two")


@pytest.mark.parametrize("write", [update_file, written_whole])
def test_a_file_that_cannot_be_written_is_named(tmp_path, write):
    (tmp_path / "taken").write_text("not a folder")
    with pytest.raises(AutotagError, match=r"a\.ttl cannot be written"):
        write(tmp_path / "taken" / "a.ttl", b"one")


def test_a_link_is_written_through(tmp_path):
    (link := tmp_path / "link").symlink_to(tmp_path / "target")
    written_whole(link, b"one")
    assert link.is_symlink()
    assert (tmp_path / "target").read_bytes() == b"one"
