"""Which code the user has agreed to run. An agreement lasts as long as the process."""

from quale_core.errors import QualeError

_TRUSTED: set[str] = set()


class Untrusted(QualeError):
    """Code would run that the user has not agreed to. The message names it."""


def grant(program: str) -> None:
    _TRUSTED.add(program)


def is_trusted(program: str) -> bool:
    """An empty name stands for no code but that of installed libraries."""
    return not program or program in _TRUSTED


def require(program: str) -> None:
    if not is_trusted(program):
        raise Untrusted(
            f"this would run {program}, which can do whatever you can on this machine. "
            "If you trust it, add --trust, or agree when the window asks."
        )
