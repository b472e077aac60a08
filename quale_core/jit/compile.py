"""The decorators for compiled code, none of which may raise or check its arguments."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from pathlib import Path
from typing import Any, cast

import numba

from quale_core.jit.cache import cache_folder

_INNER = {"error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


@contextmanager
def caching_in(folder: Path) -> Iterator[None]:
    """Numba reads this global while decorating; other code in the process keeps its own folder."""
    theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
    try:
        yield
    finally:
        numba.config.CACHE_DIR = theirs


def kernel[F: Callable[..., Any]](function: F) -> F:
    """An entry point that Python calls. It releases the GIL, and is cached on disk."""
    with caching_in(cache_folder()):
        options = {"error_model": "numpy", "no_cfunc_wrapper": True}
        return cast(F, numba.njit(function, cache=True, nogil=True, **options))


def specialised[F: Callable[..., Any]](compiled: F) -> F:
    """For a kernel that is called every tick, always with the types of its first call, array layouts included.

    Working out the types of a tuple of record arrays takes Numba longer than a small network takes to run.
    """
    if numba.config.DISABLE_JIT:
        return compiled
    entry = None

    @wraps(compiled, updated=())
    def call(*arguments: Any) -> Any:
        nonlocal entry
        if entry is None:
            entry = cast(Any, compiled).compile(tuple(map(numba.typeof, arguments)))
        return entry(*arguments)

    return cast(F, call)


def inner[F: Callable[..., Any]](function: F) -> F:
    """A function that only kernels call."""
    return cast(F, numba.njit(function, **_INNER))


def inlined[F: Callable[..., Any]](function: F) -> F:
    """A function on a hot path, which neither allocates nor returns an array.

    It counts no references: counting them on tuples of arrays costs ten times as much as a rail tick.
    """
    return cast(F, numba.njit(function, forceinline=True, _nrt=False, **_INNER))


def template[F: Callable[..., Any]](function: F) -> F:
    """A function that takes compiled functions. It is pasted into its caller, which stays cacheable."""
    return cast(F, numba.njit(function, inline="always", **_INNER))
