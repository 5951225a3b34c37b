"""Gives memory back to the system after a large request."""

import ctypes
import gc
import sys

from errorkb.catalog.matching import indexing

# Only glibc needs to be asked: it keeps freed memory for the thread that used it.
_trim = getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def release_memory() -> None:
    indexing.release_memory()
    gc.collect()
    if _trim:
        _trim(0)
