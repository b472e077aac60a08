"""Cutting a long history down to what a plot can show, so that drawing it takes a fixed time."""

from typing import NamedTuple

import numpy as np

from quale_core.jit.records import Floats, Ints
from quale_gui.models.history import History

_BINS = 300


class Bars(NamedTuple):
    left: Floats
    width: int
    bottom: Floats
    height: Floats
    species: Ints


def bins(first: int, stop: int) -> range:
    """The bins' first generations. They stand on a grid, so that the picture holds still while it grows."""
    width = 2 ** max(0, (stop - first) // _BINS).bit_length()
    return range(first - first % width, stop, width)


def envelope(values: Floats, starts: range) -> tuple[Floats, Floats, Floats]:
    """Each bin's first generation, least value and greatest value."""
    part, at = values[starts.start : starts.stop], np.arange(starts.start, min(starts.stop, len(values)), starts.step)
    if not len(at):
        return np.zeros(0), np.zeros(0), np.zeros(0)
    return at.astype(float), np.fmin.reduceat(part, at - starts.start), np.fmax.reduceat(part, at - starts.start)


def line(values: Floats, starts: range) -> tuple[Floats, Floats]:
    """A line through every bin's extremes, so that no spike is lost."""
    at, least, greatest = envelope(values, starts)
    if starts.step == 1:
        return at, least
    falls = values[at.astype(int)] > (least + greatest) / 2
    xs = np.column_stack([at, np.minimum(at + starts.step / 2, len(values) - 1)])
    return xs.ravel(), np.column_stack([np.where(falls, greatest, least), np.where(falls, least, greatest)]).ravel()


def stacks(history: History, starts: range) -> Bars:
    """The species of each bin's first generation, one on top of another."""
    generations, ids, sizes = history.species
    wanted = np.array(starts, generations.dtype)
    first = generations.searchsorted(wanted)
    counts = generations.searchsorted(wanted, "right") - first
    offsets = np.cumsum(counts) - counts
    rows = np.arange(counts.sum()) + np.repeat(first - offsets, counts)
    below = np.append(0, np.cumsum(sizes[rows]))
    bottom = below[:-1] - np.repeat(below[offsets], counts)
    return Bars(generations[rows] - 0.5, starts.step, bottom.astype(float), sizes[rows].astype(float), ids[rows])
