"""Arrays as checksummed blobs: small ones compressed together, large ones in pieces that are never copied."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from quale_core.errors import QualeError

INTS, FLOATS = np.dtype("<i8"), np.dtype("<f8")
_PIECE_BYTES = 2**22


class Damaged(QualeError):
    def __init__(self, cause: object) -> None:
        super().__init__(f"the run file is damaged ({cause}). Open a copy of it from before the damage.")


def require(condition: Any, what: str) -> None:
    if not condition:
        raise Damaged(what)


def with_checksum(text: str) -> tuple[str, int]:
    return text, zlib.crc32(text.encode())


def to_blob(parts: Sequence[bytes]) -> bytes:
    """Their lengths, then their bytes, through zlib."""
    lengths = np.array([len(part) for part in parts], INTS)
    return zlib.compress(b"".join([lengths.tobytes(), *parts]), level=1)


def from_blob(blob: bytes, dtypes: Sequence[np.dtype[Any]]) -> list[Any]:
    try:
        content, arrays, offset = memoryview(zlib.decompress(blob)), [], INTS.itemsize * len(dtypes)
        for dtype, length in zip(dtypes, np.frombuffer(content, INTS, len(dtypes)).tolist(), strict=True):
            arrays.append(np.frombuffer(content[offset : offset + length], dtype).copy())
            offset += length
    except (zlib.error, ValueError, TypeError) as error:
        raise Damaged("some of its data fails its checksum") from error
    return arrays


def to_pieces(arrays: Sequence[Any]) -> Iterator[tuple[int, int, memoryview, int]]:
    """The array's number, the offset in it, the bytes and their checksum. An empty array has one empty piece."""
    for number, array in enumerate(arrays):
        content = np.frombuffer(array, np.uint8).data
        for start in range(0, max(len(content), 1), _PIECE_BYTES):
            piece = content[start : start + _PIECE_BYTES]
            yield number, start, piece, zlib.crc32(piece)


def from_pieces(pieces: Iterable[tuple[int, int, bytes, int]], dtypes: Sequence[np.dtype[Any]]) -> list[Any]:
    contents: dict[int, bytearray] = {}
    for number, start, piece, checksum in pieces:
        require(isinstance(piece, bytes) and zlib.crc32(piece) == checksum, "a checkpoint fails its checksum")
        require(start == len(contents.setdefault(number, bytearray())), "a checkpoint has a gap")
        contents[number] += piece
    require(list(contents) == list(range(len(dtypes))), "a checkpoint is incomplete")
    arrays = list(zip(contents.values(), dtypes, strict=True))
    require(all(len(content) % dtype.itemsize == 0 for content, dtype in arrays), "a checkpoint is cut short")
    return [np.frombuffer(content, dtype) for content, dtype in arrays]
