"""The three settings that Quale needs from neat-python's INI file."""

import re
from collections import defaultdict

from pydantic import Field

from quale_core.errors import QualeError
from quale_core.exchange.neat_python.network import Layout
from quale_core.files.declaration import Declaration, Whole
from quale_core.genome.genome import MAX_NODES

# configparser would stumble over faults in the many lines that do not matter here.
_LINE = re.compile(
    r"^[^\S\n]*+(?:\[([^]\n]*+)\]|(num_inputs|num_outputs|feed_forward)[^\S\n]*+[=:]([^#;\n]*+))", re.I | re.M
)


class Settings(Declaration):
    num_inputs: Whole = Field(ge=0, le=MAX_NODES)
    num_outputs: Whole = Field(ge=1, le=MAX_NODES)
    feed_forward: bool

    @property
    def layout(self) -> Layout:
        return Layout(range(-1, -1 - self.num_inputs, -1), range(self.num_outputs), not self.feed_forward)


def parse_layout(content: bytes) -> Layout:
    """The section is named after the genome's class, so any will do where [DefaultGenome] lacks a setting."""
    own: defaultdict[str, set[str]] = defaultdict(set)
    others: defaultdict[str, set[str]] = defaultdict(set)
    # neat-python reads the file in the system's encoding, so a comment may be in any.
    found, text = others, content.decode("utf-8-sig", "replace").replace("\r", "\n")
    for line in _LINE.finditer(text):
        section, key, value = line.groups()
        if key:
            found[key.lower()].add(value.strip().lower())
        else:
            found = own if section.strip().lower() == "defaultgenome" else others
    settings = others | own
    if not settings:
        raise QualeError(
            "it sets no num_inputs, num_outputs or feed_forward. Give neat-python's configuration, as UTF-8 text."
        )
    for key, values in settings.items():
        if len(values) > 1:
            raise QualeError(f"{key} is set more than once, to different values. Keep one.")
    return Settings.checked({key: value for key, [value] in settings.items()}, "DefaultGenome").layout
