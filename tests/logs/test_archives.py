import bz2
import gzip
import io
import lzma
import os
import random
import sys
import tarfile
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from errorkb.errors import InputError, TooLargeError
from errorkb.logs import LogInput, read_lines
from errorkb.logs.files import archives
from errorkb.logs.files.archives import Unpacker
from errorkb.logs.files.folders import folder_input
from tests.logs.packing import PNG, tarred, zipped

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

COMPRESSORS = [gzip.compress, bz2.compress, lzma.compress, zstd.compress]
TWO = {"a.log": b"one\n", "b/b.log.gz": gzip.compress(b"two\n")}


def read(*files, max_bytes=None):
    """The lines of each log by its name, and the notes."""
    unpacker = Unpacker(max_bytes)
    inputs = [each if isinstance(each, LogInput) else LogInput.of(*each) for each in files]
    return {log.name: list(read_lines(log)) for log in unpacker.logs(inputs)}, unpacker.notes


@pytest.mark.parametrize("compress", COMPRESSORS)
def test_compression_is_told_from_the_bytes_and_parts_may_be_joined(compress):
    data = compress("één\n".encode()) + compress(b"two\n")
    assert read((data, "x")) == ({"x": ["één", "two"]}, [])


@pytest.mark.parametrize("pack", [zipped, tarred])
@pytest.mark.parametrize("compress", [bytes, *COMPRESSORS])
def test_an_archive_gives_a_log_for_each_file(pack, compress):
    logs, _ = read((compress(pack(TWO)), "run"))
    assert logs == {"run/a.log": ["one"], "run/b/b.log.gz": ["two"]}


def test_a_tar_file_may_be_in_a_zip_but_no_deeper():
    inner = zipped({"logs.tgz": gzip.compress(tarred({"a.log": b"one"}))})
    assert read((inner, "z"))[0] == {"z/logs.tgz/a.log": ["one"]}
    with pytest.raises(InputError, match="nested in too many archives"):
        read((zipped({"z": inner}), "outer"))


def test_a_github_jobs_steps_are_not_read_twice():
    members = {"0_build.txt": b"a\nb", "build/1_Set up.txt": b"a", "lint/1_Run.txt": b"c"}
    assert list(read((zipped(members), "z"))[0]) == ["z/0_build.txt", "z/lint/1_Run.txt"]


@pytest.mark.parametrize(
    ("data", "problem"),
    [
        (PNG, "f is a PNG image, not a log"),
        (random.Random(1).randbytes(4000), "f is a binary file"),
        (gzip.compress(b"%PDF-1.7"), "f is a PDF document"),
        (zipped({}), "f holds no log"),
        (zipped({"[Content_Types].xml": b"<a/>"}), "f is an Office document"),
        (zipped({"a": b"one"}, zipfile.ZIP_LZMA), "f/a is zipped by a method other than deflate"),
        (zipped(TWO)[:-30], "f is damaged or cut short"),
        (bz2.compress(b"one\n")[:20], "the bzip2 data in f is damaged"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_a_file_that_is_no_log_is_refused_by_name_or_noted_among_logs(data, problem):
    with pytest.raises(InputError, match=problem):
        read((data, "f"))
    logs, (note,) = read((data, "f"), (b"one", "good"))
    assert logs == {"good": ["one"]}
    assert problem in note


def test_an_empty_file_is_noted():
    assert read((b"", "err.log")) == ({}, ["Not read: err.log is empty."])


@pytest.mark.parametrize(
    "data",
    [
        bytes(5000) + b"after rotation",
        "内存不足\n".encode("gbk") * 50,
        "a\n".encode("utf-16"),
    ],
    ids=["nul", "gbk", "utf-16"],
)
def test_unusual_text_is_not_taken_for_binary(data):
    assert list(read((data, "f"))[0]) == ["f"]


@pytest.mark.parametrize("pack", [zipped, lambda files: gzip.compress(tarred(files))])
@pytest.mark.parametrize("start", [b"", PNG])
def test_the_size_limit_holds_for_an_archives_members_together(pack, start):
    members = {f"{n}.log": start + b"a\n" * 20_000 for n in range(10)}
    with pytest.raises(TooLargeError):
        read((pack(members), "f"), max_bytes=100_000)


def test_an_archives_members_are_limited_in_number(monkeypatch):
    monkeypatch.setattr(archives, "MOST_MEMBERS", 1)
    with pytest.raises(TooLargeError, match="more than 1 files"):
        read((zipped(TWO), "f"))


def test_links_in_a_tar_file_are_not_followed():
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        link = tarfile.TarInfo("link")
        link.type, link.linkname = tarfile.SYMTYPE, __file__
        archive.addfile(link)
    with pytest.raises(InputError, match="holds no log"):
        read((data.getvalue(), "f"))


@given(st.sampled_from([zipped(TWO), tarred(TWO)[:2600]]), st.data())
def test_a_damaged_archive_gives_logs_or_an_input_error(archive, data):
    damaged = bytearray(archive)
    for _ in range(3):
        damaged[data.draw(st.integers(0, len(damaged) - 1))] = data.draw(st.integers(0, 255))
    try:
        logs, _ = read((bytes(damaged), "f"))
    except InputError:
        return
    assert logs


def test_a_folder_is_read_in_order_without_hidden_files_pipes_or_loops(tmp_path):
    for name, data in (TWO | {".git/config": b"x", "shot.png": PNG}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(data)
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "loop").symlink_to(tmp_path)
    folder = folder_input(f"{tmp_path}/")
    logs, (note,) = read(folder)
    assert logs == {f"{tmp_path}/a.log": ["one"], f"{tmp_path}/b/b.log.gz": ["two"]}
    assert "shot.png is a PNG image" in note
    folder.stream.seek(0)
    assert read(folder)[0] == logs
