"""The errors that a user can act on. Anything else that is raised is a bug."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches

OUT_OF_MEMORY = "the memory ran out. Make the population, the world or its scenarios smaller."


class QualeError(ValueError):
    """Bad input or an impossible request. The message says where, what, and what to do."""


class Cancelled(Exception):
    """The caller asked for the work to stop, and none of it was kept."""


@contextmanager
def located(where: object) -> Iterator[None]:
    """Start the message of any error inside the block with the file or part that it is about."""
    try:
        yield
    except QualeError as error:
        error.args = (f"{where}: {error}",)
        raise
    except OSError as error:
        raise QualeError(f"{where}: {error.strerror or error}.") from error


def suggestion(word: str, known: Iterable[str], prefix: str = "") -> str:
    """A sentence that names the nearest known word, or all of them when none is near."""
    known = list(known)
    if near := get_close_matches(word.lower(), known, n=1):
        return f"Did you mean {prefix}{near[0]}?"
    return f"The choices are {', '.join(known)}."
