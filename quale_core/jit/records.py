"""Rows of structured arrays: the mutable records of compiled code, with fields that mypy checks."""

from collections.abc import Iterator
from typing import Annotated, Any, Protocol, Self, get_args, get_type_hints, overload

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Indices = NDArray[np.uint64]  # indexing with these skips the test for a negative index
Flags = NDArray[np.bool_]

Int32 = Annotated[int, "<i4"]
Byte = Annotated[int, "u1"]
Unsigned = Annotated[int, "<u8"]

_CODES = {float: "<f8", int: "<i8", bool: "?"}


class Rows[Row](Protocol):
    """A one-dimensional structured array whose rows have the fields of `Row`."""

    @overload
    def __getitem__(self, index: int | np.integer[Any], /) -> Row: ...
    @overload
    def __getitem__(self, index: slice | NDArray[Any], /) -> Self: ...
    @overload
    def __getitem__(self, index: str, /) -> NDArray[Any]: ...
    def __setitem__(self, index: Any, value: Any, /) -> None: ...
    def __len__(self) -> int: ...
    def __iter__(self) -> Iterator[Row]: ...
    def copy(self) -> Self: ...
    def tobytes(self) -> bytes: ...
    def tolist(self) -> Any: ...


def dtype_of(row: type) -> np.dtype[Any]:
    """The packed, little-endian dtype of an annotated class. Run files store these bytes as they are."""
    hints = get_type_hints(row, include_extras=True)
    fields = [(name, _CODES.get(hint) or get_args(hint)[1]) for name, hint in hints.items()]
    return np.dtype((np.record, fields))


def new_rows(count: int, dtype: np.dtype[Any]) -> Any:
    return np.zeros(count, dtype)
