"""The innovation ledger: one structural change, made twice in a generation, gets the same numbers."""

from typing import NamedTuple

from quale_core.jit.compile import inlined
from quale_core.jit.records import Byte, Rows, dtype_of, new_rows

LINK, SPLIT = 1, 2


class Entry:
    source: int  # node ids
    target: int
    innovation: int  # a split takes this number and the next
    node: int
    change: Byte  # 0 in an empty entry
    delayed: bool


class Counters:
    """The next unused numbers of a run."""

    innovation: int
    node: int
    genome: int


ENTRY = dtype_of(Entry)
COUNTERS = dtype_of(Counters)


class Ledger(NamedTuple):
    entries: Rows[Entry]  # an open hash table, at most half full
    counters: Rows[Counters]  # one row


def open_ledger(counters: Rows[Counters], children: int) -> Ledger:
    """An empty ledger for one generation, in which a child adds at most one link and one node."""
    return Ledger(new_rows(4 * children + 1, ENTRY), counters.copy())


@inlined
def look_up(ledger: Ledger, change: int, source: int, target: int, delayed: bool) -> Entry:
    index = (source % 1_000_003 * 7_368_787 + target % 1_000_003 * 104_729 + change) % len(ledger.entries)
    while ledger.entries[index].change:
        entry = ledger.entries[index]
        if entry.source == source and entry.target == target and entry.change == change and entry.delayed == delayed:
            return entry
        index = (index + 1) % len(ledger.entries)

    entry, unused = ledger.entries[index], ledger.counters[0]
    entry.change, entry.source, entry.target, entry.delayed = change, source, target, delayed
    entry.innovation, entry.node = unused.innovation, unused.node
    unused.innovation += 2 if change == SPLIT else 1
    unused.node += change == SPLIT
    return entry
