"""Several arrays as one checksummed blob: their lengths in bytes, then their bytes, through zlib."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from quale_core.errors import QualeError

INTS, FLOATS = np.dtype("<i8"), np.dtype("<f8")


class Damaged(QualeError):
    def __init__(self, cause: object) -> None:
        super().__init__(f"the run file is damaged ({cause}). Open a copy of it from before the damage.")


def require(condition: Any, what: str) -> None:
    if not condition:
        raise Damaged(what)


def with_checksum(text: str) -> tuple[str, int]:
    return text, zlib.crc32(text.encode())


def to_blob(parts: Sequence[bytes], compress: bool = False) -> bytes:
    lengths = np.array([len(part) for part in parts], INTS)
    return zlib.compress(b"".join([lengths.tobytes(), *parts]), level=int(compress))


def from_blob(blob: bytes, dtypes: Sequence[np.dtype[Any]]) -> list[Any]:
    try:
        content, arrays, offset = memoryview(zlib.decompress(blob)), [], INTS.itemsize * len(dtypes)
        for dtype, length in zip(dtypes, np.frombuffer(content, INTS, len(dtypes)).tolist(), strict=True):
            arrays.append(np.frombuffer(content[offset : offset + length], dtype).copy())
            offset += length
    except (zlib.error, ValueError, TypeError) as error:
        raise Damaged("some of its data fails its checksum") from error
    return arrays
