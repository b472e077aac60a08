"""Where compiled kernels are kept between launches."""

import hashlib
import shutil
import sys
import time
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

import platformdirs

_CORE = Path(__file__).parent.parent
_PACKAGES_WITH_KERNELS = ("jit", "genome", "network", "neat", "worlds", "runs")
_WITHOUT_KERNELS = _CORE / "worlds" / "own"
_KEPT_FOR_SECONDS = 14 * 24 * 3600


@cache
def cache_folder() -> Path:
    """A folder named after the sources: Numba itself misses a change to a callee in another file."""
    digest = hashlib.sha256(f"{_CORE} {sys.version} {version('numba')}".encode())
    for package in _PACKAGES_WITH_KERNELS:
        for source in sorted((_CORE / package).rglob("*.py")):
            if source.parent != _WITHOUT_KERNELS and b"quale_core.jit" in (text := source.read_bytes()):
                digest.update(text)
    return platformdirs.user_cache_path("quale") / "kernels" / digest.hexdigest()[:16]


def is_filled(world: str) -> bool:
    return (cache_folder() / f"{world}.filled").exists()


def mark_filled(world: str) -> None:
    """Note that the engine and this kind of world are compiled, and drop the old folders of other versions."""
    with suppress(OSError):
        (cache_folder() / f"{world}.filled").touch()
        for folder in cache_folder().parent.iterdir():
            if time.time() - folder.stat().st_mtime > _KEPT_FOR_SECONDS and folder != cache_folder():
                shutil.rmtree(folder)
