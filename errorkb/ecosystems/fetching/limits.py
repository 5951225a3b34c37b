"""How much one source may hold. docs/sources.md states each of these."""

from errorkb.ecosystems.errors import SourceError

MIB = 1 << 20

MAX_DOWNLOAD_BYTES = 2048 * MIB
MAX_UNPACKED_BYTES = 4096 * MIB
MAX_FILES = 200_000
# A syntax tree takes about a hundred times its source's size, and larger files are generated.
MAX_FILE_BYTES = 4 * MIB
MAX_LOCKFILE_BYTES = 64 * MIB
# Source text packs about 5 to 1. Archives that unpack to little may pass the ratio.
MAX_RATIO = 100
RATIO_APPLIES_FROM = 32 * MIB


def megabytes(size: int) -> str:
    return f"{size / MIB:,.1f} MiB".replace(".0 ", " ")


def file_too_large() -> str:
    return f"larger than {megabytes(MAX_FILE_BYTES)}"


def check_download(name: str, size: int) -> None:
    if size > MAX_DOWNLOAD_BYTES:
        limit = megabytes(MAX_DOWNLOAD_BYTES)
        raise SourceError(f"{name} is larger than the download limit of {limit}")
