"""Keeps on disk what is slow to unpack from an installed package. The folder may be deleted at any time."""

import mmap
import os
from collections.abc import Callable, Sequence
from contextlib import suppress

import msgspec
from platformdirs import user_cache_path

from versestore.runtime.errors import VersestoreError
from versestore.runtime.files import replacing


def cached_buffers(name: str, make: Callable[[], Sequence[bytes]]) -> list[memoryview]:
    """The bytes that `make` gives, kept in the user's cache folder. All processes share one copy in memory.

    `name` must change whenever they would, so give it the version of their source.
    """
    path = user_cache_path("versestore", appauthor=False) / f"{name}.msgpack"
    with suppress(OSError, ValueError, msgspec.DecodeError), path.open("rb") as file:
        mapped = memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        return msgspec.msgpack.decode(mapped, type=list[memoryview])
    buffers = make()
    with suppress(OSError, VersestoreError):  # without a cache, the next process is merely slower
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as scratch, scratch.open("xb") as file:
            file.write(msgspec.msgpack.encode(buffers))
            file.flush()
            os.fsync(file.fileno())
    return [memoryview(buffer) for buffer in buffers]
