"""Reading a user's text file, and writing one so that a failure loses nothing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO, TextIOWrapper
from pathlib import Path
from typing import TextIO

from quale_core.errors import QualeError, located

MAX_FILE_BYTES = 64 * 2**20


def read_text(path: Path) -> str:
    with path.open("rb") as file:
        content = file.read(MAX_FILE_BYTES + 1)
    if content.startswith(b"SQLite format 3"):
        raise QualeError("this is a run. Give it to `quale resume` or `quale export`, or open it as a .quale file.")
    if len(content) > MAX_FILE_BYTES:
        raise QualeError("the file is larger than the limit of 64 MB.")
    try:
        return TextIOWrapper(BytesIO(content), encoding="utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise QualeError("this is not UTF-8 text. Save the file as UTF-8.") from error


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """Name a draft that takes the place of `path` only once it is whole."""
    with located(path):
        if path.exists() and not path.is_file():
            # A pipe or a device has no content to lose, and must not be renamed over.
            yield path
            return
        target = path.resolve()
        draft = target.with_name(f".{target.name}.{os.getpid()}.part")
        try:
            yield draft
            with draft.open("ab") as file:
                os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def replacing(path: Path) -> Iterator[TextIO]:
    with drafting(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        yield file
