"""Reads a folder of logs as if it were a tar archive of them.

That makes a folder one input, which can be sent to a server, with one file open at a time.
"""

import io
import os
import tarfile
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

from errorkb.errors import InputError
from errorkb.logs.decoding import LogInput
from errorkb.logs.files.compression import CHUNK_BYTES, ChunkStream


def folder_input(name: str) -> LogInput:
    """Every file under the folder, in order of name, except hidden ones such as .git."""
    if not (files := list(_files_under(Path(name)))):
        raise InputError(f"{name} holds no log")
    return LogInput(name, cast(BinaryIO, _FolderStream(Path(name), files)))


class _FolderStream(ChunkStream):
    def __init__(self, folder: Path, files: list[Path]) -> None:
        self._folder, self._files = folder, files
        self.seek(0)

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        if offset or whence != os.SEEK_SET:
            raise io.UnsupportedOperation("a folder can only be read again from its start")
        super().__init__(self._as_tar())
        return 0

    def _as_tar(self) -> Iterator[bytes]:
        for path in self._files:
            try:
                yield from _tar_member(path, path.relative_to(self._folder).as_posix())
            except OSError as error:
                raise _unreadable(error) from error
        yield bytes(2 * tarfile.BLOCKSIZE)


def _files_under(folder: Path) -> Iterator[Path]:
    try:
        paths = sorted(path for path in folder.iterdir() if not path.name.startswith("."))
    except OSError as error:
        raise _unreadable(error) from error
    for path in paths:
        # A link to a folder could lead in a circle, and a pipe or device might never end.
        if path.is_dir() and not path.is_symlink():
            yield from _files_under(path)
        elif path.is_file():
            yield path


def _tar_member(path: Path, name: str) -> Iterator[bytes]:
    with path.open("rb") as file:
        header = tarfile.TarInfo(name)
        header.size = left = os.fstat(file.fileno()).st_size
        yield header.tobuf()
        while left:
            # A live log may be truncated while it is read, but the header has promised its size.
            chunk = file.read(min(left, CHUNK_BYTES)) or b" " * min(left, CHUNK_BYTES)
            left -= len(chunk)
            yield chunk
    yield bytes(-header.size % tarfile.BLOCKSIZE)


def _unreadable(error: OSError) -> InputError:
    return InputError(f"cannot read {error.filename}: {error.strerror}")
