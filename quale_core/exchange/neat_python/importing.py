"""From any file of neat-python's to a genome."""

import gzip
import re
import zlib
from pathlib import Path

from quale_core.errors import QualeError, located
from quale_core.exchange.neat_python.config import parse_layout
from quale_core.exchange.neat_python.exported import parse_export
from quale_core.exchange.neat_python.network import Layout, assemble, with_their_corner_cases
from quale_core.exchange.neat_python.pickled import Genes, parse_pickle
from quale_core.exchange.neat_python.versions import omissions, parse_version, without
from quale_core.files.text import MAX_FILE_BYTES, read_text
from quale_core.genome.genome import Cycle, Genome

# From protocol 2 on a pickle says so. An older one begins with a name, or with a container and names one later.
_PICKLE = re.compile(rb"\x80[\x02-\x05]|c[\w.]+\r?\n|[(\]}].*?ccopy_?reg\r?\n", re.DOTALL)
_EXPORT = re.compile(rb'"network_type"\s*:\s*"(feedforward|recurrent|ctrnn|iznn)"', re.IGNORECASE)
_SNIFFED_BYTES = 2**16


class NeedsConfig(QualeError):
    """Try again with the INI file that the genome was evolved with."""


class NeedsVersion(QualeError):
    """Try again with one of `choices` as the version. The last of them also stands for later releases."""

    def __init__(self, message: str, choices: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.choices = choices


def is_neat_python(path: Path) -> bool:
    """Whether the file begins like a pickle or an export of neat-python's. One that cannot be read does not."""
    try:
        head = _read(path, _SNIFFED_BYTES)
    except OSError, QualeError:
        return False
    if _PICKLE.match(head):
        return b"neat." in head
    return b"{" in head[:64] and b'"quale-genome"' not in head and bool(_EXPORT.search(head))


def import_genome(path: Path, config: Path | None = None, version: str | None = None) -> Genome:
    """A genome that gives neat-python's outputs. `config` and `version` go before what a pickled genome says."""
    release = None if version is None else parse_version(version)
    with located(path):
        found = _parse(path)
    if isinstance(found, Genome):
        return found

    layout = found.layout
    if config:
        with located(config):
            layout = parse_layout(_content(config))
    if layout is None:
        raise NeedsConfig(
            f"{path}: a pickled genome does not say which nodes are its inputs and outputs. "
            "Give the configuration file that it was evolved with, as --config INI."
        )
    with located(path):
        genome = _fitted(found, layout, config or "the pickled configuration")
    versions = (release,) if release else found.versions
    omitted, *others = {omissions(genome, layout, each) for each in versions}
    if others:
        raise NeedsVersion(
            f"{path}: this genome has nodes that no input reaches, which neat-python {' and '.join(versions)} treat "
            "differently, and the file does not say which made it. Give that as --neat-version V.",
            versions,
        )
    with located(path):
        return with_their_corner_cases(without(genome, omitted))


def _parse(path: Path) -> Genome | Genes:
    content = _content(path)
    if _PICKLE.match(content):
        # Protocol 0 is text, so version control may have changed its line ends.
        return parse_pickle(content.replace(b"\r\n", b"\n") if content.startswith(b"ccopy_reg\r\n") else content)
    if b"{" not in content[:64] and content.strip():
        raise QualeError(
            "this is neither a pickle nor JSON exported by neat-python. "
            "Name the saved winner; its configuration file goes after --config."
        )
    return parse_export(read_text(path))


def _content(path: Path) -> bytes:
    content = _read(path, MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        raise QualeError("the file's content is larger than the limit of 64 MB.")
    return content


def _read(path: Path, most: int) -> bytes:
    with path.open("rb") as file:
        if not file.peek(2).startswith(b"\x1f\x8b"):
            return file.read(most)
        try:
            return gzip.GzipFile(fileobj=file).read(most)
        except gzip.BadGzipFile, EOFError, zlib.error:
            raise QualeError("the gzip file is damaged or truncated. Save or copy it again.") from None


def _fitted(genes: Genes, layout: Layout, config: object) -> Genome:
    ids, lowest = {node.id for node in genes.neurons}, min((link.source for link in genes.links), default=0)
    if lowest < -len(layout.inputs):
        fault = f"reads at least {-lowest} inputs, but num_inputs is {len(layout.inputs)}"
    elif missing := set(layout.outputs) - ids:
        fault = f"lacks the output {min(missing)}, but num_outputs is {len(layout.outputs)}"
    else:
        try:
            return assemble(layout, genes.neurons, genes.links)
        except Cycle:
            fault = "has a loop, but feed_forward is True"
    raise QualeError(f"the genome {fault} in {config}. Give the configuration that it was evolved with.")
