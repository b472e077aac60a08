"""Keeping a window that stays open for long from growing."""

import ctypes
import platform

_M_ARENA_MAX = -8  # from malloc.h


def share_one_heap() -> None:
    """glibc gives new threads heaps of their own, and each stays as large as the largest job that it ever served.

    Call this before starting any threads.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
