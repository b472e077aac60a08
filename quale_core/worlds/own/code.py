"""What a worker needs to load a user's world, and how to point at the user's line when that goes wrong."""

import inspect
import linecache
import re
import sysconfig
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

from quale_core.errors import QualeError

_LONGEST_CAUSE = 1500
_ESCAPE = r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U000[0-9a-f]{5})"
_LIBRARIES = (Path(__file__).parents[2], *map(Path, map(sysconfig.get_path, ("stdlib", "purelib", "platlib"))))


class Code(NamedTuple):
    kind: str
    name: str  # the file's path, or the environment's id
    folder: str  # where its own modules are, if it has any
    source: str  # the file as it was read, so that saving it in mid-run changes nothing
    edition: tuple[int, ...]  # when the modules in its folder were last saved


class Fault(QualeError):
    """A user's world went wrong, and the message already says where."""


def fault_in(function: Callable[..., Any], what: str) -> Fault:
    """For a function that returned the wrong thing."""
    code = inspect.unwrap(function).__code__
    return Fault(f"{code.co_filename}, line {code.co_firstlineno}: {code.co_name}() {what}")


def raised(code: Code, error: BaseException) -> Fault:
    if isinstance(error, Fault):
        return error
    places = [(frame.filename, frame.lineno or 0) for frame in reversed(traceback.extract_tb(error.__traceback__))]
    cause = str(error)
    if isinstance(error, SyntaxError) and error.filename:
        places, cause = [(error.filename, error.lineno or 0), *places], error.msg
    if not isinstance(error, QualeError):
        cause = f"{type(error).__name__}: {cause}".removesuffix(": ")
    return _placed(code, places, re.sub(r"\x1b\[\d*m", "", cause)[:_LONGEST_CAUSE])


def died(code: Code, last_words: str, status: int, timeout: float) -> Fault:
    """`last_words` are from `faulthandler`, which escapes what is not ASCII."""
    text = re.sub(_ESCAPE, lambda escape: chr(int(escape[0][2:], 16)), last_words)
    places = [(file, int(line)) for file, line in re.findall(r'File "(.*)", line (\d+)', text)]
    if last_words.startswith("Timeout"):
        cause = f"the world gave no answer for {timeout:g} s, and was stopped. If it is only slow, raise world.timeout."
    else:
        fatal = re.match(r"(?:Fatal Python error|Windows fatal exception): (.*)", last_words)
        cause = f"the world ended its process ({fatal[1] if fatal else f'exit status {status}'})."
    return _placed(code, places, cause)


def _placed(code: Code, places: Iterable[tuple[str, int]], cause: str) -> Fault:
    """Places go from the innermost call outward."""
    for file, line in places:
        if line and _is_users(code, Path(file)):
            linecache.checkcache(file)
            lines = code.source.split("\n") if file == code.name else linecache.getlines(file)
            return Fault(f"{file}, line {line}: {cause}\n    {''.join(lines[line - 1 : line]).strip()}")
    return Fault(f"{code.name}: {cause}")


def _is_users(code: Code, file: Path) -> bool:
    package = re.split("[.:]", code.name)[0] if code.kind == "gymnasium" and code.folder else None
    if str(file) == code.name or package in (file.stem, *file.parts):
        return True
    return bool(code.folder) and file.is_relative_to(code.folder) and not any(map(file.is_relative_to, _LIBRARIES))
