"""Quale without its window: the NEAT engine, the worlds, runs and analyses. Its API is in `api.__all__`."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from quale_core.api import *  # noqa: F403
else:
    # The API loads on first use, so that `quale --help` does not wait for Numba.
    def __getattr__(name):
        # `from quale_core import package` asks here before it imports the package.
        if name == "__all__" or not (name.startswith("_") or find_spec(f"{__name__}.{name}")):
            api = import_module("quale_core.api")
            if name == "__all__" or name in api.__all__:
                return getattr(api, name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return [*globals(), *__getattr__("__all__")]
