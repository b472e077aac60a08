"""Studies for the tests, and ways to look at their results."""

import csv
import time
from contextlib import suppress
from pathlib import Path

import psutil

from quale_core.runs.experiment_file import parse_toml
from quale_core.studies.study_file import study_from

SMALL = """
experiment = "rail-001"
seeds = 3
generations = 60

[set]
neat.population = 60

[sweep]
"world.signal_mode" = ["static", "clearing"]

[judge]
world.signal_mode = "clearing"
world.aspects = ["GR", "RRG"]
fitness.idle = -0.2

[goal]
at_least.distance = 0.2

[[table]]
title = "By generation"
by = "generation"
generations = [0, 7, "last", 1000]
measures = ["connections"]
published.connections = { 0 = 16.5, last = "a dozen" }
"""


def study(text):
    return study_from(parse_toml(text))


def rows_of(path):
    with Path(path).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.005)
    return found


def workers_of(pid=None):
    found = []
    for child in psutil.Process(pid).children(recursive=True):
        with suppress(psutil.Error):
            found += [child] if "quale_core.studies.serving" in " ".join(child.cmdline()) else []
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True
